// Shows a pane's picture in the window. egui's own shader costs a software adapter several times more.

var picture: texture_2d<f32>;
var smooth_sampler: sampler;

struct Corner {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn cover_viewport(@builtin(vertex_index) index: u32) -> Corner {
    let uv = vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0;
    return Corner(vec4f(uv * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), 0.0, 1.0), uv);
}

@fragment
fn show_picture(corner: Corner) -> @location(0) vec4f {
    return textureSampleLevel(picture, smooth_sampler, corner.uv, 0.0);
}
