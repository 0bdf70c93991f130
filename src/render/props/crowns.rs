//! Whether the eye is in a forest, by the trees that stand around it.

use super::store::PropStore;
use crate::drainage::fade;
use crate::models::Models;
use crate::scatter::Stratum;
use glam::DVec3;
use std::f32::consts::PI;

/// Trees count out to this many of their lattice's cells, which takes in about 40 of a closed forest's.
const AROUND_CELLS: f64 = 6.5;
/// A crown counts while the eye is under this range of its height.
const UNDER_SHARES: [f32; 2] = [1.0, 0.45];
/// The eye is in a forest over this range of the crowns' area for each unit of the ground's.
const CLOSED: [f32; 2] = [0.3, 0.95];
/// However dense they are, it leaves them only as fast as this share of them falls below it. On a slope, half may have.
const MOST_OVERHEAD: f32 = 0.75;

/// From 0 in the open or over the trees, to 1 under a closed canopy. It changes smoothly as the eye moves.
pub fn under_crowns(store: &PropStore, models: &Models, cell_m: f64, eye: DVec3) -> f32 {
    let (around_m, up) = ((AROUND_CELLS * cell_m) as f32, eye.normalize().as_vec3());
    // Whole square centimetres, so that the order of the tiles does not matter.
    let (mut around_cm2, mut over_cm2) = (0_u64, 0_u64);
    for (_, tile) in store.tiles.iter().filter(|(id, _)| id.stratum == Stratum::Trees) {
        let from_eye_m = (tile.centre - eye).as_vec3();
        if from_eye_m.length() > tile.radius_m + around_m {
            continue;
        }
        for tree in &tile.instances {
            let foot_m = from_eye_m + tree.position_m;
            let nearness =
                1.0 - foot_m.reject_from_normalized(up).length_squared() / around_m.powi(2);
            let model = (nearness > 0.0).then(|| models.get(tree.model()));
            if let Some(model) = model.filter(|model| !model.kind.is_rock()) {
                let eye_share = -foot_m.dot(up) / (model.heights_m[1] * tree.scale);
                let area_cm2 = 1e4 * PI * (model.radius_m * tree.scale).powi(2) * nearness;
                around_cm2 += area_cm2 as u64;
                over_cm2 += (area_cm2 * fade(UNDER_SHARES, eye_share)) as u64;
            }
        }
    }
    // `nearness` is a half on average over the disc.
    let closed = fade(CLOSED, 1e-4 * over_cm2 as f32 / (0.5 * PI * around_m.powi(2)));
    closed.min(over_cm2 as f32 / around_cm2.max(1) as f32 / MOST_OVERHEAD)
}
