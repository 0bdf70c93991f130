// Reading the river network, which `src/drainage` grows on the CPU: its cells, and what is smooth between them.
//
// Lengths here are those of a full-size planet. Distances between cells are measured on the unfolded
// cube, so that they are the same from both sides of an edge.
#import common/face_grid.wgsl
#import landforms/land.wgsl

var<storage, read> rasters: array<Raster>;
var<storage, read> drainage_texels: array<DrainageTexel>;

// A point among the cells of one level.
struct OnNetwork {
    raster: Raster,
    // The cell that it is in, from the raster's corner, and its offset from that cell's centre.
    cell: vec2i,
    offset: vec2f,
    cell_m: f32,
    // The planet's axes that columns and rows run along.
    axes: mat2x3f,
    // In cells, to the nearest edge of the cube.
    to_edge: f32,
}

fn find_on_network(window: Window, point: Fixed3) -> OnNetwork {
    let rough = fixed_to_f32(point);
    let size = abs(rough);
    let axis = select(select(2u, 1u, size.y >= size.z), 0u, size.x >= max(size.y, size.z));
    let face = face_of(point, axis);
    let axes = grid_axes(face);
    // A division in f32, and then another of the exact remainder.
    let outward_m = dot(rough, unit_axis(axis));
    let ratio = fixed_from_f32(rough / outward_m);
    let rest = fixed_to_f32(fixed_sub(point, fixed_mul(ratio, fixed_lane(point, axis)))) / outward_m;
    let half_side = 1 << (window.drainage_level - 1u);
    let scale = sign(outward_m) * f32(half_side);
    let at = grid_point(fixed_offset(fixed_mul(ratio, fixed_splat(scale)), rest * scale), axes);
    let raster = rasters[window.rasters + face];
    let facing = abs(outward_m) / length(rough);
    let cell_m = planet.radius_m / planet.relief_scale / f32(half_side) * facing * sqrt(facing);
    let from_middle = abs(vec2f(at.cell) + at.across);
    let ways = mat2x3f(unit_axis(axes.x), unit_axis(axes.y));
    return OnNetwork(raster, at.cell + half_side - raster.first, at.across - 0.5, cell_m, ways, f32(half_side) - max(from_middle.x, from_middle.y));
}

fn texel_index(on: OnNetwork, step: vec2i) -> u32 {
    let at = clamp(on.cell + step, vec2i(), max(on.raster.size - 1, vec2i()));
    return on.raster.offset + u32(at.y * on.raster.size.x + at.x);
}

// The cells' values at a point.
struct Valley {
    height_m: f32,
    // Uphill, as rise over run along the columns and the rows.
    gradient: vec2f,
    // The height over that of the cells around.
    bulge_m: f32,
    // The distance to open water, in cells, and its level; and the distance to a valley's floor.
    shore: f32,
    level_m: f32,
    floor_m: f32,
    // Each from 0 to 1.
    moisture: f32,
    layering: f32,
    ruggedness: f32,
    glaciation: f32,
    area_log2: f32,
}

// Mitchell and Netravali's cubic, which keeps crests sharper than the B-spline and hardly overshoots.
fn mitchell_weights(t: f32) -> vec4f {
    let s = 1.0 - t;
    let through = vec4f(-0.5 * t * s * s, 1.0 + t * t * (1.5 * t - 2.5), 1.0 + s * s * (1.5 * s - 2.5), -0.5 * s * t * t);
    return mix(through, spline_weights(t), 1.0 / 3.0);
}

fn valley_at(on: OnNetwork) -> Valley {
    let first = vec2i(floor(on.offset)) - 1;
    let t = fract(on.offset);
    let base_m = drainage_texels[texel_index(on, vec2i())].height_m;
    let soft = mat2x4f(spline_weights(t.x), spline_weights(t.y));
    let sharp = mat2x4f(mitchell_weights(t.x), mitchell_weights(t.y));
    let slopes = mat2x4f(spline_slopes(t.x), spline_slopes(t.y));
    var heights = vec4f();
    var distances = vec2f();
    for (var row = 0; row < 4; row++) {
        for (var column = 0; column < 4; column++) {
            let texel = &drainage_texels[texel_index(on, first + vec2i(column, row))];
            let even = soft[0][column] * soft[1][row];
            let weights = vec4f(sharp[0][column] * sharp[1][row], even, slopes[0][column] * soft[1][row], soft[0][column] * slopes[1][row]);
            heights += weights * (texel.height_m - base_m);
            distances += vec2f(weights.x, even) * unpack2x16float(texel.distances);
        }
    }
    var country = vec4f();
    var area_log2 = 0.0;
    // The level is that of the cells nearest the water, as a difference, so that a lake's is exact.
    let base_level_m = drainage_texels[texel_index(on, vec2i())].level_m;
    var level = vec2f();
    for (var corner = 0; corner < 4; corner++) {
        let step = vec2i(corner & 1, corner >> 1u);
        let texel = &drainage_texels[texel_index(on, first + 1 + step)];
        let shares = select(1.0 - t, t, step == vec2i(1));
        let share = shares.x * shares.y;
        country += share * unpack4x8unorm(texel.country);
        area_log2 += share * unpack2x16float(texel.flow).y;
        level += share * exp2(-5.0 * max(unpack2x16float(texel.distances).x, 0.0)) * vec2f(texel.level_m - base_level_m, 1.0);
    }
    return Valley(
        base_m + heights.x, heights.zw / on.cell_m, heights.x - heights.y,
        distances.x, base_level_m + level.x / level.y, distances.y,
        country.x, country.y, country.z, country.w, area_log2,
    );
}
