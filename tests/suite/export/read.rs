//! Reading back what the program wrote.

use overhang::glam::{DVec3, Vec3};
use serde_json::Value;
use std::path::Path;

/// With +Z up and +Y north.
pub struct Mesh {
    pub positions: Vec<DVec3>,
    pub normals: Vec<DVec3>,
    pub colours: Vec<[u16; 4]>,
    pub masks: Vec<f32>,
    pub triangles: Vec<[u32; 3]>,
    pub notes: Value,
}

impl Mesh {
    pub fn corners(&self, triangle: &[u32; 3]) -> [DVec3; 3] {
        triangle.map(|index| self.positions[index as usize])
    }

    /// The edges that no other triangle runs back along.
    pub fn open_edges(&self) -> Vec<[u32; 2]> {
        let edges = self.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
        let all: rustc_hash::FxHashSet<_> = edges.clone().collect();
        assert_eq!(all.len(), 3 * self.triangles.len());
        edges.filter(|&[a, b]| !all.contains(&[b, a])).collect()
    }
}

pub fn glb(path: &Path) -> Mesh {
    let bytes = std::fs::read(path).unwrap();
    let length = u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
    let json: Value = serde_json::from_slice(&bytes[20..20 + length]).unwrap();
    let primitive = &json["meshes"][0]["primitives"][0];
    let array = |accessor: &Value| {
        let view = &json["accessors"][accessor.as_u64().unwrap() as usize]["bufferView"];
        let view = &json["bufferViews"][view.as_u64().unwrap() as usize];
        let [start, count] =
            ["byteOffset", "byteLength"].map(|key| view[key].as_u64().unwrap() as usize);
        &bytes[28 + length + start..][..count]
    };
    let attribute = |name: &str| array(&primitive["attributes"][name]);
    let vectors = |name| {
        let y_up = bytemuck::pod_collect_to_vec::<u8, Vec3>(attribute(name)).into_iter();
        y_up.map(|v| Vec3::new(v.x, -v.z, v.y).as_dvec3()).collect()
    };
    Mesh {
        positions: vectors("POSITION"),
        normals: vectors("NORMAL"),
        colours: bytemuck::pod_collect_to_vec(attribute("COLOR_0")),
        masks: bytemuck::pod_collect_to_vec(attribute("_MASK")),
        triangles: bytemuck::pod_collect_to_vec(array(&primitive["indices"])),
        notes: json["nodes"][0]["extras"].clone(),
    }
}

/// Its channels in the order of their names, each in rows from the top.
pub fn exr(path: &Path) -> Vec<Vec<f32>> {
    let layer = exr::prelude::read_first_flat_layer_from_file(path).unwrap().layer_data;
    layer.channel_data.list.iter().map(|one| one.sample_data.values_as_f32().collect()).collect()
}

pub fn json(path: &Path) -> Value {
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}
