//! Making a level, from its survey to its list of files.

use super::cliffs::{Cliffs, LODS, PieceGrid};
use super::engine::Footprint;
use super::field::Field;
use super::folder::{Folder, MANIFEST, TileNames, tiling_names, weight_names};
use super::ground_maps::{self, MATERIAL_NAMES};
use super::lowering::lowered;
use super::options::{LEVEL_TRIANGLES, LevelOptions};
use super::outline::{Outline, Survey};
use super::pieces::{Baker, Piece, mesh_names};
use super::props::{Props, model_name};
use super::{models, props, tiling};
use crate::export::area::Area;
use crate::export::instances::check_extent;
use crate::export::paint::Painter;
use crate::export::texels::TexelSource;
use crate::progress::Progress;
use crate::sync::lock;
use crate::{Planet, Result, Scene};
use glam::Vec3;
use rayon::prelude::*;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

/// Unless a budget is given: for each square metre of wall, and in all. The most leaves a wooded level of 4 km under 60 MB.
const USUAL_TRIANGLES_PER_M2: f32 = 2.0;
const USUAL_TRIANGLES: [f32; 2] = [20_000.0, 280_000.0];
/// Where each level of detail gives way to the next, in widths of a piece from its middle.
const LOD_WIDTHS: [f64; LODS - 1] = [1.5, 4.0];
/// Pieces are baked side by side, one for this many cores.
const CORES_PER_PIECE: usize = 2;

/// A level's folder that is known to be writable, before the long work of filling it.
pub struct Level {
    path: PathBuf,
    options: LevelOptions,
    folder: Folder,
}

impl Level {
    /// Plans a level of a scene. The folder is made if need be.
    ///
    /// # Errors
    /// If an option is out of range, or its files could not be written.
    pub fn new(folder: impl AsRef<Path>, scene: &Scene, options: &LevelOptions) -> Result<Self> {
        options.check()?;
        let path = folder.as_ref().to_owned();
        let folder = Folder::new(&path, options.output.guard(scene), options)?;
        Ok(Self { path, options: options.clone(), folder })
    }

    /// Generates the level from the scene's planet, and writes all of its files or none.
    ///
    /// # Errors
    /// If the area does not fit the planet, the budget is too small, a file cannot be written, or the GPU fails.
    pub fn write(mut self, planet: &Planet) -> Result<()> {
        let options = &self.options.clone();
        let area = &options.find_area(planet)?;
        let grid = options.piece_grid(area);
        let has_props = self.check_meshes(planet, area, grid)?;

        let survey = Survey::new(planet, area)?;
        let [least, most] = USUAL_TRIANGLES;
        let usual = (USUAL_TRIANGLES_PER_M2 * survey.wall_area_m2()).clamp(least, most) as u32;
        let budget = options.triangles.unwrap_or(usual).max(*LEVEL_TRIANGLES.start()) as usize;
        let outline = Outline::new(planet, area, survey, budget);
        let cliffs = Cliffs::new((planet, area), &outline, grid, budget)?;
        let heights =
            lowered(&outline, cliffs.lods.iter().map(|lod| &lod.0).chain([&cliffs.collision]));

        let source = TexelSource { planet, area, painter: &Painter::new(planet, area.centre)? };
        let baker = Baker::new(source, options, &outline, &cliffs);
        let pieces = self.add_pieces(&baker, &cliffs, grid)?;
        let props = match has_props {
            true => props::plant((planet, area), options.engine, grid, (&heights, &baker.solid))?,
            false => Props { lines: vec![Vec::new(); pieces.len()], samples: Default::default() },
        };
        let mut notes = self.notes(area, grid, &cliffs, &baker);
        notes["models"] = self.add_models(source, &props)?;
        notes["repeat_m"] = self.add_tiling(&pieces, &heights)?.into();
        self.add_tiles(
            source,
            (&heights, grid),
            notes.clone(),
            pieces.into_iter().zip(&props.lines),
        )?;
        let (script, text) = options.engine.script();
        self.folder.set(script, text.into());

        let megabytes = self.folder.bytes as f64 / 1e6;
        self.folder.commit()?;
        let instances: usize = props.lines.iter().map(Vec::len).sum();
        log::info!(
            "wrote {} ({megabytes:.1} MB, {instances} instances); import it with {script}\n\
             its walls have {} triangles, finest first, and {} to collide with\n\
             the finest is within {} m of 95% of the true walls, and within {} m of all",
            self.path.display(),
            notes["triangles"],
            cliffs.collision.triangles.len(),
            notes["error_m"]["p95"],
            notes["error_m"]["max"],
        );
        Ok(())
    }

