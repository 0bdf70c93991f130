//! Meshes for other programs: an area whole, in tiles or as its walls alone, and the whole planet.

use super::AreaOptions;
use super::area::{Area, GridWindow};
use super::cliffs_only::keep_walls;
use super::globe::globe;
use super::images::{HEIGHT_FILES, Images};
use super::instances;
use super::simplify::simplify;
use crate::formats::mesh::{Format, Mesh, Notes};
use crate::formats::{FileSet, JobId, OutputFile, tile_of, with_suffix, with_tile};
use crate::output::{OutputOptions, fingerprint};

use crate::terrain::Detail;
use crate::{Error, Planet, Result, Scene};
use glam::{IVec2, UVec2};
use serde_json::json;
use std::cell::LazyCell;
use std::path::Path;

const MAX_TILES: u32 = 64;

/// What an export is made of.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub enum Pieces {
    /// The area as one mesh.
    #[default]
    Whole,
    /// From 1 to 64 along a side, named by column and row from the north-west: `NAME_x0_y0.glb`.
    /// They share one origin, and the vertices of their borders.
    Tiles(u32),
    /// The area's walls, and a lowered heightmap to go under them.
    Walls,
    /// The whole planet as one closed mesh. Of the area, only the spacing counts.
    Planet,
}

/// What to export.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ExportOptions {
    /// Where, and how finely.
    pub area: AreaOptions,
    /// How the area is cut into files.
    pub pieces: Pieces,
    /// Drops triangles while the surface stays within this distance.
    pub simplify_m: Option<f64>,
    /// Also lists the area's trees, shrubs and boulders in this `.json`.
    pub instances: Option<std::path::PathBuf>,
    /// Which files to write, and what they may replace.
    pub output: OutputOptions,
}

/// Mesh files that are known to be writable, before the long work of filling them.
pub struct Export {
    format: Format,
    options: ExportOptions,
    /// Each with its tile's index.
    meshes: Vec<(usize, OutputFile)>,
    heightmap: Vec<OutputFile>,
    instances: Option<OutputFile>,
}

impl ExportOptions {
    fn tiles(&self) -> u32 {
        if let Pieces::Tiles(across) = self.pieces { across } else { 1 }
    }

    fn instances_file(
        &self,
        path: &Path,
        scene: &Scene,
        others: &[OutputFile],
    ) -> Result<OutputFile> {
        crate::formats::check_extension(path, "json", "a list of instances")?;
        if matches!(self.pieces, Pieces::Planet) {
            return Err(Error::Invalid(
                "instances are listed for an area, not for the whole planet".to_owned(),
            ));
        }
        let (cells, spacing_m) = self.area.grid(self.tiles())?;
        instances::check_extent(
            f64::from(cells.max_element()) * spacing_m,
            crate::terrain::cliff_scale(scene.radius_m()),
        )?;
        let file = self.output.guard(scene).named(path)?;
        let whole = |file: &OutputFile| std::path::absolute(file.path()).ok();
        match others.iter().any(|other| whole(other) == whole(&file)) {
            true => Err(Error::file(path, "is the name of the heightmap's notes; pick another")),
            false => Ok(file),
        }
    }

    fn check(&self) -> Result<()> {
        if !(1..=MAX_TILES).contains(&self.tiles()) {
            return Err(Error::Invalid(format!(
                "there can be 1 to {MAX_TILES} tiles along a side"
            )));
        }
        if self.simplify_m.is_some_and(|m| !(m > 0.0 && m.is_finite())) {
            return Err(Error::Invalid("the error to simplify to must be over 0 m".to_owned()));
        }
        match self.pieces {
            Pieces::Planet => Ok(()),
            _ => self.area.grid(self.tiles()).map(drop),
        }
    }
}

impl Export {
    /// Plans a `.glb`, `.ply` or `.obj` of a scene.
    ///
    /// # Errors
    /// If an option is out of range, or any of the files could not be written.
    pub fn new(path: impl AsRef<Path>, scene: &Scene, options: &ExportOptions) -> Result<Self> {
        options.check()?;
        let (path, parts, guard) = (path.as_ref(), &options.output, &options.output.guard(scene));
        let format = Format::of(path)?;
        let (meshes, heightmap) = match options.pieces {
            Pieces::Whole | Pieces::Tiles(1) | Pieces::Planet => {
                (parts.outputs(guard, path, None)?, Vec::new())
            }
            Pieces::Tiles(across) => {
                let name = |index| with_tile(path, index, across);
                (parts.outputs(guard, path, Some((across.pow(2) as usize, &name)))?, Vec::new())
            }
            Pieces::Walls => {
                let stem = with_suffix(path, "_height");
                let names = HEIGHT_FILES
                    .iter()
                    .chain(&["json"])
                    .map(|extension| stem.with_extension(extension));
                (parts.outputs(guard, path, None)?, guard.unnamed(&names.collect::<Vec<_>>())?)
            }
        };
        let instances = options
            .instances
            .as_deref()
            .map(|path| options.instances_file(path, scene, &heightmap))
            .transpose()?;
        Ok(Self { format, options: options.clone(), meshes, heightmap, instances })
    }

