// The painted mask that keeps displacement and detail off roads and pads.

#import overlays/chart.wgsl

// The layers' maps and the mask.
var map_pool: texture_2d_array<f32>;

override PROTECTED = false;

// 0 on the paint and 1 away from it: for a vertex (x), and for a node of the lattice (y).
fn unprotected(sphere: Fixed3) -> vec2f {
    if !PROTECTED {
        return vec2f(1.0);
    }
    let on = locate(map_pool, PROTECTION, sphere);
    let share = blend_share(on.outside_m, overlays[PROTECTION].skirt_m);
    let paint = image_value(map_pool, overlays[PROTECTION].image, on.pixel, 1.0).xy;
    return 1.0 - smoothstep(vec2f(), vec2f(0.999), paint * share);
}
