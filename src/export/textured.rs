//! A light mesh with the full surface baked into its textures.
//!
//! A texel shows the point that has the same place on the base. So nothing is projected, and no ray can miss.

use super::texels::{Spot, Texel, TexelSource, WALL_STRETCH};
use crate::formats::mesh::{Glb, srgb};
use crate::formats::{jpeg, png};
use crate::meshing::{Atlas, Openness, Sheet, Solid, Triangle, openness, tangents};
use crate::progress::Progress;
use crate::{Error, Result};
use glam::{IVec2, Mat2, Mat3, UVec2, Vec2, Vec3};
use image::RgbImage;
use rayon::prelude::*;
use serde_json::{Value, json};

pub const TEXTURE_SIDES: std::ops::RangeInclusive<u32> = 64..=8192;
/// Rock that is farther off than this occludes nothing, on a planet of full size.
pub const OCCLUSION_REACH_M: f32 = 30.0;
/// Charts' edges are drawn out this many texels, for filtering and the coarser mip levels.
const GUTTER_TEXELS: usize = 10;
/// A normal rises at least this much over the mesh's own tangent plane, since some engines keep only its x and y.
const LEAST_RISE: f32 = 0.08;
/// Charts are baked side by side, this many for each core.
const CHARTS_AT_ONCE: usize = 4;
/// Of base colour, normals, and occlusion with roughness.
const JPEG_QUALITIES: [u8; 3] = [84, 80, 72];

/// Base colour; normal; occlusion, roughness and slope mask; and the weights of six materials.
type Layers = [[u8; 3]; 5];

pub fn check_texture_side(side: u32) -> Result<()> {
    let (least, most) = TEXTURE_SIDES.into_inner();
    match TEXTURE_SIDES.contains(&side) {
        true => Ok(()),
        false => Err(Error::Invalid(format!(
            "a texture has {least} to {most} pixels a side, not {side}"
        ))),
    }
}

/// A sheet, with what its texels are shaded by at each vertex.
pub struct Shaded<'a> {
    pub sheet: &'a Sheet,
    pub normals: &'a [Vec3],
    pub openness: &'a [Openness],
}

#[derive(Clone, Copy, PartialEq)]
pub enum Compression {
    Lossless,
    Jpeg,
}

pub struct Textured {
    atlas: Atlas,
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    tangents: Vec<Vec3>,
    /// In rows from the bottom.
    texels: Vec<Option<Layers>>,
}

/// A texel's place on the mesh.
#[derive(Clone, Copy)]
struct Cover {
    triangle: Triangle,
    weights: Vec3,
}

impl Cover {
    fn blend<T: std::ops::Mul<f32, Output = T> + std::iter::Sum>(
        &self,
        of: impl Fn(usize) -> T,
    ) -> T {
        (0..3).map(|corner| of(self.triangle[corner] as usize) * self.weights[corner]).sum()
    }
}

impl Textured {
    /// `survey` is lent each chart's texels: their bases, the surface there, and the mesh there.
    pub fn bake(
        source: TexelSource,
        shaded: Shaded,
        size: UVec2,
        survey: &(impl Fn(&[(Vec2, Vec3, Vec3)]) + Sync),
        progress: &Progress,
    ) -> Result<Self> {
        let atlas = Atlas::new(shaded.sheet, size)?;
        let sources = || atlas.sources.iter().map(|&source| source as usize);
        let mut mesh = Self {
            positions: sources().map(|source| shaded.sheet.vertices[source].position).collect(),
            normals: sources().map(|source| shaded.normals[source]).collect(),
            tangents: tangents(shaded.sheet, shaded.normals, &atlas),
            texels: Vec::new(),
            atlas,
        };
        let mut texels = vec![None; size.element_product() as usize];
        for charts in mesh.atlas.charts.chunks(CHARTS_AT_ONCE * rayon::current_num_threads()) {
            let bake = |chart: &std::ops::Range<usize>| {
                mesh.bake_chart(source, &shaded, &mesh.atlas.triangles[chart.clone()], survey)
            };
            for (index, layers) in
                charts.par_iter().map(bake).collect::<Result<Vec<_>>>()?.into_iter().flatten()
            {
                texels[index] = Some(layers);
            }
            progress.step(charts.iter().map(ExactSizeIterator::len).sum())?;
        }
        fill_gutters(&mut texels, size.as_ivec2());
        mesh.texels = texels;
        Ok(mesh)
    }

