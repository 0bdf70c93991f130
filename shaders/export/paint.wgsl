// The materials at the vertices of a mesh or the texels of its texture, with no light on them.

#import materials/material.wgsl

var<storage, read> vertices: array<PaintedVertex>;
var<storage, read_write> paints: array<Paint>;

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
    let is_inland = vertex.inland_depth_m > -WIDEST_BANK_M && vertex.altitude_m + vertex.inland_depth_m > 0.0;
    let seen = GBufferSample(
        true, -vertex.normal, distance_m, vertex.from_eye_m, vertex.normal, vertex.mask, up, vertex.altitude_m,
        attributes.ground.x, attributes.ground.y, attributes.ground.z, select(attributes.ground.w, 0.5, vertex.mask == 0.0), attributes.rock,
        NO_TERRAIN_M, select(-vertex.altitude_m, vertex.inland_depth_m, is_inland), is_inland, 1.0, vec3f(),
        tending_of(unpack_markings(vertex.markings), vertex.spacing_m),
    );
    let material = ground_material(seen, vertex.overhead);
    let shares = material.shares;
    paints[thread.x] = Paint(
        vec2u(pack2x16unorm(material.albedo.rg), pack2x16unorm(vec2f(material.albedo.b, material.roughness))),
        vec2u(pack2x16snorm(material.normal.xy), pack2x16snorm(vec2f(material.normal.z, 0.0))),
        vec2u(pack4x8unorm(vec4f(shares[ROCK], shares[SCREE], shares[SOIL], shares[GRASS])), pack4x8unorm(vec4f(shares[SAND], shares[SNOW], shares[ROAD], 0.0))),
    );
}
