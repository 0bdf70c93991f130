// Evaluates the surface on a batch of grids, each with a one-vertex apron for its normals.

#import planet/job.wgsl
#import terrain/surface.wgsl

var<storage, read_write> grids: array<GeneratedGrid>;

override VERTEX_GROUP_SIZE: u32 = GROUP_SIZE;

@compute @workgroup_size(VERTEX_GROUP_SIZE)
fn generate(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x >= APRON_SIDE * APRON_SIDE {
        return;
    }
    let job = jobs[thread.y];
    let vertex = job_vertex(job, thread.x);
    let point = surface_point(job, thread.x, vertex.sphere, vertex.footprint_m);
    let bits = fixed_quantise(point.position, job.quantum_log2);
    grids[thread.y].samples[thread.x] = vec4u(bits, bitcast<u32>(point.mask));
    grids[thread.y].attributes[thread.x] = pack_attributes(point.attributes);
    grids[thread.y].waters[thread.x] = vec2u(bitcast<u32>(point.water.depth_m), pack_stream(point.water));
    if all(vertex.at == vec2i(CHUNK_CELLS / 2)) {
        grids[thread.y].anchor = point.position;
    }
}
