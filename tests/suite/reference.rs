//! A plain fractal surface under each technique, in f64, from the formulas in `docs/`.
//!
//! It shares no code with the shaders: it has no fixed point, chunks or cached lattices.

use overhang::Technique;
use overhang::glam::{DVec3, IVec3};

const TILE_M: f64 = 8192.0;
const LAYER_OCTAVES: i32 = 4;

pub struct Reference {
    pub radius_m: f64,
    pub seed: u32,
    pub hill_height_m: f64,
    pub hill_wavelength_m: f64,
    pub technique: Technique,
    pub guard: bool,
}

impl Reference {
    /// The scene settings that give the same surface.
    pub fn settings(&self) -> String {
        let Self { radius_m, seed, hill_height_m, hill_wavelength_m, technique, guard } = self;
        let mut settings = format!(
            "terrain.drainage.enabled=false planet.radius_m={radius_m} planet.seed={seed} terrain.continents.depth_m=0 \
             terrain.mountains.height_m=0 terrain.cliffs.height_m=0 terrain.bumps.height_m=0.5 \
             terrain.hills.height_m={hill_height_m} terrain.hills.wavelength_m={hill_wavelength_m} \
             terrain.hills.erosion=0 terrain.plains.share=0 terrain.canyons.share=0 \
             terrain.stones.density=0 displacement.surface_aligned_source=noise \
             displacement.technique={technique} displacement.fold_guard={guard} \
             displacement.small_walls=false displacement.vector_source=noise displacement.mask.start_deg=15 displacement.mask.full_deg=50"
        );
        let layers = [
            "vertical",
            "vector",
            "surface_aligned",
            "separate_axis.x",
            "separate_axis.y",
            "separate_axis.z",
        ];
        for (layer, seed) in layers.into_iter().zip([0, 0, 0, 0, 1, 2]) {
            let keys = format!(
                "amplitude_m=15 wavelength_m=128 octaves={LAYER_OCTAVES} roughness=0.45 strata=2 ledges=0.5 seed={seed}"
            );
            settings.extend(keys.split(' ').map(|pair| format!(" displacement.{layer}.{pair}")));
        }
        settings
    }

    /// The base point over a direction, and the displaced one.
    pub fn base_and_surface(&self, up: DVec3) -> (DVec3, DVec3) {
        let sphere = up * self.radius_m;
        let bumps = fractal(sphere * (585.0 / TILE_M), 585, self.salted(32), 5, |n, v| {
            v * 0.42_f64.powi(n)
        });
        let altitude_m = self.smoothed_height_m(sphere, 4.0) + 0.5 * bumps;

        let flat = |v: DVec3| v - up * v.dot(up);
        let normal_and_mask = |offset: DVec3| {
            let at = sphere + flat(offset);
            let normal = (up - flat(self.smoothed_gradient(at, 16.0))).normalize();
            let [start, full] = [15_f64, 50.0].map(|deg| deg.to_radians().cos());
            (normal, smoothstep((start - normal.dot(up)) / (start - full)))
        };
        let layer = |seed: u32, component: u32, offset: DVec3| {
            let at = sphere + flat(offset) + up * (altitude_m + offset.dot(up)) * 2.0;
            let seed = self.salted(seed.wrapping_mul(0x9e37_79b9).wrapping_add(101 + component));
            let (k, rms) =
                (0.8, (0..LAYER_OCTAVES).map(|n| 0.45_f64.powi(2 * n)).sum::<f64>().sqrt());
            let shape =
                |n, v: f64| 0.45_f64.powi(n) * v * ((1.0 + k + k * k) / (v * v + k * k)).sqrt();
            5.0 / rms * fractal(at / 128.0, 64, seed, LAYER_OCTAVES, shape)
        };

        let steps = match (self.guard, self.technique) {
            (true, Technique::SurfaceAligned) => 4,
            (true, Technique::SeparateAxis | Technique::Vector) => 8,
            _ => 1,
        };
        let distance_m = normal_and_mask(DVec3::ZERO).1 * layer(0, 0, DVec3::ZERO);
        let mut offset = DVec3::ZERO;
        for _ in 0..steps {
            let (normal, mask) = normal_and_mask(offset);
            let whole = match self.technique {
                Technique::Vertical => up * distance_m,
                Technique::SeparateAxis => {
                    mask * DVec3::from([0, 1, 2].map(|axis| layer(axis, 0, offset)))
                }
                Technique::Vector => {
                    mask * DVec3::from([0, 1, 2].map(|axis| layer(0, axis, offset))) / 3_f64.sqrt()
                }
                _ => normal * distance_m,
            };
            let along = up.cross(normal);
            let held = f64::from(steps == 8) * smoothstep((along.length() - 0.7) / 0.17);
            offset += (whole - held * along * whole.dot(along) / along.length_squared().max(1e-12))
                / f64::from(steps);
        }
        let base = sphere + up * altitude_m;
        (base, base + offset)
    }

    fn salted(&self, salt: u32) -> u32 {
        self.seed.wrapping_mul(0x2545_f491).wrapping_add(salt)
    }

