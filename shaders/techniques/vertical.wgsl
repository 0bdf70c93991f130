// Moves the surface up and down. It stays a heightfield, so a wall gets ragged but never overhangs.

#import displacement/layers.wgsl

fn vertical(base: Site) -> Displacement {
    let layer = sample_scalar(layer_at(0u, base), base);
    return Displacement(base.moved_m + base.mask * layer.distance_m * base.up, layer.rock);
}
