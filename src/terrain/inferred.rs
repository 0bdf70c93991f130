//! Runs a scene's trained model on its ground, as that is before any edit.

use super::generator::Generator;
use super::grid::{Detail, Grid};
use super::results::GridVertices;
use super::surface::Surface;
use crate::inference::{Inferred, ModelGrid, RowSink};
use crate::progress::Progress;
use crate::sphere::CHUNK_VERTICES;
use crate::{Error, Result, Scene};
use glam::{IVec2, USizeVec2};
use std::path::PathBuf;

const SIDE: usize = CHUNK_VERTICES as usize;

/// Whether their models are given the same ground, if their files are the same.
pub fn infer_alike(old: &Scene, new: &Scene) -> bool {
    let (a, b) = (&old.settings, &new.settings);
    (&a.displacement.model, &old.elevation) == (&b.displacement.model, &new.elevation)
        && a.shader.file == b.shader.file
        && a.shapes_ground_as(b)
}

/// Whether a scene has a model, and cannot take the result of that over from a surface.
pub fn needs_inference(old: &Surface, scene: &Scene, changed: &[PathBuf]) -> bool {
    let settings = &scene.settings;
    let model = &settings.displacement.model;
    let mut files = [&model.file, &settings.shader.file, &settings.protect.file]
        .into_iter()
        .chain(scene.elevation.iter().map(|entry| &entry.file));
    model.is_named()
        && (!infer_alike(&old.scene, scene) || files.any(|file| changed.contains(file)))
}

/// The surface must have no edits yet. Blocks.
pub fn infer(surface: &Surface, generator: &Generator) -> Result<Inferred> {
    let model = &surface.scene.settings.displacement.model;
    let grid = ModelGrid::of(model, surface.region().as_ref(), surface.radius_m);
    let grid = grid.map_err(|cause| Error::file(&model.file, cause))?;
    Inferred::new(model, grid, |first, count, sink: RowSink| {
        let progress = Progress::new("reading the ground for the model", count.y);
        for row in (0..count.y).step_by(SIDE) {
            let (first, count) =
                (first + IVec2::Y * row as i32, count.with_y(SIDE.min(count.y - row)));
            let grids = grids_over(&grid, first, count);
            let tiles = generator.map_grids(surface, &grids, Detail::Base, |_, tile| tile)?;
            let altitude_m = |(tile, at): (&GridVertices, _)| {
                (tile.position(at).length() - surface.radius_m) as f32
            };
            sink(&Vec::from_iter(in_rows(&tiles, count).map(altitude_m)))?;
            progress.step(count.y)?;
        }
        Ok(())
    })
}

/// Those that hold so many columns and rows of a model's grid, from the first given.
pub fn grids_over(grid: &ModelGrid, first: IVec2, count: USizeVec2) -> Vec<Grid> {
    let starts = |length: usize| (0..length as i32).step_by(SIDE);
    let at = |x, y| Grid::on_plane(grid.corner(), grid.steps_m(), first + IVec2::new(x, y));
    starts(count.y).flat_map(|y| starts(count.x).map(move |x| at(x, y))).collect()
}

/// For each of those samples in turn, what was made of its grid, and its place in that.
pub fn in_rows<T>(tiles: &[T], count: USizeVec2) -> impl Iterator<Item = (&T, (usize, usize))> {
    let at = move |x: usize, y: usize| {
        (&tiles[y / SIDE * count.x.div_ceil(SIDE) + x / SIDE], (x % SIDE, y % SIDE))
    };
    (0..count.y).flat_map(move |y| (0..count.x).map(move |x| at(x, y)))
}
