//! The options that say which area `export` and `bake` take.

use super::options::place;
use crate::camera::Viewpoint;
use crate::tools::area::{Area, USUAL_EXTENT_M, USUAL_SPACING_M, check_cells};
use crate::{Error, Place, Planet, Result};
use glam::{DVec2, IVec2};

#[derive(clap::Args)]
#[command(next_help_heading = "Area")]
pub struct AreaArgs {
    /// The centre, in degrees
    #[arg(long, value_name = "LAT,LON", allow_hyphen_values = true, value_parser = place)]
    at: Option<Place>,
    /// Or the place that a view looks at: orbit, horizon, cliff, ground or a bookmark [default: the scene's camera, or cliff]
    #[arg(long, value_name = "NAME", conflicts_with = "at")]
    view: Option<String>,
    /// The side of the square, in metres [default: 400]
    #[arg(long, value_name = "M", allow_hyphen_values = true, value_parser = length)]
    extent: Option<f64>,
    /// Metres between vertices [default: 1, or a footprint's pixel]
    #[arg(long, value_name = "M", allow_hyphen_values = true, value_parser = length)]
    pub spacing: Option<f64>,
    /// Vertices along a side, such as 1025 or 4033, in place of the extent or the spacing
    #[arg(long, value_name = "N", value_parser = side)]
    size: Option<u32>,
    /// The last elevation file's own area instead: flat, on its own pixel grid
    #[arg(long, conflicts_with_all = ["at", "view", "extent"])]
    footprint: bool,
    /// Measure heights from sea level, not from the ground at the centre
    #[arg(long, requires = "footprint")]
    from_sea_level: bool,
}

impl AreaArgs {
    /// A patch's cells and their size. It needs no planet, so it can refuse at once.
    pub fn grid(&self, tiles: u32) -> Result<(IVec2, f64)> {
        if self.footprint && self.size.is_some() && self.spacing.is_some() {
            return Err(Error::Invalid(
                "with --footprint, give --size or --spacing, not both".to_owned(),
            ));
        }
        let (cells, spacing_m) =
            match (self.size.map(|size| f64::from(size - 1)), self.extent, self.spacing) {
                (Some(cells), Some(extent_m), Some(spacing_m))
                    if (extent_m / spacing_m).round() != cells =>
                {
                    return Err(Error::Invalid(
                        "--size, --extent and --spacing disagree; give two of them".to_owned(),
                    ));
                }
                (Some(cells), Some(extent_m), _) => (cells, extent_m / cells),
                (Some(cells), None, spacing_m) => (cells, spacing_m.unwrap_or(USUAL_SPACING_M)),
                (None, extent_m, spacing_m) => {
                    let spacing_m = spacing_m.unwrap_or(USUAL_SPACING_M);
                    ((extent_m.unwrap_or(USUAL_EXTENT_M) / spacing_m).round(), spacing_m)
                }
            };
        let cells = if self.footprint { tiles.into() } else { cells };
        Ok((check_cells(DVec2::splat(cells), spacing_m, tiles)?, spacing_m))
    }

    pub fn find(&self, planet: &mut Planet, tiles: u32) -> Result<Area> {
        if !self.footprint {
            let (cells, spacing_m) = self.grid(tiles)?;
            let viewpoint = Viewpoint::in_scene(planet.scene(), self.view.as_deref())?;
            let centre = self.at.map_or_else(|| planet.place_seen_from(viewpoint), Ok)?;
            return Area::patch(planet, centre, cells, spacing_m);
        }
        let file = planet.last_elevation().cloned().ok_or_else(|| {
            Error::Invalid(
                "--footprint needs an elevation file; add one with --elevation".to_owned(),
            )
        })?;
        let (pixels, pixel_m) = (file.size - 1.0, file.nominal_pixel_m());
        let cells = match (self.size, self.spacing) {
            (Some(size), _) => (pixels * f64::from(size - 1) / pixels.max_element()).round(),
            // Finer grids divide each pixel evenly, so that the file's own points stay vertices.
            (None, Some(spacing_m)) if spacing_m < pixel_m.max_element() * 1.2 => {
                pixels * (pixel_m / spacing_m).round().max(DVec2::ONE)
            }
            (None, Some(spacing_m)) => (pixels * pixel_m / spacing_m).round(),
            (None, None) => pixels,
        };
        let cells = check_cells(cells, (pixel_m * pixels / cells).min_element(), tiles)?;
        let mut area = Area::footprint(planet, file, cells)?;
        if self.from_sea_level {
            area.origin_m = 0.0;
        }
        Ok(area)
    }
}

pub fn length(text: &str) -> Result<f64, String> {
    let metres = text.trim().parse().ok().filter(|m: &f64| *m > 0.0 && m.is_finite());
    metres.ok_or_else(|| "must be a number of metres over 0".to_owned())
}

/// Also as a square picture's size would be written.
fn side(text: &str) -> Result<u32, String> {
    let [width, height] =
        text.trim().parse().map(|side| [side; 2]).or_else(|_| super::options::size(text))?;
    Some(width)
        .filter(|_| width == height && width >= 2)
        .ok_or_else(|| "must be one number, 2 or more".to_owned())
}
