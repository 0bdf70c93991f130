//! The pictures of sprays of leaves and needles, painted in code.
//!
//! Leaves are grey, since each plant has its own colour.

use super::bark::{self, tiling_noise};
use super::chance::{LEAF_GREY, between, leaf_colour};

use crate::drainage::Random;
use crate::names::choice;
use glam::{IVec3, Vec2, Vec3, Vec4};
use std::f32::consts::TAU;
use std::sync::LazyLock;

pub const FOLIAGE_SIDE: usize = 512;
/// Coarser levels would be one blot.
const LEVELS: usize = 7;
/// Against the grey of the leaves, which the plant's green multiplies.
const TWIG: Vec3 = Vec3::new(0.7, 0.36, 0.6);
/// The share of the light that a leaf takes from those just under it.
const LEAF_SHADOW: f32 = 0.2;

choice! {
    /// A layer of the texture. A spray grows from the middle of its first row.
    pub enum Picture: "picture" {
        #[default]
        White = "white",
        Grey = "grey",
        Bark = "bark",
        PlatedBark = "plated-bark",
        SmoothBark = "smooth-bark",
        BirchBark = "birch-bark",
        Leaves = "leaves",
        SmallLeaves = "small-leaves",
        Needles = "needles",
        Frond = "frond",
        Fern = "fern",
        FallenLeaf = "fallen-leaf",
        FallenNeedles = "fallen-needles",
        Twigs = "twigs",
    }
}

pub const BUILT_IN_PICTURES: usize = Picture::ALL.len();

/// Whether a layer may have holes, as any of a user's may.
pub fn may_be_cut_out(layer: u8) -> bool {
    layer >= Picture::Leaves as u8
}

/// For each of them, its mip levels: the square root of the colour, and the alpha.
pub fn foliage_levels() -> &'static [Vec<Vec<[u8; 4]>>] {
    static PAINTED: LazyLock<Vec<Vec<Vec<[u8; 4]>>>> = LazyLock::new(|| {
        // Not rayon's threads: one that waited for them here could take up other work that needs these.
        let painted: Vec<_> = Picture::ALL
            .iter()
            .map(|&picture| LazyLock::new(move || paint(picture).mip_levels()))
            .collect();
        std::thread::scope(|scope| {
            for layer in &painted {
                // Without a thread it is painted below.
                let _ = std::thread::Builder::new()
                    .spawn_scoped(scope, || LazyLock::force(layer).len());
            }
        });
        painted.iter().map(|layer| (*layer).clone()).collect()
    });
    &PAINTED
}

/// The same for a user's image, at the texture's size.
pub fn own_picture(image: &image::RgbaImage) -> Vec<Vec<[u8; 4]>> {
    let linear = image::Rgba32FImage::from_fn(image.width(), image.height(), |x, y| {
        let texel = image.get_pixel(x, y).0;
        (crate::scene::Colour(texel).linear().extend(1.0) * f32::from(texel[3]) / 255.0)
            .to_array()
            .into()
    });
    let side = FOLIAGE_SIDE as u32;
    let resized =
        image::imageops::resize(&linear, side, side, image::imageops::FilterType::Triangle);
    Canvas(resized.pixels().map(|texel| texel.0.into()).collect()).mip_levels()
}

