//! Triangle meshes out. Each format gets the axes that its readers assume.

mod container;
mod data;
mod glb;
mod obj;
mod ply;

pub use container::Glb;
pub use data::{Mesh, Notes, srgb, y_up};

use super::has_extension;
use crate::{Error, Result};
use std::io::Write;
use std::path::Path;

#[derive(Clone, Copy)]
pub enum Format {
    Glb,
    Ply,
    Obj,
}

impl Format {
    pub fn of(path: &Path) -> Result<Self> {
        let known = [("glb", Self::Glb), ("ply", Self::Ply), ("obj", Self::Obj)];
        let found = known.into_iter().find(|(extension, _)| has_extension(path, extension));
        found.map(|(_, format)| format).ok_or_else(|| {
            Error::Invalid(format!("{}: a mesh is written as .glb, .ply or .obj", path.display()))
        })
    }

    /// From east, north and up to the axes of this format.
    pub fn axes_of(self, vector: glam::DVec3) -> glam::DVec3 {
        if matches!(self, Self::Ply) {
            vector
        } else {
            glam::DVec3::new(vector.x, vector.z, -vector.y)
        }
    }

    /// With this format's axes, unless they name their own.
    pub fn with_axes(self, mut notes: Notes) -> Notes {
        let axes = if matches!(self, Self::Ply) { "+Z up, +Y north" } else { "+Y up, -Z north" };
        notes.entry("axes").or_insert(axes.into());
        notes
    }

    pub fn write(self, out: &mut impl Write, mesh: &Mesh, notes: Notes) -> std::io::Result<()> {
        let notes = self.with_axes(notes);
        match self {
            Self::Glb => glb::write(out, mesh, &notes),
            Self::Ply => ply::write(out, mesh, &notes),
            Self::Obj => obj::write(out, mesh, &notes),
        }
    }
}
