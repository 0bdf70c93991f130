//! Binary grids with a `.hdr` beside them: ESRI's BIL and GridFloat, and ENVI's.

use super::Encoding;
use super::binary::{Interleave, Kind, Packing, Sample};
use super::source::Source;
use super::units::{US_FOOT_M, unit_m};
use super::{FileGeoreference, Outcome, RasterFile, RasterLayout, asc, raw};
use glam::{DAffine2, DVec2};
use rustc_hash::FxHashMap;

/// Keys in lower case, and their values.
pub struct Header {
    is_envi: bool,
    entries: FxHashMap<String, String>,
}

/// `None` also for a `.hdr` that is something else, such as a Radiance picture or another file's header.
pub fn header_of(source: &Source) -> Option<Header> {
    let is_grid = |extension| source.neighbour(&source.path.with_extension(extension)).is_some();
    let is_anothers = source.is_named(&["r8", "r16", "r32"])
        || source.is_named(&super::extensions::RAW_EXTENSIONS)
            && ["bil", "bsq", "bip", "flt"].into_iter().any(is_grid);
    let names = [source.path.with_added_extension("hdr"), source.path.with_extension("hdr")];
    let names = &names[..2 - usize::from(is_anothers)];
    let text = names
        .iter()
        .filter(|name| **name != source.path)
        .find_map(|name| source.neighbour_text(name))?;
    let is_envi = text.trim_start().starts_with("ENVI");
    let (mut entries, mut lines) = (FxHashMap::default(), text.lines());
    while let Some(line) = lines.next() {
        let pair = if is_envi {
            line.split_once('=')
        } else {
            line.trim().split_once(char::is_whitespace)
        };
        let Some((key, value)) = pair else { continue };
        let mut value = value.to_owned();
        while value.contains('{')
            && !value.contains('}')
            && let Some(more) = lines.next()
        {
            value.push_str(more);
        }
        let key = asc::key_of(key).map_or_else(|| key.trim().to_lowercase(), str::to_owned);
        entries.insert(key, value.trim().trim_matches(['{', '}']).trim().to_owned());
    }
    (is_envi || entries.contains_key("ncols")).then_some(Header { is_envi, entries })
}

pub fn read(source: &mut Source, header: &Header, layout: RasterLayout) -> Outcome<RasterFile> {
    let (packing, format) = match header.is_envi {
        true => (header.envi_packing()?, "ENVI grid"),
        false => (header.esri_packing(source)?, "ESRI binary grid"),
    };
    let mut raster = packing.overridden(layout).read(source, format)?;
    raster.nodata = header.number("nodata")?.or(header.number("data ignore value")?);
    raster.georeference = match header.is_envi {
        true => header.envi_place()?,
        false => header.esri_place(raster.size)?,
    };
    let [gain, offset] = [header.number("data gain values")?, header.number("data offset values")?];
    if raster.georeference.is_some() || gain.or(offset).is_some() {
        raster.scale_and_offset = Some([gain.unwrap_or(1.0), offset.unwrap_or(0.0)]);
    }
    raster.unit_m = ["zunits", "data units"].iter().find_map(|key| unit_m(&header.word(key)));
    Ok(raster)
}

impl Header {
    /// A key's value in lower case, or empty if it is not there.
    fn word(&self, key: &str) -> String {
        self.entries.get(key).map(|value| value.to_lowercase()).unwrap_or_default()
    }

    /// Of a list, the first.
    fn number(&self, key: &str) -> Outcome<Option<f64>> {
        let parse = |value: &String| {
            let first = value.split(|c: char| c.is_whitespace() || c == ',' && self.is_envi).next();
            let number = first.unwrap_or_default().replace(',', ".").parse();
            number.map_err(|_| format!("in its .hdr, `{key}` is not a number"))
        };
        self.entries.get(key).map(parse).transpose()
    }

    fn count(&self, key: &str, usual: Option<usize>) -> Outcome<usize> {
        let count = self.number(key)?.map(|number| number as usize).or(usual);
        count.ok_or_else(|| format!("its .hdr has no `{key}`"))
    }

    fn interleave(&self, key: &str, usual: Interleave) -> Interleave {
        match self.word(key).as_str() {
            "bsq" => Interleave::Band,
            "bil" => Interleave::Line,
            "bip" => Interleave::Pixel,
            _ => usual,
        }
    }

    fn esri_packing(&self, source: &mut Source) -> Outcome<Packing> {
        let size = [self.count("ncols", None)?, self.count("nrows", None)?];
        let (bands, offset) = (self.count("nbands", Some(1))?, self.count("skipbytes", Some(0))?);
        let values = size[0].saturating_mul(size[1]).saturating_mul(bands).max(1);
        let filling = (source.bytes as usize).saturating_sub(offset) / values;
        let is_float = source.is_named(&["flt"]) || self.word("pixeltype").starts_with("float");
        let bits = self.count("nbits", Some(if is_float { 32 } else { 8 * filling }))?;
        let kind = match self.word("pixeltype").as_str() {
            _ if is_float => Kind::Float,
            "signedint" => Kind::Signed,
            // GTOPO30 and its kin name no type, and go below 0.
            "" if bits > 8 => Kind::Signed,
            _ => Kind::Unsigned,
        };
        let big_endian = match self.word("byteorder").chars().next() {
            Some(first) => first == 'm',
            None => {
                let usual = if is_float { Encoding::F32Le } else { Encoding::I16Le };
                let stretches = raw::stretches(source).map_err(|cause| cause.to_string())?;
                Sample::of(raw::smoothest(&stretches, usual)).is_some_and(|one| one.big_endian)
            }
        };
        let sample =
            Sample { kind, bytes: if bits.is_multiple_of(8) { bits / 8 } else { 0 }, big_endian };
        let interleave = self.interleave("layout", Interleave::Line);
        let row_bytes = size[0].saturating_mul(sample.bytes).saturating_mul(bands);
        let row_gap = self.count("totalrowbytes", Some(0))?.saturating_sub(row_bytes) as u64;
        Ok(Packing { size, sample, bands, interleave, offset: offset as u64, row_gap })
    }

