//! Finds a wall worth looking at, and a spot from which an overhang stands in profile against the sky.
//!
//! It looks at the scene's rock under the default displacement, so the answer is the same for every
//! technique and strength.

use super::View;
use super::framing::{Framed, first_shot, refined, shot_on_foot};
use super::ground::{base_altitude_m, view_floor_m};
use super::heightfield::Heightfield;
use super::probes::{ProbePoint, best_places, by_turns, is_scouted, is_well_inside, span_m};
use super::scenery::Scenery;
use super::thumbnail::Shot;
use crate::drainage::Sought;
use crate::terrain::Terrain;
use crate::{Error, Place, Result};
use glam::{DVec2, DVec3};
use rayon::prelude::*;
use std::ops::Range;

/// Places sampled over the planet. The steepest get a closer look, in rounds.
const PROBES: usize = 260;
const PLACES_A_ROUND: usize = 8;
const PLACES_A_TURN: usize = 4;
const MOST_ROUNDS: usize = 6;
/// Before it takes a planet to have no overhang, it tries this many more.
const HOPEFUL_ROUNDS: usize = 2;
/// The search ends at a good view, or if the land has no overhang to find. If it has not even a fair one, it
/// asks the river network for more places.
const GOOD_SCORE: f64 = 0.7;
const FAIR_SCORE: f64 = 0.4;
const NO_OVERHANG_SCORE: f64 = 0.003;
const LAST_RESORT_PROBES: usize = 4 * PROBES;
/// The roofs that are tried in a round, and how many of their shots may be refined.
const ROOFS: usize = 24;
const REFINED: usize = 3;
/// The sizes of wall that are sought in turn, which are those that displacement has.
const SCALES: [f64; 3] = [1.0, 0.25, 0.0625];
/// Lengths are for the largest walls of a full-size planet.
const PROBE_SPACING_M: f64 = 24.0;
/// A probe has a wall if so many of its points have this rise over run.
const WALL: (usize, f64) = (4, 1.1);
/// A taller cliff, talus and all, would not fit in the picture.
const TALLEST_M: f64 = 380.0;
/// A file that has no wall is seen at the first scale at which it is this wide.
const NARROWEST_FILE_M: f64 = 600.0;
/// What decides a view is centred this far before its eye, and may be this far from its scenery's centre.
const MIDDLE_OF_VIEW_M: f64 = 140.0;
const OFF_CENTRE_M: f64 = 100.0;
/// Rock this near to an overhang is part of its wall.
const SAME_WALL_M: f64 = 60.0;
const WALKERS_EYE_M: f64 = 1.7;

pub struct Cliff {
    terrain: Terrain,
    scenery: Scenery,
    best: Framed,
}

impl Cliff {
    pub fn find(terrain: &Terrain) -> Result<Self> {
        let terrain = with_usual_displacement(terrain)?;
        crate::gpu::compile_all(terrain.variants());
        let (scale, places) = candidates(&terrain)?;
        let mut rounds = places.chunks(PLACES_A_ROUND).take(MOST_ROUNDS);
        let first = Self::among(&terrain, scale, rounds.next().unwrap_or_default())?;
        // On a whole planet that drains, one round with no overhang in profile is only bad luck.
        let hopeful = rounds.by_ref().take(if is_scouted(&terrain) { HOPEFUL_ROUNDS } else { 0 });
        let cliff = first.or_better(hopeful, f64::MIN..NO_OVERHANG_SCORE)?;
        let cliff = cliff.or_better(rounds, NO_OVERHANG_SCORE..GOOD_SCORE)?;
        if terrain.surface.drainage.is_none()
            || !(NO_OVERHANG_SCORE..FAIR_SCORE).contains(&cliff.best.score)
        {
            return Ok(cliff);
        }
        let (_, mut more) = walled_places(&terrain, scale, LAST_RESORT_PROBES)?;
        more.retain(|place| !places.contains(place));
        cliff.or_better(
            more.chunks(PLACES_A_ROUND).take(2 * MOST_ROUNDS),
            NO_OVERHANG_SCORE..FAIR_SCORE,
        )
    }

