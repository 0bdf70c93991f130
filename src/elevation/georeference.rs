//! Where on the planet each pixel of an image lies.

use super::crs::{Crs, System};
use crate::Place;
use crate::scene::TileExtent;
use glam::{DAffine2, DVec2};

/// Pixels count from the outer corner of the first, so its centre is at a half.
#[derive(Clone)]
pub struct Georeference {
    pub(super) crs: Crs,
    pub(super) crs_from_pixel: DAffine2,
    /// To the coordinates that the file itself has, if any, wherever it has been put.
    pub(super) own_from_pixel: Option<DAffine2>,
    pub size: DVec2,
    pub radius_m: f64,
    pub centre: Place,
    /// A pixel's sides on the sphere, at the centre.
    pub pixel_m: DVec2,
}

impl Georeference {
    pub(super) fn new(
        crs: Crs,
        crs_from_pixel: DAffine2,
        size: [usize; 2],
        radius_m: f64,
    ) -> Result<Self, String> {
        let size = glam::USizeVec2::from(size).as_dvec2();
        let astray =
            || "its coordinates are not on the planet; check `crs` and `bounds`".to_owned();
        let place =
            |pixel: DVec2| crs.place(crs_from_pixel.transform_point2(pixel)).ok_or_else(astray);
        if matches!(crs, Crs::Geographic) {
            let centres =
                [DVec2::splat(0.5), size - 0.5].map(|at| crs_from_pixel.transform_point2(at));
            if centres.iter().any(|at| at.y.abs() > 90.5 || at.x.abs() > 540.0) {
                return Err(astray());
            }
        }
        let centre = place(size / 2.0)?;
        let side_m = |axis: DVec2| {
            let [from, to] = [-0.05, 0.05].map(|step| place(size / 2.0 + axis * step));
            Ok::<_, String>(from?.up().distance(to?.up()) * radius_m * 10.0)
        };
        let pixel_m = DVec2::new(side_m(DVec2::X)?, side_m(DVec2::Y)?);
        if !(pixel_m.min_element() >= 1e-4 && crs_from_pixel.inverse().is_finite()) {
            return Err(
                "its pixels have no size on the planet; check `crs` and `bounds`".to_owned()
            );
        }
        Ok(Self { crs, crs_from_pixel, own_from_pixel: None, size, radius_m, centre, pixel_m })
    }

    pub(super) fn in_system(
        system: &System,
        own_from_pixel: DAffine2,
        size: [usize; 2],
        radius_m: f64,
    ) -> Result<Self, String> {
        let (crs, crs_from_pixel) =
            system.bind(own_from_pixel, glam::USizeVec2::from(size).as_dvec2());
        Ok(Self {
            own_from_pixel: Some(own_from_pixel),
            ..Self::new(crs, crs_from_pixel, size, radius_m)?
        })
    }

    /// On the plane that touches the sphere at `centre`. `pixel_m` serves where the tile has no width.
    pub fn of_tile(
        centre: Place,
        tile: &TileExtent,
        (size, pixel_m): ([usize; 2], Option<DVec2>),
        radius_m: f64,
    ) -> Result<Self, String> {
        let pixels = glam::USizeVec2::from(size).as_dvec2();
        let cells = (pixels - 1.0).max(DVec2::ONE);
        let from_width = tile.width_m.map(|width_m| DVec2::splat(width_m / cells.x));
        let mut step =
            from_width.or(pixel_m).ok_or("is placed by its centre, so it needs `width_m`")?;
        step.y = tile.length_m.map_or(step.y, |length_m| length_m / cells.y);
        let widest_m = (step * cells).max_element();
        if widest_m > radius_m {
            return Err(format!(
                "is {widest_m} m across, more than the planet's radius; lower `width_m`"
            ));
        }
        let turn = -tile.heading_deg.to_radians();
        let crs_from_pixel =
            DAffine2::from_scale_angle_translation(step * DVec2::new(1.0, -1.0), turn, DVec2::ZERO)
                * DAffine2::from_translation(-pixels / 2.0);
        Self::new(Crs::Tangent { frame: centre.frame(), radius_m }, crs_from_pixel, size, radius_m)
    }

    /// Of another image, from where its pixels lie among this one's.
    pub(super) fn of_other(
        &self,
        pixel_from_other: DAffine2,
        size: [usize; 2],
    ) -> Result<Self, String> {
        Self::new(self.crs.clone(), self.crs_from_pixel * pixel_from_other, size, self.radius_m)
    }

    pub fn place(&self, pixel: DVec2) -> Option<Place> {
        self.crs.place(self.crs_from_pixel.transform_point2(pixel))
    }

