// The inland water at a point of the terrain, and how it is packed on the way to a pixel.

struct Water {
    // Of a river or a lake over the ground. It is negative on the bank, so it can be interpolated.
    depth_m: f32,
    // For a stream that is too narrow for the mesh: the distance to its middle, positive on its left,
    // and half its width.
    aside_m: f32,
    half_width_m: f32,
    // The area that drains through the point, in km².
    area_log2: f32,
}

const FAR_FROM_STREAM_M = 400000.0;
const LEAST_AREA_LOG2 = -1.0 * AREA_DOUBLINGS_UNDER_KM2;
const DRY = Water(-50.0, FAR_FROM_STREAM_M, 0.0, LEAST_AREA_LOG2);

// Each signed length keeps about two digits: it is linear up to its knee, and logarithmic past it.
const DEPTH_KNEE_M = 0.12;
const DEPTH_DOUBLINGS = 10.0;
const ASIDE_KNEE_M = 6.0;
const ASIDE_DOUBLINGS = 16.0;
const WIDTH_KNEE_M = 0.5;
const WIDTH_DOUBLINGS = 13.0;

// From -1 to 1.
fn companded(value: f32, knee: f32, doublings: f32) -> f32 {
    return sign(value) * min(log2(1.0 + abs(value) / knee) / doublings, 1.0);
}

fn expanded(value: f32, knee: f32, doublings: f32) -> f32 {
    return sign(value) * knee * (exp2(abs(value) * doublings) - 1.0);
}

// All but the depth: 10 bits aside, 6 of width and 16 of area, from the lowest.
fn pack_stream(water: Water) -> u32 {
    let aside = u32(round(511.0 + 511.0 * companded(water.aside_m, ASIDE_KNEE_M, ASIDE_DOUBLINGS)));
    let width = u32(round(63.0 * companded(water.half_width_m, WIDTH_KNEE_M, WIDTH_DOUBLINGS)));
    return aside | (width << 10u) | (u32(65535.0 * saturate((water.area_log2 - LEAST_AREA_LOG2) / AREA_DOUBLINGS)) << 16u);
}

fn unpack_stream(depth_m: f32, word: u32) -> Water {
    return Water(
        depth_m,
        expanded(f32(word & 1023u) / 511.0 - 1.0, ASIDE_KNEE_M, ASIDE_DOUBLINGS),
        expanded(f32((word >> 10u) & 63u) / 63.0, WIDTH_KNEE_M, WIDTH_DOUBLINGS),
        LEAST_AREA_LOG2 + AREA_DOUBLINGS * f32(word >> 16u) / 65535.0,
    );
}

// For the vertex cache, where the depth takes the area's lowest 10 bits.
fn pack_water(depth_m: f32, stream: u32) -> u32 {
    return (stream & 0xfc00ffffu) | (u32(round(511.0 + 511.0 * companded(depth_m, DEPTH_KNEE_M, DEPTH_DOUBLINGS))) << 16u);
}

fn unpack_water(word: u32) -> Water {
    return unpack_stream(expanded(f32((word >> 16u) & 1023u) / 511.0 - 1.0, DEPTH_KNEE_M, DEPTH_DOUBLINGS), word & 0xfc00ffffu);
}
