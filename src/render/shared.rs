//! What the drawing shaders share with Rust.

use crate::Result;
use crate::gpu::Declarations;
use crate::gpu::{Fixed3, Gpu, Shader, gpu_struct};
use crate::sphere::CHUNK_CELLS;
use crate::terrain::shared::{CACHE_COLUMNS, ChunkAnchor, MAX_CACHE_CHUNKS, PACKING};
use crate::textures::MATERIALS;
use glam::{Mat3A, UVec2, UVec3, UVec4, Vec2, Vec3, Vec4};

/// Nothing nearer is drawn. Reversed Z makes a near plane this close cost no precision.
pub const NEAR_M: f32 = 0.005;

/// The textures repeat at each of these many scales, from a hand's width to a continent.
pub const TEXTURE_SCALES: usize = 12;
pub const MACRO_OCTAVES: usize = 14;
pub const MACRO_PERIOD: u32 = 256;
/// The period of the stored noise, which must divide that one.
pub const MACRO_VOLUME_CELLS: u32 = 32;

pub const WAVE_TRAINS: usize = 28;
/// Along a side of a cube face, the samples of the ground that clouds keep over.
pub const GROUND_SAMPLES: u32 = 128;

/// Wind and ripples repeat after this long, so that an f32 holds their phase at any time.
pub const CLOCK_PERIOD_S: f64 = 1200.0;

/// The bit of `Material::maps` that stands its images upright.
pub const UPRIGHT_MAPS: u32 = 8;

pub const SUN_MAPS: usize = 16;
pub const OVERHEAD_MAPS: usize = 5;
/// A shadow map holds what lies up to this many of its half-widths toward the light.
pub const CASTER_REACH: u32 = 8;
/// Chunks along one axis of a dispatch.
pub const CASTERS_PER_LAYER: u32 = 32_768;

/// A visibility id's lowest bits name a triangle of a chunk, and the next ones the chunk's draw. The
/// five above those are 0 for terrain, and free to name other kinds of geometry.
pub const TRIANGLE_BITS: u32 = 11;
pub const DRAW_BITS: u32 = 16;
const _: () = assert!(
    2 * CHUNK_CELLS * CHUNK_CELLS <= 1 << TRIANGLE_BITS && MAX_CACHE_CHUNKS < 1 << DRAW_BITS
);
/// Occlusion looks this far around a pixel: a share of the focal length, up to so many pixels.
pub const OCCLUSION_REACH_PERCENT: u32 = 14;
pub const OCCLUSION_REACH_PX: u32 = 1024;

/// Hidden terrain is found in this many tiles along the picture's longer side.
pub const HIDING_TILES: u32 = 128;

/// Histograms have this many bins for each doubling, from 1 to 4,096.
pub const BINS_PER_DOUBLING: u32 = 32;
pub const HISTOGRAM_BINS: usize = 12 * BINS_PER_DOUBLING as usize;

