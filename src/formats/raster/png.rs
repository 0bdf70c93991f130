//! PNG, a row at a time, so that a large map is never held twice.

use super::channels::planes_of;
use super::source::Source;
use super::{Outcome, RasterFile, Stored, damaged};

pub fn read(source: &mut Source) -> Outcome<RasterFile> {
    let broken = |cause| damaged("PNG", cause);
    let progress = source.progress(1000);
    let mut decoder = png::Decoder::new(&mut source.reader);
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().map_err(broken)?;
    let size = [reader.info().width, reader.info().height].map(|side| side as usize);
    let (colour, depth) = reader.output_color_type();
    let (channels, bits) = (colour.samples(), depth as u8);
    let mut raster = RasterFile::new("PNG", size, Stored::Unsigned(bits), planes_of(channels))?;
    if !source.with_values {
        return Ok(raster);
    }

    let mut take = |bytes: &[u8]| match bits {
        16 => raster
            .push_pixels(bytes.as_chunks().0, channels, |pair| u16::from_be_bytes(pair).into()),
        _ => raster.push_pixels(bytes, channels, f32::from),
    };
    if reader.info().interlaced {
        let mut all = vec![0; reader.output_buffer_size().ok_or("is too large")?];
        let frame = reader.next_frame(&mut all).map_err(broken)?;
        take(&all[..frame.buffer_size()]);
    } else {
        let mut rows = 0;
        while let Some(row) = reader.next_row().map_err(broken)? {
            take(row.data());
            progress.advance((rows + 1) * 1000 / size[1] - rows * 1000 / size[1]);
            rows += 1;
        }
    }
    if raster.planes[0].len() != size[0] * size[1] {
        return Err(damaged("PNG", "its first frame does not fill it"));
    }
    Ok(raster)
}