    /// Looks on, a round of places at a time, while its score is in this range.
    fn or_better<'a>(
        mut self,
        mut rounds: impl Iterator<Item = &'a [Place]>,
        wanting: Range<f64>,
    ) -> Result<Self> {
        while wanting.contains(&self.best.score)
            && let Some(places) = rounds.next()
        {
            let other = Self::among(&self.terrain, self.scenery.scale, places)?;
            self = if other.best.beats(&self.best) { other } else { self };
        }
        Ok(self)
    }

    /// One of the runners-up, which come round again after a while.
    pub fn find_other(terrain: &Terrain, number: usize) -> Result<Self> {
        let terrain = with_usual_displacement(terrain)?;
        let (scale, places) = candidates(&terrain)?;
        let all = places.into_iter().take(PLACES_A_ROUND * MOST_ROUNDS).cycle();
        let pair: Vec<_> = all.skip(PLACES_A_ROUND + 2 * (number % PROBES)).take(2).collect();
        Self::among(&terrain, scale, &pair)
    }

    fn among(terrain: &Terrain, scale: f64, places: &[Place]) -> Result<Self> {
        let sceneries = places.iter().map(|&place| Scenery::new(terrain, place, scale));
        let (mut sceneries, region) =
            (sceneries.collect::<Result<Vec<_>>>()?, terrain.surface.region());
        let roofs_in = |(index, scenery): (usize, &Scenery)| {
            let place = |at: DVec3| scenery.ground.place(at.truncate());
            let on_file = |at| region.as_ref().is_none_or(|file| is_well_inside(file, place(at)));
            // Those off a file come last, and serve only if it is too small to hold any.
            let rank = |(worth, at): (f64, DVec3)| {
                (if on_file(at) { worth } else { -at.truncate().length() }, index, at)
            };
            scenery.roofs().into_iter().map(rank).collect::<Vec<_>>()
        };
        let mut roofs: Vec<_> = sceneries.par_iter().enumerate().flat_map(roofs_in).collect();
        roofs.sort_by(|a, b| b.0.total_cmp(&a.0));
        let best_roofs = roofs.par_iter().take(ROOFS).filter(|roof| roof.0 >= roofs[0].0.min(0.0));
        let mut shots: Vec<_> =
            best_roofs.map(|&(_, index, at)| (index, first_shot(&sceneries[index], at))).collect();
        // Coarsely, so that those which are about as good stay in the order of their roofs.
        shots.sort_by_key(|(_, shot)| (-2.0 * shot.score.max(1e-9).log2()) as i32);
        let mut best: Option<(usize, Framed)> = None;
        for &(index, shot) in shots.iter().take(REFINED) {
            let shot = refined(&sceneries[index], shot);
            best = best.filter(|best| !shot.beats(&best.1)).or(Some((index, shot)));
            if shot.score >= GOOD_SCORE {
                break;
            }
        }
        let (index, best) = best.ok_or_else(|| Error::Invalid("no place to stand".to_owned()))?;
        Self { terrain: terrain.clone(), scenery: sceneries.swap_remove(index), best }.recentred()
    }

    /// Judges and refines a shot again if it looks out over its scenery's edge, where coarse ground may lack
    /// the very rock that fills the gap under its roof.
    fn recentred(self) -> Result<Self> {
        let (Framed { shot, roof, score }, old) = (self.best, &self.scenery);
        let ahead = shot.eye + (shot.heading * MIDDLE_OF_VIEW_M * old.scale).extend(0.0);
        if score < NO_OVERHANG_SCORE || ahead.truncate().length() < OFF_CENTRE_M * old.scale {
            return Ok(self);
        }
        let scenery = Scenery::new(&self.terrain, old.ground.place(ahead.truncate()), old.scale)?;
        let [eye, ahead, roof] =
            [shot.eye, ahead, roof].map(|at| scenery.ground.position_of(&old.ground, at));
        let shot = Shot { eye, heading: (ahead - eye).truncate().normalize(), ..shot };
        Ok(Self { best: refined(&scenery, Framed { shot, roof, score }), scenery, ..self })
    }

    /// The rock in the middle of the view; or the overhang, if that is far from it.
    pub fn target(&self) -> Place {
        let Framed { shot, roof, .. } = self.best;
        let is_near = |at: &DVec3| at.distance(roof) < SAME_WALL_M * self.scenery.scale;
        self.scenery
            .ground
            .place(self.scenery.middle_of(&shot).filter(is_near).unwrap_or(roof).truncate())
    }

    pub fn view(&self) -> View {
        self.view_of(&self.best.shot)
    }

    /// From eye height. With nowhere gentle to stand, that is under the other view's eye.
    pub fn view_on_foot(&self) -> Result<View> {
        let height_m = WALKERS_EYE_M * self.terrain.surface.cliff_scale.max(0.1);
        let shot = shot_on_foot(&self.scenery, self.best.roof, height_m).unwrap_or(self.best.shot);
        let at = self.clear_of_stones(&shot)?;
        let ground_m = base_altitude_m(&self.terrain, self.scenery.ground.place(at))?;
        let eye = at.extend(ground_m.max(self.scenery.floor_m) + height_m);
        let sun = self.view_of(&shot).sun;
        Ok(View { sun, ..self.view_of(&Shot { eye, ..shot }) })
    }

    fn view_of(&self, shot: &Shot) -> View {
        let (ground, at) = (&self.scenery.ground, shot.eye.truncate());
        let (place, (sunward, sun_rad)) = (ground.place(at), self.scenery.sun(shot));
        let sun = place.frame().direction(ground.heading_deg(at, sunward), sun_rad.to_degrees());
        let (radius_m, heading_deg) =
            (self.terrain.surface.radius_m, ground.heading_deg(at, shot.heading));
        View {
            sun,
            ..View::new(place, radius_m + shot.eye.z, heading_deg, shot.pitch_rad.to_degrees())
        }
    }

    /// Near a shot's eye, where the least stands in the way.
    fn clear_of_stones(&self, shot: &Shot) -> Result<DVec2> {
        let (step_m, forward) = (0.6 * self.scenery.scale, shot.heading);
        let centre = self.scenery.ground.place(shot.eye.truncate());
        let near = Heightfield::new(&self.terrain, centre, 64, step_m)?;
        let in_the_way_m = |at: DVec2| {
            let ahead = (1..12).flat_map(|far| (-2..=2).map(move |side| (far, side)));
            let point = |(far, side)| {
                at + (forward + forward.perp() * 0.4 * f64::from(side)) * step_m * f64::from(far)
            };
            let highest_m = ahead.map(|step| near.altitude_m(point(step))).fold(f64::MIN, f64::max);
            // Nor does it stand on a boulder.
            highest_m - near.lowest_m(at, 3.0 * step_m)
        };
        let choices = near
            .points(3)
            .filter(|at| at.length() < 18.0 * step_m)
            .map(|at| (in_the_way_m(at), at));
        let best = choices.min_by(|a, b| a.0.total_cmp(&b.0));
        Ok(shot.eye.truncate() + best.map_or(DVec2::ZERO, |best| best.1))
    }
}

