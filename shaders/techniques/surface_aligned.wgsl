// Pushes the surface along its own normal, so a wall moves sideways and can overhang.

#import displacement/layers.wgsl
#import displacement/room.wgsl

fn surface_aligned(base: Site) -> Displacement {
    let layer = sample_scalar(planet.layers[0], base);
    var distance_m = base.mask * layer.distance_m;
    if planet.guard_steps > 1u {
        distance_m = within_room_m(planet.layers[0], base, distance_m);
    }
    let step_m = distance_m / f32(planet.guard_steps);
    var offset_m = base.normal * step_m;
    // One step without the fold guard. Straight normals cross in a gully; with the guard, each step
    // turns to the normal of the ground it has reached, and those curves never cross.
    for (var step = 1u; step < planet.guard_steps; step++) {
        offset_m += moved(base, offset_m).normal * step_m;
    }
    return Displacement(offset_m, layer.rock);
}
