// Basalt: stacked flows, each of upright columns that are broken off at different heights, with
// rubble between one flow and the next.

#import rocks/beds.wgsl
#import rocks/wear.wgsl

const BASALT_LOOK = RockLook(vec3f(0.44, 0.7, 1.1), vec3f(0.8, 0.8, 0.84), vec3f(-0.15, 0.15, 0.3), 0.0, vec3f(1.35, 1.2, 1.0), 0.45, 0.25, 0.25);
const BASALT_WEAR = Wear(0.8, 1.0, 0.4, 5.0);

// A flow's thickness, and how far a hard one juts.
const FLOW_M = vec2f(34.0, 5.6);
// The rubble under a flow: its share of the thickness, how far it is eaten back, and its lumps' size.
const RUBBLE_SHARE = 0.17;
const RUBBLE_DEPTH_M = 3.5;
const CLINKER_M = 1.5;
// Bays and headlands of whole columns: their width, and how far they differ.
const BAY_M = vec2f(42.0, 4.5);
const COLUMN_M = 2.8;
// In widths: how far columns differ, how much less a broken one stands out, and how deep the joints are.
const COLUMN_RELIEF = vec3f(0.22, 0.5, 1.1);
// The drums that cross joints part a column into, in widths.
const DRUM = 0.8;

// `height` is from the flow's middle, in thicknesses.
fn columns(wall: Wall, height: f32, thickness_m: f32, key: u32) -> Rock {
    let width_m = COLUMN_M * wall.block_size;
    let cell = cell_at(wall, width_m, 0.0, 0.05, key);
    let edge = max(1.2 * wall.climb_m, 0.12 * width_m) / thickness_m;
    // Some hang from above, and some stand as stumps.
    let whole = smoothstep(-edge, edge, (height - 0.4 * cell.random.y) * clamp(8.0 * cell.random.x, -1.0, 1.0));
    let drums = height * thickness_m / (DRUM * width_m) + 3.0 * cell.random.y;
    let joint = (1.0 - smoothstep(0.0, 0.06, abs(fract(drums) - 0.5))) * octave_weight(0.12 * DRUM * width_m, wall.climb_m);
    let faces = vec3f(cell.random.x, whole - 0.5, min(cell.inside, 0.3) - 0.18);
    let crack = cell_crack(wall, cell, width_m, 0.0, 0.05);
    let rock = Rock(width_m * (dot(COLUMN_RELIEF, faces) - 0.025 * joint), 0.5 * cell.random.y, 0.25 - 0.9 * crack - 0.4 * joint, vec2f());
    return add_rock(NO_ROCK, rock, cell.shown);
}

fn basalt(wall: Wall) -> Rock {
    let thickness_m = FLOW_M.x * wall.bed_thickness;
    let swell = wall_noise(wall, 70.0, 0.5, 1u);
    let ripple = wall_noise(wall, 6.0, 0.5, 2u);
    let flows = beds_at(beds_up(wall, thickness_m, 1.6 * swell.w + 0.3 * ripple.w), parting_bevel(wall, thickness_m, 0.06), wall.seed);
    let rubble = fade_in(vec2f(-RUBBLE_SHARE, -0.6 * RUBBLE_SHARE), flows.over_parting) * (1.0 - flows.upper);
    let sheer_m = upright(wall) * min(thickness_m, FLOW_M.x) * flows.height;
    let ledge_m = wall.undercut * (FLOW_M.y * flows.hardness - RUBBLE_DEPTH_M * rubble);
    var sum = add_rock(NO_ROCK, Rock(sheer_m + ledge_m, 0.3 * flows.hardness - 1.2 * rubble, -0.2 * rubble, at_lip(flows)), octave_weight(0.8 * thickness_m, wall.climb_m));

    // Columns are upright in the face as it now stands. Each flow has its own.
    let face = slid(wall, wall.normal * sheer_m);
    let bay = cell_at(wall, BAY_M.x * wall.block_size, 0.1, 0.08, 3u);
    sum.offset_m += BAY_M.y * (bay.random.x + bay.tilt) * bay.shown;
    for (var side = u32(flows.upper == 1.0); side <= u32(flows.upper > 0.0); side++) {
        let share = select(1.0 - flows.upper, flows.upper, side == 1u) * (1.0 - rubble);
        sum = add_rock(sum, columns(face, flows.height, thickness_m, flows.keys[side]), share);
    }
    if rubble > 0.0 {
        let lump = cell_at(wall, CLINKER_M, 1.2, 0.1, 4u);
        sum = add_rock(sum, Rock(CLINKER_M * (0.25 * lump.random.x + 0.9 * lump.inside), 0.4 * lump.random.y, 2.0 * lump.inside - 0.4, vec2f()), rubble * lump.shown);
    }
    return sum;
}
