//! What the subcommands do with a planet.

pub mod bench;
pub mod compare;
pub mod mesh_figures;
mod sheet;
