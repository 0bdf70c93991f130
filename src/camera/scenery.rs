//! The ground around a wall, with its overhangs, as a search for a view sees it.

use super::composition::Composition;
use super::ground::view_floor_m;
use super::heightfield::Heightfield;
use super::thumbnail::{COLUMNS, GridMesh, ROWS, Shot, Thumbnail};
use crate::terrain::{Detail, Terrain, patch_of};
use crate::{Place, Result};
use glam::{DVec2, DVec3, Vec3};
use std::collections::BTreeMap;

/// Lengths are for the largest walls. The displaced mesh is just fine enough for their ledges.
const NEAR: (usize, f64) = (160, 3.2);
const FAR: (usize, f64) = (160, 12.0);
/// Overhanging area is summed in cubes of this side, and two roofs are half as far again apart.
const ROOF_M: f64 = 24.0;
/// A sheer face counts as this share of a roof, so that a wall with none is still found.
const FACE_WORTH: f32 = 0.002;
/// The sun's turn from the way that the wall faces, and its height, with the best first.
const SUNS_RAD: [(f64, f64); 8] = [
    (0.78, 0.55),
    (-0.78, 0.55),
    (0.3, 0.55),
    (-0.3, 0.55),
    (0.6, 0.33),
    (-0.6, 0.33),
    (0.0, 0.33),
    (0.6, 0.85),
];
/// In choosing among them, rock this far off counts for half, and all ground for this much more.
const SUBJECT_M: f64 = 90.0;
const BACKGROUND: f64 = 0.08;

/// Positions are the heightfield's.
pub struct Scenery {
    pub ground: Heightfield,
    /// Multiplies all lengths, for a smaller wall or planet.
    pub scale: f64,
    /// No eye goes lower.
    pub floor_m: f64,
    meshes: [GridMesh; 2],
    /// The vertices that move, at the usual strength and at twice that.
    displaced: Vec<Vec3>,
}

impl Scenery {
    pub fn new(terrain: &Terrain, centre: Place, scale: f64) -> Result<Self> {
        let ground = Heightfield::new(terrain, centre, FAR.0, FAR.1 * scale)?;
        let (floor_m, axes) = (view_floor_m(terrain), centre.axes().transpose());
        let dry = |at: DVec2, altitude_m: f64| at.extend(altitude_m.max(floor_m)).as_vec3();
        let patch = patch_of(terrain, centre, NEAR.0, NEAR.1 * scale, Detail::Spacing)?;
        let local = |(&position, &water_m): (&DVec3, &f32)| {
            let (at, radius_m) = (axes * position, terrain.surface.radius_m);
            dry(at.truncate() * (radius_m / at.z), at.length() - radius_m + f64::from(water_m))
        };
        let near: Vec<_> =
            patch.positions().iter().zip(patch.water_depths_m()).map(local).collect();
        // A coarse mesh lacks the last gullies and spurs, so its rim may be tens of metres from the real one.
        let ground = ground.corrected(|at| {
            let cell = (at / (NEAR.1 * scale) + NEAR.0 as f64 / 2.0).round();
            let is_near = cell.min_element() >= 0.0 && cell.max_element() <= NEAR.0 as f64;
            is_near.then(|| f64::from(near[cell.y as usize * patch.side() + cell.x as usize].z))
        });
        let twice = |n: usize| {
            let cell = DVec2::new((n % patch.side()) as f64, (n / patch.side()) as f64);
            let at = (cell - NEAR.0 as f64 / 2.0) * NEAR.1 * scale;
            [near[n], near[n] + (near[n].truncate() - at.as_vec2()).extend(0.0)]
        };
        let displaced =
            (0..near.len()).filter(|&n| patch.masks()[n] > 0.1).flat_map(twice).collect();
        // Under the near mesh the far one sinks out of sight, and its slope down closes any gap between them.
        let (cell_m, hole_m) = (2.0 * FAR.1 * scale, NEAR.0 as f64 * NEAR.1 * scale / 2.0);
        let sunk = |at: DVec2| {
            let is_under = at.abs().max_element() < hole_m;
            dry(at, ground.altitude_m(at))
                - Vec3::Z * if is_under { 2.0 * hole_m as f32 } else { 0.0 }
        };
        let is_drawn =
            |first: Vec3| f64::from(first.truncate().abs().max_element()) > hole_m - 2.0 * cell_m;
        let meshes = [
            GridMesh::new(near, |_| true),
            GridMesh::new(ground.points(2).map(sunk).collect(), is_drawn),
        ];
        Ok(Self { ground, scale, floor_m, meshes, displaced })
    }

    /// The middle of each large overhang that is well inside the displaced mesh, with its worth.
    pub fn roofs(&self) -> Vec<(f64, DVec3)> {
        let (mesh, side_m) = (&self.meshes[0], ROOF_M * self.scale);
        let mut cubes = BTreeMap::<_, (f64, DVec3)>::new();
        for corners in mesh.cells.iter().flat_map(|&cell| mesh.triangles(cell)) {
            let (at, area) = (mesh.points[corners[0]].as_dvec3(), mesh.area(corners));
            let worth = f64::from((-area.z).max(FACE_WORTH * area.truncate().length()) + 1e-9);
            let cube = cubes.entry((at / side_m).floor().as_ivec3().to_array()).or_default();
            *cube = (cube.0 + worth, cube.1 + worth * at);
        }
        let middles = cubes.into_values().map(|(area, sum)| (area, sum / area));
        let inside = middles.filter(|&(_, at)| self.surrounds(at));
        let mut cubes: Vec<_> =
            inside.map(|(area, at)| (area * self.openness(at).powi(3), at)).collect();
        cubes.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut roofs: Vec<(f64, DVec3)> = Vec::new();
        for cube in cubes {
            if roofs.iter().all(|roof| roof.1.distance(cube.1) > 1.5 * side_m) {
                roofs.push(cube);
            }
        }
        roofs
    }

