//! PNG, a row at a time, so that a large map is never held twice.

use super::{Bands, Outcome, Source, Stored, damaged, planes_of};

pub fn read(mut source: Source) -> Outcome<Bands> {
    let broken = |cause| damaged("PNG", cause);
    let progress = source.progress(1000);
    let mut decoder = png::Decoder::new(&mut source.reader);
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().map_err(broken)?;
    let size = [reader.info().width, reader.info().height].map(|side| side as usize);
    let (colour, depth) = reader.output_color_type();
    let (channels, bits) = (colour.samples(), depth as u8);
    let mut bands = Bands::new("PNG", size, Stored::Unsigned(bits), planes_of(channels))?;

    let mut take = |bytes: &[u8]| {
        for (channel, plane) in bands.planes.iter_mut().enumerate() {
            if bits == 16 {
                let values = bytes.as_chunks().0[channel..].iter().step_by(channels);
                plane.extend(values.map(|&pair| f32::from(u16::from_be_bytes(pair))));
            } else {
                plane
                    .extend(bytes[channel..].iter().step_by(channels).map(|&byte| f32::from(byte)));
            }
        }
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
    if bands.planes[0].len() != size[0] * size[1] {
        return Err(damaged("PNG", "its first frame does not fill it"));
    }
    Ok(bands)
}
