// The light that the passes hand on, each reading the last one's and writing its own.

var light_out: texture_storage_2d<rgba16float, write>;
var light_in: texture_2d<f32>;

// Light is stored already exposed, which keeps both noon and starlight within 16 bits.
fn store_light(pixel: vec2u, exposed: vec3f) {
    textureStore(light_out, pixel, vec4f(clamp(exposed, vec3f(), vec3f(500.0)), 1.0));
}
