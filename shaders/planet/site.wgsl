// What a technique works with: a point of the base surface, its normal and its slope mask.

#import planet/lattice.wgsl

struct Site {
    // The base point is `sphere + rise`; displacement has so far carried it `moved_m` from there.
    sphere: Fixed3,
    rise: Fixed3,
    // The length of `rise`, in all three components.
    altitude: Fixed3,
    moved_m: vec3f,
    up: vec3f,
    // The guide's normal, and its slope mask times `share`.
    normal: vec3f,
    mask: f32,
    // The size of wall that the guide is for, from 0 for the largest, and the share that is left to that size.
    scale: u32,
    share: f32,
    // The vertex spacing in plan, and the base's rise over run, which together say what is too fine.
    footprint_m: f32,
    slope: f32,
    guide_windows: u32,
    ground_windows: u32,
    // The height over a river or a lake nearby, and from 0 to 1, how far the wall here is a bay.
    over_water_m: f32,
    bay: f32,
    // As in `Attributes`.
    rock: f32,
    // Under an edit: the share of each kind of rock, and what multiplies displacement past its usual strength.
    rocks: mat2x3f,
    boost: f32,
}

// How many times smaller all lengths are at a scale.
fn shrinking(scale: u32) -> u32 {
    return 1u << (SCALE_RATIO_LOG2 * scale);
}
