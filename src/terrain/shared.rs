//! What the generating shaders share with Rust.

use crate::edits::shared as edits;
use crate::gpu::Declarations;
use crate::gpu::{Fixed3, gpu_struct};
use crate::scene::ROCK_TYPES;
use crate::sphere::{CHUNK_CELLS, CHUNK_VERTICES};
use glam::{IVec2, IVec4, UVec2, UVec4, Vec2, Vec3, Vec4};

pub const GROUP_SIZE: u32 = 64;
/// Samples along a grid's side: its vertices, and one more each way for normals.
pub const APRON_SIDE: u32 = CHUNK_VERTICES + 2;
pub const SAMPLES_PER_GRID: usize = (APRON_SIDE * APRON_SIDE) as usize;
/// In place of a job's first window, when it has none.
pub const NO_WINDOWS: u32 = i32::MAX as u32;
/// Each scale of wall is a quarter of the last, so the ground's lattice is the second one's guide.
pub const SCALE_RATIO_LOG2: u32 = 2;
/// How far each way a wall's height is measured, in halves of its guide's cells.
pub const TALLNESS_HALF_CELLS: u32 = 5;
/// How far from a vertex displacement reads the ground's lattice.
pub const GROUND_REACH_CELLS: u32 = 4;
pub const OWN_VERTICES: u32 = 6;
/// In place of where a job's own points start, when it is a flat grid.
pub const NO_POINTS: u32 = i32::MAX as u32;
/// The area that drains through a point is stored as a logarithm with this range, of which so much is under 1 km².
pub const AREA_DOUBLINGS: u32 = 38;
pub const AREA_DOUBLINGS_UNDER_KM2: u32 = 12;
/// Where a vertex's attributes hold its rock, and the steps from one type to the next.
pub const ROCK_SHIFT: u32 = 26;
pub const ROCK_STEPS: u32 = 15;
/// The constants of `shaders/common`, which the drawing shaders need too.
pub const PACKING: [(&str, u32); 4] = [
    ("AREA_DOUBLINGS", AREA_DOUBLINGS),
    ("AREA_DOUBLINGS_UNDER_KM2", AREA_DOUBLINGS_UNDER_KM2),
    ("ROCK_SHIFT", ROCK_SHIFT),
    ("ROCK_STEPS", ROCK_STEPS),
];
/// Chunks in a row of the vertex cache.
pub const CACHE_COLUMNS: u32 = 128;
/// The most workgroups along one axis of a dispatch.
pub const MAX_CACHE_CHUNKS: u32 = u16::MAX as u32;
/// Texels along a side of each layer of a pool.
pub const POOL_SIDE: u32 = 2048;
/// Indices of overlays. The maps of the three layers come first.
pub const PROTECTION: u32 = 3;
pub const FIRST_ELEVATION: u32 = 4;
pub const FIRST_MASK: u32 = FIRST_ELEVATION + crate::scene::MAX_ELEVATION_FILES as u32;
pub const MAX_OVERLAYS: u32 = FIRST_MASK + crate::scene::edits::MAX_MASKS as u32;
/// Workgroups in a row of the texture that lists those that run edits.
pub const EDIT_GROUP_COLUMNS: u32 = 256;
/// Pixels this large hide whole ridges and valleys; smaller ones hide gullies and the steps in a slope.
pub const COARSE_PIXEL_M: u32 = 200;
/// Procedural relief returns over this much of a file's skirt, while its level follows slowly.
pub const RELIEF_RETURN_PERCENT: u32 = 22;
/// The bits for a column or a row in the key of a model's page. With its level, an f32 holds that exactly.
pub const PAGE_KEY_BITS: u32 = 10;
/// What a layer has in place of the index of a tiled map.
pub const PLACED_MAP: u32 = 3;
pub const NO_MAP: u32 = 4;

