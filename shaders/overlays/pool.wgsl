// Images of any size and number, in one texture that is used as plain memory. `terrain/pool.rs`
// packs it: each mip level in turn, and within it each channel, starting on a row of its own.

#import common/face_grid.wgsl
#import common/fixed.wgsl
#import common/maths.wgsl

// The 4 x 4 texels around a point. They are differences from the one before the point, which keeps
// f32 smooth on a high mountain.
struct Taps {
    base: f32,
    rows: mat4x4f,
    across: vec2f,
}

fn pool_texel(pool: texture_2d_array<f32>, index: u32) -> f32 {
    let at = vec2u(index, index / POOL_SIDE) % POOL_SIDE;
    return textureLoad(pool, at, index / (POOL_SIDE * POOL_SIDE), 0).x;
}

fn pool_texels(pool: texture_2d_array<f32>, index: vec4u) -> vec4f {
    return vec4f(pool_texel(pool, index.x), pool_texel(pool, index.y), pool_texel(pool, index.z), pool_texel(pool, index.w));
}

fn plane_texels(size: vec2u) -> u32 {
    return (size.x * size.y + POOL_SIDE - 1) / POOL_SIDE * POOL_SIDE;
}

fn tap_indices(first: i32, count: i32, wraps: bool) -> vec4u {
    let taps = first + vec4i(0, 1, 2, 3);
    // Lifted by whole turns, since a remainder of a negative number differs between drivers.
    return select(vec4u(clamp(taps, vec4i(), vec4i(count - 1))), vec4u(taps + 4 * count) % u32(count), wraps);
}

// `pixel` counts the top level's pixels from the outer corner of the first.
fn taps_at(pool: texture_2d_array<f32>, image: Image, pixel: Fixed3, level: u32, channel: u32) -> Taps {
    var first = image.first;
    var size = image.size;
    for (var above = 0u; above < level; above++) {
        first += image.channels * plane_texels(size);
        size = (size + 1u) / 2u;
    }
    first += channel * plane_texels(size);
    // Exactly 1 for the top level, which a division need not give.
    let shrink = select(vec2f(size) / vec2f(image.size), vec2f(1.0), level == 0u);
    let at = fixed_offset(fixed_mul(pixel, fixed_from_f32(vec3f(shrink, 0.0))), vec3f(-0.5));
    let columns = tap_indices(at.whole.x - 1, i32(size.x), image.wraps.x == 1u);
    let rows = first + size.x * tap_indices(at.whole.y - 1, i32(size.y), image.wraps.y == 1u);

    let base = pool_texel(pool, rows.y + columns.y);
    let differences = mat4x4f(
        pool_texels(pool, rows.x + columns) - base,
        pool_texels(pool, rows.y + columns) - base,
        pool_texels(pool, rows.z + columns) - base,
        pool_texels(pool, rows.w + columns) - base,
    );
    return Taps(base, differences, vec2f(at.fraction.xy) / FIXED_ONE);
}

// Catmull-Rom passes through the texels, with a continuous slope.
fn catmull_rom_weights(t: f32) -> vec4f {
    let s = 1.0 - t;
    return vec4f(-0.5 * t * s * s, 1.0 + t * t * (1.5 * t - 2.5), 1.0 + s * s * (1.5 * s - 2.5), -0.5 * s * t * t);
}

// The value at the point, less `base`.
fn taps_rest(taps: Taps) -> f32 {
    return dot(taps.rows * catmull_rom_weights(taps.across.y), catmull_rom_weights(taps.across.x));
}

// The B-spline's slope, per texel, which turns more evenly than the true one.
fn smooth_slope(taps: Taps) -> vec2f {
    let along_rows = taps.rows * spline_weights(taps.across.y);
    return vec2f(dot(along_rows, spline_slopes(taps.across.x)), dot(taps.rows * spline_slopes(taps.across.y), spline_weights(taps.across.x)));
}

fn catmull_rom_slopes(t: f32) -> vec4f {
    let s = 1.0 - t;
    return vec4f(s * (1.5 * t - 0.5), t * (4.5 * t - 5.0), s * (5.0 - 4.5 * s), t * (1.5 * t - 1.0));
}

fn exact_slope(taps: Taps) -> vec2f {
    let along_rows = taps.rows * catmull_rom_weights(taps.across.y);
    return vec2f(dot(along_rows, catmull_rom_slopes(taps.across.x)), dot(taps.rows * catmull_rom_slopes(taps.across.y), catmull_rom_weights(taps.across.x)));
}

// The finer of two mip levels to blend (x), and the coarser one's share (y), for a footprint in pixels.
fn mip_levels(image: Image, footprint_px: f32) -> vec2f {
    // A mesh on the image's own grid must get the top level alone.
    let level = clamp(log2(max(footprint_px, 1.0)) - 0.6, 0.0, f32(image.levels - 1u));
    return vec2f(floor(level), smoothstep(0.0, 1.0, fract(level)));
}

// Up to three channels.
fn image_value(pool: texture_2d_array<f32>, image: Image, pixel: Fixed3, footprint_px: f32) -> vec3f {
    let levels = mip_levels(image, footprint_px);
    var sum = vec3f();
    for (var read = 0u; read < image.channels * (1u + u32(levels.y > 0.0)); read++) {
        let coarser = u32(read >= image.channels);
        let channel = read - coarser * image.channels;
        let taps = taps_at(pool, image, pixel, u32(levels.x) + coarser, channel);
        sum += unit_axis(channel) * (taps.base + taps_rest(taps)) * select(1.0 - levels.y, levels.y, coarser == 1u);
    }
    return sum;
}