    /// Of a piece's meshes, from the level's folder.
    fn mesh_files(&self, grid: PieceGrid, piece: u32) -> Vec<String> {
        let folder = TileNames::new(&self.options, grid.tile_of(piece)).cliffs;
        mesh_names(&self.options, piece, grid.pieces)
            .iter()
            .map(|name| format!("{folder}/{name}.glb"))
            .collect()
    }

    /// Fails if any mesh that it may have could not be written. Returns whether it has plants or boulders.
    fn check_meshes(&self, planet: &Planet, area: &Area, grid: PieceGrid) -> Result<bool> {
        let (surface, settings) = (planet.surface(), &planet.scene().settings);
        let has_props = settings.plants.enabled || settings.boulders.enabled;
        if has_props {
            check_extent(area.extent_m().max_element(), surface.cliff_scale).map_err(|cause| {
                crate::Error::Invalid(format!(
                    "{cause}; --set plants.enabled=false and boulders.enabled=false leave them out"
                ))
            })?;
        }
        let meshes = (0..grid.pieces.pow(2)).flat_map(|piece| self.mesh_files(grid, piece));
        let weights =
            meshes.clone().filter(|_| self.options.weights).flat_map(|mesh| weight_names(&mesh));
        let models = (0..surface.files.models.count()).filter(|_| has_props);
        let models = models.map(|model| model_file(&model_name(surface, model)));
        meshes
            .chain(weights)
            .chain(models)
            .try_for_each(|name| self.folder.check(&name).map(drop))?;
        Ok(has_props)
    }

    /// Returns each tile's entries.
    fn add_pieces(
        &mut self,
        baker: &Baker,
        cliffs: &Cliffs,
        grid: PieceGrid,
    ) -> Result<Vec<Vec<Value>>> {
        let mut entries = vec![Vec::new(); grid.tiles.pow(2) as usize];
        let progress = Progress::new(
            "baking textures",
            cliffs.lods.iter().map(|lod| lod.0.triangles.len()).sum(),
        );
        let present: Vec<_> = (0..baker.areas_m2.len() as u32)
            .filter(|&n| baker.areas_m2[n as usize] > 0.0)
            .collect();
        for batch in present.chunks(rayon::current_num_threads().div_ceil(CORES_PER_PIECE)) {
            let options = &self.options;
            let bake = |&piece: &u32| {
                baker.piece(piece, &mesh_names(options, piece, grid.pieces), &progress)
            };
            for (&index, piece) in
                batch.iter().zip(batch.par_iter().map(bake).collect::<Result<Vec<Piece>>>()?)
            {
                let names = self.mesh_files(grid, index);
                names
                    .iter()
                    .zip(&piece.meshes)
                    .try_for_each(|(name, glb)| self.folder.add_mesh(name, glb, piece.origin))?;
                let weights = names.iter().flat_map(|name| weight_names(name)).zip(&piece.weights);
                weights.into_iter().try_for_each(|(name, png)| self.folder.add_png(&name, png))?;
                entries[grid.tile_of(index)].push(json!({
                    "name": self.options.engine.piece_name([index % grid.pieces, index / grid.pieces]),
                    "lods": names[..LODS],
                    "collision": names[LODS],
                    "triangles": piece.triangles[..LODS],
                    "texel_m": rounded(piece.texel_m),
                    "texture_m": piece.texture_m.to_array().map(rounded),
                }));
            }
        }
        Ok(entries)
    }

    fn add_models(&mut self, source: TexelSource, props: &Props) -> Result<Value> {
        let surface = source.planet.surface();
        let pictures = (!props.samples.is_empty())
            .then(|| surface.files.models.texture_levels().swap_remove(0));
        let mut files = Vec::new();
        for (&model, sample) in &props.samples {
            let name = model_name(surface, model);
            let glb = models::glb(source, sample, &name, pictures.as_deref().unwrap_or_default())?;
            self.folder.add_mesh(&model_file(&name), &glb, Vec3::ZERO)?;
            files.push(json!({"name": name, "file": model_file(&name)}));
        }
        Ok(files.into())
    }

    /// Returns the length that suits their repeat.
    fn add_tiling(&mut self, pieces: &[Vec<Value>], heights: &Field) -> Result<f32> {
        let all = (0..MATERIAL_NAMES.len()).into_par_iter().map(tiling::detail_and_normal);
        for (material, files) in all.collect::<Result<Vec<_>>>()?.into_iter().enumerate() {
            tiling_names(material)
                .iter()
                .zip(files)
                .for_each(|(name, jpeg)| self.folder.set(name, jpeg));
        }
        let texels_m = pieces.iter().flatten().filter_map(|piece| piece["texel_m"].as_f64());
        Ok(tiling::repeat_m(texels_m.reduce(f64::min).map_or(heights.cell_m.x / 2.0, |m| m as f32)))
    }

