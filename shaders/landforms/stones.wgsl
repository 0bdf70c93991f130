// What is too small for the lattice, and so is added at each vertex: bumps, hummocks and loose stones.

#import planet/planet.wgsl
#import planet/seeds.wgsl

// The widest hummocks, against the widest bumps: their number, and their height on damp ground and the share of that on dry.
const HUMMOCKS_IN_A_BUMP = 4u;
const HUMMOCK_HEIGHT = 0.7;
const DRY_HUMMOCKS = 0.3;
const HUMMOCK_SIZES = 5;
// Sizes of stone, each half the last.
const STONE_SIZES = 7;
// The share of cells that hold a stone: of the largest on debris (the smallest fill every cell), and
// of the largest and the smallest away from it.
const BOULDERS_ON_DEBRIS = 0.45;
const BOULDERS_IN_DRIFTS = 0.005;
const PEBBLES_IN_DRIFTS = 0.3;
// Away from debris they lie in drifts, which fade in over this range of a noise.
const STONE_DRIFTS = vec2f(-0.6, 1.6);
// A cell narrower than this many vertices holds no stone.
const LEAST_STONE_CELL = 2.5;

fn bump_height_m(point: Fixed3, footprint_m: f32) -> f32 {
    let first = tiling_noise(point, planet.bump_cells, SEED_BUMPS);
    let wavelength_m = f32(planet.tile_m) / f32(planet.bump_cells);
    return planet.bump_height_m * fractal(first, wavelength_m, 5u, 0.42, footprint_m);
}

// Rounded mounds with creases between, which come and go. Damp ground heaves more.
fn hummocks_m(point: Fixed3, footprint_m: f32, moisture: f32) -> f32 {
    var cell_m = f32(planet.tile_m) / f32(HUMMOCKS_IN_A_BUMP * planet.bump_cells);
    var octave = tiling_noise(point, HUMMOCKS_IN_A_BUMP * planet.bump_cells, SEED_HUMMOCKS);
    var amplitude = HUMMOCK_HEIGHT * mix(DRY_HUMMOCKS, 1.0, moisture);
    var sum = 0.0;
    for (var index = 0; index < HUMMOCK_SIZES && octave_weight(0.5 * cell_m, footprint_m) > 0.0; index++) {
        let value = noise(octave);
        let crease = 3.0 * footprint_m / cell_m + 0.1;
        sum += amplitude * (sqrt(value * value + crease * crease) - 0.85) * octave_weight(0.5 * cell_m, footprint_m);
        amplitude *= 0.56 + 0.12 * clamp(value, -1.5, 1.5);
        octave = next_octave(octave);
        cell_m *= 0.5;
    }
    return planet.bump_height_m * sum;
}

// An angular stone, half buried: the lowest of five leaning sides and a tilted top. In radii.
// The numbers only scatter the planes: each side has a bearing, a distance and a steepness.
fn stone_shape(at: vec2f, random: vec4f, rounding: f32) -> f32 {
    let turns = TAU * (random.z + vec4f(0.0, 0.19, 0.41, 0.6) + 0.11 * random.wyzx);
    let last = TAU * (random.z + 0.83);
    let sides = (0.42 + 0.36 * fract(random * 7.3) - at.x * cos(turns) - at.y * sin(turns)) * (1.6 + 2.4 * fract(random * 17.7));
    let others = vec4f(
        (0.6 - at.x * cos(last) - at.y * sin(last)) * 1.8,
        0.25 + 0.3 * random.y + dot(at, fract(random.zw * 31.1) - 0.5) * 0.7,
        0.75 + dot(at, fract(random.wy * 13.3) - 0.5) * 1.8,
        (1.0 - length(at)) * 4.0,
    );
    // A soft minimum, which blunts the edges.
    let least = min(sides, others);
    let lowest = min(min(least.x, least.y), min(least.z, least.w));
    let near = max(1.0 - (sides - lowest) / rounding, vec4f());
    let also_near = max(1.0 - (others - lowest) / rounding, vec4f());
    let height = lowest - 0.22 * rounding * (dot(near, near) + dot(also_near, also_near) - 1.0);
    return max(height, 0.0) * smoothstep(0.0, rounding, height);
}

// `small` is 0 for the largest stones and 1 for the smallest.
fn stone_chance(small: f32, debris: f32, strewn: f32) -> f32 {
    let on_debris = debris * debris * mix(BOULDERS_ON_DEBRIS, 1.0, small);
    return planet.stone_density * (on_debris + strewn * (PEBBLES_IN_DRIFTS * small * small * small + BOULDERS_IN_DRIFTS));
}

// The height of the stone here (x), and 1 on it and 0 beside it (y), times `share`.
fn stones(point: Fixed3, up: vec3f, debris: f32, footprint_m: f32, share: f32) -> vec2f {
    var cell_m = f32(planet.tile_m) / f32(planet.stone_cells);
    if cell_m <= LEAST_STONE_CELL * footprint_m || share * planet.stone_density <= 0.0 {
        return vec2f();
    }
    var octave = tiling_noise(point, planet.stone_cells, SEED_STONES);
    let strewn = fade_in(STONE_DRIFTS, noise(tiling_noise(point, max(planet.stone_cells / 2u, 1u), SEED_STONE_DRIFTS)));
    var found = vec2f();
    for (var index = 0; index < STONE_SIZES && cell_m > LEAST_STONE_CELL * footprint_m; index++) {
        let disc = cell_disc(octave, 0.3, up);
        let radius_m = max(disc.radius * cell_m, 1e-6);
        let chance = stone_chance(f32(index) / f32(STONE_SIZES - 1), debris, strewn);
        // Grown by degrees, since the debris changes across a stone.
        let shown = saturate((chance - disc.random.x) * 25.0) * octave_weight(radius_m * 1.5, footprint_m);
        let at = disc.offset / max(disc.radius, 1e-6);
        if shown > 0.0 && dot(at, at) < 1.0 {
            let east = normalize(cross(up, disc.random.yzw - 0.4999));
            let rounding = clamp(2.5 * footprint_m / radius_m, 0.1, 0.5);
            let height = stone_shape(vec2f(dot(at, east), dot(at, cross(up, east))), disc.random, rounding) * shown;
            // Small stones lie around a large one, not on it.
            found += vec2f(height * radius_m, smoothstep(0.0, 0.1, height)) * (1.0 - found.y);
        }
        octave = next_octave(octave);
        cell_m *= 0.5;
    }
    return found * share;
}
