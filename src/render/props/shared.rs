//! What the shaders of props share with Rust.

use crate::gpu::{Declarations, Gpu, Shader, gpu_struct};
use crate::models::{CLUSTER_FACES, MODELS};
use crate::render::shared;
use crate::scatter::Stratum;
use crate::scene::Kind;
use glam::{Mat3A, UVec2, UVec3, Vec3, Vec4};

/// An impostor has a picture from each of these directions around its model, and each of these over it.
pub const IMPOSTOR_AZIMUTHS: u32 = 8;
pub const IMPOSTOR_ELEVATIONS: u32 = 4;
/// The side of its coarsest mip level. Each finer one is twice the last.
pub const LEAST_IMPOSTOR_SIDE: u32 = 3;
/// A prop is all impostor up to its impostor's own size on screen, and all mesh from this percentage of that.
pub const MESH_PERCENT: u32 = 130;
/// Workgroups along one axis of a dispatch.
pub const GROUPS_IN_ROW: u32 = 32_768;
pub const GROUP_THREADS: u32 = 128;
/// The impostors that a workgroup has room for.
pub const GROUP_SPRITES: u32 = 32;
/// The side of the tiles that meshes are drawn in.
pub const TILE_PX: u32 = 16;
/// A cluster is cut into at most this many strips of tiles each way, and knows the faces in each.
pub const CLUSTER_STRIPS: usize = 8;
/// Whether a face is a card, and whether its picture may have holes.
pub const CARD_BIT: u32 = 1 << 8;
pub const CUT_OUT_BIT: u32 = 1 << 9;
pub const STUFF_SHIFT: u32 = 10;

gpu_struct! {
    /// A site, as the rules for plants need it.
    struct PlantSite {
        from_eye_m: Vec3,
        altitude_m: f32,
        normal: Vec3,
        mask: f32,
        attributes: u32,
        water_depth_m: f32,
        /// Its stratum, and in the third bit whether that water is inland.
        facts: u32,
        key: u32,
        markings: u32,
        padding: [u32; 3],
    }

    /// What grows there.
    struct Sprout {
        kind: u32,
        /// 0 where nothing grows, and under 0 where snow buries the ground.
        size: f32,
        /// The square root of its leaves' colour, and its shelter by a forest.
        colour: u32,
    }

    struct PropInstance {
        /// From its tile's centre.
        position_m: Vec3,
        scale: f32,
        /// A quaternion, in signed 16-bit shares.
        rotation: UVec2,
        /// As a `Sprout` has it; for a boulder, the attributes of the ground under it.
        look: u32,
        /// From the lowest bit: 6 of its model, 2 of its stratum, and 8 at random. The last 16 are a
        /// float: the phase of the wind there, or for a boulder the depth of inland water.
        facts: u32,
    }

    /// A triangle, or the card with a fourth corner opposite its first.
    struct PropFace {
        /// With how far each flutters, in metres.
        corners_m: [Vec4; 3],
        /// Pairs of 16-bit floats.
        uvs: UVec3,
        /// From the lowest bit: 8 of its layer of the texture, `CARD_BIT`, `CUT_OUT_BIT`, and its `Stuff`.
        facts: u32,
        /// Signed bytes.
        normals: UVec3,
        padding: u32,
        /// The square root of each one's colour, and its openness.
        colours: UVec3,
        more_padding: u32,
    }

    struct PropModel {
        radius_m: f32,
        foot_m: f32,
        top_m: f32,
        size_m: f32,
        /// Of its impostor.
        first_texel: u32,
        side: u32,
        /// How far a gust moves its top, and how many times faster than a tree's.
        sway_m: f32,
        sway_rate: f32,
    }

    /// An instance, as it stands in this frame.
    struct Prop {
        planet_from_model: Mat3A,
        from_eye_m: Vec3,
        /// It is 0 past its stratum's reach.
        scale: f32,
        /// How far the wind has moved its top, in the model's axes, and the phase of that.
        sway_m: Vec3,
        phase: f32,
        /// As in `PropInstance`.
        look: u32,
        water_depth_m: f32,
        /// The share of its pixels that its mesh draws, and its impostor does not.
        mesh_share: f32,
        pixels_per_m: f32,
        model: PropModel,
    }

    /// Some faces of a prop, as they lie in the picture.
    struct PropCluster {
        /// Across and down: 16 bits of the first tile, and 16 of the last.
        spans: [u32; 2],
        /// The greatest 1 / w.
        per_m: f32,
        prop: u32,
        first_face: u32,
        /// Columns and then rows, each with a bit for each face.
        strips: [u32; 2 * CLUSTER_STRIPS],
    }

    /// Some faces of one prop, or the impostors of some props.
    struct PropJob {
        tile_from_eye_m: Vec3,
        /// The jobs before it take so many workgroups, or in the picture's meshes so many clusters.
        first_group: u32,
        instance: u32,
        first_face: u32,
        count: u32,
        /// Each has 2^the lowest byte threads. The rest is a shadow map, or an impostor's view.
        facts: u32,
    }
}

/// Compiles a file of `shaders/props`.
pub fn shader(gpu: &Gpu, path: &str) -> crate::Result<Shader> {
    Shader::new(gpu, &declarations(), path)
}

pub fn declarations() -> Declarations {
    let mut all = shared::declarations();
    all.structs.extend([
        PlantSite::layout(),
        Sprout::layout(),
        PropInstance::layout(),
        PropFace::layout(),
        PropModel::layout(),
        Prop::layout(),
        PropCluster::layout(),
        PropJob::layout(),
    ]);
    all.constants.extend([
        ("MODELS", MODELS as u32),
        ("IMPOSTOR_AZIMUTHS", IMPOSTOR_AZIMUTHS),
        ("IMPOSTOR_ELEVATIONS", IMPOSTOR_ELEVATIONS),
        ("LEAST_IMPOSTOR_SIDE", LEAST_IMPOSTOR_SIDE),
        ("MESH_PERCENT", MESH_PERCENT),
        ("GROUPS_IN_ROW", GROUPS_IN_ROW),
        ("GROUP_THREADS", GROUP_THREADS),
        ("GROUP_SPRITES", GROUP_SPRITES),
        ("TILE_PX", TILE_PX),
        ("CLUSTER_FACES", CLUSTER_FACES as u32),
        ("CLUSTER_STRIPS", CLUSTER_STRIPS as u32),
        ("STUFF_SHIFT", STUFF_SHIFT),
        ("CARD_BIT", CARD_BIT),
        ("CUT_OUT_BIT", CUT_OUT_BIT),
    ]);
    all.choices.extend([
        ("KIND_", Kind::NAMES),
        ("STRATUM_", Stratum::NAMES),
        ("PICTURE_", crate::models::Picture::NAMES),
    ]);
    all
}

impl PropInstance {
    pub fn model(&self) -> usize {
        (self.facts & 63) as usize
    }
}
