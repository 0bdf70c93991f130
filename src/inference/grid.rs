//! The points at which a model is given heights, and gives displacement.

use crate::elevation::Georeference;
use crate::scene::TrainedModel;
use crate::sphere::{LocalFrame, Place};
use glam::{DVec2, DVec3, IVec2};

/// Its pages then take up to 6 GB of disk.
const MAX_CELLS: f64 = 16_384.0;
/// Outside its area a model gives way to the technique over this distance, which is several times as far as rock mostly
/// moves. Beside a small area that is a share of the width, and it is never under a few samples.
const SKIRT_M: f64 = 64.0;
const SKIRT_SHARE: f64 = 0.25;
const LEAST_SKIRT: f64 = 4.0;

/// Samples on the plane that touches the sphere at their middle, in rows from the north-west.
#[derive(Clone, Copy)]
pub struct ModelGrid {
    pub frame: LocalFrame,
    pub radius_m: f64,
    pub spacing_m: f64,
    pub size: IVec2,
    /// How many of those lie outside the area, on each side.
    pub skirt: i32,
}

impl ModelGrid {
    /// `last` is the last elevation file, if that is regional.
    pub fn of(
        model: &TrainedModel,
        last: Option<&Georeference>,
        radius_m: f64,
    ) -> Result<Self, String> {
        let at = model.at.and_then(|[lat, lon]| Place::new(lat, lon).ok());
        let way_out = "set `displacement.model.at` and `displacement.model.width_m`";
        let centre = at.or(last.map(|last| last.centre));
        let centre =
            centre.ok_or(format!("has no regional elevation file to run over; {way_out}"))?;
        let (frame, spacing_m) = (centre.frame(), model.spacing_m);
        let point = Self { frame, radius_m, spacing_m, size: IVec2::ONE, skirt: 0 };
        let cells = match (model.width_m, last.filter(|_| at.is_none() && model.length_m.is_none()))
        {
            (Some(width_m), _) => {
                DVec2::new(width_m, model.length_m.unwrap_or(width_m)) / spacing_m
            }
            (None, Some(file)) => {
                let outline = file.outline(DVec2::splat(0.5)).filter_map(|pixel| file.place(pixel));
                let reach =
                    |place: Place| point.sample_at(place.up()).map_or(DVec2::INFINITY, DVec2::abs);
                2.0 * outline.map(reach).fold(DVec2::ONE, DVec2::max)
            }
            (None, None) => {
                return Err("needs `displacement.model.width_m` for its area".to_owned());
            }
        };
        // So that rounding cannot take it off the pixels of a file with its own spacing.
        let (cells, widest_m) = ((cells - 1e-3).ceil(), cells.max_element() * spacing_m);
        if widest_m > radius_m {
            return Err(format!("would run over more than the planet's radius; {way_out}"));
        } else if cells.max_element() > MAX_CELLS {
            return Err(format!(
                "would run over {} x {} cells of {spacing_m} m, and the limit is {MAX_CELLS} a side; raise `displacement.model.spacing_m`, or {way_out}",
                cells.x, cells.y
            ));
        }
        let skirt =
            (SKIRT_M / spacing_m).min(SKIRT_SHARE * cells.min_element()).max(LEAST_SKIRT) as i32;
        Ok(Self { size: cells.as_ivec2() + 1 + 2 * skirt, skirt, ..point })
    }

    /// From one column to the next, and from one row to the next.
    pub fn steps_m(&self) -> [DVec3; 2] {
        [self.frame.east * self.spacing_m, -self.frame.north * self.spacing_m]
    }

    /// The first sample's point of the plane.
    pub fn corner(&self) -> DVec3 {
        let (half, [column, row]) = ((self.size - 1).as_dvec2() / 2.0, self.steps_m());
        self.frame.up * self.radius_m - column * half.x - row * half.y
    }

    /// The column and row that a point lies over, if it is on this side of the planet.
    pub fn sample_at(&self, point: DVec3) -> Option<DVec2> {
        let LocalFrame { east, north, up } = self.frame;
        let on_plane_m =
            DVec2::new(point.dot(east), -point.dot(north)) * self.radius_m / point.dot(up);
        (point.dot(up) > 0.0)
            .then(|| on_plane_m / self.spacing_m + (self.size - 1).as_dvec2() / 2.0)
    }
}
