//! An area as images, from which a flat grid can be displaced into the very mesh that `export` writes:
//! each vertex is its place on the grid, plus its height straight up, plus its displacement.
//!
//! ```no_run
//! use overhang::bake::{Bake, BakeOptions, Maps};
//! use overhang::{Gpu, Planet, Scene, export::Area};
//!
//! let planet = Planet::new(&Gpu::new()?, &Scene::default())?;
//! let mut options = BakeOptions::default();
//! options.area.size = Some(257);
//!
//! let maps = Maps::new(&planet, &Area::new(&planet, &options.area)?)?;
//! assert_eq!(maps.displacements_m.len(), 257 * 257);
//!
//! Bake::new("maps", planet.scene(), &options)?.write(&planet)?;
//! # Ok::<(), overhang::Error>(())
//! ```

use crate::camera::steep_places;
use crate::export::images::Images;
use crate::export::{Area, AreaOptions};
use crate::formats::{FileSet, JobId, OutputFile};
use crate::output::{OutputOptions, fingerprint};
use crate::terrain::Detail;
use crate::{Error, Planet, Result, Scene};
use glam::Vec3;
use serde_json::json;
use std::path::{Path, PathBuf};

/// A bake's files, in the order that they are added.
const FILES: [&str; 11] = [
    "height.exr",
    "height.png",
    "height.r16",
    "displacement.exr",
    "displacement.png",
    "normal.png",
    "mask.png",
    "water.exr",
    "flow.exr",
    "scene.toml",
    "bake.json",
];

/// The patches' folders are numbered with four digits.
const MAX_PATCHES: u32 = 9999;

/// A bake in memory: a value for each vertex of an area, in rows from the south. Vectors have +X
/// east, +Y north and +Z up.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Maps {
    /// The undisplaced ground's height above sea level.
    pub altitudes_m: Vec<f32>,
    /// The offset from the undisplaced ground to the surface.
    pub displacements_m: Vec<Vec3>,
    /// The displaced surface's unit normal.
    pub normals: Vec<Vec3>,
    /// The slope mask, from 0 to 1.
    pub masks: Vec<f32>,
    /// The depth of the sea, a lake or a river over the undisplaced ground, and 0 where it is dry.
    pub water_depths_m: Vec<f32>,
    /// The area that drains through each vertex, or 0 where the land has no river network.
    pub flows_km2: Vec<f32>,
}

impl Maps {
    /// Generates them.
    ///
    /// # Errors
    /// If the GPU fails.
    pub fn new(planet: &Planet, area: &Area) -> Result<Self> {
        let grid = area.whole();
        let [mut water_depths_m, mut flows_km2] = [(); 2].map(|()| vec![0.0; grid.vertex_count()]);
        let base =
            area.sample_each(planet, (grid, Detail::Base), None, |index, vertices, at| {
                water_depths_m[index] = vertices.water_depth_m(planet.surface(), at);
                flows_km2[index] = vertices.flow_km2(at);
            })?;
        let altitudes_m: Vec<f32> =
            base.positions.into_iter().map(|position| area.altitude_m(position) as f32).collect();
        let mut mesh = area.sample(planet, grid, Detail::Spacing, None)?;
        for (at, position) in grid.vertices().zip(&mut mesh.positions) {
            let lifted =
                area.flat_m(at).extend(f64::from(altitudes_m[grid.index(at)]) - area.origin_m);
            *position = (position.as_dvec3() - lifted).as_vec3();
        }
        Ok(Self {
            altitudes_m,
            displacements_m: mesh.positions,
            normals: mesh.normals,
            masks: mesh.masks,
            water_depths_m,
            flows_km2,
        })
    }
}

/// What to bake.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct BakeOptions {
    /// Where, and how finely.
    pub area: AreaOptions,
    /// In place of the area's site, from 1 to 9,999 steep patches, in folders `0001`, `0002` and so on.
    pub count: Option<u32>,
    /// Which patches to write, and what they may replace.
    pub output: OutputOptions,
}

/// Folders of images that are known to be writable, before the long work of filling them.
pub struct Bake {
    options: BakeOptions,
    /// Each patch's index, folder and files.
    patches: Vec<(usize, PathBuf, Vec<OutputFile>)>,
}

