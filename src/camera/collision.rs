//! Keeps an eye out of the rock of one planet, or of several that are being compared.
//!
//! It moves in steps that are shorter than its distance from the nearest rock, so it cannot pass
//! through any, and a roof is just one more surface.

use crate::scatter::{Obstacles, boulder_reach_m};
use crate::terrain::{Nearest, NearestSearch, Terrain, cast_rays, ground_heights_m};
use crate::{Place, Ray, Result};
use glam::DVec3;

/// How near the eye may come, on a full-size planet.
const REACH_M: f64 = 0.4;
/// As a share of the clearance; rock may be as near as 0.6 of that.
const STEP: f64 = 0.5;
/// A longer move is cut short.
const MOST_STEPS: usize = 48;
/// Boulders count within this many of their reaches of the ground.
const BOULDER_REACHES: f64 = 3.0;

/// The rock that an eye must keep out of: each planet's terrain, and the first one's boulders.
#[derive(Default)]
pub struct Collider(Vec<NearestSearch>, Obstacles);

impl Collider {
    pub fn set_terrains<'a>(&mut self, terrains: impl IntoIterator<Item = &'a Terrain>) {
        self.1 = Obstacles::default();
        let mut old = std::mem::take(&mut self.0).into_iter();
        for terrain in terrains {
            let mut search = old.next().unwrap_or_else(|| NearestSearch::new(terrain));
            search.set_terrain(terrain);
            self.0.push(search);
        }
    }

    /// The first of them.
    pub fn terrain(&self) -> &Terrain {
        self.0[0].terrain()
    }

    fn reach_m(&self) -> f64 {
        self.0
            .iter()
            .map(|search| REACH_M * search.terrain().surface.cliff_scale.max(0.5))
            .fold(0.0, f64::max)
    }

    /// The nearest rock, or the sea's surface if the eye is over that.
    pub fn nearest(&mut self, eye: DVec3) -> Result<Nearest> {
        let (up, least_m) = (eye.normalize(), self.reach_m());
        let mut best = Nearest { position: DVec3::ZERO, normal: up, distance_m: f64::MAX };
        for search in &mut self.0 {
            let surface = &search.terrain().surface;
            let sea = Nearest {
                position: up * surface.radius_m,
                normal: up,
                distance_m: eye.length() - surface.radius_m,
            };
            let sea = Some(sea).filter(|sea| surface.has_sea_under(eye) && sea.distance_m > 0.0);
            for found in sea.into_iter().chain([search.nearest(eye, least_m)?]) {
                best = if found.distance_m < best.distance_m { found } else { best };
            }
        }
        Ok(self.nearest_boulder(eye, best.distance_m)?.unwrap_or(best))
    }

    /// From far over the ground, no boulder is much nearer than it.
    fn is_among_boulders(&self, ground_m: f64) -> bool {
        let surface = &self.terrain().surface;
        surface.scene.settings.boulders.enabled
            && ground_m <= BOULDER_REACHES * boulder_reach_m(surface)
    }

    /// If one is nearer than the ground.
    fn nearest_boulder(&mut self, eye: DVec3, ground_m: f64) -> Result<Option<Nearest>> {
        if !self.is_among_boulders(ground_m) {
            return Ok(None);
        }
        let found = self.1.nearest(self.0[0].terrain(), eye, ground_m)?;
        Ok(found.map(|[position, normal]| Nearest {
            position,
            normal,
            distance_m: position.distance(eye),
        }))
    }

    /// Where an eye in the open ends up when it heads for `goal`, sliding along whatever it meets.
    pub fn slide(&mut self, mut eye: DVec3, goal: DVec3) -> Result<DVec3> {
        let (reach_m, mut left, mut near) = (self.reach_m(), goal - eye, self.nearest(eye)?);
        for _ in 0..MOST_STEPS {
            let step = left.clamp_length_max(STEP * near.distance_m);
            let mut next = eye + step;
            let mut next_near = self.nearest(next)?;
            if next_near.distance_m < reach_m {
                next = next_near.position
                    + (next - next_near.position).normalize_or(near.normal) * reach_m;
                next_near = self.nearest(next)?;
            }
            // Pushed off one side of a crack into the other.
            if next_near.distance_m < near.distance_m.min(0.8 * reach_m) {
                break;
            }
            let is_blocked = next.distance(eye) < 0.1 * step.length();
            (eye, near, left) = (next, next_near, left - step);
            if is_blocked || left.length() < 1e-9 {
                break;
            }
        }
        Ok(eye)
    }

    /// The eye itself if it is in the open, and else a place near it that is. For after a jump, or a
    /// change of the terrain.
    pub fn escape(&mut self, start: DVec3) -> Result<DVec3> {
        let (reach_m, mut eye) = (self.reach_m(), start);
        for attempt in 1..=4 {
            let (mut obstacle, mut ground_m) = (None, f64::MAX);
            for search in &mut self.0 {
                let near = search.nearest(eye, reach_m)?;
                ground_m = ground_m.min(near.distance_m);
                if near.distance_m < 0.6 * reach_m || is_inside(search.terrain(), eye, near)? {
                    obstacle = Some(near);
                }
            }
            if obstacle.is_none() && self.is_among_boulders(ground_m) {
                let top = self.1.way_out(self.0[0].terrain(), eye)?;
                let near = self.nearest_boulder(eye, ground_m)?;
                obstacle = top
                    .map(|position| Nearest { position, normal: eye.normalize(), distance_m: 0.0 })
                    .or(near.filter(|near| near.distance_m < 0.6 * reach_m));
            }
            let Some(near) = obstacle else { return Ok(eye) };
            eye = near.position + near.normal * 1.5 * reach_m * f64::from(attempt);
        }
        let mut top_m = 0_f64;
        for terrain in self.0.iter().map(NearestSearch::terrain) {
            top_m = top_m.max(
                terrain.surface.radius_m + ground_heights_m(terrain, &[Place::under(start)])?[0],
            );
        }
        Ok(start.normalize() * (top_m + 5.0 * reach_m))
    }
}

