//! TIFF and BigTIFF, with the tags of GeoTIFF and GDAL. The first image is read; overviews follow it.

use super::channels::{opacity, planes_of};
use super::foreign::CONVERT;
use super::geokeys::GeoKeys;
use super::source::Source;
use super::units::unit_m;
use super::{FileGeoreference, Outcome, RasterFile, Stored, damaged};
use glam::{DAffine2, DVec2};
use std::io::{Read, Seek, SeekFrom};
use tiff::TiffError;
use tiff::decoder::{ChunkType, Decoder, DecodingResult, Limits};
use tiff::tags::Tag;

const GDAL_METADATA: Tag = Tag::Unknown(42112);
const CMYK: u16 = 5;
/// The `NewSubfileType` of a mask at full resolution.
const MASK_IMAGE: u32 = 4;
/// Overviews and their masks come to fewer images than this.
const MOST_IMAGES: usize = 64;

fn broken(error: TiffError) -> String {
    match error {
        TiffError::UnsupportedError(cause) => {
            format!("this kind of TIFF is unsupported: {cause}; {CONVERT}")
        }
        other => damaged("TIFF", other),
    }
}

pub fn read(source: &mut Source) -> Outcome<RasterFile> {
    let progress = source.progress(1000);
    let mut limits = Limits::default();
    // One strip can be the whole image.
    (limits.decoding_buffer_size, limits.intermediate_buffer_size) = (1 << 30, 1 << 30);
    let mut file = Decoder::new(&mut source.reader).map_err(broken)?.with_limits(limits);
    let size = <[u32; 2]>::from(file.dimensions().map_err(broken)?).map(|side| side as usize);
    let mut first = |tag, usual| {
        let values = file.find_tag_unsigned_vec::<u16>(tag).ok().flatten();
        values.and_then(|values| values.first().copied()).unwrap_or(usual)
    };
    let stored = match (first(Tag::SampleFormat, 1), first(Tag::BitsPerSample, 1)) {
        (1, bits @ (8 | 16 | 32 | 64)) => Stored::Unsigned(bits as u8),
        (2, bits @ (8 | 16 | 32 | 64)) => Stored::Signed(bits as u8),
        (3, _) => Stored::Float,
        (_, bits) => {
            return Err(format!("its {bits}-bit samples are unsupported; {CONVERT}"));
        }
    };
    if first(Tag::PhotometricInterpretation, 1) == CMYK {
        return Err("is in CMYK; save it as grey or RGB".to_owned());
    }
    let samples = usize::from(first(Tag::SamplesPerPixel, 1));
    // 1 is premultiplied, and 2 is straight.
    let alpha_kind =
        Some(first(Tag::ExtraSamples, 0)).filter(|kind| [1, 2].contains(kind) && samples > 1);
    let planes =
        planes_of(samples) + usize::from(alpha_kind.is_some() && samples > planes_of(samples));
    let planar = first(Tag::PlanarConfiguration, 1) == 2;
    let mut raster = RasterFile::new("TIFF", size, stored, 0)?;
    read_tags(&mut file, &mut raster);
    if !source.with_values {
        return Ok(raster);
    }

    let [_, counts] = blocks(&mut file)?;
    let [wide, tall] = <[u32; 2]>::from(file.chunk_dimensions()).map(|side| side.max(1) as usize);
    let across = size[0].div_ceil(wide);
    let chunks = across * size[1].div_ceil(tall);
    let all = if planar { chunks * planes } else { chunks };
    raster.planes = (0..planes).map(|_| vec![0.0; size[0] * size[1]]).collect();
    for index in 0..all {
        let (left, top) = (index % across * wide, index % chunks / across * tall);
        let (columns, rows) = (wide.min(size[0] - left), tall.min(size[1] - top));
        let targets = if planar { index / chunks..index / chunks + 1 } else { 0..planes };
        let values = match counts.get(index) {
            None => return Err(damaged("TIFF", "it lists too few blocks")),
            // GDAL leaves out blocks that hold nothing.
            Some(0) => vec![raster.nodata.unwrap_or(0.0) as f32; columns * rows * targets.len()],
            Some(_) => to_f32(file.read_chunk(index as u32).map_err(broken)?),
        };
        let channels = if planar { 1 } else { values.len() / (columns * rows) };
        if channels < targets.len() {
            return Err("its bands cannot be told apart; save it as grey or RGB".to_owned());
        }
        for (channel, plane) in raster.planes[targets].iter_mut().enumerate() {
            for (row, from) in values.chunks_exact(columns * channels).take(rows).enumerate() {
                let to = &mut plane[(top + row) * size[0] + left..][..columns];
                to.iter_mut()
                    .zip(from[channel..].iter().step_by(channels))
                    .for_each(|(a, b)| *a = *b);
            }
        }
        progress.advance((index + 1) * 1000 / all - index * 1000 / all);
    }
    if let Some(mut alpha) = raster.planes.pop_if(|_| planes > planes_of(samples)) {
        alpha.iter_mut().for_each(|alpha| *alpha /= stored.span() as f32);
        match alpha_kind {
            Some(1) => raster.unpremultiply(&alpha),
            _ => raster.alpha = alpha.into_iter().map(opacity).collect(),
        }
    }
    for _ in 0..MOST_IMAGES {
        if !file.more_images() || file.next_image().is_err() {
            break;
        } else if file.get_tag_u32(Tag::NewSubfileType).is_ok_and(|kind| kind == MASK_IMAGE) {
            raster.alpha = read_mask(&mut file, size)?;
        }
    }
    Ok(raster)
}