    fn hills_m(&self, sphere: DVec3, footprint_m: f64) -> f64 {
        // Frequencies are whole multiples of 2^-32.
        let per_m = (f64::from((1.0 / self.hill_wavelength_m) as f32) * 2_f64.powi(32)).floor()
            / 2_f64.powi(32);
        let kept = |n: i32| {
            (self.hill_wavelength_m / 2_f64.powi(n) / (1.5 * footprint_m) - 1.0).clamp(0.0, 1.0)
        };
        self.hill_height_m
            * fractal(sphere * per_m, 0, self.salted(31), 8, |n, v| v * 0.45_f64.powi(n) * kept(n))
    }

    fn smoothed_height_m(&self, at: DVec3, cell_m: f64) -> f64 {
        axis_weights(at).map(|(axis, weight)| weight * self.spline_m(at, axis, cell_m)).sum()
    }

    fn smoothed_gradient(&self, at: DVec3, cell_m: f64) -> DVec3 {
        let gradient = |axis| {
            let rise = |step: DVec3| {
                self.spline_m(at + step, axis, cell_m) - self.spline_m(at - step, axis, cell_m)
            };
            DVec3::from(DVec3::AXES.map(|along| rise(along * 0.01) / 0.02))
        };
        axis_weights(at).map(|(axis, weight)| weight * gradient(axis)).sum()
    }

    /// The cubic B-spline of the hills on the lattice that looks down one axis.
    fn spline_m(&self, at: DVec3, axis: usize, cell_m: f64) -> f64 {
        let basis = |t: f64| {
            ((2.0 - t.abs()).max(0.0).powi(3) - 4.0 * (1.0 - t.abs()).max(0.0).powi(3)) / 6.0
        };
        let (u, v) = ((axis + 1) % 3, (axis + 2) % 3);
        let tap = |n: i32| {
            let mut node = DVec3::ZERO;
            node[u] = ((at[u] / cell_m).floor() + f64::from(n % 4 - 1)) * cell_m;
            node[v] = ((at[v] / cell_m).floor() + f64::from(n / 4 - 1)) * cell_m;
            node[axis] = (self.radius_m.powi(2) - node.length_squared()).sqrt().copysign(at[axis]);
            basis((at[u] - node[u]) / cell_m)
                * basis((at[v] - node[v]) / cell_m)
                * self.hills_m(node, cell_m)
        };
        (0..16).map(tap).sum()
    }
}

fn smoothstep(t: f64) -> f64 {
    let t = t.clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// The lattices blend within 128 m of a cube edge.
fn axis_weights(at: DVec3) -> impl Iterator<Item = (usize, f64)> {
    let size = at.abs();
    let weights = [0, 1, 2]
        .map(|k| smoothstep((size[k] - size[(k + 1) % 3].max(size[(k + 2) % 3])) / 256.0 + 0.5));
    let total: f64 = weights.iter().sum();
    weights
        .into_iter()
        .map(move |weight| weight / total)
        .enumerate()
        .filter(|&(_, weight)| weight > 0.0)
}

fn hash(key: u32) -> u32 {
    let h = (key ^ key >> 16).wrapping_mul(0x7feb_352d);
    let h = (h ^ h >> 15).wrapping_mul(0x846c_a68b);
    h ^ h >> 16
}

/// `shape` turns an octave's index and value into its part of the sum. A period of 0 is none.
fn fractal(
    mut at: DVec3,
    period: i32,
    mut seed: u32,
    octaves: i32,
    shape: impl Fn(i32, f64) -> f64,
) -> f64 {
    let mut sum = 0.0;
    for octave in 0..octaves {
        let random = [1_u32, 2, 3, 4].map(|n| hash(n.wrapping_mul(0x9e37_79b9).wrapping_add(seed)));
        at += DVec3::new(random[0].into(), random[1].into(), random[2].into()) / 2_f64.powi(32);
        seed = random[3];
        sum += shape(octave, perlin(at, period << octave, seed));
        at *= 2.0;
    }
    sum
}

fn perlin(at: DVec3, period: i32, seed: u32) -> f64 {
    let corner_value = |n: i32| {
        let corner = at.floor().as_ivec3() + IVec3::new(n & 1, n >> 1 & 1, n >> 2);
        let cell = if period == 0 { corner } else { corner.rem_euclid(IVec3::splat(period)) };
        let terms = cell.as_uvec3().wrapping_mul([0x8da6_b343, 0xd816_3841, 0xcb1a_b31f].into());
        let bits = hash(terms.to_array().into_iter().fold(seed, u32::wrapping_add));
        let gradient =
            DVec3::from([0, 10, 20].map(|first| f64::from(bits >> first & 1023) / 511.5 - 1.0));
        let offset = at - corner.as_dvec3();
        let fade = |t: f64| t.powi(3) * (10.0 - 15.0 * t + 6.0 * t * t);
        gradient.dot(offset) * offset.map(|d| fade(1.0 - d.abs())).element_product()
    };
    5.25 * (0..8).map(corner_value).sum::<f64>()
}
