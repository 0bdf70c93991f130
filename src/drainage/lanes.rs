//! Nodes side by side, so that the compiler works on several with each instruction.
//!
//! A loop over a [`Row`] is vectorised if all that it calls is inlined and has no branch. Vector
//! instructions round exactly as scalar ones do, so the bits do not depend on the processor.

use super::cell::STEPS;

/// Cells along a tile's side. Larger tiles waste less on their margins, but a query needs whole ones.
pub const TILE_CELLS: i32 = 32;
/// The side of a tile with its margins.
pub const LANES: usize = 48;
pub type Row = [f32; LANES];
/// A row's steps, for each way of `STEPS`.
pub type ByWay = [Row; 8];

/// From a node's index to that of its neighbour along a way.
pub fn offset(way: usize) -> isize {
    STEPS[way].y as isize * LANES as isize + STEPS[way].x as isize
}

/// Compiles a function for wider vectors too, and runs the widest that the processor has.
macro_rules! vectorised {
    ($($function:item)*) => {$(
        #[multiversion::multiversion(targets("x86_64+avx512f+avx512dq+avx512vl+avx512bw", "x86_64+avx2"))]
        $function
    )*};
}

/// Declares a struct of numbers, and a second with a [`Row`] of each.
macro_rules! with_rows {
    ($(#[$meta:meta])* struct $one:ident, $rows:ident { $($(#[$about:meta])* $field:ident,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Default)]
        pub struct $one { $($(#[$about])* pub $field: f32,)* }

        #[repr(C)]
        #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
        pub struct $rows { $(pub $field: $crate::drainage::lanes::Row,)* }

        impl $rows {
            #[inline(always)]
            pub fn fill(&mut self, lane_of: impl Fn(usize) -> $one) {
                for lane in 0..$crate::drainage::lanes::LANES {
                    let one = lane_of(lane);
                    $(self.$field[lane] = one.$field;)*
                }
            }

            #[inline(always)]
            pub fn lane(&self, lane: usize) -> $one {
                $one { $($field: self.$field[lane],)* }
            }
        }
    };
}

pub(super) use {vectorised, with_rows};

/// One instruction, where `f32::min` also looks for NaN.
#[inline(always)]
pub fn lesser(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline(always)]
pub fn greater(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}