/// Where each strip or tile starts, and its length.
fn blocks(file: &mut Decoder<impl Read + Seek>) -> Outcome<[Vec<u64>; 2]> {
    let [offsets, counts] = match file.get_chunk_type() {
        ChunkType::Strip => [Tag::StripOffsets, Tag::StripByteCounts],
        ChunkType::Tile => [Tag::TileOffsets, Tag::TileByteCounts],
    };
    Ok([
        file.get_tag_u64_vec(offsets).map_err(broken)?,
        file.get_tag_u64_vec(counts).map_err(broken)?,
    ])
}

/// The mask that GDAL keeps as a further image, of deflated bits. The `tiff` crate does not decode
/// its photometric kind.
fn read_mask(
    file: &mut Decoder<impl Read + Seek>,
    [width, height]: [usize; 2],
) -> Outcome<Vec<u8>> {
    let [compression, bits] =
        [Tag::Compression, Tag::BitsPerSample].map(|tag| file.get_tag_u32(tag).unwrap_or(1));
    if ![8, 32946].contains(&compression) || bits != 1 {
        return Err(format!("its kind of mask is unsupported; {CONVERT}"));
    }
    let [wide, tall] = <[u32; 2]>::from(file.chunk_dimensions()).map(|side| side.max(1) as usize);
    let ([offsets, counts], across) = (blocks(file)?, width.div_ceil(wide));
    let mut alpha = vec![0; width * height];
    for (index, (offset, count)) in
        offsets.into_iter().zip(counts).enumerate().filter(|(_, block)| block.1 > 0)
    {
        let (left, top) = (index % across * wide, index / across * tall);
        file.inner().seek(SeekFrom::Start(offset)).map_err(|cause| damaged("TIFF", cause))?;
        let mut block = flate2::read::ZlibDecoder::new(file.inner().take(count));
        let mut row = vec![0; wide.div_ceil(8)];
        for y in top..height.min(top + tall) {
            block.read_exact(&mut row).map_err(|cause| damaged("TIFF", cause))?;
            for x in 0..wide.min(width - left) {
                alpha[y * width + left + x] = 255 * (row[x / 8] >> (7 - x % 8) & 1);
            }
        }
    }
    Ok(alpha)
}

fn to_f32(values: DecodingResult) -> Vec<f32> {
    macro_rules! cast {
        ($($kind:ident)*) => {
            match values {
                DecodingResult::F32(values) => values,
                DecodingResult::F16(values) => values.into_iter().map(f32::from).collect(),
                $(DecodingResult::$kind(values) => values.into_iter().map(|v| v as f32).collect(),)*
            }
        };
    }
    cast!(U8 U16 U32 U64 I8 I16 I32 I64 F64)
}

fn read_tags(file: &mut Decoder<impl Read + Seek>, raster: &mut RasterFile) {
    let keys = GeoKeys::new(
        file.get_tag_u16_vec(Tag::GeoKeyDirectoryTag).unwrap_or_default(),
        file.get_tag_f64_vec(Tag::GeoDoubleParamsTag).unwrap_or_default(),
        file.get_tag_ascii_string(Tag::GeoAsciiParamsTag).unwrap_or_default(),
    );
    let [matrix, tie, scale] =
        [Tag::ModelTransformationTag, Tag::ModelTiepointTag, Tag::ModelPixelScaleTag]
            .map(|tag| file.get_tag_f64_vec(tag).unwrap_or_default());
    let transform = match (&matrix[..], &tie[..], &scale[..]) {
        (&[a, b, _, x, c, d, _, y, ..], ..) => Some(DAffine2::from_cols_array(&[a, c, b, d, x, y])),
        (_, &[column, row, _, x, y, ..], &[dx, dy, ..]) => {
            Some(DAffine2::from_cols_array(&[dx, 0.0, 0.0, -dy, x - column * dx, y + row * dy]))
        }
        _ => None,
    };
    let to_corner =
        DAffine2::from_translation(DVec2::splat(-0.5 * f64::from(keys.pixel_is_point())));
    if let Some(transform) = transform {
        raster.format = "GeoTIFF";
        raster.georeference =
            Some(FileGeoreference { crs_from_pixel: transform * to_corner, crs: keys.crs() });
    } else if !tie.is_empty() {
        let crs = Some(Err("it is tied to control points; run `gdalwarp` on it".to_owned()));
        raster.georeference = Some(FileGeoreference { crs_from_pixel: DAffine2::IDENTITY, crs });
    }

    let number = |text: &str| text.trim_matches(['\0', ' ']).parse::<f64>().ok();
    raster.nodata = file.get_tag_ascii_string(Tag::GdalNodata).ok().and_then(|text| number(&text));
    let metadata = file.get_tag_ascii_string(GDAL_METADATA).unwrap_or_default();
    let [scale, offset] = ["scale", "offset"].map(|role| item(&metadata, role).and_then(number));
    let vertical = keys.vertical_unit_m();
    let named = item(&metadata, "unittype").and_then(unit_m).or(vertical.map(Ok));
    raster.unit_m = named.map(|unit_m| unit_m.map(|m| m.copysign(vertical.unwrap_or(1.0))));
    if transform.is_some() || scale.is_some() || offset.is_some() {
        raster.scale_and_offset = Some([scale.unwrap_or(1.0), offset.unwrap_or(0.0)]);
    }
}

/// The text of the first band's `<Item ... role="...">`, which GDAL always writes in this form.
fn item<'a>(metadata: &'a str, role: &str) -> Option<&'a str> {
    let (_, rest) = metadata.split_once(&format!("sample=\"0\" role=\"{role}\">"))?;
    rest.split('<').next()
}
