// Rolling, gullied country over land and sea floor alike, and the plains where it gives out.

#import landforms/gullies.wgsl

// Under 0.5, so that each octave is gentler than the last and hills roll.
const HILL_GAIN = 0.45;
// A plain is about nine hills wide. Keep the second near one over the first: a coarser mesh drops them.
const PLAIN_FREQUENCY = 0.11;
const PLAIN_WIDTH = 9.0;
// The range of their field, in RMS, over which the hills give out.
const PLAIN_BORDER = vec2f(-0.35, 0.35);
const HILL_GULLY_FREQUENCY = 5.0;

// 1 on a plain, and 0 among hills.
fn plain(spot: Spot) -> f32 {
    let field = noise(endless_noise(spot.point, planet.hill_cells_per_m * PLAIN_FREQUENCY, SEED_PLAINS));
    let whole = fade_in(PLAIN_BORDER, field - level_for_share(planet.plain_share));
    return mix(planet.plain_share, whole, octave_weight(PLAIN_WIDTH / planet.hill_cells_per_m, spot.footprint_m));
}

// Fractal noise: the gradient (xyz) and the height (w).
fn hills(spot: Spot) -> vec4f {
    return planet.hill_height_m * sloped_fractal(spot, planet.hill_cells_per_m, 8u, HILL_GAIN, SEED_HILLS);
}

// Their first octaves, without their height: the slopes that gullies and sea cliffs follow.
fn broad_hills(spot: Spot) -> vec4f {
    return sloped_fractal(spot, planet.hill_cells_per_m, 3u, HILL_GAIN, SEED_HILLS);
}

fn hill_gullies(spot: Spot, broad: vec4f) -> Land {
    let slope = planet.hill_height_m * planet.hill_cells_per_m;
    var erosion = erosion_at(planet.hill_cells_per_m * HILL_GULLY_FREQUENCY, 5u, SEED_HILL_GULLIES);
    erosion.depth = slope * planet.hill_erosion;
    erosion.gain = 0.56;
    erosion.full_slope = 3.0 * slope + 1e-6;
    return gullies(spot, erosion, broad.xyz * planet.hill_height_m, clamp(0.5 * broad.w, -1.0, 1.0));
}
