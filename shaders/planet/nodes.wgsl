// Where the nodes of a batch's windows lie.

#import planet/lattice.wgsl

// For each workgroup, the window whose nodes it fills.
var<storage, read> group_windows: array<u32>;

fn node_of(window: Window, index: u32) -> vec2i {
    return window.first + vec2i(vec2u(index % window.columns, index / window.columns));
}

// The point of the sphere over a node.
fn node_point(window: Window, node: vec2i) -> Fixed3 {
    let axes = grid_axes(window.face);
    let cells = vec3i(unit_axis(axes.x)) * node.x + vec3i(unit_axis(axes.y)) * node.y;
    let flat = fixed_ldexp(Fixed3(cells, vec3u()), window.cell_log2);
    let outward = unit_axis(window.face / 2u) * select(1.0, -1.0, (window.face & 1u) == 1u);

    let rough = fixed_to_f32(flat) / planet.radius_m;
    let height_squared = 1.0 - dot(rough, rough);
    // On a tiny planet a window's margin can pass the rim of the sphere.
    let height_m = sqrt(max(height_squared, 0.1)) * planet.radius_m;
    let guess = fixed_offset(flat, outward * height_m);
    let short_m = select(0.0, sphere_residual_m2(guess) / (2.0 * height_m), height_squared > 0.1);
    return fixed_offset(guess, outward * short_m);
}