fn paint(picture: Picture) -> Canvas {
    let random = &mut Random::at(picture as u32, IVec3::ZERO);
    let mut canvas = Canvas(vec![Vec4::ZERO; FOLIAGE_SIDE.pow(2)]);
    let stem = Twig { foot: Vec2::new(0.5, 0.0), angle_rad: 0.0, length: 0.88 };
    match picture {
        Picture::White => canvas.0.fill(Vec4::ONE),
        Picture::Grey => canvas.0.fill(Vec3::splat(LEAF_GREY).extend(1.0)),
        Picture::Bark => canvas.0 = bark::paint(FOLIAGE_SIDE, bark::furrowed),
        Picture::PlatedBark => canvas.0 = bark::paint(FOLIAGE_SIDE, bark::plated),
        Picture::SmoothBark => canvas.0 = bark::paint(FOLIAGE_SIDE, bark::smooth),
        Picture::BirchBark => canvas.0 = bark::paint(FOLIAGE_SIDE, bark::papery),
        Picture::Leaves => canvas.leafy(stem, 7, (0.085, 0.3), random),
        Picture::SmallLeaves => canvas.leafy(stem, 10, (0.055, 0.3), random),
        Picture::Needles => canvas.needled(stem, (5, 0), 0.085, random),
        Picture::Frond => canvas.needled(stem, (11, 5), 0.032, random),
        Picture::Fern => canvas.pinnate(random),
        Picture::FallenLeaf => canvas.fallen_leaf(),
        Picture::FallenNeedles => canvas.fallen_needles(random),
        Picture::Twigs => {
            for twig in stem.with_branches(&[5, 3], random) {
                canvas.stroke(twig, 0.002 + 0.008 * twig.length, Vec3::splat(0.7));
            }
        }
    }
    canvas
}

/// A leaf is folded along its midrib, so one half is darker, and it curves into the light toward its tip.
fn veined(along: f32, across: f32) -> f32 {
    let veins = (TAU * (6.0 * along - 1.6 * across.abs())).cos().max(0.0).powi(6);
    let midrib = (1.0 - 9.0 * across.abs()).max(0.0);
    (0.75 + 0.45 * along)
        * (1.0 + 0.2 * (6.0 * across).clamp(-1.0, 1.0) + 0.14 * veins + 0.25 * midrib)
}

/// In a picture that is 1 wide.
#[derive(Clone, Copy)]
struct Twig {
    foot: Vec2,
    angle_rad: f32,
    length: f32,
}

impl Twig {
    fn way(self) -> Vec2 {
        Vec2::from_angle(self.angle_rad).rotate(Vec2::Y)
    }

    /// One that leaves this one a share of the way along.
    fn shoot(self, share: f32, turn_rad: f32, length: f32) -> Self {
        let foot = self.foot + self.way() * self.length * share;
        Self { foot, angle_rad: self.angle_rad + turn_rad, length }
    }

    /// Itself and all that it bears, with so many shoots of each order. They alternate, and shorten toward the tip.
    fn with_branches(self, counts: &[usize], random: &mut Random) -> Vec<Self> {
        let mut all = vec![self];
        let Some((&count, finer)) = counts.split_first() else { return all };
        for number in 0..count {
            let share = 0.1 + 0.75 * (number as f32 + 0.5 * random.share()) / count as f32;
            let turn_rad = between(random, 0.65, 0.9) * if number % 2 == 0 { 1.0 } else { -1.0 };
            let length = self.length * (0.62 - 0.52 * share) * between(random, 0.75, 1.0);
            all.extend(self.shoot(share, turn_rad, length).with_branches(finer, random));
        }
        all
    }
}

/// Linear colour, times alpha.
struct Canvas(Vec<Vec4>);

