// Evaluates the surface on a batch of grids, each with a one-vertex apron for its normals.

#import planet/job.wgsl
#import terrain/edited.wgsl

var<storage, read_write> grids: array<GeneratedGrid>;

override VERTEX_GROUP_SIZE: u32 = GROUP_SIZE;

fn write_vertex(thread: vec2u, job: Job, vertex: Vertex, point: SurfacePoint) {
    let bits = fixed_quantise(point.position, job.quantum_log2);
    grids[thread.y].samples[thread.x] = vec4u(bits, bitcast<u32>(point.mask));
    grids[thread.y].attributes[thread.x] = pack_attributes(point.attributes);
    grids[thread.y].waters[thread.x] = vec2u(bitcast<u32>(point.water.depth_m), pack_stream(point.water));
    if all(vertex.at == vec2i(CHUNK_CELLS / 2)) {
        grids[thread.y].anchor = point.position;
    }
}

// The surface with no edits.
@compute @workgroup_size(VERTEX_GROUP_SIZE)
fn generate(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x >= APRON_SIDE * APRON_SIDE {
        return;
    }
    let job = jobs[thread.y];
    let vertex = job_vertex(job, thread.x);
    let point = surface_point(job, thread.x, vertex.sphere, vertex.footprint_m, Edited(), 0.0);
    write_vertex(thread.xy, job, vertex, point);
    grids[thread.y].markings[thread.x] = pack_markings(Markings(0.0, 0.0, 1.0, select(UNMARKED, MARKED_AS_PROTECTED, point.free < 0.5)));
}

// Then this replaces the vertices that an edit moves, and no others.
@compute @workgroup_size(GROUP_SIZE)
fn generate_edited(@builtin(global_invocation_id) thread: vec3u) {
    let job = jobs[thread.y];
    if thread.x >= APRON_SIDE * APRON_SIDE || job.edits.x == job.edits.y {
        return;
    }
    let vertex = job_vertex(job, thread.x);
    let sample = grids[thread.y].samples[thread.x];
    let water = grids[thread.y].waters[thread.x];
    let unedited = StoredPoint(sample.xyz, bitcast<f32>(sample.w), unpack_attributes(grids[thread.y].attributes[thread.x]), unpack_stream(bitcast<f32>(water.x), water.y));
    let edited = edited_point(job, thread.x, vertex, unedited);
    if edited.has_moved {
        write_vertex(thread.xy, job, vertex, edited.point);
    }
    if unpack_markings(grids[thread.y].markings[thread.x]).mark == UNMARKED || edited.markings.mark != UNMARKED {
        grids[thread.y].markings[thread.x] = pack_markings(edited.markings);
    }
}
