// Mesas and sea cliffs: a designed profile of apron, talus and wall, laid along a field's contours.
//
// Fractal noise alone is never steep enough for the slope mask. Dividing a field by its gradient
// gives the distance to a contour, so the wall keeps its slope wherever the contour runs.

#import landforms/gullies.wgsl

// Debris rests at 34 degrees. This is less, since the winding of the cliff's line steepens it.
const TALUS_SLOPE = 0.52;
// The apron is a gentler slope below the talus: where it starts, in lengths of the talus before the
// wall, and its slope as a share of the talus's.
const APRON_START = 2.6;
const APRON_SLOPE = 0.208;
// The talus's share of the rise of the two: about 1 / (1 + (APRON_START - 1) * APRON_SLOPE).
const TALUS_RISE = 0.75;
// No corner of the profile is sharper, since the ground lattice could not hold it.
const LEAST_ROUNDING_M = 5.0;
// Where debris fades in, in lengths of the talus before the wall.
const DEBRIS_ALONG_TALUS = vec2f(-2.2, -0.6);
// As shares of the wall's height: the depth of the chutes in the talus, and the width that wind strips bare at the rim.
const RILL_DEPTH = 0.026;
const BARE_RIM_WIDTH = 0.6;
// How far a cliff's line moves in and out, as a share of the bays' wavelength.
const BAY_SWING = 0.085;

// The contours that a mesa's two walls follow, in RMS of its field, and the upper wall's height as a share of the lower's.
const LOWER_MESA_LEVEL = 0.45;
const UPPER_MESA_LEVEL = 1.6;
const UPPER_MESA_HEIGHT = 0.7;
// What a mesh too coarse for single mesas gets: their mean height as a share of the wall's, and their debris.
const MESA_MEAN_HEIGHT = 0.72;
const MESA_MEAN_DEBRIS = 0.15;

// A sea cliff's height, as a share of a mesa wall's.
const SEA_CLIFF_HEIGHT = 0.6;
// Waves carry most of the talus off, so the foot is sunk by this share of the wall.
const SEA_CLIFF_SINKING = 0.42;

struct Cliff {
    wall_m: f32,
    // The talus's height, as a share of the wall's.
    talus: f32,
}

// `inside_m` is 0 at the wall's foot and grows into the plateau. `cones` is from `talus_cones`.
fn cliff(spot: Spot, shape: Cliff, inside_m: f32, cones: f32) -> Land {
    let rounding_m = max(spot.footprint_m * 1.5, planet.cliff_scale * LEAST_ROUNDING_M);
    let talus_m = shape.wall_m * shape.talus * TALUS_RISE / TALUS_SLOPE;
    let lip_m = shape.wall_m / planet.cliff_slope;
    let along_talus = inside_m / max(talus_m, 1e-6);
    let apron = soft_ramp(inside_m, -APRON_START * talus_m, -talus_m, rounding_m + talus_m * 0.45) * APRON_SLOPE;
    let talus = soft_ramp(inside_m, -talus_m, 0.0, rounding_m + talus_m * 0.3 * (1.0 - smoothstep(-0.7, -0.3, along_talus)));
    let wall = soft_ramp(inside_m, 0.0, lip_m, rounding_m);

    let on_top = smoothstep(0.0, lip_m + rounding_m, inside_m);
    let debris = fade_in(DEBRIS_ALONG_TALUS, along_talus) * (1.0 - on_top);
    let rim = on_top * (1.0 - smoothstep(lip_m, lip_m + BARE_RIM_WIDTH * shape.wall_m + rounding_m, inside_m));
    let rills_m = RILL_DEPTH * shape.wall_m * cones * debris * debris;
    return Land((apron + talus) * TALUS_SLOPE + wall * planet.cliff_slope + rills_m, rim + 0.6 * cones * debris, debris);
}

// Moves a cliff's line in and out, into buttresses and alcoves. They stay wide and round, since
// displacement would fold narrow ones; the rock field cuts those.
fn bays_m(spot: Spot) -> f32 {
    let bay_m = 1.0 / planet.bay_cells_per_m;
    return BAY_SWING * bay_m * fractal(endless_noise(spot.point, planet.bay_cells_per_m, SEED_BAYS), bay_m, 3u, 0.5, spot.footprint_m);
}

// Chutes and cones down the talus, from about -1 to 1. `uphill` is a unit vector, or shorter.
fn talus_cones(spot: Spot, uphill: vec3f) -> f32 {
    var erosion = erosion_at(planet.bay_cells_per_m * 3.0, 4u, SEED_TALUS_CONES);
    erosion.depth = 0.09;
    erosion.blunt = 0.2;
    return gullies(spot, erosion, uphill, 0.0).convexity;
}

fn mesas(spot: Spot) -> Land {
    let cells_per_m = planet.cliff_cells_per_m;
    let field = sloped_fractal(spot, cells_per_m, 2u, 0.4, SEED_MESAS);
    // The least gradient keeps the distance finite at the field's peaks and saddles.
    let metres_per_unit = inverseSqrt(dot(field.xyz, field.xyz) + cells_per_m * cells_per_m);
    let outline_m = bays_m(spot);
    let cones = talus_cones(spot, field.xyz * metres_per_unit);

    let wall_m = planet.cliff_height_m;
    let lower = cliff(spot, Cliff(wall_m, 0.52), (field.w - LOWER_MESA_LEVEL) * metres_per_unit + outline_m, cones);
    let upper = cliff(spot, Cliff(wall_m * UPPER_MESA_HEIGHT, 0.6), (field.w - UPPER_MESA_LEVEL) * metres_per_unit - outline_m, cones);
    let shown = octave_weight(0.5 / cells_per_m, spot.footprint_m);
    return add_land(Land((1.0 - shown) * MESA_MEAN_HEIGHT * wall_m, 0.0, (1.0 - shown) * MESA_MEAN_DEBRIS), add_land(lower, upper, 1.0), shown);
}

// Lifts the land behind a shore. `ground` is the gradient and the height that it has so far.
fn sea_cliffs(spot: Spot, ground: vec4f) -> Land {
    let least_slope = 1.5 * planet.hill_height_m * planet.hill_cells_per_m + 0.004;
    let metres_per_m = inverseSqrt(dot(ground.xyz, ground.xyz) + least_slope * least_slope);
    let wall_m = SEA_CLIFF_HEIGHT * planet.cliff_height_m;
    var land = cliff(spot, Cliff(wall_m, 0.5), ground.w * metres_per_m + bays_m(spot), talus_cones(spot, ground.xyz * metres_per_m));
    let offshore = 1.0 - smoothstep(0.2 * wall_m, wall_m + 1e-3, -ground.w);
    land.height_m -= SEA_CLIFF_SINKING * wall_m * offshore;
    return land;
}
