//! A model's triangles, as the rasterisers want them: cards of leaves whole, sorted by size, and neighbours together.

use super::vertex::{ModelVertex, Stuff};
use glam::Vec3;
use std::ops::Range;

/// Faces that follow one another in runs of this many lie close together, and are culled as one.
pub const CLUSTER_FACES: usize = 32;
/// A part's faces differ in area by about this factor at most.
const PART_RATIO: f32 = 8.0;
/// Limbs under these shares of a leafy model's height are twigs, and come last in parts of their own.
const TWIG_SHARES: [f32; 2] = [1.0 / 400.0, 1.0 / 800.0];
const SIZE_CLASSES: usize = 3;
/// A card's fourth corner is within this share of its size of where a parallelogram's would be.
const CARD_TOLERANCE: f32 = 1e-3;

#[derive(Clone, Copy, Debug)]
pub struct Face {
    pub corners: [u32; 3],
    /// A card is the parallelogram with a fourth corner opposite the first. It shares no vertex.
    pub is_card: bool,
}

/// Faces of about one size, which get the same number of threads in a shadow map.
pub struct Part {
    pub faces: Range<u32>,
    /// The mean square of their longest edges.
    pub span_m2: f32,
    /// No twig in it is thicker. It is infinite for any other part.
    pub thickness_m: f32,
}

pub(super) fn faces_of(
    vertices: &[ModelVertex],
    triangles: &[[u32; 3]],
    height_m: f32,
) -> (Vec<Face>, Vec<Part>) {
    let positions = |face: &Face| face.corners.map(|index| vertices[index as usize].position);
    let span_m2 = |face: &Face| {
        let [a, b, c] = positions(face);
        a.distance_squared(b).max(b.distance_squared(c)).max(c.distance_squared(a))
    };
    let mut faces = with_cards(vertices, triangles);
    let largest_m2 = faces.iter().map(span_m2).fold(0.0, f32::max);
    let is_leafy = vertices.iter().any(|vertex| vertex.stuff == Stuff::Leaf);
    let twigs_m = TWIG_SHARES.map(|share| f32::from(is_leafy) * share * height_m);
    let class = |face: &Face| {
        let is_under = |most_m: f32| {
            face.corners.iter().all(|&index| vertices[index as usize].thickness_m < most_m)
        };
        let by_size = ((largest_m2 / span_m2(face)).log(PART_RATIO) as usize).min(SIZE_CLASSES - 1);
        twigs_m.into_iter().rposition(is_under).map_or(by_size, |twig| SIZE_CLASSES + twig)
    };
    faces.sort_by_cached_key(class);
    let (mut parts, mut first) = (Vec::new(), 0);
    for run in faces.chunk_by_mut(|a, b| class(a) == class(b)) {
        cluster(run, first, &|face| positions(face).into_iter().sum());
        let span_m2 = run.iter().map(span_m2).sum::<f32>() / run.len() as f32;
        let thickness_m =
            class(&run[0]).checked_sub(SIZE_CLASSES).map_or(f32::INFINITY, |twig| twigs_m[twig]);
        parts.push(Part { faces: first as u32..(first + run.len()) as u32, span_m2, thickness_m });
        first += run.len();
    }
    (faces, parts)
}

/// Joins each two triangles in a row that make a card.
fn with_cards(vertices: &[ModelVertex], mut triangles: &[[u32; 3]]) -> Vec<Face> {
    let mut uses = vec![0_u32; vertices.len()];
    triangles.as_flattened().iter().for_each(|&index| uses[index as usize] += 1);
    let card = |first: [u32; 3], second: [u32; 3]| {
        let start = first.iter().position(|index| !second.contains(index))?;
        let corners = [0, 1, 2].map(|step| first[(start + step) % 3]);
        let last = *second.iter().find(|index| !first.contains(index))?;
        let all = [corners[0], corners[1], corners[2], last].map(|index| index as usize);
        let [a, b, c, d] = all.map(|index| &vertices[index]);
        let is_even = |of: fn(&ModelVertex) -> Vec3| {
            (of(b) + of(c) - of(a)).distance(of(d)) <= CARD_TOLERANCE * of(b).distance(of(c))
        };
        let is_alone = all.map(|index| uses[index]) == [1, 2, 2, 1] && second.contains(&corners[1]);
        let is_flat = is_even(|one| one.position) && is_even(|one| one.uv.extend(0.0));
        (is_alone && is_flat).then_some(Face { corners, is_card: true })
    };
    let mut faces = Vec::new();
    while let [corners, rest @ ..] = triangles {
        let joined = rest.first().and_then(|next| card(*corners, *next));
        faces.push(joined.unwrap_or(Face { corners: *corners, is_card: false }));
        triangles = &rest[usize::from(joined.is_some())..];
    }
    faces
}

/// Halves faces across their longest side, at the borders of clusters. They start at `first` in the model.
fn cluster(faces: &mut [Face], first: usize, place: &impl Fn(&Face) -> Vec3) {
    let clusters = first / CLUSTER_FACES..(first + faces.len()).div_ceil(CLUSTER_FACES);
    if clusters.len() < 2 {
        return;
    }
    let low = faces.iter().map(place).fold(Vec3::MAX, Vec3::min);
    let axis = (faces.iter().map(place).fold(Vec3::MIN, Vec3::max) - low).max_position();
    faces.sort_by(|a, b| place(a)[axis].total_cmp(&place(b)[axis]));
    let middle = clusters.start.midpoint(clusters.end) * CLUSTER_FACES;
    let (lower, upper) = faces.split_at_mut(middle - first);
    cluster(lower, first, place);
    cluster(upper, middle, place);
}
