// Pushes the surface along its own normal, so a wall moves sideways and can overhang.

#import lib/layers.wgsl

fn surface_aligned(base: Site) -> vec3f {
    let distance_m = base.mask * sample_scalar(planet.layers[0], base);
    var offset_m = vec3f();
    // One step without the fold guard. Straight normals cross in a gully; with the guard, each step
    // turns to the normal of the ground it has reached, and those curves never cross.
    for (var step = 0u; step < planet.guard_steps; step++) {
        offset_m += moved(base, offset_m).normal * distance_m / f32(planet.guard_steps);
    }
    return offset_m;
}
