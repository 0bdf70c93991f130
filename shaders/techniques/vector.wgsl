// Moves the surface by one three-component field, so rock can curl in any direction.

#import displacement/layers.wgsl
#import displacement/sliding.wgsl

override VECTOR_FROM_MAP = true;

fn vector_field(here: Site) -> vec3f {
    let layer = layer_at(0u, here);
    if has_tiled_map(layer) {
        return sample_tiled_map(layer, here);
    } else if FROM_SPRITE_MAP {
        return sample_sprite_map(layer, here).xyz;
    } else if VECTOR_FROM_MAP {
        return sample_vector_map(layer, here);
    }
    return sample_vector_noise(layer, here);
}

fn vector(base: Site) -> Displacement {
    var offset_m = base.moved_m;
    // One step without the fold guard. With it, each step reads the field where the last ended.
    for (var step = 0u; step < planet.guard_steps; step++) {
        let here = moved(base, offset_m);
        offset_m += here.mask * without_sliding(vector_field(here), here) / f32(planet.guard_steps);
    }
    return Displacement(offset_m, NO_ROCK);
}
