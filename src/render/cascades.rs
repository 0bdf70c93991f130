//! Which shadow maps a view needs, and which of them have to be drawn again.
//!
//! Maps are squares around the eye, each a fixed multiple of the last, and snapped to their own
//! texels. So turning the camera changes nothing, and moving it slides a map by whole texels: an
//! edge of shadow holds still. A map is kept until the eye nears its edge, and brought up to date
//! with the terrain in turn.

use super::shared::{self, CASTER_REACH, ShadowMap};
use crate::View;
use crate::lod::{Leaf, Region, Tree};
use glam::{DMat3, DVec3};

/// A map serves pixels within this share of its half-width. The rest is room for the eye to move.
const SERVED: f64 = 0.84;
const SLACK: f64 = 0.13;
/// The light may turn this far before the maps follow it.
const TURN_RAD: f64 = 0.001;

/// In flight, a map's terrain changes as the eye moves by shares of its half-width, or turns. It is left as it is
/// for the first of these frames, and until the second if the eye has done less than this.
const KEPT_FRAMES: [u32; 2] = [12, 48];
const SLIGHT_MOVE: f64 = 0.03;
const SLIGHT_TURN_RAD: f64 = 0.05;

/// What sets one kind of maps apart.
#[derive(Clone, Copy, PartialEq)]
pub struct CascadeConfig {
    pub count: usize,
    pub ratio_log2: i32,
    /// The finest that there can be has a half-width of 2^this metres.
    pub least_log2: i32,
    /// Whether coarser ones than the first `count` are made for a view from afar.
    pub unbounded: bool,
    pub side: u32,
    pub first_texel: u32,
    /// Casters are drawn from chunks whose edges are at most this long.
    pub edge_texels: f64,
    /// While the eye moves, one that is merely out of date is drawn once in this many frames.
    pub refresh_frames: u32,
}

#[derive(Clone, Copy)]
struct Map {
    level: i32,
    /// The map's centre, along the light's axes.
    centre_m: DVec3,
    /// The version of the terrain that it holds.
    version: u64,
    /// The way that the camera faced, and the frames since.
    forward: DVec3,
    age: u32,
}

pub struct Cascades {
    pub config: CascadeConfig,
    light_from_planet: DMat3,
    /// A ring, by level.
    maps: Vec<Option<Map>>,
    levels: std::ops::Range<i32>,
    last_eye: DVec3,
    frames_since_refresh: u32,
}

impl Cascades {
    pub fn new(config: CascadeConfig) -> Self {
        Self {
            config,
            light_from_planet: DMat3::ZERO,
            maps: vec![None; config.count],
            levels: 0..0,
            last_eye: DVec3::ZERO,
            frames_since_refresh: 0,
        }
    }

    /// Moves on to a view that sees terrain at these distances. Returns the maps to draw, counted
    /// from the finest. After a jump, the terrain `is_arriving` however slowly the eye moves.
    pub fn follow(
        &mut self,
        light: DVec3,
        &View { eye, forward, .. }: &View,
        distances_m: [f64; 2],
        (version, is_arriving): (u64, bool),
    ) -> Vec<usize> {
        if self.light_from_planet.row(2).distance(light) > TURN_RAD {
            let (x, y) = light.any_orthonormal_pair();
            self.light_from_planet = DMat3::from_cols(x, y, light).transpose();
            self.maps.fill(None);
        }
        let CascadeConfig { count, ratio_log2, least_log2, unbounded, .. } = self.config;
        let [nearest, farthest] = distances_m.map(|distance_m| {
            let doublings = (distance_m / SERVED).log2() - f64::from(least_log2);
            (doublings / f64::from(ratio_log2)).ceil().clamp(0.0, 60.0) as i32
        });
        let limit = if unbounded { nearest } else { 0 } + count as i32;
        self.levels = nearest..limit.min(farthest + 2);

        let eye_m = self.light_from_planet * eye;
        let is_resting = std::mem::replace(&mut self.last_eye, eye) == eye;
        self.maps.iter_mut().flatten().for_each(|map| map.age = map.age.saturating_add(1));
        let (mut due, mut outdated) = (Vec::new(), Vec::new());
        for level in self.levels.clone() {
            let moved =
                |map: &Map| (map.centre_m - eye_m).abs().max_element() / self.half_width_m(level);
            let Some(map) = self.map(level).filter(|map| moved(map) < SLACK) else {
                due.push(level);
                continue;
            };
            let is_slight =
                moved(&map) < SLIGHT_MOVE && map.forward.distance(forward) < SLIGHT_TURN_RAD;
            let is_kept =
                !is_resting && !is_arriving && map.age < KEPT_FRAMES[usize::from(is_slight)];
            if map.version != version && !is_kept {
                outdated.push((map.version, level));
            }
        }
        outdated.sort_unstable();
        self.frames_since_refresh = (self.frames_since_refresh + 1) % self.config.refresh_frames;
        let spare = if is_resting { 2 } else { usize::from(self.frames_since_refresh == 0) };
        due.extend(outdated.iter().take(spare).map(|&(_, level)| level));
        for &level in &due {
            let texel_m = self.texel_m(level);
            let centre_m = (eye_m / texel_m).round() * texel_m;
            self.maps[level as usize % count] =
                Some(Map { level, centre_m, version, forward, age: 0 });
        }
        due.into_iter().map(|level| (level - nearest) as usize).collect()
    }

