//! Formats that are left to GDAL, and the line that converts them.

use super::extensions::RAW_EXTENSIONS;
use super::source::Source;

pub const CONVERT: &str =
    "`gdal_translate -ot Float32 -co COMPRESS=DEFLATE FILE out.tif` writes a file that is read";

/// Each is long enough that no heights begin with it by chance.
const SIGNATURES: [(&[u8], &str); 17] = [
    (b"EHFA_HEADER_TAG", "an ERDAS Imagine file"),
    (b"CDF\x01\0\0", "a NetCDF file"),
    (b"CDF\x02\0\0", "a NetCDF file"),
    (b"\x89HDF\r\n", "a NetCDF-4 or HDF5 file"),
    (b"\x0e\x03\x13\x01\0", "an HDF4 file"),
    (b"UHL1", "a DTED file"),
    (b"<VRTDataset", "a GDAL virtual mosaic"),
    (b"\0\0\0\x0cjP  ", "a JPEG 2000 file"),
    (b"SQLite format 3", "a GeoPackage or MBTiles file"),
    (b"Object = IsisCube", "an ISIS cube"),
    (b"LBLSIZE=", "a VICAR file"),
    (b"TERRAGENTERRAIN", "a Terragen file"),
    (b"binterr", "a VTP terrain file"),
    (b"DSAA", "a Surfer grid"),
    (b"DSBB", "a Surfer grid"),
    (b"DSRB", "a Surfer grid"),
    (b"SIMPLE  =", "a FITS file"),
];

fn refusal(format: &str) -> String {
    format!("is {format}, which Overhang does not read; {CONVERT}")
}

pub fn by_signature(start: &[u8]) -> Option<String> {
    if start.starts_with(b"LASF") {
        return Some("is a point cloud; grid it first, with PDAL or `gdal_grid`".to_owned());
    }
    let known = SIGNATURES.iter().find(|(signature, _)| start.starts_with(signature));
    known.map(|(_, format)| refusal(format))
}

/// Why a file with no signature, no header and no `size` is not taken for raw heights.
pub fn by_name(source: &Source) -> Option<String> {
    let label = || source.neighbour_text(&source.path.with_extension("xml"));
    if source.is_named(&["hdr", "prj", "xml", "tfw", "pgw"]) {
        Some("only describes heights; name the file beside it that holds them".to_owned())
    } else if source.is_named(&["bil", "bsq", "bip", "flt"]) {
        Some(
            "needs the .hdr that came with it, in the same folder; or set `encoding` and `size`"
                .to_owned(),
        )
    } else if label().is_some_and(|label| label.contains("/pds4/")) {
        Some(refusal("described by a PDS4 label"))
    } else if source.is_named(&RAW_EXTENSIONS) {
        None
    } else {
        Some(format!(
            "is not in a format that Overhang reads. If it has no header, set `encoding` and \
             `size`; otherwise {CONVERT}"
        ))
    }
}
