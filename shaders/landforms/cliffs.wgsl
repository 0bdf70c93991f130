// Mesas: a designed profile of apron, talus and wall, laid along the contours of a smooth field.
//
// Fractal noise alone is never steep enough for the slope mask. Dividing a field by its gradient
// gives the distance to a contour, so the wall keeps its slope wherever the contour runs.

#import lib/planet.wgsl

// tan(34 degrees), the angle of repose.
const TALUS_SLOPE = 0.6745;

// 1 in mesa country and 0 outside it.
fn mesa_country(point: Fixed3) -> f32 {
    return smoothstep(-0.7, 0.1, noise(endless_noise(point, planet.continent_cells_per_m * 5.0, 41u)));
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

// `inside_m` is 0 at the wall's foot and grows into the mesa.
fn cliff_profile_m(inside_m: f32, wall_m: f32, footprint_m: f32) -> f32 {
    let rounding_m = max(footprint_m * 1.5, planet.cliff_scale * 5.0);
    let talus_m = wall_m * 0.4;
    let apron = 0.16 * soft_ramp(inside_m, -3.0 * talus_m, -talus_m, rounding_m + talus_m * 0.4);
    let talus = TALUS_SLOPE * 0.85 * soft_ramp(inside_m, -talus_m, 0.0, rounding_m * 2.0);
    let wall = planet.cliff_slope * soft_ramp(inside_m, 0.0, wall_m / planet.cliff_slope, rounding_m);
    return apron + talus + wall;
}

fn cliff_height_m(point: Fixed3, footprint_m: f32) -> f32 {
    let cells_per_m = planet.cliff_cells_per_m;
    let up = fixed_to_f32(point) / planet.radius_m;
    let broad = endless_noise(point, cells_per_m, 42u);
    let field = noise_with_gradient(broad) + noise_with_gradient(next_octave(broad)) * vec4f(vec3f(0.8), 0.4);
    let along_ground = field.xyz - up * dot(field.xyz, up);
    // The 1 keeps the distance finite at the field's peaks and saddles.
    let metres_per_unit = inverseSqrt(dot(along_ground, along_ground) + 1.0) / cells_per_m;

    // Buttresses and alcoves. They stay wide and round: displacement would fold narrow ones.
    let bay_m = 480.0 * planet.cliff_scale;
    let bays = fractal(endless_noise(point, planet.bay_cells_per_m, 43u), bay_m, 3u, 0.42, footprint_m);
    let outline_m = bays * bay_m * 0.085;

    let wall_m = planet.cliff_height_m;
    let lower = cliff_profile_m((field.w - 0.2) * metres_per_unit + outline_m, wall_m, footprint_m);
    let upper = cliff_profile_m((field.w - 1.3) * metres_per_unit - outline_m, wall_m * 0.8, footprint_m);
    // A mesh too coarse for single mesas gets their mean height.
    return mix(0.62 * wall_m, lower + upper, octave_weight(0.5 / cells_per_m, footprint_m));
}