    /// What all tiles' lists have in common.
    fn notes(&self, area: &Area, grid: PieceGrid, cliffs: &Cliffs, baker: &Baker) -> Value {
        let (mut errors, piece_m) =
            (lock(&baker.errors), area.extent_m().max_element() / f64::from(grid.pieces));
        json!({
            "version": 1,
            "engine": self.options.engine.to_string(),
            "lat_deg": area.centre.lat_deg(),
            "lon_deg": area.centre.lon_deg(),
            "triangles": Vec::from_iter(cliffs.lods.iter().map(|lod| lod.0.triangles.len())),
            "error_m": {"p95": rounded(errors.percentile_m(95)), "max": rounded(errors.worst_m)},
            "lod_distances_m": LOD_WIDTHS.map(|widths| (widths * piece_m).round()),
        })
    }

    fn add_tiles<'a>(
        &mut self,
        source: TexelSource,
        (heights, grid): (&Field, PieceGrid),
        mut notes: Value,
        contents: impl Iterator<Item = (Vec<Value>, &'a Vec<String>)>,
    ) -> Result<()> {
        let all = || heights.values.iter().copied().map(f64::from);
        let range_m =
            [all().fold(f64::MAX, f64::min).floor(), all().fold(f64::MIN, f64::max).floor() + 1.0];
        let (engine, first) = (self.options.engine, grid.window(0, grid.tiles));
        let rows = (ground_maps::colour_side(first) + first.cells.x as u32 + 1) * grid.tiles.pow(2);
        let (progress, mut manifests) =
            (Progress::new("painting the ground", rows as usize), Vec::new());
        for (index, (pieces, instances)) in contents.enumerate() {
            let (names, tile) =
                (TileNames::new(&self.options, index), grid.window(index as u32, grid.tiles));
            self.folder
                .set(&names.heightmap, ground_maps::heightmap(engine, heights, tile, range_m)?);
            let maps = ground_maps::colour_and_normal_maps(source, heights, tile, &progress)?;
            [&names.colour, &names.normal]
                .into_iter()
                .zip(maps)
                .for_each(|(name, jpeg)| self.folder.set(name, jpeg));
            for (name, png) in
                names.splats.iter().zip(ground_maps::splat_maps(source, heights, tile, &progress)?)
            {
                self.folder.set(name, png);
            }
            self.folder.set(&names.instances, format!("[\n{}\n]\n", instances.join(",\n")).into());

            let footprint = Footprint {
                south_west_m: source.area.flat_m(tile.first),
                extent_m: source.area.spacing_m * tile.cells.as_dvec2(),
                size: tile.cells.x as u32 + 1,
                range_m,
            };
            let mut own = notes.clone();
            own["heightmap"] = json!({
                "file": names.heightmap,
                "size": [footprint.size, footprint.size],
                "width_m": footprint.extent_m.x,
                "length_m": footprint.extent_m.y,
                "min_m": range_m[0],
                "max_m": range_m[1],
                "first_row": if engine.has_south_first() { "south" } else { "north" },
                "settings": engine.settings(&footprint),
            });
            own["layers"] = self.layers(source.planet, &names);
            own["normal"] = names.normal.into();
            (own["colour"], own["pieces"], own["instances"]) =
                (names.colour.into(), pieces.into(), names.instances.into());
            if grid.tiles == 1 {
                log::info!(
                    "the heightmap has {0} x {0} nodes; in {engine}, give it {1}",
                    footprint.size,
                    own["heightmap"]["settings"]
                );
            }
            self.folder.set(&names.manifest, format!("{own:#}\n").into());
            manifests.push(names.manifest);
        }
        if grid.tiles > 1 {
            notes["tiles"] = manifests.into();
            self.folder.set(MANIFEST, format!("{notes:#}\n").into());
        }
        Ok(())
    }

    /// Each material's splat map, its colour, and its tiling textures.
    fn layers(&self, planet: &Planet, names: &TileNames) -> Value {
        let materials = planet.scene().settings.materials.all();
        let layer = |index: usize| {
            let [detail, normal] = tiling_names(index);
            let [red, green, blue, _] = materials[index].dry_color.0;
            json!({"name": MATERIAL_NAMES[index], "file": names.splats[index], "color": format!("#{red:02x}{green:02x}{blue:02x}"), "detail": detail, "normal": normal})
        };
        (0..MATERIAL_NAMES.len()).map(layer).collect()
    }
}

fn model_file(name: &str) -> String {
    format!("models/{name}.glb")
}

fn rounded(metres: f32) -> f64 {
    (f64::from(metres) * 1e3).ceil() / 1e3
}
