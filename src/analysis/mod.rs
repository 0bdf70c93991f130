//! Measuring what the techniques make of one place: side by side, and in cross-section.

pub mod compare;
mod contact_sheet;
#[cfg(test)]
mod rock_tests;
#[cfg(feature = "viewer")]
pub mod section;
#[cfg(test)]
mod wall_tests;
