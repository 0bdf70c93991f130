// The materials' colour at the vertices of a mesh, with no light on it.

#import look/material.wgsl

@group(0) @binding(1) var<storage, read> vertices: array<PaintedVertex>;
@group(0) @binding(2) var<storage, read_write> colours: array<vec2u>;

@compute @workgroup_size(64)
fn paint(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x >= arrayLength(&vertices) {
        return;
    }
    let vertex = vertices[thread.x];
    let traits = unpack4x8unorm(vertex.traits);
    // Seen square on, from where a pixel is as wide as the mesh's cells.
    let distance_m = vertex.spacing_m * frame.focal_px;
    let up = vertical_at(vertex.from_eye_m).up;
    let seen = Pixel(
        true, -vertex.normal, distance_m, vertex.from_eye_m, vertex.normal, vertex.mask, up, vertex.altitude_m,
        traits.x, traits.y, traits.z, traits.w, NO_TERRAIN_M,
    );
    let albedo = ground_finish(seen, 1.0).albedo;
    colours[thread.x] = vec2u(pack2x16unorm(albedo.rg), pack2x16unorm(vec2f(albedo.b, 1.0)));
}
