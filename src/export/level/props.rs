//! A level's trees and boulders, stood on its own ground.

use super::cliffs::PieceGrid;
use super::engine::Engine;
use super::field::Field;
use crate::Planet;
use crate::Result;
use crate::export::area::Area;
use crate::export::instances::{Instance, each_instance};
use crate::meshing::Solid;
use crate::models::{BUILT_IN_MODELS, variants_of};
use crate::render::props::Planted;
use crate::scatter::Stratum;
use crate::scene::Kind;
use crate::terrain::Surface;
use glam::{DVec3, Mat3, Quat, Vec3, Vec3Swizzles};
use serde_json::json;
use std::collections::BTreeMap;

/// A wider level has no shrubs, saplings or small boulders, which would be most of its list.
const WIDEST_WITH_BRUSH_M: f64 = 1100.0;
/// An instance is moved up or down to the level's ground if that is within this many cells, and is otherwise left out.
const REACH_CELLS: f32 = 1.5;
const LEAST_REACH_M: f32 = 1.5;

pub struct Props {
    /// For each tile, its instances as lines of JSON.
    pub lines: Vec<Vec<String>>,
    /// For each model in use, the instance whose colour is the median.
    pub samples: BTreeMap<usize, Planted>,
}

/// A species' own name may hold anything, so its file goes by its number.
pub fn model_name(surface: &Surface, model: usize) -> String {
    let kind = surface.files.models.kind(model);
    match model.checked_sub(BUILT_IN_MODELS) {
        Some(species) => format!("species_{}", species + 1),
        None => {
            format!("{}_{}", kind.to_string().replace('-', "_"), model - variants_of(kind).start)
        }
    }
}

pub fn plant(
    (planet, area): (&Planet, &Area),
    engine: Engine,
    grid: PieceGrid,
    (heights, cliffs): (&Field, &Solid),
) -> Result<Props> {
    let surface = planet.surface();
    let has_brush = area.extent_m().max_element() <= WIDEST_WITH_BRUSH_M * surface.cliff_scale;
    let strata = &[Stratum::Trees, Stratum::Brush][..1 + usize::from(has_brush)];
    let reach_m = (REACH_CELLS * heights.cell_m.max_element()).max(LEAST_REACH_M);
    let (mut lines, mut looks) =
        (vec![Vec::new(); grid.tiles.pow(2) as usize], BTreeMap::<_, Vec<_>>::new());
    each_instance(planet, area, strata, |instance| {
        let (position, model) = (instance.position.as_vec3(), instance.planted.prop.model);
        if !has_brush
            && model < BUILT_IN_MODELS
            && surface.files.models.kind(model) == Kind::DryShrub
        {
            return;
        }
        let on_mesh = cliffs.cast(position + Vec3::Z * reach_m, Vec3::NEG_Z, 2.0 * reach_m);
        let z =
            on_mesh.map_or(f32::MIN, |m| position.z + reach_m - m).max(heights.at(position.xy()));
        if (z - position.z).abs() <= reach_m {
            let cell = heights.cell_of(position.xy()) * grid.tiles as i32 / grid.cells;
            let tile = (grid.tiles as i32 - 1 - cell.y) * grid.tiles as i32 + cell.x;
            lines[tile as usize].push(line(surface, engine, &instance, position.with_z(z)));
            let alike = looks.entry(model).or_default();
            alike.extend((alike.len() < 999).then_some(instance.planted));
        }
    })?;
    let median = |(model, mut alike): (usize, Vec<Planted>)| {
        alike.sort_by_key(|one| {
            (one.look.to_le_bytes()[..2].iter().map(|&n| u32::from(n)).sum::<u32>(), one.look)
        });
        (model, alike[alike.len() / 2])
    };
    Ok(Props { lines, samples: looks.into_iter().map(median).collect() })
}

fn line(surface: &Surface, engine: Engine, instance: &Instance, position: Vec3) -> String {
    let (axes, prop) = (engine.gltf_axes(), &instance.planted.prop);
    // A model's own glTF axes are its right, its up and its back.
    let [x, y, z] =
        [DVec3::X, DVec3::Z, DVec3::NEG_Y].map(|axis| axes((instance.turn * axis).as_vec3()));
    let rounded = |value: f32| (f64::from(value) * 1e2).round() / 1e2;
    let line = json!({
        "kind": instance.kind(surface),
        "position": axes(position).to_array().map(rounded),
        "heading_deg": instance.heading_deg().round() as u32,
        "scale": rounded(prop.scale),
        "rotation": Quat::from_mat3(&Mat3::from_cols(x, y, z)).to_array().map(rounded),
        "model": model_name(surface, prop.model),
    });
    line.to_string()
}
