//! How much of steep patches overhangs, and whether any rock passes through itself.
//!
//! It shares no code with `overhang compare`'s count of folds, so each is a check on the other.

use overhang::bake::{Bake, BakeOptions};
use overhang::glam::DVec3;
use overhang::{Place, Planet};
use parry3d_f64::partitioning::{Bvh, BvhBuildStrategy};

use parry3d_f64::shape::{Segment, Triangle};
use rayon::prelude::*;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const EXTENT_M: f64 = 400.0;

#[derive(Debug)]
pub struct Figures {
    /// Of the area that is steeper than 45 degrees.
    pub overhang_share: f64,
    /// Those that pass through one that they share no vertex with.
    pub folded_triangles: usize,
}

/// The places that `bake --count` takes.
pub fn steep_places(planet: &Planet, count: u32) -> Result<Vec<Place>> {
    let (folder, mut options) = (tempfile::tempdir()?, BakeOptions::default());
    (options.count, options.area.extent_m, options.area.size) =
        (Some(count), Some(EXTENT_M), Some(3));
    Bake::new(folder.path(), planet.scene(), &options)?.write(planet)?;
    let read = |number: u32| {
        let text = std::fs::read(folder.path().join(format!("{number:04}/bake.json")))?;
        let about: serde_json::Value = serde_json::from_slice(&text)?;
        let degrees = |key: &str| about[key].as_f64().ok_or("bake.json has no place");
        Ok(Place::new(degrees("lat_deg")?, degrees("lon_deg")?)?)
    };
    (1..=count).map(read).collect()
}

/// Of a patch with vertices a metre apart.
pub fn measure(planet: &Planet, place: Place) -> Result<Figures> {
    let (patch, axes) = (planet.patch(place, EXTENT_M, 1.0)?, place.axes().transpose());
    let local = |index: usize| axes * (patch.positions()[index] - patch.positions()[0]);
    let corners: Vec<_> = patch.triangles().collect();
    let shapes: Vec<_> = corners.iter().map(|three| Triangle::from(three.map(local))).collect();
    let area = |most_level: f64| -> f64 {
        let areas = shapes.iter().map(Triangle::scaled_normal);
        areas.filter(|area| area.z < most_level * area.length()).map(DVec3::length).sum()
    };
    let boxes: Vec<_> = shapes.iter().map(Triangle::local_aabb).collect();
    let tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes);
    let is_folded = |&a: &usize| {
        let apart = |&b: &usize| corners[a].iter().all(|vertex| !corners[b].contains(vertex));
        let mut near = tree.intersect_aabb(&boxes[a]).map(|b| b as usize).filter(apart);
        near.any(|b| pierces(&shapes[a], &shapes[b]) || pierces(&shapes[b], &shapes[a]))
    };
    Ok(Figures {
        overhang_share: area(0.0) / area(0.5_f64.sqrt()),
        folded_triangles: (0..shapes.len()).into_par_iter().filter(is_folded).count(),
    })
}

/// Whether an edge of the first passes through the second. Parry's ray would hit any triangle whose plane it starts in.
fn pierces(one: &Triangle, other: &Triangle) -> bool {
    let normal = other.scaled_normal();
    let hits = |edge: &Segment| {
        let [start, end] = [edge.a, edge.b].map(|at| (at - other.a).dot(normal));
        let at = edge.a.lerp(edge.b, start / (start - end));
        let is_inside = |side: &Segment| (side.b - side.a).cross(at - side.a).dot(normal) >= 0.0;
        start * end < 0.0 && other.edges().iter().all(is_inside)
    };
    one.edges().iter().any(hits)
}
