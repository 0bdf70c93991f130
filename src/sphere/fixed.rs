//! Positions as the shaders hold them: signed 32.32 fixed point, in metres.

use glam::{DVec3, I64Vec3};

const ONE: f64 = (1_u64 << 32) as f64;

/// The nearest 32.32 number, as its bits.
pub fn fixed_from_f64(value: f64) -> i64 {
    (value * ONE).round() as i64
}

/// Three 32.32 numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct FixedVec(pub I64Vec3);

impl FixedVec {
    pub fn from_f64(value: DVec3) -> Self {
        Self((value * ONE).round().as_i64vec3())
    }

    pub fn to_f64(self) -> DVec3 {
        self.0.as_dvec3() / ONE
    }

    /// The nearest multiple of 2^`quantum_log2` metres, in those quanta; the twin of
    /// `fixed_quantise`.
    pub fn quantise(self, quantum_log2: i32) -> I64Vec3 {
        ((self.0 >> (31 + quantum_log2)) + 1) >> 1_i32
    }
}

impl std::ops::Sub for FixedVec {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.wrapping_sub(other.0))
    }
}
