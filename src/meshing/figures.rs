//! What can be measured of a displaced patch.

use crate::Patch;
use glam::DVec3;
use parry3d_f64::math::Pose;
use parry3d_f64::partitioning::{Bvh, BvhBuildStrategy};
use parry3d_f64::query::intersection_test;
use parry3d_f64::shape::Triangle;
use serde::Serialize;

/// What `overhang compare` measures. Stretches are ratios of length to width, so 1 is none; each is the median over steep area.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct MeshFigures {
    /// Over the vertices that the slope mask lets move.
    pub rms_displacement_m: f64,
    /// Steeper than 45 degrees, overhangs included.
    pub steep_area_m2: f64,
    /// The share of that area which faces downward.
    pub overhang_share: f64,
    /// Triangles that intersect one that they share no vertex with.
    pub folded_triangles: usize,
    /// Of its triangles.
    pub triangle_stretch: Option<f64>,
    /// Of a texture that is laid on from above.
    pub texture_stretch_uv: Option<f64>,
    /// Of one that is laid on from three sides.
    pub texture_stretch_triplanar: Option<f64>,
}

struct Facet {
    area_m2: f64,
    normal: DVec3,
    /// The cosine of its slope.
    level: f64,
    stretch: f64,
}

impl MeshFigures {
    /// `base` is the same patch without displacement.
    pub fn measure(patch: &Patch, base: &Patch) -> Self {
        let triangles: Vec<_> = patch.triangles().collect();
        let facets = triangles.iter().enumerate().map(|(n, corners)| {
            Facet::new(corners.map(|index| patch.positions()[index]), n % 2 == 1)
        });
        let steep: Vec<_> =
            facets.filter(|facet| facet.level < std::f64::consts::FRAC_1_SQRT_2).collect();
        let area_m2 =
            |facets: &mut dyn Iterator<Item = &Facet>| facets.fold(0.0, |sum, f| sum + f.area_m2);
        let steep_area_m2 = area_m2(&mut steep.iter());
        let median = |value: fn(&Facet) -> f64| {
            let mut sorted: Vec<_> =
                steep.iter().map(|facet| (value(facet), facet.area_m2)).collect();
            sorted.sort_by(|a, b| a.0.total_cmp(&b.0));
            let mut left_m2 = steep_area_m2 / 2.0;
            sorted.into_iter().find_map(|(value, area_m2)| {
                left_m2 -= area_m2;
                (left_m2 <= 0.0).then_some(value)
            })
        };
        Self {
            rms_displacement_m: rms_displacement_m(patch, base),
            steep_area_m2,
            overhang_share: area_m2(&mut steep.iter().filter(|f| f.level < 0.0))
                / steep_area_m2.max(1e-12),
            folded_triangles: intersecting_triangles(patch.positions(), &triangles),
            triangle_stretch: median(|facet| facet.stretch),
            texture_stretch_uv: median(|facet| 1.0 / facet.level.abs().max(1e-6)),
            texture_stretch_triplanar: median(|facet| triplanar_stretch(facet.normal)),
        }
    }
}

impl Facet {
    fn new([a, b, c]: [DVec3; 3], upper: bool) -> Self {
        let (column_step, row_step) = if upper { (b - c, c - a) } else { (b - a, c - b) };
        let area = column_step.cross(row_step);
        let normal = area.normalize_or(a.normalize());
        // The ratio of the singular values of the map from the square grid to the surface.
        let mean = (column_step.length_squared() + row_step.length_squared())
            / (2.0 * area.length().max(1e-18));
        let stretch = mean + (mean * mean - 1.0).max(0.0).sqrt();
        Self { area_m2: area.length() / 2.0, normal, level: normal.dot(a.normalize()), stretch }
    }
}

/// Each side's stretch, averaged by the weights of `common/projection.wgsl`.
fn triplanar_stretch(normal: DVec3) -> f64 {
    let weights = (normal.abs() - 0.35).max(DVec3::ZERO).powf(2.0);
    (weights / normal.abs().max(DVec3::splat(0.35))).element_sum() / weights.element_sum()
}

pub fn rms_displacement_m(patch: &Patch, base: &Patch) -> f64 {
    let moves = patch.positions().iter().zip(base.positions()).map(|(a, b)| a.distance_squared(*b));
    let moving = patch.masks().iter().filter(|&&mask| mask > 0.0).count();
    (moves.sum::<f64>() / moving.max(1) as f64).sqrt()
}

