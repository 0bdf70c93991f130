// Sums octaves of noise and its gradient at each point of a grid, as the landforms do, to time them.

#import common/noise.wgsl

var<storage, read_write> sums: array<vec4f>;

override OCTAVES = 24u;

@compute @workgroup_size(64)
fn sum_noise(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) groups: vec3u) {
    var octave = first_octave(fixed_from_f32(vec3f(vec2f(thread.xy), 0.5) / 512.0), 0u, 1u);
    var sum = vec4f();
    var amplitude = 1.0;
    for (var index = 0u; index < OCTAVES; index++) {
        sum += amplitude * noise_with_gradient(octave);
        octave = next_octave(octave);
        amplitude *= 0.5;
    }
    sums[thread.y * groups.x * 64u + thread.x] = sum;
}
