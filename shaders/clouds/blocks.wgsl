// In flight, one pixel of each block of 2 x 2 marches the clouds, and the rest borrow from those around them.

#import frame/gbuffer.wgsl

override IN_BLOCKS = false;

// Distances within this ratio are of one surface.
const SAME_SURFACE = 1.05;
// The spread of the marches that a pixel borrows from.
const BORROWED_PX = 1.1;

// A march holds the logarithm of its distance over this one, since sixteen bits are finest near 0. From orbit,
// coarser steps would show as rings of light.
const FINEST_PACKED_M = 131072.0;

fn packed_distance(distance_m: f32) -> f32 {
    return log2(max(distance_m, 1.0) / FINEST_PACKED_M);
}

fn unpacked_distance_m(packed: f32) -> f32 {
    return exp2(packed) * FINEST_PACKED_M;
}

// The four take turns, so that the history gathers them all.
fn corner_in_turn(turn: u32) -> vec2u {
    let number = frame.sample + turn;
    return vec2u(number ^ (number >> 1u), number) & vec2u(1u);
}

// One that sees farther goes out of turn, so a speck of sky among leaves has its clouds.
fn marcher_of(block: vec2u) -> vec2u {
    var chosen = vec2u();
    var farthest_m = 0.0;
    for (var turn = 0u; turn < 4u; turn++) {
        let pixel = min(2u * block + corner_in_turn(turn), frame.size - 1u);
        if distance_at_m(pixel) > SAME_SURFACE * farthest_m {
            chosen = pixel;
            farthest_m = distance_at_m(pixel);
        }
    }
    return chosen;
}

// A march counts if its clouds are in front of the pixel's surface or, having met none, it went as far as that.
fn borrowed_clouds(marches: texture_2d<f32>, pixel: vec2u) -> vec4f {
    let own_log2 = packed_distance(distance_at_m(pixel));
    var sum = vec4f();
    var weights = 1e-9;
    for (var tap = 0; tap < 9; tap++) {
        let block = clamp(vec2i(pixel / 2u) + vec2i(tap % 3, tap / 3) - 1, vec2i(), vec2i(frame.size - 1u) / 2);
        let march = textureLoad(marches, block, 0);
        let away = (vec2f(2u * vec2u(block) + corner_in_turn(0u)) - vec2f(pixel)) / BORROWED_PX;
        let counts = select(own_log2 - march.w, march.w - own_log2, march.z > 0.0) < 2.0 * log2(SAME_SURFACE);
        let weight = f32(counts) * exp(-0.5 * dot(away, away));
        sum += weight * vec4f(march.xyz, march.z * march.w);
        weights += weight;
    }
    return vec4f(sum.xyz / weights, sum.w / max(sum.z, 1e-9));
}