    pub fn pixel(&self, place: Place) -> Option<DVec2> {
        let middle = self.crs_from_pixel.transform_point2(self.size / 2.0);
        Some(self.crs_from_pixel.inverse().transform_point2(self.crs.coordinates(place, middle)?))
    }

    /// Whether a place is at least this many pixels inside the edge.
    pub fn holds(&self, place: Place, margin_px: DVec2) -> bool {
        let inside =
            |at: DVec2| (at - self.size / 2.0).abs().cmple(self.size / 2.0 - margin_px).all();
        self.covers_planet() || self.pixel(place).is_some_and(inside)
    }

    /// From the centre of its bottom left pixel, seen from above, at 0, to that of its top right at 1.
    #[cfg(feature = "export")]
    pub fn pixel_at(&self, share: DVec2) -> DVec2 {
        let is_south_up = self.crs_from_pixel.matrix2.determinant() > 0.0;
        let upward = DVec2::new(1.0, if is_south_up { 1.0 } else { -1.0 });
        self.size / 2.0 + (share - 0.5) * (self.size - 1.0) * upward
    }

    pub fn extent_m(&self) -> DVec2 {
        self.size * self.pixel_m
    }

    /// A pixel's sides as its own grid measures them, which is what other programs go by.
    pub fn nominal_pixel_m(&self) -> DVec2 {
        let [across, down] = self.crs_from_pixel.matrix2.to_cols_array_2d().map(DVec2::from);
        let own = DVec2::new(across.length(), down.length());
        let own_m = match &self.crs {
            Crs::Geographic => return self.pixel_m,
            Crs::Projected(systems) => own * systems[0].to_meter(),
            Crs::Tangent { .. } => own,
        };
        // Not where the projection stretches the ground, as Mercator's does.
        if (own_m / self.pixel_m).abs_diff_eq(DVec2::ONE, 0.01) { own_m } else { self.pixel_m }
    }

    /// The columns in one turn of the planet, if it has as many, so that they wrap round.
    pub fn columns_around(&self) -> Option<usize> {
        let columns = match self.crs {
            Crs::Geographic => 360.0 / self.crs_from_pixel.x_axis.x.abs(),
            Crs::Projected(_) => {
                let column = |lat, east_deg| {
                    Some(self.pixel(Place::new(lat, self.centre.lon_deg() + east_deg).ok()?)?.x)
                };
                let around = |lat| Some((column(lat, 45.0)? - column(lat, -45.0)?).abs() * 4.0);
                let [south, north] = [around(-10.0)?, around(60.0)?];
                Some(south).filter(|_| (south - north).abs() < 0.01)?
            }
            Crs::Tangent { .. } => return None,
        };
        let level = self.crs_from_pixel.x_axis.y == 0.0;
        (level && (0.5..self.size.x + 0.5).contains(&columns)).then_some(columns.round() as usize)
    }

    /// The rows at which the top and the bottom of a file that wraps round reach a pole, or nearly.
    pub fn pole_rows(&self) -> [Option<f64>; 2] {
        let row = |lat| Some(self.pixel(Place::new(lat, self.centre.lon_deg()).ok()?)?.y);
        let rows =
            [row(90.0), row(-90.0)].map(|row| row.filter(|_| self.columns_around().is_some()));
        [0.0, self.size.y]
            .map(|edge| rows.into_iter().flatten().find(|row| (row - edge).abs() <= 1.0))
    }

    pub fn covers_planet(&self) -> bool {
        self.extent_m().x > self.radius_m && self.pole_rows().iter().all(Option::is_some)
    }

    /// Whether a plane suits it better than longitude and latitude do.
    pub(super) fn is_nearly_flat(&self) -> bool {
        let in_degrees = matches!(self.crs, Crs::Geographic);
        let small = self.extent_m().length() < 0.3 * self.radius_m;
        let clear_of_poles =
            self.centre.lat_deg().abs().to_radians() + self.extent_m().y / self.radius_m < 1.5;
        self.columns_around().is_none() && (!in_degrees || small && clear_of_poles)
    }

    /// Evenly spaced pixel positions around a rectangle that is `inset_px` inside the edge.
    pub fn outline(&self, inset_px: DVec2) -> impl Iterator<Item = DVec2> + Clone {
        let along = (0..=64).map(|step| f64::from(step) / 64.0);
        let sides = along.flat_map(|t| [(t, 0.0), (t, 1.0), (0.0, t), (1.0, t)]);
        sides.map(move |share| inset_px + (self.size - 2.0 * inset_px) * DVec2::from(share))
    }
}
