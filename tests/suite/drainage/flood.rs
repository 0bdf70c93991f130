//! Patches of random land, and where water would stand on them.

use crate::support::*;
use overhang::glam::DVec3;
use overhang::{Place, Planet, Scene};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

pub fn preset(name: &str, seed: u32) -> Planet {
    let mut planet = planet("");
    let settings = format!("planet.seed={seed} displacement.strength=0 billboards.enabled=false");
    planet.set_scene(&wall::with_settings(Scene::open(name).unwrap(), &settings)).unwrap();
    planet
}

/// Evenly over the land.
pub fn places_on_land(planet: &Planet, seed: u32) -> impl Iterator<Item = Place> {
    let mut random = fastrand::Rng::with_seed(seed.into());
    let anywhere = std::iter::repeat_with(move || {
        let (z, turn) = (2.0 * random.f64() - 1.0, std::f64::consts::TAU * random.f64());
        Place::under(DVec3::new(turn.cos(), turn.sin(), z / (1.0 - z * z).sqrt()))
    });
    anywhere.filter(|&place| Survey::new(planet, place, 40e3, 20e3).ground_m[4] > 0.0)
}

pub fn place_in_ocean(planet: &Planet) -> Place {
    let mut places = (0..36).map(|turn| place(-30.0, 10.0 * f64::from(turn)));
    places.find(|&at| Survey::new(planet, at, 40e3, 20e3).ground_m[4] < -2500.0).unwrap()
}

/// Lists are by vertex, row by row.
pub struct Survey {
    pub side: usize,
    pub places: Vec<Place>,
    pub ground_m: Vec<f64>,
    pub depths_m: Vec<f64>,
}

impl Survey {
    pub fn new(planet: &Planet, centre: Place, extent_m: f64, spacing_m: f64) -> Self {
        let patch = planet.patch(centre, extent_m, spacing_m).unwrap();
        Self {
            side: patch.side(),
            places: patch.positions().iter().map(|&at| Place::under(at)).collect(),
            ground_m: patch
                .positions()
                .iter()
                .map(|at| at.length() - planet.scene().radius_m())
                .collect(),
            depths_m: patch.water_depths_m().iter().map(|&m| m.into()).collect(),
        }
    }

    pub fn level_m(&self, index: usize) -> f64 {
        self.ground_m[index] + self.depths_m[index]
    }

    pub fn is_sea(&self, index: usize) -> bool {
        self.level_m(index) < 0.01
    }

    pub fn is_inland_water(&self, index: usize) -> bool {
        self.depths_m[index] > 0.0 && !self.is_sea(index)
    }

    /// The vertex that is deepest under fresh water, and its depth.
    pub fn deepest_water(&self) -> Option<(Place, f64)> {
        let wet = (0..self.places.len()).filter(|&index| self.is_inland_water(index));
        let deepest = wet.max_by(|&a, &b| self.depths_m[a].total_cmp(&self.depths_m[b]))?;
        Some((self.places[deepest], self.depths_m[deepest]))
    }

    pub fn relief_m(&self) -> f64 {
        let all = || self.ground_m.iter().map(|m| m.max(0.0));
        all().fold(0.0, f64::max) - all().fold(f64::MAX, f64::min)
    }

    pub fn neighbours(&self, index: usize) -> impl Iterator<Item = usize> + use<> {
        let (side, x, y) = (self.side, index % self.side, index / self.side);
        let near = move |n: usize| n.saturating_sub(1)..(n + 2).min(side);
        near(y)
            .flat_map(move |y| near(x).map(move |x| y * side + x))
            .filter(move |&other| other != index)
    }

    /// How far water would rise at each vertex before it spilled to the edge or the sea: the priority
    /// flood of Barnes, Lehman and Mulla (2014).
    pub fn hollows_m(&self) -> Vec<f64> {
        let millimetres = |index| (self.level_m(index) * 1e3) as i64;
        let mut hollows_m = vec![None; self.ground_m.len()];
        let outlets = (0..hollows_m.len())
            .filter(|&index| self.is_sea(index) || self.neighbours(index).count() < 8);
        let mut open: BinaryHeap<_> =
            outlets.map(|index| Reverse((millimetres(index), index))).collect();
        open.iter().for_each(|Reverse((_, index))| hollows_m[*index] = Some(0.0));
        while let Some(Reverse((spill, index))) = open.pop() {
            for other in self.neighbours(index) {
                if hollows_m[other].is_none() {
                    hollows_m[other] = Some((spill - millimetres(other)).max(0) as f64 / 1e3);
                    open.push(Reverse((spill.max(millimetres(other)), other)));
                }
            }
        }
        hollows_m.into_iter().flatten().collect()
    }

    /// Of the land.
    pub fn share(&self, holds: impl Fn(usize) -> bool) -> f64 {
        let land = || (0..self.ground_m.len()).filter(|&index| !self.is_sea(index));
        land().filter(|&index| holds(index)).count() as f64 / land().count().max(1) as f64
    }

    pub fn share_in_dry_hollows(&self) -> f64 {
        let hollows_m = self.hollows_m();
        self.share(|index| hollows_m[index] > 5.0 && self.depths_m[index] == 0.0)
    }
}
