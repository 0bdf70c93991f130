//! Picks the reader for a file.

use super::extensions::{PICTURE_EXTENSIONS, RAW_EXTENSIONS, SIGNED_EXTENSIONS};
use super::source::Source;
use super::{Outcome, RasterFile, RasterLayout};
use super::{asc, exr, foreign, hdr, hgt, npy, pds, picture, png, raw, sidecars, tiff, xyz};

use crate::{Error, Result};
use std::path::Path;

impl RasterFile {
    pub fn read(path: &Path, layout: RasterLayout) -> Result<Self> {
        Self::open(path, layout, true)
    }

    /// Its size, type and place, without the time and memory that its values take.
    pub fn read_header(path: &Path, layout: RasterLayout) -> Result<Self> {
        Self::open(path, layout, false)
    }

    fn open(path: &Path, layout: RasterLayout, with_values: bool) -> Result<Self> {
        let read = |mut source: Source| {
            let mut raster = read_by_format(&mut source, layout)?;
            sidecars::apply(&source, &mut raster)?;
            // Programs that have no use for an alpha channel leave it all clear.
            if raster.alpha.iter().all(|&alpha| alpha == 0) {
                raster.alpha = Vec::new();
            }
            Ok(raster)
        };
        Source::open(path, with_values).and_then(read).map_err(|cause| Error::file(path, cause))
    }
}

/// Goes by the file's first bytes, and for formats that have no signature by its name or its header file.
fn read_by_format(source: &mut Source, layout: RasterLayout) -> Outcome<RasterFile> {
    let start = source.start()?;
    match &start[..] {
        _ if source.bytes == 0 => Err("is empty".to_owned()),
        _ if start.starts_with(b"version https://git-lfs") => {
            Err("is a Git LFS pointer, not the file itself; run `git lfs pull`".to_owned())
        }
        [0x89, b'P', b'N', b'G', ..] => png::read(source),
        // Heights can begin with any bytes, so a short signature says nothing about a raw file.
        _ if source.is_named(&["hgt"]) => hgt::read(source, layout),
        _ if let Some(refusal) = foreign::by_signature(&start) => Err(refusal),
        _ if let Some(label) = pds::label_of(source, &start) => pds::read(source, &label, layout),
        _ if source.is_named(&RAW_EXTENSIONS) => read_without_signature(source, layout),
        [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => tiff::read(source),
        [0x76, 0x2f, 0x31, 0x01, ..] => exr::read(source, layout),
        [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => npy::read(source),
        _ if source.is_named(&["asc"]) || asc::has_header(&start) => asc::read(source),
        _ if let Some(format) = picture::format_of(source, &start) => picture::read(source, format),
        _ if source.is_named(&xyz::EXTENSIONS) => xyz::read(source),
        _ if source.is_named(&SIGNED_EXTENSIONS) || source.is_named(&PICTURE_EXTENSIONS) => Err(
            "does not begin as its extension says it should; it is damaged, or in another format"
                .to_owned(),
        ),
        _ => read_without_signature(source, layout),
    }
}

fn read_without_signature(source: &mut Source, layout: RasterLayout) -> Outcome<RasterFile> {
    match hdr::header_of(source) {
        Some(header) => hdr::read(source, &header, layout),
        None if layout.size.is_some() => raw::read(source, layout),
        None => foreign::by_name(source).map_or_else(|| raw::read(source, layout), Err),
    }
}
