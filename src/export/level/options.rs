//! What a level is made from, and the grid that follows from that.

use super::cliffs::PieceGrid;
use super::engine::Engine;
use crate::export::area::Area;
use crate::export::area_options::{AreaOptions, Site};
use crate::export::textured::check_texture_side;
use crate::output::OutputOptions;
use crate::{Error, Planet, Result};
use glam::IVec2;

pub const MAX_LEVEL_TILES: u32 = 8;
const MAX_SIDE_CELLS: u32 = 8192;
pub const LEVEL_TRIANGLES: std::ops::RangeInclusive<u32> = 500..=8_000_000;
/// Unless a file has more, a heightmap has a cell for each metre, up to this many.
const USUAL_CELLS: f64 = 1000.0;
/// Pieces along a side go as the root of the extent over this: 4 for 400 m, and 8 for 4 km.
const PIECE_SCALE_M: f64 = 64.0;
const MOST_PIECES: u32 = 32;
/// More triangles take more pieces, so that none has over about this many.
const PIECE_TRIANGLES: f64 = 16_000.0;

/// What to make a level of.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LevelOptions {
    /// The program that will import it.
    pub engine: Engine,
    /// Where it lies. The size and the spacing are the heightmap's.
    pub area: AreaOptions,
    /// Of all its walls at the finest level of detail. Unless given, 2 for each square metre, and at most 280,000.
    pub triangles: Option<u32>,
    /// The side of the largest piece's textures. Unless given, they have about 56 texels for each triangle.
    pub textures: Option<u32>,
    /// Whether each mesh also gets pictures of the materials' weights.
    pub weights: bool,
    /// Cuts it into so many tiles along a side, up to 8, each with its own heightmap.
    pub tiles: Option<u32>,
    /// What it may replace.
    pub output: OutputOptions,
}

impl LevelOptions {
    pub(super) fn tiles(&self) -> u32 {
        self.tiles.unwrap_or(1)
    }

    /// All that needs no planet.
    pub(crate) fn check(&self) -> Result<()> {
        let refuse = |cause: String| Err(Error::Invalid(cause));
        if !(1..=MAX_LEVEL_TILES).contains(&self.tiles()) {
            return refuse(format!("a level has 1 to {MAX_LEVEL_TILES} tiles along a side"));
        }
        if self.triangles.is_some_and(|count| !LEVEL_TRIANGLES.contains(&count)) {
            let (least, most) = LEVEL_TRIANGLES.into_inner();
            return refuse(format!("a level has {least} to {most} triangles"));
        }
        if self.output.resume || self.output.range.is_some() {
            return refuse(
                "a level is written whole, so it takes no --range or --resume".to_owned(),
            );
        }
        self.textures.map(check_texture_side).transpose()?;
        match (&self.area.site, self.area.extent_m) {
            (Site::Footprint { .. }, Some(_)) => {
                refuse("a footprint has its own extent".to_owned())
            }
            (Site::Footprint { .. }, None) => self.tile_size(0.0, 0.0).map(drop),
            _ => self.tile_size(self.patch_extent_m(), 0.0).map(drop),
        }
    }

    pub(crate) fn patch_extent_m(&self) -> f64 {
        let cells =
            self.area.size.map(|size| f64::from(size.saturating_sub(1)) * f64::from(self.tiles()));
        let by_spacing = cells.zip(self.area.spacing_m).map(|(cells, spacing_m)| cells * spacing_m);
        self.area.extent_m.or(by_spacing).unwrap_or(AreaOptions::USUAL_EXTENT_M)
    }

    /// Nodes along a tile's side, for a level whose file has so many `pixels` along its own.
    fn tile_size(&self, extent_m: f64, pixels: f64) -> Result<u32> {
        let cells_of = |size: u32| (size - 1) * self.tiles();
        let sizes: Vec<_> = self
            .engine
            .sizes()
            .iter()
            .copied()
            .filter(|&size| cells_of(size) <= MAX_SIDE_CELLS)
            .collect();
        let at_least = |cells: f64| {
            sizes.iter().copied().find(|&size| f64::from(cells_of(size)) >= 0.98 * cells)
        };
        let found = match (self.area.size, self.area.spacing_m) {
            (Some(size), Some(spacing_m))
                if size > 1
                    && extent_m > 0.0
                    && (extent_m / spacing_m).round()
                        != f64::from(size - 1) * f64::from(self.tiles()) =>
            {
                return Err(Error::Invalid(
                    "--size, --spacing and the extent disagree; give --size or --spacing"
                        .to_owned(),
                ));
            }
            (Some(size), _) => sizes.contains(&size).then_some(size),
            (None, Some(spacing_m)) => at_least(extent_m / spacing_m).filter(|_| spacing_m > 0.0),
            (None, None) => {
                at_least(extent_m.min(USUAL_CELLS).max(pixels)).or(sizes.last().copied())
            }
        };
        found.ok_or_else(|| {
            let sizes: Vec<_> = sizes.iter().map(u32::to_string).collect();
            Error::Invalid(format!(
                "a heightmap for {} has {} nodes along each tile's side; change --size, --spacing or --tiles",
                self.engine,
                sizes.join(", ")
            ))
        })
    }

    /// The area as the heightmap's grid: flat, and with its heights from sea level.
    pub(super) fn find_area(&self, planet: &Planet) -> Result<Area> {
        let is_footprint = matches!(self.area.site, Site::Footprint { .. });
        let extent_m = (!is_footprint).then(|| self.patch_extent_m());
        let rough =
            AreaOptions { site: self.area.site.clone(), extent_m, spacing_m: None, size: Some(65) };
        let area = rough.find(planet, 1)?;
        // A coarse grid rounds a footprint's cells, but not its extent.
        let pixels = area.footprint.as_ref().map_or(0.0, |file| file.size.max_element() - 1.0);
        let size = self.tile_size(area.extent_m().max_element(), pixels)?;
        Ok(area.laid_flat(IVec2::splat(((size - 1) * self.tiles()) as i32)))
    }

    pub(super) fn piece_grid(&self, area: &Area) -> PieceGrid {
        let by_extent = (area.extent_m().max_element() / PIECE_SCALE_M).sqrt();
        let by_triangles = (f64::from(self.triangles.unwrap_or(0)) / PIECE_TRIANGLES).sqrt();
        let wanted =
            (by_extent.max(by_triangles).round() as u32).next_power_of_two().min(MOST_PIECES);
        // A piece's seams cost triangles at every level, so a small budget takes few.
        let most = self.triangles.map_or(MOST_PIECES, |count| (count / 2000).isqrt());
        let pieces = wanted.min(most).max(1).next_multiple_of(self.tiles());
        PieceGrid { cells: area.cells, pieces, tiles: self.tiles() }
    }
}
