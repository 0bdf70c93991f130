//! The built-in textures. Each is laid on at many scales at once, so it holds only small features.

use super::MATERIALS;
use super::array::{by_level, to_bytes};
use super::cells::{Cell, Cells, random4};
use super::tileable::{Field, TilingOctave, fractal, mip_chain};
use crate::gpu::{Gpu, Texture};
use glam::{DVec2, DVec3, Vec2, Vec4};
use std::f64::consts::TAU;
use std::sync::LazyLock;

const SIDE: usize = 512;

/// A height in texels, and a tone and a hue about 0.
type Texel = DVec3;

/// Noise with an RMS of 1, which all the materials draw on.
struct Noises {
    broad: Field,
    rough: Field,
    fine: Field,
}

static LEVELS: LazyLock<Vec<Vec<[u8; 4]>>> = LazyLock::new(|| {
    let field = |seed, cells, count, gain| {
        let octaves = TilingOctave::series(seed, cells, count);
        Field::new(SIDE, |uv| fractal(&octaves, gain, |octave| octave.perlin(uv)))
    };
    let noises = &Noises {
        broad: field(100, 8, 3, 0.5),
        rough: field(110, 12, 4, 0.75),
        fine: field(120, 96, 2, 0.9),
    };
    let (faces, leans) = rock(noises);
    let [scree, soil, grass, sand, snow, road] =
        [scree, soil, grass, sand, snow, road].map(|recipe| levels(&recipe(noises), &[]));
    by_level(&[levels(&faces, &leans), scree, soil, grass, sand, snow, road])
});

/// Starts making the textures, which takes about as long as compiling the shaders does.
pub fn prepare_detail_textures() {
    // Without a thread they are made when they are needed.
    let _ = std::thread::Builder::new().spawn(|| LazyLock::force(&LEVELS).len());
}

/// For each material: the slope along u and v, the tone and the hue, each about a half.
pub fn detail_textures(gpu: &Gpu) -> Texture {
    let size = [SIDE, SIDE, MATERIALS].map(|n| n as u32);
    gpu.upload("detail textures", size, wgpu::TextureFormat::Rgba8Unorm, &LEVELS)
}

/// One material's, at full size.
#[cfg(feature = "export")]
pub fn detail_image(material: usize) -> image::RgbaImage {
    let texel =
        |x: u32, y: u32| LEVELS[0][(material * SIDE + y as usize) * SIDE + x as usize].into();
    image::RgbaImage::from_fn(SIDE as u32, SIDE as u32, texel)
}

/// `leans`, if there are any, add to the slopes that the heights give.
fn levels(texels: &[Texel], leans: &[Vec2]) -> Vec<Vec<[u8; 4]>> {
    let mean = texels.iter().sum::<Texel>() / texels.len() as f64;
    let get = |x: usize, y: usize| (texels[y % SIDE * SIDE + x % SIDE] - mean).as_vec3();
    let texel = |x: usize, y: usize| {
        let rises = [get(x + 1, y) - get(x + SIDE - 1, y), get(x, y + 1) - get(x, y + SIDE - 1)];
        let lean = leans.get(y * SIDE + x).copied().unwrap_or_default();
        let slope = Vec2::new(rises[0].x, rises[1].x) / 4.0 + lean / 2.0;
        let value = Vec4::new(slope.x, slope.y, get(x, y).y, get(x, y).z);
        (value + 0.5).clamp(Vec4::ZERO, Vec4::ONE)
    };
    mip_chain(SIDE, texel, to_bytes)
}

fn image<T, All: FromIterator<T>>(texel: impl Fn(DVec2) -> T) -> All {
    let uv = |n: usize| DVec2::new((n % SIDE) as f64, (n / SIDE) as f64) / SIDE as f64;
    (0..SIDE * SIDE).map(|n| texel(uv(n))).collect()
}

/// The same field, slid and mirrored into another pattern.
fn other(field: &Field, uv: DVec2, which: u32) -> f64 {
    field.at((DVec2::new(uv.y, uv.x) + DVec2::new(0.37, 0.61) * f64::from(which)).fract())
}

impl Noises {
    fn warp(&self, uv: DVec2, by: f64) -> DVec2 {
        let push = |field: &Field| DVec2::new(field.at(uv), other(field, uv, 1));
        uv + (push(&self.broad) + push(&self.rough) * 0.35) * by
    }
}

