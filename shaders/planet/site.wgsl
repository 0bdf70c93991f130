// What a technique works with: a point of the base surface, its normal and its slope mask.

#import planet/lattice.wgsl

struct Site {
    // The base point is `sphere + rise`; the fold guard has carried it `moved_m` from there.
    sphere: Fixed3,
    rise: Fixed3,
    // The length of `rise`, in all three components.
    altitude: Fixed3,
    moved_m: vec3f,
    up: vec3f,
    // The smoothed base's normal and slope mask, which are the same at every level of detail.
    normal: vec3f,
    mask: f32,
    // The vertex spacing in plan, and the base's rise over run, which together say what is too fine.
    footprint_m: f32,
    slope: f32,
    guide_windows: u32,
    ground_windows: u32,
    // As in `Attributes`.
    rock: f32,
}

// dot(normal, up) is 1 on flats and 0 on walls, so the mask falls as it rises.
fn slope_mask(normal: vec3f, up: vec3f) -> f32 {
    let t = saturate((planet.mask_start_cos - dot(normal, up)) * planet.mask_per_cos);
    return t * t * (3.0 - 2.0 * t);
}

// The site carried by an offset, with the normal and the mask of the ground that it is now over.
fn moved(base: Site, offset_m: vec3f) -> Site {
    var site = base;
    let sideways_m = along_ground(offset_m, base.up);
    // The lattice is cached only so far around the chunk.
    let reached_m = sideways_m * min(1.0, planet.guide_reach_m / max(length(sideways_m), 1e-9));
    let guide = lattice_spline(base.guide_windows, fixed_offset(base.sphere, reached_m));
    site.moved_m = offset_m;
    site.normal = normalize(base.up - along_ground(guide.gradient, base.up));
    site.mask = slope_mask(site.normal, base.up);
    return site;
}
