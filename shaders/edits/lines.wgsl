// Where a spot lies against a path or an outline.
//
// Values along the line are blended by inverse distance, as in Shepard's method. Those of the nearest
// point alone would jump wherever two stretches are equally near.

#import edits/edit.wgsl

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
    values: vec4f,
    is_inside: bool,
}

fn is_closed(edit: Edit) -> bool {
    return edit.form == FORM_OUTLINE || edit.form == FORM_BUTTE || edit.form == FORM_PIT;
}

// Whether a ray from the origin along x crosses a segment.
fn crosses_ray(a: vec2f, b: vec2f) -> bool {
    return (a.y > 0.0) != (b.y > 0.0) && (a.x * b.y > b.x * a.y) == (b.y > a.y);
}

// Every vertex near a line runs this for scores of segments, so it works in the spot's own plane.
fn beside_line(edit: Edit, at: Edited, reach_m: f32) -> Beside {
    let level = compass(at.spot.up);
    let chart = mat2x3f(edit.east, cross(normalize(vec3f(edit.ball.whole)), edit.east));
    let near_stride = max(u32(at.spot.footprint_m / SPACING_PER_STRIDE_M) * u32(edit.form == FORM_ROAD), 1u);
    let per_reach = 1.0 / reach_m;
    var found = Beside(reach_m, 0.0, 0.0, vec3f(), vec4f(), false);
    var left_sum = vec2f();
    var weights = 1e-30;
    for (var block = edit.first_block; block < edit.end_block; block++) {
        let is_near = is_within(edit_points[block], at.spot, reach_m);
        if !is_near && !is_closed(edit) {
            continue;
        }
        let points = block_points(edit, block);
        let last = min(points.y, edit.end_point - 1u);
        // From afar, a ray crosses a block as often as it does its chord.
        let stride = select(BLOCK_POINTS, near_stride, is_near);
        var start = edit_points[points.x].values;
        var from_start_m = from_point_m(edit_points[points.x], at.spot);
        var a_m = from_start_m * level;
        for (var index = points.x; index < last; index += stride) {
            let end = edit_points[min(index + stride, last)];
            let from_end_m = from_point_m(end, at.spot);
            let b_m = from_end_m * level;
            if is_closed(edit) {
                found.is_inside = found.is_inside != crosses_ray(from_start_m * chart, from_end_m * chart);
            }
            let along_m = a_m - b_m;
            let per_length = inverseSqrt(max(dot(along_m, along_m), 1e-12));
            let share = dot(a_m, along_m) * per_length * per_length;
            let aside_m = a_m - along_m * saturate(share);
            let squared_m2 = dot(aside_m, aside_m);
            if is_near && squared_m2 < reach_m * reach_m {
                let per_distance = inverseSqrt(max(squared_m2, 1e-12));
                let distance_m = squared_m2 * per_distance;
                let out = distance_m * per_reach;
                let left = vec2f(-along_m.y, along_m.x) * per_length;
                let nearness = 1e-3 / (out * out + 1e-7);
                // A segment counts for its length, but only for as much of that as is about as near.
                let weight = nearness * nearness * nearness * nearness * saturate(1.0 - out) / (1.0 + distance_m * per_length);
                let level_m = start.x - at.datum_m + (end.values.x - start.x) * clamp(share, -EXTRAPOLATED, 1.0 + EXTRAPOLATED);
                let side = dot(aside_m, left) * per_distance;
                found.side = select(found.side, side, distance_m < found.distance_m);
                found.distance_m = min(found.distance_m, distance_m);
                found.mean_side += weight * side;
                left_sum += weight * left;
                found.values += weight * vec4f(level_m, mix(start.yzw, end.values.yzw, saturate(share)));
                weights += weight;
            }
            start = end.values;
            from_start_m = from_end_m;
            a_m = b_m;
        }
    }
    found.side = sign(found.side);
    found.mean_side /= weights;
    found.left = level * left_sum / weights;
    found.values /= weights;
    return found;
}
