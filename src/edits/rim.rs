//! How wide a region's feather must be for the ground that it moves. What it has over its own goes on inside the region.

use super::line::Line;
use glam::DVec3;

/// The wall that a region makes is then no steeper than 84 degrees.
const RISE_PER_FEATHER: f64 = 6.0;
/// But a feather takes no more than this share of the way to the region's middle, which so has its full height.
const DEEPEST_SHARE: f64 = 0.8;
/// The ground is probed with this spacing, as long as the count of probes stays in this range.
const STEP_M: f64 = 8.0;
const PROBES: [f64; 2] = [64.0, 1024.0];

#[derive(Clone)]
pub enum Rim {
    Drawn {
        line: Line,
        is_anticlockwise: bool,
    },
    /// Of a mask, with its feather. The inradius is how far its deepest point lies from that.
    Painted {
        probes: Vec<DVec3>,
        inradius_m: f64,
    },
}

impl Rim {
    pub fn drawn(line: &Line, is_anticlockwise: bool) -> Self {
        let probes = (line.length_m() / STEP_M).clamp(PROBES[0], PROBES[1]);
        Self::Drawn { line: line.in_steps(line.length_m() / probes), is_anticlockwise }
    }

    /// Takes an even choice of the points on it, in any order.
    pub fn painted(points: &[DVec3], inradius_m: f64) -> Self {
        let step = points.len().div_ceil(PROBES[1] as usize).max(1);
        Self::Painted { probes: points.iter().copied().step_by(step).collect(), inradius_m }
    }

    pub fn probes(&self) -> &[DVec3] {
        match self {
            Self::Drawn { line, .. } => &line.points,
            Self::Painted { probes, .. } => probes,
        }
    }

    /// For a region with its `own_m`, that moves the ground at its rim by up to `rise_m`.
    pub fn feather_m(&self, own_m: f64, rise_m: f64) -> f64 {
        let wanted_m = rise_m / RISE_PER_FEATHER;
        if wanted_m <= own_m {
            return own_m;
        }
        let depth_m = match self {
            Self::Drawn { line, is_anticlockwise } => {
                own_m + line.inradius_m(*is_anticlockwise, wanted_m / DEEPEST_SHARE)
            }
            Self::Painted { inradius_m, .. } => *inradius_m,
        };
        wanted_m.min(DEEPEST_SHARE * depth_m).max(own_m)
    }
}
