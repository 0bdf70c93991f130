// What the shadow pass found.

#import frame/foliage.wgsl

var sun_visibility: texture_2d<f32>;

// Each from 0 to 1.
struct SunVisibility {
    // The share of the sun's disc that nothing hides.
    sun: f32,
    // 0 under an overhang, and on a plant.
    overhead: f32,
    // `sun`, times the cosine at which it strikes.
    sunlit: f32,
    // The share of it that clouds hide.
    cloud: f32,
    // Where there are props: 1 if the land hides it from the tops of trees too.
    behind_land: f32,
}

fn sun_visibility_at(pixel: vec2u) -> SunVisibility {
    let stored = textureLoad(sun_visibility, pixel, 0);
    let shared_z = stored.z * (1.0 + BEHIND_LAND_RANGE) - BEHIND_LAND_RANGE;
    return SunVisibility(stored.x, stored.y, saturate(shared_z), stored.w, saturate(-shared_z / BEHIND_LAND_RANGE));
}
