// Moves the surface along the planet's X, Y and Z axes, by a scalar layer of its own for each.
// Which of them is "up" depends on where on the planet you stand.

#import displacement/layers.wgsl

fn separate_axis(base: Site) -> Displacement {
    var offset_m = vec3f();
    // One step without the fold guard. With it, each step reads the layers where the last ended.
    for (var step = 0u; step < planet.guard_steps; step++) {
        let here = moved(base, offset_m);
        for (var axis = 0u; axis < 3u; axis++) {
            let distance_m = sample_scalar(planet.layers[axis], here).distance_m;
            offset_m += here.mask * distance_m * unit_axis(axis) / f32(planet.guard_steps);
        }
    }
    return Displacement(offset_m, NO_ROCK);
}
