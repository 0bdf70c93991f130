// The light that the passes hand on, each reading the last one's and writing its own.

var light_out: texture_storage_2d<rgba16float, write>;
var light_in: texture_2d<f32>;

// Light is stored already exposed, which keeps both noon and starlight within 16 bits. Only the sun and its glints are brighter than this.
const BRIGHTEST_LIGHT = 500.0;

fn store_light(pixel: vec2u, exposed: vec3f) {
    store_marked_light(pixel, exposed, false);
}

// Light that is borrowed from sparse samples of something steady is marked by its alpha, and `resolve.wgsl` gathers it for longer.
fn store_marked_light(pixel: vec2u, exposed: vec3f, is_sparse: bool) {
    textureStore(light_out, pixel, vec4f(clamp(exposed, vec3f(), vec3f(BRIGHTEST_LIGHT)), f32(is_sparse)));
}