impl Bake {
    /// Plans a bake of a scene. The folder is made if need be.
    ///
    /// # Errors
    /// If an option is out of range, or any of the files could not be written.
    pub fn new(folder: impl AsRef<Path>, scene: &Scene, options: &BakeOptions) -> Result<Self> {
        options.area.grid(1)?;
        let (count, guard) = (options.count.unwrap_or(1), options.output.guard(scene));
        if !(1..=MAX_PATCHES).contains(&count) {
            return Err(Error::Invalid(format!("a bake has 1 to {MAX_PATCHES} patches")));
        }
        let patch = |index: usize| {
            let mut folder = folder.as_ref().to_owned();
            folder.extend(options.count.map(|_| format!("{:04}", index + 1)));
            let outputs = guard.unnamed(&FILES.map(|name| folder.join(name)))?;
            Ok((index, folder, outputs))
        };
        let patches: Vec<_> =
            options.output.indices(count as usize)?.map(patch).collect::<Result<_>>()?;
        if let Some((_, folder, outputs)) = patches.first() {
            // The folder goes again as this is dropped.
            let mut trial = FileSet::default();
            trial.make_folder(folder)?;
            outputs[0].probe_folder()?;
        }
        Ok(Self { options: options.clone(), patches })
    }

    /// Generates the images from the scene's planet, and writes them. No folder is left half written.
    ///
    /// # Errors
    /// If there are too few steep places, a file cannot be written, or the GPU fails.
    pub fn write(self, planet: &Planet) -> Result<()> {
        let (options, scene) = (&self.options, fingerprint(planet.scene()));
        let (cells, spacing_m) = options.area.grid(1)?;
        let search = |count: u32| {
            let extent_m = f64::from(cells.x) * spacing_m;
            match steep_places(&planet.terrain, count as usize, extent_m)? {
                places if places.len() == count as usize => Ok(places),
                places => Err(Error::Invalid(format!(
                    "only {} steep places of {extent_m} m were found that do not overlap; lower --count or --extent",
                    places.len()
                ))),
            }
        };
        let places = options.count.map(search).transpose()?;
        for (index, folder, outputs) in self.patches {
            let area = match &places {
                Some(places) => Area::patch(planet, places[index], cells, spacing_m)?,
                None => Area::new(planet, &options.area)?,
            };
            let job = JobId::of(&(scene, area.notes()));
            let outputs: Vec<_> = outputs.into_iter().map(|output| output.of_job(|| job)).collect();
            if outputs.iter().all(|output| options.output.keeps(output)) {
                continue;
            }
            let (images, mut files) = (images(planet, &area, &outputs)?, FileSet::default());
            files.make_folder(&folder)?;
            images.stage(&mut files)?;
            files.commit()?;
            let [width, height] = area.size();
            log::info!("wrote {} ({width} x {height} pixels)", folder.display());
        }
        Ok(())
    }
}

fn images<'a>(planet: &Planet, area: &Area, outputs: &'a [OutputFile]) -> Result<Images<'a>> {
    let (maps, mut images) = (Maps::new(planet, area)?, Images::new(area.whole(), outputs));
    images.add_heights(|index| maps.altitudes_m[index], None)?;
    images.add_displacement(&maps.displacements_m)?;
    images.add_normals(&maps.normals)?;
    images.add_mask(&maps.masks)?;
    images.add_floats(&maps.water_depths_m, "water depth", "m")?;
    images.add_floats(&maps.flows_km2, "area drained", "km2")?;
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
version = 2
{look}sea.enabled = {has_sea}

[planet]
radius_m = {:?}
seed = {}

[terrain]
detail = 0
drainage.enabled = false

[displacement]
technique = \"vector\"

[displacement.vector.map]
file = \"displacement.exr\"
{place}
space = \"{space}\"
axes = \"xyz\"
altitude_m = {:?}

[[elevation]]
file = \"height.exr\"
scale_m = 1
{place}
",
        settings.planet.radius_m,
        settings.planet.seed,
        area.origin_m,
        has_sea = planet.surface().has_sea_under(area.centre.up())
    )
}
