// A drawn cliff: talus, a wall and a plateau along a path. Lengths with no unit are in its heights.
//
// Its overhang is a shear of the finished rock, by how far up the wall that has ended. `edits/lean.rs` says how far that may go.

#import edits/lines.wgsl

// The talus's share of the height, how much its cones add to that, and its rise over run.
const DRAWN_TALUS = vec2f(0.19, 0.035);
const DRAWN_TALUS_SLOPE = 0.62;
const DRAWN_WALL_SLOPE = 5.0;
// The rounding of its corners: at least, and at most on a coarse mesh. And what the toe of its talus has besides.
const DRAWN_ROUNDING = vec2f(0.05, 0.3);
const TOE_ROUNDING = 0.25;
// The wavelength of the noise that makes its cones, how far that moves the wall, and how far the top.
const CONE_WAVELENGTH = 1.3;
const WALL_WANDER = 0.025;
const TOP_WANDER = 0.012;
// It leans out over this range of its height.
const LEANS = vec2f(0.25, 0.85);
// Between two stretches that face opposite ways it falls to nothing, over this range of their agreement on a spot's side.
const SIDES_AGREE = vec2f(0.1, 0.75);
// Nearer the path than this range, only the nearest stretch counts.
const OFF_THE_PATH = vec2f(0.02, 0.2);
// With less room than this from its path to its middle, a butte has a steeper wall and a pit less talus, so that each has its height.
const BUTTE_ROOM = 0.3;
const PIT_ROOM = 0.7;
// Any more, and the materials would take it for a loose stone.
const MOST_CONVEX_RIM = 0.88;

fn with_cliff(before: Edited, edit: Edit) -> Edited {
    let beside = beside_line(edit, before, edit.reach_m);
    let full_m = edit.rise_m;
    var side = select(-1.0, 1.0, beside.is_inside != (edit.form == FORM_PIT));
    // The share of its height that it has here, and how much it counts at all.
    var tall = 1.0;
    let risen = smoothstep(0.0, 1.0, beside.values.y);
    var counts = 1.0;
    if edit.form == FORM_SCARP {
        let is_off = fade_in(OFF_THE_PATH, beside.distance_m / full_m);
        side = select(beside.side, sign(beside.mean_side), is_off == 1.0);
        let agreed = mix(1.0, fade_in(SIDES_AGREE, side * beside.mean_side), is_off);
        tall = risen * agreed * fade_out(vec2f(edit.level_m, edit.feather_m), side * beside.distance_m);
        counts = smoothstep(0.0, 0.02, tall);
    }
    if edit.form == FORM_SCARP || !beside.is_inside {
        let reach_m = select(edit.width_m, edit.feather_m, side > 0.0);
        counts *= fade_out(vec2f(max(reach_m - CLIFF_SKIRT_M, 0.5 * reach_m), reach_m), beside.distance_m);
    }
    if counts == 0.0 {
        return before;
    }

    let wavelength_m = CONE_WAVELENGTH * full_m;
    let cones = clamp(fractal(endless_noise(before.spot.point, 1.0 / wavelength_m, SEED_DRAWN_CLIFFS), wavelength_m, 3u, 0.5, before.spot.footprint_m), -2.0, 2.0);
    let steeper = select(1.0, max(BUTTE_ROOM * full_m / edit.level_m, 1.0), edit.form == FORM_BUTTE);
    let smaller = select(1.0, min(edit.level_m / (PIT_ROOM * full_m), 1.0), edit.form == FORM_PIT);
    let from_foot = side * beside.distance_m / full_m;
    let rounding = clamp(1.5 * before.spot.footprint_m / full_m, DRAWN_ROUNDING.x * smaller, DRAWN_ROUNDING.y);
    let wander = WALL_WANDER * cones * smaller;
    let inside = from_foot + wander / steeper;
    let into_wall = from_foot * steeper + wander;
    let talus = (DRAWN_TALUS.x + DRAWN_TALUS.y * cones) * smaller;
    let toe = -talus / DRAWN_TALUS_SLOPE;
    let lip = (1.0 - talus) / DRAWN_WALL_SLOPE;
    let on_talus = soft_positive(min(inside, 1.0) - toe, rounding + TOE_ROUNDING * smaller) - soft_positive(min(inside, 1.0), rounding);
    let climbed = DRAWN_TALUS_SLOPE * on_talus + DRAWN_WALL_SLOPE * soft_ramp(into_wall, 0.0, lip, rounding);

    var own = before;
    own.height_m += full_m * tall * (1.0 + TOP_WANDER * cones) * (climbed - f32(edit.form == FORM_PIT)) * smoothstep(0.0, 0.05, counts);
    own.share = max(own.share, counts);
    own.inside_m = max(own.inside_m, counts * WELL_INSIDE_M);
    let on_top = smoothstep(0.0, lip + rounding, into_wall);
    let debris = smoothstep(2.2 * toe, 0.6 * toe, inside) * (1.0 - on_top) * tall;
    let rim = on_top * fade_out(vec2f(lip, lip + 0.4 + rounding), into_wall) * tall;
    let rugged = own.convexity_and_debris + vec2f(0.4 * rim + 0.1 * cones * debris, debris);
    own.convexity_and_debris = clamp(rugged, vec2f(), vec2f(max(own.convexity_and_debris.x, MOST_CONVEX_RIM), 1.0));

    let top_lean_m = beside.values.z * risen * risen;
    let behind = fade_out(vec2f(0.0, max(LEAN_FADES * top_lean_m / full_m, 0.15)), inside - (lip + rounding) / steeper);
    let lean_m = -beside.left / max(length(beside.left), 0.7) * top_lean_m * behind * tall;
    let up_wall = saturate((climbed - LEANS.x) / (LEANS.y - LEANS.x));
    let leaning = up_wall * up_wall * (3.0 - 2.0 * up_wall);
    own.lean_m += lean_m * leaning;
    own.undercutting += lean_m / max(top_lean_m, 1.0) * (2.0 * leaning - 1.0) * smoothstep(2.0 * toe, toe, inside);
    own.lean_per_m += lean_m * 6.0 * up_wall * (1.0 - up_wall) / ((LEANS.y - LEANS.x) * full_m * max(tall, 0.1));
    own.markings.mark = select(own.markings.mark, MARKED_BY_CLIFF, counts > 0.5);
    return own;
}
