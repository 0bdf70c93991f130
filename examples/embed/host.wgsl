struct Box {
    clip_from_box: mat4x4f,
    // The sun's irradiance, times the frame's exposure.
    sunlight: f32,
}

@group(0) @binding(0) var<uniform> box: Box;
@group(0) @binding(1) var light: texture_2d<f32>;

struct Corner {
    @builtin(position) position: vec4f,
    @location(0) shade: f32,
}

@vertex
fn box_corner(@builtin(vertex_index) index: u32, @builtin(instance_index) face: u32) -> Corner {
    let on_face = vec3f(vec3u(index & 1u, index >> 1u, face & 1u)) - 0.5;
    let at = array(on_face, on_face.yzx, on_face.zxy)[face / 2u];
    return Corner(box.clip_from_box * vec4f(at, 1.0), 0.35 + 0.13 * f32(face));
}

@fragment
fn lambert(corner: Corner) -> @location(0) vec4f {
    return vec4f(vec3f(0.02, 0.5, 0.6) / 3.14159 * corner.shade * box.sunlight, 1.0);
}

@vertex
fn cover_screen(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(index & 1u, index >> 1u)) * 2.0 - 1.0, 0.0, 1.0);
}

// Reinhard's operator, on luminance.
@fragment
fn tone_map(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let colour = textureLoad(light, vec2u(pixel.xy), 0).rgb;
    return vec4f(colour / (1.0 + dot(colour, vec3f(0.2126, 0.7152, 0.0722))), 1.0);
}
