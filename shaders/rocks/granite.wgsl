// Granite: no beds. It swells into domes, is split by a few long cracks into open corners, and peels in
// sheets that end below in arched roofs.

#import rocks/beds.wgsl
#import rocks/wear.wgsl

const GRANITE_LOOK = RockLook(vec3f(0.78, 1.32, 2.1), vec3f(1.5, 1.55, 1.47), vec3f(0.0, 0.15, 0.42), 0.0, vec3f(0.4, 0.41, 0.45), 0.4, 0.33, 0.3);
const GRANITE_WEAR = Wear(1.2, 0.6, 0.35, 5.0);

const DOME_M = vec2f(150.0, 5.0);
// The width of the largest slabs, how far they differ, how they tilt, and the depth of the cracks between.
const SLAB_M = vec4f(75.0, 4.0, 17.0, 2.0);
const SLAB_SQUASH = 0.2;
// The height of the largest sheets, and their thickness at the roof. Each further size is so many times less.
const SHEET_M = vec2f(58.0, 13.0);
const SHEET_RATIO = 4.2;
const FINEST_SHEET_M = 0.5;
// The thickness falls faster, so that a face is smooth between its roofs.
const THINNING = 5.6;
// A sheet's width, in its heights. In those too: how far its lower edge is stepped, slanted and arched.
const SHEET_WIDTH = 1.1;
const SHEET_EDGE = vec3f(0.1, 0.35, 0.45);
const SHEET_SQUASH = 0.7;
// A slanting edge crosses the mesh as a level one of this share of the height would.
const SHEET_SLANT = 0.65;

// A sheet ends at upright cracks to each side, and thins upward into the face. `share` of them have not fallen.
fn sheets(wall: Wall, height_m: f32, thickness_m: f32, share: f32, seed: u32) -> Rock {
    let cell = cell_at(wall, SHEET_WIDTH * height_m, SHEET_SQUASH, 0.07, seed);
    let raised_m = height_m * dot(SHEET_EDGE, vec3f(cell.random.x, cell.tilt, cell.from_middle * cell.from_middle));
    let sheet = beds_at(beds_up(wall, height_m, raised_m), parting_bevel(wall, SHEET_SLANT * height_m, 0.03), wall.seed + seed);
    let present = saturate(2.5 * (2.0 * share - 1.0 - cell.random.y) + 0.5);
    let lip = 4.0 * sheet.upper * (1.0 - sheet.upper);
    let rock = Rock(thickness_m * (0.15 - sheet.height * wall.undercut), 0.7 * sheet.height, -0.25 * lip, at_lip(sheet) * min(height_m / 25.0, 1.0));
    return add_rock(NO_ROCK, rock, present * cell.shown * octave_weight(0.4 * height_m, spacing_m(wall, 1.0)));
}

fn slabs(wall: Wall, scale: f32, seed: u32) -> Rock {
    let sizes_m = SLAB_M * scale;
    let width_m = sizes_m.x * wall.block_size;
    let cell = cell_at(wall, width_m, SLAB_SQUASH, 0.03, seed);
    let crack = cell_crack(wall, cell, width_m, SLAB_SQUASH, 0.025) * saturate(0.4 + cell.random.y);
    return add_rock(NO_ROCK, Rock(dot(sizes_m.yzw, vec3f(cell.random.x, cell.tilt, -crack)), 0.25 * cell.random.y, 0.1 - 0.8 * crack, vec2f()), cell.shown);
}

fn granite(wall: Wall) -> Rock {
    let dome = wall_noise(wall, DOME_M.x, 0.6, 1u);
    let ripple = wall_noise(wall, 9.0, 0.6, 2u);
    let bent = slid(wall, 0.8 * dome.xyz + 0.025 * ripple.xyz);
    var sum = Rock(DOME_M.y * dome.w + 0.04 * ripple.w, 0.0, 0.0, vec2f());
    for (var scale = 1.0; scale > max(0.1, wall.footprint_m / (SLAB_M.x * wall.block_size)); scale /= 5.0) {
        sum = add_rock(sum, slabs(bent, scale, 3u + u32(scale)), sqrt(scale));
    }
    var size_m = SHEET_M * vec2f(wall.block_size, 1.0);
    for (var scale = 0u; size_m.x > max(FINEST_SHEET_M * wall.block_size, 3.0 * spacing_m(wall, 1.0)); scale++) {
        sum = add_rock(sum, sheets(bent, size_m.x, size_m.y, select(0.5, 0.8, scale == 0u), 10u + scale), 1.0);
        size_m /= vec2f(SHEET_RATIO, THINNING);
    }
    return sum;
}
