//! A procedural planet renderer whose terrain is displaced sideways, so its cliffs really overhang.
//!
//! A [`Scene`] describes a planet. A [`Planet`] is that scene on a [`Gpu`]: it answers queries and
//! finds [`View`]s. A [`Renderer`] draws it.
//!
//! ```
//! use overhang::{Gpu, NamedView, Planet, RenderOptions, Renderer, Scene};
//!
//! let gpu = Gpu::new()?;
//! let mut planet = Planet::new(&gpu, &Scene::default())?;
//! let view = planet.view(NamedView::Cliff)?;
//!
//! let mut options = RenderOptions::default();
//! options.size = [160, 90];
//! let mut renderer = Renderer::new(&gpu, options)?;
//! renderer.draw_still(&mut planet, &view)?;
//! assert_eq!(renderer.read_picture()?.len(), 160 * 90 * 4);
//! # Ok::<(), overhang::Error>(())
//! ```
//!
//! The `cli` and `viewer` features, on by default, build the `overhang` program. Turn them off to
//! embed the library without clap, winit or egui.

#![warn(missing_docs)]
// Some internals serve only the program. The default build still reports what nothing uses.
#![cfg_attr(not(feature = "viewer"), allow(dead_code, unused_imports))]

mod camera;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod elevation;
mod error;
mod formats;
mod gpu;
mod lod;
mod materials;
mod progress;
#[cfg(test)]
mod property_tests;
mod render;
mod scene;
#[cfg(test)]
mod shader_tests;
mod sphere;
mod sprite;
mod terrain;
#[cfg(feature = "cli")]
mod tools;
#[cfg(feature = "viewer")]
mod viewer;

pub use camera::{Flight, NamedView, View};
pub use error::{Error, Result};
/// The vector maths of the API.
pub use glam;
pub use gpu::Gpu;
pub use render::{DepthTarget, FrameStats, Layer, Quality, Raster, RenderOptions, Renderer};
pub use scene::{Scene, Technique};
pub use sphere::Place;
pub use terrain::{Hit, Patch, Planet, Ray};
/// The graphics API that a host shares with the library.
pub use wgpu;
