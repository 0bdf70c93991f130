// Reading the materials' textures, from up to three sides.

#import common/face_grid.wgsl
#import frame/gbuffer.wgsl
#import frame/texture_space.wgsl
#import materials/macro_variation.wgsl

// A layer for each material: the slope along u and v, the tone and the hue, each about 0.5.
var detail_textures: texture_2d_array<f32>;

// About 0, with the slope in the planet's axes.
struct DetailSample {
    slope: vec3f,
    tone: f32,
    hue: f32,
}

// Filtering is anisotropic by hand, since a software adapter takes minutes over a sampler's.
override MOST_TAPS = 3u;

// The coarsest of the three scales has texels many pixels wide. With more of its tone, its cracks would look airbrushed.
const COARSEST_TONE = 0.45;

// Where a pixel reads the textures.
struct TextureFootprint {
    space: TextureSpace,
    normal: vec3f,
    // The same point as the macro variation measures it, from the eye itself.
    macro_m: vec3f,
    pixel_m: f32,
    // Taps lie `step_m` apart along the pixel's length on the surface, and each is `tap_m` wide.
    taps: f32,
    step_m: vec3f,
    tap_m: f32,
}

fn texture_footprint(seen: GBufferSample) -> TextureFootprint {
    let width_m = seen.distance_m / frame.focal_px;
    let stretch = 1.0 / max(abs(dot(seen.normal, seen.ray)), 0.05);
    let taps = clamp(round(0.5 * stretch), 1.0, f32(MOST_TAPS));
    let tap_m = width_m * max(stretch / (2.0 * f32(MOST_TAPS) + 1.0), 1.0) * exp2(frame.texture_bias);
    let step_m = along_ground(seen.ray, seen.normal) * width_m * stretch / taps;
    let space = texture_space(seen.from_eye_m, seen.normal);
    let macro_m = space.from_eye_m - frame.eye_up * select(0.0, frame.eye_altitude_m, frame.material_projection == STRETCHED_UV);
    return TextureFootprint(space, seen.normal, macro_m, pixel_size_m(seen.ray, seen.distance_m, seen.normal), taps, step_m, tap_m);
}

// `per_m` takes metres to texture coordinates.
fn read_layer(layers: texture_2d_array<f32>, layer: u32, uv: vec2f, per_m: mat2x3f, footprint: TextureFootprint) -> vec4f {
    let level = log2(footprint.tap_m * length(per_m[0]) * f32(textureDimensions(layers).x));
    var sum = vec4f();
    for (var tap = 0.5; tap < footprint.taps; tap += 1.0) {
        sum += textureSampleLevel(layers, repeat_sampler, uv + footprint.step_m * per_m * (tap - 0.5 * footprint.taps), layer, level);
    }
    return sum / footprint.taps;
}

fn side_axes(axis: u32) -> mat2x3f {
    return mat2x3f(unit_axis((axis + 1u) % 3u), unit_axis((axis + 2u) % 3u));
}

// Three scales of the texture at once, chosen by the pixel's size, so there is always detail.
fn sample_detail(footprint: TextureFootprint, material: u32) -> DetailSample {
    let space = footprint.space;
    let finest = finest_scale(0.5 * (footprint.pixel_m + footprint.tap_m));
    let fade = fract(finest);
    let first = u32(finest);
    let widths_m = 1.0 / vec3f(frame.texture_origins[first].w, frame.texture_origins[first + 1u].w, frame.texture_origins[first + 2u].w);
    // Pebbles and tufts come only so large.
    let sizes = saturate(1.0 - 0.11 * log2(widths_m / frame.materials[material].largest_detail_m));
    let strengths = vec3f(1.0 - fade, 1.0, select(fade, 1.0, finest < 1.0)) * sizes;
    var sides = space.sides;
    var detail = DetailSample();
    for (var count = 0; count < 3 && any(sides > vec3f()); count++) {
        let axis = next_axis(sides);
        let axes = side_axes(axis);
        var sum = vec4f();
        for (var step = 0u; step < 3u; step++) {
            let at = texture_coordinates(space, first + step);
            sum += (read_layer(detail_textures, material, at.xyz * axes, axes * at.w, footprint) - 0.5) * strengths[step] * vec4f(1.0, 1.0, select(1.0, COARSEST_TONE, step == 2u), 1.0);
        }
        sum *= dot(sides, unit_axis(axis)) / length(space.sides);
        detail = DetailSample(detail.slope + axes * sum.xy, detail.tone + sum.z, detail.hue + sum.w);
        sides *= 1.0 - unit_axis(axis);
    }
    return detail;
}
