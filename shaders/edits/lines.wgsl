// Where a spot lies against a path or an outline.
//
// Values along the line are blended by inverse distance, as in Shepard's method. Those of the nearest
// point alone would jump wherever two stretches are equally near.

#import edits/edited.wgsl

// A segment's first value goes on straight for this many of its lengths, so that its neighbours agree with it on a steady slope.
const EXTRAPOLATED = 3.0;
// A mesh takes one more of a road's segments at a time for each so many metres of its spacing: twice the longest that they are.
const SPACING_PER_STRIDE_M = 16.0;

struct Beside {
    // It is the reach if there is nothing nearer.
    distance_m: f32,
    // 1 on the left of the nearest point, and -1 on its right; and the mean of that over all that is near.
    side: f32,
    mean_side: f32,
    // The mean direction to the line's left, and of its values. The first of those is over the datum.
    left: vec3f,
    values: vec3f,
    is_inside: bool,
}

fn is_closed(edit: Edit) -> bool {
    return edit.form == FORM_OUTLINE || edit.form == FORM_BUTTE || edit.form == FORM_PIT;
}

fn beside_line(edit: Edit, at: Edited, reach_m: f32) -> Beside {
    let up = at.spot.up;
    let axes = mat2x3f(edit.east, cross(normalize(vec3f(edit.ball.whole)), edit.east));
    var found = Beside(reach_m, 0.0, 0.0, vec3f(), vec3f(), false);
    var weights = 1e-30;
    let near_stride = max(u32(at.spot.footprint_m / SPACING_PER_STRIDE_M) * u32(edit.form == FORM_ROAD), 1u);
    for (var block = edit.first_block; block < edit.end_block; block++) {
        let points = block_points(edit, block);
        let last = min(points.y, edit.end_point - 1u);
        let is_near = is_within(edit_points[block], at.spot, reach_m);
        // From afar, a ray crosses a block as often as it does its chord.
        let stride = select(BLOCK_POINTS, near_stride, is_near);
        for (var index = select(last, points.x, is_near || is_closed(edit)); index < last; index += stride) {
            let start = edit_points[index];
            let end = edit_points[min(index + stride, last)];
            let from_start_m = from_point_m(start, at.spot);
            let from_end_m = from_point_m(end, at.spot);
            let a = from_start_m * axes;
            let b = from_end_m * axes;
            found.is_inside = found.is_inside != ((a.y > 0.0) != (b.y > 0.0) && (a.x * b.y > b.x * a.y) == (b.y > a.y));

            let along_m = from_start_m - from_end_m;
            let share = dot(from_start_m, along_m) / max(dot(along_m, along_m), 1e-12);
            let aside_m = along_ground(from_start_m - along_m * saturate(share), up);
            let distance_m = length(aside_m);
            if is_near && distance_m < reach_m {
                let length_m = max(length(along_m), 1e-6);
                let left = cross(up, along_m) / length_m;
                let nearness = reach_m * reach_m * 1e-3 / (distance_m * distance_m + reach_m * reach_m * 1e-7);
                // A segment counts for its length, but only for as much of that as is about as near.
                let weight = nearness * nearness * nearness * nearness * (1.0 - distance_m / reach_m) * length_m / (length_m + distance_m);
                let level_m = start.values.x - at.datum_m + (end.values.x - start.values.x) * clamp(share, -EXTRAPOLATED, 1.0 + EXTRAPOLATED);
                found.side = select(found.side, sign(dot(aside_m, left)), distance_m < found.distance_m);
                found.distance_m = min(found.distance_m, distance_m);
                found.mean_side += weight * dot(aside_m, left) / max(distance_m, 1e-6);
                found.left += weight * left;
                found.values += weight * vec3f(level_m, mix(start.values.yz, end.values.yz, saturate(share)));
                weights += weight;
            }
        }
    }
    found.mean_side /= weights;
    found.left /= weights;
    found.values /= weights;
    return found;
}
