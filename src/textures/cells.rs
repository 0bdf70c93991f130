//! Voronoi cells that tile. The `noise` crate's give a value or a distance, and a stone needs both
//! of those and the way to its middle.

use glam::{DVec2, DVec4, IVec2};

pub struct Cells {
    side: i32,
    /// Each cell's point (xy), and two more numbers of its own, all from 0 to 1.
    random: Vec<DVec4>,
}

/// The cell that a point is in. Lengths are in cells.
pub struct Cell {
    pub from_middle: DVec2,
    /// About the distance to its border.
    pub inside: f64,
    /// The cell's random numbers, from -1 to 1.
    pub random: DVec4,
}

/// Four numbers from 0 to 1, by the finaliser of SplitMix64.
pub fn random4(key: u64) -> DVec4 {
    let mut bits = key.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    DVec4::from([0, 16, 32, 48].map(|shift| f64::from(((bits ^ bits >> 31) >> shift) as u16)))
        / 65536.0
}

impl Cells {
    pub fn new(seed: u64, side: i32) -> Self {
        Self { side, random: (0..side * side).map(|n| random4(seed << 32 | n as u64)).collect() }
    }

    /// `uv` runs from 0 to 1 across the image.
    pub fn at(&self, uv: DVec2) -> Cell {
        let at = (uv - uv.floor()) * f64::from(self.side);
        let home = at.as_ivec2();
        let wrap = |n: i32| {
            if n < 0 {
                n + self.side
            } else if n >= self.side {
                n - self.side
            } else {
                n
            }
        };
        let mut nearest = [(f64::MAX, DVec2::ZERO, DVec4::ZERO); 2];
        for step in 0..9 {
            let cell = home + IVec2::new(step % 3 - 1, step / 3 - 1);
            let random = self.random[(wrap(cell.y) * self.side + wrap(cell.x)) as usize];
            let offset = at - cell.as_dvec2() - DVec2::new(random.x, random.y) * 0.9 - 0.05;
            let found = (offset.length_squared(), offset, random);
            if found.0 < nearest[0].0 {
                nearest = [found, nearest[0]];
            } else if found.0 < nearest[1].0 {
                nearest[1] = found;
            }
        }
        let [(own, from_middle, random), (other, from_other, _)] = nearest;
        let inside = (other - own) / (2.0 * from_middle.distance(from_other));
        Cell { from_middle, inside, random: (random * 61.0).fract() * 2.0 - 1.0 }
    }
}
