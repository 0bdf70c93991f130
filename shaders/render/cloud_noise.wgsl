// Stores one period of the noise that carves clouds: billows (x) and smooth noise (y), each with an RMS of about 1.

#import common/noise.wgsl

var cloud_noise: texture_storage_3d<rgba16float, write>;

// The mean of the distance to the nearest of one point in each cell, and its spread.
const MEAN_DISTANCE = 0.515;
const DISTANCE_RMS = 0.17;

// Worley's noise, turned over so that it is round where it is high.
fn billows(share: vec3f, cells: u32) -> f32 {
    let at = share * f32(cells);
    var nearest = 9.0;
    for (var index = 0u; index < 27u; index++) {
        let step = vec3u(index, index / 3u, index / 9u) % 3u;
        let cell = (vec3u(at) + step + cells - 1u) % cells;
        nearest = min(nearest, distance(vec3f(step) - 1.0 + random4(dot(cell, PRIMES) + cells).xyz, fract(at)));
    }
    return (MEAN_DISTANCE - nearest) / DISTANCE_RMS;
}

fn smooth_noise(share: vec3f, cells: u32) -> f32 {
    return noise(Octave(fixed_from_f32(share * f32(cells)), cells, cells));
}

@compute @workgroup_size(8, 8)
fn fill_cloud_noise(@builtin(global_invocation_id) thread: vec3u) {
    let share = (vec3f(thread) + 0.5) / f32(textureDimensions(cloud_noise).x);
    let lumps = 0.88 * billows(share, 5u) + 0.48 * billows(share, 12u);
    textureStore(cloud_noise, thread, vec4f(lumps, 0.8 * smooth_noise(share, 5u) + 0.6 * smooth_noise(share, 13u), 0.0, 0.0));
}
