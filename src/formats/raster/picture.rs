//! The formats of paint programs and the web, other than PNG.

use super::channels::planes_of;
use super::extensions::PICTURE_EXTENSIONS;
use super::source::Source;
use super::{Outcome, RasterFile, Stored, damaged};
use image::codecs::pnm::PnmDecoder;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};
use std::io::Cursor;

/// Only a file that is named as a picture is asked for its signature, since some are two bytes long.
pub fn format_of(source: &Source, start: &[u8]) -> Option<ImageFormat> {
    let signed = image::guess_format(start).ok().filter(|format| format.reading_enabled());
    let unsigned = source.is_named(&["tga"]).then_some(ImageFormat::Tga);
    signed
        .or(unsigned)
        .filter(|_| source.is_named(&PICTURE_EXTENSIONS) || source.is_named(&["png"]))
}

pub fn read(source: &mut Source, format: ImageFormat) -> Outcome<RasterFile> {
    let name = match format {
        ImageFormat::Jpeg => "JPEG",
        ImageFormat::Bmp => "BMP",
        ImageFormat::Tga => "TGA",
        ImageFormat::WebP => "WebP",
        ImageFormat::Gif => "GIF",
        _ => "PGM or PPM",
    };
    let broken = |cause| damaged(name, cause);
    let mut greatest = None;
    if format == ImageFormat::Pnm {
        let start = Cursor::new(source.start()?);
        greatest = Some(PnmDecoder::new(start).map_err(broken)?.header().maximal_sample() as u16);
    }
    let mut reader = ImageReader::with_format(&mut source.reader, format);
    // The size is checked below.
    reader.no_limits();
    let mut decoder = reader.into_decoder().map_err(broken)?;
    let channels = decoder.color_type().channel_count().into();
    let bits = decoder.color_type().bits_per_pixel() as usize / channels;
    let empty = |(width, height): (u32, u32)| {
        let size = [width as usize, height as usize];
        RasterFile::new(name, size, Stored::Unsigned(bits as u8), planes_of(channels))
    };
    let header = empty(decoder.dimensions())?;
    if !source.with_values {
        return Ok(header);
    }

    let orientation = decoder.orientation().map_err(broken)?;
    let mut picture = DynamicImage::from_decoder(decoder).map_err(broken)?;
    picture.apply_orientation(orientation);
    let mut raster = empty((picture.width(), picture.height()))?;
    match picture.as_flat_samples_u16() {
        Some(wide) => raster.push_pixels(wide.samples, channels, f32::from),
        None => raster.push_pixels(picture.as_bytes(), channels, f32::from),
    }
    // The `image` crate stretches a PGM's values over all of their bits.
    if let Some(greatest) = greatest.filter(|&greatest| f64::from(greatest) < raster.stored.span())
    {
        let shrink = f32::from(greatest) / raster.stored.span() as f32;
        raster.planes.iter_mut().flatten().for_each(|value| *value = (*value * shrink).round());
        raster.stored = Stored::UpTo(greatest);
    }
    Ok(raster)
}