    fn esri_place(&self, size: [usize; 2]) -> Outcome<Option<FileGeoreference>> {
        if let Some(centre) = self.number("ulxmap")?.zip(self.number("ulymap")?) {
            let side = |key| {
                Ok::<_, String>(self.number(key)?.or(self.number("cellsize")?).unwrap_or(1.0))
            };
            let cell = DVec2::new(side("dx")?, side("dy")?);
            let corner = DVec2::from(centre) + cell * DVec2::new(-0.5, 0.5);
            return Ok(Some(FileGeoreference::north_up(corner, cell, None)));
        }
        let is_placed = self.entries.keys().any(|key| key.starts_with("xll"));
        let get = |key: &str| self.number(key).ok().flatten();
        is_placed.then(|| asc::from_lower_left(get, size[1] as f64)).transpose()
    }

    fn envi_packing(&self) -> Outcome<Packing> {
        let (kind, bytes) = match self.count("data type", None)? {
            1 => (Kind::Unsigned, 1),
            2 => (Kind::Signed, 2),
            3 => (Kind::Signed, 4),
            4 => (Kind::Float, 4),
            5 => (Kind::Float, 8),
            12 => (Kind::Unsigned, 2),
            13 => (Kind::Unsigned, 4),
            _ => (Kind::Float, 0),
        };
        Ok(Packing {
            size: [self.count("samples", None)?, self.count("lines", None)?],
            sample: Sample { kind, bytes, big_endian: self.count("byte order", Some(0))? == 1 },
            bands: self.count("bands", Some(1))?,
            interleave: self.interleave("interleave", Interleave::Band),
            offset: self.count("header offset", Some(0))? as u64,
            row_gap: 0,
        })
    }

    /// `map info` is a projection, a pixel counted from 1 at the outer corner, its coordinates, a
    /// pixel's sides, and then whatever that projection needs.
    fn envi_place(&self) -> Outcome<Option<FileGeoreference>> {
        let info = self.word("map info");
        let fields: Vec<_> = info.split(',').map(str::trim).collect();
        let numbers: Vec<f64> =
            fields.iter().skip(1).map_while(|field| field.parse().ok()).collect();
        let [column, row, x, y, across, down, ..] = numbers[..] else {
            return if info.is_empty() {
                Ok(None)
            } else {
                Err("its `map info` is incomplete".to_owned())
            };
        };
        let option = |name: &str| {
            fields
                .iter()
                .find_map(|field| Some(field.strip_prefix(name)?.trim_start_matches([' ', '='])))
        };
        let turn_deg: f64 = option("rotation").and_then(|text| text.parse().ok()).unwrap_or(0.0);
        // GDAL marks a south-up file with half a turn.
        let (down, turn_deg) =
            if turn_deg.abs() == 180.0 { (-down, 0.0) } else { (down, turn_deg) };
        let crs_from_pixel = DAffine2::from_scale_angle_translation(
            DVec2::new(across, -down),
            turn_deg.to_radians(),
            DVec2::new(x, y),
        ) * DAffine2::from_translation(1.0 - DVec2::new(column, row));

        let datum = fields.iter().find_map(|field| envi_datum(field));
        let to_meter = if option("units") == Some("feet") { US_FOOT_M } else { 1.0 };
        let crs = match (
            self.entries.get("coordinate system string"),
            fields[0],
            datum,
            numbers.get(6),
        ) {
            (Some(wkt), ..) => Some(Ok(wkt.clone())),
            (_, "utm", Some(datum), Some(zone)) => {
                let south = if fields.contains(&"south") { " +south" } else { "" };
                Some(Ok(format!(
                    "+proj=utm +zone={zone}{south} +datum={datum} +to_meter={to_meter}"
                )))
            }
            (_, "geographic lat/lon", Some(datum), _) => {
                Some(Ok(format!("+proj=longlat +datum={datum}")))
            }
            (_, "arbitrary", ..) => None,
            _ => Some(Err(format!("the projection in its `map info`, {}, is unknown", fields[0]))),
        };
        Ok(Some(FileGeoreference { crs_from_pixel, crs }))
    }
}

fn envi_datum(field: &str) -> Option<&'static str> {
    match field.replace(['-', ' ', '_'], "").as_str() {
        "wgs84" => Some("WGS84"),
        "northamerica1983" | "nad83" => Some("NAD83"),
        "northamerica1927" | "nad27" => Some("NAD27"),
        _ => None,
    }
}
