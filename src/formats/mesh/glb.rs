//! A mesh with vertex colours as binary glTF. Importers keep different things, so the mask is there three
//! times: exactly as `_MASK`, as `COLOR_1`, and in the second UVs.

use super::container::Glb;
use super::data::{Mesh, Notes, y_up};
use serde_json::json;
use std::io::{Result, Write};

pub fn write(out: &mut impl Write, mesh: &Mesh, notes: &Notes) -> Result<()> {
    let mut glb = Glb::default();
    let greys = mesh.masks.iter().map(|mask| (mask * 255.0).round() as u8);
    let masks = glb.masks_as_uvs(&mesh.masks);
    let attributes = json!({
        "POSITION": glb.positions(mesh.positions.iter().copied().map(y_up)),
        "NORMAL": glb.attribute(mesh.normals.iter().copied().map(y_up)),
        "COLOR_0": glb.attribute(mesh.colours.iter().copied()),
        "COLOR_1": glb.attribute(greys.map(|grey| [grey, grey, grey, 255])),
        "_MASK": glb.attribute(mesh.masks.iter().copied()),
        // There can be no second set without a first.
        "TEXCOORD_0": masks,
        "TEXCOORD_1": masks,
    });
    let ground = json!({"name": "ground", "pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 0.9}});
    let (indices, material) = (glb.indices(&mesh.triangles), glb.material(ground));
    glb.primitives
        .push(json!({"attributes": attributes, "indices": indices, "material": material}));
    glb.write(out, json!({"name": "terrain", "extras": notes}))
}
