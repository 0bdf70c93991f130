// Grids that look straight down one of the planet's axes.
//
// A point's column and row on such a grid are just its other two coordinates, so finding them
// takes no division and loses no bits. Near a cube edge two or three grids blend, so nothing has
// to match across it.

#import common/fixed.wgsl

// A position on a grid: the cell, and how far across it.
struct GridPoint {
    cell: vec2i,
    across: vec2f,
}

// Each axis's share at a point. They blend where its two greatest coordinates are within `band_m`.
fn axis_weights(point: Fixed3, band_m: f32) -> vec3f {
    let negative = point.whole < vec3i();
    let whole = select(point.whole, ~point.whole, negative);
    let greatest = max(whole.x, max(whole.y, whole.z));
    let near = whole + i32(band_m) + 2 > vec3i(greatest);
    if dot(vec3i(near), vec3i(1)) == 1 {
        return vec3f(near);
    }
    let size_m = fixed_to_f32(Fixed3(whole - greatest, select(point.fraction, ~point.fraction, negative)));
    let lead_m = size_m - max(size_m.yzx, size_m.zxy);
    let weights = smoothstep(vec3f(-band_m), vec3f(band_m), lead_m);
    return weights / (weights.x + weights.y + weights.z);
}

// The first axis that still has weight. Looping on this visits only the axes that count.
fn next_axis(weights: vec3f) -> u32 {
    return select(select(2u, 1u, weights.y > 0.0), 0u, weights.x > 0.0);
}

fn unit_axis(axis: u32) -> vec3f {
    return vec3f(vec3u(axis) == vec3u(0u, 1u, 2u));
}

// A GPU does this faster than it indexes a vector by a variable.
fn component(values: vec3u, axis: u32) -> u32 {
    return select(select(values.z, values.y, axis == 1u), values.x, axis == 0u);
}

fn face_of(point: Fixed3, axis: u32) -> u32 {
    return axis * 2u + (component(bitcast<vec3u>(point.whole), axis) >> 31u);
}

// The planet axes along a face's columns and rows; the twin of `Face::grid_axes`.
fn grid_axes(face: u32) -> vec2u {
    let axes = (face / 2u + vec2u(1u, 2u)) % 3u;
    return select(axes, axes.yx, (face & 1u) == 1u);
}

fn grid_point(in_cells: Fixed3, axes: vec2u) -> GridPoint {
    let across = vec2u(component(in_cells.fraction, axes.x), component(in_cells.fraction, axes.y));
    let whole = bitcast<vec3u>(in_cells.whole);
    return GridPoint(bitcast<vec2i>(vec2u(component(whole, axes.x), component(whole, axes.y))), vec2f(across) / FIXED_ONE);
}
