//! The surface in full detail, and its materials, at each texel of a window of a texture.

use super::area::Area;
use super::paint::Painter;
use super::points::{AreaPoint, points_at};
use crate::render::shared::{Paint, PaintedVertex};
use crate::terrain::Detail;
use crate::{Planet, Result};
use glam::{DVec3, IVec2, Vec2, Vec3};

/// Cracks are found by the texels this far off, in eight directions.
const CAVITY_TEXELS: [i32; 2] = [2, 6];
/// What the mean sine of those over a texel's plane takes from its light.
const CAVITY_DEPTH: f32 = 1.5;

/// The surface drops what a grid of its spacing would step over on a wall, where vertices are this many times as far
/// apart. Texels are as close there as anywhere, so they ask for a spacing that much finer.
pub const WALL_STRETCH: f64 = 6.0;

/// What a texel shows.
#[derive(Clone, Copy)]
pub struct Spot {
    pub base: Vec2,
    /// 0 under a roof.
    pub overhead: f32,
}

pub struct Texel {
    /// Both in the area's axes.
    pub position: Vec3,
    pub normal: Vec3,
    pub mask: f32,
    /// The share of the light that the rock within a few texels leaves it.
    pub unoccluded: f32,
    pub paint: Paint,
}

#[derive(Clone, Copy)]
pub struct TexelSource<'a> {
    pub planet: &'a Planet,
    pub area: &'a Area,
    pub painter: &'a Painter,
}

impl TexelSource<'_> {
    /// `spots` are in rows of `width` from the bottom, as the surface looks from outside. Returns one for each that is there.
    /// The materials leave out what is finer than `texel_m`, and the surface what is finer than `spacing_m`.
    pub fn texels(
        &self,
        spots: &[Option<Spot>],
        width: usize,
        [texel_m, spacing_m]: [f64; 2],
    ) -> Result<Vec<Texel>> {
        let bases: Vec<_> = spots.iter().flatten().map(|spot| spot.base).collect();
        let points = points_at((self.planet, self.area), &bases, spacing_m, Detail::Spacing)?;
        let mut next = points.iter();
        let window = Window {
            points: spots.iter().map(|spot| spot.and_then(|_| next.next())).collect(),
            width,
        };
        let shown = spots.iter().enumerate().filter_map(|(index, spot)| Some((index, (*spot)?)));
        let (mut described, mut unoccluded) = (Vec::new(), Vec::new());
        for ((index, spot), point) in shown.zip(&points) {
            let at = IVec2::new((index % width) as i32, (index / width) as i32);
            let normal = window.normal(at, point);
            let vertex = self.painter.describe(&point.surface, normal, texel_m);
            described.push(PaintedVertex { overhead: spot.overhead, ..vertex });
            unoccluded.push(window.unoccluded(at, point, normal));
        }
        let paints = self.painter.paint(self.planet, &described)?;
        let Some(&middle) = bases.get(bases.len() / 2) else { return Ok(Vec::new()) };
        let turn = self.area.axes_at(self.area.share_of(middle)).transpose().as_mat3();
        let texel = |((point, paint), unoccluded): ((&AreaPoint, Paint), f32)| Texel {
            position: point.position,
            normal: turn * paint.bumped_normal(),
            mask: point.surface.mask,
            unoccluded,
            paint,
        };
        Ok(points.iter().zip(paints).zip(unoccluded).map(texel).collect())
    }
}

struct Window<'a> {
    points: Vec<Option<&'a AreaPoint>>,
    width: usize,
}

impl Window<'_> {
    /// From the planet's centre.
    fn position(&self, at: IVec2) -> Option<DVec3> {
        let is_inside = at.min_element() >= 0 && (at.x as usize) < self.width;
        let point =
            self.points.get(is_inside.then(|| at.y as usize * self.width + at.x as usize)?)?;
        point.map(|point| point.surface.position)
    }

    fn normal(&self, at: IVec2, own: &AreaPoint) -> DVec3 {
        let here = own.surface.position;
        let across = |step: IVec2| {
            self.position(at + step).unwrap_or(here) - self.position(at - step).unwrap_or(here)
        };
        // The diagonals serve a texel at a chart's corner.
        let (x, y, diagonal) = (IVec2::X, IVec2::Y, IVec2::ONE);
        let sum = across(x).cross(across(y)) + 0.1 * across(diagonal).cross(across(y - x));
        let slanted = || across(x).cross(across(diagonal)) + across(diagonal).cross(across(y));
        sum.try_normalize().unwrap_or_else(|| slanted().normalize_or(here.normalize()))
    }

    fn unoccluded(&self, at: IVec2, own: &AreaPoint, normal: DVec3) -> f32 {
        let ways = (0..9).filter(|&way| way != 4).map(|way| IVec2::new(way % 3, way / 3) - 1);
        let horizon = |way: IVec2| {
            let seen = CAVITY_TEXELS.iter().filter_map(|&texels| self.position(at + way * texels));
            let sine = |other: DVec3| {
                (other - own.surface.position).as_vec3().normalize_or_zero().dot(normal.as_vec3())
            };
            seen.map(sine).fold(0.0, f32::max).powi(2)
        };
        (1.0 - CAVITY_DEPTH * ways.map(horizon).sum::<f32>() / 8.0).max(0.0)
    }
}
