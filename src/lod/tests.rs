//! The tree and the cache, on a perfect sphere measured on the CPU.

use super::*;
use crate::sphere::{ChunkId, Face};
use glam::DVec3;
use rustc_hash::FxHashSet;

const RADIUS_M: f64 = 6_371_000.0;
const CAPACITY: usize = 8000;

fn diagonal_m(id: ChunkId) -> f64 {
    id.cube_point(0.0, 0.0).normalize().distance(id.cube_point(1.0, 1.0).normalize()) * RADIUS_M
}

/// Every seventh chunk claims long edges, as a wall does, and so forces its neighbours to split.
fn measure(id: ChunkId) -> Measurement {
    let at = |i: usize, j: usize| id.cube_point(i as f64, j as f64).normalize() * RADIUS_M;
    let quarter = |quadrant: usize| {
        let points =
            (0..9).map(|n| at(quadrant % 2 * 16 + n % 3 * 8, quadrant / 2 * 16 + n / 3 * 8));
        let extent =
            |p| Extent { low: p, high: p, least_radius_m: RADIUS_M, greatest_radius_m: RADIUS_M };
        points.map(extent).reduce(Extent::union).unwrap()
    };
    let edge_m = diagonal_m(id) * if (id.x + 3 * id.y).is_multiple_of(7) { 5.0 } else { 1.0 };
    Measurement {
        quarters: [0, 1, 2, 3].map(quarter),
        typical_edge_m: edge_m,
        longest_edge_m: edge_m,
        ..Measurement::default()
    }
}

fn looking_down(eye: DVec3) -> LodView {
    let (across, along) = eye.normalize().any_orthonormal_pair();
    let planes =
        [across, -across, along, -along].map(|side| (side - eye.normalize()).normalize().as_vec3());
    LodView { eye, planes, split_rad: 0.06, close_m: 10.0 }
}

fn step(tree: &mut Tree, cache: &mut ChunkCache, lod_view: &LodView, budget: usize) {
    for id in tree.update(lod_view, cache, Pace::Smooth).missing.into_iter().take(budget) {
        let slot = cache.allocate(id).unwrap();
        cache.set_measurement(slot, measure(id));
    }
}

fn assert_whole_and_balanced(leaves: &[Leaf]) {
    let area: u128 = leaves.iter().map(|leaf| 1 << (64 - 2 * leaf.id.level)).sum();
    assert_eq!(area, 6 << 64, "the leaves cover the cube once");
    let ids: FxHashSet<_> = leaves.iter().map(|leaf| leaf.id).collect();
    for id in &ids {
        for other in (0..9).filter_map(|n| id.neighbour(n % 3 - 1, n / 3 - 1)) {
            let ancestor = |up: u8| ChunkId {
                level: other.level - up,
                x: other.x >> up,
                y: other.y >> up,
                ..other
            };
            assert!((2..=other.level).all(|up| !ids.contains(&ancestor(up))), "{id:?}");
        }
    }
}

#[test]
fn neighbours_stay_within_one_level_through_a_dive_and_a_jump() {
    let mut cache = ChunkCache::new(CAPACITY);
    let mut tree = Tree::new(&mut cache, RADIUS_M, 0.02);
    step(&mut tree, &mut cache, &looking_down(DVec3::X * 2e7), 6);
    for frame in 0..260 {
        let up = if frame < 160 { DVec3::ONE } else { DVec3::new(-1.0, 0.3, 1.0) }.normalize();
        let altitude_m = (1e7 * 0.85_f64.powi(frame)).max(0.2);
        step(&mut tree, &mut cache, &looking_down(up * (RADIUS_M + altitude_m)), 40);
        assert_whole_and_balanced(&tree.leaves());
        assert_eq!(cache.pinned(), tree.chunks().count());
    }
    let finest = tree.chunks().last().unwrap().0.level;
    assert!(RADIUS_M * ChunkId::cell_side(finest) <= 0.02, "vertices come within 2 cm");
}

