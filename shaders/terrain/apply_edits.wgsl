// The passes that go through lists of edits. They hold no rock, so they are small, and a GPU runs many threads of them at once.

#import edits/all.wgsl
#import overlays/protect.wgsl
#import planet/nodes.wgsl
#import terrain/edited_grids.wgsl

// Rock that is sculpted by this much is all wall to the materials.
const SCULPTED_TO_ROCK_M = 1.5;

var new_edited_nodes_m: texture_storage_2d<rg32float, write>;

// Adds the edits to each node. Only the guides go by that: a vertex runs the edits itself, so none is blurred.
@compute @workgroup_size(GROUP_SIZE)
fn edit_lattice(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let window = windows[group_windows[group.x]];
    let index = in_strips(group.x * GROUP_SIZE + thread - window.offset, vec2u(window.columns, window.rows));
    let sphere = node_point(window, node_of(window, index));
    let spot = Spot(sphere, fixed_to_f32(sphere) / planet.radius_m, ldexp(1.0, window.cell_log2));
    let nearby = find_nearby(thread, sphere, window.edits, spot.footprint_m, 0.0, 0.0);
    let node = window.offset + index;
    let rise_m = with_edits(unedited(spot, nodes[node].whole_height_m, 0.0, vec4f(), 0.0), nearby).height_m;
    textureStore(new_edited_nodes_m, node_texel(node), vec4f(nodes[node].height_m, nodes[node].whole_height_m, 0.0, 0.0) + rise_m);
}

// The threads past a grid's end repeat its last vertex.
fn vertex_index(thread: u32) -> u32 {
    return in_strips(min(thread, GRID_VERTICES - 1u), vec2u(APRON_SIDE));
}

@compute @workgroup_size(GROUP_SIZE)
fn edit_bases(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let job = jobs[group.y];
    if job.edits.x == job.edits.y {
        return;
    }
    let index = vertex_index(group.x * GROUP_SIZE + thread);
    let vertex = job_vertex(job, index);
    let nearby = find_nearby(thread, vertex.sphere, job.edits, job.footprint_m, MARKING_HALF_SPACINGS / 2.0 * job.footprint_m, 0.0);
    let edited = with_edits(unedited_vertex(job, index, vertex), nearby);
    write_edited(group.y, index, edited);
    var markings = edited.markings;
    markings.mark = select(markings.mark, MARKED_AS_PROTECTED, markings.mark == UNMARKED && unprotected(vertex.sphere).x < 0.5);
    grids[group.y].markings[index] = pack_markings(markings);
    grids[group.y].grounds_m[index] = edited.datum_m + edited.unpaved_m;
}

// Pushes, carves and smooths the finished rock.
@compute @workgroup_size(GROUP_SIZE)
fn sculpt(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let job = jobs[group.y];
    if job.edits.x == job.edits.y {
        return;
    }
    let index = vertex_index(group.x * GROUP_SIZE + thread);
    let vertex = job_vertex(job, index);
    let nearby = find_nearby(thread, vertex.sphere, job.edits, job.footprint_m, 0.0, job.carry_m);
    let edited = read_edited(group.y, index, unedited(spot_of(vertex), 0.0, 0.0, vec4f(), 0.0));
    let base = over_sphere(vertex.sphere, edited.datum_m, edited.height_m);
    let offset_m = stored_offset_m(group.y, index, base);
    let moved_m = sculpted_m(nearby, edited, offset_m, unprotected(vertex.sphere).x * edited.off_road);
    if group.x * GROUP_SIZE + thread >= GRID_VERTICES || all(moved_m == vec3f()) {
        return;
    }
    let mask = max(bitcast<f32>(grids[group.y].samples[index].w), saturate(length(moved_m) / SCULPTED_TO_ROCK_M));
    write_position(group.y, index, fixed_offset(base, offset_m + moved_m), mask);
    let depth_m = bitcast<f32>(grids[group.y].waters[index].x) - dot(moved_m, edited.spot.up);
    grids[group.y].waters[index].x = bitcast<u32>(depth_m);
    var markings = unpack_markings(grids[group.y].markings[index]);
    markings.mark = MARKED_BY_STROKE;
    grids[group.y].markings[index] = pack_markings(markings);
}
