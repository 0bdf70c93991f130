//! What the network knows of one cell.
//!
//! Lengths are those of a planet at least 100 km in radius: a smaller one is that one, shrunk.

use super::cell::Cell;
use super::lanes::{greater, lesser};
use super::maths::{fade, mix};
use glam::DVec3;
use std::ops::{Add, Mul};

/// A point of the network, somewhere in its cell.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Node {
    /// From the planet's centre, on the sphere.
    pub position: DVec3,
    /// That of the stream that drains the cell, so at a coarse level it is a valley's floor.
    pub height_m: f32,
    /// The neighbour that it drains into, unless it is open water.
    pub receiver: Option<Cell>,
    pub flow: Flow,
    /// Whether it lies on a reach that has been dammed into a lake.
    pub is_ponded: bool,
    pub country: Country,
    pub water: Water,
    /// The distance to the nearest level valley floor, and negative on it.
    pub valley_m: f32,
    /// The same, or the distance to open water if that is less.
    pub floor_m: f32,
    /// The height of that floor's stream, which would run on a dyke if the land beside it were lower.
    /// Where a side valley hangs over another, the blend of the two makes a fan.
    pub floor_level_m: f32,
    /// That floor falls along its stream at this slope, and so is no gentler across it.
    pub floor_slope: f32,
    /// The coarser level's height here.
    pub inherited_m: f32,
}

/// What drains through a node.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Flow {
    pub area_km2: f32,
    /// The mean discharge, in cubic metres a second.
    pub discharge: f32,
    /// The part of the area that was under ice.
    pub ice_km2: f32,
}

/// The nearest open water: the sea, a lake, or a river that is wider than a cell.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Water {
    pub body: Body,
    /// The distance to its shore, and negative on it.
    pub shore_m: f32,
    pub level_m: f32,
    /// A river's, or that of the stream through a lake.
    pub area_km2: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Body {
    #[default]
    Sea,
    Lake,
    River,
}

macro_rules! fields {
    ($(#[$meta:meta])* struct $name:ident { $($(#[$field_meta:meta])* $field:ident,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        pub struct $name { $($(#[$field_meta])* pub $field: f32,)* }

        impl Add for $name {
            type Output = Self;
            fn add(self, other: Self) -> Self { Self { $($field: self.$field + other.$field,)* } }
        }

        impl Mul<f32> for $name {
            type Output = Self;
            fn mul(self, by: f32) -> Self { Self { $($field: self.$field * by,)* } }
        }
    };
}

fields! {
    /// The geology and the climate, which vary smoothly. Each level interpolates them from the last.
    struct Country {
        /// The surface that the valleys are cut into: a plain, a plateau, or the peaks of a range.
        summit_m,
        /// How far under it the largest rivers run.
        incision_m,
        /// The root of the area at which a stream has cut half as deep as those.
        cutting_km,
        /// No new stream runs lower. It holds the land up to an elevation file.
        least_m,
        /// The slope of a stream that drains a square kilometre: under that surface, and on top of it.
        steepness,
        rolling,
        /// From 0 to 1: how much faster than by Flint's law the first of those eases downstream,
        /// which leaves deep side valleys.
        concavity,
        /// The rise over run at which slopes slide.
        talus,
        /// From 0 in a desert to 1 in a rainforest.
        moisture,
        /// How much of the rock is in hard, level beds, from 0 to 1.
        layering,
        /// The height above which ice has shaped the valleys.
        glacier_line_m,
        /// How ragged a shore is: its wandering at each level, in cells.
        ragged,
        /// It rises by 1 from each fold of a range to the next, and is level along them.
        fold,
        /// 1 where the heights come from an elevation file.
        surveyed,
    }
}

/// Farther than the widest floor is from anything that is interpolated with it.
pub const NO_VALLEY_M: f32 = 300_000.0;
/// Flow from a square kilometre of the wettest land, in cubic metres a second.
const WETTEST_RUNOFF: f32 = 0.03;
/// All the rain evaporates below this moisture, but for a trace.
const RUNOFF_MOISTURE: f32 = 0.3;
const DESERT_RUNOFF: f32 = 0.00004;
/// Leopold and Maddock (1953): a river's width goes as the root of its discharge.
const HALF_WIDTH_PER_ROOT_DISCHARGE: f32 = 5.0;
/// Ice takes over from water across this range of height from the glacier line.
const GLACIATED_M: [f32; 2] = [-500.0, 300.0];
/// A floodplain's half-width for each root of the area drained, and the most that it can be.
const FLOODPLAIN_M_PER_KM: f32 = 13.0;
const WIDEST_FLOODPLAIN_M: f32 = 9000.0;
/// It narrows to this share as the country's steepness crosses this range, which leaves a gorge.
const GORGE_SHARE: f32 = 0.08;
const GORGE_STEEPNESS: [f32; 2] = [0.02, 0.17];
/// A glacial trough's half-width for each fourth root of its ice's area. It starts, as a cirque, over this range of area.
const TROUGH_M: f32 = 50.0;
const CIRQUE_KM2: [f32; 2] = [1.5, 4.0];
/// A narrower floor is only the bed of its stream.
const LEAST_FLOOR_M: f32 = 15.0;
/// Water leaves a V, and ice a U.
const FOOTSLOPE_M: f32 = 20.0;
const GLACIAL_FOOTSLOPE_M: f32 = 520.0;

impl Flow {
    /// The rain on one cell.
    #[inline(always)]
    pub fn of_cell(cell_m: f32, node: &Node) -> Self {
        let (area_km2, moisture) = (cell_m * cell_m * 1e-6, node.country.moisture);
        let wet = ((moisture - RUNOFF_MOISTURE) / (1.0 - RUNOFF_MOISTURE)).clamp(0.0, 1.0);
        let discharge = area_km2 * (DESERT_RUNOFF + WETTEST_RUNOFF * wet * wet);
        Self { area_km2, discharge, ice_km2: area_km2 * node.glaciation() }
    }

    pub fn half_width_m(self) -> f32 {
        HALF_WIDTH_PER_ROOT_DISCHARGE * self.discharge.sqrt()
    }
}

impl Add for Flow {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            area_km2: self.area_km2 + other.area_km2,
            discharge: self.discharge + other.discharge,
            ice_km2: self.ice_km2 + other.ice_km2,
        }
    }
}

