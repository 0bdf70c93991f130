//! Meshes for other programs: an area whole, in tiles or as its walls alone, and the whole planet.

use super::AreaOptions;
use super::area::{Area, GridWindow};
use super::budget::{reduce, sheet_of, too_few};
use super::cliffs_only::keep_walls;
use super::globe::globe;
use super::images::{HEIGHT_FILES, Images};
use super::instances;
use super::paint::Painter;
use super::simplify::simplify;
use super::texels::TexelSource;
use super::textured::{Compression, Textured, check_texture_side};
use crate::formats::mesh::{Format, Mesh, Notes, y_up};
use crate::formats::{FileSet, JobId, OutputFile, tile_of, with_suffix, with_tile};
use crate::meshing::Edges;
use crate::output::{OutputOptions, fingerprint};

use crate::terrain::Detail;
use crate::{Error, Planet, Result, Scene};
use glam::{IVec2, UVec2, Vec3};
use serde_json::json;
use std::cell::LazyCell;
use std::path::Path;

const MAX_TILES: u32 = 64;
/// Of a mesh with textures, unless told how far to simplify.
const TEXELS_PER_TRIANGLE: u32 = 32;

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
    /// Or drops them until all its files have no more than this many.
    pub triangles: Option<u32>,
    /// Unwraps a `.glb`, and bakes the surface into textures of this many pixels a side. Unless told how far to
    /// simplify, it keeps a triangle for every 32 of their texels.
    pub textures: Option<u32>,
    /// With textures, also writes the materials' weights as `NAME_weights0.png` and `NAME_weights1.png`.
    pub weights: bool,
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
    /// For each of those, its pictures of weights.
    weights: Vec<Vec<OutputFile>>,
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

    fn check(&self, format: Format) -> Result<()> {
        if !(1..=MAX_TILES).contains(&self.tiles()) {
            return Err(Error::Invalid(format!(
                "there can be 1 to {MAX_TILES} tiles along a side"
            )));
        }
        if self.simplify_m.is_some_and(|m| !(m > 0.0 && m.is_finite())) {
            return Err(Error::Invalid("the error to simplify to must be over 0 m".to_owned()));
        }
        self.textures.map(check_texture_side).transpose()?;
        let faults = [
            (
                self.triangles.is_some() && self.simplify_m.is_some(),
                "give --triangles or --simplify, not both",
            ),
            (
                self.triangles.is_some_and(|count| count < 2 * self.tiles().pow(2)),
                "each file needs at least 2 triangles",
            ),
            (self.weights && self.textures.is_none(), "--weights needs --textures"),
            (
                self.textures.is_some() && !matches!(format, Format::Glb),
                "a mesh with textures is written as .glb",
            ),
            (
                matches!(self.pieces, Pieces::Planet) && self.textures.or(self.triangles).is_some(),
                "the whole planet takes no --textures or --triangles; use --spacing or --simplify",
            ),
        ];
        if let Some((_, cause)) = faults.into_iter().find(|fault| fault.0) {
            return Err(Error::Invalid(cause.to_owned()));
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
        let (path, parts, guard) = (path.as_ref(), &options.output, &options.output.guard(scene));
        let format = Format::of(path)?;
        options.check(format)?;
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
        let weights_of = |(_, mesh): &(usize, OutputFile)| {
            let name =
                |half| with_suffix(mesh.path(), &format!("_weights{half}")).with_extension("png");
            guard.unnamed(&Vec::from_iter((0..2 * u8::from(options.weights)).map(name)))
        };
        let weights = meshes.iter().map(weights_of).collect::<Result<_>>()?;
        Ok(Self { format, options: options.clone(), meshes, weights, heightmap, instances })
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
        let (across, painter) = (self.options.tiles(), &Painter::new(planet, area.centre)?);
        let ExportOptions { simplify_m, triangles, textures, weights, .. } = self.options;
        let scene = planet.scene().clone();
        let scene = LazyCell::new(|| fingerprint(&scene));
        for ((index, output), pictures) in self.meshes.iter().zip(&self.weights) {
            let (mut notes, named) = (area.notes(), tile_of(*index, across));
            if across > 1 {
                notes.insert("tile".into(), json!(named.to_array()));
            }
            let output = output.clone().of_job(|| {
                JobId::of(&(*scene, &notes, across, simplify_m, triangles, textures, weights))
            });
            if self.options.output.keeps(&output) {
                continue;
            }
            let tile = UVec2::new(named.x, across - 1 - named.y).as_ivec2();
            let [first, last] =
                [tile, tile + 1].map(|corner| corner * area.cells / IVec2::splat(across as i32));
            let window = GridWindow { first, cells: last - first };
            let (mesh, source) =
                (area.mesh_of(planet, window, painter)?, TexelSource { planet, area, painter });
            self.save((&output, pictures), (mesh, Some(source)), notes, None)?;
        }
        Ok(())
    }

    fn walls(&self, planet: &Planet, area: &Area) -> Result<()> {
        let painter = &Painter::new(planet, area.centre)?;
        let mut mesh = area.sample(planet, area.whole(), Detail::Spacing, Some(painter))?;
        let ground = keep_walls(planet, area, &mut mesh)?;
        let mut images = Images::new(ground.grid, &self.heightmap);
        let altitude_m = |index: usize| (f64::from(ground.heights_m[index]) + area.origin_m) as f32;
        let scale = images.add_heights(altitude_m, ground.own_scale)?;
        images.add_notes(area.notes());
        let source = Some(TexelSource { planet, area, painter });
        self.save(
            (&self.meshes[0].1, &self.weights[0]),
            (mesh, source),
            area.notes(),
            Some(images),
        )?;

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
        self.save((&self.meshes[0].1, &[]), (mesh, None), notes, None)
    }

    /// Returns the error that it reached, if it was asked to drop any.
    fn thin(&self, mesh: &mut Mesh, spacing_m: f32) -> Result<Option<f64>> {
        let ExportOptions { simplify_m, triangles, textures, .. } = self.options;
        if let Some(error_m) = simplify_m {
            return simplify(mesh, error_m).map(Some);
        }
        let asked = triangles.map(|count| count / self.options.tiles().pow(2));
        let Some(count) = asked.or(textures.map(|side| side.pow(2) / TEXELS_PER_TRIANGLE)) else {
            return Ok(None);
        };
        let edges = if self.options.tiles() > 1 {
            Edges::Fixed
        } else {
            Edges::Sliding(spacing_m / 2.0, &|_, _| true)
        };
        let worst_m = reduce(mesh, count as usize, edges)?;
        match triangles.filter(|_| mesh.triangles.len() > count as usize) {
            Some(all) => Err(too_few(
                all as usize,
                mesh.triangles.len() * self.options.tiles().pow(2) as usize,
            )),
            None => Ok(Some(worst_m)),
        }
    }

    /// The mesh and its images, or none of them. The whole planet has no `source`.
    fn save(
        &self,
        (output, weights): (&OutputFile, &[OutputFile]),
        (mut mesh, source): (Mesh, Option<TexelSource>),
        mut notes: Notes,
        images: Option<Images>,
    ) -> Result<()> {
        let (before, mut remark) = (mesh.triangles.len(), String::new());
        let spacing_m = source.map_or(0.0, |source| source.area.spacing_m.min_element() as f32);
        if let Some(worst_m) = self.thin(&mut mesh, spacing_m)? {
            notes.insert("simplified_within_m".into(), json!(worst_m));
            remark = format!(", from {before} and within {worst_m:.3} m of them");
        }
        notes.extend(output.blank_stamp().map(|stamp| ("stamp".into(), stamp.into())));
        let mut files = FileSet::default();
        images.iter().try_for_each(|images| images.stage(&mut files))?;
        if let Some((side, source)) = self.options.textures.zip(source) {
            let textured = Textured::of_sheet(source, &sheet_of(&mesh), side)?;
            let glb = textured.glb("terrain", (y_up, Vec3::ZERO), Compression::Lossless)?;
            notes.insert("texel_m".into(), json!(textured.texel_m()));
            remark += &format!("; a texel is {:.3} m", textured.texel_m());
            if !weights.is_empty() {
                let pictures = textured.weights()?;
                files.add_all(&Vec::from_iter(
                    weights.iter().zip(pictures.iter().map(Vec::as_slice)),
                ))?;
            }
            files.add_with(output, |out| {
                glb.write(out, json!({"name": "terrain", "extras": self.format.with_axes(notes)}))
            })?;
        } else {
            files.add_with(output, |out| self.format.write(out, &mesh, notes))?;
        }
        files.commit()?;
        let (vertices, triangles) = (mesh.positions.len(), mesh.triangles.len());
        log::info!(
            "wrote {} ({vertices} vertices, {triangles} triangles{remark})",
            output.path().display()
        );
        Ok(())
    }
}
