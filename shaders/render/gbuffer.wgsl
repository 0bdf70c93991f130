// Looks each pixel's triangle up once, and stores what the lighting passes need of it.

#import frame/attributes.wgsl
#import frame/markings.wgsl

var gbuffer_distances_m: texture_storage_2d<r32float, write>;
var gbuffer_attributes: texture_storage_2d<rgba32uint, write>;

// A vertex that is still morphing lies below the curved ground, on the way up from its parent's edge.
fn vertex_sag_m(draw: Draw, at: vec2u) -> f32 {
    let left = 1.0 - morph_at(draw, at);
    if left == 0.0 {
        return 0.0;
    }
    let edge = parent_edge(draw, at);
    let quanta = textureLoad(vertex_cache, edge.zw, 0).xyz - textureLoad(vertex_cache, edge.xy, 0).xyz;
    let edge_m = vec3f(bitcast<vec3i>(quanta << vec3u(draw.parent_shift))) * ldexp(1.0, draw.quantum_log2);
    return left * dot(edge_m, edge_m) / (8.0 * frame.radius_m);
}

@compute @workgroup_size(8, 8)
fn fill_gbuffer(@builtin(global_invocation_id) thread: vec3u) {
    if any(thread.xy >= frame.size) {
        return;
    }
    let seen = visible_at(thread.xy);
    var stored = vec4u();
    if seen.found {
        let draw = draws[seen.draw];
        let at = triangle_corners(seen.triangle);
        let attributes = attributes_of(seen);
        let sags_m = vec3f(vertex_sag_m(draw, at[0]), vertex_sag_m(draw, at[1]), vertex_sag_m(draw, at[2]));
        let heading = select(0.0, pack_heading(attributes.flow), dot(attributes.flow, attributes.flow) > 0.05);
        let tone = select(attributes.ground.w, heading, holds_flow(attributes.water.depth_m));
        stored = vec4u(
            pack_shading(seen.normal, seen.mask),
            pack_tended(attributes.ground.x, attributes.ground.y, tending_at(seen)),
            pack4x8unorm(vec4f(attributes.ground.z, attributes.rock * STORED_PER_ROCK, tone, stream_cover(seen, attributes.water))),
            pack2x16float(vec2f(min(sag_m(seen) + dot(sags_m, seen.weights), 65000.0), attributes.water.depth_m)),
        );
    }
    textureStore(gbuffer_distances_m, thread.xy, vec4f(select(NO_TERRAIN_M, seen.distance_m, seen.found)));
    textureStore(gbuffer_attributes, thread.xy, stored);
}
