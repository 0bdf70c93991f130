// Small things that WGSL lacks.

const PI = 3.14159265;
const TAU = 6.28318531;

fn along_ground(offset: vec3f, up: vec3f) -> vec3f {
    return offset - up * dot(offset, up);
}

// From 0 to 1 as x goes from 0 to 1, steeply at first.
fn ease_out(x: f32) -> f32 {
    let rest = 1.0 - saturate(x);
    return 1.0 - rest * rest;
}

fn luminance(light: vec3f) -> f32 {
    return dot(light, vec3f(0.2126, 0.7152, 0.0722));
}

fn greyed(colour: vec3f, share: f32) -> vec3f {
    return mix(colour, vec3f(luminance(colour)), share);
}

// The cubic B-spline's weights for four values, and their slopes.
fn spline_weights(t: f32) -> vec4f {
    let s = 1.0 - t;
    return vec4f(s * s * s, t * t * (3.0 * t - 6.0) + 4.0, s * s * (3.0 * s - 6.0) + 4.0, t * t * t) / 6.0;
}

fn spline_slopes(t: f32) -> vec4f {
    let s = 1.0 - t;
    return vec4f(-s * s, t * (3.0 * t - 4.0), s * (4.0 - 3.0 * s), t * t) / 2.0;
}

// Eases from 0 to 1, or from 1 to 0, as x crosses a range.
fn fade_in(range: vec2f, x: f32) -> f32 {
    return smoothstep(range.x, range.y, x);
}

fn fade_out(range: vec2f, x: f32) -> f32 {
    return 1.0 - smoothstep(range.x, range.y, x);
}

// East (0) and north (1). At a pole they are those of longitude 0.
fn compass(up: vec3f) -> mat2x3f {
    let east = select(normalize(vec3f(-up.y, up.x, 0.0)), vec3f(0.0, 1.0, 0.0), length(up.xy) < 1e-12);
    return mat2x3f(east, cross(up, east));
}
