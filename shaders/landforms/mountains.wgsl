// Ranges of ridged mountains, after the ridged multifractal in Musgrave's "Texturing and Modeling".

#import lib/planet.wgsl

// 1 along the spine of a range, and 0 between ranges.
fn mountain_belt(point: Fixed3, footprint_m: f32) -> f32 {
    let cells_per_m = planet.continent_cells_per_m * 1.7;
    let field = fractal(endless_noise(point, cells_per_m, 21u), 1.0 / cells_per_m, 5u, 0.5, footprint_m);
    return 1.0 - smoothstep(0.0, 0.5, abs(field));
}

// Crests and valleys about a mean of 0, from about -0.5 to 0.5, so dropping octaves keeps the level.
fn ridges(point: Fixed3, cells_per_m: f32, footprint_m: f32) -> f32 {
    var cell_m = 1.0 / cells_per_m;
    // Bends the ridges off the noise lattice.
    let bend = noise_with_gradient(endless_noise(point, cells_per_m * 0.7, 22u)).xyz;
    var octave = endless_noise(fixed_offset(point, bend * cell_m * 0.035), cells_per_m, 23u);
    var amplitude = 0.8;
    var sum = 0.0;
    for (var index = 0; index < 11; index++) {
        let weight = octave_weight(cell_m * 0.7, footprint_m);
        if weight == 0.0 {
            break;
        }
        let value = noise(octave);
        let ridge = weight * (1.0 / (1.0 + sqrt(value * value + 0.002)) - 0.6) * 1.6;
        sum += amplitude * ridge;
        // Crests are rougher than valley floors.
        amplitude *= 0.47 * clamp(1.0 + ridge * 0.6, 0.0, 1.2);
        octave = next_octave(octave);
        cell_m *= 0.5;
    }
    return sum;
}

fn mountain_height_m(point: Fixed3, footprint_m: f32) -> f32 {
    return planet.mountain_height_m * (0.5 + 0.75 * ridges(point, planet.mountain_cells_per_m, footprint_m));
}
