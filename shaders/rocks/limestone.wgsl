// Limestone: thick, pale beds that stand sheer, split into pillars by tall joints that water has
// widened. It runs down them in flutes, and leaves pockets.

#import rocks/beds.wgsl
#import rocks/wear.wgsl

const LIMESTONE_LOOK = RockLook(vec3f(1.1, 1.8, 2.65), vec3f(1.95, 1.95, 1.85), vec3f(0.1, 0.22, 0.4), 0.35, vec3f(0.36, 0.39, 0.45), 0.4, 0.1, 0.12);
const LIMESTONE_WEAR = Wear(0.5, 1.0, 0.5, 7.5);

// The thick beds, how far a hard one juts, and the slot along a parting; then the same for thin beds.
const THICK_BEDS_M = vec3f(38.0, 5.2, 2.5);
const THIN_BEDS_M = vec3f(4.6, 0.22, 0.3);
// A bed's face leans out this much past upright.
const LIMESTONE_LEAN = 0.12;
// Buttresses, and then pillars: their width, how far they differ, and the depth of the clefts between.
const BUTTRESS_M = vec3f(62.0, 5.5, 9.0);
const PILLAR_M = vec3f(13.0, 0.9, 2.2);
const PILLAR_SQUASH = 0.1;
// The widest flutes, and their depth for each width.
const FLUTE_M = 3.4;
const FLUTE_DEPTH = 0.1;
const FLUTE_SQUASH = 0.05;
const FINEST_FLUTE_M = 0.5;
// The widest pockets, each size over the next, and the finest.
const POCKET_M = vec3f(11.0, 5.4, 0.3);

fn limestone_beds(wall: Wall, sizes_m: vec3f, warp_m: f32, lean: f32, seed: u32) -> Rock {
    let thickness_m = sizes_m.x * wall.bed_thickness;
    let beds = beds_at(beds_up(wall, thickness_m, warp_m), parting_bevel(wall, thickness_m, 0.07), wall.seed + seed);
    let offset_m = sizes_m.y * wall.undercut * beds.hardness + lean * thickness_m * beds.height - sizes_m.z * beds.groove;
    return add_rock(NO_ROCK, Rock(offset_m, 0.4 * beds.hardness, -0.4 * beds.groove, at_lip(beds) * min(thickness_m / 20.0, 1.0)), octave_weight(0.75 * thickness_m, wall.climb_m));
}

// Rounded, as all that dissolves is.
fn pillars(wall: Wall, sizes_m: vec3f, seed: u32) -> Rock {
    let width_m = sizes_m.x * wall.block_size;
    let cell = cell_at(wall, width_m, PILLAR_SQUASH, 0.1, seed);
    let cleft = (1.0 - ease_out(cell.inside / DEEPEST_INSIDE)) * saturate(0.65 + 0.7 * cell.random.y);
    return add_rock(NO_ROCK, Rock(sizes_m.y * cell.random.x + sizes_m.z * (0.25 - cleft), 0.2 * cell.random.x, 0.15 - 0.6 * cleft * cleft, vec2f()), cell.shown);
}

fn limestone(wall: Wall) -> Rock {
    let swell = wall_noise(wall, 45.0, 0.7, 1u);
    let ripple = wall_noise(wall, 7.0, 0.7, 2u);
    let lean = min(upright(wall) + LIMESTONE_LEAN * wall.undercut, 0.7) / max(wall.bed_thickness, 1.0);
    var sum = limestone_beds(wall, THICK_BEDS_M, 1.2 * swell.w + 0.15 * ripple.w, lean, 3u);
    sum.offset_m += 1.2 * swell.w + 0.16 * ripple.w;
    // Joints are upright in the face as it now stands.
    let face = slid(wall, wall.normal * sum.offset_m + 0.5 * swell.xyz + 0.08 * ripple.xyz);
    sum = add_rock(sum, pillars(slid(wall, 0.8 * swell.xyz), BUTTRESS_M, 4u), 1.0);
    sum = add_rock(sum, pillars(face, PILLAR_M, 5u), 1.0);
    let bedded = smoothstep(-0.2, 1.0, swell.w - 1.5 * sum.tone);
    sum = add_rock(sum, limestone_beds(wall, THIN_BEDS_M, 1.2 * swell.w + 0.15 * ripple.w, 0.0, 6u), bedded);

    // Round channels meet in sharp ribs.
    var seed = 7u;
    for (var width_m = FLUTE_M; width_m > max(FINEST_FLUTE_M, wall.footprint_m); width_m /= 5.0) {
        let shown = octave_weight(0.4 * width_m, spacing_m(wall, FLUTE_SQUASH)) * (1.0 - 0.8 * bedded) * wall.weathering;
        let channel = ease_out(0.5 * abs(wall_noise(face, width_m, FLUTE_SQUASH, seed).w));
        sum = add_rock(sum, Rock(FLUTE_DEPTH * width_m * (1.0 - 2.0 * channel), 0.0, 0.15 - 0.3 * channel, vec2f()), shown);
        seed++;
    }
    // Large pockets are rare, and small ones come in swarms.
    var finer = 0.0;
    for (var width_m = POCKET_M.x; width_m > max(POCKET_M.z, wall.footprint_m); width_m /= POCKET_M.y) {
        sum = add_rock(sum, pockets(wall, width_m, 1.2, 0.3 + 0.1 * finer + 0.15 * ripple.w * min(finer, 1.0), 10u + u32(finer)), 1.0);
        finer += 1.0;
    }
    return sum;
}
