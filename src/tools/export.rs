//! Meshes for other programs: an area whole, in tiles or as its walls alone, and the whole planet.

use super::area::{Area, Window};
use super::cliffs_only::keep_walls;
use super::globe::globe;
use super::images::Images;
use super::simplify::simplify;
use crate::formats::mesh::{Format, Mesh, Notes};
use crate::formats::{OutputFile, folder_of, spare_inputs, with_tile};
use crate::render::paint::Painter;
use crate::terrain::Detail;
use crate::{Planet, Result};
use glam::IVec2;
use serde_json::json;
use std::path::{Path, PathBuf};

pub struct Export<'a> {
    path: &'a Path,
    format: Format,
    /// The greatest error to simplify to.
    simplify_m: Option<f64>,
    /// Files that must not be written over.
    inputs: Vec<PathBuf>,
}

impl<'a> Export<'a> {
    /// Fails at once if the file could not be written.
    pub fn to(path: &'a Path, simplify_m: Option<f64>, inputs: Vec<PathBuf>) -> Result<Self> {
        let format = Format::of(path)?;
        OutputFile::check(path)?;
        Ok(Self { path, format, simplify_m, inputs })
    }

    /// With more than one along a side, tiles are named by column and row from the north-west.
    /// They share one origin, and the vertices of their borders. `wanted` is asked by number and file.
    pub fn tiles(
        &self,
        planet: &mut Planet,
        area: &Area,
        across: u32,
        wanted: impl Fn(usize, &Path) -> bool,
    ) -> Result<()> {
        let mut painter = Painter::new(planet, area.centre, area.spacing_m.max_element())?;
        let tiles = Window { first: IVec2::ZERO, cells: IVec2::splat(across as i32) };
        for (number, named) in (1..).zip(tiles.each_cell()) {
            let (mut notes, mut path) = (area.notes(), self.path.to_owned());
            if across > 1 {
                notes.insert("tile".into(), json!(named.to_array()));
                path = with_tile(self.path, named.as_uvec2());
            }
            if !wanted(number, &path) {
                continue;
            }
            let tile = IVec2::new(named.x, tiles.cells.y - 1 - named.y);
            let [first, last] = [tile, tile + 1].map(|corner| corner * area.cells / tiles.cells);
            let window = Window { first, cells: last - first };
            let mut mesh = area.sample(planet, window, Detail::Spacing, Some(&mut painter))?;
            mesh.triangles = window.each_cell().flat_map(|cell| window.triangles(cell)).collect();
            self.write(&path, mesh, notes)?;
        }
        Ok(())
    }

    pub fn walls(&self, planet: &mut Planet, area: &Area) -> Result<()> {
        let mut painter = Painter::new(planet, area.centre, area.spacing_m.max_element())?;
        let mut mesh = area.sample(planet, area.whole(), Detail::Spacing, Some(&mut painter))?;
        let ground = keep_walls(planet, area, &mut mesh)?;
        let mut images =
            Images::new(ground.grid, folder_of(self.path), &format!("{}_", self.stem()));
        let [low_m, high_m] = images
            .add_heights(|index| (f64::from(ground.heights_m[index]) + area.origin_m) as f32)?;
        images.write(&format!("{}_height.json", self.stem()), area.notes(), &self.inputs)?;
        log::info!(
            "wrote the lowered heightmap beside it, as {}_height.exr, .png, .r16 and .json; its 16 bits span {low_m:.2} to {high_m:.2} m",
            self.stem()
        );
        self.write(self.path, mesh, area.notes())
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
        self.write(
            self.path,
            mesh,
            notes.into_iter().map(|(key, value)| (key.into(), value)).collect(),
        )
    }

    fn stem(&self) -> impl std::fmt::Display {
        self.path.file_stem().unwrap_or_default().display()
    }

    fn write(&self, path: &Path, mut mesh: Mesh, mut notes: Notes) -> Result<()> {
        let mut remark = String::new();
        if let Some(error_m) = self.simplify_m {
            let (before, worst_m) = (mesh.triangles.len(), simplify(&mut mesh, error_m));
            notes.insert("simplified_within_m".into(), json!(worst_m));
            remark = format!(", from {before} and within {worst_m:.3} m of them");
        }
        spare_inputs(path, &self.inputs)?;
        self.format.write(&OutputFile::check(path)?, &mesh, notes)?;
        let (vertices, triangles) = (mesh.positions.len(), mesh.triangles.len());
        log::info!("wrote {} ({vertices} vertices, {triangles} triangles{remark})", path.display());
        Ok(())
    }
}
