// Walls of any size: which of three scales, each a quarter of the last, displace a point.
//
// A scale takes the walls that are steep on its own guide and tall enough for its relief. The next
// takes what that leaves.

#import displacement/guide.wgsl

// By `tallness`. For the largest scale that is a wall of 40 to 70 m.
const TALL_ENOUGH = vec2f(0.6, 1.05);
// A guide steers before its relief begins. Paths that turn from one guide's normal to another's would
// cross if they were long.
const STEERS = vec2f(0.48, 0.9);

// Only a sheer wall of over 200 m or so is this tall.
const GREAT_WALL = vec2f(2.7, 3.9);
// A wall that curves round by this much, in the units of `tallness`, is all bay.
const DEEP_BAY = 0.25;

// Each has a column or a component for each scale.
struct Scales {
    normals: mat3x3f,
    // They sum to the slope mask.
    relief: vec3f,
    // They sum to 1.
    steering: vec3f,
    // As in `Site`.
    bay: f32,
    // 1 on a wall that is too tall even for the largest scale.
    great: f32,
    // The largest scale's `tallness`.
    tall: f32,
}

// The guide's rise and fall through a site, across the wall and along it, over that of the slope at
// which the mask starts (x); and how much higher it is to each side, in the same units (y).
// A signed rise would vanish on a crest, and change the scale within a metre.
fn tallness(base: Site, scale: u32, normal: vec3f) -> vec2f {
    let reach_m = TALLNESS_HALF_CELLS * 0.5 * guide_cell_m(scale);
    let out = outward(normal, base.up);
    var here_m = vec2f();
    var rises_m = vec3f();
    // Here, out, in, and to each side.
    for (var probe = 0u; probe < 5u * planet.one; probe++) {
        let way = select(out, cross(base.up, out), probe > 2u) * f32(probe > 0u) * (f32(2u * (probe & 1u)) - 1.0);
        let height_m = guide_at(base, scale, way * reach_m).height_m;
        here_m = select(here_m, height_m, probe == 0u);
        let rise_m = height_m - here_m;
        rises_m += vec3f(vec2f(abs(rise_m.x + rise_m.y)), rise_m.x + rise_m.y) * vec3f(vec3(probe <= 2u, probe > 2u, probe > 2u));
    }
    return vec2f(length(rises_m.xy), rises_m.z) / (2.0 * reach_m * planet.mask_start_slope);
}

fn no_scales(ground_normal: vec3f) -> Scales {
    return Scales(mat3x3f(ground_normal, ground_normal, ground_normal), vec3f(), vec3f(), 0.0, 0.0, 0.0);
}

// `ground_normal` is that of the base surface itself.
fn scales_at(base: Site, ground_normal: vec3f) -> Scales {
    // Small walls fade out as the mesh gets too coarse for the ground's lattice.
    let small = f32(base.ground_windows != NO_WINDOWS) * saturate(2.0 - 2.0 * base.footprint_m / guide_cell_m(1u));
    let count = select(planet.wall_scales, 1u, small == 0.0);
    var scales = no_scales(ground_normal);
    for (var scale = 0u; scale < select(planet.one, count, ROUGH_FILES); scale++) {
        let change = guide_at(base, scale, vec3f()).normal - ground_normal;
        let own = unit_axis(scale);
        scales.normals += mat3x3f(change * own.x, change * own.y, change * own.z);
    }
    let masks = slope_masks(base.up * scales.normals) * vec3f(1.0, vec2f(small * f32(count > 1u)));

    var mask = 0.0;
    var unsteered = f32(any(masks > vec3f()));
    for (var scale = 0u; scale < count && (unsteered > 0.0 || any(masks > vec3f(mask))); scale++) {
        let own = unit_axis(scale);
        var tall = TALL_ENOUGH.y;
        if planet.wall_scales > 1u {
            let found = tallness(base, scale, scales.normals * own);
            tall = found.x;
            if scale == 0u {
                scales.bay = saturate(found.y / DEEP_BAY);
                scales.great = fade_in(GREAT_WALL, tall);
                scales.tall = tall;
            }
        }
        let relief = max(dot(masks, own) * fade_in(TALL_ENOUGH, tall) - mask, 0.0);
        let passed_on = unsteered * fade_out(STEERS, tall) * small * f32(scale + 1u < count);
        scales.relief += own * relief;
        scales.steering += own * (unsteered - passed_on);
        mask += relief;
        unsteered = passed_on;
    }
    return scales;
}

fn at_scale(base: Site, scales: Scales, scale: u32) -> Site {
    var site = base;
    site.scale = scale;
    site.normal = scales.normals * unit_axis(scale);
    site.mask = dot(scales.relief, unit_axis(scale));
    site.share = site.mask / max(slope_mask(site.normal, base.up), 1e-30);
    site.slope = max(length(along_ground(site.normal, base.up)) / dot(site.normal, base.up), base.slope);
    return site;
}
