// Stores one period of noise, for `look/mottle.wgsl`.

#import lib/noise.wgsl

@group(0) @binding(5) var mottle_volume: texture_storage_3d<rgba16float, write>;

// Makes up what blending between texels takes from the gradient and from the value.
const FILTER_GAIN = vec4f(1.17, 1.17, 1.17, 1.1);

@compute @workgroup_size(8, 8)
fn fill_mottle(@builtin(global_invocation_id) thread: vec3u) {
    let at = (vec3f(thread) + 0.5) * MOTTLE_VOLUME_CELLS / f32(textureDimensions(mottle_volume).x);
    let octave = Octave(fixed_from_f32(at), MOTTLE_VOLUME_CELLS, 0u);
    textureStore(mottle_volume, thread, noise_with_gradient(octave) * FILTER_GAIN);
}
