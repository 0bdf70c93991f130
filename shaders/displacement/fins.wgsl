// How far a wall may move near a slot or a fin that is too narrow for its guide.
//
// There the ground faces away from the guide, so one path meets it twice. Such ground stays put, and
// what is near it moves only part of the way there. `ahead` is level, and is the way that the wall moves.

#import displacement/guide.wgsl

// In the next scale's cells. Ground that faces as the guide does counts as this far off, times the
// square of the cosine past the least.
const FACING_CELLS = 90.0;
const LEAST_FACING = 0.09;
// Ground this near is as bad as the point's own.
const NEAR_CELLS = 1.5;
// A wall may move by this share of its distance from such ground: ahead, and in any other direction.
// The second keeps it from opening a slit a vertex wide.
const CLEAR_SHARE = vec2f(0.6, 1.6);
// What is left of the room where the guide is level, as in its own valleys. Its paths turn fastest there.
const ROOM_ON_LEVEL_GUIDE = 0.35;
// Ground that faces the guide's way at least this much leaves more room than any layer uses.
const AMPLE_FACING = 0.8;
// The lattice's cells count for nothing from here, which is as far as they are sure to be looked at.
const FARTHEST_CELLS = GROUND_REACH_CELLS + 0.5;

// All in cells. `facing` is the cosine between the guide's normal and that of ground at `offset`.
fn room_before(offset: vec3f, ahead: vec3f, facing: f32) -> f32 {
    let far = length(offset);
    let share = mix(CLEAR_SHARE.y, CLEAR_SHARE.x, saturate(dot(offset, ahead) / max(far, 1e-3)));
    let faced = max(facing - LEAST_FACING, 0.0);
    return max(far - NEAR_CELLS, 0.0) * share + FACING_CELLS * faced * faced;
}

// The cosine between a site's normal and ground of any slope along a window's axes, worked out in the window's plane.
struct Facing {
    // The site's normal: straight up, and its level part along each axis. And the way up along each.
    rise: f32,
    lean: vec2f,
    up: vec2f,
}

fn facing_on(site: Facing, slope: vec2f) -> f32 {
    let lost = dot(site.up, slope);
    return (site.rise - dot(site.lean, slope)) * inverseSqrt(1.0 + dot(slope, slope) - lost * lost);
}

fn node_column_m(window: Window, node: u32) -> vec2f {
    return vec2f(node_height_m(node, Heights(true, true)), node_height_m(node + window.columns, Heights(true, true)));
}

// Of all the cells around a site. They are fixed to the planet, so none can slip between two probes.
fn room_in_window(window: Window, base: Site, ahead: vec3f) -> f32 {
    let axes = grid_axes(window.face);
    let at = grid_point(fixed_ldexp(base.sphere, -window.cell_log2), axes);
    let on_face = mat2x3f(unit_axis(axes.x), unit_axis(axes.y));
    let on_ground = steps_on_ground(window, base.up);
    let site = Facing(dot(base.normal, base.up), along_ground(base.normal, base.up) * on_face, base.up * on_face);
    var room = room_before(vec3f(), ahead, AMPLE_FACING);
    // Ground that faces any better cannot leave less.
    var facing_to_beat = AMPLE_FACING;
    for (var row = -GROUND_REACH_CELLS; row <= GROUND_REACH_CELLS * i32(planet.one); row++) {
        let aside = f32(row) + 0.5 - at.across.y;
        let half_chord = sqrt(max(FARTHEST_CELLS * FARTHEST_CELLS - aside * aside, 0.0));
        let first = max(i32(ceil(at.across.x - 0.5 - half_chord)), -GROUND_REACH_CELLS);
        let last = min(i32(floor(at.across.x - 0.5 + half_chord)), GROUND_REACH_CELLS);
        let corner = vec2u(at.cell + vec2i(first, row) - window.first);
        var node = window.offset + corner.y * window.columns + corner.x;
        var left_m = node_column_m(window, node);
        for (var column = first; column <= last; column++) {
            node++;
            let right_m = node_column_m(window, node);
            let rise_m = vec2f(dot(right_m - left_m, vec2f(0.5)), 0.5 * (left_m.y - left_m.x + (right_m.y - right_m.x)));
            let slope = ldexp(rise_m, vec2i(-window.cell_log2));
            var facing = facing_on(site, slope);
            // A file can have a pocket that is smaller than a cell.
            if FINE_FILES && !ROUGH_FILES {
                facing = min(facing, facing_on(site, slope + unpack2x16float(nodes[node - 1u].worst_slope)));
            }
            if ROUGH_FILES {
                facing = min(facing, nodes[node - 1u].least_facing);
            }
            if facing < facing_to_beat {
                let offset = vec2f(vec2i(column, row)) + 0.5 - at.across;
                let counts = clamp(3.0 - 3.0 * dot(offset, offset) / (FARTHEST_CELLS * FARTHEST_CELLS), 1e-4, 1.0);
                room = min(room, room_before(on_ground * offset, ahead, facing) / counts);
                facing_to_beat = LEAST_FACING + sqrt(room / FACING_CELLS);
            }
            left_m = right_m;
        }
    }
    return room;
}

fn room_on_lattice(base: Site, ahead: vec3f) -> f32 {
    var weights = axis_weights(base.sphere, planet.face_blend_m);
    var per_cell = 0.0;
    for (var faces = 0; faces < 3 && any(weights > vec3f()); faces++) {
        let axis = next_axis(weights);
        let window = windows[base.ground_windows + face_of(base.sphere, axis)];
        per_cell += dot(weights, unit_axis(axis)) / (room_in_window(window, base, ahead) + 1e-9);
        weights *= 1.0 - unit_axis(axis);
    }
    return 1.0 / per_cell;
}

// The smaller scales have no lattice under their guides, but only a file.
fn room_in_file(base: Site, ahead: vec3f) -> f32 {
    var room = 1e6;
    for (var probe = -1; probe <= GROUND_REACH_CELLS * i32(planet.one); probe++) {
        let offset = ahead * f32(probe);
        let normal = guide_at(base, base.scale + 1u, offset * guide_cell_m(base.scale + 1u)).normal;
        room = min(room, room_before(offset, ahead, dot(base.normal, normal)));
    }
    return room;
}

// A mesh too coarse for the ground's lattice has no slots or fins.
fn room_by_fins_m(base: Site, ahead: vec3f) -> f32 {
    var room = 1e6;
    if base.scale == 0u && base.ground_windows != NO_WINDOWS {
        room = room_on_lattice(base, ahead);
    }
    if ROUGH_FILES {
        if base.scale > 0u {
            room = room_in_file(base, ahead);
        }
    }
    return room * guide_cell_m(base.scale + 1u) * mix(ROOM_ON_LEVEL_GUIDE, 1.0, slope_mask(base.normal, base.up));
}
