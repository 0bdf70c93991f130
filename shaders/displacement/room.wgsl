// How far a wall may move before it meets another: across a slot, through a fin, or into a tight corner.
//
// The guide's flow lines never cross, but they crowd together along its valleys and crests, and near
// those the guide may face another way than the ground does. So rock keeps clear of them.
//
// `way` is 1 out of the rock and -1 into it, and `out` is level and points out of it.

#import displacement/fins.wgsl
#import displacement/scales.wgsl

// Lengths are for the largest walls. Where the guide is read: ahead, as far as the default layer mostly goes; and behind, and to each side.
const ROOM_AHEAD_M = vec4f(7.0, 15.0, 26.0, 42.0);
const ROOM_AROUND_M = 8.0;
// Ground that slopes back by this rise over run is the far side. Each unit less counts as this much farther off.
const FAR_SIDE_SLOPE = 0.35;
const ROOM_PER_SLOPE_M = 160.0;
// The guide's valleys and crests lie within this of the ground's own.
const GUIDE_ERROR_M = 5.0;
// The share of the way to the far side that a wall may go, and of the way to the centre of a bend.
const ROOM_SHARE = 0.6;
const BEND_SHARE = 0.45;
// On a sheer wall triangles are tall and thin, and a slight twist crosses them. It needs little
// to overhang, and gets this much times the square of its slope's cosine.
const SHEER_ROOM_M = 1500.0;
// A triangle's edge cuts the corner of a curved path by an eighth of its length squared times its curvature.
// That may be half the distance to the next vertex's path, with vertices a metre apart.
const CURVE_ROOM_M = 4.0;
// Where one guide hands over to the next, neighbours' paths point different ways. This is the room for each radian between the two.
const HANDOVER_ROOM_M = 2.0;
// Where the largest guide is this level its downhill swings round, and it can hand over from one vertex to the next.
// So it can where it is gentle, and tall only by its curves.
const LEVEL_GUIDE_SINE = vec2f(0.1, 0.25);
const GENTLE_GUIDE_SINE = vec2f(0.3, 0.45);
const NEARLY_STEERS = vec2f(0.3, 0.55);
// Room of this many of the guide's cells takes nothing from a tighter bound.
const AMPLE_CELLS = 4.0;
// A distance under this share of the room is left as it is.
const ROOM_KNEE = 0.7;

// Downhill on the guide at an offset from a site, as rise over run: along `out` (x), and the sine of its turn from there (y).
// And the angle between the normals at the two places (z).
fn fall_at(base: Site, out: vec3f, offset_m: vec3f) -> vec3f {
    let normal = guide_at(base, base.scale, offset_m * planet.cliff_scale / f32(shrinking(base.scale))).normal;
    let fall = along_ground(normal, base.up) / dot(normal, base.up);
    return vec3f(dot(fall, out), dot(fall, cross(base.up, out)) / max(length(fall), 1.0), distance(normal, base.normal));
}

// By the slopes here and at a distance.
fn far_side_m(here: f32, there: f32, distance_m: f32) -> f32 {
    let past = there + FAR_SIDE_SLOPE;
    return distance_m * (here + FAR_SIDE_SLOPE) / (here + FAR_SIDE_SLOPE - min(past, 0.0)) + ROOM_PER_SLOPE_M * max(past, 0.0);
}

