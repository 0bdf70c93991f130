// What edits leave on a vertex for the materials and the plants. A word of 0 is unedited ground.

// What last touched it.
const UNMARKED = 0u;
const MARKED_BY_REGION = 1u;
const MARKED_BY_CLIFF = 2u;
const MARKED_BY_ROAD = 3u;
const MARKED_BY_STROKE = 4u;
const MARKED_AS_PROTECTED = 5u;

const ROAD_STEP_M = 0.25;
const PLANT_STEPS = 15.0;
// A road's gravel thins out over this range of its half width.
const ROAD_EDGE = vec2f(0.85, 1.05);

struct Markings {
    // The distance to the middle of a road, positive on its left, and half its width: 0 with none near.
    aside_m: f32,
    half_width_m: f32,
    // Multiplies their density.
    plants: f32,
    mark: u32,
}

// Five bits, of which 0 is a density of 1.
fn pack_plants(plants: f32) -> u32 {
    return (u32(round(plants * PLANT_STEPS)) + 32u - u32(PLANT_STEPS)) & 31u;
}

fn unpack_plants(bits: u32) -> f32 {
    return f32((bits + u32(PLANT_STEPS)) & 31u) / PLANT_STEPS;
}

// 16, 8, 5 and 3 bits, from the lowest.
fn pack_markings(own: Markings) -> u32 {
    let width = u32(round(own.half_width_m / ROAD_STEP_M));
    return (pack2x16float(vec2f(own.aside_m, 0.0)) & 0xffffu) | (width << 16u) | (pack_plants(own.plants) << 24u) | (own.mark << 29u);
}

fn unpack_markings(word: u32) -> Markings {
    return Markings(unpack2x16float(word).x, f32((word >> 16u) & 255u) * ROAD_STEP_M, unpack_plants(word >> 24u), word >> 29u);
}

// What a pixel has of them.
struct Tending {
    // The share of it that is road, and 1 in the tracks of wheels.
    road: f32,
    tracks: f32,
    plants: f32,
}

const UNTENDED = Tending(0.0, 0.0, 1.0);
// Wheels run this far to each side of the middle of a lane, in tracks this wide.
const WHEEL_M = vec2f(0.85, 0.55);
const LANE_M = 3.6;

fn tending_of(own: Markings, pixel_m: f32) -> Tending {
    let edge_m = own.half_width_m * 0.5 * (ROAD_EDGE.x + ROAD_EDGE.y);
    let blur_m = pixel_m + own.half_width_m * (ROAD_EDGE.y - ROAD_EDGE.x) + 1e-6;
    let near_m = abs(own.aside_m) - 0.5 * blur_m;
    let road = saturate((min(near_m + blur_m, edge_m) - max(near_m, -edge_m)) / blur_m);
    let lane_m = 2.0 * own.half_width_m / max(floor(2.0 * own.half_width_m / LANE_M), 1.0);
    let in_lane_m = (fract((own.aside_m + own.half_width_m) / max(lane_m, 1e-3)) - 0.5) * lane_m;
    let tracks = mix(1.0 - smoothstep(0.0, WHEEL_M.y, abs(abs(in_lane_m) - WHEEL_M.x)), 0.3, saturate(pixel_m / WHEEL_M.y - 0.5));
    return Tending(road, tracks * road, own.plants * (1.0 - road));
}

// In the G-buffer, moisture and convexity have 10 bits each; then come 4 of road, 3 of tracks and 5 of plants.
fn pack_tended(moisture: f32, convexity: f32, own: Tending) -> u32 {
    let steps = vec4u(round(saturate(vec4f(moisture, convexity, own.road, own.tracks)) * TENDED_STEPS)) << TENDED_SHIFTS;
    return steps.x | steps.y | steps.z | steps.w | (pack_plants(own.plants) << 27u);
}

const TENDED_SHIFTS = vec4u(0u, 10u, 20u, 24u);
const TENDED_STEPS = vec4f(1022.0, 1022.0, 15.0, 7.0);

// Moisture, convexity, road and tracks.
fn unpack_tended(word: u32) -> vec4f {
    return vec4f((vec4u(word) >> TENDED_SHIFTS) & (vec4u(TENDED_STEPS) | vec4u(1u))) / TENDED_STEPS;
}

// `free` is 0 on protected ground.
fn marked_if_protected(markings: Markings, free: f32) -> Markings {
    var own = markings;
    own.mark = select(own.mark, MARKED_AS_PROTECTED, own.mark == UNMARKED && free < 0.5);
    return own;
}
