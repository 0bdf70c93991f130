//! Binary glTF 2.0. The mask is there twice: exactly as `_MASK`, and as `COLOR_1` for importers
//! that drop custom attributes.

use super::data::{Mesh, Notes, y_up};
use glam::Vec3;
use serde_json::json;
use std::io::{Result, Write};

const BYTE: u32 = 5121;
const SHORT: u32 = 5123;
const INT: u32 = 5125;
const FLOAT: u32 = 5126;
const VERTICES: u32 = 34962;
const INDICES: u32 = 34963;

pub fn write(out: &mut impl Write, mesh: &Mesh, notes: &Notes) -> Result<()> {
    let vertices = mesh.positions.len();
    let arrays = [
        ("VEC3", FLOAT, 12, vertices, VERTICES),
        ("VEC3", FLOAT, 12, vertices, VERTICES),
        ("VEC4", SHORT, 8, vertices, VERTICES),
        ("VEC4", BYTE, 4, vertices, VERTICES),
        ("SCALAR", FLOAT, 4, vertices, VERTICES),
        ("SCALAR", INT, 4, 3 * mesh.triangles.len(), INDICES),
    ];
    let (mut accessors, mut views, mut bytes) = (Vec::new(), Vec::new(), 0);
    for (view, (kind, component, each, count, target)) in arrays.into_iter().enumerate() {
        views.push(
            json!({"buffer": 0, "byteOffset": bytes, "byteLength": each * count, "target": target}),
        );
        accessors.push(json!({
            "bufferView": view, "type": kind, "componentType": component, "count": count,
            "normalized": kind == "VEC4",
        }));
        bytes += each * count;
    }
    let positions = mesh.positions.iter().copied().map(y_up);
    accessors[0]["min"] = json!(positions.clone().fold(Vec3::MAX, Vec3::min).to_array());
    accessors[0]["max"] = json!(positions.clone().fold(Vec3::MIN, Vec3::max).to_array());

    let attributes = json!({"POSITION": 0, "NORMAL": 1, "COLOR_0": 2, "COLOR_1": 3, "_MASK": 4});
    let mut text = json!({
        "asset": {"version": "2.0", "generator": concat!("Overhang ", env!("CARGO_PKG_VERSION"))},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"name": "terrain", "mesh": 0, "extras": notes}],
        "meshes": [{"name": "terrain", "primitives": [{"attributes": attributes, "indices": 5, "material": 0}]}],
        "materials": [{"name": "ground", "pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 0.9}}],
        "accessors": accessors,
        "bufferViews": views,
        "buffers": [{"byteLength": bytes}],
    })
    .to_string()
    .into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');

    let length = |bytes: usize| (bytes as u32).to_le_bytes();
    out.write_all([*b"glTF", length(2), length(28 + text.len() + bytes)].as_flattened())?;
    out.write_all([length(text.len()), *b"JSON"].as_flattened())?;
    out.write_all(&text)?;
    out.write_all([length(bytes), *b"BIN\0"].as_flattened())?;
    for vector in positions.chain(mesh.normals.iter().copied().map(y_up)) {
        out.write_all(bytemuck::bytes_of(&vector))?;
    }
    out.write_all(bytemuck::cast_slice(&mesh.colours))?;
    for grey in mesh.masks.iter().map(|mask| (mask * 255.0).round() as u8) {
        out.write_all(&[grey, grey, grey, 255])?;
    }
    out.write_all(bytemuck::cast_slice(&mesh.masks))?;
    out.write_all(bytemuck::cast_slice(&mesh.triangles))
}
