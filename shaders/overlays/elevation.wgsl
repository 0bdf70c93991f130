// Heights from elevation files, and each file's share of the ground.

#import overlays/chart.wgsl

var elevation_pool: texture_2d_array<f32>;

// Some file is so fine that the lattice would blur it, so each vertex reads it afresh.
override FINE_FILES = false;
// Some file even has pixels that are smaller than the lattice's cells.
override ROUGH_FILES = false;

const RELIEF_RETURN = RELIEF_RETURN_PERCENT / 100.0;

struct DemSample {
    // The height is their sum: one pixel's exactly, and a small difference from it.
    base_m: f32,
    rest_m: f32,
    // Smoothed, and as it is.
    gradient: vec3f,
    exact_gradient: vec3f,
    // Twice the standard deviation of the pixels around, and the height over their mean.
    spread_m: f32,
    bulge_m: f32,
    // The share of those pixels that are sea.
    sea: f32,
}

// A file's share of the level (x) and of the relief (y), over files that have `covered` the ground.
fn file_shares(index: u32, on: OnImage, covered: f32) -> vec2f {
    let skirt_m = overlays[index].skirt_m;
    let over_land = vec2f(blend_share(on.outside_m, skirt_m), blend_share(on.outside_m, RELIEF_RETURN * skirt_m));
    return over_land + (blend_share(on.outside_m, overlays[index].seam_m) - over_land) * covered;
}

// `elevation/sea.rs` marks the sea with a height just under 0.
fn is_sea(taps: Taps, row: i32) -> vec4f {
    return step(abs((taps.base + taps.rows[row]) * f32(1 << SEA_MARK_LOG2) + 1.0), vec4f(0.25));
}

// Past its edge a file is read ever more blurred, so that its last pixels leave no streaks.
fn sample_dem(index: u32, on: OnImage, footprint_m: f32) -> DemSample {
    let file = &overlays[index];
    let pixel_m = max(file.pixel_m.x, file.pixel_m.y);
    let levels = mip_levels(file.image, length(vec2f(footprint_m, 0.8 * on.outside_m)) / pixel_m);
    var sum = DemSample();
    for (var coarser = 0u; coarser <= u32(levels.y > 0.0); coarser++) {
        let level = u32(levels.x) + coarser;
        let taps = taps_at(elevation_pool, file.image, on.pixel, level, 0u);
        let across = spline_weights(taps.across.x);
        let down = spline_weights(taps.across.y);
        let mean_m = dot(taps.rows * down, across);
        let squares = mat4x4f(taps.rows[0] * taps.rows[0], taps.rows[1] * taps.rows[1], taps.rows[2] * taps.rows[2], taps.rows[3] * taps.rows[3]);
        sum.base_m = select(sum.base_m, taps.base, coarser == 0u);

        // All the meridians meet at a pole, so there the pixels give way to their mean.
        let row = fixed_to_f32(on.pixel).y;
        let near_poles = 1.0 - smoothstep(vec2f(), vec2f(0.5), abs(row - file.pole_rows) / f32(1u << level));
        let clear = 1.0 - near_poles.x - near_poles.y;
        let share = select(1.0 - levels.y, levels.y, coarser == 1u);
        sum.rest_m += share * (clear * (taps.base - sum.base_m + taps_rest(taps)) + dot(near_poles, file.poles_m - sum.base_m));
        let per_pixel = share * clear / f32(1u << level);
        sum.gradient += on.per_m * smooth_slope(taps) * per_pixel;
        sum.exact_gradient += on.per_m * exact_slope(taps) * per_pixel;
        sum.bulge_m += (taps_rest(taps) - mean_m) * per_pixel;
        sum.sea += share * dot(mat4x4f(is_sea(taps, 0), is_sea(taps, 1), is_sea(taps, 2), is_sea(taps, 3)) * down, across);
        // Relief grows about as the root of the distance that it is measured over.
        sum.spread_m += 2.0 * share * clear * sqrt(max(dot(squares * down, across) - mean_m * mean_m, 0.0) / f32(1u << level));
    }
    return sum;
}

// The fine files' part of the ground, which the finest lattice leaves out.
fn fine_files(sphere: Fixed3, footprint_m: f32) -> DemSample {
    var sum = DemSample();
    var covered = 0.0;
    for (var index = u32(FIRST_ELEVATION); index < FIRST_ELEVATION + planet.elevation_files; index++) {
        let on = locate(elevation_pool, index, sphere);
        let shares = file_shares(index, on, covered);
        var own = DemSample();
        if shares.x > 0.0 && overlays[index].is_fine == 1u {
            own = sample_dem(index, on, footprint_m);
        }
        sum.base_m = sum.base_m * (1.0 - shares.x) + own.base_m * shares.x;
        sum.rest_m = mix(sum.rest_m, own.rest_m, shares.x);
        sum.gradient = mix(sum.gradient, own.gradient, shares.x);
        sum.exact_gradient = mix(sum.exact_gradient, own.exact_gradient, shares.x);
        covered += (1.0 - covered) * shares.y;
    }
    return sum;
}
