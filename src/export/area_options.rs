//! Saying which area to take: where it lies, and how fine its grid is.

use super::area::{Area, check_cells};
use crate::{Error, Place, Planet, Result};
use glam::{DVec2, IVec2};

/// Where an area lies.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum Site {
    /// Around what the scene's camera looks at, or else the `cliff` view.
    #[default]
    Camera,
    /// Around what a named view or a bookmark looks at.
    View(String),
    /// Around a place.
    At(Place),
    /// The last elevation file's own area: flat, on its own pixel grid.
    Footprint {
        /// Whether heights count from sea level, and not from the ground at the centre.
        from_sea_level: bool,
    },
}

/// An area's site and grid. Any two of extent, spacing and size decide the third.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct AreaOptions {
    /// Where it lies.
    pub site: Site,
    /// The side of the square; 400 m unless given. A footprint has its own.
    pub extent_m: Option<f64>,
    /// Between vertices; 1 m, or a footprint's pixel, unless given.
    pub spacing_m: Option<f64>,
    /// Vertices along a side.
    pub size: Option<u32>,
}

impl AreaOptions {
    pub(crate) const USUAL_EXTENT_M: f64 = 400.0;
    pub(crate) const USUAL_SPACING_M: f64 = 1.0;

    /// A patch's cells and their size. It needs no planet, so it can refuse at once.
    pub(crate) fn grid(&self, tiles: u32) -> Result<(IVec2, f64)> {
        let is_footprint = matches!(self.site, Site::Footprint { .. });
        let refuse = |cause: &str| Err(Error::Invalid(cause.to_owned()));
        let (cells, spacing_m) = match (self.side_cells(), self.extent_m, self.spacing_m) {
            (Some(..1.0), _, _) => return refuse("the size must be 2 vertices or more"),
            (_, Some(_), _) if is_footprint => return refuse("a footprint has its own extent"),
            (Some(_), _, Some(_)) if is_footprint => {
                return refuse("with --footprint, give --size or --spacing, not both");
            }
            (Some(cells), Some(extent_m), Some(spacing_m))
                if (extent_m / spacing_m).round() != cells =>
            {
                return refuse("--size, --extent and --spacing disagree; give two of them");
            }
            (Some(cells), Some(extent_m), _) => (cells, extent_m / cells),
            (Some(cells), None, spacing_m) => (cells, spacing_m.unwrap_or(Self::USUAL_SPACING_M)),
            (None, extent_m, spacing_m) => {
                let spacing_m = spacing_m.unwrap_or(Self::USUAL_SPACING_M);
                ((extent_m.unwrap_or(Self::USUAL_EXTENT_M) / spacing_m).round(), spacing_m)
            }
        };
        let cells = if is_footprint { tiles.into() } else { cells };
        Ok((check_cells(DVec2::splat(cells), spacing_m, tiles)?, spacing_m))
    }

    /// The area, to be cut into `tiles` along each side.
    pub(crate) fn find(&self, planet: &Planet, tiles: u32) -> Result<Area> {
        let (cells, spacing_m) = self.grid(tiles)?;
        let centre = match &self.site {
            Site::Camera => planet.target_named(None)?,
            Site::View(name) => planet.target_named(Some(name))?,
            Site::At(place) => *place,
            Site::Footprint { from_sea_level } => {
                let mut area = self.footprint(planet, tiles)?;
                if *from_sea_level {
                    area.origin_m = 0.0;
                }
                return Ok(area);
            }
        };
        Area::patch(planet, centre, cells, spacing_m)
    }

    fn footprint(&self, planet: &Planet, tiles: u32) -> Result<Area> {
        let no_file = || {
            Error::Invalid(
                "--footprint needs an elevation file; add one with --elevation".to_owned(),
            )
        };
        let file = planet.surface().files.elevation.places.last().cloned().ok_or_else(no_file)?;
        let (pixels, pixel_m) = (file.size - 1.0, file.nominal_pixel_m());
        let cells = match (self.side_cells(), self.spacing_m) {
            (Some(cells), _) => (pixels * cells / pixels.max_element()).round(),
            // Finer grids divide each pixel evenly, so that the file's own points stay vertices.
            (None, Some(spacing_m)) if spacing_m < pixel_m.max_element() * 1.2 => {
                pixels * (pixel_m / spacing_m).round().max(DVec2::ONE)
            }
            (None, Some(spacing_m)) => (pixels * pixel_m / spacing_m).round(),
            (None, None) => pixels,
        };
        let cells = check_cells(cells, (pixel_m * pixels / cells).min_element(), tiles)?;
        Area::footprint(planet, file, cells)
    }

    fn side_cells(&self) -> Option<f64> {
        self.size.map(|size| f64::from(size) - 1.0)
    }
}

impl Area {
    /// Finds the area on a planet.
    ///
    /// # Errors
    /// If the options disagree, the grid would have no cell or more than 4,097 vertices a side, or
    /// the GPU fails.
    pub fn new(planet: &Planet, options: &AreaOptions) -> Result<Self> {
        options.find(planet, 1)
    }
}
