//! An area's trees, shrubs and boulders as a list, for an engine to put its own models on.

use super::area::Area;
use crate::formats::OutputFile;
use crate::formats::mesh::Format;
use crate::models::{BUILT_IN_MODELS, variants_of};
use crate::progress::Progress;
use crate::render::material_textures::MaterialTextures;
use crate::render::props::Planter;
use crate::scatter::{Prop, Stratum};
use crate::terrain::Surface;
use crate::{Error, Planet, Result};
use glam::DVec3;
use serde_json::json;
use std::sync::Arc;

/// A forest this wide has two million of them.
const MAX_EXTENT_M: f64 = 8192.0;
const BATCH_TILES: usize = 128;

pub(super) fn check_extent(extent_m: f64, cliff_scale: f64) -> Result<()> {
    let most_m = MAX_EXTENT_M * cliff_scale;
    if extent_m > most_m {
        return Err(Error::Invalid(format!(
            "instances are listed for an area up to {most_m} m wide, not {extent_m:.0} m"
        )));
    }
    Ok(())
}

/// One to a line, in the axes of a mesh of that format.
pub(super) fn write(
    planet: &Planet,
    area: &Area,
    format: Format,
    output: &OutputFile,
) -> Result<()> {
    let (surface, gpu) = (planet.surface(), planet.gpu());
    let planter = Planter::new(gpu, Arc::new(MaterialTextures::new(gpu)?))?;
    // A file's pixels may cover a little more ground than they are said to.
    let reach_m = 0.6 * area.extent_m().length();
    let near = |stratum: Stratum| stratum.tiles_near(surface, area.centre.up(), reach_m);
    let tiles = [near(Stratum::Trees), near(Stratum::Brush)].concat();
    let (progress, mut lines) = (Progress::new("planting", tiles.len()), Vec::new());
    for batch in tiles.chunks(BATCH_TILES) {
        let planted = planter.plant(&planet.terrain, batch)?.into_iter().flatten();
        lines.extend(planted.filter_map(|one| describe(surface, area, format, &one.prop)));
        progress.advance(batch.len());
    }
    output.write(format!("[\n{}\n]\n", lines.join(",\n")).as_bytes())?;
    log::info!("wrote {} ({} instances)", output.path().display(), lines.len());
    Ok(())
}

fn describe(surface: &Surface, area: &Area, format: Format, prop: &Prop) -> Option<String> {
    let model = surface.files.models.get(prop.model);
    let own =
        prop.model.checked_sub(BUILT_IN_MODELS).and_then(|index| surface.scene.species.get(index));
    let (position, local_from_planet) =
        area.locate(prop.position).filter(|_| own.is_some() || !model.kind.is_low())?;
    let rounded = |value: f64| (value * 1e4).round() / 1e4;
    let in_file = |vector: DVec3| format.axes_of(vector).to_array().map(rounded);
    let [forward, up] = [DVec3::Y, DVec3::Z].map(|axis| local_from_planet * (prop.rotation * axis));
    let line = json!({
        "kind": own.map_or(model.kind.to_string(), |species| species.title()),
        "position": in_file(position),
        "heading_deg": rounded(forward.x.atan2(forward.y).to_degrees().rem_euclid(360.0)),
        "scale": rounded(prop.scale.into()),
        "variant": if own.is_some() { 0 } else { prop.model - variants_of(model.kind).start },
        "up": in_file(up),
        "height_m": rounded((model.heights_m[1] * prop.scale).into()),
    });
    Some(line.to_string())
}
