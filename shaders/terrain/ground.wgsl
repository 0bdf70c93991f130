// The base surface under a vertex.

#import overlays/elevation.wgsl
#import planet/lattice.wgsl

fn ground_on_lattice(ground_windows: u32, sphere: Fixed3, footprint_m: f32, with_edits: bool) -> Spline {
    let ground = lattice_spline(ground_windows, sphere, Heights(false, with_edits));
    if FINE_FILES {
        let fine = fine_files(sphere, footprint_m);
        return Spline(fine.base_m, fine.rest_m + ground.node_m + ground.rest_m, fine.gradient + ground.gradient, ground.attributes, ground.rock, ground.climate_moisture);
    }
    return ground;
}

// The landforms, from `landforms/base.wgsl`. A coarse grid has a node at each vertex, and no gradient.
fn ground_height(job: Job, vertex: u32, sphere: Fixed3, footprint_m: f32, with_edits: bool) -> Spline {
    if job.ground_windows == NO_WINDOWS {
        let node = job.own_nodes + vertex;
        return Spline(nodes[node].height_m, 0.0, vec3f(), unpack4x8unorm(nodes[node].attributes), nodes[node].rock, nodes[node].climate_moisture);
    }
    return ground_on_lattice(job.ground_windows, sphere, footprint_m, with_edits);
}
