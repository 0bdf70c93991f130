//! An area's trees, shrubs and boulders as a list, for an engine to put its own models on.

use super::area::Area;
use crate::formats::OutputFile;
use crate::formats::mesh::Format;
use crate::models::{BUILT_IN_MODELS, variants_of};
use crate::progress::Progress;
use crate::render::material_textures::MaterialTextures;
use crate::render::props::{Planted, Planter};
use crate::scatter::{Prop, Stratum, TileId};
use crate::scene::Species;
use crate::terrain::Surface;
use crate::{Error, Planet, Result};
use glam::{DMat3, DVec3};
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

/// A plant or a boulder, in an area's axes.
pub(super) struct Instance {
    pub planted: Planted,
    pub position: DVec3,
    /// From its model's axes.
    pub turn: DMat3,
}

impl Instance {
    fn species<'a>(&self, surface: &'a Surface) -> Option<&'a Species> {
        surface.scene.species.get(self.planted.prop.model.checked_sub(BUILT_IN_MODELS)?)
    }

    pub fn kind(&self, surface: &Surface) -> String {
        let built_in = || surface.files.models.kind(self.planted.prop.model).to_string();
        self.species(surface).map_or_else(built_in, Species::title)
    }

    pub fn heading_deg(&self) -> f64 {
        self.turn.y_axis.x.atan2(self.turn.y_axis.y).to_degrees().rem_euclid(360.0)
    }
}

/// Hands over all of some strata that stand in the area, but for the ground cover.
pub(super) fn each_instance(
    planet: &Planet,
    area: &Area,
    strata: &[Stratum],
    mut each: impl FnMut(Instance),
) -> Result<()> {
    let (surface, gpu) = (planet.surface(), planet.gpu());
    let planter = Planter::new(gpu, Arc::new(MaterialTextures::new(gpu)?))?;
    // A file's pixels may cover a little more ground than they are said to.
    let reach_m = 0.6 * area.extent_m().length();
    let tiles =
        strata.iter().flat_map(|stratum| stratum.tiles_near(surface, area.centre.up(), reach_m));
    // Two widths toward the middle take in any tile that touches an area up to twice as long as it is wide.
    let may_reach_area = |tile: &TileId| {
        let (middle, width_m) = (tile.up(surface) * surface.radius_m, tile.stratum.tile_m(surface));
        let inward = (area.centre.up() * surface.radius_m - middle).clamp_length_max(2.0 * width_m);
        area.locate(middle + inward).is_some()
            || area.extent_m().max_element() > 2.0 * area.extent_m().min_element()
    };
    let tiles: Vec<_> = tiles.filter(may_reach_area).collect();
    let progress = Progress::new("planting", tiles.len());
    for batch in tiles.chunks(BATCH_TILES) {
        for planted in planter.plant(&planet.terrain, batch)?.into_iter().flatten() {
            let Prop { model, position, rotation, .. } = planted.prop;
            let is_listed = model >= BUILT_IN_MODELS || !surface.files.models.kind(model).is_low();
            if let Some((position, turn)) = is_listed.then(|| area.locate(position)).flatten() {
                each(Instance { planted, position, turn: turn * DMat3::from_quat(rotation) });
            }
        }
        progress.step(batch.len())?;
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
    let mut lines = Vec::new();
    each_instance(planet, area, &[Stratum::Trees, Stratum::Brush], |instance| {
        lines.push(describe(planet.surface(), format, &instance))
    })?;
    output.write(format!("[\n{}\n]\n", lines.join(",\n")).as_bytes())?;
    log::info!("wrote {} ({} instances)", output.path().display(), lines.len());
    Ok(())
}

fn describe(surface: &Surface, format: Format, instance: &Instance) -> String {
    let prop = &instance.planted.prop;
    let model = surface.files.models.get(prop.model);
    let rounded = |value: f64| (value * 1e4).round() / 1e4;
    let in_file = |vector: DVec3| format.axes_of(vector).to_array().map(rounded);
    let line = json!({
        "kind": instance.kind(surface),
        "position": in_file(instance.position),
        "heading_deg": rounded(instance.heading_deg()),
        "scale": rounded(prop.scale.into()),
        "variant": if prop.model >= BUILT_IN_MODELS { 0 } else { prop.model - variants_of(model.kind).start },
        "up": in_file(instance.turn.z_axis),
        "height_m": rounded((model.heights_m[1] * prop.scale).into()),
    });
    line.to_string()
}
