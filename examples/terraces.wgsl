// A shader of your own: terraces, and walls that ripple.
//
//     overhang --set shader.file=examples/terraces.wgsl

const STEP_M = 60.0;

// The height above the radius. `at.height_m` is what Overhang would have there.
fn height(at: Point) -> f32 {
    let steps = at.height_m / STEP_M + 0.1 * noise_at(at, 400.0, 1u);
    return at.height_m - 0.8 * STEP_M * sin(steps * 6.2831853) / 6.2831853;
}

// How far the base moves. `at.offset_m` is what the technique would move it by.
fn displacement(at: Point) -> vec3f {
    let ripple_m = 2.5 * sin(at.height_m * 0.5 + noise_at(at, 50.0, 2u));
    return 0.4 * at.offset_m + at.normal * at.mask * ripple_m * saturate(2.0 - at.footprint_m);
}
