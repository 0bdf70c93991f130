// From the visibility buffer to the point of terrain that a pixel shows.

#import frame/chunk.wgsl

// Both hold a triangle id and the bits of its depth; a depth of 0 is no triangle.
var<storage, read> compute_visibility: array<vec2u>;
var hardware_visibility: texture_2d<u32>;

struct Visible {
    found: bool,
    triangle: u32,
    draw: u32,
    // The view ray, in the planet's axes.
    ray: vec3f,
    distance_m: f32,
    normal: vec3f,
    face_normal: vec3f,
    mask: f32,
    // The triangle's corners from the eye, its steps along the grid's columns and rows, and the
    // pixel's weights on the corners.
    corners_m: mat3x3f,
    column_step_m: vec3f,
    row_step_m: vec3f,
    weights: vec3f,
}

fn nearest_at(pixel: vec2u) -> vec2u {
    var nearest = vec2u();
    if frame.hardware_raster == 1u {
        nearest = textureLoad(hardware_visibility, pixel, 0).xy;
    }
    if frame.compute_raster == 1u {
        let small = compute_visibility[pixel.y * frame.size.x + pixel.x];
        nearest = select(nearest, small, small.y > nearest.y);
    }
    return nearest;
}

fn visible_at(pixel: vec2u) -> Visible {
    let nearest = nearest_at(pixel);
    var seen = Visible();
    seen.ray = ray_through(pixel);
    seen.found = nearest.y != 0u;
    if !seen.found {
        return seen;
    }

    seen.triangle = nearest.x;
    seen.draw = triangle_draw(nearest.x);
    let draw = draws[seen.draw];
    let at = triangle_corners(nearest.x);
    let a = chunk_vertex(draw, at[0]);
    let b = chunk_vertex(draw, at[1]);
    let c = chunk_vertex(draw, at[2]);

    // The ray meets the triangle's plane in the eye's east-north-up frame. There the ground's small
    // distance below the eye has a component of its own, which keeps a grazing ray exact.
    let local_from_quanta = frame.local_from_planet * ldexp(1.0, draw.quantum_log2);
    let start = draw.anchor_local_m + local_from_quanta * vec3f(a.offset);
    let to_b = local_from_quanta * vec3f(b.offset - a.offset);
    let to_c = local_from_quanta * vec3f(c.offset - a.offset);
    let area = cross(to_b, to_c);
    // Snapping can give a pixel to a triangle that has no area.
    let face = select(vec3f(0.0, 0.0, 1.0), area / max(length(area), 1e-18), any(area != vec3f()));
    let ray = frame.local_from_view * view_ray(pixel) / length(view_ray(pixel));
    let approach = dot(face, ray);
    let to_plane_m = dot(face, start) / select(approach, 1e-12, approach == 0.0);
    // Edge on, the plane says little, but the triangle is no longer than its edges.
    let along_m = dot(start, ray) + vec3f(0.0, dot(to_b, ray), dot(to_c, ray));
    let span_m = vec2f(min(along_m.x, min(along_m.y, along_m.z)), max(along_m.x, max(along_m.y, along_m.z)));
    let slack_m = (span_m.y - span_m.x) * 0.5 + span_m.y * 1e-6;
    seen.distance_m = max(clamp(to_plane_m, span_m.x - slack_m, span_m.y + slack_m), frame.near_m);

    let within = ray * seen.distance_m - start;
    let b_and_c = vec2f(dot(cross(within, to_c), face), dot(cross(to_b, within), face)) / max(length(area), 1e-18);
    let weights = max(vec3f(1.0 - b_and_c.x - b_and_c.y, b_and_c), vec3f());
    seen.weights = weights / (weights.x + weights.y + weights.z);
    let shading = mat3x4f(a.shading, b.shading, c.shading) * seen.weights;
    seen.face_normal = face * frame.local_from_planet;
    seen.normal = normalize(shading.xyz + seen.face_normal * 1e-4);
    seen.mask = shading.w;

    let corner = start * frame.local_from_planet;
    let edge_b = to_b * frame.local_from_planet;
    let edge_c = to_c * frame.local_from_planet;
    seen.corners_m = mat3x3f(corner, corner + edge_b, corner + edge_c);
    let upper = (nearest.x & 1u) == 1u;
    seen.column_step_m = select(edge_b, edge_b - edge_c, upper);
    seen.row_step_m = select(edge_c - edge_b, edge_c, upper);
    return seen;
}

// How far a flat triangle lies below the curved ground between its corners. From orbit that is
// hundreds of metres, and would flood the middle of every triangle near a coast.
fn sag_m(seen: Visible) -> f32 {
    let corners = seen.corners_m;
    let edges = mat3x3f(corners[1] - corners[2], corners[2] - corners[0], corners[0] - corners[1]);
    let squares = vec3f(dot(edges[0], edges[0]), dot(edges[1], edges[1]), dot(edges[2], edges[2]));
    return dot(seen.weights.yzx * seen.weights.zxy, squares) / (2.0 * frame.radius_m);
}
