//! Which chunks a part of an edit can change.

use super::ball::Ball;
use super::shape::{BLOCK, Shape};
use super::shared::{CLEARED_PATH_M, EditPoint, Form, PAINT_DEPTH_M, WALL_RISE_PERCENT};
use crate::lod::Measurement;

/// Paint on a wall is bounded by up to so many balls each way along its normal.
const MOST_PAINT_STEPS: f64 = 4.0;
const ON_A_WALL: f64 = WALL_RISE_PERCENT as f64 / 100.0;
/// Rounding may take a dab that is this near the border between ground and wall either way.
const WALL_ROUNDING: f64 = 0.01;
/// The normals at a chunk's border come from vertices outside it, within so many of its longest edges.
const APRON_EDGES: f64 = 4.0;
/// `terrain/clearance.wgsl` looks at the ground up to this far from where rock has gone.
pub const CLEARANCE_AROUND_M: f64 = 3.3;

/// A chunk as it was last generated.
#[derive(Clone, Copy)]
pub struct Chunk<'a> {
    /// On the sphere.
    pub ball: Ball,
    pub spacing_m: f64,
    pub measured: &'a Measurement,
    /// Whether it reads the ground's lattice, and has rock that moved ground can be in the way of.
    pub is_cleared: bool,
}

impl Chunk<'_> {
    /// Whether its rock could have been kept clear of a ball on the sphere, had that gone as far as any does.
    pub fn may_reach(&self, ball: &Ball) -> bool {
        self.is_cleared && self.ball.grown(CLEARED_PATH_M.into()).touches(ball)
    }

    /// The same by where its rock is, if none of that is sculpted.
    pub fn has_rock_over(&self, ball: &Ball) -> bool {
        self.measured.quarters.iter().any(|quarter| {
            let rock = Ball::of_box([quarter.low, quarter.high]);
            let (base, to_ball) = (self.ball.centre, ball.centre - self.ball.centre);
            let path = rock.centre.normalize() * base.length() - base;
            let share = (to_ball.dot(path) / path.length_squared().max(1e-9)).clamp(0.0, 1.0);
            let wide_m = self.ball.radius_m.max(rock.radius_m + self.measured.longest_edge_m);
            to_ball.distance(path * share) <= ball.radius_m + wide_m + CLEARANCE_AROUND_M
        })
    }
}

#[derive(Clone, Copy)]
pub struct Reach {
    pub ball: Ball,
    pub holds: Holds,
}

/// What a reach's ball has in it.
#[derive(Clone, Copy, PartialEq)]
pub enum Holds {
    /// It lies on the sphere, and all ground over it counts.
    Columns,
    /// It lies on the sphere, and stands for the undisplaced ground around this altitude.
    Ground(f64),
    /// Displaced rock, where that is. A dab that sculpts keeps all that it moves within its ball.
    Rock,
}

impl Reach {
    pub fn of_columns(ball: Ball) -> Self {
        Self { ball, holds: Holds::Columns }
    }

    pub fn of_dab(stroke: &Shape, dab: &EditPoint) -> impl Iterator<Item = Self> + use<> {
        let (record, depth_m) = (&stroke.record, f64::from(PAINT_DEPTH_M));
        let ball = Ball { centre: dab.position(), radius_m: record.width_m.into() };
        let (normal, altitude_m) = (dab.values.truncate().as_dvec3(), f64::from(dab.values.w));
        let (up, radius_m) = ball.centre.normalize_and_length();
        // Each vertex has its own way up, so a dab may be on a wall to some alone.
        let doubt = WALL_ROUNDING + f64::from(record.reach_m) / radius_m;
        let (rise, is_paint) = (normal.dot(up) - ON_A_WALL, record.is_any(&[Form::Paint]));

        let steps = (2.0 * depth_m / ball.radius_m).ceil().min(MOST_PAINT_STEPS);
        let wide_m = ball.radius_m.hypot(depth_m / steps / 2.0) + doubt * f64::from(record.reach_m);
        let in_wall = move |step: i32| {
            let way_m = normal * depth_m * f64::from(step) / steps;
            let centre = ball.centre + way_m.reject_from_normalized(up);
            let holds = Holds::Ground(altitude_m + way_m.dot(up));
            Self { ball: Ball { centre, radius_m: wide_m }, holds }
        };
        let painted =
            (is_paint && rise < doubt).then(|| (-steps as i32..=steps as i32).map(in_wall));

        let acts_downward =
            !record.is_any(&[Form::Push]) && (rise > -doubt || !(is_paint || stroke.sculpts()));
        let rock = Ball { centre: ball.centre + up * altitude_m, ..ball };
        let rock = Self { ball: rock.grown(record.rise_m.abs().into()), holds: Holds::Rock };
        let others =
            [acts_downward.then_some(Self::of_columns(ball)), stroke.sculpts().then_some(rock)];
        painted.into_iter().flatten().chain(others.into_iter().flatten())
    }

    pub fn meets(&self, &Chunk { ball, measured, .. }: &Chunk) -> bool {
        let Ball { centre, radius_m } = self.ball;
        match self.holds {
            Holds::Columns => self.ball.touches(&ball),
            Holds::Ground(altitude_m) => {
                let [low_m, high_m] = measured.ground_m.map(f64::from);
                let over_m = (altitude_m - high_m).max(low_m - altitude_m).max(0.0);
                let aside_m = (centre.distance(ball.centre) - ball.radius_m).max(0.0);
                over_m * over_m + aside_m * aside_m <= radius_m * radius_m
            }
            Holds::Rock => measured.quarters.iter().any(|quarter| {
                centre.clamp(quarter.low, quarter.high).distance(centre)
                    <= radius_m + APRON_EDGES * measured.longest_edge_m
            }),
        }
    }
}

/// Whether a stroke may have moved any of a chunk's displaced rock.
pub fn sculpts(shape: &Shape, chunk: &Chunk) -> bool {
    let mut reaches = shape.points.iter().flat_map(|dab| Reach::of_dab(shape, dab));
    shape.sculpts() && reaches.any(|one| one.holds == Holds::Rock && one.meets(chunk))
}

/// Whether an edit has any of a chunk's rock displaced anew, which then goes by the edited ground around it.
pub fn reshapes(shape: &Shape, chunk: &Chunk) -> bool {
    if shape.record.keeps_shape == 1 || !shape.shows_at(chunk.spacing_m) {
        return false;
    }
    let Some(blocks) = shape.blocks_near(&chunk.ball) else { return false };
    let points =
        &shape.points[BLOCK * blocks.start..shape.points.len().min(BLOCK * blocks.end + 1)];
    let around = chunk.ball.grown(shape.record.reach_m.into());
    if shape.is_stroke() {
        let near = points
            .iter()
            .filter(|dab| around.touches(&Ball { centre: dab.position(), radius_m: 0.0 }));
        near.flat_map(|dab| Reach::of_dab(shape, dab))
            .any(|one| one.holds != Holds::Rock && one.meets(chunk))
    } else if shape.is_filled() || points.len() == 1 {
        true
    } else {
        // A coarse mesh cuts a road's corners, by less than its spacing.
        let around = around.grown(chunk.spacing_m);
        points
            .windows(2)
            .any(|pair| around.touches(&Ball::around(pair.iter().map(EditPoint::position))))
    }
}