impl Mul<f32> for Flow {
    type Output = Self;

    fn mul(self, by: f32) -> Self {
        Self {
            area_km2: self.area_km2 * by,
            discharge: self.discharge * by,
            ice_km2: self.ice_km2 * by,
        }
    }
}

/// A stream's distance from the edge of its own valley's floor, which is a floodplain or the bottom
/// of a glacier's trough. It is negative, or infinite if there is none.
#[inline(always)]
pub fn own_floor_m(flow: Flow, steepness: f32) -> f32 {
    let confined = mix(1.0, GORGE_SHARE, fade(GORGE_STEEPNESS, steepness));
    let floodplain_m =
        lesser(FLOODPLAIN_M_PER_KM * flow.area_km2.sqrt(), WIDEST_FLOODPLAIN_M) * confined;
    let trough_m = TROUGH_M * flow.ice_km2.sqrt().sqrt() * fade(CIRQUE_KM2, flow.ice_km2);
    let half_width_m = greater(floodplain_m, trough_m);
    if half_width_m >= LEAST_FLOOR_M { -half_width_m } else { f32::INFINITY }
}

impl Node {
    pub fn is_in_water(&self) -> bool {
        self.water.shore_m < 0.0
    }

    /// From 0 to 1. A glacier runs down from the peaks, so they count as much as the valley's floor.
    #[inline(always)]
    pub fn glaciation(&self) -> f32 {
        let Country { summit_m, glacier_line_m, .. } = self.country;
        fade(GLACIATED_M, mix(self.height_m, summit_m, 0.5) - glacier_line_m)
    }

    pub fn own_floor_m(&self) -> f32 {
        own_floor_m(self.flow, self.country.steepness)
    }

    /// Takes in a valley's floor, whose edge is this far off.
    pub fn lay_floor(&mut self, edge_m: f32, level_m: f32, slope: f32) {
        if edge_m < self.valley_m {
            (self.valley_m, self.floor_level_m, self.floor_slope) = (edge_m, level_m, slope);
        }
        self.floor_m = self.valley_m.min(self.water.shore_m);
    }

    /// The distance from a floor's edge over which the hillside steepens.
    #[inline(always)]
    pub fn footslope_m(&self) -> f32 {
        mix(FOOTSLOPE_M, GLACIAL_FOOTSLOPE_M, self.glaciation())
    }

    pub fn distance_m(&self, other: &Self) -> f32 {
        (self.position - other.position).as_vec3().length()
    }
}
