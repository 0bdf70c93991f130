// Mountain ranges: ridges first, then gullies down their faces and flat floors between.

#import landforms/gullies.wgsl

// 1 along the spine of a range, and 0 between ranges.
fn mountain_belt(spot: Spot) -> f32 {
    let cells_per_m = planet.continent_cells_per_m * 1.7;
    let field = fractal(endless_noise(spot.point, cells_per_m, 21u), 1.0 / cells_per_m, 6u, 0.47, spot.footprint_m);
    let width = planet.mountain_share / max(1.0 - planet.mountain_share, 1e-3) * 1.5;
    // A range swells and gives out along its length.
    let swell = noise(endless_noise(spot.point, cells_per_m * 2.3, 27u));
    return saturate(width * 1e3) * (1.0 - smoothstep(0.15 * width, width + 1e-6, abs(field) + 0.3 * swell * (1.0 - planet.mountain_share)));
}

// Ridged noise: its height (x), with an RMS of about 1, and how much the point lies on an edge (y).
fn crags(spot: Spot, cells_per_m: f32) -> vec2f {
    var octave = endless_noise(spot.point, cells_per_m, 26u);
    var cell_m = 1.0 / cells_per_m;
    var shares = vec2f(1.4, 1.0);
    var sum = vec2f();
    for (var index = 0; index < 6 && octave_weight(0.9 * cell_m, spot.footprint_m) > 0.0; index++) {
        let value = noise(octave);
        let rounding = 0.15 + 4.0 * spot.footprint_m / cell_m;
        sum += shares * (0.8 + 0.5 * rounding - sqrt(value * value + rounding * rounding)) * octave_weight(0.9 * cell_m, spot.footprint_m);
        octave = next_octave(octave);
        cell_m *= 0.5;
        shares *= vec2f(0.48, 0.85);
    }
    return sum;
}

// A ridge along a field's zero line: its height (w), about 0, and its gradient. The gradient dies
// out well short of the line, or gullies would meet there as a comb.
fn crest(field: vec4f) -> vec4f {
    let squared = field.w * field.w;
    return vec4f(-field.xyz * field.w * inverseSqrt(squared + 0.8), 0.85 - sqrt(squared + 0.006));
}

// Eroded ridges about a mean of 0, from about -0.5 to 0.5. `slope` is their height over their
// wavelength. A mesh too coarse for them gets 0, so dropping them keeps the level. `tilt` is the
// gradient of the ground that they stand on, which their gullies also follow.
fn ridges(spot: Spot, cells_per_m: f32, slope: f32, tilt: vec3f) -> Land {
    // Main crests run where one field crosses 0, and spurs where another does. Peaks stand where they meet.
    let rise = crest(sloped_fractal(spot, cells_per_m, 2u, 0.35, 23u)) * 0.31
        + crest(sloped_fractal(spot, cells_per_m * 1.9, 2u, 0.3, 22u)) * 0.19;
    let shown = octave_weight(0.6 / cells_per_m, spot.footprint_m);

    let height_m = slope / cells_per_m;
    let erosion = Erosion(cells_per_m * 5.5, 8u, 0.3 * slope * planet.mountain_erosion, 0.5, 0.95 * slope + 1e-6, 0.25, 24u);
    var land = gullies(spot, erosion, rise.xyz * height_m + tilt, clamp(rise.w * 2.2, -1.0, 0.5));
    // Frost shatters the high ground and the ribs, and debris smooths the gullies.
    let craggy = smoothstep(-0.25, 0.3, rise.w + 0.2 * land.convexity);
    let broken = crags(spot, cells_per_m * 22.0);
    land.convexity += 0.22 * broken.y * craggy;
    let eroded = rise.w + land.height_m / max(height_m, 1e-6) + 0.0085 * broken.x * (0.15 + craggy);
    // Sediment fills the valleys to a level floor.
    let floor = -0.24;
    let above_floor = smoothstep(floor - 0.06, floor + 0.08, eroded);
    land.height_m = shown * height_m * (floor + soft_positive(eroded - floor, 0.13) + 0.04 * min(eroded - floor, 0.0));
    land.convexity = shown * mix(-0.35, land.convexity, above_floor);
    // From orbit, all that is left of them is that the ground is stony.
    land.debris = 1.0 - octave_weight(0.2 / cells_per_m, spot.footprint_m);
    return land;
}

fn mountains(spot: Spot) -> Land {
    let cells_per_m = planet.mountain_cells_per_m;
    // Massifs stand over lower country, so that a range has a shape from orbit too.
    let massifs = fractal(endless_noise(spot.point, cells_per_m * 0.09, 25u), 11.0 / cells_per_m, 3u, 0.6, spot.footprint_m);
    let stature = 0.8 + 0.2 * massifs * inverseSqrt(1.0 + massifs * massifs);
    var land = ridges(spot, cells_per_m, planet.mountain_height_m * cells_per_m, vec3f());
    land.height_m = stature * (land.height_m + planet.mountain_height_m * (0.42 + 0.04 * massifs));
    return land;
}
