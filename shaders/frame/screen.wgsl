// Putting vertices on the screen. Both rasterisers take them from here, snapped to the same grid.

#import frame/chunk.wgsl

// Steps in a pixel, as in the hardware.
const SUBPIXELS = 256.0;
// A vertex farther out than this many pixels is left for the hardware to clip.
const GUARD_BAND_PX = 16384.0;

// Pixels from the picture's centre (y down) times depth, and depth along the view.
fn project(draw: Draw, at: vec2u) -> vec3f {
    let view = frame.view_from_planet * fixed_to_f32(from_eye(draw, chunk_vertex(draw, at)));
    return vec3f(view.xy * frame.focal_px + frame.shift_px * view.z, view.z);
}

fn can_snap(projected: vec3f) -> bool {
    return projected.z >= frame.near_m && all(abs(projected.xy) < vec2f(GUARD_BAND_PX * projected.z));
}

// Subpixels from the picture's centre.
fn snap(projected: vec3f) -> vec2f {
    return round(projected.xy / projected.z * SUBPIXELS);
}

// Reversed Z with no far plane: depth is `near_m` over the distance along the view.
fn clip_position(projected: vec3f) -> vec4f {
    let xy = select(projected.xy, snap(projected) * (projected.z / SUBPIXELS), can_snap(projected));
    return vec4f(xy * vec2f(2.0, -2.0) / vec2f(frame.size), frame.near_m, projected.z);
}
