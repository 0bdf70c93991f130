// Finding a point of the sphere in a user's image; `elevation/chart.rs` explains the method.

#import common/angles.wgsl
#import overlays/pool.wgsl
#import planet/planet.wgsl

// The maps of the three layers, the protecting mask, and then the elevation files from the bottom up.
var<uniform> overlays: array<Overlay, MAX_OVERLAYS>;

const FAR_OUTSIDE_M = 1e12;

struct OnImage {
    pixel: Fixed3,
    outside_m: f32,
    // The gradients of the column (0) and of the row (1), per metre.
    per_m: mat2x3f,
}

fn locate(pool: texture_2d_array<f32>, index: u32, sphere: Fixed3) -> OnImage {
    let chart = &overlays[index];
    let up = fixed_to_f32(sphere) / planet.radius_m;
    var from_origin = fixed_sub(sphere, chart.origin);
    var axes = mat2x3f(fixed_to_f32(chart.to_column), fixed_to_f32(chart.to_row));
    var reached = dot(up, fixed_to_f32(chart.origin)) > 0.0;
    if chart.by_longitude == 1u {
        from_origin = within_half_a_turn(fixed_sub(lon_lat_turns(sphere), chart.origin));
        let ways = compass(up) * (1.0 / (TAU * planet.radius_m));
        axes = mat2x3f(ways[0] * axes[0].x / max(length(up.xy), 1e-4), ways[1] * axes[1].y);
        reached = true;
    }
    let column = fixed_dot(from_origin, chart.to_column);
    let row = fixed_dot(from_origin, chart.to_row);
    let cell = Fixed3(vec3i(column.whole.x, row.whole.x, 0), vec3u(column.fraction.x, row.fraction.x, 0u));
    // Any farther, and the pixel's number could overflow.
    if !reached || any(abs(fixed_to_f32(cell).xy) > vec2f(chart.half_cells + 1e-3)) {
        return OnImage(Fixed3(), FAR_OUTSIDE_M, axes);
    }

    var pixel = fixed_add(chart.middle, fixed_add(fixed_mul(column, chart.per_column), fixed_mul(row, chart.per_row)));
    // The slopes are indexed by pixel axis, and then by cell axis.
    var slopes = transpose(mat2x2f(fixed_to_f32(chart.per_column).xy, fixed_to_f32(chart.per_row).xy));
    var warp_px = vec3f();
    for (var axis = 0u; axis < chart.warp.channels; axis++) {
        let taps = taps_at(pool, chart.warp, fixed_offset(cell, vec3f(chart.half_cells + 2.5)), 0u, axis);
        let own = unit_axis(axis);
        warp_px += own * (taps.base + taps_rest(taps));
        slopes += mat2x2f(own.x * smooth_slope(taps), own.y * smooth_slope(taps));
    }
    pixel = fixed_offset(pixel, warp_px);
    let before = fixed_to_f32(fixed_sub(fixed_from_f32(vec3f(chart.edges.xy, 0.0)), pixel)).xy;
    let after = fixed_to_f32(fixed_sub(pixel, fixed_from_f32(vec3f(chart.edges.zw, 0.0)))).xy;
    return OnImage(pixel, length(max(max(before, after), vec2f()) * chart.pixel_m), axes * slopes);
}

// 1 inside an image, and 0 from `width_m` outside it, with no crease at either end.
fn blend_share(outside_m: f32, width_m: f32) -> f32 {
    let t = saturate(outside_m / width_m);
    return 1.0 - t * t * t * (10.0 + t * (6.0 * t - 15.0));
}