#[test]
fn a_still_camera_comes_to_rest() {
    let mut cache = ChunkCache::new(CAPACITY);
    let mut tree = Tree::new(&mut cache, RADIUS_M, 0.02);
    for altitude_m in [3.0, 1e5] {
        let lod_view =
            looking_down(DVec3::new(0.2, -1.0, 0.9).normalize() * (RADIUS_M + altitude_m));
        (0..200).for_each(|_| step(&mut tree, &mut cache, &lod_view, 500));
        assert!(!tree.changing);
        assert!(tree.update(&lod_view, &mut cache, Pace::Smooth).missing.is_empty());
    }
}

#[test]
fn hidden_chunks_stay_two_levels_coarser_and_a_resting_tree_never_merges_for_them() {
    let lod_view = looking_down(DVec3::new(0.2, -1.0, 0.9).normalize() * (RADIUS_M + 300.0));
    let grow = |tree: &mut Tree, cache: &mut ChunkCache, lod_view: &LodView, hidden: bool| {
        for _ in 0..300 {
            for id in tree.update(lod_view, cache, Pace::Smooth).missing {
                let slot = cache.allocate(id).unwrap();
                cache.set_measurement(slot, measure(id));
                tree.hide(cache, slot, hidden, true);
            }
            let all: Vec<_> = tree.chunks().collect();
            all.into_iter().for_each(|(_, slot)| tree.hide(cache, slot, hidden, true));
        }
        tree.leaves().iter().map(|leaf| leaf.id).collect::<FxHashSet<_>>()
    };
    let in_sight = LodView { split_rad: 0.015, planes: [glam::Vec3::ZERO; 4], ..lod_view };
    let [mut cache, mut other_cache] = [CAPACITY; 2].map(ChunkCache::new);
    let [mut tree, mut other] =
        [&mut cache, &mut other_cache].map(|own| Tree::new(own, RADIUS_M, 0.02));
    let hidden = grow(&mut tree, &mut cache, &in_sight, true);
    let coarse =
        grow(&mut other, &mut other_cache, &LodView { split_rad: 0.06, ..in_sight }, false);
    // Only terrain past the horizon differs, since that is coarser already.
    let near = |ids: &FxHashSet<ChunkId>| ids.iter().filter(|id| id.level > 12).count();
    assert!(near(&hidden) > 100 && near(&hidden) == near(&coarse));

    let revealed = grow(&mut tree, &mut cache, &in_sight, false);
    assert!(near(&revealed) > 4 * near(&hidden));
    assert_eq!(grow(&mut tree, &mut cache, &in_sight, true), revealed);
}

#[test]
fn a_forecast_from_the_roots_names_the_chunks_that_a_smooth_sphere_goes_on_to_split() {
    const LAST_LEVEL: u8 = 14;
    let mut cache = ChunkCache::new(CAPACITY);
    let mut tree = Tree::new(&mut cache, RADIUS_M, 0.02);
    let eye = DVec3::new(0.3, -1.0, 0.2).normalize() * (RADIUS_M + 50.0);
    let lod_view = LodView { split_rad: 0.01, planes: [glam::Vec3::ZERO; 4], ..looking_down(eye) };
    let mut forecast = Vec::new();
    while tree.changing {
        let missing = tree.update(&lod_view, &mut cache, Pace::Instant).missing;
        if forecast.is_empty() && tree.chunks().any(|(id, _)| id.level == 4) {
            forecast = Forecast::new(&tree, &cache, &lod_view, LAST_LEVEL, super::Outlook::Likely)
                .unwrap()
                .splits();
        }
        for id in missing {
            let (slot, edge_m) = (cache.allocate(id).unwrap(), diagonal_m(id));
            cache.set_measurement(
                slot,
                Measurement { typical_edge_m: edge_m, longest_edge_m: edge_m, ..measure(id) },
            );
        }
    }
    let leaves: FxHashSet<_> = tree.leaves().iter().map(|leaf| leaf.id).collect();
    let is_late = |id: &ChunkId| (5..LAST_LEVEL).contains(&id.level);
    let split: FxHashSet<_> =
        tree.chunks().map(|(id, _)| id).filter(|id| is_late(id) && !leaves.contains(id)).collect();
    let forecast: FxHashSet<_> = forecast.into_iter().filter(is_late).collect();
    let both = split.intersection(&forecast).count();
    assert!(
        both * 20 > split.len() * 19 && both * 10 > forecast.len() * 9,
        "{both} {} {}",
        split.len(),
        forecast.len()
    );
}

