// What the debug views show and the panel counts, for one pixel.

#import frame/visible.wgsl

// Steeper than 45 degrees, overhangs included.
fn is_steep(seen: Visible, up: vec3f) -> bool {
    return dot(seen.face_normal, up) < 0.70711;
}

fn is_overhanging(seen: Visible, up: vec3f) -> bool {
    return dot(seen.face_normal, up) < 0.0;
}

// How many times longer than wide the triangle's square grid cell has become: the ratio of the
// singular values of the map from grid to surface.
fn triangle_stretch(seen: Visible) -> f32 {
    let size = max(length(seen.column_step_m) + length(seen.row_step_m), 1e-12);
    let u = seen.column_step_m / size;
    let v = seen.row_step_m / size;
    let mean = 0.5 * (dot(u, u) + dot(v, v)) / max(length(cross(u, v)), 1e-6);
    return mean + sqrt(max(mean * mean - 1.0, 0.0));
}

fn corners_px(seen: Visible) -> mat3x2f {
    let view = frame.view_from_planet * seen.corners_m;
    let scale = frame.focal_px / max(vec3f(view[0].z, view[1].z, view[2].z), vec3f(frame.near_m));
    return mat3x2f(view[0].xy * scale.x, view[1].xy * scale.y, view[2].xy * scale.z);
}

// The lengths on screen of the edges opposite each corner.
fn edges_px(corners: mat3x2f) -> vec3f {
    return vec3f(distance(corners[1], corners[2]), distance(corners[2], corners[0]), distance(corners[0], corners[1]));
}

// Front faces between the eye and the nearest back face, from the fold pass.
var front_faces: texture_2d<f32>;

// A ray enters sound rock once before it leaves. Twice means that a fold is buried behind this
// pixel, and never means that the pixel shows the inside of one.
fn rock_entries(pixel: vec2u) -> u32 {
    return u32(round(textureLoad(front_faces, pixel, 0).x * 255.0));
}