/// The height of a cell's flat, tilted face, in cells.
fn tilt(cell: &Cell) -> f64 {
    cell.from_middle.dot(DVec2::new(cell.random.z, cell.random.w))
}

/// Flat facets that meet in sharp edges, of which a few have parted, over a fine grain. Their slopes are given apart
/// from the heights, which would have a step at every edge.
fn rock(noises: &Noises) -> (Vec<Texel>, Vec<Vec2>) {
    let scales = [(1, 6, 0.42), (2, 16, 0.24), (3, 43, 0.13)]
        .map(|(seed, side, tilt)| (Cells::new(seed, side), f64::from(side), tilt));
    image(|uv| {
        let (rough, fine) = (noises.rough.at(uv), noises.fine.at(uv));
        let mut texel = Texel::new(
            0.19 * rough + 0.09 * fine,
            0.014 * other(&noises.rough, uv, 2) + 0.035 * fine,
            0.035 * other(&noises.rough, uv, 3),
        );
        let mut lean = DVec2::ZERO;
        // Each size is shifted by the facet that it lies in, so finer edges end at coarser ones.
        let mut at =
            noises.warp(uv, 0.0007) + 0.0007 * DVec2::new(fine, other(&noises.fine, uv, 1));
        for (which, (cells, side, tilt)) in (4..).zip(&scales) {
            let (cell, width) = (cells.at(at), SIDE as f64 / side);
            let broken = (0.5 + 0.55 * other(&noises.broad, uv, which)).clamp(0.0, 1.0);
            let own = DVec2::new(cell.random.z, cell.random.w);
            // A facet overlaps the next along the side that it rises to.
            let is_proud = (4.0 * cell.from_middle.normalize_or_zero().dot(own)).clamp(0.0, 1.0);
            let crack = (1.0 - cell.inside * (width / 2.4).min(20.0)).max(0.0)
                * is_proud
                * ((0.35 + 2.4 * tilt) * broken).min(1.0);
            lean += *tilt * own * (0.5 + 0.5 * broken);
            texel += Texel::new(
                -2.6 * crack,
                0.06 * tilt * cell.random.y - 0.42 * crack,
                0.02 * cell.random.x,
            );
            at += own;
        }
        (texel, lean.as_vec2())
    })
}

/// Lays angular stones over the ground, small ones first. `share` of the cells have one.
fn strew(noises: &Noises, sizes: &[(Cells, f64, f64)], uv: DVec2, mut ground: Texel) -> Texel {
    for (cells, side, share) in sizes {
        let (cell, width) = (cells.at(noises.warp(uv, 0.0012)), SIDE as f64 / side);
        if cell.random.x * 0.5 + 0.5 < *share {
            let within =
                (cell.inside - 0.05).min(0.42 + 0.12 * cell.random.y - cell.from_middle.length());
            let on = (within * width).clamp(0.0, 1.0);
            let height = (1.3 * within).min(0.15 + 0.4 * tilt(&cell)).max(0.0) * width;
            let stone = Texel::new(
                height + 0.06 * noises.fine.at(uv),
                0.07 + 0.15 * cell.random.z + 0.02 * noises.fine.at(uv),
                0.08 * cell.random.w - 0.04,
            );
            // The ground is darker in a stone's shade.
            ground.y -= 0.17 * (1.0 + within / 0.1).clamp(0.0, 1.0);
            ground = ground.lerp(stone, on);
        }
    }
    ground
}

fn stone_sizes(seed: u64, sizes: &[(i32, f64)]) -> Vec<(Cells, f64, f64)> {
    let size =
        |&(side, share): &(i32, f64)| (Cells::new(seed + side as u64, side), side.into(), share);
    sizes.iter().map(size).collect()
}

fn dirt(noises: &Noises, uv: DVec2) -> Texel {
    let (rough, fine) = (noises.rough.at(uv), noises.fine.at(uv));
    Texel::new(
        0.36 * rough + 0.13 * fine,
        0.032 * rough + 0.045 * fine,
        0.02 * other(&noises.rough, uv, 2),
    )
}

fn scree(noises: &Noises) -> Vec<Texel> {
    let sizes = stone_sizes(100, &[(71, 0.6), (37, 0.4), (19, 0.16)]);
    image(|uv| strew(noises, &sizes, uv, dirt(noises, uv)))
}

