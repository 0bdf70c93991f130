// Canyons: tiers of cliff on both sides of a winding line, cut back by branching side canyons.

#import landforms/cliffs.wgsl

// Each tier's share of the depth, its talus, and where its wall stands as a multiple of the depth.
const TIER_SHARES = vec4f(0.3, 0.14, 0.34, 0.22);
const TIER_TALUS = vec4f(0.7, 1.8, 0.8, 1.2);
const TIER_WALLS = vec4f(0.4, 1.2, 2.0, 2.9);
// One tier has its bays where the next has its buttresses, so that the walls do not run parallel.
const TIER_BAYS = vec4f(1.0, -0.7, 1.0, -0.7);
// The river's bends, and their swing as a share of the distance between canyons.
const MEANDER_FREQUENCY = 6.0;
const MEANDER_SWING = 0.018;
const SIDE_CANYON_FREQUENCY = 7.0;
// How far they cut back, as a share of their wavelength.
const SIDE_CANYON_REACH = 0.18;
// What a mesh too coarse for the canyons gets: the plateau's mean height in depths, and its debris.
const CANYON_MEAN_HEIGHT = 0.8;
const CANYON_MEAN_DEBRIS = 0.6;

// The direction away from the river (xyz), and the distance to it (w), rounded off at the water.
fn from_river(spot: Spot) -> vec4f {
    let cells_per_m = planet.canyon_cells_per_m;
    let field = sloped_fractal(spot, cells_per_m, 2u, 0.35, SEED_CANYONS);
    let metres_per_unit = inverseSqrt(dot(field.xyz, field.xyz) + 3.0 * cells_per_m * cells_per_m);
    let meanders = sloped_fractal(spot, cells_per_m * MEANDER_FREQUENCY, 2u, 0.3, SEED_MEANDERS) * (MEANDER_SWING / cells_per_m);
    let across = field * metres_per_unit + meanders;
    let distance_m = sqrt(across.w * across.w + 0.003 * planet.canyon_depth_m * planet.canyon_depth_m);
    return vec4f(across.xyz * across.w / max(distance_m, 1e-6), distance_m);
}

// Eroding the distance, rather than the height, moves whole cliffs and keeps their beds level.
fn with_side_canyons_m(spot: Spot, river: vec4f) -> f32 {
    var erosion = erosion_at(planet.canyon_cells_per_m * SIDE_CANYON_FREQUENCY, 3u, SEED_SIDE_CANYONS);
    erosion.depth = SIDE_CANYON_REACH;
    erosion.gain = 0.48;
    erosion.full_slope = 0.6;
    erosion.blunt = 1.2;
    return river.w + gullies(spot, erosion, river.xyz, 0.0).height_m * smoothstep(0.0, 1.8 * planet.canyon_depth_m + 1e-3, river.w);
}

// The plateau, from the canyon's floor.
fn canyons(spot: Spot) -> Land {
    let depth_m = planet.canyon_depth_m;
    let river = from_river(spot);
    let inside_m = with_side_canyons_m(spot, river);
    let outline_m = 0.75 * bays_m(spot);
    let cones = talus_cones(spot, river.xyz);

    let river_bed = 1.0 - smoothstep(0.0, 0.25 * depth_m + 1e-3, inside_m);
    var land = Land(0.0, -0.6 * river_bed, 0.0);
    for (var tier = 0; tier < 4; tier++) {
        let from_wall_m = inside_m - TIER_WALLS[tier] * depth_m + outline_m * TIER_BAYS[tier];
        let shape = Cliff(TIER_SHARES[tier] * depth_m / (1.0 + TIER_TALUS[tier]), TIER_TALUS[tier]);
        land = add_land(land, cliff(spot, shape, from_wall_m, cones), 1.0);
    }
    let shown = octave_weight(0.3 / planet.canyon_cells_per_m, spot.footprint_m);
    return add_land(Land((1.0 - shown) * CANYON_MEAN_HEIGHT * depth_m, 0.0, (1.0 - shown) * CANYON_MEAN_DEBRIS), land, shown);
}
