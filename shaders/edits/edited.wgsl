// A point of the base surface as the edits so far have left it.

#import common/markings.wgsl
#import landforms/land.wgsl

// From this far inside an edit, the ground around it is no bound on its rock.
const WELL_INSIDE_M = 32.0;

struct Edited {
    spot: Spot,
    // Its altitude is their sum. The first never changes, so that the second stays small and precise.
    datum_m: f32,
    height_m: f32,
    // The second as it was before any road, which is what strokes go by.
    unpaved_m: f32,
    // How much it is generated anew; at 0 it keeps the displacement that it had.
    share: f32,
    // How far it lies within edits that move the ground, and about the slope that they have added to that.
    inside_m: f32,
    steepened: f32,
    // What multiplies its displacement, and its bumps and stones.
    strength: f32,
    detail: f32,
    // 0 where displacement would block a road, and 0 on the bed itself.
    clear_of_roads: f32,
    off_road: f32,
    // As in `Ground`.
    convexity_and_debris: vec2f,
    // The share of each kind of rock, and the one that it had.
    rocks: mat2x3f,
    natural_rock: f32,
    // How far a drawn cliff leans out here, and how much more for each metre higher.
    lean_m: vec3f,
    lean_per_m: vec3f,
    // The way that rock would add to that overhang: out at its top, and in at its foot.
    undercutting: vec3f,
    markings: Markings,
}

// `rock` is as in `Attributes`.
fn rock_shares(rock: f32) -> mat2x3f {
    return mat2x3f(saturate(1.0 - abs(rock - vec3f(0.0, 1.0, 2.0))), saturate(1.0 - abs(rock - vec3f(3.0, 4.0, 5.0))));
}

fn unedited(spot: Spot, datum_m: f32, height_m: f32, attributes: vec4f, rock: f32) -> Edited {
    return Edited(spot, datum_m, height_m, height_m, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0, attributes.yz, rock_shares(rock), rock, vec3f(), vec3f(), vec3f(), Markings(0.0, 0.0, 1.0, UNMARKED));
}
