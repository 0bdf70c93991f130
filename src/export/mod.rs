//! The displaced surface as a mesh, in memory or in files for other programs.
//!
//! ```no_run
//! use overhang::export::{Area, Export, ExportOptions, Site};
//! use overhang::{Gpu, Place, Planet, Scene};
//!
//! let planet = Planet::new(&Gpu::new()?, &Scene::default())?;
//! let mut options = ExportOptions::default();
//! options.area.site = Site::At(Place::new(18.228, 15.338)?);
//! options.area.spacing_m = Some(0.5);
//!
//! let mesh = Area::new(&planet, &options.area)?.mesh(&planet)?;
//! println!("{} triangles", mesh.triangles.len());
//!
//! options.simplify_m = Some(0.05);
//! Export::new("cliff.glb", planet.scene(), &options)?.write(&planet)?;
//! # Ok::<(), overhang::Error>(())
//! ```

pub(crate) mod area;
mod area_options;
mod budget;
mod cliffs_only;
mod files;
mod globe;
pub(crate) mod images;
mod instances;
pub(crate) mod level;
mod paint;
mod points;
mod protected;
mod simplify;
mod texels;
pub(crate) mod textured;

pub use crate::formats::mesh::Mesh;
pub use crate::meshing::figures::MeshFigures;
pub use area::Area;
pub use area_options::{AreaOptions, Site};
pub use files::{Export, ExportOptions, Pieces};
pub use level::{Engine, Level, LevelOptions};
