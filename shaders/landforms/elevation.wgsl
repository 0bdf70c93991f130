// Heights from an elevation file, which the CPU has resampled onto the six face grids.

#import lib/face_grid.wgsl
#import lib/planet.wgsl

@group(0) @binding(5) var elevation_grids: texture_2d_array<f32>;

// Catmull-Rom passes through the nodes, with a continuous slope.
fn catmull_rom_weights(t: f32) -> vec4f {
    let s = 1.0 - t;
    return vec4f(-0.5 * t * s * s, 1.0 + t * t * (1.5 * t - 2.5), 1.0 + s * s * (1.5 * s - 2.5), -0.5 * s * t * t);
}

// The height, and the range of heights nearby.
fn surveyed_m(point: Fixed3) -> vec2f {
    let in_cells = fixed_mul(point, planet.elevation_cells_per_m);
    let last = vec2i(textureDimensions(elevation_grids)) - 1;
    var weights = axis_weights(point, planet.elevation_cell_m);
    var sum = vec2f();
    for (var faces = 0; faces < 3 && any(weights > vec3f()); faces++) {
        let axis = next_axis(weights);
        let face = face_of(point, axis);
        let at = grid_point(in_cells, grid_axes(face));
        let across = catmull_rom_weights(at.across.x) * dot(weights, unit_axis(axis));
        let down = catmull_rom_weights(at.across.y);
        for (var tap = 0; tap < 16; tap++) {
            let node = clamp(at.cell + last / 2 + vec2i(tap & 3, tap >> 2u) - 1, vec2i(), last);
            sum += textureLoad(elevation_grids, node, face, 0).xy * across[tap & 3] * down[tap >> 2u];
        }
        weights *= 1.0 - unit_axis(axis);
    }
    return vec2f(sum.x, max(sum.y, 0.0));
}
