//! Wavefront OBJ, with colours after each position. It has no attributes of one's own, so the mask
//! is the first texture coordinate.

use super::data::{Mesh, Notes, srgb, y_up};
use glam::Vec3;
use std::io::{Result, Write};

pub fn write(out: &mut impl Write, mesh: &Mesh, notes: &Notes) -> Result<()> {
    notes.iter().try_for_each(|(key, value)| writeln!(out, "# {key} {value}"))?;
    writeln!(out, "o terrain")?;
    for (&position, &colour) in mesh.positions.iter().zip(&mesh.colours) {
        let Vec3 { x, y, z } = y_up(position);
        let [red, green, blue] = srgb(colour).map(|byte| rounded(f32::from(byte) / 255.0));
        writeln!(out, "v {x} {y} {z} {red} {green} {blue}")?;
    }
    for normal in &mesh.normals {
        let [x, y, z] = y_up(*normal).to_array().map(rounded);
        writeln!(out, "vn {x} {y} {z}")?;
    }
    mesh.masks.iter().try_for_each(|&mask| writeln!(out, "vt {} 0", rounded(mask)))?;
    mesh.triangles.iter().try_for_each(|triangle| {
        let [a, b, c] = triangle.map(|index| index + 1);
        writeln!(out, "f {a}/{a}/{a} {b}/{b}/{b} {c}/{c}/{c}")
    })
}

/// Several times quicker than formatting to a precision.
fn rounded(value: f32) -> f32 {
    (value * 1e4).round() / 1e4
}
