// Evaluates the landforms at the lattice nodes that a batch of grids will read. No other pass
// holds them: they are most of the code, and a change of technique need not compile them again.

#import landforms/base.wgsl
#import planet/job.wgsl
#import planet/nodes.wgsl

// A file that is blurred over this many of the ground's cells is as smooth as the largest walls' guide.
const SMOOTHED_CELLS = 5.6;

// Of sixteen points of a cell, the one where the fine files face farthest from their smoothed normal: how their
// slope there differs from the cell's, along the window's axes (xy), and the cosine between the two normals (z).
fn worst_facing(window: Window, corner: Fixed3) -> vec3f {
    let up = fixed_to_f32(corner) / planet.radius_m;
    let cell_m = ldexp(1.0, window.cell_log2);
    let steps = steps_on_ground(window, up);
    var smoothed = up;
    var worst = vec3f(0.0, 0.0, 2.0);
    var mean = vec2f();
    for (var sample = -1; sample < 16 * i32(planet.one); sample++) {
        let across = select((vec2f(vec2i(sample % 4, sample / 4)) + 0.5) / 4.0, vec2f(0.5), sample < 0);
        let point = fixed_offset(corner, steps * across * cell_m);
        let file = fine_files(point, cell_m * select(0.125, SMOOTHED_CELLS, sample < 0));
        let normal = normalize(up - along_ground(select(file.exact_gradient, file.gradient, sample < 0), up));
        smoothed = select(smoothed, normal, sample < 0);
        let here = vec3f(file.exact_gradient * steps, dot(smoothed, normal));
        worst = select(worst, here, sample >= 0 && here.z < worst.z);
        mean += here.xy * f32(sample >= 0) / 16.0;
    }
    return worst - vec3f(mean, 0.0);
}

@compute @workgroup_size(GROUP_SIZE)
fn fill_lattice(@builtin(workgroup_id) group: vec3u, @builtin(global_invocation_id) thread: vec3u) {
    let window = windows[group_windows[group.x]];
    let index = thread.x - window.offset;
    var at: Vertex;
    if window.face == OWN_VERTICES {
        at = job_vertex(jobs[window.columns], min(index, APRON_SIDE * APRON_SIDE - 1));
    } else {
        at.sphere = node_point(window, node_of(window, index));
        at.footprint_m = ldexp(1.0, window.cell_log2);
    }
    let ground = landforms(at.sphere, at.footprint_m, window);
    let finest = window.face != OWN_VERTICES && window.cell_log2 == planet.ground_cell_log2;
    let height_m = ground.height_m - select(0.0, ground.fine_m, finest);
    nodes[thread.x].height_m = height_m;
    nodes[thread.x].whole_height_m = ground.height_m;
    nodes[thread.x].edited_height_m = height_m;
    nodes[thread.x].edited_whole_height_m = ground.height_m;
    var worst = vec3f(0.0, 0.0, 1.0);
    if FINE_FILES {
        if finest {
            worst = worst_facing(window, at.sphere);
        }
    }
    nodes[thread.x].worst_slope = pack2x16float(worst.xy);
    nodes[thread.x].least_facing = worst.z;
    nodes[thread.x].attributes = pack4x8unorm(ground.attributes);
    nodes[thread.x].water_depth_m = ground.water.depth_m;
    nodes[thread.x].rock = ground.rock;
    nodes[thread.x].climate_moisture = ground.climate_moisture;
    nodes[thread.x].stream = pack_stream(ground.water);
}
