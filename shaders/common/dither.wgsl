// From 0 to 1, evenly over any few pixels and any few samples: Jimenez's interleaved gradient noise, stepped by the golden ratio.
fn gradient_noise_at(pixel: vec2u, sample: u32) -> f32 {
    return 0.999 * fract(52.9829189 * fract(dot(vec2f(pixel % 1024u), vec2f(0.06711056, 0.00583715))) + 0.618034 * f32(sample % 64u));
}