    /// The share of the ground around a point that is well under it. Only on a headland can a roof be seen in profile.
    fn openness(&self, at: DVec3) -> f64 {
        let is_open = |&turn: &u32| {
            let way = DVec2::from_angle(f64::from(turn) * std::f64::consts::TAU / 24.0);
            let reach_m = ROOF_M * self.scale * if turn.is_multiple_of(2) { 3.0 } else { 7.0 };
            self.altitude_m(at.truncate() + way * reach_m) < at.z - ROOF_M * self.scale
        };
        (1 + (0..24).filter(is_open).count()) as f64 / 25.0
    }

    /// How far an eye is from rock that is displaced at up to twice the strength, or from under it.
    pub fn clearance_m(&self, eye: DVec3) -> f64 {
        let apart = |&rock: &Vec3| {
            let from_rock = eye.as_vec3() - rock;
            from_rock.with_z(from_rock.z.max(0.0)).length_squared()
        };
        f64::from(self.displaced.iter().map(apart).fold(f32::MAX, f32::min).sqrt())
    }

    /// Whether the displaced mesh reaches well past a point.
    pub fn surrounds(&self, at: DVec3) -> bool {
        at.truncate().abs().max_element() < 0.41 * NEAR.0 as f64 * NEAR.1 * self.scale
    }

    /// Of the base surface, or of the water on it.
    pub fn altitude_m(&self, at: DVec2) -> f64 {
        self.ground.altitude_m(at).max(self.floor_m)
    }

    /// The altitude of the middle of a ball that rests on the base surface.
    pub fn resting_m(&self, at: DVec2, radius_m: f64) -> f64 {
        let offsets = (0..81).map(|n| DVec2::new(f64::from(n % 9 - 4), f64::from(n / 9 - 4)) / 4.0);
        let under = offsets.filter(|offset| offset.length_squared() <= 1.0);
        let height_m = |offset: DVec2| {
            self.altitude_m(at + offset * radius_m)
                + radius_m * (1.0 - offset.length_squared()).sqrt()
        };
        under.map(height_m).fold(f64::MIN, f64::max)
    }

    /// The ground in the middle of a shot, if there is any.
    pub fn middle_of(&self, shot: &Shot) -> Option<DVec3> {
        let (column, row) = (COLUMNS / 2, ROWS / 2);
        let depth_m = Thumbnail::draw(&self.meshes, shot).0[column][row].depth_m;
        depth_m.is_finite().then(|| shot.eye + (shot.ray(column, row) * depth_m).as_dvec3())
    }

    pub fn composition(&self, shot: &Shot) -> Composition {
        Composition::of(&Thumbnail::draw(&self.meshes, shot), shot, self.scale)
    }

    /// The sun's heading and its height in radians. Light that rakes the wall, from the side away from
    /// the camera, shows its relief best; but not if other ground would shade it.
    pub fn sun(&self, shot: &Shot) -> (DVec2, f64) {
        let picture = Thumbnail::draw(&self.meshes, shot);
        let point = |n: usize| {
            let pixel = picture.0[n / ROWS][n % ROWS];
            let at = shot.eye + (shot.ray(n / ROWS, n % ROWS) * pixel.depth_m).as_dvec3();
            let nearness = 1.0 + (f64::from(pixel.depth_m) / (SUBJECT_M * self.scale)).powi(2);
            pixel
                .depth_m
                .is_finite()
                .then(|| (at, pixel.normal.as_dvec3(), nearness.recip() + BACKGROUND))
        };
        let seen: Vec<_> = (0..COLUMNS * ROWS).step_by(5).filter_map(point).collect();
        let facing: DVec2 = seen.iter().map(|(_, normal, worth)| normal.truncate() * worth).sum();
        let facing = facing.normalize_or(-shot.heading);
        let side = facing.perp_dot(shot.heading).signum();
        let lit = |(heading, height_rad): (DVec2, f64)| -> f64 {
            let sun = (heading * height_rad.cos()).extend(height_rad.sin());
            let light = |&(at, normal, worth): &(DVec3, DVec3, f64)| {
                let mut ahead = (2..40).map(|step| at + sun * f64::from(step) * 20.0 * self.scale);
                let is_open = ahead.all(|at| at.z > self.altitude_m(at.truncate()));
                worth * f64::from(is_open) * normal.dot(sun).clamp(0.0, 0.4)
            };
            seen.iter().map(light).sum()
        };
        let suns =
            SUNS_RAD.map(|(turn, height)| (DVec2::from_angle(side * turn).rotate(facing), height));
        let scores: [f64; SUNS_RAD.len()] =
            std::array::from_fn(|n| lit(suns[n]) * (1.0 - 0.04 * n as f64));
        suns[(1..suns.len()).fold(0, |best, n| if scores[n] > scores[best] { n } else { best })]
    }
}
