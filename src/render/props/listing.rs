//! Listing the props that a camera or a shadow map sees, as jobs for the rasteriser.

use super::jobs::JobList;
use super::library::ModelLibrary;
use super::planted_tile::PAGE_PROPS;
use super::reach::PropView;
use super::shared::{PropInstance, PropJob};
use super::store::PropStore;
use crate::lod::Motion;
use crate::render::shared::{CASTER_REACH, ShadowMap};
use glam::Vec3;

/// A prop of fewer texels than this casts no shadow.
const LEAST_CASTER_TEXELS: f32 = 2.5;
/// A prop is listed as a mesh from this share of the size at which it starts to be one.
const MESH_MARGIN: f32 = 0.99;

/// What props are drawn into.
pub enum Target<'a> {
    /// Also after the camera has moved on by this much.
    Picture(Motion),
    /// With its place in the frame's list.
    Shadows(u32, &'a ShadowMap),
}

impl Target<'_> {
    /// The pixels in a metre at the near side of a ball, unless it is out of sight.
    fn pixels_per_m(&self, view: &PropView, from_eye_m: Vec3, radius_m: f32) -> Option<f32> {
        match self {
            Self::Picture(leeway) => {
                let (distance_m, radius_m) = (from_eye_m.length(), radius_m + leeway.moved_m);
                let margin_m = radius_m + distance_m * leeway.turned_rad;
                let is_inside = view.drawn.iter().all(|plane| plane.dot(from_eye_m) > -margin_m);
                is_inside.then(|| view.focal_px / (distance_m - radius_m).max(1e-3))
            }
            Self::Shadows(_, map) => {
                let (per_m, half) = (map.from_planet.row(0).length(), map.side as f32 / 2.0);
                let at = map.eye + map.from_planet * from_eye_m - Vec3::new(half, half, 2.0 * half);
                let reach = half + radius_m * per_m;
                let is_inside = at.x.abs().max(at.y.abs()).max(-at.z) < reach
                    && at.z < reach + (CASTER_REACH - 1) as f32 * half;
                is_inside.then_some(per_m)
            }
        }
    }
}

/// A prop that is large enough to be a mesh.
pub struct NearProp {
    /// Those of its faces that the picture needs.
    pub job: PropJob,
    pub model: usize,
    pub distance_m: f32,
    /// In a metre of its model.
    pub pixels_per_m: f32,
}

/// Adds a job for each page of the tiles that show, and returns those of their props that are meshes.
///
/// The nearest come first, so that most of what they hide is rejected by a plain read.
pub fn list(
    (store, library, view): (&PropStore, &ModelLibrary, &PropView),
    target: &Target,
    impostors: &mut JobList,
) -> Vec<NearProp> {
    let (map, least_px, moved_m) = match target {
        Target::Picture(leeway) => (0, 0.0, leeway.moved_m),
        Target::Shadows(map, _) => (*map, LEAST_CASTER_TEXELS, 0.0),
    };
    let (mut tiles, mut near) = (Vec::new(), Vec::new());
    for (id, tile) in store.tiles.iter().filter(|(_, tile)| tile.is_shown) {
        let from_eye_m = (tile.centre - view.eye).as_vec3();
        let gap_m = from_eye_m.length() - tile.radius_m - moved_m;
        let per_m = target.pixels_per_m(view, from_eye_m, tile.radius_m);
        let size_px = per_m.map_or(0.0, |per_m| per_m * tile.largest_m);
        if size_px > least_px && gap_m < view.reach_m[id.stratum as usize] {
            tiles.push((gap_m, from_eye_m, size_px, tile));
        }
    }
    tiles.sort_by(|a, b| a.0.total_cmp(&b.0));
    for (_, tile_from_eye_m, size_px, tile) in tiles {
        let job = PropJob { tile_from_eye_m, ..PropJob::default() };
        let (per_m, side) = (size_px / tile.largest_m, view.impostor_side as f32);
        for (number, &page) in tile.pages.iter().enumerate() {
            let first = number * PAGE_PROPS;
            let count = (tile.instances.len() - first).min(PAGE_PROPS) as u32;
            // Most are smaller than the largest, and none is an impostor past its mesh's size.
            let typical_px =
                0.4 * (per_m * tile.bulks_m[first].min(tile.largest_m)).min(2.0 * side);
            let instance = page * PAGE_PROPS as u32;
            impostors.push(PropJob { instance, count, ..job }, map, typical_px * typical_px);
        }
        let is_large = |bulk_m: &f32| bulk_m * per_m > MESH_MARGIN * side;
        if tile.largest_m * per_m > MESH_MARGIN * side / 2.0 {
            let large = &tile.instances[..tile.bulks_m.partition_point(is_large)];
            near.extend(meshes_of((large, &tile.pages, job), library, view, target));
        }
    }
    near
}

fn meshes_of(
    (instances, pages, job): (&[PropInstance], &[u32], PropJob),
    library: &ModelLibrary,
    view: &PropView,
    target: &Target,
) -> impl Iterator<Item = NearProp> {
    instances.iter().enumerate().filter_map(move |(index, instance)| {
        let model = instance.model();
        let (described, from_eye_m) =
            (&library.models[model], job.tile_from_eye_m + instance.position_m);
        let size_m = described.size_m * instance.scale;
        // The twin of `mesh_share` in `props/instance.wgsl`.
        let least_px = MESH_MARGIN * described.side as f32;
        let is_mesh = match target {
            Target::Picture(leeway) => {
                let reach_m = size_m * view.focal_px / least_px + leeway.moved_m;
                from_eye_m.length_squared() < reach_m * reach_m
            }
            Target::Shadows(_, map) => size_m * map.from_planet.row(0).length() >= least_px,
        };
        if !is_mesh {
            return None;
        }
        let per_m = target.pixels_per_m(view, from_eye_m, 1.1 * size_m)?;
        let distance_m = from_eye_m.length();
        let parts = library.meshes.get(model).parts_at(instance.scale * view.focal_px / distance_m);
        let job = PropJob {
            instance: pages[index / PAGE_PROPS] * PAGE_PROPS as u32 + (index % PAGE_PROPS) as u32,
            first_face: library.first_faces[model],
            count: parts.last().map_or(0, |part| part.faces.end),
            ..job
        };
        Some(NearProp { job, model, distance_m, pixels_per_m: per_m * instance.scale })
    })
}