    /// For a mesh that stands alone.
    pub fn of_sheet(source: TexelSource, sheet: &Sheet, side: u32) -> Result<Self> {
        let progress = Progress::new("baking textures", sheet.triangles.len());
        let reach_m = OCCLUSION_REACH_M * source.planet.surface().cliff_scale as f32;
        let (normals, openness) = (sheet.normals(), openness(sheet, &Solid::of(sheet), reach_m));
        let shaded = Shaded { sheet, normals: &normals, openness: &openness };
        Self::bake(source, shaded, UVec2::splat(side), &|_| {}, &progress)
    }

    pub fn texel_m(&self) -> f32 {
        self.atlas.texels_per_m.recip()
    }

    fn bake_chart(
        &self,
        source: TexelSource,
        shaded: &Shaded,
        triangles: &[Triangle],
        survey: &impl Fn(&[(Vec2, Vec3, Vec3)]),
    ) -> Result<Vec<(usize, Layers)>> {
        let (first, width, covers) = rasterise(&self.atlas.texels, triangles);
        let source_of = |vertex: usize| self.atlas.sources[vertex] as usize;
        let spot = |cover: Cover| Spot {
            base: cover.blend(|vertex| shaded.sheet.vertices[source_of(vertex)].base),
            overhead: cover.blend(|vertex| shaded.openness[source_of(vertex)].overhead),
        };
        let spots: Vec<_> = covers.iter().map(|cover| cover.map(spot)).collect();
        let texel_m = f64::from(self.texel_m());
        let texels = source.texels(&spots, width, [texel_m, texel_m / WALL_STRETCH])?;
        let covered =
            || covers.iter().enumerate().filter_map(|(index, cover)| Some((index, (*cover)?)));
        let pairs = spots.iter().flatten().zip(&texels).zip(covered());
        survey(&Vec::from_iter(pairs.map(|((spot, texel), (_, cover))| {
            (spot.base, texel.position, cover.blend(|vertex| self.positions[vertex]))
        })));
        let place = |((index, cover), texel): ((usize, Cover), &Texel)| {
            let at = first.as_usizevec2() + glam::USizeVec2::new(index % width, index / width);
            let ambient = cover.blend(|vertex| shaded.openness[source_of(vertex)].ambient);
            (at.y * self.atlas.size.x as usize + at.x, self.layers(cover, texel, ambient))
        };
        Ok(covered().zip(&texels).map(place).collect())
    }

    fn layers(&self, cover: Cover, texel: &Texel, ambient: f32) -> Layers {
        // Not normalised, as MikkTSpace has a shader use them.
        let [normal, tangent] =
            [&self.normals, &self.tangents].map(|all| cover.blend(|vertex| all[vertex]));
        let axes = Mat3::from_cols(tangent, normal.cross(tangent), normal);
        let local = (axes.inverse() * texel.normal).normalize_or(Vec3::Z);
        let local = local.with_z(local.z.max(LEAST_RISE)).normalize();
        let bytes = |shares: Vec3| (shares * 255.0).round().to_array().map(|share| share as u8);
        let [occlusion, _, mask] = bytes(Vec3::new(ambient * texel.unoccluded, 0.0, texel.mask));
        let [rock, scree, soil, grass, sand, snow, _road] = texel.paint.weights();
        [
            srgb(texel.paint.colour()),
            bytes(0.5 + 0.5 * local),
            [occlusion, texel.paint.roughness(), mask],
            [rock, scree, soil],
            [grass, sand, snow],
        ]
    }

    /// What no chart comes near is the mean of the rest, which the coarsest mip levels then keep.
    fn image(&self, layer: usize) -> RgbImage {
        let shown = || {
            self.texels
                .iter()
                .flatten()
                .map(|layers| glam::U64Vec3::from(layers[layer].map(u64::from)))
        };
        let mean = (shown().sum::<glam::U64Vec3>() / shown().count().max(1) as u64)
            .to_array()
            .map(|n| n as u8);
        let UVec2 { x: width, y: height } = self.atlas.size;
        RgbImage::from_fn(width, height, |x, y| {
            self.texels[((height - 1 - y) * width + x) as usize]
                .map_or(mean, |layers| layers[layer])
                .into()
        })
    }

    /// Two PNGs in the same UVs: rock, scree and soil, and then grass, sand and snow. What they leave is road.
    pub fn weights(&self) -> Result<[Vec<u8>; 2]> {
        Ok([png::encode_rgb(&self.image(3))?, png::encode_rgb(&self.image(4))?])
    }

