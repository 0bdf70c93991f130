//! What the subcommands do with a planet.

pub mod area;
pub mod bake;
pub mod bench;
mod cliffs_only;
pub mod compare;
mod contact_sheet;
pub mod export;
mod globe;
mod images;
pub mod mesh_figures;
pub mod parts;
pub mod pictures;
mod protected;
#[cfg(feature = "viewer")]
pub mod section;
mod simplify;
