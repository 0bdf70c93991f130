// A road: a bed that is level across, with banks that meet the ground.

#import edits/lines.wgsl

// The level ground goes on this far past the gravel. Bumps and stones return over this range from there, and sculpted rock over the next.
const SHOULDER_M = 0.4;
const VERGE_M = vec2f(0.0, 3.0);
const SCULPTED_VERGE_M = vec2f(0.0, 1.5);
// Rock is displaced in full from this far over or under the bed, or from this far beside it. So it can hang over the road, but not block it.
const HEADROOM_M = vec2f(5.0, 14.0);
const CLEARED_M = vec2f(2.0, ROAD_CLEARED_M);
// Beside a deep cutting or embankment, and on fill from this range of depths, rock has this share of its relief, so that none passes through a bank.
const CALMED_RELIEF = 0.1;
const HIGH_FILL_M = vec2f(6.0, 18.0);
// Fill is rubble, from this range of its depth.
const RUBBLE_FILL_M = vec2f(0.5, 3.0);
const RUBBLE = 0.55;

// It is marked out to `marked_m` from its edge.
fn with_road(before: Edited, edit: Edit, marked_m: f32) -> Edited {
    let reach_m = max(edit.reach_m, edit.width_m + marked_m);
    let beside = beside_line(edit, before, reach_m);
    if beside.distance_m >= reach_m {
        return before;
    }
    var own = before;
    let off_m = max(beside.distance_m - edit.width_m - SHOULDER_M, 0.0);
    let bed_m = beside.values.x;
    let bank_m = max(mix(beside.values.z, beside.values.y, 0.5 + 0.5 * beside.mean_side), 1e-3);
    let graded = 1.0 - smoothstep(0.0, bank_m, off_m);
    own.height_m = mix(own.height_m, bed_m, graded);
    let verge = fade_in(VERGE_M, off_m);
    let rubble = RUBBLE * fade_in(RUBBLE_FILL_M, own.height_m - before.height_m);
    own.convexity_and_debris = mix(LEVELLED, max(own.convexity_and_debris, vec2f(0.0, rubble)), verge);
    own.detail *= verge;
    own.off_road *= fade_in(SCULPTED_VERGE_M, off_m);
    own.clear_of_roads *= 1.0 - fade_out(HEADROOM_M, abs(own.height_m - bed_m)) * fade_out(CLEARED_M, off_m);
    // Only rock under an embankment's top, or over a cutting's floor, can meet a bank.
    let deep = abs(beside.values.w);
    let calmed_m = bank_m + ROAD_CALMED_M * deep;
    let at_its_height = fade_out(HEADROOM_M, sign(beside.values.w) * (own.height_m - bed_m));
    own.clear_of_roads *= 1.0 - (1.0 - CALMED_RELIEF) * deep * at_its_height * fade_out(vec2f(bank_m, calmed_m + ROAD_SKIRT_M), off_m);
    // High fill is calm too, since the guides are too smooth to follow its sides.
    own.clear_of_roads *= 1.0 - (1.0 - CALMED_RELIEF) * fade_in(HIGH_FILL_M, own.height_m - before.height_m);
    let cleared_m = max(calmed_m, CLEARED_M.y);
    own.share = max(own.share, fade_out(vec2f(cleared_m, cleared_m + ROAD_SKIRT_M - 2.0 * SHOULDER_M), off_m));

    let other = before.markings;
    if other.half_width_m == 0.0 || beside.distance_m - edit.width_m < abs(other.aside_m) - other.half_width_m {
        own.markings.aside_m = select(beside.distance_m, -beside.distance_m, beside.side < 0.0);
        own.markings.half_width_m = edit.width_m;
    }
    own.markings.mark = select(own.markings.mark, MARKED_BY_ROAD, graded > 0.0);
    return own;
}
