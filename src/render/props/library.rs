//! The models on the GPU, each with its impostor: small pictures of it from all around, with depth and normals.

use super::jobs::JobList;
use super::shared::{
    self, CARD_BIT, CUT_OUT_BIT, IMPOSTOR_AZIMUTHS, IMPOSTOR_ELEVATIONS, LEAST_IMPOSTOR_SIDE,
    PropFace, PropJob, PropModel, STUFF_SHIFT,
};
use crate::Result;
use crate::gpu::{Binding, Buffer, Gpu, Kernel, Texture, Variant};
use crate::models::{FOLIAGE_SIDE, Face, MODELS, ModelVertex, Models, may_be_cut_out};
use crate::scene::Kind;
use crate::textures::to_bytes;
use half::f16;
use std::sync::Arc;
use wgpu::{BindingResource, BufferUsages};

const VIEWS: u32 = IMPOSTOR_AZIMUTHS * IMPOSTOR_ELEVATIONS;
/// The override that says what the rasteriser draws into.
pub const PICTURE: (&str, u32) = ("TARGET", 0);
pub const SHADOW_MAP: (&str, u32) = ("TARGET", 1);
const IMPOSTOR: (&str, u32) = ("TARGET", 2);

/// The words of a picture that props are drawn into; see `props/fragment.wgsl`.
pub struct Fragments(pub [Buffer; 3]);

impl Fragments {
    pub fn new(gpu: &Gpu, pixels: usize) -> Self {
        Self([(); 3].map(|()| gpu.buffer::<u32>("prop fragments", pixels, BufferUsages::STORAGE)))
    }

    pub fn bindings(words: [&Buffer; 3]) -> [Binding<'_>; 3] {
        [0, 1, 2].map(|n| (["first_words", "second_words", "third_words"][n], words[n].binding()))
    }
}

/// What draws meshes into shadow maps and impostors, and packs the latter.
#[derive(Clone)]
pub struct MeshKernels {
    pub draw: Kernel,
    pack: Kernel,
}

impl MeshKernels {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self {
            draw: shared::shader(gpu, "props/meshes.wgsl")?.kernel("draw_meshes"),
            pack: shared::shader(gpu, "props/pack_impostor.wgsl")?.kernel("pack_impostor"),
        })
    }

    /// Those that make an impostor.
    pub fn variants(&self) -> [Variant; 2] {
        [self.draw.variant(&[IMPOSTOR]), self.pack.variant(&[])]
    }
}

pub struct ModelLibrary {
    kernels: MeshKernels,
    /// Of a tree's impostor.
    pub side: u32,
    pub meshes: Arc<Models>,
    pub models: [PropModel; MODELS],
    pub first_faces: [u32; MODELS],
    /// A bit for each model that has been added. Only those that are seen are.
    held: u64,
    /// Of their impostors.
    texels: u32,
    faces: Vec<PropFace>,
    buffers: [Buffer; 3],
    foliage: Texture,
    sampler: wgpu::Sampler,
}

impl ModelLibrary {
    pub fn new(gpu: &Gpu, kernels: MeshKernels, meshes: Arc<Models>, side: u32) -> Self {
        let levels = &meshes.texture_levels();
        let size = [FOLIAGE_SIDE, FOLIAGE_SIDE, levels[0].len() / FOLIAGE_SIDE.pow(2)];
        Self {
            kernels,
            side,
            meshes,
            models: [PropModel::default(); MODELS],
            texels: 0,
            first_faces: [0; MODELS],
            held: 0,
            faces: Vec::new(),
            buffers: [
                gpu.buffer::<PropModel>("models", MODELS, BufferUsages::UNIFORM),
                gpu.buffer::<PropFace>("model faces", 1, BufferUsages::STORAGE),
                gpu.buffer::<[u32; 2]>("impostors", 1, BufferUsages::STORAGE),
            ],
            foliage: gpu.upload(
                "foliage",
                size.map(|n| n as u32),
                wgpu::TextureFormat::Rgba8Unorm,
                levels,
            ),
            sampler: gpu.linear_sampler(wgpu::AddressMode::Repeat),
        }
    }