// `apart` is the distance between paths, over that between their starts in plan. It is small where they graze the ground.
fn guide_room_m(base: Site, out: vec3f, way: f32, apart: f32) -> f32 {
    let slope = dot(base.normal, out) / dot(base.normal, base.up);
    var least_m = SHEER_ROOM_M / (1.0 + slope * slope);
    var turn_per_m = 1e-4;
    var curve_per_m = 1e-6;
    // Four ahead, one behind, and one to each side.
    for (var probe = 0u; probe < 7u * planet.one; probe++) {
        let ahead_m = select(-ROOM_AROUND_M, ROOM_AHEAD_M[probe & 3u], probe < 4u);
        let side = f32(2u * probe) - 11.0;
        let fall = fall_at(base, out, select(out * way * ahead_m, cross(base.up, out) * side * ROOM_AROUND_M, probe > 4u));
        if probe > 4u {
            turn_per_m = max(turn_per_m, -way * side * fall.y / ROOM_AROUND_M);
            continue;
        }
        let clear_m = max(far_side_m(slope, fall.x, abs(ahead_m)) - GUIDE_ERROR_M, 0.0);
        // What is behind matters only if it is within the guide's error.
        least_m = min(least_m, ROOM_SHARE * clear_m * select(1.0 + clear_m, 1.0, probe < 4u));
        turn_per_m = max(turn_per_m, abs(fall.y / ahead_m));
        curve_per_m = max(curve_per_m, select(0.0, fall.z * dot(base.normal, out) / ahead_m, probe < 2u));
    }
    // With one scale alone, as in scenes of version 1, this would move too much of the rock that they saved.
    least_m = min(least_m, select(least_m, sqrt(CURVE_ROOM_M * apart / curve_per_m), planet.wall_scales > 1u));
    return planet.cliff_scale / f32(shrinking(base.scale)) * min(least_m, BEND_SHARE / turn_per_m);
}

// Of one scale's guide.
fn room_m(site: Site, way: f32, ground_normal: vec3f) -> f32 {
    let out = outward(site.normal, site.up);
    let apart = max(dot(site.normal, ground_normal), 0.0) / dot(ground_normal, site.up);
    let tightness = 1.0 / (vec2f(guide_room_m(site, out, way, apart), room_by_fins_m(site, out * way)) + 1e-9);
    // A path that both bends and grazes the ground has less room than either leaves.
    let also = max(min(tightness.x, tightness.y) - 1.0 / (AMPLE_CELLS * guide_cell_m(site.scale)), 0.0);
    return 1.0 / (max(tightness.x, tightness.y) + also);
}

// One over the room. The roots follow how fast the shares change across the ground.
fn handover_per_m(scales: Scales, up: vec3f) -> f32 {
    let shares = scales.steering;
    let sine = length(cross(scales.normals[0], up));
    let swings = max(fade_out(LEVEL_GUIDE_SINE, sine), fade_out(GENTLE_GUIDE_SINE, sine) * fade_in(NEARLY_STEERS, scales.tall));
    let changing = max(2.0 * sqrt(abs(shares.xy * vec2f(shares.y + shares.z, shares.z))), vec2f(swings * f32(planet.wall_scales > 1u), 0.0));
    let angles = vec2f(distance(scales.normals[0], scales.normals[1]), distance(scales.normals[1], scales.normals[2]));
    return dot(changing * angles, vec2f(1.0, f32(shrinking(1u)))) / (HANDOVER_ROOM_M * planet.cliff_scale);
}

// A longer distance is still longer, so the rock keeps its detail.
fn bounded_m(distance_m: f32, most_m: f32) -> f32 {
    let over_m = max(abs(distance_m) - ROOM_KNEE * most_m, 0.0);
    return distance_m - sign(distance_m) * over_m * over_m / (over_m + (1.0 - ROOM_KNEE) * most_m + 1e-9);
}

// For a path along the guides' normals.
fn within_room_m(base: Site, scales: Scales, distance_m: f32) -> f32 {
    var per_m = handover_per_m(scales, base.up);
    for (var scale = 0u; scale < planet.wall_scales; scale++) {
        let share = dot(scales.steering, unit_axis(scale));
        if share > 0.0 {
            per_m += share / room_m(at_scale(base, scales, scale), sign(distance_m), scales.normals[2]);
        }
    }
    // A layer that is stronger than the default one gets more room in proportion: it was asked for.
    let stronger = max(planet.layers[0].first_octave_m / (planet.usual_first_octave_m * planet.cliff_scale), 1.0);
    return bounded_m(distance_m, stronger / per_m);
}
