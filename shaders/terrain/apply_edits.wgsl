// The passes that go through lists of edits. They hold no rock, so they are small, and a GPU runs many threads of them at once.

#import edits/all.wgsl
#import overlays/protect.wgsl
#import planet/nodes.wgsl
#import terrain/clearance.wgsl
#import terrain/edited_grids.wgsl

// Rock that is sculpted by this much is all wall to the materials.
const SCULPTED_TO_ROCK_M = 1.5;

var edit_groups: texture_2d<u32>;

// The nodes or the vertices that one workgroup runs edits at.
struct EditGroup {
    // Its job, or if it `is_of_nodes` its window.
    owner: u32,
    is_of_nodes: bool,
    // Among its owner's.
    first_thread: u32,
}

fn edit_group(group: u32) -> EditGroup {
    let word = textureLoad(edit_groups, vec2u(group % EDIT_GROUP_COLUMNS, group / EDIT_GROUP_COLUMNS), 0).x;
    return EditGroup((word >> 16u) & 0x7fffu, (word >> 31u) == 1u, (word & 0xffffu) * GROUP_SIZE);
}

// The threads past a grid's end repeat its last vertex.
fn vertex_index(thread: u32) -> u32 {
    return in_strips(min(thread, GRID_VERTICES - 1u), vec2u(APRON_SIDE));
}

fn write_base(grid: u32, index: u32, edited: Edited) {
    write_edited(grid, index, edited);
    grids[grid].markings[index] = pack_markings(marked_if_protected(edited.markings, unprotected(edited.spot.point).x));
    grids[grid].grounds_m[index] = edited.datum_m + edited.unpaved_m;
}

// Runs the edits at nodes and at vertices. Only the guides go by the nodes, so no edit is blurred.
// A few threads take far longer than the rest, so two passes would take twice as long as this one.
@compute @workgroup_size(GROUP_SIZE)
fn edit_bases(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let work = edit_group(group.x);
    var index: u32;
    var before: Edited;
    var wanted: Wanted;
    if work.is_of_nodes {
        let window = windows[work.owner];
        let within = in_strips(work.first_thread + thread, vec2u(window.columns, window.rows));
        let sphere = node_point(window, node_of(window, within));
        let spot = Spot(sphere, fixed_to_f32(sphere) / planet.radius_m, ldexp(1.0, window.cell_log2));
        index = window.offset + within;
        before = unedited(spot, nodes[index].whole_height_m, 0.0, vec4f(), 0.0);
        wanted = Wanted(window.edits, spot.footprint_m, true, 0.0, 0.0, 0.0);
    } else {
        let job = jobs[work.owner];
        index = vertex_index(work.first_thread + thread);
        before = unedited_vertex(job, index, job_vertex(job, index));
        wanted = Wanted(job.edits, job.footprint_m, false, MARKING_HALF_SPACINGS / 2.0 * job.footprint_m, 0.0, 0.0);
    }
    let edited = with_edits(before, find_nearby(thread, before.spot.point, wanted));
    if work.is_of_nodes {
        nodes[index].edited_height_m = nodes[index].height_m + edited.height_m;
        nodes[index].edited_whole_height_m = nodes[index].whole_height_m + edited.height_m;
    } else {
        write_base(work.owner, index, edited);
    }
}

// Draws the finished rock back from ground that has been moved into its way, and pushes, carves and smooths it.
@compute @workgroup_size(GROUP_SIZE)
fn finish_rock(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let work = edit_group(group.x);
    let job = jobs[work.owner];
    let index = vertex_index(work.first_thread + thread);
    let vertex = job_vertex(job, index);
    let nearby = find_nearby(thread, vertex.sphere, Wanted(job.edits, job.footprint_m, true, 0.0, CLEARED_PATH_M, job.carry_m));
    let edited = read_edited(work.owner, index, unedited(spot_of(vertex), 0.0, 0.0, vec4f(), 0.0));
    let base = over_sphere(vertex.sphere, edited.datum_m, edited.height_m);
    let offset_m = stored_offset_m(work.owner, index, base);
    let drawn_back_m = drawn_back_m(nearby, job, edited, offset_m);
    let moved_m = sculpted_m(nearby, edited, offset_m + drawn_back_m, unprotected(vertex.sphere).x * edited.off_road);
    if work.first_thread + thread >= GRID_VERTICES || (all(moved_m == vec3f()) && all(drawn_back_m == vec3f())) {
        return;
    }
    let mask = max(bitcast<f32>(grids[work.owner].samples[index].w), saturate(length(moved_m) / SCULPTED_TO_ROCK_M));
    write_position(work.owner, index, fixed_offset(base, offset_m + drawn_back_m + moved_m), mask);
    let depth_m = bitcast<f32>(grids[work.owner].waters[index].x) - dot(drawn_back_m + moved_m, edited.spot.up);
    grids[work.owner].waters[index].x = bitcast<u32>(depth_m);
    if any(moved_m != vec3f()) {
        var markings = unpack_markings(grids[work.owner].markings[index]);
        markings.mark = MARKED_BY_STROKE;
        grids[work.owner].markings[index] = pack_markings(markings);
    }
}
