//! An area as images, from which a flat grid can be displaced into the very mesh that `export` writes:
//! each vertex is its place on the grid, plus its height straight up, plus its displacement.

use super::area::Area;
use super::images::Images;
use crate::formats::make_folder;
use crate::terrain::Detail;
use crate::{Planet, Result, Scene};
use serde_json::json;
use std::path::{Path, PathBuf};

/// Once it is there, so are the images.
pub const LAST_FILE: &str = "bake.json";

pub fn bake(planet: &mut Planet, area: &Area, folder: &Path, inputs: &[PathBuf]) -> Result<()> {
    make_folder(folder)?;
    let grid = area.whole();
    let base = area.sample(planet, grid, Detail::Base, None)?.positions;
    let altitudes_m: Vec<f32> =
        base.into_iter().map(|position| area.altitude_m(position) as f32).collect();
    let mut mesh = area.sample(planet, grid, Detail::Spacing, None)?;
    for (at, position) in grid.vertices().zip(&mut mesh.positions) {
        let lifted = area.flat_m(at).extend(f64::from(altitudes_m[grid.index(at)]) - area.origin_m);
        *position = (position.as_dvec3() - lifted).as_vec3();
    }

    let mut images = Images::new(grid, folder, "");
    images.add_heights(|index| altitudes_m[index])?;
    images.add_displacement(&mesh.positions)?;
    images.add_normals(&mesh.normals)?;
    images.add_mask(&mesh.masks)?;
    images.add(
        "scene.toml",
        rebuilding_scene(planet, area).into_bytes(),
        json!({"holds": "scene"}),
    );
    let mut notes = area.notes();
    notes.insert(
        "technique".into(),
        planet.scene().settings.displacement.technique.to_string().into(),
    );
    notes.insert("vertex".into(), "(x, y, altitude - origin_altitude_m) + displacement".into());
    images.write(LAST_FILE, notes, inputs)
}

fn rebuilding_scene(planet: &Planet, area: &Area) -> String {
    let (lat, lon) =
        (area.centre.lat_deg(), (area.centre.lon_deg() + 180.0).rem_euclid(360.0) - 180.0);
    let [width_m, length_m] = (area.extent_m() * area.sea_level_scale()).to_array();
    let place = format!("at = [{lat:?}, {lon:?}]\nwidth_m = {width_m:?}\nlength_m = {length_m:?}");
    let space = if area.footprint.is_some() { "object" } else { "patch" };
    let settings = &planet.scene().settings;
    // Paths are left out, since they would not hold from the new folder.
    let is_look = |line: &String| {
        ["atmosphere.", "light.", "materials.", "sea."].iter().any(|table| line.starts_with(table))
            && !line.starts_with("sea.enabled")
            && !line.contains("_map ")
    };
    let look = planet.scene().differences_from(&Scene::default()).into_iter().filter(is_look);
    let look: String = look.map(|line| line + "\n").collect();
    format!(
        "# Rebuilds the baked area from its two float images. Either can be swapped for another.
version = 1
{look}sea.enabled = {has_sea}

[planet]
radius_m = {:?}
seed = {}

[terrain]
detail = 0

[displacement]
technique = \"vector\"

[displacement.vector.map]
file = \"displacement.exr\"
{place}
space = \"{space}\"
altitude_m = {:?}

[[elevation]]
file = \"height.exr\"
scale_m = 1
{place}
",
        settings.planet.radius_m,
        settings.planet.seed,
        area.origin_m,
        has_sea = planet.surface.has_sea
    )
}
