//! A procedural planet renderer whose terrain is displaced sideways, so its cliffs really overhang.
//!
//! A [`Scene`] describes a planet. A [`Planet`] is that scene on a [`Gpu`]: it answers queries and
//! finds [`View`]s. A [`Renderer`] draws it.
//!
//! ```
//! use overhang::{Gpu, NamedView, Planet, RenderOptions, Renderer, Scene};
//!
//! let gpu = Gpu::new()?;
//! let planet = Planet::new(&gpu, &Scene::default())?;
//! let view = planet.view(NamedView::Cliff)?;
//!
//! let mut options = RenderOptions::default();
//! options.size = [160, 90];
//! let mut renderer = Renderer::new(&gpu, options)?;
//! renderer.draw_still(&planet, &view)?;
//! assert_eq!(renderer.read_picture()?.len(), 160 * 90 * 4);
//! # Ok::<(), overhang::Error>(())
//! ```
//!
//! To draw inside an engine's own frame, see [`Renderer::prepare`]. The [`sprite`] module displaces
//! 2D sprites, and the `export` feature adds the modules `export`, `bake` and `training`.
//!
//! The `cli` and `viewer` features, on by default, build the `overhang` program. Turn them off to
//! embed the library without clap, winit or egui. `onnx`, also on, runs trained models.

#![warn(missing_docs)]

#[cfg(test)]
extern crate self as overhang;

#[cfg(feature = "cli")]
mod analysis;
#[cfg(feature = "export")]
pub mod bake;
#[cfg(feature = "cli")]
mod bench;
mod camera;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod drainage;
mod edits;
mod elevation;
mod error;
#[cfg(feature = "export")]
pub mod export;
#[cfg(feature = "cli")]
mod film;
mod formats;
mod gpu;
mod inference;
#[cfg(test)]
mod layout_tests;
mod lod;
#[cfg(test)]
#[path = "../tests/suite/matrix.rs"]
mod matrix;
#[cfg(feature = "export")]
mod meshing;
mod models;
mod names;
#[cfg(all(test, feature = "viewer", feature = "onnx"))]
#[path = "../tests/suite/onnx.rs"]
mod onnx;
#[cfg(feature = "export")]
mod output;
mod planet;
mod progress;
#[cfg(test)]
mod property_tests;
#[cfg(feature = "python")]
mod python;
mod render;
mod scatter;
mod scene;
mod scene_source;
#[cfg(test)]
mod shader_tests;
mod sphere;
pub mod sprite;
#[cfg(feature = "cli")]
mod stills;
mod streaming;
mod sync;
mod terrain;
mod textures;
#[cfg(feature = "export")]
pub mod training;
#[cfg(feature = "viewer")]
mod viewer;
#[cfg(test)]
#[path = "../tests/suite/wall.rs"]
mod wall;

pub use camera::{Flight, NamedView, View};
pub use error::{Error, Result};
pub use formats::raster::HeightArray;
/// The vector maths of the API.
pub use glam;
pub use gpu::Gpu;
/// The pictures of the sprite API.
pub use image;
#[cfg(feature = "export")]
pub use output::OutputOptions;
pub use planet::Planet;
pub use progress::Watch;
pub use render::tiled::StillRenderer;
pub use render::{
    DepthTarget, FrameStats, FrameTarget, Layer, Output, Quality, Raster, RenderOptions, Renderer,
};
pub use scene::{Scene, Technique};
pub use scene_source::SceneSource;
pub use sphere::Place;
pub use sync::Pending;
pub use terrain::{Hit, Patch, Ray};
/// The graphics API that a host shares with the library.
pub use wgpu;
