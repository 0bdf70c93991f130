//! Arithmetic that gives the same bits on every machine.
//!
//! Growth is chaotic: one differing bit can move a valley. So this folder uses only what IEEE 754
//! fixes exactly, which is the four operations and the square root, and no library's noise.

use glam::{DVec3, IVec3};

/// A stream of random numbers that depends only on where it was started.
#[derive(Clone, Copy)]
pub struct Random(u64);

impl Random {
    #[inline(always)]
    pub fn at(seed: u32, point: IVec3) -> Self {
        let term = |along: i32, prime: u64| u64::from(along as u32).wrapping_mul(prime);
        Self(
            Self(seed.into())
                .bits()
                .wrapping_add(term(point.x, 0xd6e8_feb8_6659_fd93))
                .wrapping_add(term(point.y, 0xa076_1d64_78bd_642f))
                .wrapping_add(term(point.z, 0xe703_7ed1_a0b4_28db)),
        )
    }

    /// SplitMix64, by Steele, Lea and Flood.
    #[inline(always)]
    fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    /// From -1 to 1.
    #[inline(always)]
    pub fn signed(&mut self) -> f32 {
        (self.bits() >> 40) as i32 as f32 / (1 << 23) as f32 - 1.0
    }

    /// From 0 to 1.
    pub fn share(&mut self) -> f32 {
        0.5 + 0.5 * self.signed()
    }

    /// From -1 to 1 along each axis.
    #[inline(always)]
    pub fn vector(&mut self) -> DVec3 {
        let bits = self.bits();
        let along = |first: u32| f64::from((bits >> first) as i32 & 0x1f_ffff);
        DVec3::new(along(0), along(21), along(42)) / f64::from(1 << 20) - 1.0
    }
}

/// Perlin's gradient noise, with an RMS of about 1.
pub fn noise(seed: u32, at: DVec3) -> f32 {
    let (cell, within) = (at.floor().as_ivec3(), at - at.floor());
    let fade = within * within * (3.0 - 2.0 * within);
    let corner = |number: i32| {
        let step = IVec3::new(number & 1, number >> 1 & 1, number >> 2);
        let weight = DVec3::select(step.cmpeq(IVec3::ONE), fade, 1.0 - fade).element_product();
        weight * Random::at(seed, cell + step).vector().dot(within - step.as_dvec3())
    };
    5.5 * (0..8).map(corner).sum::<f64>() as f32
}

/// Each octave has about half the wavelength of the last, and `gain` times its amplitude.
pub fn fractal(seed: u32, mut at: DVec3, octaves: u32, gain: f32) -> f32 {
    let (mut sum, mut amplitude) = (0.0, 1.0);
    for octave in 0..octaves {
        at += 17.31;
        sum += amplitude * noise(seed.wrapping_add(octave << 16), at);
        (at, amplitude) = (at * 2.03, amplitude * gain);
    }
    sum
}

/// Eases from 0 to 1 as `x` goes from the first of the two to the second, which may be the lesser.
#[inline(always)]
pub fn fade([from, to]: [f32; 2], x: f32) -> f32 {
    let t = ((x - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

#[inline(always)]
pub fn mix(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}

/// The value that this share of them exceeds. At 0 and 1 it is well clear of them all.
pub fn level_for_share(mut values: Vec<f32>, share: f32) -> f32 {
    const CLEAR: f32 = 9.0;
    if share <= 0.0 || share >= 1.0 || values.is_empty() {
        return if share <= 0.0 { CLEAR } else { -CLEAR };
    }
    let rank = ((1.0 - share) * (values.len() - 1) as f32) as usize;
    *values.select_nth_unstable_by(rank, f32::total_cmp).1
}
