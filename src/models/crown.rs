//! Trees and shrubs whose limbs reach for clumps of leaves.
//!
//! Clumps are spread through a crown, and each is joined to the nearest wood under it, innermost first.
//! A limb's cross-section is the sum of those that it carries, as in Shinozaki's pipe model.

use super::chance::{any_direction, between, leaf_colour, level};
use super::foliage::Picture;
use super::mesh::{Card, Mesh};
use super::vertex::{ModelVertex, Stuff};
use crate::drainage::Random;
use glam::Vec3;
use std::f32::consts::TAU;

/// A species' way of growing.
pub struct Habit {
    height_m: f32,
    /// The crown's radius, and where it starts as a share of the height.
    spread_m: f32,
    crown_base: f32,
    /// The share of the height that the trunk runs to before it is all limbs, and how far it wanders.
    leader: f32,
    crook_m: f32,
    trunk_radius_m: f32,
    /// How much farther a limb will reach to leave the trunk itself rather than another limb.
    from_trunk: f32,
    clumps: usize,
    clump_radius_m: f32,
    cards_in_clump: usize,
    card_m: f32,
    /// Above 0 the sprays of leaves rise, and below it they hang.
    lift: f32,
    leaves: Picture,
    /// Dead branches on the bole, under the crown.
    stubs: usize,
    bark: (Picture, [f32; 3]),
}

const OAK: Habit = Habit {
    height_m: 18.0,
    spread_m: 5.6,
    crown_base: 0.2,
    leader: 0.55,
    crook_m: 0.42,
    trunk_radius_m: 0.3,
    from_trunk: 1.0,
    clumps: 62,
    clump_radius_m: 0.85,
    cards_in_clump: 17,
    card_m: 1.35,
    lift: 0.0,
    leaves: Picture::Leaves,
    stubs: 3,
    bark: (Picture::Bark, [0.2, 0.165, 0.125]),
};

/// From the one that grew in the open to the one that a forest has drawn up most.
pub const BROADLEAVES: [Habit; 3] = [
    OAK,
    Habit {
        height_m: 19.0,
        spread_m: 4.3,
        crown_base: 0.34,
        leader: 0.75,
        crook_m: 0.3,
        trunk_radius_m: 0.19,
        clumps: 46,
        stubs: 5,
        ..OAK
    },
    Habit {
        height_m: 23.0,
        spread_m: 5.1,
        crown_base: 0.42,
        leader: 0.78,
        crook_m: 0.24,
        trunk_radius_m: 0.25,
        clumps: 58,
        bark: (Picture::SmoothBark, [0.2, 0.18, 0.145]),
        ..OAK
    },
];

pub const BIRCH: Habit = Habit {
    height_m: 17.0,
    spread_m: 2.6,
    crown_base: 0.32,
    crook_m: 0.3,
    leader: 0.92,
    trunk_radius_m: 0.14,
    clumps: 48,
    clump_radius_m: 0.55,
    cards_in_clump: 13,
    card_m: 1.1,
    lift: -0.8,
    leaves: Picture::SmallLeaves,
    bark: (Picture::BirchBark, [0.36, 0.335, 0.29]),
    ..OAK
};

pub const PINE: Habit = Habit {
    height_m: 19.0,
    spread_m: 3.5,
    crown_base: 0.48,
    leader: 0.93,
    crook_m: 0.2,
    trunk_radius_m: 0.21,
    from_trunk: 1.3,
    clumps: 48,
    clump_radius_m: 0.65,
    cards_in_clump: 20,
    card_m: 1.25,
    lift: 0.35,
    leaves: Picture::Needles,
    stubs: 11,
    bark: (Picture::PlatedBark, [0.26, 0.165, 0.11]),
};

pub const SNAG: Habit = Habit {
    height_m: 13.0,
    spread_m: 2.3,
    crown_base: 0.3,
    leader: 0.98,
    crook_m: 0.16,
    trunk_radius_m: 0.19,
    from_trunk: 2.2,
    stubs: 12,
    clumps: 56,
    clump_radius_m: 0.1,
    cards_in_clump: 2,
    card_m: 1.2,
    lift: 0.3,
    leaves: Picture::Twigs,
    bark: (Picture::Bark, [0.17, 0.155, 0.13]),
};

pub const BUSH: Habit = Habit {
    height_m: 2.1,
    spread_m: 1.05,
    crown_base: 0.0,
    leader: 0.08,
    crook_m: 0.01,
    trunk_radius_m: 0.04,
    clumps: 30,
    clump_radius_m: 0.2,
    cards_in_clump: 9,
    card_m: 0.62,
    lift: 0.2,
    stubs: 0,
    ..OAK
};

pub const DRY_SHRUB: Habit = Habit {
    height_m: 0.9,
    spread_m: 0.68,
    trunk_radius_m: 0.035,
    clump_radius_m: 0.1,
    cards_in_clump: 7,
    card_m: 0.3,
    lift: 0.6,
    leaves: Picture::SmallLeaves,
    bark: (Picture::Bark, [0.26, 0.23, 0.19]),
    ..BUSH
};

