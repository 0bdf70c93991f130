// Moves the surface up and down. It stays a heightfield, so a wall gets ragged but never overhangs.

#import displacement/layers.wgsl

fn vertical(base: Site) -> vec3f {
    return base.mask * sample_scalar(planet.layers[0], base) * base.up;
}
