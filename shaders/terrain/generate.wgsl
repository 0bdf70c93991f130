// Evaluates the surface on a batch of grids, each with a one-vertex apron for its normals.

#import planet/job.wgsl
#import terrain/edited.wgsl

var<storage, read_write> grids: array<GeneratedGrid>;

override VERTEX_GROUP_SIZE: u32 = GROUP_SIZE;

const GRID_VERTICES = APRON_SIDE * APRON_SIDE;
// In place of the markings of a vertex that keeps nothing of the unedited surface, until it has been generated. It is no mark.
const TAKEN_OVER = 0xffffffffu;

fn write_vertex(grid: u32, index: u32, job: Job, vertex: Vertex, point: SurfacePoint) {
    let bits = fixed_quantise(point.position, job.quantum_log2);
    grids[grid].samples[index] = vec4u(bits, bitcast<u32>(point.mask));
    grids[grid].attributes[index] = pack_attributes(point.attributes);
    grids[grid].waters[index] = vec2u(bitcast<u32>(point.water.depth_m), pack_stream(point.water));
    grids[grid].grounds_m[index] = point.ground_m;
    if all(vertex.at == vec2i(CHUNK_CELLS / 2)) {
        grids[grid].anchor = point.position;
    }
}

// The threads past a grid's end repeat its last vertex.
fn edited_index(thread: u32) -> u32 {
    return in_strips(min(thread, GRID_VERTICES - 1u), vec2u(APRON_SIDE));
}

// Finds the vertices that `generate` can leave out.
@compute @workgroup_size(GROUP_SIZE)
fn find_taken_over(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let job = jobs[group.y];
    if job.edits.x == job.edits.y {
        return;
    }
    let index = edited_index(group.x * GROUP_SIZE + local);
    let vertex = job_vertex(job, index);
    let nearby = find_nearby(local, vertex.sphere, job.edits, job.footprint_m, 0.0, 0.0);
    grids[group.y].markings[index] = select(0u, TAKEN_OVER, with_edits(base_at(job, index, vertex), nearby).share >= 1.0);
}

// The surface with no edits.
@compute @workgroup_size(VERTEX_GROUP_SIZE)
fn generate(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x >= GRID_VERTICES {
        return;
    }
    let job = jobs[thread.y];
    if job.edits.x < job.edits.y && grids[thread.y].markings[thread.x] == TAKEN_OVER {
        return;
    }
    let vertex = job_vertex(job, thread.x);
    let point = surface_point(job, thread.x, vertex.sphere, vertex.footprint_m, Edited(), 0.0);
    write_vertex(thread.y, thread.x, job, vertex, point);
    grids[thread.y].markings[thread.x] = pack_markings(Markings(0.0, 0.0, 1.0, select(UNMARKED, MARKED_AS_PROTECTED, point.free < 0.5)));
}

// Then this replaces the vertices that an edit moves, and no others.
@compute @workgroup_size(VERTEX_GROUP_SIZE)
fn generate_edited(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let job = jobs[group.y];
    if job.edits.x == job.edits.y {
        return;
    }
    let thread = group.x * VERTEX_GROUP_SIZE + local;
    let index = edited_index(thread);
    let vertex = job_vertex(job, index);
    let nearby = find_nearby(local, vertex.sphere, job.edits, job.footprint_m, MARKING_HALF_SPACINGS / 2.0 * job.footprint_m, job.carry_m);
    if thread >= GRID_VERTICES {
        return;
    }
    let sample = grids[group.y].samples[index];
    let water = grids[group.y].waters[index];
    let markings = grids[group.y].markings[index];
    let unedited = StoredPoint(sample.xyz, bitcast<f32>(sample.w), unpack_attributes(grids[group.y].attributes[index]), unpack_stream(bitcast<f32>(water.x), water.y));
    let edited = edited_point(job, index, vertex, nearby, unedited, markings == TAKEN_OVER);
    if edited.has_moved {
        write_vertex(group.y, index, job, vertex, edited.point);
    }
    var own = edited.markings;
    own.mark = select(own.mark, MARKED_AS_PROTECTED, own.mark == UNMARKED && edited.point.free < 0.5);
    grids[group.y].markings[index] = pack_markings(own);
}
