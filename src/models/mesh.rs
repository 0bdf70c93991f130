//! A model, and the pieces that it is built from.

use super::faces::{Face, Part, faces_of};
use super::openness::openness;
use super::vertex::{ModelVertex, Stuff};
use crate::drainage::{fade, mix};
use crate::scene::Kind;
use glam::{Vec2, Vec3};
use std::f32::consts::TAU;

/// Thinner twigs are lost among the leaves, but would be half of a far tree's faces.
const LEAST_TWIG_PX: f32 = 0.5;
/// A limb's section is lobed by this share of its radius, and by this much more where a trunk's roots leave it, up to this many radii high.
const LOBES: f32 = 0.07;
const BUTTRESSES: f32 = 0.3;
const BUTTRESS_RADII: f32 = 1.6;
const SWELLINGS: f32 = 0.06;
/// What multiplies the colour of bark on the ground, where it is damp and mossy.
const MOSSY: Vec3 = Vec3::new(0.5, 0.68, 0.4);
/// A thinner stick rots before it can grow as much.
const MOSSY_GIRTH_M: f32 = 0.1;
/// The share of the sky that the ground around leaves to the foot of a shrub.
const SHRUB_FOOT_OPENNESS: f32 = 0.25;
/// Light comes in under a crown too, or its trunk would be black.
const LEAST_WOOD_OPENNESS: f32 = 0.15;
/// Bark repeats this often along a limb.
const BARK_REPEAT_M: f32 = 1.2;

pub struct Model {
    pub kind: Kind,
    /// Whether its leaves are coloured already, and not by where it grows.
    pub has_own_colours: bool,
    pub vertices: Vec<ModelVertex>,
    /// Anticlockwise from outside.
    pub triangles: Vec<[u32; 3]>,
    /// The same surface, as it is drawn.
    pub faces: Vec<Face>,
    pub parts: Vec<Part>,
    /// An upright cylinder on the origin's axis holds it: its radius, and its foot and top.
    pub radius_m: f32,
    pub heights_m: [f32; 2],
}

impl Model {
    /// From its origin.
    pub fn reach_m(&self) -> f32 {
        self.radius_m.hypot(self.heights_m[1].max(-self.heights_m[0]))
    }

    /// Those that are worth drawing at this size. Their faces come first.
    pub fn parts_at(&self, pixels_per_m: f32) -> &[Part] {
        let shows = |part: &Part| part.thickness_m * pixels_per_m >= LEAST_TWIG_PX;
        &self.parts[..self.parts.partition_point(shows)]
    }

    /// The longer side of its outline.
    pub fn size_m(&self) -> f32 {
        (self.heights_m[1] - self.heights_m[0]).max(2.0 * self.radius_m)
    }
}

#[derive(Default)]
pub(super) struct Mesh {
    pub vertices: Vec<ModelVertex>,
    pub triangles: Vec<[u32; 3]>,
}

/// A picture of leaves, which grows from the middle of its foot.
pub(super) struct Card {
    pub foot: Vec3,
    pub along: Vec3,
    pub across: Vec3,
    /// The way that the mass of leaves around it faces. Lit by its own normal, a crown looks like confetti.
    pub outward: Vec3,
}

impl Mesh {
    /// Rows of `columns` vertices each, joined by quads.
    pub fn sheet(&mut self, columns: usize, vertices: impl IntoIterator<Item = ModelVertex>) {
        let first = self.vertices.len();
        self.vertices.extend(vertices);
        let starts = first..self.vertices.len() - columns;
        for at in starts.filter(|at| !(at - first + 1).is_multiple_of(columns)) {
            let [a, b, c, d] = [at, at + 1, at + columns + 1, at + columns].map(|n| n as u32);
            self.triangles.extend([[a, b, c], [a, c, d]]);
        }
    }

