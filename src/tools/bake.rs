//! An area as images, from which a flat grid can be displaced into the very mesh that `export` writes:
//! each vertex is its place on the grid, plus its height straight up, plus its displacement.

use super::area::Area;
use super::images::Images;
use super::parts::Parts;
use crate::formats::{FileSet, Guard, JobId, OutputFile};
use crate::terrain::Detail;
use crate::{Planet, Result, Scene};
use serde_json::json;
use std::path::{Path, PathBuf};

/// In the order that they are added.
const FILES: [&str; 9] = [
    "height.exr",
    "height.png",
    "height.r16",
    "displacement.exr",
    "displacement.png",
    "normal.png",
    "mask.png",
    "scene.toml",
    "bake.json",
];

/// A folder that a bake may be written to.
pub struct Bake {
    folder: PathBuf,
    outputs: Vec<OutputFile>,
}

impl Bake {
    /// Fails at once if any of its files could not be written.
    pub fn to(folder: &Path, guard: &Guard) -> Result<Self> {
        let outputs = guard.unnamed(&FILES.map(|name| folder.join(name)))?;
        Ok(Self { folder: folder.to_owned(), outputs })
    }

    /// Fails if the folder cannot be made, or written in.
    pub fn probe(&self) -> Result<()> {
        let mut files = FileSet::default();
        files.make_folder(&self.folder)?;
        self.outputs[0].probe_folder()
    }

    /// `scene` is the planet's fingerprint.
    pub fn write(
        self,
        planet: &mut Planet,
        area: &Area,
        scene: JobId,
        parts: &Parts,
    ) -> Result<()> {
        let job = JobId::of(&(scene, area.notes()));
        let outputs: Vec<_> =
            self.outputs.into_iter().map(|output| output.of_job(|| job)).collect();
        if outputs.iter().all(|output| parts.keeps(output)) {
            return Ok(());
        }
        let (images, mut files) = (images(planet, area, &outputs)?, FileSet::default());
        files.make_folder(&self.folder)?;
        images.stage(&mut files)?;
        files.commit()?;
        let [width, height] = (area.cells + 1).to_array();
        log::info!("wrote {} ({width} x {height} pixels)", self.folder.display());
        Ok(())
    }
}

fn images<'a>(planet: &mut Planet, area: &Area, outputs: &'a [OutputFile]) -> Result<Images<'a>> {
    let grid = area.whole();
    let base = area.sample(planet, grid, Detail::Base, None)?.positions;
    let altitudes_m: Vec<f32> =
        base.into_iter().map(|position| area.altitude_m(position) as f32).collect();
    let mut mesh = area.sample(planet, grid, Detail::Spacing, None)?;
    for (at, position) in grid.vertices().zip(&mut mesh.positions) {
        let lifted = area.flat_m(at).extend(f64::from(altitudes_m[grid.index(at)]) - area.origin_m);
        *position = (position.as_dvec3() - lifted).as_vec3();
    }

    let mut images = Images::new(grid, outputs);
    images.add_heights(|index| altitudes_m[index], None)?;
    images.add_displacement(&mesh.positions)?;
    images.add_normals(&mesh.normals)?;
    images.add_mask(&mesh.masks)?;
    images.add(rebuilding_scene(planet, area).into_bytes(), json!({"holds": "scene"}));
    let mut notes = area.notes();
    notes.insert(
        "technique".into(),
        planet.scene().settings.displacement.technique.to_string().into(),
    );
    notes.insert("vertex".into(), "(x, y, altitude - origin_altitude_m) + displacement".into());
    images.add_notes(notes);
    Ok(images)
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
        has_sea = planet.surface.has_sea_under(area.centre.up())
    )
}
