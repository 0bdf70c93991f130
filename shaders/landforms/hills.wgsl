// Plain fractal noise, over land and sea floor alike.

#import lib/planet.wgsl

fn hill_height_m(point: Fixed3, footprint_m: f32) -> f32 {
    let cells_per_m = planet.hill_cells_per_m;
    let first = endless_noise(point, cells_per_m, 31u);
    return planet.hill_height_m * fractal(first, 1.0 / cells_per_m, 8u, 0.45, footprint_m);
}

// Too small for the lattice, so added at each vertex.
fn bump_height_m(point: Fixed3, footprint_m: f32) -> f32 {
    let first = tiling_noise(point, planet.bump_cells, 32u);
    let wavelength_m = f32(planet.tile_m) / f32(planet.bump_cells);
    return planet.bump_height_m * fractal(first, wavelength_m, 5u, 0.42, footprint_m);
}
