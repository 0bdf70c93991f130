// How far a wall may move before it meets another: across a slot, through a fin, or into a tight corner.
//
// The guide's flow lines never cross, but they crowd together along its valleys and crests, and near
// those the guide may face another way than the ground does. So rock keeps clear of them.
//
// `way` is 1 out of the rock and -1 into it, and `out` is level and points out of it.

#import overlays/elevation.wgsl
#import planet/site.wgsl

// Where the guide is read: ahead, as far as the default layer mostly goes; and behind, and to each side.
const ROOM_AHEAD_M = vec4f(7.0, 15.0, 26.0, 42.0);
const ROOM_AROUND_M = 8.0;
// Ground that slopes back by this rise over run is the far side. Each unit less counts as this much farther off.
const FAR_SIDE_SLOPE = 0.35;
const ROOM_PER_SLOPE_M = 160.0;
// The guide's valleys and crests lie within this of the ground's own.
const GUIDE_ERROR_M = 5.0;
// The share of the way to the far side that a wall may go, and of the way to the centre of a bend.
const ROOM_SHARE = 0.6;
const BEND_SHARE = 0.55;
// Ground that faces as the guide does counts as this many of its cells farther off, times the square of the cosine.
const FACING_CELLS = 45.0;
// On a sheer wall triangles are tall and thin, and a slight twist crosses them. It needs little
// to overhang, and gets this much times the square of its slope's cosine.
const SHEER_ROOM_M = 400.0;
// A distance under this share of the room is left as it is.
const ROOM_KNEE = 0.7;

// Downhill on the guide at an offset from a site, as rise over run: along `out` (x), and the sine of its turn from there (y).
fn fall_at(base: Site, out: vec3f, offset_m: vec3f) -> vec2f {
    let normal = moved(base, offset_m * planet.cliff_scale).normal;
    let fall = along_ground(normal, base.up) / dot(normal, base.up);
    return vec2f(dot(fall, out), dot(fall, cross(base.up, out)) / max(length(fall), 1.0));
}

// By the slopes here and at a distance.
fn far_side_m(here: f32, there: f32, distance_m: f32) -> f32 {
    let past = there + FAR_SIDE_SLOPE;
    return distance_m * (here + FAR_SIDE_SLOPE) / (here + FAR_SIDE_SLOPE - min(past, 0.0)) + ROOM_PER_SLOPE_M * max(past, 0.0);
}

fn guide_room_m(base: Site, out: vec3f, way: f32) -> f32 {
    let slope = dot(base.normal, out) / dot(base.normal, base.up);
    var room_m = SHEER_ROOM_M / (1.0 + slope * slope);
    var turn_per_m = 1e-4;
    // Four ahead, one behind, and one to each side.
    for (var probe = 0u; probe < planet.room_probes; probe++) {
        let ahead_m = select(-ROOM_AROUND_M, ROOM_AHEAD_M[probe & 3u], probe < 4u);
        let side = f32(2u * probe) - 11.0;
        let fall = fall_at(base, out, select(out * way * ahead_m, cross(base.up, out) * side * ROOM_AROUND_M, probe > 4u));
        if probe > 4u {
            turn_per_m = max(turn_per_m, -way * side * fall.y / ROOM_AROUND_M);
            continue;
        }
        let clear_m = max(far_side_m(slope, fall.x, abs(ahead_m)) - GUIDE_ERROR_M, 0.0);
        // What is behind matters only if it is within the guide's error.
        room_m = min(room_m, ROOM_SHARE * clear_m * select(1.0 + clear_m, 1.0, probe < 4u));
        turn_per_m = max(turn_per_m, abs(fall.y / ahead_m));
    }
    return planet.cliff_scale * min(room_m, BEND_SHARE / turn_per_m);
}

// For slots and fins too narrow for the guide. A mesh too coarse for the ground's lattice has none.
fn ground_room_m(base: Site, out: vec3f, way: f32) -> f32 {
    let cell_m = ldexp(1.0, planet.ground_cell_log2);
    var room_m = 1e6;
    for (var probe = -1; probe <= select(GROUND_REACH_CELLS, -2, base.ground_windows == NO_WINDOWS); probe++) {
        let point = fixed_offset(base.sphere, out * way * f32(probe) * cell_m);
        var gradient = lattice_spline(base.ground_windows, point).gradient;
        if FINE_FILES {
            gradient += fine_files(point, cell_m).gradient;
        }
        let facing = max(dot(base.normal, normalize(base.up - along_ground(gradient, base.up))), 0.0);
        room_m = min(room_m, cell_m * (ROOM_SHARE * max(f32(probe) - 1.0, 0.0) + FACING_CELLS * facing * facing));
    }
    return room_m;
}

// A longer distance is still longer, so the rock keeps its detail. A layer that is stronger than the
// default one gets more room in proportion: it was asked for.
fn within_room_m(layer: LayerParams, base: Site, distance_m: f32) -> f32 {
    let level = along_ground(base.normal, base.up);
    let out = level / max(length(level), 1e-6);
    let way = sign(distance_m);
    let stronger = max(layer.first_octave_m / (planet.usual_first_octave_m * planet.cliff_scale), 1.0);
    let most_m = stronger * min(guide_room_m(base, out, way), ground_room_m(base, out, way));
    let over_m = max(abs(distance_m) - ROOM_KNEE * most_m, 0.0);
    return distance_m - way * over_m * over_m / (over_m + (1.0 - ROOM_KNEE) * most_m + 1e-9);
}