gpu_struct! {
    /// A vertex of an exported mesh, as the materials need it.
    struct PaintedVertex {
        from_eye_m: Vec3,
        altitude_m: f32,
        normal: Vec3,
        mask: f32,
        attributes: u32,
        spacing_m: f32,
        /// Of a river or a lake over it, and 0 under a roof.
        inland_depth_m: f32,
        overhead: f32,
        markings: u32,
        padding: [u32; 3],
    }

    /// The materials there, in 16 bits for each number but 8 for each of their shares.
    struct Paint {
        albedo_and_roughness: UVec2,
        normal: UVec2,
        shares: UVec2,
    }

    struct Frame {
        eye: Fixed3,
        /// The rows of `local_from_planet`.
        local_axes: [Fixed3; 3],
        view_from_planet: Mat3A,
        /// Local is east, north and up at the eye.
        local_from_planet: Mat3A,
        local_from_view: Mat3A,
        /// The same for the frame before, whose history this one adds to.
        last_view_from_planet: Mat3A,
        /// For each scale, the eye's place within one repeat (xyz), and repeats in a metre (w).
        texture_origins: [Vec4; TEXTURE_SCALES],
        /// The same in cells of noise, within `MACRO_PERIOD` of them.
        macro_origins: [Vec4; MACRO_OCTAVES],
        /// The sun's, finest first, and from `SUN_MAPS` on the overhead ones.
        shadow_maps: [ShadowMap; SUN_MAPS + OVERHEAD_MAPS],
        sun_maps: Cascades,
        overhead_maps: Cascades,
        materials: [Material; MATERIALS],
        atmosphere: AtmosphereParams,
        sea: Sea,
        plants: PlantParams,
clouds: CloudParams,
/// As `wave_trains` gives them.
waves: [Vec4; WAVE_TRAINS],
        eye_up: Vec3,
        eye_radius_m: f32,
        sun: Vec3,
        eye_altitude_m: f32,
        eye_moved_m: Vec3,
        last_focal_px: f32,
        size: UVec2,
        /// How far the picture is moved: by this sample of anti-aliasing, and in a tile.
        shift_px: Vec2,
        sample: u32,
        /// This sample's weight against those before it.
        sample_share: f32,
        focal_px: f32,
        near_m: f32,
        radius_m: f32,
        relief_scale: f32,
        cliff_scale: f32,
        seed: u32,
        /// Which of the two visibility buffers are drawn.
        compute_raster: u32,
        hardware_raster: u32,
        material_projection: u32,
        /// Added to the mip level.
        texture_bias: f32,
        added_moisture: f32,
        snow_line_m: f32,
        banding: f32,
        exposure: f32,
        star_light: f32,
        veil: f32,
        /// How rugged distant slopes are drawn.
        erosion: f32,
        /// A bit for each material whose colour follows the rock that it is broken from.
        rock_coloured: u32,
        /// For each rock: its weathering, and the share of its bands that still lie level.
        rocks: [Vec4; crate::scene::ROCK_TYPES],
        padding: Vec2,
/// Whether other samples are blended with this one, so that a dither will be smoothed away.
is_one_of_many: u32,
/// The time, as an angle that turns once in `CLOCK_PERIOD_S`. All that moves goes by whole multiples of it.
        clock_rad: f32,
    }

    struct CloudParams {
        /// The ends of a line that is kept clear of them, from the eye.
        clearing_from_m: Vec3,
        base_m: f32,
        clearing_to_m: Vec3,
        thickness_m: f32,
        /// The cosine and sine of the turn that takes the planet's axes to theirs.
        drift: Vec2,
        /// Added to their field, to give the scene's cover.
        bias: f32,
        padding: f32,
    }

    struct PlantParams {
        conifer: Vec3,
        forest: f32,
        broadleaf: Vec3,
        tree_line_m: f32,
        shrub: Vec3,
        shrubs: f32,
        /// How far each stratum is drawn.
        reach_m: Vec3,
        wind: f32,
        /// From the eye, the point that the picture's props were listed from.
        listed_from_m: Vec3,
        /// 1 for an eye under a closed canopy.
        under_crowns: f32,
        /// How far blades of grass are drawn.
        blades_m: f32,
        padding_a: f32,
        padding_b: Vec2,
    }

    struct ShadowMap {
        /// Takes metres to texels, with z toward the light.
        from_planet: Mat3A,
        /// The eye's position, in texels.
        eye: Vec3,
        first: u32,
        side: u32,
        padding_a: u32,
        padding_b: Vec2,
    }

    /// Shadow maps that lie one inside the next.
    struct Cascades {
        /// The finest serves pixels this far from the eye, and each other 2^`ratio_log2` as far.
        range_m: f32,
        ratio_log2: f32,
        count: u32,
        padding: u32,
    }

    struct Material {
        dry_colour: Vec3,
        roughness: f32,
        wet_colour: Vec3,
        /// Its texture fades where one repeat is wider than this.
        largest_detail_m: f32,
        /// The origin of the material's own images, as in `texture_origins`.
        map_origin: Vec4,
/// The same for upright ones, from the sea-level point under the eye; and the eye's height in them.
upright_origin: Vec4,
        map_layer: u32,
        maps: u32,
        /// The octave of macro variation that is a few of those images wide.
        map_octave: u32,
        /// How much its colour wanders.
        variety: f32,
    }

    /// Coefficients are per metre, at the planet's radius.
    struct AtmosphereParams {
        rayleigh_scattering: Vec3,
        rayleigh_height_m: f32,
        mie_albedo: Vec3,
        mie_height_m: f32,
        ozone_absorption: Vec3,
        mie_extinction: f32,
        ozone_middle_m: f32,
        ozone_reach_m: f32,
        floor_m: f32,
        top_m: f32,
    }

    struct Sea {
        colour: Vec3,
        enabled: u32,
        clarity_m: f32,
        waves: f32,
        /// Whether the eye is under water.
        submerged: u32,
        /// Whether the land has a river network, and with it ice and the look of valleys from afar.
        has_rivers: u32,
        /// The centre of a disc that has no sea, from the eye, and its radius.
        dry_from_eye_m: Vec3,
        dry_radius_m: f32,
    }

    /// A chunk to draw, as the CPU names it.
    struct DrawItem {
        morph: Vec4,
        slot: u32,
        parent: u32,
        /// From the lowest bit: two of its quadrant, whether it is of the finest, and its level.
        facts: u32,
        map: u32,
    }

    /// One chunk of one frame.
    struct Draw {
        anchor_from_eye: Fixed3,
        /// The low bits of the anchor, in quanta.
        anchor_bits: UVec3,
        quantum_log2: i32,
        anchor_local_m: Vec3,
        level: u32,
        morph: Vec4,
        cache_texel: UVec2,
        /// The start of the quarter of the parent that this chunk covers.
        parent_texel: UVec2,
        /// The column and the row that lie on the parent's border.
        parent_border: UVec2,
        /// The shift from the parent's quanta to this chunk's.
        parent_shift: u32,
        finest: u32,
    }

    /// What a test for hidden chunks allows for.
    struct HidingLeeway {
        /// How far the eye may go, in any direction.
        moved_m: f32,
        /// Whether ground is about to come in at the picture's edges.
        is_flying: u32,
        /// This many chunks, from the first, get no leeway.
        exact_chunks: u32,
        padding: u32,
    }

    /// Each corner is its place (see `listed` in `render/raster_compute.wgsl`), and the triangle's id.
    struct LargeTriangle {
        corners: [UVec4; 3],
    }
}

