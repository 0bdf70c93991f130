//! The commands that the window sends the render thread, and the events that come back.

use crate::camera::{Recording, Viewpoint};
use crate::gpu::Texture;
use crate::render::statistics::PixelCounts;

use crate::{Error, FrameStats, Planet, Raster, RenderOptions, Scene, Technique, View};
use glam::{DVec2, DVec3};
use std::collections::BTreeMap;
use std::path::PathBuf;

use std::time::Instant;

/// What should be on screen, apart from the camera.
#[derive(Clone, PartialEq)]
pub struct ViewState {
    /// One for each pane.
    pub scenes: Vec<Scene>,
    /// The one that is being edited.
    pub live: usize,
    /// The options for one pane, at rest.
    pub options: RenderOptions,
    /// How many panes lie side by side.
    pub across: u32,
    pub adapt: bool,
    pub frozen: bool,
    /// Time each pass, and count what is on screen.
    pub measure: bool,
    pub animate: bool,
}

impl ViewState {
    pub fn shows_other_than(&self, other: &Self) -> bool {
        *self != Self { animate: self.animate, ..other.clone() }
    }
}

/// What happens once, along with a view state.
#[derive(Default, PartialEq)]
pub struct UpdateFlags {
    /// Files to read again.
    pub changed: Vec<PathBuf>,
    /// Where to jump to.
    pub cut: Option<Viewpoint>,
}

/// A point of a pane, from 0 to 1 across and down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pointer {
    pub pane: usize,
    pub at: DVec2,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Drag {
    Grab,
    Look,
    /// Around this point, or else the one under the pointer.
    Orbit(Option<DVec3>),
}

/// Moves the camera.
pub enum Gesture {
    Press(Pointer, Drag),
    Move(DVec2),
    Release,
    /// Zooms by the logarithm of the distance's change.
    Zoom(Pointer, f64),
    /// Right, forward and up, in clearances a second, from that moment on.
    Thrust(DVec3, Instant),
    FaceNorth,
    BringSun,
    Lens(f64),
    Glide(View),
    Play(Recording),
}

pub enum RenderCommand {
    ViewState(Box<ViewState>, UpdateFlags),
    Gesture(Gesture),
    Hover(Option<Pointer>),
    Click(Pointer),
    /// With a brush of this radius.
    Touch(Pointer, f64),
    /// Comes back after the answers to all earlier clicks and touches.
    Lift,
    /// Asks for the altitude of the ground over these points of the sphere.
    Drape(Vec<DVec3>),
    /// An edit may come soon.
    PrepareForEdits,
    Record(bool),
    /// The last frame has arrived, so another may be drawn.
    Acknowledge,
}

/// A point of the terrain or the sea.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PickedPoint {
    pub position: DVec3,
    pub distance_m: f64,
    /// Past 90 on an overhang, and `None` on the sea.
    pub slope_deg: Option<f64>,
}

/// Where a brush has met the terrain.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Touch {
    pub position: DVec3,
    /// The mean normal under the brush, and how far along it the mean of the surface there lies.
    pub normal: DVec3,
    pub mean_m: f64,
}

/// An event that is not about the picture, and so is passed on.
pub enum Notification {
    Clicked(Option<PickedPoint>),
    Touched(Option<Touch>),
    Lifted,
    Draped(Vec<f64>),
    Recorded(Recording),
}

pub enum Picture {
    /// A texture on the window's device.
    Texture(Box<Texture>),
    /// A picture from another device: its size, and sRGB RGBA8.
    Pixels([u32; 2], Vec<u8>),
}

#[derive(Clone)]
pub struct Frame {
    /// Changes with anything that the picture shows.
    pub revision: u64,
    /// How many view states had been received, and were not waiting for a model.
    pub state: u64,
    pub view: View,
    /// The moment that it shows. The view is the camera's, which has no time.
    pub time_s: f64,
    pub clearance_m: f64,
    /// The view that chunks are chosen for, if that is frozen.
    pub frozen: Option<View>,
    pub planet: Planet,
    /// Of each of its pictures.
    pub techniques: Vec<Technique>,
    /// As drawn, which for a draft is less than was asked for.
    pub options: RenderOptions,
    pub is_draft: bool,
    pub raster: Raster,
    pub stats: FrameStats,
    pub frame_ms: f64,
    pub passes_ms: BTreeMap<&'static str, f64>,
    pub counts: Option<Box<PixelCounts>>,
    pub memory_mib: f64,
}

pub enum RenderEvent {
    Frame(Box<Frame>, Vec<Picture>),
    /// A better picture of a revision than its draft, and whether it is at full quality.
    Refined(u64, bool, Vec<Picture>),
    /// The last frame's billboards have moved on.
    Animated(Vec<Picture>),
    Hovered(Option<PickedPoint>),
    Notification(Notification),
    /// Why the view state cannot be drawn, while the last good one is.
    Fault(Option<String>),
    /// The render thread has stopped.
    Failed(Error),
}
