//! Exporting from the viewer: what is asked for, and the window that asks.

mod choices;
mod window;

pub use window::{ExportWindow, Outline};