/// The trunk goes on under the ground by this share of the height, so that it shows no gap on a slope.
const ROOTED: f32 = 0.05;
const TRUNK_NODES: usize = 14;
/// A radius goes as this power of the clumps that it carries. The pipe model's 0.5 leaves twigs too thick.
const PIPE_POWER: f32 = 0.6;

/// A limb whose radius is over this share of the height is near enough to show its bends, so they are rounded.
const ROUNDED_GIRTH: f32 = 1.0 / 300.0;

/// With a point between each two that are thicker than `least_m`, by Dyn, Levin and Gregory's four-point scheme.
fn rounded(path: &[(Vec3, f32)], least_m: f32) -> Vec<(Vec3, f32)> {
    let mut points = vec![path[0]];
    for (index, &[from, to]) in path.array_windows().enumerate() {
        if to.1 > least_m && from.0.z >= 0.0 {
            let step = to.0 - from.0;
            // Steps differ in length, so only the ways of those beside it count.
            let way = |at: usize| {
                let [a, b] = [at, at + 1].map(|n| path.get(n).map(|point| point.0));
                a.zip(b).map_or(step, |(a, b)| (b - a).normalize_or_zero() * step.length())
            };
            let bow = (way(index.saturating_sub(1)) - way(index + 1)) / 16.0;
            points.push((from.0.midpoint(to.0) + bow, from.1.midpoint(to.1)));
        }
        points.push(to);
    }
    points
}

struct Node {
    at: Vec3,
    parent: usize,
    clumps: f32,
}

impl Habit {
    pub(super) fn grow(&self, random: &mut Random) -> Mesh {
        let mut nodes = self.trunk(random);
        let mut limbs = vec![Vec::from_iter(0..nodes.len())];
        let centre = Vec3::Z * self.height_m * (0.4 + 0.6 * self.crown_base);
        let mut clumps = self.clump_places(centre, random);
        let fork = Vec3::Z * self.height_m * self.crown_base;
        clumps.sort_by(|a, b| a.distance(fork).total_cmp(&b.distance(fork)));
        limbs.extend(clumps.iter().map(|&clump| self.reach(&mut nodes, clump, random)));
        nodes[TRUNK_NODES - 1].clumps += 0.3;
        for index in (1..nodes.len()).rev() {
            let Node { parent, clumps, .. } = nodes[index];
            nodes[parent].clumps += clumps;
        }

        let mut mesh = Mesh::default();
        let bark = ModelVertex::new(Stuff::Wood, self.bark.0, self.bark.1.into());
        let radius_m = |index: usize| {
            let flare =
                1.0 + 0.55 * (-nodes[index].at.z.max(0.0) / self.trunk_radius_m / 2.0).exp();
            flare * self.trunk_radius_m * (nodes[index].clumps / nodes[0].clumps).powf(PIPE_POWER)
        };
        for limb in limbs {
            let mut path: Vec<_> = limb.iter().map(|&n| (nodes[n].at, radius_m(n))).collect();
            path[0].1 = 1.15 * path[1].1;
            path.last_mut().into_iter().for_each(|tip| tip.1 *= 0.35);
            mesh.limb(&rounded(&path, ROUNDED_GIRTH * self.height_m), bark);
        }
        for _ in 0..self.stubs {
            self.add_stub(&mut mesh, &nodes[..TRUNK_NODES], bark, random);
        }
        for clump in clumps {
            self.add_leaves(&mut mesh, clump, centre, random);
        }
        mesh
    }

    fn trunk(&self, random: &mut Random) -> Vec<Node> {
        let (mut aside, mut drift) = (Vec3::ZERO, Vec3::ZERO);
        let node = |index: usize| {
            // Closer together at the foot, which flares.
            let share = (index.saturating_sub(1) as f32 / (TRUNK_NODES - 2) as f32).powf(1.45);
            drift = 0.7 * drift
                + 0.62 * any_direction(random).with_z(0.0) * self.crook_m * share.powf(0.5);
            aside += 0.6 * drift;
            let z = self.height_m * if index == 0 { -ROOTED } else { share * self.leader };
            Node { at: aside.with_z(z), parent: index.saturating_sub(1), clumps: 0.0 }
        };
        (0..TRUNK_NODES).map(node).collect()
    }

