// Mountain ranges: ridges first, then gullies down their faces and flat floors between.
//
// Heights with no unit are shares of the range's height.

#import landforms/gullies.wgsl

// Ranges run along the zero lines of a field, whose frequency is against the continents'.
const BELT_FREQUENCY = 1.7;
// A range swells and gives out along its length, by this much of that field.
const BELT_SWELL_FREQUENCY = 2.3;
const BELT_SWELL = 0.3;

// Main ridges run where one field crosses 0, and spurs where another does. Peaks stand where they meet.
const MAIN_RIDGE_HEIGHT = 0.31;
const SPUR_HEIGHT = 0.19;
const SPUR_FREQUENCY = 1.9;
const MOUNTAIN_GULLY_FREQUENCY = 5.5;
// Against the slope of the ridges that they cut.
const MOUNTAIN_GULLY_DEPTH = 0.3;

// Frost shatters the high ground and the ribs, and debris smooths the gullies.
const CRAG_FREQUENCY = 22.0;
const CRAG_HEIGHT = 0.0085;
const CRAG_CONVEXITY = 0.22;
const CRAGS_FROM_HEIGHT = vec2f(-0.25, 0.3);

// Sediment fills the valleys to a nearly level floor, which keeps a trace of the slope under it.
const VALLEY_FLOOR: f32 = -0.24;
const VALLEY_ROUNDING = 0.13;
const VALLEY_FLOOR_TRACE = 0.04;
const VALLEY_FLOOR_CONVEXITY = -0.35;

// Massifs stand over lower country, so that a range has a shape from orbit too.
const MASSIF_FREQUENCY = 0.09;
// About one over that: a mesh too coarse for this many ridges drops the massifs too.
const MASSIF_WIDTH = 11.0;
const MASSIF_HEIGHT = 0.04;
// What the ridges stand on: enough that the valley floors stay over the lowland.
const RANGE_PLINTH = 0.42;

// 1 along the spine of a range, and 0 between ranges.
fn mountain_belt(spot: Spot) -> f32 {
    let cells_per_m = planet.continent_cells_per_m * BELT_FREQUENCY;
    let field = fractal(endless_noise(spot.point, cells_per_m, SEED_MOUNTAIN_BELTS), 1.0 / cells_per_m, 6u, 0.47, spot.footprint_m);
    let width = planet.mountain_share / max(1.0 - planet.mountain_share, 1e-3) * 1.5;
    let swell = noise(endless_noise(spot.point, cells_per_m * BELT_SWELL_FREQUENCY, SEED_BELT_SWELL));
    let from_spine = abs(field) + BELT_SWELL * swell * (1.0 - planet.mountain_share);
    return saturate(width * 1e3) * (1.0 - smoothstep(0.15 * width, width + 1e-6, from_spine));
}

// Ridged noise: its height (x), with an RMS of about 1, and how much the point lies on an edge (y).
fn crags(spot: Spot, cells_per_m: f32) -> vec2f {
    var octave = endless_noise(spot.point, cells_per_m, SEED_CRAGS);
    var cell_m = 1.0 / cells_per_m;
    var shares = vec2f(1.4, 1.0);
    var sum = vec2f();
    for (var index = 0; index < 6 && octave_weight(0.9 * cell_m, spot.footprint_m) > 0.0; index++) {
        let value = noise(octave);
        // An edge is no sharper than the mesh can follow.
        let rounding = 0.15 + 4.0 * spot.footprint_m / cell_m;
        let ridged = 0.8 + 0.5 * rounding - sqrt(value * value + rounding * rounding);
        sum += shares * ridged * octave_weight(0.9 * cell_m, spot.footprint_m);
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

fn mountain_erosion(cells_per_m: f32, slope: f32) -> Erosion {
    var erosion = erosion_at(cells_per_m * MOUNTAIN_GULLY_FREQUENCY, 8u, SEED_MOUNTAIN_GULLIES);
    erosion.depth = MOUNTAIN_GULLY_DEPTH * slope * planet.mountain_erosion;
    erosion.full_slope = 0.95 * slope + 1e-6;
    erosion.blunt = 0.25;
    return erosion;
}

fn filled_with_sediment(height: f32) -> f32 {
    let above = height - VALLEY_FLOOR;
    return VALLEY_FLOOR + soft_positive(above, VALLEY_ROUNDING) + VALLEY_FLOOR_TRACE * min(above, 0.0);
}

// Eroded ridges about a mean of 0, from about -0.5 to 0.5. `slope` is their height over their
// wavelength. A mesh too coarse for them gets 0, so dropping them keeps the level. `tilt` is the
// gradient of the ground that they stand on, which their gullies also follow.
fn ridges(spot: Spot, cells_per_m: f32, slope: f32, tilt: vec3f) -> Land {
    let rise = crest(sloped_fractal(spot, cells_per_m, 2u, 0.35, SEED_MAIN_RIDGES)) * MAIN_RIDGE_HEIGHT
        + crest(sloped_fractal(spot, cells_per_m * SPUR_FREQUENCY, 2u, 0.3, SEED_SPURS)) * SPUR_HEIGHT;
    let height_m = slope / cells_per_m;
    let cut = gullies(spot, mountain_erosion(cells_per_m, slope), rise.xyz * height_m + tilt, clamp(rise.w * 2.2, -1.0, 0.5));

    let craggy = fade_in(CRAGS_FROM_HEIGHT, rise.w + 0.2 * cut.convexity);
    let broken = crags(spot, cells_per_m * CRAG_FREQUENCY);
    let eroded = rise.w + cut.height_m / max(height_m, 1e-6) + CRAG_HEIGHT * broken.x * (0.15 + craggy);
    let above_floor = smoothstep(VALLEY_FLOOR - 0.06, VALLEY_FLOOR + 0.08, eroded);
    let convexity = mix(VALLEY_FLOOR_CONVEXITY, cut.convexity + CRAG_CONVEXITY * broken.y * craggy, above_floor);

    let shown = octave_weight(0.6 / cells_per_m, spot.footprint_m);
    // From orbit, all that is left of them is that the ground is stony.
    let debris = 1.0 - octave_weight(0.2 / cells_per_m, spot.footprint_m);
    return Land(shown * height_m * filled_with_sediment(eroded), shown * convexity, debris);
}

fn mountains(spot: Spot) -> Land {
    let cells_per_m = planet.mountain_cells_per_m;
    let first = endless_noise(spot.point, cells_per_m * MASSIF_FREQUENCY, SEED_MASSIFS);
    let massifs = fractal(first, MASSIF_WIDTH / cells_per_m, 3u, 0.6, spot.footprint_m);
    // From 0.6 to 1, so that no peak passes `mountain_height_m` by much.
    let stature = 0.8 + 0.2 * massifs * inverseSqrt(1.0 + massifs * massifs);
    var land = ridges(spot, cells_per_m, planet.mountain_height_m * cells_per_m, vec3f());
    land.height_m = stature * (land.height_m + planet.mountain_height_m * (RANGE_PLINTH + MASSIF_HEIGHT * massifs));
    return land;
}
