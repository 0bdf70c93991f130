// Copies the last frame into a host's own targets, with depth in the host's own projection.

#import frame/gbuffer.wgsl
#import frame/tone.wgsl

var source: texture_2d<f32>;
var<uniform> clip_from_view: mat4x4f;

// What the source holds.
const SRGB = 0u;
const COMPRESSED_LIGHT = 1u;
override SOURCE = SRGB;
// The target takes linear light: it is a float format, or encodes sRGB itself.
override LINEAR = false;

struct Corner {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
}

struct WithDepth {
    @location(0) colour: vec4f,
    @builtin(frag_depth) depth: f32,
}

@vertex
fn cover_target(@builtin(vertex_index) index: u32) -> Corner {
    let uv = 2.0 * vec2f(vec2u(index & 1u, index >> 1u));
    return Corner(vec4f(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, 0.0, 1.0), uv);
}

fn pixel_under(corner: Corner) -> vec2u {
    return inside(vec2i(corner.uv * vec2f(frame.size)));
}

fn target_colour(pixel: vec2u) -> vec4f {
    let stored = textureLoad(source, pixel, 0).rgb;
    if SOURCE == COMPRESSED_LIGHT {
        return vec4f(expand(stored), 1.0);
    }
    return vec4f(select(stored, linear_from_srgb(stored), SOURCE == SRGB && LINEAR), 1.0);
}

@fragment
fn colour_alone(corner: Corner) -> @location(0) vec4f {
    return target_colour(pixel_under(corner));
}

@fragment
fn colour_and_depth(corner: Corner) -> WithDepth {
    let pixel = pixel_under(corner);
    let point = normalize(view_ray(pixel)) * vec3f(1.0, -1.0, -1.0) * nearest_m(gbuffer_at(pixel));
    let clip = clip_from_view * vec4f(point, 1.0);
    return WithDepth(target_colour(pixel), saturate(clip.z / clip.w));
}
