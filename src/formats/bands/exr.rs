//! OpenEXR: the first layer's R, G and B, or its X, Y and Z, or else its one channel.

use super::{Bands, Outcome, Source, Stored, damaged};
use exr::prelude::{MetaData, ReadChannels, ReadLayers};
use std::io::Seek;

pub fn read(mut source: Source) -> Outcome<Bands> {
    let broken = |cause| damaged("EXR", cause);
    // The headers alone first, so that an impossible size is refused before it is allocated.
    for header in MetaData::read_from_buffered(&mut source.reader, false).map_err(broken)?.headers {
        Bands::new("EXR", [header.layer_size.0, header.layer_size.1], Stored::Float, 0)?;
    }
    source.reader.rewind().map_err(|cause| damaged("EXR", cause))?;
    let channels = exr::prelude::read().no_deep_data().largest_resolution_level().all_channels();
    let whole = channels.first_valid_layer().all_attributes().pedantic();
    let layer = whole.from_buffered(source.reader).map_err(broken)?.layer_data;

    let channels = layer.channel_data.list;
    let names: Vec<_> = channels.iter().map(|channel| channel.name.to_string()).collect();
    let find = |letter: char| {
        let last = |name: &str| name.rsplit('.').next().map(str::to_uppercase);
        names.iter().position(|name| last(name) == Some(letter.into()))
    };
    let named = ["RGB", "XYZ", "Y", "R"]
        .into_iter()
        .find_map(|letters| letters.chars().map(find).collect::<Option<Vec<_>>>());
    let first = (0..names.len()).find(|&index| Some(index) != find('A')).unwrap_or(0);

    let mut bands = Bands::new("EXR", [layer.size.0, layer.size.1], Stored::Float, 0)?;
    for index in named.unwrap_or(vec![first]) {
        let channel = channels.get(index).ok_or("has no channel")?;
        bands.planes.push(channel.sample_data.values_as_f32().collect());
    }
    Ok(bands)
}