gpu_struct! {
    /// One displacement layer, with the planet's scale and the strength applied.
    struct LayerParams {
        first_octave_m: f32,
        wavelength_m: f32,
        /// Wavelengths in one noise tile.
        cells: u32,
        octaves: u32,
        roughness: f32,
        strata: f32,
        /// 0.2 over the square of the `ledges` setting: the width of a step's edge.
        softness: f32,
        seed: u32,
        map: u32,
        padding: u32,
        more_padding: UVec2,
    }

    /// One kind of rock's settings.
    struct RockParams {
        bed_thickness: f32,
        /// Rise over run.
        dip: f32,
        block_size: f32,
        weathering: f32,
        undercut: f32,
        padding: u32,
        more_padding: UVec2,
    }

    /// An image in a pool.
    struct Image {
        size: UVec2,
        /// 1 along each axis that repeats.
        wraps: UVec2,
        first: u32,
        channels: u32,
        levels: u32,
        padding: u32,
    }

    /// An image of the user's, and how it lies on the planet. See `Chart` and `Rim`.
    struct Overlay {
        origin: Fixed3,
        to_column: Fixed3,
        to_row: Fixed3,
        /// The pixel at the middle of the warp's cells, and the pixels in each step from there.
        middle: Fixed3,
        per_column: Fixed3,
        per_row: Fixed3,
        centre: Fixed3,
        image: Image,
        /// The grid that corrects for a projection. It has no channels if there is none.
        warp: Image,
        /// The least column and row, and the greatest.
        edges: Vec4,
        /// The direction of the image's rows, at its centre.
        right: Vec3,
        by_longitude: u32,
        pixel_m: Vec2,
        /// The rows that lie on a pole, and the heights there.
        pole_rows: Vec2,
        poles_m: Vec2,
        /// Copies of a tiled map in one noise tile.
        repeats: UVec2,
        half_cells: f32,
        /// The distance from the centre to a corner.
        reach_m: f32,
        skirt_m: f32,
        seam_m: f32,
        /// The mean of a file's edge, the altitude of a baked map's grid, or how far an upright map is slid up.
        level_m: f32,
        relief_m: f32,
        /// Its pixel, rounded so that neighbouring tiles get the same detail.
        detail_m: f32,
        is_fine: u32,
        scale_m: f32,
        strength: f32,
        space: u32,
        upright: u32,
        /// Whether no sea is drawn on it or near it.
        is_dry: u32,
        /// The first level of the river network that follows it, if it is coarse, or else 0.
        drainage_level: u32,
        more_padding: UVec2,
    }

    /// How a model's grid lies on the planet.
    struct ModelChart {
        centre: Fixed3,
        /// Samples in each metre along the planet's axes.
        to_column: Fixed3,
        to_row: Fixed3,
        size: Vec2,
        skirt: f32,
        padding: u32,
    }

    /// Everything that decides the surface, but for the pipeline's constants.
    struct SurfaceParams {
        sixteenth_radius_squared: Fixed3,
        /// 2^24 over the radius, so that the fraction keeps its bits.
        per_radius: Fixed3,
        /// 2^24 over the tile length.
        per_tile: Fixed3,
        model: ModelChart,
        layers: [LayerParams; 3],
        rocks: [RockParams; ROCK_TYPES],
        /// The place of the planet's one rock among those, or -1 for `auto`.
        rock: f32,
        /// The wavelength and the first octave of a layer under which rock has the sizes that its shader states.
        usual_wavelength_m: f32,
        usual_first_octave_m: f32,
        /// Multiplies the count of a loop that lavapipe would otherwise unroll, and then run on flats too.
        one: u32,
        /// How many sizes of wall are displaced.
        wall_scales: u32,
        /// As rise over run.
        mask_start_slope: f32,
        /// The share of a field's slide along a wall that the fold guard takes out.
        held_from_sliding: f32,
        padding: u32,
        radius_m: f32,
        seed: u32,
        tile_m: u32,
        tile_lift_m: u32,
        face_blend_m: f32,
        guide_reach_m: f32,
        guard_steps: u32,
        mask_start_cos: f32,
        mask_per_cos: f32,
        continent_cells_per_m: f32,
        land_share: f32,
        ocean_depth_m: f32,
        mountain_cells_per_m: f32,
        mountain_height_m: f32,
        hill_cells_per_m: f32,
        hill_height_m: f32,
        bump_cells: u32,
        bump_height_m: f32,
        cliff_cells_per_m: f32,
        bay_cells_per_m: f32,
        cliff_height_m: f32,
        cliff_slope: f32,
        cliff_scale: f32,
        elevation_files: u32,
        ground_cell_log2: i32,
        detail: f32,
        /// How far a sprite map's 255 moves the ground.
        sprite_map_size_m: f32,
        relief_scale: f32,
        plain_share: f32,
        mountain_share: f32,
        mountain_erosion: f32,
        hill_erosion: f32,
        mesa_share: f32,
        sea_cliff_share: f32,
        canyon_share: f32,
        canyon_cells_per_m: f32,
        canyon_depth_m: f32,
        crater_cells_per_m: f32,
        crater_density: f32,
        crater_depth: f32,
        stone_cells: u32,
        stone_density: f32,
        relief: f32,
        has_sea: f32,
        strength: f32,
        user_reach_m: f32,
        dune_height_m: f32,
        finest_drainage_level: u32,
    }

    /// One grid to generate. Vertex (i, j) is over `origin + i * column_step + j * row_step`.
    struct Job {
        origin: Fixed3,
        column_step: Fixed3,
        row_step: Fixed3,
        /// One step from a cube face toward the planet's centre.
        inward_step: Fixed3,
        /// The least and the greatest column and row that are still on the cube face.
        face_limits: IVec4,
        /// Where in the vertex cache a chunk goes.
        slot: u32,
        /// Features finer than this are dropped.
        footprint_m: f32,
        quantum_log2: i32,
        /// Each is the first of six windows, one for each face, or `NO_WINDOWS`.
        ground_windows: u32,
        guide_windows: u32,
        on_cube: u32,
        /// Without ground windows, where the nodes at its own vertices start.
        own_nodes: u32,
        /// Where its points start, which then stand in for the origin and steps; or `NO_POINTS`.
        own_points: u32,
        /// The first and the end of the edits that lie near it.
        edits: UVec2,
        /// The farthest that its rock can be from its base.
        carry_m: f32,
        /// The level of a model's pages that it reads.
        model_level: u32,
    }

    /// The rectangle of one face's lattice that a job reads. If `face` is `OWN_VERTICES`, it is the
    /// vertices of job number `columns` instead.
    struct Window {
        first: IVec2,
        columns: u32,
        /// Where its nodes start in the node buffer.
        offset: u32,
        face: u32,
        cell_log2: i32,
        /// The first of its six rasters, one for each face, and their level.
        rasters: u32,
        drainage_level: u32,
        /// As in `Job`.
        edits: UVec2,
        rows: u32,
        padding: u32,
    }

    /// The rectangle of one face's drainage cells that a window reads.
    struct Raster {
        first: IVec2,
        size: IVec2,
        /// Where its texels start.
        offset: u32,
        padding: u32,
    }

    /// What the landforms give at one point of a lattice.
    struct Node {
        /// On the ground's lattice the first lacks the fine files, which each vertex reads afresh.
        height_m: f32,
        whole_height_m: f32,
        /// The same under the edits.
        edited_height_m: f32,
        edited_whole_height_m: f32,
        /// Of the fine files in the cell that starts here, as in `worst_facing` of `terrain/fill_lattice.wgsl`.
        worst_slope: u32,
        least_facing: f32,
        /// The landforms' attributes, as in `Ground`, a byte each.
        attributes: u32,
        /// As in `Water`, with all but the depth packed into a word.
        water_depth_m: f32,
        stream: u32,
        /// Both as in `Ground`.
        rock: f32,
        climate_moisture: f32,
    }

    /// The vertices of one job, with their apron.
    struct GeneratedGrid {
        /// The middle vertex in full, which gives meaning to the low bits stored for the others.
        anchor: Fixed3,
        /// The low 32 bits of each coordinate in the job's quanta, and the mask's f32 bits.
        samples: [UVec4; SAMPLES_PER_GRID],
        /// As `pack_attributes` leaves them, padded to a multiple of 16 bytes.
        attributes: [u32; SAMPLES_PER_GRID.next_multiple_of(4)],
        /// As `pack_markings` leaves them.
        markings: [u32; SAMPLES_PER_GRID.next_multiple_of(4)],
        /// As in `Edited`, if the job has edits.
        shares: [f32; SAMPLES_PER_GRID.next_multiple_of(4)],
        /// The altitude of the base, without roads.
        grounds_m: [f32; SAMPLES_PER_GRID.next_multiple_of(4)],
        /// The bits of the water's depth, and the rest of it packed, as in `Node`.
        waters: [UVec2; SAMPLES_PER_GRID.next_multiple_of(2)],
    }

    /// The anchor of a chunk in the vertex cache.
    struct ChunkAnchor {
        position: Fixed3,
        padding: Vec3,
        quantum_log2: i32,
    }

    /// What the CPU is told of a chunk.
    struct Measured {
        anchor: Fixed3,
        quarters: [Quarter; 4],
    }

    /// The extent of a quarter of a chunk, from the chunk's anchor.
    struct Quarter {
        low_m: Vec3,
        lowest_m: f32,
        high_m: Vec3,
        highest_m: f32,
        /// The sums over its cells of the longest edge, and of its square.
        edge_moments: Vec2,
        longest_edge_m: f32,
        /// Both are of its vertices, and of those that their normals come from. The second is the range of their `grounds_m`.
        greatest_mask: f32,
        ground_m: Vec2,
        padding: Vec2,
    }
}

