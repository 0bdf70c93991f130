// Moves the surface along the planet's X, Y and Z axes, by a scalar layer of its own for each.
// Which of them is "up" depends on where on the planet you stand.

#import displacement/layers.wgsl
#import displacement/sliding.wgsl

fn separate_axis(base: Site) -> Displacement {
    var offset_m = base.moved_m;
    // One step without the fold guard. With it, each step reads the layers where the last ended.
    for (var step = 0u; step < planet.guard_steps; step++) {
        let here = moved(base, offset_m);
        var field_m = vec3f();
        for (var axis = 0u; axis < 3u; axis++) {
            field_m += sample_scalar(layer_at(axis, here), here).distance_m * unit_axis(axis);
        }
        offset_m += here.mask * without_sliding(field_m, here) / f32(planet.guard_steps);
    }
    return Displacement(offset_m, NO_ROCK);
}
