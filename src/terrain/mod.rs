//! A scene's surface, the generator that runs its shaders, and the queries on top of those.

mod batch;
mod coverage;
mod edit_buffers;
mod edit_groups;
mod generator;
mod grid;
mod handle;
mod inferred;
mod invalidation;
mod levels;
mod look_ahead;
mod masks;
mod model_pages;
#[cfg(feature = "viewer")]
mod nearest;
mod overlays;
mod patch;
mod pool;
mod query;
mod rasters;
mod region;
mod results;
mod scale;
mod scene_files;
pub mod shared;
mod surface;
mod surveys;
#[cfg(test)]
mod tests;
mod user_shader;
mod vertex_cache;
mod vertical;
mod water;

pub use grid::{Detail, Grid};
pub use handle::Terrain;
#[cfg(feature = "export")]
pub use inferred::{grids_over, in_rows};
#[cfg(feature = "viewer")]
pub use inferred::{infer_alike, needs_inference};
pub use invalidation::{Invalidation, StaleChunks, Touched, meshes_flats_alike};
pub use look_ahead::LookAhead;
#[cfg(feature = "viewer")]
pub use nearest::{Nearest, NearestSearch};
pub use patch::{Patch, patch, patch_grids, patch_of};
pub use query::{
    Hit, Ray, cast_rays, crossings, ground_heights_m, ray_meets_triangle, stretches_near_ground,
};
pub use results::{GridVertices, PendingChunks, ground_attributes, off_road_m};
#[cfg(feature = "export")]
pub use scale::cliff_scale;
pub use surface::Surface;
#[cfg(test)]
pub use user_shader::UserShader;
pub use vertex_cache::VertexCache;
pub use water::water_levels;
