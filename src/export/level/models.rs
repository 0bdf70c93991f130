//! The meshes of plants and boulders, for a level's instances.

use crate::Result;
use crate::export::paint::SurfacePoint;
use crate::export::texels::TexelSource;
use crate::formats::mesh::{Glb, srgb, y_up};
use crate::formats::{jpeg, png};
use crate::models::{FOLIAGE_SIDE, Model, ModelVertex, Stuff, may_be_cut_out};
use crate::render::props::Planted;
use glam::{DVec3, Vec3};
use rustc_hash::FxHashMap;
use serde_json::json;

/// The twin of `LEAF_MEAN` in `props/instance.wgsl`.
const LEAF_MEAN: f32 = 0.36;
/// An engine's own lighting shades a crown's inside, so only this share of the model's is put in its colours.
const BAKED_SHADE: f32 = 0.4;
/// The bits of a surface's attributes that a loose stone sets: its convexity, and no debris.
const STONE_BITS: u32 = 0x1fff << 7;
const STONE: u32 = 126 << 7;
/// About that of a boulder's vertices.
const STONE_SPACING_M: f64 = 0.06;
const BARK_QUALITY: u8 = 85;

/// With +Y up, facing -Z. It is coloured as `sample` is in the picture. `pictures` are the finest level of the models' texture.
pub fn glb(source: TexelSource, sample: &Planted, name: &str, pictures: &[[u8; 4]]) -> Result<Glb> {
    let model = source.planet.surface().files.models.get(sample.prop.model);
    let stone =
        if model.kind.is_rock() { stone_colours(source, model, sample)? } else { Vec::new() };
    let [red, green, blue, _] =
        sample.look.to_le_bytes().map(|root| (f32::from(root) / 255.0).powi(2));
    let colour = |index: usize| {
        let ModelVertex { colour, stuff, openness, .. } = model.vertices[index];
        let tint =
            if stuff == Stuff::Leaf { Vec3::new(red, green, blue) / LEAF_MEAN } else { Vec3::ONE };
        let shaded = colour * tint * (1.0 - BAKED_SHADE * (1.0 - openness));
        match stone.get(index).filter(|_| stuff == Stuff::Rock) {
            Some(&painted) => painted,
            None => (shaded.extend(1.0) * 65535.0).to_array().map(|share| share as u16),
        }
    };
    let layer_of = |corners: &[u32; 3]| model.vertices[corners[0] as usize].layer;
    let (mut triangles, mut glb) = (model.triangles.clone(), Glb::default());
    triangles.sort_by_key(layer_of);
    for alike in triangles.chunk_by(|a, b| layer_of(a) == layer_of(b)) {
        let (mut used, mut known) = (Vec::new(), FxHashMap::default());
        let mut number = |index: u32| {
            *known.entry(index).or_insert_with(|| {
                used.push(index as usize);
                used.len() as u32 - 1
            })
        };
        let renumbered: Vec<_> = alike.iter().map(|corners| corners.map(&mut number)).collect();
        let vertices = used.iter().map(|&index| &model.vertices[index]);
        let attributes = json!({
            "POSITION": glb.positions(vertices.clone().map(|vertex| y_up(vertex.position))),
            "NORMAL": glb.attribute(vertices.clone().map(|vertex| y_up(vertex.normal.normalize_or(Vec3::Z)))),
            "TEXCOORD_0": glb.attribute(vertices.map(|vertex| vertex.uv)),
            "COLOR_0": glb.attribute(used.iter().map(|&index| colour(index))),
        });
        let layer = layer_of(&alike[0]);
        let (title, is_cut_out) = (format!("{name}_{layer}"), may_be_cut_out(layer));
        let picture = &pictures[usize::from(layer) * FOLIAGE_SIDE.pow(2)..][..FOLIAGE_SIDE.pow(2)];
        let texture = glb.texture(&title, &encoded(picture, is_cut_out)?);
        let material = glb.material(json!({
            "name": title,
            "pbrMetallicRoughness": {"baseColorTexture": texture, "metallicFactor": 0, "roughnessFactor": 0.85},
            "alphaMode": if is_cut_out { "MASK" } else { "OPAQUE" },
            "doubleSided": is_cut_out,
        }));
        let indices = glb.compact_indices(&renumbered);
        glb.primitives
            .push(json!({"attributes": attributes, "indices": indices, "material": material}));
    }
    Ok(glb)
}

fn stone_colours(source: TexelSource, model: &Model, sample: &Planted) -> Result<Vec<[u16; 4]>> {
    let Planted { prop, look, .. } = *sample;
    let describe = |vertex: &ModelVertex| {
        let turned = |vector: Vec3| -> DVec3 { prop.rotation * vector.as_dvec3() };
        let point = SurfacePoint {
            position: prop.position + turned(vertex.position * prop.scale),
            mask: 0.0,
            attributes: look & !STONE_BITS | STONE,
            markings: 0,
            inland_depth_m: f32::MIN,
        };
        source.painter.describe(
            &point,
            turned(vertex.normal),
            STONE_SPACING_M * f64::from(prop.scale),
        )
    };
    let described: Vec<_> = model.vertices.iter().map(describe).collect();
    Ok(source
        .painter
        .paint(source.planet, &described)?
        .iter()
        .map(|paint| paint.colour())
        .collect())
}

/// From the square roots of its colours.
fn encoded(picture: &[[u8; 4]], is_cut_out: bool) -> Result<Vec<u8>> {
    let side = FOLIAGE_SIDE as u32;
    let image = image::RgbaImage::from_fn(side, side, |x, y| {
        let roots = picture[(y * side + x) as usize];
        let [red, green, blue] =
            srgb(roots.map(|root| (u32::from(root).pow(2) * 257 / 255) as u16));
        [red, green, blue, roots[3]].into()
    });
    match is_cut_out {
        true => png::encode_rgba(&image),
        false => jpeg::encode(&image::DynamicImage::from(image).into_rgb8(), BARK_QUALITY),
    }
}
