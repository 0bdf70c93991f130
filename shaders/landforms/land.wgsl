// What a landform returns, and the small tools that all of them use.
//
// In this folder a `_FREQUENCY` multiplies the cells per metre of the landform's main field, and a
// pair of numbers is the range over which something fades in or out.

#import planet/planet.wgsl
#import planet/seeds.wgsl

// Against the continents', which makes provinces some hundreds of kilometres wide.
const PROVINCE_FREQUENCY = 6.0;
// In RMS of the field: wide enough that no landform ends at a step.
const PROVINCE_BORDER = vec2f(-0.2, 0.2);

// A point of the sphere, and the size below which detail is left out.
struct Spot {
    point: Fixed3,
    up: vec3f,
    footprint_m: f32,
}

// Height, and what the materials need to know of how it came about. Landforms add up.
struct Land {
    height_m: f32,
    // 1 on a crest and -1 in a gully.
    convexity: f32,
    // 1 on talus and ejecta.
    debris: f32,
}

fn add_land(sum: Land, part: Land, share: f32) -> Land {
    return Land(sum.height_m + share * part.height_m, sum.convexity + share * part.convexity, sum.debris + share * part.debris);
}

// The value that noise with an RMS of 1 exceeds over this share of the planet. The logit is close to
// the inverse of its bell curve. The ends are pushed out of reach, so that 0 is none and 1 is all.
fn level_for_share(share: f32) -> f32 {
    let kept = clamp(share, 1e-6, 1.0 - 1e-6);
    return 0.62 * log((1.0 - kept) / kept);
}

// 1 over a share of the planet, in provinces, and 0 elsewhere.
fn province(spot: Spot, share: f32, seed: u32) -> f32 {
    let cells_per_m = planet.continent_cells_per_m * PROVINCE_FREQUENCY;
    let field = fractal(endless_noise(spot.point, cells_per_m, seed), 1.0 / cells_per_m, 2u, 0.4, 0.0);
    return fade_in(PROVINCE_BORDER, field - level_for_share(share));
}

// Fractal noise that never repeats: its gradient along the ground (xyz, per metre) and its value (w).
fn sloped_fractal(spot: Spot, cells_per_m: f32, octaves: u32, gain: f32, seed: u32) -> vec4f {
    var octave = endless_noise(spot.point, cells_per_m, seed);
    var scale = vec4f(vec3f(cells_per_m), 1.0);
    var cell_m = 1.0 / cells_per_m;
    var sum = vec4f();
    for (var index = 0u; index < octaves; index++) {
        let weight = octave_weight(cell_m, spot.footprint_m);
        if weight == 0.0 {
            break;
        }
        sum += noise_with_gradient(octave) * scale * weight;
        octave = next_octave(octave);
        scale *= vec4f(vec3f(2.0 * gain), gain);
        cell_m *= 0.5;
    }
    return vec4f(along_ground(sum.xyz, spot.up), sum.w);
}

// max(x, 0), with the corner rounded over `rounding` to each side.
fn soft_positive(x: f32, rounding: f32) -> f32 {
    let corner = max(rounding - abs(x), 0.0);
    return max(x, 0.0) + corner * corner / (4.0 * rounding);
}

// Rises at a slope of 1 from `start` to `end`, and is level outside.
fn soft_ramp(x: f32, start: f32, end: f32, rounding: f32) -> f32 {
    let near = clamp(x, start - rounding, end + rounding);
    return soft_positive(near - start, rounding) - soft_positive(near - end, rounding);
}