    /// A tube through points, each with its radius. A thicker one has more sides.
    pub fn limb(&mut self, path: &[(Vec3, f32)], bark: ModelVertex) {
        let girth_m = path[0].1.max(path[1].1);
        let sides = (3.0 + 36.0 * girth_m).min(20.0) as usize;
        let around = (TAU * girth_m / (0.7 * BARK_REPEAT_M)).round().max(1.0);
        let (mut side, mut along_m, mut rings) = (Vec3::new(0.8, 0.6, 0.01), 0.0, Vec::new());
        for (index, &(centre, radius_m)) in path.iter().enumerate() {
            let (before, after) = (index.saturating_sub(1), (index + 1).min(path.len() - 1));
            let axis = (path[after].0 - path[before].0).normalize_or(Vec3::Z);
            side = side.reject_from(axis).normalize_or(axis.any_orthonormal_vector());
            along_m += centre.distance(path[before].0);
            let rooted = (-centre.z.max(0.0) / (BUTTRESS_RADII * girth_m)).exp();
            let (depth, colour) = (
                LOBES + BUTTRESSES * rooted * axis.z.abs(),
                bark.colour
                    * Vec3::ONE.lerp(
                        MOSSY,
                        rooted.sqrt() * axis.z.abs().max((girth_m / MOSSY_GIRTH_M).min(1.0)),
                    ),
            );
            rings.extend((0..=sides).map(|step| {
                let turn = step as f32 / sides as f32;
                let out = side.rotate_axis(axis, TAU * turn);
                // Five ridges and three, which twist against each other.
                let (five, three) = (
                    (5.0 * TAU * turn + 0.5 * along_m).sin_cos(),
                    (3.0 * TAU * turn - 1.3 * along_m).sin_cos(),
                );
                // Swellings, and the damp side that they and the weather leave.
                let swelling = (2.3 * along_m + 2.0 * (TAU * turn + 0.9 * along_m).sin()).sin();
                let damp = (0.3 + 0.5 * out.x + 0.3 * swelling - 0.25 * three.0).clamp(0.0, 1.0);
                let colour = colour * Vec3::ONE.lerp(MOSSY, 0.45 * damp * damp);
                let position = centre
                    + out
                        * radius_m
                        * (1.0 + SWELLINGS * swelling + depth * (0.6 * five.0 + 0.6 * three.0));
                let normal =
                    (out - axis.cross(out) * depth * (3.0 * five.1 + 1.8 * three.1)).normalize();
                let uv = Vec2::new(turn * around, along_m / BARK_REPEAT_M);
                ModelVertex { position, normal, uv, colour, thickness_m: 2.0 * radius_m, ..bark }
            }));
        }
        self.sheet(sides + 1, rings);
    }

    pub fn card(&mut self, card: &Card, leaves: ModelVertex) {
        let face = card.across.cross(card.along).normalize();
        let normal = (card.outward + 0.7 * face * face.dot(card.outward).signum()).normalize();
        let corner = |(u, v): (f32, f32)| ModelVertex {
            position: card.foot + card.across * (u - 0.5) + card.along * v,
            normal,
            uv: Vec2::new(u, v),
            flutter_m: leaves.flutter_m * v,
            ..leaves
        };
        self.sheet(2, [(0.0, 0.0), (1.0, 0.0), (0.0, 1.0), (1.0, 1.0)].map(corner));
    }

    pub fn finish(self, kind: Kind) -> Model {
        let Self { mut vertices, triangles } = self;
        let positions = || vertices.iter().map(|vertex| vertex.position);
        let radius_m = positions().map(|at| at.truncate().length()).fold(0.0, f32::max);
        let heights_m = positions()
            .fold([f32::MAX, f32::MIN], |[low, high], at| [low.min(at.z), high.max(at.z)]);

        let (faces, parts) = faces_of(&vertices, &triangles, heights_m[1]);

        let leaves =
            triangles.iter().filter(|corners| vertices[corners[0] as usize].stuff == Stuff::Leaf);
        let leaves = leaves.map(|corners| corners.map(|index| vertices[index as usize].position));
        let open = openness(&Vec::from_iter(positions()), leaves);
        for (vertex, open) in vertices.iter_mut().zip(open) {
            vertex.openness *= match (kind, vertex.stuff) {
                (Kind::Bush | Kind::DryShrub, _) => {
                    open * mix(
                        SHRUB_FOOT_OPENNESS,
                        1.0,
                        fade([0.0, 0.75 * heights_m[1]], vertex.position.z),
                    )
                }
                (_, Stuff::Wood) => mix(LEAST_WOOD_OPENNESS, 1.0, open),
                _ => open,
            };
        }
        Model {
            kind,
            has_own_colours: false,
            vertices,
            triangles,
            faces,
            parts,
            radius_m,
            heights_m,
        }
    }
}