#[test]
fn the_cache_evicts_the_chunk_unused_for_longest_and_never_one_in_use() {
    let ids = Face::ALL.map(ChunkId::root);
    let mut cache = ChunkCache::new(3);
    let slots = [0, 1, 2].map(|n| cache.allocate(ids[n]).unwrap());
    cache.begin_frame();
    assert_eq!(cache.allocate(ids[3]), None, "all three are still being generated");

    slots.iter().for_each(|&slot| cache.set_measurement(slot, measure(ids[0])));
    cache.touch(slots[0]);
    cache.begin_frame();
    cache.touch(slots[1]);
    assert_eq!(cache.allocate(ids[3]), Some(slots[2]));
    assert_eq!(cache.allocate(ids[4]), Some(slots[0]));
    assert_eq!(cache.allocate(ids[5]), None);
    assert_eq!([ids[0], ids[1]].map(|id| cache.find(id)), [None, Some(slots[1])]);
}

#[test]
fn the_quick_logarithm_is_close_to_the_true_one() {
    for value in (-3000..3000).map(|step| 1.01_f32.powi(step)) {
        assert!(
            (lod_view::log2(glam::Vec4::splat(value)).z - value.log2()).abs() < 2e-4,
            "{value}"
        );
    }
}

#[test]
fn culling_keeps_every_leaf_with_a_vertex_in_sight_and_drops_most_others() {
    let mut cache = ChunkCache::new(CAPACITY);
    let mut tree = Tree::new(&mut cache, RADIUS_M, 0.02);
    for altitude_m in [2e7, 3e4, 1.0] {
        let eye = DVec3::new(0.2, -1.0, 0.9).normalize() * (RADIUS_M + altitude_m);
        let lod_view = looking_down(eye);
        (0..120).for_each(|_| step(&mut tree, &mut cache, &lod_view, 500));
        let mut kept = FxHashSet::default();
        tree.visible(&lod_view, Motion::default(), |leaf| assert!(kept.insert(leaf.id)));
        let aside = looking_down(
            glam::DQuat::from_rotation_x(0.2 * altitude_m / eye.length())
                * eye
                * (1.0 + 0.1 * altitude_m / eye.length()),
        );
        let mut with_leeway = FxHashSet::default();
        tree.visible(&aside, lod_view.motion_since(&aside), |leaf| {
            assert!(with_leeway.insert(leaf.id))
        });
        let is_in_sight = |id: ChunkId| {
            let vertex = |n: i32| id.cube_point(f64::from(n % 5 * 8), f64::from(n / 5 * 8));
            (0..25).map(|n| vertex(n).normalize() * RADIUS_M).any(|at| {
                at.dot(eye - at) > 0.0
                    && lod_view.planes.iter().all(|plane| plane.as_dvec3().dot(at - eye) > 0.0)
            })
        };
        let (seen, unseen): (Vec<_>, Vec<_>) =
            tree.leaves().iter().map(|leaf| leaf.id).partition(|&id| is_in_sight(id));
        assert!(!seen.is_empty() && seen.iter().all(|id| kept.contains(id)), "{altitude_m} m");
        assert!(seen.iter().all(|id| with_leeway.contains(id)), "{altitude_m} m");
        assert!(altitude_m > 1e7 || 2 * (kept.len() - seen.len()) < unseen.len(), "{altitude_m} m");
    }
}
