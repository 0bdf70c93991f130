//! The way from a point of the sphere to an image's pixels, in a form that a shader can follow exactly.
//!
//! A point first gets two coordinates: its distances along two axes or, for an image that covers
//! much of the planet, its longitude and latitude. Pixels are an affine function of those, taken in
//! fixed point, plus a small warp that is read from a grid. So the shader knows no projection.

use super::{Georeference, Plane};
use crate::Place;
use crate::sphere::FixedVec;
use glam::{DAffine2, DMat2, DVec2, DVec3};

/// The warp gets finer until it errs by less than this.
const TOLERANCE_PX: f64 = 2e-5;
const MOST_CELLS: usize = 256;
/// The cosine of the farthest angle from the centre at which two axes still serve.
const FLAT_ENOUGH: f64 = 0.45;

pub struct Chart {
    pub by_longitude: bool,
    /// In metres; or else in turns of longitude and latitude.
    pub origin: DVec3,
    /// A point's offset from the origin, times each, is its column and row among the warp's cells,
    /// counted from their middle.
    pub axes: [DVec3; 2],
    /// The distance from the middle of the warp's cells to their edge.
    pub half_cells: f64,
    pub pixel_from_cell: DAffine2,
    /// What to add to the column and the row, at each cell's corners and one ring further out.
    pub warp: Option<[Plane; 2]>,
    pub error_px: f64,
}

/// The part of the planet that a chart spans.
struct Span {
    centre: Place,
    by_longitude: bool,
    /// Half its size: in radii along east and north, or in turns.
    half: DVec2,
}

impl Chart {
    /// Holds to `margin_m` outside the image.
    pub fn fit(image: &Georeference, margin_m: f64) -> Self {
        let span = Span::around(image, margin_m);
        let mut cells = 4;
        loop {
            let chart = Self::with_cells(image, &span, cells);
            if chart.error_px < TOLERANCE_PX || cells >= MOST_CELLS {
                return chart;
            }
            cells *= 2;
        }
    }

    fn with_cells(image: &Georeference, span: &Span, cells: usize) -> Self {
        let middle = cells as f64 / 2.0;
        let (origin, axes) = span.axes(middle, image.radius_m);
        let pixel = |cell: DVec2| image.pixel(span.place(cell, (origin, axes), image.radius_m)?);
        let centre = pixel(DVec2::ZERO).unwrap_or(image.size / 2.0);
        let slope = |axis: DVec2| {
            let step = axis * middle / 64.0;
            let both = pixel(step).zip(pixel(-step));
            both.map_or(axis, |(after, before)| (after - before) / (2.0 * step.length()))
        };
        let matrix = DMat2::from_cols(slope(DVec2::X), slope(DVec2::Y));
        let pixel_from_cell = DAffine2::from_mat2_translation(matrix, centre);
        // What the projection cannot reach is sent far outside the image.
        let residual = |cell: DVec2| {
            let far = image.size.max_element() * 20.0 + 1e4;
            let found = pixel(cell).unwrap_or(DVec2::splat(-far));
            found.clamp(DVec2::splat(-far), DVec2::splat(far))
                - pixel_from_cell.transform_point2(cell)
        };

        let corner = |x: usize, y: usize| DVec2::new(x as f64, y as f64) - middle;
        let mut warp = [0, 1].map(|axis| {
            Plane::from_fn([cells + 1; 2], |x, y| {
                residual(corner(x, y) * (1.0 - 1e-9))[axis] as f32
            })
        });
        let is_affine =
            warp.iter().flat_map(Plane::range).all(|px| f64::from(px.abs()) < TOLERANCE_PX);
        warp.iter_mut().for_each(Plane::extend_edges);
        let error_px = |n: usize| {
            let (x, y) = (n % cells, n / cells);
            let cell = corner(x, y) + 0.3;
            let exact = residual(cell);
            let at = pixel_from_cell.transform_point2(cell) + exact;
            let inside = cells < 16 || at.cmpge(DVec2::ZERO).all() && at.cmple(image.size).all();
            let fitted =
                DVec2::from(warp.each_ref().map(|plane| cubic(plane, (x + 1, y + 1), 0.3)));
            if inside { fitted.distance(exact) } else { 0.0 }
        };
        let error_px = (0..cells * cells).map(error_px).fold(0.0, f64::max);
        let warp = (!is_affine).then_some(warp);
        Self {
            by_longitude: span.by_longitude,
            origin,
            axes,
            half_cells: middle,
            pixel_from_cell,
            warp,
            error_px,
        }
    }
}

/// Catmull-Rom through the 4 x 4 values from `first`, `t` past the second along both axes.
fn cubic(plane: &Plane, first: (usize, usize), t: f64) -> f64 {
    let outer = |t: f64| t * t * (t - 1.0) / 2.0;
    let inner = |t: f64| 1.0 + t * t * (1.5 * t - 2.5);
    let weights = [outer(1.0 - t), inner(t), inner(1.0 - t), outer(t)];
    let tap = |n: usize| f64::from(plane.get(first.0 + n % 4, first.1 + n / 4));
    (0..16).map(|n| tap(n) * weights[n % 4] * weights[n / 4]).sum()
}

impl Span {
    fn around(image: &Georeference, margin_m: f64) -> Self {
        let local_from_planet = image.centre.frame().planet_from_local().transpose();
        let outline: Vec<_> =
            image.outline(-margin_m / image.pixel_m).map(|pixel| image.place(pixel)).collect();
        let local = |place: &Option<Place>| {
            Some(local_from_planet * place.as_ref()?.up()).filter(|at| at.z > FLAT_ENOUGH)
        };
        let reach = outline
            .iter()
            .try_fold(DVec2::ZERO, |most, at| Some(most.max(local(at)?.truncate().abs())));
        if let Some(half) = reach.filter(|_| image.is_nearly_flat()) {
            return Self { centre: image.centre, by_longitude: false, half: half * 1.02 };
        }
        let centre = Place::new(0.0, image.centre.lon_deg()).unwrap_or(image.centre);
        Self { centre, by_longitude: true, half: DVec2::new(0.5, 0.25) }
    }

    /// Rounded as the shader will hold them.
    fn axes(&self, half_cells: f64, radius_m: f64) -> (DVec3, [DVec3; 2]) {
        let (frame, scale) = (self.centre.frame(), half_cells / self.half);
        let (origin, axes) = match self.by_longitude {
            true => {
                (DVec3::X * self.centre.lon_deg() / 360.0, [DVec3::X * scale.x, DVec3::Y * scale.y])
            }
            false => (
                frame.up * radius_m,
                [frame.east * scale.x / radius_m, frame.north * scale.y / radius_m],
            ),
        };
        let round = |vector| FixedVec::from_f64(vector).to_f64();
        (round(origin), axes.map(round))
    }

    fn place(
        &self,
        cell: DVec2,
        (origin, [u, v]): (DVec3, [DVec3; 2]),
        radius_m: f64,
    ) -> Option<Place> {
        if self.by_longitude {
            return Place::new(cell.y / v.y * 360.0, (origin.x + cell.x / u.x) * 360.0).ok();
        }
        // The rounded axes are not quite square, nor quite level.
        let out = u.cross(v).normalize();
        let from_axes = glam::DMat3::from_cols(u, v, out).transpose().inverse();
        let flat = origin + from_axes * cell.extend(0.0);
        let aside = flat.reject_from_normalized(out);
        let height_m = (radius_m * radius_m - aside.length_squared()).max(0.0).sqrt();
        Some(Place::under(aside + out * height_m))
    }
}