/// Compiles a file of `shaders` that draws, with these declarations.
pub fn shader(gpu: &Gpu, path: &str) -> Result<Shader> {
    Shader::new(gpu, &declarations(), path)
}

pub fn declarations() -> Declarations {
    Declarations {
        structs: vec![
            Frame::layout(),
            PaintedVertex::layout(),
            Paint::layout(),
            ShadowMap::layout(),
            Cascades::layout(),
            Material::layout(),
            AtmosphereParams::layout(),
            Sea::layout(),
            PlantParams::layout(),
            CloudParams::layout(),
            ChunkAnchor::layout(),
            DrawItem::layout(),
            Draw::layout(),
            HidingLeeway::layout(),
            LargeTriangle::layout(),
        ],
        constants: PACKING
            .into_iter()
            .chain([
                ("TEXTURE_SCALES", TEXTURE_SCALES as u32),
                ("MACRO_OCTAVES", MACRO_OCTAVES as u32),
                ("MACRO_PERIOD", MACRO_PERIOD),
                ("UPRIGHT_MAPS", UPRIGHT_MAPS),
                ("MACRO_VOLUME_CELLS", MACRO_VOLUME_CELLS),
                ("CHUNK_CELLS", CHUNK_CELLS),
                ("CACHE_COLUMNS", CACHE_COLUMNS),
                ("MATERIALS", MATERIALS as u32),
                ("SUN_MAPS", SUN_MAPS as u32),
                ("CASTER_REACH", CASTER_REACH),
                ("TRIANGLE_BITS", TRIANGLE_BITS),
                ("DRAW_BITS", DRAW_BITS),
                ("OCCLUSION_REACH_PERCENT", OCCLUSION_REACH_PERCENT),
                ("OCCLUSION_REACH_PX", OCCLUSION_REACH_PX),
                ("CASTERS_PER_LAYER", CASTERS_PER_LAYER),
                ("HIDING_TILES", HIDING_TILES),
                ("WAVE_TRAINS", WAVE_TRAINS as u32),
                ("GROUND_SAMPLES", GROUND_SAMPLES),
                ("BINS_PER_DOUBLING", BINS_PER_DOUBLING),
                ("HISTOGRAM_BINS", HISTOGRAM_BINS as u32),
            ])
            .collect(),
        choices: vec![("LAYER_", crate::Layer::NAMES)],
    }
}
