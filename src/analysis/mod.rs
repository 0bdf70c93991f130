//! Measuring what the techniques make of one place: side by side, and in cross-section.

pub mod compare;
mod contact_sheet;
mod mesh_figures;
#[cfg(feature = "viewer")]
pub mod section;