/// The nearest normal is sure only from straight in front. Otherwise, the first rock overhead tells.
fn is_inside(terrain: &Terrain, eye: DVec3, near: Nearest) -> Result<bool> {
    if (eye - near.position).dot(near.normal) > 0.7 * near.distance_m {
        return Ok(false);
    }
    let overhead = cast_rays(terrain, &[Ray { origin: eye, direction: eye }])?.pop().flatten();
    Ok(overhead.is_some_and(|hit| hit.normal.dot(eye) > 0.0))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::test_gpu;
    use crate::{Planet, Scene};

    /// By counting the crossings of the finest surface above each eye.
    fn assert_all_in_the_open(planet: &Planet, eyes: &[DVec3]) {
        let places: Vec<_> = eyes.iter().copied().map(Place::under).collect();
        for (eye, hits_m) in eyes.iter().zip(planet.crossings(&places).unwrap()) {
            let altitude_m = eye.length() - planet.surface().radius_m;
            assert!(
                hits_m.iter().filter(|&&m| m > altitude_m).count() % 2 == 0,
                "{altitude_m}: {hits_m:?}"
            );
            assert!(
                hits_m.iter().all(|m| (m - altitude_m).abs() > 0.2),
                "{altitude_m}: {hits_m:?}"
            );
        }
    }

    #[test]
    fn the_eye_flies_in_under_an_overhang_and_no_push_takes_it_into_rock() {
        let (planet, mut collider) = (crate::wall::planet(test_gpu(), ""), Collider::default());
        collider.set_terrains([&planet.terrain]);
        let (view, target) = (crate::wall::view(), crate::wall::foot());
        let patch = planet.patch(target, 60.0, 2.0).unwrap();
        let roofs = patch.triangles().map(|corners| corners.map(|index| patch.positions()[index]));
        let facing = |[a, b, c]: &[DVec3; 3]| (b - a).cross(*c - a).normalize().dot(a.normalize());
        let roof =
            roofs.min_by(|a, b| facing(a).total_cmp(&facing(b))).unwrap().iter().sum::<DVec3>()
                / 3.0;

        let (up, mut eye) = (roof.normalize(), view.eye);
        for _ in 0..3 {
            eye = collider.slide(eye, roof - up * 1.5).unwrap();
        }
        let overhead = planet.cast_rays(&[Ray { origin: eye, direction: up }]).unwrap()[0].unwrap();
        assert!(overhead.distance_m < 4.0 && overhead.normal.dot(up) < 0.0, "{overhead:?}");

        let mut eyes = vec![eye];
        for push in [up, view.forward, view.forward - up, view.forward.cross(up), view.forward + up]
        {
            eye = collider.slide(eye, eye + push * 30.0).unwrap();
            eyes.push(eye);
        }
        assert!(eyes[1].distance(eyes[0]) > 0.5);
        for depth_m in [0.0, 1.0, 40.0] {
            eyes.push(collider.escape(roof + (up + view.forward) * depth_m).unwrap());
        }
        assert_eq!(collider.escape(eyes[0]).unwrap(), eyes[0]);
        assert_all_in_the_open(&planet, &eyes);
    }

    #[test]
    fn the_eye_is_stopped_by_a_boulder_and_put_out_of_one() {
        let planet = crate::wall::planet(test_gpu(), "boulders.enabled=true boulders.density=4");
        let (surface, mut collider) = (planet.surface(), Collider::default());
        collider.set_terrains([&planet.terrain]);
        let stratum = crate::scatter::Stratum::Trees;
        let tiles = stratum.tiles_near(surface, Place::new(20.02, 30.0).unwrap().up(), 150.0);
        let mut sites = crate::scatter::sites_of(&planet.terrain, &tiles).unwrap().concat();
        let boulders =
            sites.iter_mut().filter_map(|site| crate::scatter::boulder_at(surface, stratum, site));
        let boulder = boulders.max_by(|a, b| a.scale.total_cmp(&b.scale)).unwrap();
        let up = boulder.position.normalize();
        let middle = boulder.position + up * 0.2 * f64::from(boulder.scale);
        let is_in_the_open = |eye: DVec3| {
            let hit = planet.cast_rays(&[Ray { origin: eye, direction: middle - eye }]).unwrap()[0]
                .unwrap();
            hit.normal.dot(eye - middle) > 0.0
                && (0.25..eye.distance(middle)).contains(&hit.distance_m)
        };
        for start in [middle + up * 30.0, middle + up.any_orthonormal_vector() * 9.0] {
            let eye = collider.slide(start, middle).unwrap();
            assert!(eye.distance(middle) < f64::from(boulder.scale) && is_in_the_open(eye));
        }
        assert!(is_in_the_open(collider.escape(middle).unwrap()));
    }

    /// CesiumGS/cesium#5888. Nothing has been drawn here, or asked of this planet before.
    #[test]
    fn after_a_jump_from_orbit_to_the_ground_a_descent_stays_above_it() {
        let mut scene = Scene::default();
        scene.set("sea.enabled", false).unwrap();
        let (planet, mut collider) =
            (Planet::new(test_gpu(), &scene).unwrap(), Collider::default());
        collider.set_terrains([&planet.terrain]);
        let mut eyes = Vec::new();
        for up in [DVec3::Z, DVec3::ONE.normalize()] {
            let mut eye = up * 1.4e7;
            for _ in 0..2 {
                eye = collider.slide(eye, up * 6e6).unwrap();
            }
            assert!(collider.nearest(eye).unwrap().distance_m < 0.5);
            eyes.extend([eye, collider.escape(eye - up * 900.0).unwrap()]);
        }
        assert_all_in_the_open(&planet, &eyes);
    }
}
