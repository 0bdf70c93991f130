// The materials' colour at the vertices of a mesh, with no light on it.

#import materials/material.wgsl

var<storage, read> vertices: array<PaintedVertex>;
var<storage, read_write> colours: array<vec2u>;

@compute @workgroup_size(64)
fn paint(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x >= arrayLength(&vertices) {
        return;
    }
    let vertex = vertices[thread.x];
    let attributes = unpack_attributes(vertex.attributes);
    // Seen square on, from where a pixel is as wide as the mesh's cells.
    let distance_m = vertex.spacing_m * frame.focal_px;
    let up = vertical_at(vertex.from_eye_m).up;
    let seen = GBufferSample(
        true, -vertex.normal, distance_m, vertex.from_eye_m, vertex.normal, vertex.mask, up, vertex.altitude_m,
        attributes.ground.x, attributes.ground.y, attributes.ground.z, select(attributes.ground.w, 0.5, vertex.mask == 0.0), attributes.rock, NO_TERRAIN_M, -vertex.altitude_m, false, 1.0, vec3f(),
    );
    let albedo = ground_material(seen, 1.0).albedo;
    colours[thread.x] = vec2u(pack2x16unorm(albedo.rg), pack2x16unorm(vec2f(albedo.b, 1.0)));
}