    /// Mostly near the surface of an egg with lobes, and each as far from the others as a few tries allow.
    fn clump_places(&self, centre: Vec3, random: &mut Random) -> Vec<Vec3> {
        let lobes: [Vec3; 7] = std::array::from_fn(|_| any_direction(random));
        let mut places: Vec<Vec3> = Vec::new();
        for _ in 0..self.clumps {
            let candidate = |_| {
                let toward = any_direction(random);
                let lobe = lobes.iter().map(|lobe| lobe.dot(toward)).fold(0.0, f32::max);
                let out = (0.62 + 0.38 * lobe.powi(4)) * between(random, 0.1, 1.0).powf(0.3);
                let end_m = self.height_m * if toward.z > 0.0 { 1.0 } else { self.crown_base };
                let half_m = Vec3::new(self.spread_m, self.spread_m, (end_m - centre.z).abs());
                centre + toward * half_m * out
            };
            let room = |at: &Vec3| places.iter().map(|p| p.distance(*at)).fold(1e9, f32::min);
            let best = (0..3).map(candidate).max_by(|a, b| room(a).total_cmp(&room(b)));
            places.extend(best);
        }
        places
    }

    /// Adds a limb that ends at a clump, and returns its nodes from the one that it leaves.
    fn reach(&self, nodes: &mut Vec<Node>, clump: Vec3, random: &mut Random) -> Vec<usize> {
        let cost = |(index, node): (usize, &Node)| {
            let span = clump - node.at;
            let is_bare = node.at.z < 0.85 * self.crown_base * self.height_m;
            let detour = if index < TRUNK_NODES { 1.0 } else { self.from_trunk };
            detour * span.length() * (1.6 - span.normalize_or_zero().z) + 1e3 * f32::from(is_bare)
        };
        let costs = nodes.iter().enumerate().map(cost).enumerate().skip(1);
        let from = costs.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |best| best.0);
        let (start, span) = (nodes[from].at, clump - nodes[from].at);
        // It sets out along the wood that bears it, and then turns away.
        let onward = (start - nodes[nodes[from].parent].at).normalize_or_zero().reject_from(span);
        let bow = (0.1 * any_direction(random) + 0.16 * onward) * span.length();
        let steps = ((span.length() / self.card_m * 1.3) as usize).clamp(2, 7);
        let mut limb = vec![from];
        for step in 1..=steps {
            let t = step as f32 / steps as f32;
            let kink = any_direction(random) * 0.03 * span.length();
            let at = start + span * t + (bow + kink) * 4.0 * t * (1.0 - t);
            nodes.push(Node { at, parent: limb[step - 1], clumps: f32::from(step == steps) });
            limb.push(nodes.len() - 1);
        }
        limb
    }

    /// It leaves the bole through a swollen collar, and is broken off short or dwindles to a twig.
    fn add_stub(&self, mesh: &mut Mesh, trunk: &[Node], bark: ModelVertex, random: &mut Random) {
        let z = between(random, 2.4, self.crown_base * self.height_m + 0.5);
        let Some([low, high]) = trunk.array_windows().find(|[_, high]| high.at.z > z) else {
            return;
        };
        let foot = low.at.lerp(high.at, (z - low.at.z) / (high.at.z - low.at.z));
        let out = level(TAU * random.share()) + Vec3::Z * between(random, -0.1, 0.7);
        let (radius_m, length_m) =
            (self.trunk_radius_m * between(random, 0.06, 0.15), 0.1 + 1.6 * random.share().powi(2));
        let collar = foot + out * 0.8 * self.trunk_radius_m;
        let neck = collar + out * (0.3 * self.trunk_radius_m + radius_m);
        let knee = neck + (out + 0.2 * any_direction(random)) * 0.5 * length_m;
        let tip = knee + (out + 0.5 * any_direction(random)) * 0.5 * length_m;
        let path = [(foot, 3.2), (collar, 1.9), (neck, 0.95), (knee, 0.6), (tip, 0.12)];
        mesh.limb(&path.map(|(at, share)| (at, share * radius_m)), bark);
    }

    fn add_leaves(&self, mesh: &mut Mesh, clump: Vec3, centre: Vec3, random: &mut Random) {
        let out = (clump - centre).normalize_or(Vec3::Z);
        let tone = between(random, 0.85, 1.15);
        for _ in 0..self.cards_in_clump {
            let toward =
                (any_direction(random) * Vec3::new(1.0, 1.0, 0.6) + 0.35 * out).normalize();
            let along = (toward + 0.5 * any_direction(random) + Vec3::Z * self.lift).normalize();
            // Sprays turn their faces to the light, more or less.
            let facing = Vec3::Z + 0.6 * out + 1.1 * any_direction(random);
            let size_m = self.card_m * between(random, 0.8, 1.2);
            let card = Card {
                foot: clump + toward * self.clump_radius_m * random.share() - 0.2 * size_m * along,
                along: along * size_m,
                across: along.cross(facing).normalize_or(Vec3::X) * size_m,
                outward: (0.7 * toward + 0.6 * out + 0.5 * Vec3::Z).normalize_or(Vec3::Z),
            };
            let leaves = match self.leaves {
                Picture::Twigs => ModelVertex::new(Stuff::Wood, self.leaves, self.bark.1.into()),
                _ => ModelVertex::new(Stuff::Leaf, self.leaves, tone * leaf_colour(random, 0.14)),
            };
            mesh.card(&card, ModelVertex { flutter_m: 0.04 * size_m, ..leaves });
        }
    }
}
