// What the shadow pass found.

var sun_visibility: texture_2d<f32>;

// Each from 0 to 1.
struct SunVisibility {
    // The share of the sun's disc that nothing hides.
    sun: f32,
    // 0 under an overhang.
    overhead: f32,
    // `sun`, times the cosine at which it strikes.
    sunlit: f32,
    // The share of it that clouds hide.
    cloud: f32,
}

fn sun_visibility_at(pixel: vec2u) -> SunVisibility {
    let stored = textureLoad(sun_visibility, pixel, 0);
    return SunVisibility(stored.x, stored.y, stored.z, stored.w);
}
