//! The camera: it takes gestures, flies itself, and keeps out of the rock.

use super::messages::{Drag, Gesture};
use crate::camera::collision::Collider;
use crate::camera::glide::Glide;
use crate::camera::{Recording, steer};
use crate::{Place, Planet, Result, View};
use glam::{DVec2, DVec3};
use std::time::Instant;

/// However near the rock, the camera flies as fast as it would from this far.
const LEAST_PACE_M: f64 = 2.0;
/// However slow the frame, one step covers at most this many clearances.
const LONGEST_STEP: f64 = 1.5;
/// And a glide moves on by at most this, so that it is seen.
const LONGEST_GLIDE_STEP_S: f64 = 0.35;
/// A drag over the picture's height turns the camera by this many fields of view, or radians.
const LOOK_RATE: f64 = 1.5;
const ORBIT_RATE: f64 = 3.0;

enum Autopilot {
    Glide(Box<Glide>),
    Replay(Recording),
}

struct Dragging {
    kind: Drag,
    point: Option<DVec3>,
    /// Where the pointer was when the camera last followed it, and where it is.
    followed: DVec2,
    pointer: DVec2,
}

pub struct CameraController {
    pub view: View,
    collider: Collider,
    pub clearance_m: f64,
    /// A pane's width over its height.
    pub aspect: f64,
    dragging: Option<Dragging>,
    thrust: DVec3,
    /// The thrust that has been given up to `clock`, and not yet flown.
    impulse: DVec3,
    clock: Instant,
    /// The autopilot, and how far along it the camera is.
    autopilot: Option<(Autopilot, f64)>,
}

impl CameraController {
    pub fn new(view: View, planet: &Planet) -> Self {
        let mut collider = Collider::default();
        collider.set_terrains([&planet.terrain]);
        Self {
            view,
            collider,
            clearance_m: 1.0,
            aspect: 1.0,
            dragging: None,
            thrust: DVec3::ZERO,
            impulse: DVec3::ZERO,
            clock: Instant::now(),
            autopilot: None,
        }
    }

    /// The camera keeps out of the rock of them all.
    pub fn set_planets(&mut self, planets: &[Planet]) {
        self.collider.set_terrains(planets.iter().map(|planet| &planet.terrain));
    }

    /// Whether it will move again without another gesture.
    pub fn is_under_way(&self) -> bool {
        self.thrust != DVec3::ZERO || self.impulse != DVec3::ZERO || self.autopilot.is_some()
    }

    pub fn is_held(&self) -> bool {
        self.dragging.is_some()
    }

    /// Straight to a view, or as near to it as is out of the rock.
    pub fn jump(&mut self, view: View) -> Result<()> {
        self.view = view;
        let eye = self.collider.escape(view.eye)?;
        if eye != view.eye {
            steer::carry(&mut self.view, eye);
        }
        self.clearance_m = self.collider.nearest(eye)?.distance_m;
        Ok(())
    }

    pub fn stop(&mut self) {
        (self.autopilot, self.dragging) = (None, None);
    }

    /// `point` is what lies under the gesture's pointer, if it has one.
    pub fn take(&mut self, gesture: Gesture, point: Option<DVec3>) -> Result<()> {
        let (up, mut goal) = (self.view.eye.normalize(), self.view);
        match gesture {
            Gesture::Press(pointer, kind) => {
                let point = if let Drag::Orbit(pivot) = kind { pivot.or(point) } else { point };
                self.stop();
                self.dragging =
                    Some(Dragging { kind, point, followed: pointer.at, pointer: pointer.at });
            }
            Gesture::Move(at) => {
                self.dragging.iter_mut().for_each(|dragging| dragging.pointer = at)
            }
            Gesture::Release => {
                self.follow_drag()?;
                self.dragging = None;
            }
            Gesture::Zoom(pointer, amount) => {
                let direction = self.direction(pointer.at);
                let ahead = goal.eye + goal.planet_from_view() * direction * 3.0 * self.pace_m();
                let factor = amount.clamp(-2.0, 2.0).exp();
                steer::zoom(
                    &mut goal,
                    (point.unwrap_or(ahead), direction),
                    factor,
                    self.collider.terrain().surface.radius_m,
                );
                self.autopilot = None;
                self.head_for(goal)?;
            }
            Gesture::Thrust(thrust, since) => {
                self.autopilot.take_if(|_| thrust != DVec3::ZERO);
                self.run_clock(since);
                self.thrust = thrust;
            }
            Gesture::FaceNorth => {
                steer::aim(
                    &mut goal,
                    Place::under(up).frame().north,
                    steer::attitude(&self.view).1,
                );
                self.take(Gesture::Glide(goal), None)?;
            }
            Gesture::BringSun => {
                self.view.sun =
                    View::new(Place::under(up), 1.0, goal.heading_and_pitch_deg().0, 0.0).sun
            }
            Gesture::Lens(fov_deg) => self.view.fov_deg = fov_deg,
            Gesture::Glide(goal) => {
                let goal_m = self.collider.nearest(goal.eye)?.distance_m;
                let least_m = self.pace_m().min(LEAST_PACE_M);
                let glide = Glide::new((self.view, self.pace_m()), (goal, goal_m.max(least_m)));
                (self.autopilot, self.clock) =
                    (Some((Autopilot::Glide(glide.into()), 0.0)), Instant::now());
            }
            Gesture::Play(flight) => {
                (self.autopilot, self.clock) =
                    (Some((Autopilot::Replay(flight), 0.0)), Instant::now())
            }
        }
        Ok(())
    }

