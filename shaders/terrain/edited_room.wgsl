// The fold guard's part for the rock of an edit that has moved a natural wall.
//
// The guides are too smooth to show a slot or a buttress that is cut from so steep a wall, and they turn where the rock around does not.

#import displacement/room.wgsl
#import edits/edited.wgsl

// Rock may move along the wall by this much, and by this share of its distance from the edit's rim.
const ASIDE_AT_RIM_M = 0.35;
const ASIDE_SHARE = 0.05;
// That holds in full from this far inside.
const BOUNDED_FROM_M = 1.0;
// On the sheerest cut it may move this far, and on a gentler one by this much more over the square of its slope. This far inside, it has half of that.
const LEAST_CUT_ROOM_M = 0.2;
const CUT_ROOM_M = 7.0;
const HALF_ROOM_INSIDE_M = 2.0;
// Off any natural wall, that holds from this range of slopes.
const SPIRE_SLOPE = vec2f(7.0, 10.0);
// Outside such an edit, rock is held from moving along the wall once its guide has turned by this many radians.
const TURNED_GUIDE = 0.05;

fn guide_normal(guide_windows: u32, spot: Spot, with_edits: bool) -> vec3f {
    return normalize(spot.up - along_ground(lattice_spline(guide_windows, spot.point, Heights(true, with_edits)).gradient, spot.up));
}

fn within_edited_room_m(guide_windows: u32, edited: Edited, offset_m: vec3f) -> vec3f {
    let up = edited.spot.up;
    let natural = guide_normal(guide_windows, edited.spot, false);
    let on_wall = slope_mask(natural, up);
    var is_held = saturate(edited.inside_m / BOUNDED_FROM_M);
    if on_wall > 0.0 && is_held < 1.0 {
        is_held = max(is_held, saturate(distance(natural, guide_normal(guide_windows, edited.spot, true)) / TURNED_GUIDE));
    }
    let along = cross(up, outward(natural, up));
    let aside_m = dot(offset_m, along);
    let most_aside_m = ASIDE_AT_RIM_M + ASIDE_SHARE * edited.inside_m / max(1.0 - edited.inside_m / WELL_INSIDE_M, 1e-3);
    let own_m = offset_m - along * on_wall * is_held * (aside_m - bounded_m(aside_m, most_aside_m));
    let length_m = length(own_m) + 1e-6;
    let room_m = CUT_ROOM_M * (edited.inside_m + 1e-3) / (edited.inside_m + HALF_ROOM_INSIDE_M);
    let most_m = LEAST_CUT_ROOM_M + room_m / (edited.steepened * edited.steepened + 1e-9);
    return own_m * mix(1.0, bounded_m(length_m, most_m) / length_m, max(on_wall, fade_in(SPIRE_SLOPE, edited.steepened)));
}
