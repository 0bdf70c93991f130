//! One edit, ready for the shaders.

use super::ball::Ball;
use super::shared::{BLOCK_POINTS, Edit, EditPoint, Form, MARKING_HALF_SPACINGS};
use glam::{DVec3, Vec4};
use std::ops::Range;

pub const BLOCK: usize = BLOCK_POINTS as usize;
/// A mesh leaves out an edit that is smaller than this share of its spacing.
const LEAST_SIZE_SPACINGS: f64 = 0.25;
pub const MARKING_SPACINGS: f64 = MARKING_HALF_SPACINGS as f64 / 2.0;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shape {
    /// Without its ranges.
    pub record: Edit,
    pub points: Vec<EditPoint>,
    /// Each holds a block of the points and the next one, with no reach.
    pub blocks: Vec<Ball>,
    /// Holds all that it reaches.
    pub ball: Ball,
    pub bounds: Bounds,
    /// Tells one reading of a mask's file from another.
    pub revision: u64,
}

/// What an edit can do, at most.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bounds {
    /// The size by which a mesh keeps it or leaves it out.
    pub size_m: f64,
    /// A mesh with a finer spacing shows all of its shape.
    pub grain_m: f64,
    /// How far it moves the ground: up or down, and any other way.
    pub rise_m: f64,
    pub sideways_m: f64,
}

impl Shape {
    pub fn new(mut record: Edit, points: Vec<EditPoint>, bounds: Bounds) -> Self {
        let around = |points: &[EditPoint]| Ball::around(points.iter().map(EditPoint::position));
        let block = |first: usize| around(&points[first..points.len().min(first + BLOCK + 1)]);
        let blocks = (0..points.len()).step_by(BLOCK).map(block).collect();
        let ball = around(&points).grown(record.reach_m.into());
        record.ball = ball_point(ball);
        record.moves_base = (bounds.rise_m > 0.0).into();
        record.coarsest_m = (bounds.size_m / LEAST_SIZE_SPACINGS) as f32;
        record.east = ball.centre.normalize_or(DVec3::Z).any_orthonormal_vector().as_vec3();
        Self { record, points, blocks, ball, bounds, revision: 0 }
    }

    pub fn shows_at(&self, spacing_m: f64) -> bool {
        self.record.coarsest_m >= spacing_m as f32
    }

    pub fn is_stroke(&self) -> bool {
        self.record.is_any(&[Form::Dabs, Form::Paint, Form::Smooth, Form::Push])
    }

    /// Whether it moves displaced rock, wherever that has come from.
    pub fn sculpts(&self) -> bool {
        self.record.is_any(&[Form::Push, Form::Smooth])
    }

    pub fn changes_heights(&self) -> bool {
        self.record.moves_base == 1
    }

    pub fn is_deep(&self) -> bool {
        self.record.is_deep == 1
    }

    /// How far past its reach a mesh with this spacing must still run it.
    pub fn margin_m(&self, spacing_m: f64) -> f64 {
        if self.record.is_any(&[Form::Road]) { MARKING_SPACINGS * spacing_m } else { 0.0 }
    }

    /// Whether it reaches all that it encloses.
    pub fn is_filled(&self) -> bool {
        self.record.is_any(&[Form::Outline, Form::Butte, Form::Pit])
    }

    /// The run of its blocks that may reach into a ball.
    pub fn blocks_near(&self, ball: &Ball) -> Option<Range<usize>> {
        if self.is_filled() {
            return self.ball.touches(ball).then_some(0..self.blocks.len());
        }
        let ball = ball.grown(self.record.reach_m.into());
        let is_near = |block: &Ball| block.touches(&ball);
        Some(self.blocks.iter().position(is_near)?..self.blocks.iter().rposition(is_near)? + 1)
    }
}

/// A little larger, for its rounding.
pub fn ball_point(ball: Ball) -> EditPoint {
    EditPoint::new(ball.centre, Vec4::X * (1.001 * ball.radius_m + 0.01) as f32)
}

/// A shape that may first need the ground's height at some points of the sphere.
pub struct Draft {
    pub probes: Vec<DVec3>,
    pub finish: Finish,
}

/// Takes the altitude of the ground or the water at each probe. A region's and a cliff's also take none.
pub type Finish = Box<dyn Fn(&[f64]) -> Shape + Send + Sync>;
