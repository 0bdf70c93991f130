//! What a panel, a dialog or a key asks of the session.

use super::actions::Action;
use super::editing::Tool;
use super::import::Import;
use super::render_thread::Gesture;
use crate::Error;
use crate::camera::Viewpoint;
use crate::scene::Camera;
use std::path::PathBuf;

pub enum Command {
    Act(Action),
    /// Flies there, once it has been found.
    FlyTo(Viewpoint),
    /// Jumps to a scene's camera.
    CutTo(Camera),
    Steer(Gesture),
    TakeTool(Option<Tool>),
    RestoreUnsaved,
    PickFile(Purpose),
    UseFile(Purpose, PathBuf),
    Import(Import),
    Report(Error),
}

/// What a file is picked for.
#[derive(Clone, PartialEq)]
pub enum Purpose {
    Open,
    Add,
    Save,
    /// With one of these extensions, the usual one first.
    Export(&'static [&'static str]),
    /// With this name, unless it is changed.
    ExportFolder(&'static str),
    /// The value of this key.
    Setting(String),
}
