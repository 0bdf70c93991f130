//! What a view sees, as chunk selection and culling need it.

use super::RenderOptions;
use crate::View;
use crate::lod::LodView;
use crate::terrain::Surface;
use glam::{DVec2, DVec3, UVec2, Vec3};

/// All tiles of a picture select the same chunks, so they meet without a seam, unless they have meshes of their own.
pub fn of_whole(surface: &Surface, view: &View, options: &RenderOptions) -> LodView {
    let size = options.whole_size();
    let focal_px = view.focal_px(size);
    let whole = LodView {
        eye: view.eye,
        planes: planes(view, focal_px, size, DVec2::ZERO),
        split_rad: (options.split_px() / focal_px) as f32,
        close_m: 10.0 * surface.cliff_scale as f32,
    };
    if options.tile.is_some_and(|tile| tile.own_mesh) {
        of_tile(whole, view, options)
    } else {
        whole
    }
}

/// Each draws only its own.
pub fn of_tile(whole: LodView, view: &View, options: &RenderOptions) -> LodView {
    let own =
        |_| planes(view, view.focal_px(options.whole_size()), options.size, options.shift_px());
    LodView { planes: options.tile.map_or(whole.planes, own), ..whole }
}

fn planes(view: &View, focal_px: f64, size: [u32; 2], shift_px: DVec2) -> [Vec3; 4] {
    // A pixel wider than the picture, since vertices are snapped.
    let half_px = UVec2::from(size).as_dvec2() / 2.0 + 1.0;
    [DVec2::X, DVec2::NEG_X, DVec2::Y, DVec2::NEG_Y].map(|inward| {
        let reach_px = half_px.dot(inward.abs()) + shift_px.dot(inward);
        (view.planet_from_view() * DVec3::from((inward * focal_px, reach_px)).normalize()).as_vec3()
    })
}
