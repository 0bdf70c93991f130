// The planet's settings, exact points on its sphere, and noise at those points.

#import common/noise.wgsl

var<uniform> planet: SurfaceParams;

// Off, positions pass through f32 on their way to the noise, as in most terrain shaders.
override TILING = true;

// The radius squared less this point's length squared. The squares overflow, but their difference
// is small near the sphere, so wrapping arithmetic still gets it right.
fn sphere_residual_m2(point: Fixed3) -> f32 {
    let sixteenth = fixed_ldexp(point, -4);
    return fixed_to_f32(fixed_sub(planet.sixteenth_radius_squared, fixed_dot(sixteenth, sixteenth))).x * 256.0;
}

// Where the line from the centre through `point` meets the sphere, to about a micrometre: an f32
// guess at the scale, applied exactly, then one Newton step.
fn project_to_sphere(point: Fixed3) -> Fixed3 {
    let rough = fixed_to_f32(point);
    let inverse_length = inverseSqrt(dot(rough, rough));
    let guess = fixed_mul(point, fixed_splat(planet.radius_m * inverse_length));
    let short_m = sphere_residual_m2(guess) / (2.0 * planet.radius_m);
    return fixed_offset(guess, rough * (inverse_length * short_m));
}

// The unit vector through a point of the sphere, with all 32 bits of fraction.
fn exact_up(sphere: Fixed3) -> Fixed3 {
    return fixed_ldexp(fixed_mul(sphere, planet.per_radius), -24);
}

// Noise that never repeats, for landforms.
fn endless_noise(point: Fixed3, cells_per_m: f32, seed: u32) -> Octave {
    return first_octave(fixed_mul(point, fixed_splat(cells_per_m)), 0u, planet.seed + seed);
}

// A point's place within its tile, in cells of which the tile holds `cells`.
fn tile_coordinates(point: Fixed3, cells: u32) -> Fixed3 {
    var at = point;
    if !TILING {
        at = fixed_from_f32(fixed_to_f32(point));
    }
    // `tile_lift_m` is a whole number of tiles that makes every coordinate positive.
    at.whole = vec3i((bitcast<vec3u>(at.whole) + planet.tile_lift_m) % planet.tile_m);
    let tiles = fixed_ldexp(fixed_mul(at, planet.per_tile), -24);
    return whole_times_fraction(vec3i(i32(cells)), tiles.fraction);
}

// Noise that repeats exactly at the tile length.
fn tiling_noise(point: Fixed3, cells: u32, seed: u32) -> Octave {
    return first_octave(tile_coordinates(point, cells), cells, planet.seed + seed);
}

// Plain fractal noise: each octave has half the wavelength and `gain` times the amplitude.
fn fractal(first: Octave, wavelength_m: f32, octaves: u32, gain: f32, footprint_m: f32) -> f32 {
    var octave = first;
    var cell_m = wavelength_m;
    var amplitude = 1.0;
    var sum = 0.0;
    for (var index = 0u; index < octaves; index++) {
        let weight = octave_weight(cell_m, footprint_m);
        if weight == 0.0 {
            break;
        }
        sum += amplitude * weight * noise(octave);
        octave = next_octave(octave);
        cell_m *= 0.5;
        amplitude *= gain;
    }
    return sum;
}
