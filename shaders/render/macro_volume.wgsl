// Stores one period of noise, for `materials/macro_variation.wgsl`.

#import common/noise.wgsl

var macro_volume: texture_storage_3d<rgba16float, write>;

// Makes up what blending between texels takes from the gradient and from the value.
const FILTER_GAIN = vec4f(1.17, 1.17, 1.17, 1.1);

@compute @workgroup_size(8, 8)
fn fill_macro_volume(@builtin(global_invocation_id) thread: vec3u) {
    let at = (vec3f(thread) + 0.5) * MACRO_VOLUME_CELLS / f32(textureDimensions(macro_volume).x);
    let octave = Octave(fixed_from_f32(at), MACRO_VOLUME_CELLS, 0u);
    textureStore(macro_volume, thread, noise_with_gradient(octave) * FILTER_GAIN);
}
