// The landforms, cached on a lattice around each chunk and read back as a cubic B-spline.
//
// A fine lattice is the base surface up close. Its nodes carry f32 rounding of a millimetre or so,
// but the spline through them is smooth, so landforms are written in plain f32 and normals still
// hold at 2 cm. A coarse lattice is the smoothed base that guides the displacement of large
// walls. Nodes are fixed to the planet, so every chunk reads the same surface.

#import common/face_grid.wgsl
#import common/water.wgsl
#import planet/planet.wgsl

var<storage, read> windows: array<Window>;
var<storage, read_write> nodes: array<Node>;

// On in the pass over the vertices that an edit touches.
override EDITED = false;

// Which of a node's heights is read.
struct Heights {
    with_fine_files: bool,
    with_edits: bool,
}

// The height is `node_m + rest_m`: one node's exactly, and a small difference from it.
struct Spline {
    node_m: f32,
    rest_m: f32,
    // Along the planet's axes; only its part along the ground means anything.
    gradient: vec3f,
    // The landforms' own, as in `Ground`.
    attributes: vec4f,
    rock: f32,
    climate_moisture: f32,
}

// What a step of a metre along each of a window's axes is on the ground.
fn steps_on_ground(window: Window, up: vec3f) -> mat2x3f {
    let axes = grid_axes(window.face);
    let on_face = mat2x3f(unit_axis(axes.x), unit_axis(axes.y));
    let lift = unit_axis(window.face / 2u) / dot(unit_axis(window.face / 2u), up);
    return mat2x3f(on_face[0] - lift * dot(on_face[0], up), on_face[1] - lift * dot(on_face[1], up));
}

fn node_height_m(node: u32, heights: Heights) -> f32 {
    if EDITED {
        if heights.with_edits && heights.with_fine_files {
            return nodes[node].edited_whole_height_m;
        } else if heights.with_edits {
            return nodes[node].edited_height_m;
        }
    }
    if heights.with_fine_files {
        return nodes[node].whole_height_m;
    }
    return nodes[node].height_m;
}

fn node_row(first: u32, heights: Heights) -> vec4f {
    return vec4f(node_height_m(first, heights), node_height_m(first + 1u, heights), node_height_m(first + 2u, heights), node_height_m(first + 3u, heights));
}

fn attributes_between(first: u32, across: f32) -> vec4f {
    return mix(unpack4x8unorm(nodes[first].attributes), unpack4x8unorm(nodes[first + 1u].attributes), across);
}

fn window_spline(window: Window, point: Fixed3, heights: Heights) -> Spline {
    let axes = grid_axes(window.face);
    let at = grid_point(fixed_ldexp(point, -window.cell_log2), axes);
    let corner = vec2u(at.cell - 1 - window.first);
    let first = window.offset + corner.y * window.columns + corner.x;
    let second_row = node_row(first + window.columns, heights);
    let node_m = second_row.y;
    let rows = mat4x4f(
        node_row(first, heights) - node_m,
        second_row - node_m,
        node_row(first + 2u * window.columns, heights) - node_m,
        node_row(first + 3u * window.columns, heights) - node_m,
    );
    let across = spline_weights(at.across.x);
    let columns = rows * spline_weights(at.across.y);
    let slope = vec2f(dot(columns, spline_slopes(at.across.x)), dot(rows * spline_slopes(at.across.y), across));
    let gradient = (unit_axis(axes.x) * slope.x + unit_axis(axes.y) * slope.y) * ldexp(1.0, -window.cell_log2);
    let middle = first + window.columns + 1u;
    let attributes = mix(attributes_between(middle, at.across.x), attributes_between(middle + window.columns, at.across.x), at.across.y);
    let rocks = mix(vec2f(nodes[middle].rock, nodes[middle + window.columns].rock), vec2f(nodes[middle + 1u].rock, nodes[middle + window.columns + 1u].rock), at.across.x);
    return Spline(node_m, dot(columns, across), gradient, attributes, mix(rocks.x, rocks.y, at.across.y), nodes[middle].climate_moisture);
}

// `first_window` is the first of six, one for each face.
fn lattice_spline(first_window: u32, point: Fixed3, heights: Heights) -> Spline {
    var weights = axis_weights(point, planet.face_blend_m);
    var sum = Spline();
    for (var faces = 0; faces < 3 && any(weights > vec3f()); faces++) {
        let axis = next_axis(weights);
        let spline = window_spline(windows[first_window + face_of(point, axis)], point, heights);
        let weight = dot(weights, unit_axis(axis));
        sum.node_m = select(sum.node_m, spline.node_m, faces == 0);
        sum.rest_m += weight * (spline.node_m - sum.node_m + spline.rest_m);
        sum.gradient += weight * spline.gradient;
        sum.attributes += weight * spline.attributes;
        sum.rock += weight * spline.rock;
        sum.climate_moisture += weight * spline.climate_moisture;
        weights *= 1.0 - unit_axis(axis);
    }
    return sum;
}

struct LatticeWater {
    water: Water,
    // Of its depth.
    gradient: vec3f,
}

// The depth has the heights' own weights, so that the two add up to a level surface. This lattice is
// fine enough for any stream, so the rest only says what drains through the nearest node.
fn lattice_water(first_window: u32, point: Fixed3) -> LatticeWater {
    var gradient = vec3f();
    var weights = axis_weights(point, planet.face_blend_m);
    var water = Water(0.0, FAR_FROM_STREAM_M, 0.0, 0.0);
    for (var faces = 0; faces < 3 && any(weights > vec3f()); faces++) {
        let axis = next_axis(weights);
        let window = windows[first_window + face_of(point, axis)];
        let at = grid_point(fixed_ldexp(point, -window.cell_log2), grid_axes(window.face));
        let corner = vec2u(at.cell - 1 - window.first);
        let first = window.offset + corner.y * window.columns + corner.x;
        let rows = mat4x4f(depth_row(first), depth_row(first + window.columns), depth_row(first + 2u * window.columns), depth_row(first + 3u * window.columns));
        water.depth_m += dot(weights, unit_axis(axis)) * dot(rows * spline_weights(at.across.y), spline_weights(at.across.x));
        let slope = vec2f(dot(rows * spline_weights(at.across.y), spline_slopes(at.across.x)), dot(rows * spline_slopes(at.across.y), spline_weights(at.across.x)));
        let axes = grid_axes(window.face);
        gradient += dot(weights, unit_axis(axis)) * (unit_axis(axes.x) * slope.x + unit_axis(axes.y) * slope.y) * ldexp(1.0, -window.cell_log2);
        let nearest = vec2u(at.across + 1.5);
        water.area_log2 = unpack_stream(0.0, nodes[first + nearest.y * window.columns + nearest.x].stream).area_log2;
        weights *= 1.0 - unit_axis(axis);
    }
    return LatticeWater(water, gradient);
}

fn depth_row(first: u32) -> vec4f {
    return vec4f(nodes[first].water_depth_m, nodes[first + 1u].water_depth_m, nodes[first + 2u].water_depth_m, nodes[first + 3u].water_depth_m);
}