    /// Generates the meshes from the scene's planet, and writes them. No file is left half written.
    ///
    /// # Errors
    /// If the area does not fit the planet, a file cannot be written, or the GPU fails.
    pub fn write(self, planet: &Planet) -> Result<()> {
        let find_area = || {
            let area = self.options.area.find(planet, self.options.tiles())?;
            let (lat, lon) = (area.centre.lat_deg(), area.centre.lon_deg());
            log::info!(
                "the origin is at {lat:.6}, {lon:.6}, {:.3} m above sea level",
                area.origin_m
            );
            if let Some(output) = &self.instances {
                instances::check_extent(
                    area.extent_m().max_element(),
                    planet.surface().cliff_scale,
                )?;
                instances::write(planet, &area, self.format, output)?;
            }
            Ok(area)
        };
        match self.options.pieces {
            Pieces::Whole | Pieces::Tiles(_) => self.tiles(planet, &find_area()?),
            Pieces::Walls => self.walls(planet, &find_area()?),
            Pieces::Planet => self.planet(planet),
        }
    }

    fn tiles(&self, planet: &Planet, area: &Area) -> Result<()> {
        let (across, mut painter) = (self.options.tiles(), area.painter(planet)?);
        let scene = planet.scene().clone();
        let scene = LazyCell::new(|| fingerprint(&scene));
        for (index, output) in &self.meshes {
            let (mut notes, named) = (area.notes(), tile_of(*index, across));
            if across > 1 {
                notes.insert("tile".into(), json!(named.to_array()));
            }
            let output = output
                .clone()
                .of_job(|| JobId::of(&(*scene, &notes, across, self.options.simplify_m)));
            if self.options.output.keeps(&output) {
                continue;
            }
            let tile = UVec2::new(named.x, across - 1 - named.y).as_ivec2();
            let [first, last] =
                [tile, tile + 1].map(|corner| corner * area.cells / IVec2::splat(across as i32));
            let window = GridWindow { first, cells: last - first };
            self.save(&output, area.mesh_of(planet, window, &mut painter)?, notes, None)?;
        }
        Ok(())
    }

    fn walls(&self, planet: &Planet, area: &Area) -> Result<()> {
        let painter = &mut area.painter(planet)?;
        let mut mesh = area.sample(planet, area.whole(), Detail::Spacing, Some(painter))?;
        let ground = keep_walls(planet, area, &mut mesh)?;
        let mut images = Images::new(ground.grid, &self.heightmap);
        let altitude_m = |index: usize| (f64::from(ground.heights_m[index]) + area.origin_m) as f32;
        let scale = images.add_heights(altitude_m, ground.own_scale)?;
        images.add_notes(area.notes());
        self.save(&self.meshes[0].1, mesh, area.notes(), Some(images))?;

        let advice = match ground.own_scale {
            Some(own) if own == scale => ", as yours do".to_owned(),
            Some(own) if own.step_m == scale.step_m => {
                format!(
                    ": your scale, but move the landscape down by {:.3} m",
                    own.offset_m - scale.offset_m
                )
            }
            _ => ": set the landscape's height scale to that".to_owned(),
        };
        let [low_m, high_m] = [0, u16::MAX].map(|level| scale.metres(level.into()));
        let name = self.heightmap[0].path().display();
        log::info!(
            "wrote the lowered heightmap as {name}, .png, .r16 and .json; its 16 bits span {low_m:.2} to {high_m:.2} m{advice}"
        );
        Ok(())
    }

    fn planet(&self, planet: &Planet) -> Result<()> {
        let (mesh, spacing_m) = globe(planet, self.options.area.spacing_m)?;
        let north = if matches!(self.format, Format::Ply) { "+Z" } else { "+Y" };
        let notes = [
            ("units", json!("metres")),
            ("planet_radius_m", json!(planet.surface().radius_m)),
            ("spacing_m", json!([spacing_m, spacing_m])),
            ("axes", json!(format!("from the centre, {north} the north pole, +X longitude 0"))),
        ];
        let notes = notes.into_iter().map(|(key, value)| (key.into(), value)).collect();
        self.save(&self.meshes[0].1, mesh, notes, None)
    }

    /// The mesh and its images, or none of them.
    fn save(
        &self,
        output: &OutputFile,
        mut mesh: Mesh,
        mut notes: Notes,
        images: Option<Images>,
    ) -> Result<()> {
        let mut remark = String::new();
        if let Some(error_m) = self.options.simplify_m {
            let (before, worst_m) = (mesh.triangles.len(), simplify(&mut mesh, error_m));
            notes.insert("simplified_within_m".into(), json!(worst_m));
            remark = format!(", from {before} and within {worst_m:.3} m of them");
        }
        notes.extend(output.blank_stamp().map(|stamp| ("stamp".into(), stamp.into())));
        let mut files = FileSet::default();
        images.iter().try_for_each(|images| images.stage(&mut files))?;
        files.add_with(output, |out| self.format.write(out, &mesh, notes))?;
        files.commit()?;
        let (vertices, triangles) = (mesh.positions.len(), mesh.triangles.len());
        log::info!(
            "wrote {} ({vertices} vertices, {triangles} triangles{remark})",
            output.path().display()
        );
        Ok(())
    }
}