    /// Moves on to the present.
    pub fn advance(&mut self) -> Result<()> {
        let seconds = self.run_clock(Instant::now());
        self.follow_drag()?;
        let impulse = std::mem::take(&mut self.impulse).clamp_length_max(LONGEST_STEP);
        if impulse != DVec3::ZERO {
            let mut goal = self.view;
            steer::fly(
                &mut goal,
                impulse * self.pace_m(),
                self.collider.terrain().surface.radius_m,
            );
            self.head_for(goal)?;
        }
        let Some((autopilot, time_s)) = &mut self.autopilot else { return Ok(()) };
        let (view, duration_s) = match autopilot {
            Autopilot::Glide(glide) => {
                *time_s += seconds.min(LONGEST_GLIDE_STEP_S);
                (glide.view_at(*time_s), glide.duration_s())
            }
            Autopilot::Replay(flight) => {
                *time_s += seconds;
                (flight.view_at(*time_s), flight.duration_s())
            }
        };
        self.autopilot.take_if(|(_, time_s)| *time_s >= duration_s);
        self.jump(View { time_s: 0.0, ..view })
    }

    fn run_clock(&mut self, now: Instant) -> f64 {
        let seconds = now.saturating_duration_since(self.clock).as_secs_f64();
        (self.impulse, self.clock) = (self.impulse + self.thrust * seconds, self.clock.max(now));
        seconds
    }

    fn follow_drag(&mut self) -> Result<()> {
        let Some(dragging) = self.dragging.as_mut().filter(|one| one.pointer != one.followed)
        else {
            return Ok(());
        };
        let Dragging { kind, point, pointer, followed } = *dragging;
        dragging.followed = pointer;
        let (moved, mut goal) = ((pointer - followed) * DVec2::new(self.aspect, 1.0), self.view);
        let fov_rad = goal.fov_deg.to_radians();
        match (kind, point) {
            (Drag::Grab, Some(point)) => steer::hold(&mut goal, point, self.direction(pointer)),
            // The sky follows the pointer too.
            (Drag::Grab, None) => steer::look(&mut goal, -moved * fov_rad),
            (Drag::Orbit(_), Some(pivot)) => steer::orbit(&mut goal, pivot, moved * ORBIT_RATE),
            _ => steer::look(&mut goal, moved * fov_rad * LOOK_RATE),
        }
        self.head_for(goal)
    }

    /// The sun comes along, so that the camera does not fly into the night.
    fn head_for(&mut self, mut goal: View) -> Result<()> {
        if goal.check().is_err() {
            return Ok(());
        }
        if goal.eye != self.view.eye {
            let eye = self.collider.slide(self.view.eye, goal.eye)?;
            steer::carry(&mut goal, eye);
            goal.sun = steer::turn_between(self.view.eye, eye) * self.view.sun;
            self.clearance_m = self.collider.nearest(eye)?.distance_m;
        }
        self.view = goal;
        Ok(())
    }

    fn pace_m(&self) -> f64 {
        self.clearance_m.max(LEAST_PACE_M * self.collider.terrain().surface.cliff_scale.max(0.2))
    }

    /// The direction through a point of the picture, in view space.
    fn direction(&self, at: DVec2) -> DVec3 {
        let across = (at - 0.5) * DVec2::new(self.aspect, 1.0) * 2.0;
        (across * (self.view.fov_deg / 2.0).to_radians().tan()).extend(1.0).normalize()
    }
}