    /// `axes` turns a vector into the file's, and positions are measured from `origin`.
    pub fn glb(
        &self,
        name: &str,
        (axes, origin): (fn(Vec3) -> Vec3, Vec3),
        compression: Compression,
    ) -> Result<Glb> {
        let encode = |layer: usize| match compression {
            Compression::Lossless => png::encode_rgb(&self.image(layer)),
            Compression::Jpeg => jpeg::encode(&self.image(layer), JPEG_QUALITIES[layer]),
        };
        let files = (0..3).into_par_iter().map(encode).collect::<Result<Vec<_>>>()?;
        let mut glb = Glb::default();
        let [colour, normal, packed]: [Value; 3] = std::array::from_fn(|layer| {
            glb.texture(&format!("{name}_{}", ["BaseColor", "Normal", "ORM"][layer]), &files[layer])
        });
        let material = glb.material(json!({
            "name": name,
            // With no metal, the blue of that picture is free for the mask.
            "pbrMetallicRoughness": {"baseColorTexture": colour, "metallicRoughnessTexture": packed, "metallicFactor": 0},
            "normalTexture": normal,
            "occlusionTexture": packed,
        }));
        let mask = |at: &Vec2| {
            let texel = self.texels[at.y as usize * self.atlas.size.x as usize + at.x as usize];
            texel.map_or(0.0, |layers| f32::from(layers[2][2]) / 255.0)
        };
        let attributes = json!({
            "POSITION": glb.positions(self.positions.iter().map(|&position| axes(position - origin))),
            "NORMAL": glb.attribute(self.normals.iter().copied().map(axes)),
            "TANGENT": glb.attribute(self.tangents.iter().map(|&tangent| axes(tangent).extend(1.0))),
            "TEXCOORD_0": glb.attribute(self.atlas.uvs()),
            "TEXCOORD_1": glb.masks_as_uvs(&Vec::from_iter(self.atlas.texels.iter().map(mask))),
        });
        let indices = glb.compact_indices(&self.atlas.triangles);
        glb.primitives
            .push(json!({"attributes": attributes, "indices": indices, "material": material}));
        Ok(glb)
    }
}

/// A chart's box of texels: its corner, its width, and what covers the middle of each.
fn rasterise(places: &[Vec2], triangles: &[Triangle]) -> (IVec2, usize, Vec<Option<Cover>>) {
    let bounds = |corners: &[u32]| {
        let all = || corners.iter().map(|&index| places[index as usize]);
        [all().fold(Vec2::MAX, Vec2::min), all().fold(Vec2::MIN, Vec2::max)].map(|at| at.as_ivec2())
    };
    let [first, last] = bounds(triangles.as_flattened());
    let size = last - first + 1;
    let index = |at: IVec2| ((at.y - first.y) * size.x + at.x - first.x) as usize;
    let mut covers = vec![None; size.element_product() as usize];
    for &triangle in triangles {
        let ([a, b, c], [low, high]) = (triangle.map(|n| places[n as usize]), bounds(&triangle));
        let to_weights = Mat2::from_cols(b - a, c - a).inverse();
        for at in (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| IVec2::new(x, y))) {
            let along = to_weights * (at.as_vec2() + 0.5 - a);
            let weights = Vec3::new(1.0 - along.element_sum(), along.x, along.y);
            if weights.cmpge(Vec3::splat(-1e-4)).all() {
                covers[index(at)] = Some(Cover { triangle, weights });
            }
        }
    }
    // A chart too thin to cover any still needs a colour.
    if let (true, Some(&triangle)) = (covers.iter().all(Option::is_none), triangles.first()) {
        covers[index(first + size / 2)] = Some(Cover { triangle, weights: Vec3::splat(1.0 / 3.0) });
    }
    (first, size.x as usize, covers)
}

/// Each empty texel near a chart takes the nearest one's values.
fn fill_gutters(texels: &mut [Option<Layers>], size: IVec2) {
    let beside = |index: u32| {
        let at = IVec2::new(index as i32 % size.x, index as i32 / size.x);
        let around = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|step| at + step);
        let inside =
            around.into_iter().filter(move |at| at.min_element() >= 0 && at.cmplt(size).all());
        inside.map(move |at| (at.y * size.x + at.x) as u32)
    };
    let is_edge = |&index: &u32| {
        texels[index as usize].is_some()
            && beside(index).any(|other| texels[other as usize].is_none())
    };
    let mut edge: Vec<_> = (0..texels.len() as u32).filter(is_edge).collect();
    for _ in 0..GUTTER_TEXELS {
        for index in std::mem::take(&mut edge) {
            for other in beside(index) {
                if texels[other as usize].is_none() {
                    texels[other as usize] = texels[index as usize];
                    edge.push(other);
                }
            }
        }
    }
}
