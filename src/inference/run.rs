//! From a scene's model and the ground under it to its displacement, by way of the cache.

use super::cache::Cache;
use super::grid::ModelGrid;
use super::network::Network;
use super::pyramid::{Pyramid, PyramidWriter};
use super::tiling::Tiling;
use crate::progress::Progress;
use crate::scene::TrainedModel;
use crate::{Error, Place, Result};
use glam::{IVec2, USizeVec2};
use std::fs::File;
use std::io::{Read, Seek, Write};
use std::path::Path;
use xxhash_rust::xxh3::Xxh3;

/// Raise it with any change to what is cached, or to how.
const CACHE_FORMAT: u32 = 1;
/// As for a user's shader. Every query and every bound allows for the longest move anywhere.
const MAX_MOVE_M: f32 = 500.0;

/// Takes whole rows of heights, from the north.
pub type RowSink<'a> = &'a mut dyn FnMut(&[f32]) -> Result<()>;

/// What a model has made of an area, in metres.
pub struct Inferred {
    pub grid: ModelGrid,
    pub pyramid: Pyramid,
}

impl Inferred {
    /// `ground` hands over the altitudes at so many columns and rows of the grid, from the first given. Blocks.
    pub fn new(
        model: &TrainedModel,
        grid: ModelGrid,
        ground: impl FnOnce(IVec2, USizeVec2, RowSink) -> Result<()>,
    ) -> Result<Self> {
        let network = Network::open(&model.file, model.tile_size as usize);
        let (network, cache) =
            (network.map_err(|cause| Error::file(&model.file, cause))?, Cache::open()?);
        let (tiling, size) =
            (Tiling::new(grid.size, network.side, network.channels), grid.size.as_uvec2());

        // The heights themselves go into the key, so no setting, file or adapter that they depend on can be missed.
        let mut heights = cache.scratch().map_err(|cause| cache.failure(cause))?;
        let (mut key, (first, count)) = (Xxh3::new(), tiling.input());
        let version = (CACHE_FORMAT, env!("CARGO_PKG_VERSION"));
        key.update(format!("{:?}", (version, network.hash, network.side, size)).as_bytes());
        ground(first, count, &mut |rows| {
            key.update(bytemuck::cast_slice(rows));
            heights.write_all(bytemuck::cast_slice(rows)).map_err(|cause| cache.failure(cause))
        })?;
        let key = key.digest128();
        let pyramid =
            match cache.find(key).and_then(|file| Pyramid::open(file, size, network.channels)) {
                Ok(pyramid) => pyramid,
                Err(_) => {
                    Run { file: &model.file, network, grid, tiling }.store(&cache, key, heights)?
                }
            };
        Ok(Self { grid, pyramid })
    }
}

struct Run<'a> {
    file: &'a Path,
    network: Network,
    grid: ModelGrid,
    tiling: Tiling,
}

impl Run<'_> {
    fn store(&self, cache: &Cache, key: u128, mut heights: File) -> Result<Pyramid> {
        let (name, count) = (
            self.file.file_name().unwrap_or_default().display(),
            self.tiling.tiles.element_product(),
        );
        log::info!("running {name} on {count} tile(s) of {0} x {0}", self.network.side);
        let (progress, failure) =
            (Progress::new(format_args!("running {name}"), count), |cause| cache.failure(cause));
        let result = heights.rewind().and_then(|()| cache.begin()).map_err(failure)?;
        let file = result.as_file().try_clone().map_err(failure)?;
        let mut writer = PyramidWriter::new(file, self.grid.size.as_uvec2(), self.network.channels);
        let next_row = || {
            let mut row = vec![0.0; self.tiling.input().1.x];
            heights.read_exact(bytemuck::cast_slice_mut(&mut row)).map(|()| row).map_err(failure)
        };
        let run_tile = |tile: &[f32], middle| {
            let output =
                self.checked(tile, middle).map_err(|cause| Error::file(self.file, cause))?;
            progress.step(1).map(|()| output)
        };
        self.tiling.run(next_row, run_tile, |row| writer.push(row).map_err(failure))?;
        writer
            .finish()
            .and_then(|pyramid| cache.keep(key, result).map(|()| pyramid))
            .map_err(failure)
    }

    fn checked(&self, heights_m: &[f32], middle: IVec2) -> Result<Vec<f32>, String> {
        let output = self.network.run(heights_m)?;
        let Some(wrong) = output.iter().find(|value| !(-MAX_MOVE_M..=MAX_MOVE_M).contains(*value))
        else {
            return Ok(output);
        };
        let [column, row] = self.grid.steps_m();
        let place = Place::under(
            self.grid.corner() + column * f64::from(middle.x) + row * f64::from(middle.y),
        );
        Err(format!(
            "its output has {wrong} in the tile at {:.5}, {:.5}; it must be metres from -{MAX_MOVE_M} to {MAX_MOVE_M}",
            place.lat_deg(),
            place.lon_deg()
        ))
    }
}
