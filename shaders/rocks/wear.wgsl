// What weather does to any rock: chips, pockets, and the notch at a waterline.

#import rocks/cells.wgsl

// Each size of chip over the next, down to about four of the finest mesh's cells.
const CHIP_RATIO = 3.1;
const FINEST_CHIP_M = 0.08;
const FIRST_CHIP_SEED = 40u;
// In widths of a chip: how far it stands out, how its face tilts, and the crack around it.
const CHIP_RELIEF = vec3f(0.035, 0.13, 0.04);
// How bold chips are on a rugged slope, where they start one size larger.
const RUGGED_CHIPS = 1.8;
// The heights over the water between which the notch's floor falls in and its roof juts out.
const NOTCH_FLOOR_M = vec2f(-2.0, 1.5);
const NOTCH_ROOF_M = vec2f(4.0, 6.5);

// Flakes with flat faces. Each one decides how broken the next size is on it.
fn chips(wall: Wall, own: Wear) -> Rock {
    let squash = own.squash;
    var sum = NO_ROCK;
    var broken = 1.0;
    let is_rugged = wall.rugged > 0.0;
    var seed = FIRST_CHIP_SEED - u32(is_rugged);
    for (var width_m = own.width_m * select(1.0, CHIP_RATIO, is_rugged); width_m > FINEST_CHIP_M && wall.weathering > 0.0; width_m /= CHIP_RATIO) {
        let cell = cell_at(wall, width_m, squash, 0.04, seed);
        if cell.shown == 0.0 {
            break;
        }
        let crack = cell_crack(wall, cell, width_m, squash, 0.05) * saturate(1.5 * cell.random.y);
        let offset_m = width_m * dot(CHIP_RELIEF, vec3f(cell.random.x, cell.tilt, -crack));
        let share = own.share * f32(seed >= FIRST_CHIP_SEED) + RUGGED_CHIPS * wall.rugged;
        sum = add_rock(sum, Rock(offset_m, 0.1 * cell.random.y, 0.1 * cell.random.x - 0.4 * crack, vec2f()), cell.shown * broken * share * wall.weathering);
        broken = select(1.15 + 0.6 * cell.random.y, 1.0, seed < FIRST_CHIP_SEED);
        seed++;
    }
    return sum;
}

// Round hollows with sharp rims. `share` of the cells have one; at 1 they meet, as a honeycomb.
fn pockets(wall: Wall, width_m: f32, squash: f32, share: f32, seed: u32) -> Rock {
    let cell = cell_at(wall, width_m, squash, 0.03, seed);
    let radius = 0.6 * saturate(1.6 * share - 0.4 - 0.6 * cell.random.x);
    let bowl = max(radius * radius - cell.from_middle * cell.from_middle, 0.0) / (radius + 0.1);
    let depth = bowl * smoothstep(0.0, 0.15, cell.inside) * cell.shown * wall.weathering;
    return Rock(-0.75 * width_m * depth, -0.8 * depth, -2.0 * depth, vec2f());
}

fn notch(wall: Wall, own: Wear) -> Rock {
    let roof_m = NOTCH_ROOF_M + vec2f(0.0, wall.climb_m);
    let cut = fade_in(NOTCH_FLOOR_M, wall.over_water_m) * fade_out(roof_m, wall.over_water_m) * wall.scour * wall.weathering * octave_weight(NOTCH_ROOF_M.y, wall.climb_m);
    return Rock(-own.notch_m * cut, -0.6 * cut, -0.3 * cut, vec2f());
}
