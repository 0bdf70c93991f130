// The weather map's layout: the sphere unfolded as an octahedron, with the north pole in the middle.

#import common/vertex.wgsl

// From -1 to 1.
fn weather_place(direction: vec3f) -> vec2f {
    let p = direction.xy / (abs(direction.x) + abs(direction.y) + abs(direction.z));
    return select(p, fold_octahedron(p), direction.z < 0.0);
}

fn weather_direction(p: vec2f) -> vec3f {
    let z = 1.0 - abs(p.x) - abs(p.y);
    return normalize(vec3f(select(p, fold_octahedron(p), z < 0.0), z));
}
