// Reading the shadow maps.

#import frame/frame.wgsl

var<storage, read> shadow_texels: array<u32>;

// The last part of a map's range, as a share of a level, over which the next takes over.
const BLEND = 0.25;

// The share of the texels around a point that have nothing over them. `at` is in texels, and
// `tilt` is the receiving surface's rise toward the light along each of the map's axes.
fn unblocked(map: ShadowMap, at: vec3f, tilt: vec2f, softness: f32) -> f32 {
    let middle = clamp(round(at.xy), vec2f(1.0), vec2f(f32(map.side) - 2.0));
    let t = clamp(at.xy - middle, vec2f(-0.5), vec2f(0.5));
    // A quadratic B-spline.
    let before = 0.5 * (0.5 - t) * (0.5 - t);
    let after = 0.5 * (0.5 + t) * (0.5 + t);
    let across = vec3f(before.x, 1.0 - before.x - after.x, after.x);
    let heights = at.z + tilt.x * (vec3f(-1.0, 0.0, 1.0) - t.x) - tilt.y * t.y;
    let first = map.first + u32(middle.y - 1.0) * map.side + u32(middle.x - 1.0);
    let rows = vec3f(
        dot(across, saturate(1.0 + (heights - tilt.y - texel_row(first)) / softness)),
        dot(across, saturate(1.0 + (heights - texel_row(first + map.side)) / softness)),
        dot(across, saturate(1.0 + (heights + tilt.y - texel_row(first + 2u * map.side)) / softness)),
    );
    return dot(rows, vec3f(before.y, 1.0 - before.y - after.y, after.y));
}

fn texel_row(first: u32) -> vec3f {
    return bitcast<vec3f>(vec3u(shadow_texels[first], shadow_texels[first + 1u], shadow_texels[first + 2u]));
}

// By the one nearest texel.
fn is_unblocked(map: ShadowMap, at: vec3f) -> bool {
    let texel = vec2u(clamp(round(at.xy), vec2f(), vec2f(f32(map.side) - 1.0)));
    return at.z > bitcast<f32>(shadow_texels[map.first + texel.y * map.side + texel.x]);
}

// The map for a distance (x), and the share that the next one takes (y).
fn pick_map(maps: Cascades, distance_m: f32) -> vec2f {
    let level = max(log2(distance_m / maps.range_m) / maps.ratio_log2 + 1.0, 0.0);
    return vec2f(floor(level), saturate((fract(level) - 1.0) / BLEND + 1.0));
}
