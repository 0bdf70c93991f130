// The dabs of brushes: those that change the base surface, and those that sculpt the displaced rock.

#import edits/nearby.wgsl

const ON_A_WALL = WALL_RISE_PERCENT / 100.0;
// Paint and levelling are at their fullest out to this share of a dab's radius.
const FLAT_TOP = 0.4;
// A full dab of smoothing takes this share of the way to its plane.
const SMOOTHING = 0.5;

// A bell that is level at the middle and at the rim. It is never steeper than 1.54.
fn bell(share_of_radius: f32) -> f32 {
    let left = saturate(1.0 - share_of_radius * share_of_radius);
    return left * left;
}

// From a dab's middle to a point of the base surface.
fn from_dab_m(dab: EditPoint, at: Edited) -> vec3f {
    let rise_m = at.datum_m - dab.values.w + at.height_m;
    return from_point_m(dab, at.spot) * (1.0 + dab.values.w / planet.radius_m) + at.spot.up * rise_m;
}

fn with_dab(before: Edited, edit: Edit, dab: EditPoint) -> Edited {
    let level_m = from_point_m(dab, before.spot);
    if dot(level_m, level_m) > edit.reach_m * edit.reach_m {
        return before;
    }
    let normal = dab.values.xyz;
    let rise = dot(normal, before.spot.up);
    var out = length(level_m) / edit.width_m;
    var to_m = edit.level_m - before.datum_m;
    var amount = edit.amount;
    if edit.form == FORM_PAINT && rise < ON_A_WALL {
        // The rock that it touched has come from the base along the normal.
        let apart_m = level_m + before.spot.up * (before.datum_m - dab.values.w + before.height_m);
        let depth_m = dot(apart_m, normal);
        out = length(vec2f(length(apart_m - normal * depth_m), max(abs(depth_m) - PAINT_DEPTH_M, 0.0))) / edit.width_m;
    } else if edit.form == FORM_SMOOTH {
        to_m = dab.values.w - before.datum_m - dot(level_m, normal) / max(rise, ON_A_WALL);
        amount *= SMOOTHING * f32(rise >= ON_A_WALL);
    }
    if out >= 1.0 || amount == 0.0 {
        return before;
    }
    let fall = select(fade_out(vec2f(FLAT_TOP, 1.0), out), bell(out), edit.rise_m != 0.0);
    let own = with_settings(before, edit, amount * fall, to_m, MARKED_BY_STROKE);
    return taken_over(before, own, edit, fall, (1.0 - out) * edit.width_m);
}

fn with_stroke(before: Edited, edit: Edit) -> Edited {
    var own = before;
    for (var block = edit.first_block; block < edit.end_block; block++) {
        let points = block_points(edit, block);
        let is_near = is_within(edit_points[block], own.spot, edit.reach_m);
        for (var index = select(points.y, points.x, is_near); index < points.y; index++) {
            own = with_dab(own, edit, edit_points[index]);
        }
    }
    return own;
}

// Each dab bends space itself, too gently to fold it, so rock that it pushes carries along any that lies in its way.
// `apart_m` is from the dab's middle.
fn sculpting_m(edit: Edit, dab: EditPoint, apart_m: vec3f, up: vec3f) -> vec3f {
    let normal = dab.values.xyz;
    let to_plane_m = -SMOOTHING * dot(apart_m, normal) * f32(dot(normal, up) < ON_A_WALL);
    return normal * edit.amount * bell(length(apart_m) / edit.width_m) * select(edit.rise_m, to_plane_m, edit.form == FORM_SMOOTH);
}

// How far rock at an offset from its base has been moved after one more stroke, if it is `free` to move.
fn after_sculpting_m(before_m: vec3f, edit: Edit, base: Edited, offset_m: vec3f, free: f32) -> vec3f {
    var moved_m = before_m;
    // Higher up, the same points of the sphere lie farther apart.
    let scale = 1.0 + (base.datum_m + base.height_m) / planet.radius_m;
    for (var block = edit.first_block; block < edit.end_block; block++) {
        let points = block_points(edit, block);
        let level_m = along_ground(from_point_m(edit_points[block], base.spot) * scale + offset_m + moved_m, base.spot.up);
        let is_near = length(level_m) < (edit_points[block].values.x * scale + edit.reach_m) * 1.1;
        for (var index = select(points.y, points.x, is_near); index < points.y; index++) {
            let dab = edit_points[index];
            let step_m = free * sculpting_m(edit, dab, from_dab_m(dab, base) + offset_m + moved_m, base.spot.up);
            if any(step_m != vec3f()) {
                moved_m += step_m;
                moved_m *= min(1.0, SCULPT_REACH_M / max(length(moved_m), 1e-9));
            }
        }
    }
    return moved_m;
}

// The same after all that are near.
fn sculpted_m(nearby: Nearby, base: Edited, offset_m: vec3f, free: f32) -> vec3f {
    var moved_m = vec3f();
    for (var found = vec2u(0u, nearby.wanted.list.x); found.y < nearby.wanted.list.y;) {
        found = gather_nearby(nearby, base.spot, SCULPTING, found.y);
        for (var index = 0u; index < found.x; index++) {
            moved_m = after_sculpting_m(moved_m, edits[gathered[index]], base, offset_m, free);
        }
    }
    return moved_m;
}
