// The edits and their points, and what regions and dabs have in common.

#import edits/edited.wgsl

var<storage, read> edits: array<Edit>;
var<storage, read> edit_points: array<EditPoint>;

// An edit's own rock takes over from the unedited rock across this much of its share.
const TAKES_OVER = 0.25;
// Ground that is made level is neither convex nor strewn with debris.
const LEVELLED = vec2f(0.5, 0.0);

// From an edit's point to a spot. Whole metres are subtracted first, so nothing is lost.
fn from_point_m(point: EditPoint, spot: Spot) -> vec3f {
    let own = vec3f((vec3u(point.fraction) >> vec3u(0u, 10u, 20u)) & vec3u(1023u)) / 1024.0;
    return vec3f(spot.point.whole - point.whole) + (vec3f(spot.point.fraction) / FIXED_ONE - own);
}

fn is_within(ball: EditPoint, spot: Spot, margin_m: f32) -> bool {
    return length(from_point_m(ball, spot)) < ball.values.x + margin_m;
}

// The first and the end of the points of one of an edit's blocks.
fn block_points(edit: Edit, block: u32) -> vec2u {
    let first = edit.first_point + BLOCK_POINTS * (block - edit.first_block);
    return vec2u(first, min(first + BLOCK_POINTS, edit.end_point));
}

// What a region or a dab does, to a share. `level_m` is what it flattens to, over the datum.
fn with_settings(before: Edited, edit: Edit, share: f32, level_m: f32, mark: u32) -> Edited {
    var own = before;
    let flattened = share * edit.flatten;
    own.height_m = mix(own.height_m, level_m, flattened) + share * edit.rise_m;
    own.detail *= 1.0 - flattened;
    own.convexity_and_debris = mix(own.convexity_and_debris, LEVELLED, flattened);
    own.strength = mix(own.strength, edit.strength, share * f32(edit.strength >= 0.0));
    own.markings.plants = mix(own.markings.plants, edit.plants, share * f32(edit.plants >= 0.0));
    let rock = rock_shares(select(edit.rock, own.natural_rock, edit.rock < 0.0));
    own.rocks += (rock - own.rocks) * (share * f32(edit.rock != -1.0));
    own.markings.mark = select(own.markings.mark, mark, share > 0.0);
    return own;
}

// `fall` is 1 well inside an edit, and 0 at its reach, which is `inside_m` away.
fn taken_over(before: Edited, after: Edited, edit: Edit, fall: f32, inside_m: f32) -> Edited {
    var own = after;
    own.share = max(own.share, smoothstep(0.0, TAKES_OVER, fall) * f32(edit.keeps_shape == 0u));
    own.inside_m = max(own.inside_m, inside_m * f32(edit.moves_base));
    own.steepened += abs(after.height_m - before.height_m) / max(inside_m, 1e-3) * fade_out(vec2f(0.5, 1.0) * WELL_INSIDE_M, inside_m);
    return own;
}
