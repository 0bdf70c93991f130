//! The keywords of `Planet.export`.

use super::calls::run;
use super::keywords::{Keywords, invalid};
use crate::export::{Export, ExportOptions, Level, LevelOptions, Pieces};
use crate::{OutputOptions, Planet};
use pyo3::prelude::*;
use std::path::PathBuf;

/// A level takes fewer of them than a mesh does. `scene` is the planet's own file, which is never replaced.
pub fn export(
    py: Python,
    planet: Planet,
    (path, scene): (PathBuf, Option<PathBuf>),
    mut keywords: Keywords,
) -> PyResult<()> {
    let (area, force) = (keywords.area()?, keywords.take("force")?.unwrap_or_default());
    let output = OutputOptions { force, inputs: Vec::from_iter(scene), ..OutputOptions::default() };
    let (triangles, textures) = (keywords.take("triangles")?, keywords.take("textures")?);
    let (weights, tiles) = (keywords.take("weights")?.unwrap_or_default(), keywords.take("tiles")?);
    if let Some(engine) = keywords.choice("engine")? {
        let options = LevelOptions { engine, area, triangles, textures, weights, tiles, output };
        keywords.finish()?;
        return run(py, move || Level::new(path, planet.scene(), &options)?.write(&planet));
    }
    let pieces = match (
        tiles,
        [keywords.take("cliffs_only")?, keywords.take("planet")?].map(Option::unwrap_or_default),
    ) {
        (tiles, [false, false]) => Pieces::Tiles(tiles.unwrap_or(1)),
        (None, [true, false]) => Pieces::Walls,
        (None, [false, true]) => Pieces::Planet,
        _ => return Err(invalid("give only one of `tiles`, `cliffs_only` and `planet`")),
    };
    let (simplify_m, instances) = (keywords.take("simplify_m")?, keywords.take("instances")?);
    let options =
        ExportOptions { area, pieces, simplify_m, triangles, textures, weights, instances, output };
    keywords.finish()?;
    run(py, move || Export::new(path, planet.scene(), &options)?.write(&planet))
}
