// The fourth word of a stored vertex: 12 + 12 bits of octahedral normal, and 8 of slope mask.
// The mapping is from Cigolle et al., "A Survey of Efficient Representations for Independent Unit
// Vectors" (2014).

fn fold_octahedron(p: vec2f) -> vec2f {
    return (1.0 - abs(p.yx)) * select(vec2f(-1.0), vec2f(1.0), p >= vec2f());
}

// `normal` may have any length but 0.
fn pack_shading(normal: vec3f, mask: f32) -> u32 {
    let p = normal.xy / (abs(normal.x) + abs(normal.y) + abs(normal.z));
    let bits = vec2u(round(select(p, fold_octahedron(p), normal.z < 0.0) * 2047.0) + 2047.0);
    return bits.x | (bits.y << 12u) | (u32(round(mask * 255.0)) << 24u);
}

// The normal (xyz) and the mask (w).
fn unpack_shading(word: u32) -> vec4f {
    let p = vec2f(vec2i(vec2u(word, word >> 12u) & vec2u(4095u))) / 2047.0 - 1.0;
    let z = 1.0 - abs(p.x) - abs(p.y);
    return vec4f(normalize(vec3f(select(p, fold_octahedron(p), z < 0.0), z)), f32(word >> 24u) / 255.0);
}
