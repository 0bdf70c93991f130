// Oceans, shelves and lowlands.

#import lib/planet.wgsl

// Positive on land and 0 at the coast; about 1 far inland.
fn inland(point: Fixed3, footprint_m: f32) -> f32 {
    let cells_per_m = planet.continent_cells_per_m;
    let field = fractal(endless_noise(point, cells_per_m, 11u), 1.0 / cells_per_m, 9u, 0.54, footprint_m);
    return field - planet.coast_level;
}

fn continent_height_m(inland: f32) -> f32 {
    let shelf = -0.05 * smoothstep(0.0, 0.08, -inland);
    let abyss = -0.95 * smoothstep(0.1, 0.9, -inland);
    let lowland = 0.04 * smoothstep(0.0, 0.1, inland) + 0.16 * smoothstep(0.1, 1.6, inland);
    return planet.ocean_depth_m * (shelf + abyss + lowland);
}
