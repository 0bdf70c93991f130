//! A square of the base surface as plain heights, for finding places to stand.

use crate::sphere::LocalFrame;
use crate::terrain::Detail;
use crate::terrain::Terrain;
use crate::terrain::patch_of;
use crate::{Place, Result};
use glam::{DVec2, DVec3};

/// Positions are metres east and north of the centre.
pub struct Heightfield {
    frame: LocalFrame,
    radius_m: f64,
    side: usize,
    pub spacing_m: f64,
    altitudes_m: Vec<f64>,
    wet: Vec<bool>,
}

impl Heightfield {
    pub fn new(terrain: &Terrain, centre: Place, cells: usize, spacing_m: f64) -> Result<Self> {
        let radius_m = terrain.surface.radius_m;
        let patch = patch_of(terrain, centre, cells, spacing_m, Detail::Base)?;
        // A lake or a river counts as ground, so that no eye is put under one.
        let surface_m = |(at, &depth_m): (&DVec3, &f32)| {
            let (ground_m, depth_m) = (at.length() - radius_m, f64::from(depth_m));
            if ground_m > 0.0 { ground_m + depth_m } else { ground_m }
        };
        let altitudes_m: Vec<_> =
            patch.positions().iter().zip(patch.water_depths_m()).map(surface_m).collect();
        let wet = patch
            .water_depths_m()
            .iter()
            .zip(&altitudes_m)
            .map(|(&depth_m, &m)| depth_m > 0.0 && m > 0.0)
            .collect();
        Ok(Self { frame: centre.frame(), radius_m, side: cells + 1, spacing_m, altitudes_m, wet })
    }

    /// Takes each vertex's altitude from `finer`, where that has one.
    pub fn corrected(mut self, finer: impl Fn(DVec2) -> Option<f64>) -> Self {
        let altitudes_m = self.points(1).zip(&self.altitudes_m);
        self.altitudes_m = altitudes_m.map(|(at, &m)| finer(at).unwrap_or(m)).collect();
        self
    }

    pub fn place(&self, at: DVec2) -> Place {
        Place::under(
            self.frame.up * self.radius_m + self.frame.east * at.x + self.frame.north * at.y,
        )
    }

    /// Where a point of another heightfield lies in this one. Its altitude stays.
    pub fn position_of(&self, other: &Self, at: DVec3) -> DVec3 {
        let local = self.frame.planet_from_local().transpose() * other.place(at.truncate()).up();
        (local.truncate() * (self.radius_m / local.z)).extend(at.z)
    }

    /// The heading at `at` that points along `direction`; north turns across a small planet.
    pub fn heading_deg(&self, at: DVec2, direction: DVec2) -> f64 {
        self.place(at)
            .frame()
            .heading_deg(self.frame.east * direction.x + self.frame.north * direction.y)
    }

    /// Every `stride`th vertex.
    pub fn points(&self, stride: usize) -> impl Iterator<Item = DVec2> {
        let along =
            move || (0..self.side).step_by(stride).map(|n| n as f64 - (self.side / 2) as f64);
        along().flat_map(move |y| along().map(move |x| DVec2::new(x, y) * self.spacing_m))
    }

    /// Bilinear, and level past the edges.
    pub fn altitude_m(&self, at: DVec2) -> f64 {
        let last = (self.side - 1) as f64;
        let at = (at / self.spacing_m + last / 2.0).clamp(DVec2::ZERO, DVec2::splat(last - 1e-9));
        let (first, across) = (at.y as usize * self.side + at.x as usize, at.fract());
        let row = |start: usize| {
            self.altitudes_m[start] * (1.0 - across.x) + self.altitudes_m[start + 1] * across.x
        };
        row(first) * (1.0 - across.y) + row(first + self.side) * across.y
    }

    /// Whether the nearest vertex is in a lake or a river.
    pub fn is_wet(&self, at: DVec2) -> bool {
        let last = (self.side - 1) as f64;
        let at = (at / self.spacing_m + last / 2.0).round().clamp(DVec2::ZERO, DVec2::splat(last));
        self.wet[at.y as usize * self.side + at.x as usize]
    }

    /// Uphill, as rise over run.
    pub fn gradient(&self, at: DVec2) -> DVec2 {
        let rise = |step: DVec2| self.altitude_m(at + step) - self.altitude_m(at - step);
        let step_m = self.spacing_m / 2.0;
        DVec2::new(rise(DVec2::X * step_m), rise(DVec2::Y * step_m)) / self.spacing_m
    }

    /// The highest ground within a square that reaches `reach_m` each way.
    pub fn highest_m(&self, at: DVec2, reach_m: f64) -> f64 {
        self.around_m(at, reach_m).fold(f64::MIN, f64::max)
    }

    pub fn lowest_m(&self, at: DVec2, reach_m: f64) -> f64 {
        self.around_m(at, reach_m).fold(f64::MAX, f64::min)
    }

    fn around_m(&self, at: DVec2, reach_m: f64) -> impl Iterator<Item = f64> {
        let steps = (reach_m / self.spacing_m).ceil().max(1.0) as i32;
        let offsets = (-steps..=steps)
            .flat_map(move |y| (-steps..=steps).map(move |x| glam::IVec2::new(x, y)));
        offsets
            .map(move |offset| self.altitude_m(at + offset.as_dvec2() * reach_m / f64::from(steps)))
    }
}
