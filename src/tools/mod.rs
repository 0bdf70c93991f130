//! What the subcommands do with a planet.

pub mod bench;
pub mod compare;
mod contact_sheet;
pub mod mesh_figures;
