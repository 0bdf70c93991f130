//! Tests of the public library and the program, in one binary so that they share one device.

mod anti_aliasing;
mod billboards;
#[cfg(feature = "cli")]
mod command_line;
mod drainage;
#[cfg(feature = "cli")]
mod edits;
mod embedding;
mod exactness;
#[cfg(feature = "cli")]
mod export;
#[cfg(feature = "cli")]
mod faults;
#[cfg(feature = "cli")]
mod film;
mod landforms;
#[cfg(feature = "cli")]
#[path = "../levels/mod.rs"]
mod levels;
#[cfg(feature = "cli")]
mod life;
mod light;
mod materials;
mod matrix;
#[cfg(all(feature = "cli", feature = "onnx"))]
mod onnx;
#[cfg(feature = "cli")]
mod overwriting;
mod own_terrain;
mod presets;
#[cfg(feature = "cli")]
mod program;
mod queries;
#[cfg(feature = "cli")]
mod query_command;
mod reference;
#[cfg(feature = "cli")]
#[path = "../released/check.rs"]
mod released;
#[cfg(feature = "cli")]
mod sprite_commands;
#[cfg(feature = "cli")]
mod sprite_rules;
mod support;
mod surface;
#[cfg(all(feature = "viewer", target_os = "linux"))]
mod viewer;
mod views;
pub mod wall;
mod watertight;
