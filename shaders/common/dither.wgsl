// From 0 to 1, evenly over any few pixels and any few samples: Jimenez's interleaved gradient noise, stepped by the golden ratio.
fn gradient_noise_at(pixel: vec2u, sample: u32) -> f32 {
    return 0.999 * fract(52.9829189 * fract(dot(vec2f(pixel % 1024u), vec2f(0.06711056, 0.00583715))) + 0.618034 * f32(sample % 64u));
}

// Four more that are unrelated to it and to each other. Multiples of one would make stripes, which samples do not smooth away.
fn lattice_noise_at(pixel: vec2u, sample: u32) -> vec4f {
    let steps = mat3x4f(vec4f(0.754878, 0.569840, 0.309271, 0.682328), vec4f(0.569840, 0.245122, 0.555708, 0.465571), vec4f(0.414214, 0.732051, 0.381966, 0.292893));
    return 0.999 * fract(steps * vec3f(vec2f(pixel % 1024u), f32(sample % 64u)));
}
