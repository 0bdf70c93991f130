//! The files of each piece of wall: a textured mesh for each level of detail, and one to collide with.

use super::cliffs::{Cliffs, LODS};
use super::options::LevelOptions;
use super::outline::Outline;
use crate::export::texels::TexelSource;
use crate::export::textured::{Compression, OCCLUSION_REACH_M, Shaded, TEXTURE_SIDES, Textured};
use crate::formats::mesh::Glb;
use crate::meshing::{Openness, Sheet, Solid, openness};
use crate::progress::Progress;
use crate::sync::lock;
use crate::{Error, Result};
use glam::{UVec2, Vec2, Vec3};
use serde_json::json;
use std::sync::Mutex;

/// Of the finest level, with what the charts leave empty. The next has a quarter of them.
const TEXELS_PER_TRIANGLE: f32 = 56.0;
/// Unless more are asked for.
const USUAL_LARGEST_SIDE: u32 = 4096;
/// One texel in this many is measured for the typical error.
const SAMPLED_TEXELS: usize = 97;

/// The contents of a piece's files, in the order of `mesh_names`.
pub struct Piece {
    /// In the axes of its files.
    pub origin: Vec3,
    pub meshes: Vec<Glb>,
    pub weights: Vec<Vec<u8>>,
    pub triangles: [usize; LODS + 1],
    /// Of the finest level's textures: a texel's side, and what their width and height cover.
    pub texel_m: f32,
    pub texture_m: Vec2,
}

/// How far the true surface is from the finest mesh: at a sample of texels, and at the worst of all.
#[derive(Default)]
pub struct Errors {
    sampled_m: Vec<f32>,
    pub worst_m: f32,
}

impl Errors {
    pub fn percentile_m(&mut self, percent: usize) -> f32 {
        self.sampled_m.sort_by(f32::total_cmp);
        self.sampled_m.get(self.sampled_m.len() * percent / 100).copied().unwrap_or(0.0)
    }
}

/// Without their folder or extension: the levels of detail, and then the collision mesh.
pub fn mesh_names(options: &LevelOptions, piece: u32, across: u32) -> Vec<String> {
    let (engine, name) =
        (options.engine, options.engine.piece_name([piece % across, piece / across]));
    (0..LODS).map(|lod| engine.lod_name(&name, lod)).chain([engine.collision_name(&name)]).collect()
}

pub struct Baker<'a> {
    source: TexelSource<'a>,
    options: &'a LevelOptions,
    outline: &'a Outline,
    cliffs: &'a Cliffs,
    /// Of the finest level.
    pub solid: Solid,
    openness: Vec<Openness>,
    /// For each level. They are taken over all pieces, so that no seam shows.
    normals: Vec<Vec<Vec3>>,
    /// Of each piece.
    pub areas_m2: Vec<f32>,
    pub errors: Mutex<Errors>,
}

impl<'a> Baker<'a> {
    pub fn new(
        source: TexelSource<'a>,
        options: &'a LevelOptions,
        outline: &'a Outline,
        cliffs: &'a Cliffs,
    ) -> Self {
        let (finest, mut areas_m2) = (&cliffs.lods[0].0, Vec::new());
        for (&triangle, &piece) in finest.triangles.iter().zip(&finest.pieces) {
            areas_m2.resize(areas_m2.len().max(piece as usize + 1), 0.0);
            areas_m2[piece as usize] += finest.area_m2(triangle);
        }
        let solid = Solid::of(finest);
        let openness = openness(
            finest,
            &solid,
            OCCLUSION_REACH_M * source.planet.surface().cliff_scale as f32,
        );
        let normals = cliffs.lods.iter().map(|(sheet, _)| sheet.normals()).collect();
        Self {
            source,
            options,
            outline,
            cliffs,
            solid,
            openness,
            normals,
            areas_m2,
            errors: Mutex::default(),
        }
    }