    pub fn bindings(&self) -> Vec<Binding<'_>> {
        let names = ["models", "faces", "impostors"];
        let textures = [
            ("foliage", self.foliage.binding()),
            ("foliage_sampler", BindingResource::Sampler(&self.sampler)),
        ];
        names.into_iter().zip(self.buffers.iter().map(Buffer::binding)).chain(textures).collect()
    }

    /// Adds those that it lacks of the models that have a bit, and submits the work of their impostors.
    /// The shader names the frame's uniforms and the instances, which `unread` stands in for.
    pub fn add(&mut self, gpu: &Gpu, models: u64, unread: &[Binding]) -> Result<()> {
        let new = models & !self.held;
        if new == 0 {
            return Ok(());
        }
        members(new).for_each(|index| self.describe(index));
        let [described, faces, impostors] = &mut self.buffers;
        gpu.grow::<[u32; 2]>(impostors, self.texels as usize)?;
        gpu.make_room::<PropFace>(faces, self.faces.len());
        gpu.write(described, &self.models);
        gpu.write(faces, &self.faces);
        self.held |= new;
        members(new).try_for_each(|index| self.make_impostor(gpu, index, unread))
    }

    fn describe(&mut self, index: usize) {
        let (grown, kind) = (self.meshes.get(index), self.meshes.kind(index));
        let [foot_m, top_m] = grown.heights_m;
        // Tall things are stiff for their height, and slow.
        let (sway, sway_rate) = match kind {
            _ if kind.is_rock() => (0.0, 0.0),
            Kind::Litter | Kind::Needles | Kind::Log => (0.0, 0.0),
            Kind::DeadTree => (0.002, 1.0),
            Kind::DryShrub | Kind::Bush | Kind::Fern => (0.03, 2.0),
            Kind::Grass | Kind::Flowers => (0.13, 2.0),
            _ => (0.012, 1.0),
        };
        let (radius_m, size_m, sway_m) = (grown.radius_m, grown.size_m(), sway * top_m);
        let (first_texel, side) =
            (self.texels, if kind.is_low() { self.side.min(48) } else { self.side });
        self.models[index] =
            PropModel { radius_m, foot_m, top_m, size_m, first_texel, side, sway_m, sway_rate };
        self.texels += impostor_texels(side);
        self.first_faces[index] = self.faces.len() as u32;
        self.faces.extend(grown.faces.iter().map(|face| packed(face, &grown.vertices)));
    }

    fn make_impostor(&self, gpu: &Gpu, index: usize, unread: &[Binding]) -> Result<()> {
        let PropModel { side, size_m, .. } = self.models[index];
        let (mut jobs, fragments) =
            (JobList::of_faces(gpu), Fragments::new(gpu, (VIEWS * side * side) as usize));
        let (instance, first_face) = (index as u32, self.first_faces[index]);
        for view in 0..VIEWS {
            let job = PropJob { instance, first_face, ..PropJob::default() };
            jobs.push_parts(job, self.meshes.get(index), view, side as f32 / size_m);
        }
        jobs.upload(gpu);
        let Some((jobs, workgroups)) = jobs.dispatch() else { return Ok(()) };
        let bindings =
            [&[jobs][..], &Fragments::bindings(fragments.0.each_ref()), &self.bindings(), unread];
        self.kernels.draw.submit(&[IMPOSTOR], &bindings, workgroups)?;
        self.kernels.pack.submit(
            &[],
            &bindings,
            [impostor_texels(side).div_ceil(shared::GROUP_THREADS), 1, 1],
        )
    }
}

fn members(models: u64) -> impl Iterator<Item = usize> {
    (0..MODELS).filter(move |index| models >> index & 1 == 1)
}

/// With all its mip levels, coarsest first. The twin of `texels_before` in `props/impostor.wgsl`.
fn impostor_texels(side: u32) -> u32 {
    VIEWS * (4 * side * side - LEAST_IMPOSTOR_SIDE.pow(2)) / 3
}

fn packed(face: &Face, vertices: &[ModelVertex]) -> PropFace {
    let corners = face.corners.map(|index| &vertices[index as usize]);
    let words = |word: fn(&ModelVertex) -> u32| corners.map(word).into();
    let ModelVertex { layer, stuff, .. } = *corners[0];
    PropFace {
        corners_m: corners.map(|one| one.position.extend(one.flutter_m)),
        uvs: words(|one| bytemuck::cast(one.uv.to_array().map(f16::from_f32))),
        facts: u32::from(layer)
            + u32::from(face.is_card) * CARD_BIT
            + u32::from(may_be_cut_out(layer)) * CUT_OUT_BIT
            + ((stuff as u32) << STUFF_SHIFT),
        normals: words(|one| {
            bytemuck::cast(one.normal.extend(0.0).to_array().map(|n| (n * 127.0).round() as i8))
        }),
        colours: words(|one| {
            u32::from_le_bytes(to_bytes(one.colour.map(f32::sqrt).extend(one.openness)))
        }),
        ..PropFace::default()
    }
}
