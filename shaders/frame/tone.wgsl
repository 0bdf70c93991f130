// The encodings that light passes through on its way to the picture.

// Samples are blended compressed, or one glint would outweigh all the others.
fn compress(exposed: vec3f) -> vec3f {
    return exposed / (1.0 + max(exposed.r, max(exposed.g, exposed.b)));
}

fn expand(compressed: vec3f) -> vec3f {
    return compressed / max(1.0 - max(compressed.r, max(compressed.g, compressed.b)), 1e-3);
}

fn linear_from_srgb(encoded: vec3f) -> vec3f {
    return select(pow((encoded + 0.055) / 1.055, vec3f(2.4)), encoded / 12.92, encoded <= vec3f(0.04045));
}