    /// Sides that halve, for texels of about one size over the whole level.
    fn texture_size(&self, piece: u32, lod: usize) -> UVec2 {
        let share =
            self.areas_m2[piece as usize] / self.areas_m2.iter().copied().fold(0.0, f32::max);
        let usual = TEXELS_PER_TRIANGLE
            * self.cliffs.lods[0].0.triangles.len() as f32
            * self.areas_m2[piece as usize]
            / self.areas_m2.iter().sum::<f32>();
        let side = self.options.textures.unwrap_or(USUAL_LARGEST_SIDE);
        let texels =
            if self.options.textures.is_some() { share * side.pow(2) as f32 } else { usual };
        let halvings =
            (side.pow(2) as f32 / texels).log2().round().clamp(0.0, 24.0) as u32 + 2 * lod as u32;
        UVec2::new(side >> (halvings / 2), side >> halvings.div_ceil(2))
            .max(UVec2::splat(*TEXTURE_SIDES.start()))
    }

    pub fn piece(&self, piece: u32, names: &[String], progress: &Progress) -> Result<Piece> {
        let part_of = |sheet: &Sheet| {
            sheet.part((0..sheet.pieces.len()).filter(|&n| sheet.pieces[n] == piece))
        };
        let (collision, axes) =
            (part_of(&self.cliffs.collision).0, self.options.engine.gltf_axes());
        let positions = || collision.vertices.iter().map(|vertex| vertex.position);
        let origin = positions()
            .fold(Vec3::MAX, Vec3::min)
            .midpoint(positions().fold(Vec3::MIN, Vec3::max))
            .round();
        let mut files = Piece {
            origin: axes(origin),
            meshes: Vec::new(),
            weights: Vec::new(),
            triangles: [collision.triangles.len(); LODS + 1],
            texel_m: 0.0,
            texture_m: Vec2::ZERO,
        };
        for (lod, (whole, in_finest)) in self.cliffs.lods.iter().enumerate() {
            let (sheet, sources) = part_of(whole);
            let sources = || sources.iter().map(|&source| source as usize);
            let normals: Vec<_> = sources().map(|source| self.normals[lod][source]).collect();
            let openness: Vec<_> =
                sources().map(|source| self.openness[in_finest[source] as usize]).collect();
            let survey = |texels: &[_]| {
                if lod == 0 {
                    self.measure(texels)
                }
            };
            let mut size = self.texture_size(piece, lod);
            let mesh = loop {
                let shaded = Shaded { sheet: &sheet, normals: &normals, openness: &openness };
                match Textured::bake(self.source, shaded, size, &survey, progress) {
                    // The gaps between its charts would fill so small a picture.
                    Err(Error::Invalid(_))
                        if size.x < self.options.textures.unwrap_or(USUAL_LARGEST_SIDE) =>
                    {
                        size *= 2
                    }
                    outcome => break outcome?,
                }
            };
            files.meshes.push(mesh.glb(&names[lod], (axes, origin), Compression::Jpeg)?);
            files.weights.extend(
                self.options.weights.then(|| mesh.weights()).transpose()?.into_iter().flatten(),
            );
            files.triangles[lod] = sheet.triangles.len();
            if lod == 0 {
                (files.texel_m, files.texture_m) =
                    (mesh.texel_m(), size.as_vec2() * mesh.texel_m());
            }
        }
        let mut glb = Glb::default();
        let attributes =
            json!({"POSITION": glb.positions(positions().map(|position| axes(position - origin)))});
        let indices = glb.compact_indices(&collision.triangles);
        glb.primitives.push(json!({"attributes": attributes, "indices": indices}));
        files.meshes.push(glb);
        Ok(files)
    }

    /// Each is a texel's base, the true surface there, and the mesh there.
    fn measure(&self, texels: &[(Vec2, Vec3, Vec3)]) {
        let on_walls = || texels.iter().filter(|texel| self.outline.is_true_at(texel.0));
        let sampled: Vec<_> = on_walls()
            .step_by(SAMPLED_TEXELS)
            .map(|texel| self.solid.distance_m(texel.1))
            .collect();
        let mut worst_m = lock(&self.errors).worst_m;
        for &(_, surface, meshed) in on_walls() {
            // The mesh is no farther than its own point for this texel.
            if surface.distance(meshed) > worst_m {
                worst_m = worst_m.max(self.solid.distance_m(surface));
            }
        }
        let mut errors = lock(&self.errors);
        errors.sampled_m.extend(sampled);
        errors.worst_m = errors.worst_m.max(worst_m);
    }
}
