//! The thread that owns the planets and the camera, and draws them. The window only sends it commands
//! and shows what comes back, so no slow frame, search or file holds the panel up.

mod camera_controller;
mod client;
mod clock;
mod commands;
mod dynamic_resolution;
mod messages;
mod pacing;
mod panes;
mod recorder;
mod refiner;
mod render_loop;

pub use client::{Notification, RenderClient};
pub use messages::{Drag, Frame, Gesture, PickedPoint, Picture, Pointer, RenderCommand, ViewState};
pub use render_loop::RenderSetup;
