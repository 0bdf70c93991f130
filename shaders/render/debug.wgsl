// The debug views: flat colours, lit just enough to show the shape.

#import frame/attributes.wgsl
#import frame/display.wgsl
#import frame/figures.wgsl
#import frame/markings.wgsl
#import frame/texture_space.wgsl

override LAYER = LAYER_WIREFRAME;

const GREY = vec3f(0.45);
const RED = vec3f(0.9, 0.03, 0.02);
const AMBER = vec3f(0.95, 0.5, 0.03);
const BLUE = vec3f(0.05, 0.2, 0.6);

fn wireframe(seen: Visible) -> vec3f {
    let corners = corners_px(seen);
    let twice_area = abs(determinant(mat2x2f(corners[1] - corners[0], corners[2] - corners[0])));
    let to_edges_px = seen.weights * twice_area / max(edges_px(corners), vec3f(1e-6));
    return mix(vec3f(0.04), vec3f(0.85), smoothstep(0.0, 0.4, min(to_edges_px.x, min(to_edges_px.y, to_edges_px.z))));
}

// Hues a golden angle apart, so that neighbouring levels differ; siblings alternate in brightness.
fn level_colour(draw: Draw) -> vec3f {
    let hue = 0.5 + 0.45 * cos(f32(draw.level) * 2.4 + vec3f(0.0, 2.09, 4.19));
    return hue * hue * select(1.0, 0.7, draw.parent_border.x == draw.parent_border.y);
}

// Squares of 10 to 50 pixels, tinted by the side that they are projected from.
fn uv_checker(seen: Visible) -> vec3f {
    let space = texture_space(seen.ray * seen.distance_m, seen.normal);
    let at = texture_coordinates(space, u32(finest_scale(seen.distance_m / frame.focal_px))).xyz;
    let odd = vec3u(fract(at * 4.0) * 2.0);
    let sides = space.sides * (0.12 + 0.88 * vec3f(odd.yzx ^ odd.zxy));
    return mat3x3f(0.9, 0.4, 0.35, 0.4, 0.85, 0.4, 0.4, 0.5, 0.95) * sides;
}

// Grey under 0.01 km², blue at 10, and amber from 10,000.
fn flow_colour(seen: Visible) -> vec3f {
    let thousands = attributes_of(seen).water.area_log2 / log2(1000.0);
    return mix(mix(GREY, BLUE, saturate(thousands + 0.667)), AMBER, saturate(thousands - 0.333));
}

// In the order of the marks.
fn mark_colour(mark: u32) -> vec3f {
    var colours = array<vec3f, 6>(GREY * 0.5, BLUE, AMBER, vec3f(0.95), vec3f(0.05, 0.55, 0.08), RED);
    return colours[min(mark, MARKED_AS_PROTECTED)];
}

fn layer_colour(seen: Visible, pixel: vec2u) -> vec3f {
    let vertical = vertical_at(seen.ray * seen.distance_m);
    let lighting = 0.3 + 0.45 * saturate(dot(seen.normal, frame.sun)) + 0.25 * abs(dot(seen.normal, seen.ray));
    var colour = GREY;
    if LAYER == LAYER_WIREFRAME {
        colour = wireframe(seen);
    } else if LAYER == LAYER_LOD {
        colour = level_colour(draws[seen.draw]);
    } else if LAYER == LAYER_NORMALS {
        // East, north and up as red, green and blue, stored as a normal map stores them.
        return pow(frame.local_from_planet * seen.normal * 0.499 + 0.5, vec3f(2.2));
    } else if LAYER == LAYER_MASK {
        colour = mix(BLUE, AMBER, seen.mask);
    } else if LAYER == LAYER_OVERHANG {
        colour = select(select(GREY, BLUE, is_steep(seen, vertical.up)), RED, is_overhanging(seen, vertical.up));
    } else if LAYER == LAYER_UV_CHECKER {
        colour = uv_checker(seen);
    } else if LAYER == LAYER_FLOW {
        colour = flow_colour(seen);
    } else if LAYER == LAYER_EDITS {
        colour = mark_colour(markings_of(seen).mark);
    } else if LAYER == LAYER_STRETCH {
        // Blue at 1, amber at 4 and red at 16.
        let doublings = log2(triangle_stretch(seen));
        colour = mix(mix(BLUE, AMBER, saturate(doublings / 2.0)), RED, saturate(doublings / 2.0 - 1.0));
    }
    // Read in every view, so that all have the same bindings.
    let entries = rock_entries(select(vec2u(), pixel, LAYER == LAYER_FOLDS));
    if LAYER == LAYER_FOLDS && entries != 1u {
        return select(AMBER, RED, entries == 0u);
    }
    return colour * lighting;
}

@compute @workgroup_size(8, 8)
fn debug_view(@builtin(global_invocation_id) thread: vec3u) {
    if any(thread.xy >= frame.size) {
        return;
    }
    let seen = visible_at(thread.xy);
    store_pixel(thread.xy, select(vec3f(0.012, 0.016, 0.025), layer_colour(seen, thread.xy), seen.found));
}
