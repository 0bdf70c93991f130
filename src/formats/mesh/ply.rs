//! Binary PLY.

use super::data::{Mesh, Notes, srgb};
use std::io::{Result, Write};

pub fn write(out: &mut impl Write, mesh: &Mesh, notes: &Notes) -> Result<()> {
    writeln!(out, "ply\nformat binary_little_endian 1.0")?;
    notes.iter().try_for_each(|(key, value)| writeln!(out, "comment {key} {value}"))?;
    writeln!(out, "element vertex {}", mesh.positions.len())?;
    for (kind, names) in
        [("float", "x y z nx ny nz"), ("uchar", "red green blue"), ("float", "mask")]
    {
        names.split(' ').try_for_each(|name| writeln!(out, "property {kind} {name}"))?;
    }
    writeln!(out, "element face {}", mesh.triangles.len())?;
    writeln!(out, "property list uchar uint vertex_indices\nend_header")?;

    for vertex in 0..mesh.positions.len() {
        out.write_all(bytemuck::bytes_of(&[mesh.positions[vertex], mesh.normals[vertex]]))?;
        out.write_all(&srgb(mesh.colours[vertex]))?;
        out.write_all(&mesh.masks[vertex].to_le_bytes())?;
    }
    mesh.triangles.iter().try_for_each(|triangle| {
        out.write_all(&[3])?;
        out.write_all(bytemuck::bytes_of(triangle))
    })
}