    /// Whether all maps in use hold this version of the terrain.
    pub fn hold(&self, version: u64) -> bool {
        self.levels.clone().all(|level| self.map(level).is_some_and(|map| map.version == version))
    }

    /// Hands over the chunks that can cast into a map.
    pub fn casters(&self, index: usize, tree: &Tree, each: impl FnMut(Leaf)) {
        let level = self.levels.start + index as i32;
        let (half_m, reach) = (self.half_width_m(level), f64::from(CASTER_REACH));
        let Some(Map { centre_m, .. }) = self.map(level) else { return };
        let middle_m = centre_m + DVec3::Z * half_m * (reach - 1.0) / 2.0;
        let reach_m = DVec3::new(1.0, 1.0, (reach + 1.0) / 2.0) * half_m;
        let region = Region {
            centre: self.light_from_planet.transpose() * middle_m,
            sides: [0, 1, 2]
                .map(|axis| (self.light_from_planet.row(axis).as_vec3(), reach_m[axis] as f32)),
        };
        tree.cut((self.config.edge_texels * self.texel_m(level)) as f32, &region, each);
    }

    /// Describes the maps in use, finest first, to the shaders.
    pub fn describe(&self, eye: DVec3, into: &mut [ShadowMap]) -> shared::Cascades {
        let CascadeConfig { side, count, first_texel, .. } = self.config;
        let maps = self.levels.clone().filter_map(|level| self.map(level));
        for (map, described) in maps.zip(into) {
            let texel_m = self.texel_m(map.level);
            // Heights are kept positive, where floats sort as their bits do.
            let centre = DVec3::new(0.5, 0.5, 1.0) * f64::from(side);
            *described = ShadowMap {
                from_planet: (self.light_from_planet / texel_m).as_mat3().into(),
                eye: (centre + (self.light_from_planet * eye - map.centre_m) / texel_m).as_vec3(),
                first: first_texel + (map.level as usize % count) as u32 * side * side,
                side,
                ..ShadowMap::default()
            };
        }
        shared::Cascades {
            range_m: (SERVED * self.half_width_m(self.levels.start)) as f32,
            ratio_log2: self.config.ratio_log2 as f32,
            count: self.levels.len() as u32,
            padding: 0,
        }
    }

    fn map(&self, level: i32) -> Option<Map> {
        self.maps[level as usize % self.config.count].filter(|map| map.level == level)
    }

    fn half_width_m(&self, level: i32) -> f64 {
        2_f64.powi(self.config.least_log2 + level * self.config.ratio_log2)
    }

    fn texel_m(&self, level: i32) -> f64 {
        2.0 * self.half_width_m(level) / f64::from(self.config.side)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Place;

    /// The frames of a flight in which each map is drawn, while the terrain changes in every one.
    fn draws(step_m: f64, turn_deg: f64, is_arriving: bool) -> Vec<Vec<u64>> {
        let mut maps = Cascades::new(CascadeConfig {
            count: 12,
            ratio_log2: 1,
            least_log2: 3,
            unbounded: true,
            side: 256,
            first_texel: 0,
            edge_texels: 3.0,
            refresh_frames: 1,
        });
        let mut frames = vec![Vec::new(); 12];
        for frame in 0..200 {
            let (place, time) = (Place::new(10.0, 20.0).unwrap(), frame as f64);
            let view = View::new(place, 6.4e6 + step_m * time, turn_deg * time, 0.0);
            for map in maps.follow(place.up(), &view, [1.0, 1e6], (frame, is_arriving)) {
                frames[map].push(frame);
            }
        }
        frames
    }

    #[test]
    fn a_wide_map_is_redrawn_seldom_at_a_walk_but_soon_after_a_turn_a_jump_or_a_dash() {
        let longest =
            |frames: &Vec<u64>| frames.windows(2).map(|two| two[1] - two[0]).max().unwrap();
        let walk = draws(0.2, 0.0, false);
        assert!(walk[11].len() <= 5 && longest(&walk[11]) <= 60 && longest(&walk[3]) <= 24);
        for all in [draws(0.2, 1.0, false), draws(0.2, 0.0, true), draws(60.0, 0.0, false)] {
            assert!(all.iter().all(|frames| longest(frames) <= 24), "{all:?}");
        }
    }
}
