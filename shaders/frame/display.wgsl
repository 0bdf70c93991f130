// The stored picture.

var picture: texture_storage_2d<rgba8unorm, write>;

// Encodes as sRGB, with half a step of dither against bands in the sky.
fn store_pixel(pixel: vec2u, linear: vec3f) {
    let encoded = select(1.055 * pow(max(linear, vec3f(1e-9)), vec3f(1.0 / 2.4)) - 0.055, linear * 12.92, linear < vec3f(0.0031308));
    let dither = fract(dot(vec2f(pixel % 512u), vec2f(0.7548777, 0.5698403))) - 0.5;
    textureStore(picture, pixel, vec4f(encoded + dither * (0.98 / 255.0), 1.0));
}
