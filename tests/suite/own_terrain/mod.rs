//! The user's own files, made here from formulas.

#[cfg(feature = "cli")]
mod bad_input;
mod dry_land;
mod formats;
mod maps;
#[cfg(all(feature = "cli", feature = "onnx"))]
mod model;
mod regional;
mod shader;
mod whole_planet;

use crate::support::*;
use overhang::glam::{DVec2, DVec3};
use overhang::{Place, Planet, Scene};
use std::path::PathBuf;

pub const PLAIN: &str = "terrain.detail=0 displacement.strength=0";

/// A temporary folder of files.
pub struct Files(pub tempfile::TempDir);

impl Files {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), bytes).unwrap();
    }

    /// Little-endian floats with no header.
    pub fn floats(&self, name: &str, size: [u32; 2], value: impl Fn(f64, f64) -> f64) {
        self.write(
            name,
            pixels(size, value).flat_map(|v| (v as f32).to_le_bytes()).collect::<Vec<_>>(),
        );
    }

    pub fn exr(&self, name: &str, side: usize, value: impl Fn(f64, f64) -> DVec3 + Sync) {
        let pixel = |x, y| <(f32, f32, f32)>::from(value(x as f64, y as f64).as_vec3());
        exr::prelude::write_rgb_file(self.path(name), side, side, pixel).unwrap();
    }

    /// The planet of a scene file that lies among the files, with `key=value` settings on top.
    pub fn try_planet(&self, toml: &str, settings: &str) -> overhang::Result<Planet> {
        self.write("scene.toml", toml);
        let scene = Scene::open(self.path("scene.toml"))?;
        Planet::new(&GPU, &wall::with_settings(scene, settings))
    }

    pub fn planet(&self, toml: &str, settings: &str) -> Planet {
        self.try_planet(toml, settings).unwrap()
    }
}

/// By column and row, from the top left.
pub fn pixels(size: [u32; 2], value: impl Fn(f64, f64) -> f64) -> impl Iterator<Item = f64> {
    (0..size[0] * size[1]).map(move |n| value((n % size[0]).into(), (n / size[0]).into()))
}

/// The surface's point over a place, in all its detail.
fn point(planet: &Planet, place: Place) -> DVec3 {
    planet.patch(place, 0.02, 0.01).unwrap().positions()[4]
}

pub fn height_m(planet: &Planet, place: Place) -> f64 {
    point(planet, place).length() - planet.scene().radius_m()
}

/// Metres east and north on the plane that touches Earth at `centre`.
pub fn beside(centre: Place, offset_m: impl Into<DVec2>) -> Place {
    Place::under(centre.axes() * offset_m.into().extend(EARTH_RADIUS_M))
}

/// The greatest rise over run between neighbours of a patch.
fn steepest(planet: &Planet, centre: Place, extent_m: f64, spacing_m: f64) -> f64 {
    let patch = planet.patch(centre, extent_m, spacing_m).unwrap();
    let (points, side) = (patch.positions(), patch.side());
    let pairs = (0..points.len() - side)
        .filter(|n| n % side + 1 < side)
        .flat_map(|n| [(n, n + 1), (n, n + side)]);
    let slope =
        |(a, b): (usize, usize)| (points[a].length() - points[b].length()).abs() / spacing_m;
    pairs.map(slope).inspect(|slope| assert!(slope.is_finite())).fold(0.0, f64::max)
}
