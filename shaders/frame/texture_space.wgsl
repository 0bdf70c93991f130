// Texture coordinates that hold still at Earth's radius: the CPU wraps the eye's position by each
// scale's period in f64, and the shader adds only the small offset from the eye.

#import common/projection.wgsl
#import frame/frame.wgsl

struct TextureSpace {
    from_eye_m: vec3f,
    // The share of the projection along each planet axis.
    sides: vec3f,
}

// From the point of the sphere under the eye to the one under a pixel.
fn at_sea_level_m(from_eye_m: vec3f, climb_m: f32) -> vec3f {
    return (from_eye_m - frame.eye_up * climb_m) * (frame.radius_m / (frame.eye_radius_m + climb_m));
}

fn texture_space(from_eye_m: vec3f, normal: vec3f) -> TextureSpace {
    let vertical = vertical_at(from_eye_m);
    if frame.material_projection == STRETCHED_UV {
        return TextureSpace(at_sea_level_m(from_eye_m, vertical.climb_m), projection_weights(vertical.up, STRETCHED_UV));
    }
    return TextureSpace(from_eye_m, projection_weights(normal, frame.material_projection));
}

// The position in repeats of the texture at one scale (xyz), and the repeats in a metre (w).
fn texture_coordinates(space: TextureSpace, scale: u32) -> vec4f {
    let origin = frame.texture_origins[scale];
    return vec4f(origin.xyz + space.from_eye_m * origin.w, origin.w);
}

// The scale, with a fraction, at which one repeat is 150 pixels wide.
fn finest_scale(pixel_m: f32) -> f32 {
    let repeats = frame.texture_origins[0].w;
    let scale = log2(pixel_m * 150.0 * repeats) / log2(repeats / frame.texture_origins[1].w);
    return clamp(scale, 0.0, f32(TEXTURE_SCALES) - 3.0);
}
