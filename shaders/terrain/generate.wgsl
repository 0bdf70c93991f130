// Evaluates the surface on a batch of grids, each with a one-vertex apron for its normals.

#import terrain/edited.wgsl

override VERTEX_GROUP_SIZE: u32 = GROUP_SIZE;

fn write_vertex(grid: u32, index: u32, point: SurfacePoint) {
    write_position(grid, index, point.position, point.mask);
    grids[grid].attributes[index] = pack_attributes(point.attributes);
    grids[grid].waters[index] = vec2u(bitcast<u32>(point.water.depth_m), pack_stream(point.water));
}

// The surface with no edits, wherever they leave any of it.
@compute @workgroup_size(VERTEX_GROUP_SIZE)
fn generate(@builtin(global_invocation_id) thread: vec3u) {
    let job = jobs[thread.y];
    let has_edits = job.edits.x < job.edits.y;
    if thread.x >= GRID_VERTICES || (has_edits && grids[thread.y].shares[thread.x] >= 1.0) {
        return;
    }
    let vertex = job_vertex(job, thread.x);
    let point = surface_point(job, thread.x, vertex.sphere, vertex.footprint_m, Edited(), 0.0);
    write_vertex(thread.y, thread.x, point);
    if !has_edits {
        grids[thread.y].markings[thread.x] = pack_markings(marked_if_protected(Markings(0.0, 0.0, 1.0, UNMARKED), point.free));
        grids[thread.y].grounds_m[thread.x] = point.ground_m;
    }
}

// Then this replaces the vertices that an edit has a share of, and no others.
@compute @workgroup_size(VERTEX_GROUP_SIZE)
fn generate_edited(@builtin(global_invocation_id) thread: vec3u) {
    let list = jobs[thread.y].edits;
    if thread.x < GRID_VERTICES && list.x < list.y && grids[thread.y].shares[thread.x] > 0.0 {
        write_vertex(thread.y, thread.x, edited_point(thread.y, thread.x));
    }
}
