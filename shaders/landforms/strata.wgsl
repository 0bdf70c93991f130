// Hard, level beds, which break a valley's side into tiers of cliff, bench and talus.
//
// They change a height by a rising function of that height alone, so all that drained still does.
// They only ever raise it, so a river on its valley's floor is left as it is, between walls.
#import landforms/land.wgsl

// A bed is this many times as thick as its wall is high. Over 2, so that its bench still slopes.
const BED_THICKNESS = 2.25;
// The share of the formations that are one bed, and where the others are parted into two.
const WHOLE_FORMATIONS = 0.45;
const PARTING = vec2f(0.25, 0.75);
// No wall is laid out for a gentler or steeper hillside than these, so none is a knife's edge.
const HILLSIDE_SLOPES = vec2f(0.3, 0.9);
// No corner is sharper in plan, since the ground lattice could not hold it.
const LEAST_LIP_M = 5.0;
// Where debris fades in, as shares of a bed's thickness; and the bare rim's width in wall heights.
const TALUS_ALONG_BED = vec2f(0.55, 0.9);
const RIM_WIDTH = 0.5;
// What a mesh too coarse for the beds gets: their mean lift in wall heights, and their debris.
const MEAN_LIFT = 0.22;
const MEAN_TALUS = 0.3;

// The bottom (x) and the thickness (y) of the bed at a height, in formations.
fn bed_at(height: f32) -> vec2f {
    let formation = floor(height);
    let random = random4(bitcast<u32>(i32(formation)) * 0x2c1b3c6du + planet.seed + SEED_STRATA);
    let parting = select(mix(PARTING.x, PARTING.y, random.y), 0.0, random.x < WHOLE_FORMATIONS);
    return select(vec2f(formation + parting, 1.0 - parting), vec2f(formation, parting), height - formation < parting);
}

// What the beds add to a hillside of this slope. `wall_m` is the height of the tallest wall.
fn strata(height_m: f32, slope: f32, wall_m: f32, footprint_m: f32) -> Land {
    let formation_m = BED_THICKNESS * wall_m + 1e-3;
    let bed_m = bed_at(height_m / formation_m) * formation_m;
    let own_wall_m = bed_m.y / BED_THICKNESS;
    let hillside = clamp(slope, HILLSIDE_SLOPES.x, HILLSIDE_SLOPES.y);
    let rounding_m = min(max(1.5 * footprint_m, LEAST_LIP_M) * hillside, 0.2 * bed_m.y);
    let lip_m = own_wall_m * hillside / planet.cliff_slope;
    let above_m = height_m - bed_m.x;
    let up_wall = soft_ramp(above_m, rounding_m, rounding_m + lip_m, rounding_m) / lip_m;
    let along_bed = above_m / bed_m.y;
    let left = (1.0 - along_bed) * (1.0 - along_bed);

    let rim = smoothstep(0.7, 1.0, up_wall) * (1.0 - smoothstep(0.0, RIM_WIDTH * own_wall_m * hillside, above_m - lip_m - rounding_m));
    let debris = max(fade_in(TALUS_ALONG_BED, along_bed), 1.0 - smoothstep(0.0, 0.2, up_wall)) * smoothstep(0.1, 0.4, slope);
    let shown = octave_weight(0.6 * formation_m / hillside, footprint_m);
    let mean = Land(MEAN_LIFT * wall_m, 0.0, MEAN_TALUS * smoothstep(0.1, 0.4, slope));
    return add_land(add_land(Land(), mean, 1.0 - shown), Land(own_wall_m * up_wall * left, rim, debris), shown);
}