fn with_usual_displacement(terrain: &Terrain) -> Result<Terrain> {
    terrain.with_scene(&terrain.surface.scene.with_usual_displacement(), &[])
}

/// The scale of the largest walls that there are, and places on them, the best first.
fn candidates(terrain: &Terrain) -> Result<(f64, Vec<Place>)> {
    let region = terrain.surface.region();
    let mut gentle = Vec::new();
    for scale in SCALES.map(|share| share * terrain.surface.cliff_scale) {
        let (has_wall, mut places) = walled_places(terrain, scale, PROBES)?;
        // A file can be smaller than a probe's spacing.
        places.extend(region.as_ref().map(|file| file.centre));
        if has_wall || region.is_none() {
            return Ok((scale, places));
        }
        gentle.push((scale, places));
    }
    let width_m = region.map_or(0.0, |file| file.extent_m().min_element());
    let fitting = gentle.iter().position(|(scale, _)| width_m >= NARROWEST_FILE_M * scale);
    Ok(gentle.swap_remove(fitting.unwrap_or(SCALES.len() - 1)))
}

/// Whether any probe has a wall; and the steepest point of each, with those first that have one whole
/// cliff and open ground.
fn walled_places(terrain: &Terrain, scale: f64, probes: usize) -> Result<(bool, Vec<Place>)> {
    let (floor_m, has_wall) = (view_floor_m(terrain), std::cell::Cell::new(false));
    let walled = |points: &[ProbePoint]| -> Option<(f64, DVec3)> {
        let steepest = points.iter().max_by(|a, b| a.slope.total_cmp(&b.slope))?;
        let steeper = |slope: f64| points.iter().filter(|point| point.slope > slope).count();
        has_wall.set(has_wall.get() || steeper(WALL.1) >= WALL.0);
        let (low_m, high_m) = span_m(points);
        let wall =
            steeper(1.8).min(60) as f64 + 0.1 * steeper(WALL.1).min(60) as f64 + steepest.slope;
        let open =
            points.iter().filter(|point| point.altitude_m < low_m + 90.0 * scale).count() as f64;
        let towering = ((high_m - low_m) / (TALLEST_M * scale)).max(1.0).powi(3);
        let dry = if low_m > floor_m { 1.0 } else { 0.01 };
        Some((wall * open.min(450.0) / towering * dry, steepest.position))
    };
    // The dry latitudes, where the rock is bare.
    let sought = (Some(Sought::Cliffs), probes, 15.0..35.0);
    let places = best_places(terrain, sought, PROBE_SPACING_M * scale, walled)?;
    Ok((has_wall.get(), by_turns(terrain, places, PLACES_A_TURN)))
}
