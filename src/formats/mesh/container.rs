//! A binary glTF 2.0 file of one mesh, put together an array at a time.

use bytemuck::Pod;
use glam::{Vec2, Vec3, Vec4};
use serde_json::{Value, json};
use std::io::{Result, Write};

const BYTE: u32 = 5121;
const SHORT: u32 = 5123;
const INT: u32 = 5125;
const FLOAT: u32 = 5126;
const VERTICES: u32 = 34962;
const INDICES: u32 = 34963;

/// What a vertex can hold. Whole numbers stand for shares from 0 to 1.
pub trait Attribute: Pod {
    const LAYOUT: (&str, u32);
}

macro_rules! attributes {
    ($($type:ty => $layout:expr,)*) => { $(impl Attribute for $type { const LAYOUT: (&str, u32) = $layout; })* };
}

attributes! {
    f32 => ("SCALAR", FLOAT),
    Vec2 => ("VEC2", FLOAT),
    Vec3 => ("VEC3", FLOAT),
    Vec4 => ("VEC4", FLOAT),
    [u16; 2] => ("VEC2", SHORT),
    [u16; 4] => ("VEC4", SHORT),
    [u8; 4] => ("VEC4", BYTE),
}

/// Each method that adds something returns the number to name it by.
#[derive(Default)]
pub struct Glb {
    binary: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
    images: Vec<Value>,
    materials: Vec<Value>,
    pub primitives: Vec<Value>,
}

fn add(list: &mut Vec<Value>, item: Value) -> usize {
    list.push(item);
    list.len() - 1
}

impl Glb {
    /// Also returns how many values there were.
    fn view<T: Pod>(&mut self, values: impl IntoIterator<Item = T>) -> (usize, usize) {
        let first = self.binary.len();
        values.into_iter().for_each(|value| self.binary.extend(bytemuck::bytes_of(&value)));
        let bytes = self.binary.len() - first;
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        let view = json!({"buffer": 0, "byteOffset": first, "byteLength": bytes});
        (add(&mut self.views, view), bytes / size_of::<T>())
    }

    fn accessor(
        &mut self,
        (view, count): (usize, usize),
        (kind, component): (&str, u32),
        target: u32,
    ) -> usize {
        self.views[view]["target"] = target.into();
        let normalized = target == VERTICES && component != FLOAT;
        let accessor = json!({"bufferView": view, "type": kind, "componentType": component, "count": count, "normalized": normalized});
        add(&mut self.accessors, accessor)
    }

    pub fn attribute<T: Attribute>(&mut self, values: impl IntoIterator<Item = T>) -> usize {
        let view = self.view(values);
        self.accessor(view, T::LAYOUT, VERTICES)
    }

    pub fn positions(&mut self, positions: impl Iterator<Item = Vec3> + Clone) -> usize {
        let index = self.attribute(positions.clone());
        self.accessors[index]["min"] =
            json!(positions.clone().fold(Vec3::MAX, Vec3::min).to_array());
        self.accessors[index]["max"] = json!(positions.fold(Vec3::MIN, Vec3::max).to_array());
        index
    }

    /// A second set of UVs whose U is the slope mask. Every engine keeps that, and flips only V.
    pub fn masks_as_uvs(&mut self, masks: &[f32]) -> usize {
        self.attribute(masks.iter().map(|mask| [(mask * 65535.0).round() as u16, 0]))
    }

    pub fn indices(&mut self, triangles: &[[u32; 3]]) -> usize {
        let view = self.view(triangles.as_flattened().iter().copied());
        self.accessor(view, ("SCALAR", INT), INDICES)
    }

    /// In 16 bits if they fit.
    pub fn compact_indices(&mut self, triangles: &[[u32; 3]]) -> usize {
        if triangles.as_flattened().iter().any(|&index| index >= u16::MAX.into()) {
            return self.indices(triangles);
        }
        let view = self.view(triangles.as_flattened().iter().map(|&index| index as u16));
        self.accessor(view, ("SCALAR", SHORT), INDICES)
    }

    /// A PNG or a JPEG, as a material names it.
    pub fn texture(&mut self, name: &str, file: &[u8]) -> Value {
        let (view, _) = self.view(file.iter().copied());
        let kind = if file.starts_with(b"\x89PNG") { "image/png" } else { "image/jpeg" };
        json!({"index": add(&mut self.images, json!({"name": name, "bufferView": view, "mimeType": kind}))})
    }

    pub fn material(&mut self, material: Value) -> usize {
        add(&mut self.materials, material)
    }

    /// `node` has the name, and any transform or extras.
    pub fn write(&self, out: &mut impl Write, mut node: Value) -> Result<()> {
        node["mesh"] = 0.into();
        let mut file = json!({
            "asset": {"version": "2.0", "generator": concat!("Overhang ", env!("CARGO_PKG_VERSION"))},
            "scene": 0,
            "scenes": [{"nodes": [0]}],
            "nodes": [node],
            "meshes": [{"name": node["name"], "primitives": self.primitives}],
            "accessors": self.accessors,
            "bufferViews": self.views,
            "buffers": [{"byteLength": self.binary.len()}],
        });
        let textures = (0..self.images.len()).map(|image| json!({"source": image})).collect();
        for (key, list) in
            [("materials", &self.materials), ("images", &self.images), ("textures", &textures)]
        {
            if !list.is_empty() {
                file[key] = json!(list);
            }
        }
        let mut text = file.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');

        let length = |bytes: usize| (bytes as u32).to_le_bytes();
        let whole = length(28 + text.len() + self.binary.len());
        out.write_all([*b"glTF", length(2), whole, length(text.len()), *b"JSON"].as_flattened())?;
        out.write_all(&text)?;
        out.write_all([length(self.binary.len()), *b"BIN\0"].as_flattened())?;
        out.write_all(&self.binary)
    }
}