fn intersecting_triangles(positions: &[DVec3], triangles: &[[usize; 3]]) -> usize {
    // Near the origin, where the library's tolerances hold.
    let origin = positions.first().copied().unwrap_or_default();
    let shape =
        |corners: &[usize; 3]| Triangle::from(corners.map(|index| positions[index] - origin));
    let shapes: Vec<Triangle> = triangles.iter().map(shape).collect();
    let boxes: Vec<_> = shapes.iter().map(Triangle::local_aabb).collect();
    let tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes);

    let meet = |a: usize, b: usize| {
        let neighbours = triangles[a].iter().any(|vertex| triangles[b].contains(vertex));
        !neighbours
            && !is_to_one_side(&shapes[a], &shapes[b])
            && !is_to_one_side(&shapes[b], &shapes[a])
            && intersection_test(&Pose::IDENTITY, &shapes[a], &Pose::IDENTITY, &shapes[b])
                .is_ok_and(|test| test.intersecting)
    };
    let is_folded = |&a: &usize| tree.intersect_aabb(&boxes[a]).any(|b| meet(a, b as usize));
    (0..shapes.len()).filter(is_folded).count()
}

/// Settles most pairs at a fraction of the cost of the full test.
fn is_to_one_side(plane: &Triangle, other: &Triangle) -> bool {
    let normal = plane.scaled_normal();
    let heights = DVec3::from(other.vertices().map(|vertex| normal.dot(vertex - plane.a)));
    heights.min_element() > 0.0 || heights.max_element() < 0.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_guard_keeps_overhanging_rock_from_passing_through_itself() {
        let mut scene = crate::Scene::default();
        let mut planet = crate::Planet::new(crate::gpu::test_gpu(), &scene).unwrap();
        let measure = |(drains, seed): (bool, u32)| {
            scene.set("terrain.drainage.enabled", drains).unwrap();
            scene.set("planet.seed", seed).unwrap();
            planet.set_scene(&scene).unwrap();
            let target = planet.view_target(crate::NamedView::Cliff).unwrap();
            let [base, single, double] = [0, 1, 2].map(|strength| {
                scene.set("displacement.strength", strength).unwrap();
                planet.set_scene(&scene).unwrap();
                planet.patch(target, 400.0, 1.0).unwrap()
            });
            let [single, double] =
                [single, double].map(|patch| MeshFigures::measure(&patch, &base));
            println!("seed {seed}: {single:.2?}, {} at strength 2", double.folded_triangles);
            (single, double)
        };
        let drained = [10, u32::MAX].map(|seed| (true, seed));
        let cases = drained.into_iter().chain((1..=2).map(|seed| (false, seed)));
        let all: Vec<_> = crate::matrix::cases(1, cases).map(measure).collect();
        for (single, double) in all {
            assert!(single.steep_area_m2 >= 40_000.0 && single.overhang_share >= 0.15);
            assert_eq!(single.folded_triangles, 0);
            assert!(double.rms_displacement_m >= 1.7 * single.rms_displacement_m);
            assert!(double.folded_triangles <= 960);
        }
    }

    #[test]
    fn only_triangles_that_cross_are_folded() {
        let far = DVec3::new(4e6, -3e6, 3.9e6);
        let flat = [[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [0.0, 2.0, 0.0]];
        for (upright, folded) in [
            ([[0.5, 0.5, -1.0], [0.5, 0.5, 1.0], [3.0, 3.0, 0.0]], 2),
            ([[0.5, 0.5, 0.001], [0.5, 0.5, 1.0], [3.0, 3.0, 1.0]], 0),
            // Each crosses the other's plane, but a millimetre past its edge.
            ([[1.001, 1.0, -1.0], [1.001, 1.0, 1.0], [3.0, 3.0, 0.0]], 0),
        ] {
            let positions: Vec<_> =
                flat.iter().chain(&upright).map(|&p| far + DVec3::from(p)).collect();
            assert_eq!(intersecting_triangles(&positions, &[[0, 1, 2], [3, 4, 5]]), folded);
        }
    }

    #[test]
    fn a_slope_stretches_its_triangles_by_one_over_its_cosine() {
        let rise = 70_f64.to_radians().tan();
        let at = |x: f64, y: f64| DVec3::new(x, y, 6e6 + x * rise);
        let halves = [
            ([at(0.0, 0.0), at(1.0, 0.0), at(1.0, 1.0)], false),
            ([at(0.0, 0.0), at(1.0, 1.0), at(0.0, 1.0)], true),
        ];
        for (corners, upper) in halves {
            let facet = Facet::new(corners, upper);
            assert!((facet.level - 70_f64.to_radians().cos()).abs() < 1e-6);
            assert!((facet.stretch * facet.level - 1.0).abs() < 1e-6);
        }
        assert_eq!(triplanar_stretch(DVec3::Y), 1.0);
        assert!((triplanar_stretch(DVec3::ONE.normalize()) - 3_f64.sqrt()).abs() < 1e-9);
    }
}