pub fn declarations() -> Declarations {
    Declarations {
        structs: vec![
            LayerParams::layout(),
            RockParams::layout(),
            Image::layout(),
            Overlay::layout(),
            ModelChart::layout(),
            SurfaceParams::layout(),
            Job::layout(),
            Window::layout(),
            Raster::layout(),
            crate::drainage::DrainageTexel::layout(),
            Node::layout(),
            edits::EditPoint::layout(),
            edits::Edit::layout(),
            GeneratedGrid::layout(),
            ChunkAnchor::layout(),
            Measured::layout(),
            Quarter::layout(),
        ],
        constants: PACKING
            .into_iter()
            .chain(edits::CONSTANTS)
            .chain([
                ("CHUNK_CELLS", CHUNK_CELLS),
                ("CACHE_COLUMNS", CACHE_COLUMNS),
                ("APRON_SIDE", APRON_SIDE),
                ("GROUP_SIZE", GROUP_SIZE),
                ("NO_WINDOWS", NO_WINDOWS),
                ("OWN_VERTICES", OWN_VERTICES),
                ("NO_POINTS", NO_POINTS),
                ("GROUND_REACH_CELLS", GROUND_REACH_CELLS),
                ("SCALE_RATIO_LOG2", SCALE_RATIO_LOG2),
                ("TALLNESS_HALF_CELLS", TALLNESS_HALF_CELLS),
                ("EDIT_GROUP_COLUMNS", EDIT_GROUP_COLUMNS),
                ("POOL_SIDE", POOL_SIDE),
                ("PROTECTION", PROTECTION),
                ("FIRST_ELEVATION", FIRST_ELEVATION),
                ("MAX_OVERLAYS", MAX_OVERLAYS),
                ("STREAM_STEPS", crate::drainage::STREAM_STEPS),
                ("COARSE_PIXEL_M", COARSE_PIXEL_M),
                ("RELIEF_RETURN_PERCENT", RELIEF_RETURN_PERCENT),
                ("PLACED_MAP", PLACED_MAP),
                ("PAGE_CELLS", crate::inference::PAGE_CELLS),
                ("PAGE_SIDE", crate::inference::PAGE_SIDE),
                ("PAGE_KEY_BITS", PAGE_KEY_BITS),
                ("SEA_MARK_LOG2", crate::elevation::SEA_MARK_LOG2),
            ])
            .collect(),
        choices: vec![("", crate::Technique::NAMES), ("FORM_", edits::Form::NAMES)],
    }
}
