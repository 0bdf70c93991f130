//! The thread that owns the planets and the camera, and draws them. The window only sends it commands
//! and shows what comes back, so no slow frame, search or file holds the panel up.

mod camera_controller;
mod client;
mod clock;
mod commands;
mod dynamic_resolution;
mod loader;
mod messages;
mod pacing;
mod panes;
mod recorder;
mod refiner;
mod render_loop;
mod touch;

pub use client::RenderClient;
pub use messages::{
    Drag, Frame, Gesture, Notification, PickedPoint, Picture, Pointer, RenderCommand, Touch,
    ViewState,
};
pub use render_loop::RenderSetup;
