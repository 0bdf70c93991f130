// Moves the surface by one three-component field, so rock can curl in any direction.

#import displacement/layers.wgsl

override VECTOR_FROM_MAP = true;

fn vector_field(here: Site) -> vec3f {
    if has_tiled_map(planet.layers[0]) {
        return sample_tiled_map(planet.layers[0], here);
    } else if FROM_SPRITE_MAP {
        return sample_sprite_map(planet.layers[0], here).xyz;
    } else if VECTOR_FROM_MAP {
        return sample_vector_map(planet.layers[0], here);
    }
    return sample_vector_noise(planet.layers[0], here);
}

fn vector(base: Site) -> Displacement {
    var offset_m = vec3f();
    // One step without the fold guard. With it, each step reads the field where the last ended.
    for (var step = 0u; step < planet.guard_steps; step++) {
        let here = moved(base, offset_m);
        offset_m += here.mask * vector_field(here) / f32(planet.guard_steps);
    }
    return Displacement(offset_m, NO_ROCK);
}
