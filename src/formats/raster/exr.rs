//! OpenEXR. A file can hold many images, as parts and as named channels; one of them is read.

use super::source::Source;
use super::{Outcome, RasterFile, RasterLayout, Role, Stored, damaged};
use exr::meta::header::Header;
use exr::prelude::{MetaData, ReadChannels, ReadLayers};
use std::io::Seek;

/// Alpha that is 0 or 1 in less than this share of the pixels is some other data, packed beside the rest.
const CUT_OUT_SHARE: f64 = 0.8;

/// One of a file's images.
#[derive(Clone)]
struct Candidate {
    /// Its part's name and its channels', with dots between. Empty for plain R, G, B or Y.
    name: String,
    part: usize,
    channels: Vec<usize>,
    alpha: Option<usize>,
}

pub fn read(source: &mut Source, layout: RasterLayout) -> Outcome<RasterFile> {
    let broken = |cause| damaged("EXR", cause);
    let headers = MetaData::read_from_buffered(&mut source.reader, false).map_err(broken)?.headers;
    let empty = |header: &Header| {
        RasterFile::new("EXR", [header.layer_size.0, header.layer_size.1], Stored::Float, 0)
    };
    // All parts are decoded, so an impossible size is refused before it is allocated.
    headers.iter().try_for_each(|header| empty(header).map(drop))?;
    let chosen = choose(headers.iter().enumerate().flat_map(candidates).collect(), layout)?;
    let mut raster = empty(&headers[chosen.part])?;
    if !source.with_values {
        return Ok(raster);
    }

    source.reader.rewind().map_err(|cause| damaged("EXR", cause))?;
    let channels = exr::prelude::read().no_deep_data().largest_resolution_level().all_channels();
    let whole = channels.all_layers().all_attributes().pedantic();
    let parts = whole.from_buffered(&mut source.reader).map_err(broken)?.layer_data;
    let plane = |index: usize| -> Vec<f32> {
        parts[chosen.part].channel_data.list[index].sample_data.values_as_f32().collect()
    };
    raster.planes = chosen.channels.into_iter().map(plane).collect();
    if let Some(alpha) = chosen.alpha.map(plane) {
        let cut_out = alpha.iter().filter(|&&alpha| alpha == 0.0 || alpha == 1.0).count();
        if cut_out as f64 >= CUT_OUT_SHARE * alpha.len() as f64 {
            raster.unpremultiply(&alpha);
        }
    }
    Ok(raster)
}

/// Each layer's colours or axes make one image, and every other channel one of its own.
fn candidates((part, header): (usize, &Header)) -> Vec<Candidate> {
    let names: Vec<_> =
        header.channels.list.iter().map(|channel| channel.name.to_string()).collect();
    let split: Vec<_> =
        names.iter().map(|name| name.rsplit_once('.').unwrap_or(("", name))).collect();
    let own =
        header.own_attributes.layer_name.as_ref().map(ToString::to_string).unwrap_or_default();
    let within = |name: &str| format!("{own}.{name}").trim_matches('.').to_owned();

    let mut all = Vec::new();
    for (index, &(layer, _)) in split.iter().enumerate() {
        let find = |letter: &&str| {
            split.iter().position(|(of, last)| *of == layer && last.eq_ignore_ascii_case(letter))
        };
        let sets: [&[&str]; 4] = [&["R", "G", "B"], &["X", "Y", "Z"], &["Y"], &["R"]];
        let set =
            sets.iter().find_map(|letters| letters.iter().map(find).collect::<Option<Vec<_>>>());
        let alpha = find(&"A").filter(|_| names.len() > 1);
        match set.filter(|set| set.contains(&index)) {
            Some(set) if set[0] == index => {
                all.push(Candidate { name: within(layer), part, channels: set, alpha })
            }
            None if Some(index) != alpha => {
                all.push(Candidate {
                    name: within(&names[index]),
                    part,
                    channels: vec![index],
                    alpha: None,
                });
            }
            _ => {}
        }
    }
    all
}

fn choose(mut all: Vec<Candidate>, layout: RasterLayout) -> Outcome<Candidate> {
    let names = all.iter().map(|one| one.name.as_str()).filter(|name| !name.is_empty());
    let names = names.collect::<Vec<_>>().join(", ");
    let is_called = |one: &Candidate, name: &str| {
        one.name.eq_ignore_ascii_case(name)
            || one.name.split('.').any(|part| part.eq_ignore_ascii_case(name))
    };
    if !layout.channel.is_empty() {
        let found = all.into_iter().find(|one| is_called(one, layout.channel));
        return found.ok_or(format!("has no part or channel `{}`, only: {names}", layout.channel));
    }
    if layout.role == Role::VectorMap && all.iter().any(|one| one.channels.len() == 3) {
        all.retain(|one| one.channels.len() == 3);
    }
    let usual: &[&str] = match layout.role {
        Role::Heights => {
            &["height", "heights", "heightmap", "heightfield", "elevation", "altitude"]
        }
        Role::GreyMap => &["displacement", "disp", "height"],
        Role::VectorMap => &["displacement", "disp", "vdm", "vector"],
        Role::Mask => &["protect", "mask"],
    };
    let named = usual.iter().find_map(|name| all.iter().find(|one| is_called(one, name)));
    let plain = || {
        all.iter()
            .find(|one| one.name.is_empty() || is_called(one, "rgba") || is_called(one, "combined"))
    };
    let only = || all.first().filter(|_| all.len() == 1);
    named.or_else(plain).or_else(only).cloned().ok_or_else(|| match layout.role {
        Role::Heights => {
            format!("holds several images ({names}); set `channel` to the one with the heights")
        }
        _ => format!(
            "holds several images ({names}); name the right one `{}`, or save it alone",
            usual[0]
        ),
    })
}
