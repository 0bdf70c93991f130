// Rock that is cracked into convex pieces: Voronoi's cells, around points that stray from a lattice's corners.

#import rocks/rock.wgsl

// In cells. Only eight points are looked at, so each counts as farther past this distance along an axis.
const CELL_STRAY = 0.38;
const CELL_REACH = 0.75;
const CELL_FALLOFF = 40.0;
// Deeper inside than this, a point that is not looked at could be the second nearest.
const DEEPEST_INSIDE = 0.35;
const WIDEST_CELL_BEVEL = 0.3;

// All in cells, and blended across a bevel at the borders.
struct Cell {
    // The height of a flat face through its point, with a tilt of its own.
    tilt: f32,
    // Two numbers of its own, from -1 to 1.
    random: vec2f,
    // The distance to its border, and to its point.
    inside: f32,
    from_middle: f32,
    // How much of it the mesh can carry.
    shown: f32,
}

struct FourPoints {
    squares: vec4f,
    tilts: vec4f,
}

fn four_points(hashes: vec4u, t: vec3f, side: f32) -> FourPoints {
    let corners = mat3x4f(t.x + CORNER_X, t.y + CORNER_Y, vec4f(t.z + side));
    var points = FourPoints();
    for (var axis = 0u; axis < 3u; axis++) {
        let offset = corners[axis] - CELL_STRAY * signed_unit(hashes, 4u * axis);
        let far = max(abs(corners[axis]) - CELL_REACH, vec4f());
        points.squares += offset * offset + CELL_FALLOFF * far * far;
        points.tilts += offset * signed_unit(hashes, 12u + 3u * axis);
    }
    return points;
}

fn least_of(values: vec4f) -> f32 {
    return min(min(values.x, values.y), min(values.z, values.w));
}

// The arguments are as for `lattice`, but for the bevel, which is in cells.
fn cell_at(wall: Wall, width_m: f32, squash: f32, least_bevel: f32, seed: u32) -> Cell {
    let apart = spacing_m(wall, squash) / width_m;
    let shown = octave_weight(0.5, apart);
    if shown == 0.0 {
        return Cell();
    }
    let corners = cell_corners(lattice(wall, width_m, squash, seed));
    let low = four_points(corners.low, corners.from_middle, 0.5);
    let high = four_points(corners.high, corners.from_middle, -0.5);
    let least = least_of(min(low.squares, high.squares));
    let farther = mat2x4f(low.squares - least, high.squares - least);
    let second = least_of(min(select(farther[0], vec4f(9.0), farther[0] == vec4f()), select(farther[1], vec4f(9.0), farther[1] == vec4f())));

    let bevel = min(max(1.5 * apart, least_bevel), WIDEST_CELL_BEVEL);
    let near = mat2x4f(saturate(1.0 - farther[0] / (2.0 * bevel)), saturate(1.0 - farther[1] / (2.0 * bevel)));
    let weights = mat2x4f(near[0] * near[0], near[1] * near[1]);
    let values = weights[0] * mat4x4f(low.tilts, signed_unit(corners.low, 22u), signed_unit(corners.low, 19u), vec4f(1.0))
        + weights[1] * mat4x4f(high.tilts, signed_unit(corners.high, 22u), signed_unit(corners.high, 19u), vec4f(1.0));
    return Cell(values.x / values.w, values.yz / values.w, min(0.5 * second, DEEPEST_INSIDE), sqrt(least), shown);
}

// 1 along a cell's border and 0 from this far inside, or farther if the mesh needs it.
fn cell_crack(wall: Wall, cell: Cell, width_m: f32, squash: f32, half_width: f32) -> f32 {
    let drawn = min(max(1.5 * spacing_m(wall, squash) / width_m, half_width), DEEPEST_INSIDE);
    return (1.0 - smoothstep(0.0, drawn, cell.inside)) * sqrt(half_width / drawn);
}
