//! Meshes for other programs: an area whole, in tiles or as its walls alone, and the whole planet.

use super::area::{Area, Window};
use super::cliffs_only::keep_walls;
use super::globe::globe;
use super::images::{HEIGHT_FILES, Images};
use super::parts::{Parts, fingerprint};
use super::simplify::simplify;
use crate::formats::mesh::{Format, Mesh, Notes};
use crate::formats::{FileSet, Guard, JobId, OutputFile, tile_of, with_suffix, with_tile};
use crate::render::paint::Painter;
use crate::terrain::Detail;
use crate::{Planet, Result};
use glam::{IVec2, UVec2};
use serde_json::json;
use std::cell::LazyCell;
use std::path::Path;

/// What to make of an area.
#[derive(Clone, Copy)]
pub enum Pieces {
    /// So many along a side, named by column and row from the north-west. They share one origin,
    /// and the vertices of their borders.
    Tiles(u32),
    /// Its walls, and a heightmap to go under them.
    Walls,
}

pub struct Export {
    format: Format,
    pieces: Pieces,
    /// The greatest error to simplify to.
    simplify_m: Option<f64>,
    parts: Parts,
    /// Each with its tile's index.
    meshes: Vec<(usize, OutputFile)>,
    heightmap: Vec<OutputFile>,
}

impl Export {
    /// Fails at once if any of its files could not be written.
    pub fn to(
        path: &Path,
        pieces: Pieces,
        simplify_m: Option<f64>,
        guard: &Guard,
        parts: Parts,
    ) -> Result<Self> {
        let format = Format::of(path)?;
        let (meshes, heightmap) = match pieces {
            Pieces::Tiles(1) => (parts.outputs(guard, path, None)?, Vec::new()),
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
        Ok(Self { format, pieces, simplify_m, parts, meshes, heightmap })
    }

    pub fn area(&self, planet: &mut Planet, area: &Area) -> Result<()> {
        let mut painter = Painter::new(planet, area.centre, area.spacing_m.max_element())?;
        match self.pieces {
            Pieces::Tiles(across) => self.tiles(planet, area, across, &mut painter),
            Pieces::Walls => self.walls(planet, area, &mut painter),
        }
    }

    fn tiles(
        &self,
        planet: &mut Planet,
        area: &Area,
        across: u32,
        painter: &mut Painter,
    ) -> Result<()> {
        let scene = planet.scene().clone();
        let scene = LazyCell::new(|| fingerprint(&scene));
        for (index, output) in &self.meshes {
            let (mut notes, named) = (area.notes(), tile_of(*index, across));
            if across > 1 {
                notes.insert("tile".into(), json!(named.to_array()));
            }
            let output =
                output.clone().of_job(|| JobId::of(&(*scene, &notes, across, self.simplify_m)));
            if self.parts.keeps(&output) {
                continue;
            }
            let tile = UVec2::new(named.x, across - 1 - named.y).as_ivec2();
            let [first, last] =
                [tile, tile + 1].map(|corner| corner * area.cells / IVec2::splat(across as i32));
            let window = Window { first, cells: last - first };
            let mut mesh = area.sample(planet, window, Detail::Spacing, Some(painter))?;
            mesh.triangles = window.each_cell().flat_map(|cell| window.triangles(cell)).collect();
            self.write(&output, mesh, notes, None)?;
        }
        Ok(())
    }

    fn walls(&self, planet: &mut Planet, area: &Area, painter: &mut Painter) -> Result<()> {
        let mut mesh = area.sample(planet, area.whole(), Detail::Spacing, Some(painter))?;
        let ground = keep_walls(planet, area, &mut mesh)?;
        let mut images = Images::new(ground.grid, &self.heightmap);
        let altitude_m = |index: usize| (f64::from(ground.heights_m[index]) + area.origin_m) as f32;
        let scale = images.add_heights(altitude_m, ground.own_scale)?;
        images.add_notes(area.notes());
        self.write(&self.meshes[0].1, mesh, area.notes(), Some(images))?;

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

    pub fn planet(&self, planet: &mut Planet, spacing_m: Option<f64>) -> Result<()> {
        let (mesh, spacing_m) = globe(planet, spacing_m)?;
        let north = if matches!(self.format, Format::Ply) { "+Z" } else { "+Y" };
        let notes = [
            ("units", json!("metres")),
            ("planet_radius_m", json!(planet.surface.radius_m)),
            ("spacing_m", json!([spacing_m, spacing_m])),
            ("axes", json!(format!("from the centre, {north} the north pole, +X longitude 0"))),
        ];
        let notes = notes.into_iter().map(|(key, value)| (key.into(), value)).collect();
        self.write(&self.meshes[0].1, mesh, notes, None)
    }

    /// The mesh and its images, or none of them.
    fn write(
        &self,
        output: &OutputFile,
        mut mesh: Mesh,
        mut notes: Notes,
        images: Option<Images>,
    ) -> Result<()> {
        let mut remark = String::new();
        if let Some(error_m) = self.simplify_m {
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
