//! Meshes and baked images. `tests/other_programs` has Blender and the glTF validator read them.

mod bake;
mod level;
mod meshes;
pub mod read;
mod textures;
mod walls;

use crate::own_terrain::Files;
use crate::program::*;
use crate::support::*;
use overhang::glam::{DVec2, DVec3};
use read::Mesh;

fn at_wall() -> String {
    format!("--at {},{}", wall::foot().lat_deg(), wall::foot().lon_deg())
}

/// With the analytic wall as `scene.toml`.
fn wall_files() -> Files {
    let files = Files::new();
    wall::copy_to(files.0.path());
    files
}

fn export(files: &Files, arguments: &str) -> Mesh {
    succeed(files.0.path(), &format!("export -o mesh.glb {arguments}"));
    read::glb(&files.path("mesh.glb"))
}

fn greatest_distance_m(a: &[DVec3], b: &[DVec3]) -> f64 {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| a.distance(*b)).fold(0.0, f64::max)
}

/// A mesa with a wall of 70 degrees, in 41 x 33 pixels of 8 m.
fn mesa_m(x: f64, y: f64) -> f64 {
    700.0 + 0.5 * x + 40.0 * ((9.0 - (x - 19.0).hypot(y - 15.0)) / 1.8).tanh()
}

fn mesa() -> Files {
    let files = wall_files();
    files.floats("mesa.r32", [41, 33], mesa_m);
    let keys = "size = [41, 33]\nscale_m = 1\ncrs = 'EPSG:32612'\nbounds = [300000, 4000000, 300328, 4000264]";
    files.write(
        "mesa.toml",
        format!("displacement.strength = 0.4\n[[elevation]]\nfile = 'mesa.r32'\n{keys}"),
    );
    files
}