/// Crumbs with dark gaps between them, which rain has washed smooth in places, under grit.
fn soil(noises: &Noises) -> Vec<Texel> {
    let (crumbs, sizes) =
        (Cells::new(210, 101), stone_sizes(200, &[(127, 0.4), (67, 0.3), (37, 0.1)]));
    image(|uv| {
        let crumb = crumbs.at(noises.warp(uv, 0.0015));
        let loose = (0.6 + 0.45 * other(&noises.rough, uv, 4)).clamp(0.0, 1.0);
        let proud = (2.8 * crumb.inside).min(1.0) - 0.55;
        let tone = 0.15 * proud + 0.06 * crumb.random.x;
        let earth = 0.75 * dirt(noises, uv) + loose * Texel::new(0.8 * proud, tone, 0.0);
        strew(noises, &sizes, uv, earth)
    })
}

/// Blades that fan out from tufts, over dark thatch.
fn grass(noises: &Noises) -> Vec<Texel> {
    let mut texels: Vec<_> = image(|uv| Texel::new(0.3 * noises.rough.at(uv), -0.2, 0.05));
    for blade in 0..52_000 {
        let (tuft, own) = (random4(blade / 13), random4(blade | 1 << 40));
        let root = DVec2::new(tuft.x, tuft.y);
        let (way, length) = (DVec2::from_angle(TAU * own.x), 4.0 + 11.0 * own.y * tuft.z);
        let hue = 0.22 * (own.z.powi(3) + tuft.w - 0.75) + 0.03 * noises.rough.at(root);
        for step in 0..length as u32 {
            let (along, at) =
                (f64::from(step) / length, (root + 1.0) * SIDE as f64 + way * f64::from(step + 1));
            let texel = &mut texels[at.y as usize % SIDE * SIDE + at.x as usize % SIDE];
            let height = 0.3 * noises.rough.at(root) + 0.4 + 0.7 * along;
            *texel = Texel::new(height, 0.17 * along + 0.14 * own.w - 0.12 + 0.4 * hue, hue);
        }
    }
    texels
}

/// Wind ripples, which come and go.
fn sand(noises: &Noises) -> Vec<Texel> {
    let sizes = stone_sizes(300, &[(97, 0.03)]);
    image(|uv| {
        let phase = TAU * uv.dot(DVec2::new(29.0, 11.0)) + 2.2 * noises.broad.at(uv);
        let ripple = (phase + 0.5 * phase.cos()).sin()
            * (0.55 + 0.4 * other(&noises.broad, uv, 1)).clamp(0.0, 1.0);
        let fine = noises.fine.at(uv);
        let bare = Texel::new(
            0.6 * ripple + 0.05 * fine,
            0.022 * ripple + 0.03 * fine,
            0.015 * noises.rough.at(uv),
        );
        strew(noises, &sizes, uv, bare)
    })
}

/// Soft drifts, with a crust that the wind has cut into plates here and there.
fn snow(noises: &Noises) -> Vec<Texel> {
    image(|uv| {
        let (rough, fine) = (noises.rough.at(uv), noises.fine.at(uv));
        let drifts = 0.42 * noises.broad.at(uv) + 0.1 * rough;
        let crusted = (0.35 + 0.6 * other(&noises.broad, uv, 2)).clamp(0.0, 1.0);
        let layers =
            0.55 * (noises.broad.at(uv) + 0.55 * other(&noises.rough, uv, 1) + 0.06 * fine);
        // Each rises sharply, and falls back slowly to the next.
        let plates = (layers.rem_euclid(1.0) * 9.0).min(1.0) - layers.rem_euclid(1.0);
        let height = drifts + crusted * 0.55 * plates + (0.03 + 0.035 * crusted) * fine;
        Texel::new(height, 0.006 * fine, 0.0)
    })
}

/// Fine gravel, rolled into the dirt.
fn road(noises: &Noises) -> Vec<Texel> {
    let sizes = stone_sizes(400, &[(149, 0.6), (83, 0.25), (43, 0.05)]);
    image(|uv| strew(noises, &sizes, uv, 0.6 * dirt(noises, uv)) * Texel::new(0.6, 0.8, 1.0))
}