impl Canvas {
    /// `outline` gives the share of `half_width` at a share of the length, and `shade` a tone there by the offset across.
    fn shape(
        &mut self,
        (twig, half_width): (Twig, f32),
        colour: Vec3,
        outline: fn(f32) -> f32,
        shade: fn(f32, f32) -> f32,
    ) {
        let (side, way) = (FOLIAGE_SIDE as f32, twig.way());
        let (foot, tip) = (twig.foot * side, (twig.foot + way * twig.length) * side);
        // The border stays clear, since the texture repeats.
        let bound = |at: Vec2| at.clamp(Vec2::splat(2.0), Vec2::splat(side - 3.0)).as_usizevec2();
        let margin = half_width * side + 1.0;
        let (low, high) = (bound(foot.min(tip) - margin), bound(foot.max(tip) + margin));
        for (x, y) in (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| (x, y))) {
            let offset = Vec2::new(x as f32, y as f32) - foot;
            let (t, across) = (offset.dot(way) / (twig.length * side), offset.perp_dot(way));
            if (0.0..=1.0).contains(&t) && across.abs() < margin {
                let cover = (outline(t) * half_width * side - across.abs() + 0.5).clamp(0.0, 1.0);
                let own = (colour * shade(t, across / (half_width * side))).extend(1.0);
                let texel = &mut self.0[y * FOLIAGE_SIDE + x];
                *texel = texel.lerp(own, cover);
            }
        }
    }

    fn stroke(&mut self, twig: Twig, half_width: f32, colour: Vec3) {
        self.shape((twig, half_width), colour, |t| 1.0 - 0.6 * t, |_, _| 1.0);
    }

    /// It shades those under it.
    fn leaf(&mut self, leaf: Twig, slimness: f32, colour: Vec3) {
        let outline = |t: f32| (0.5 * TAU * t.powf(0.8)).sin().max(0.0).powf(0.8);
        self.darken(leaf.foot + leaf.way() * 0.5 * leaf.length, 0.62 * leaf.length);
        self.shape((leaf, slimness * leaf.length), colour, outline, veined);
    }

    fn darken(&mut self, centre: Vec2, radius: f32) {
        let side = FOLIAGE_SIDE as f32;
        let bound =
            |at: Vec2| (at * side).clamp(Vec2::ZERO, Vec2::splat(side - 1.0)).as_usizevec2();
        let (low, high) = (bound(centre - radius), bound(centre + radius));
        for (x, y) in (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| (x, y))) {
            let out = (Vec2::new(x as f32, y as f32) / side).distance(centre) / radius;
            let kept = 1.0 - LEAF_SHADOW * (1.0 - out * out).max(0.0);
            self.0[y * FOLIAGE_SIDE + x] *= Vec3::splat(kept).extend(1.0);
        }
    }

    /// Scales its colours to a mean of `LEAF_GREY`.
    fn make_grey(&mut self) {
        let sum = self.0.iter().map(|texel| texel.as_dvec4()).sum::<glam::DVec4>().as_vec4();
        let gain = Vec3::splat(LEAF_GREY * sum.w / sum.y).extend(1.0);
        self.0.iter_mut().for_each(|texel| *texel *= gain);
    }

    /// One lobed leaf, with blotches of rot.
    fn fallen_leaf(&mut self) {
        let stalk = Twig { foot: Vec2::new(0.5, 0.0), angle_rad: 0.0, length: 0.99 };
        let lobed = |t: f32| {
            (0.5 * TAU * t.powf(1.15)).sin().max(0.0).powf(0.7)
                * (0.74 + 0.26 * (13.0 * t).sin().abs())
        };
        self.stroke(stalk, 0.02, Vec3::splat(0.4));
        self.shape((stalk.shoot(0.12, 0.0, 0.87), 0.48), Vec3::splat(LEAF_GREY), lobed, veined);
        for (index, texel) in self.0.iter_mut().enumerate() {
            let at = Vec2::new((index % FOLIAGE_SIDE) as f32, (index / FOLIAGE_SIDE) as f32);
            *texel *=
                Vec3::splat(0.6 + 0.8 * tiling_noise(at / FOLIAGE_SIDE as f32, [5, 7])).extend(1.0);
        }
    }

    /// A mat of them, which thins out toward its edge.
    fn fallen_needles(&mut self, random: &mut Random) {
        for _ in 0..620 {
            let middle =
                0.5 + Vec2::from_angle(TAU * random.share()) * 0.4 * random.share().powf(0.6);
            let needle = Twig {
                foot: middle,
                angle_rad: TAU * random.share(),
                length: between(random, 0.07, 0.15),
            };
            let colour = leaf_colour(random, 0.35) * between(random, 0.45, 1.2).powi(2);
            self.stroke(needle.shoot(-0.5, 0.0, needle.length), 0.0034, colour);
        }
    }

    fn leafy(&mut self, stem: Twig, shoots: usize, leaf: (f32, f32), random: &mut Random) {
        let (length, slimness) = leaf;
        let twigs = stem.with_branches(&[shoots, 2], random);
        twigs.iter().for_each(|&twig| self.stroke(twig, 0.001 + 0.004 * twig.length, TWIG));
        for twig in twigs {
            let count = (twig.length / length * 2.1) as usize + 1;
            for number in 0..count {
                let side = if number == 0 { 0.0 } else { 1.0 - 2.0 * (number % 2) as f32 };
                let share = 1.0 - 0.8 * number as f32 / count as f32;
                let turn_rad = 0.9 * side + 0.45 * random.signed();
                let leaf = twig.shoot(share, turn_rad, length * between(random, 0.7, 1.1));
                self.leaf(leaf, slimness * between(random, 0.6, 1.1), leaf_colour(random, 0.33));
            }
        }
        self.make_grey();
    }

    fn needled(&mut self, stem: Twig, shoots: (usize, usize), length: f32, random: &mut Random) {
        for twig in stem.with_branches(&[shoots.0, shoots.1], random) {
            self.stroke(twig, 0.002 + 0.004 * twig.length, TWIG);
            let tone = between(random, 0.5, 1.5);
            for _ in 0..(twig.length * 250.0) as usize {
                let share = between(random, 0.12, 1.0);
                let needle = twig.shoot(share, random.signed(), length * between(random, 0.7, 1.1));
                self.stroke(
                    needle,
                    0.0021,
                    leaf_colour(random, 0.25) * tone * (0.55 + 1.2 * share * share),
                );
            }
        }
    }

    fn pinnate(&mut self, random: &mut Random) {
        let stem = Twig { foot: Vec2::new(0.5, 0.0), angle_rad: 0.0, length: 0.99 };
        self.stroke(stem, 0.008, TWIG);
        for number in 0..50 {
            let (t, side) = (number as f32 / 50.0, 1.0 - 2.0 * (number % 2) as f32);
            let length = 0.5 * (1.0 - t).powf(0.8) * (0.65 + 2.0 * t).min(1.0);
            let pinna = stem.shoot(0.17 + 0.82 * t, 1.45 * side, length);
            let toothed = |t: f32| (1.0 - t * t) * (0.55 + 0.45 * (38.0 * t).sin().abs());
            self.shape((pinna, 0.016), leaf_colour(random, 0.12), toothed, |_, _| 1.0);
        }
    }

    /// Each level's alpha is scaled so that as much of it passes the test at a half as of the finest,
    /// after Castaño, "Computing Alpha Mipmaps" (2010). Otherwise crowns thin out with distance.
    fn mip_levels(self) -> Vec<Vec<[u8; 4]>> {
        let mean = self.0.iter().map(|texel| texel.as_dvec4()).sum::<glam::DVec4>().as_vec4();
        let (cover, usual) = (mean.w / self.0.len() as f32, mean.truncate() / mean.w);
        let halved = |finer: &Vec<Vec4>| {
            let side = finer.len().isqrt();
            let texel = |index: usize| {
                let first = 2 * (index / (side / 2) * side + index % (side / 2));
                [0, 1, side, side + 1].iter().map(|step| finer[first + step]).sum::<Vec4>() / 4.0
            };
            Some((0..finer.len() / 4).map(texel).collect())
        };
        let encode = |level: Vec<Vec4>| {
            let mut alphas: Vec<_> = level.iter().map(|texel| texel.w).collect();
            let rank = ((1.0 - cover) * (alphas.len() - 1) as f32) as usize;
            let gain = match alphas.iter().all(|&alpha| alpha > 0.5) {
                true => 1.0,
                false => {
                    (0.5 / *alphas.select_nth_unstable_by(rank, f32::total_cmp).1).clamp(0.7, 4.0)
                }
            };
            let bytes = |texel: &Vec4| {
                let colour = if texel.w > 0.01 { texel.truncate() / texel.w } else { usual };
                crate::textures::to_bytes(colour.map(f32::sqrt).extend(texel.w * gain))
            };
            level.iter().map(bytes).collect()
        };
        std::iter::successors(Some(self.0), halved).take(LEVELS).map(encode).collect()
    }
}
