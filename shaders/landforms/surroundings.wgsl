// The country that regional elevation files ask for around them, so that none stands on a pedestal or in a pit.

#import landforms/continents.wgsl
#import overlays/elevation.wgsl

// How far from a file the procedural country is shaped to suit it.
const SURROUNDINGS_M = 250000.0;
// A file's edge is at sea or ashore by its mean height. It then asks for one of these values of `inland`.
const ASHORE_LEVEL_M = vec2f(0.0, 8.0);
const OFFSHORE_INLAND = -0.35;
const ASHORE_INLAND = 0.5;
// As shares of `mountain_height_m`: a range's mean height, and the relief that a file must have to ask for a whole one.
const MOUNTAIN_LEVEL = 0.33;
const MOUNTAIN_RELIEF = 0.14;

struct Surroundings {
    share: f32,
    level_m: f32,
    inland: f32,
    belt: f32,
}

// The mean height that the procedural planet would give such country.
fn usual_level_m(wanted: Surroundings) -> f32 {
    return continent_height_m(wanted.inland) + wanted.belt * wanted.belt * MOUNTAIN_LEVEL * planet.mountain_height_m;
}

// What keeps a hollow this deep from crossing sea level, so that a low file has no moat.
fn hollow_filling_m(depth_m: f32, level_m: f32) -> f32 {
    let limit_m = 0.9 * abs(level_m) + 0.1;
    return max(depth_m, 0.0) - limit_m * tanh(clamp(depth_m / limit_m, 0.0, 9.0));
}

// The level, `inland` and belt that one file asks for.
fn wanted_by_file(index: u32) -> vec3f {
    let file = &overlays[index];
    let ashore = max(fade_in(ASHORE_LEVEL_M, file.level_m), f32(file.is_dry));
    // High enough that the hills' hollows stay dry, or low enough that their tops stay under water.
    let level_m = mix(min(file.level_m, -2.0 * planet.hill_height_m), max(file.level_m, 2.5 * planet.hill_height_m), ashore);
    let belt = sqrt(saturate(min(file.relief_m / MOUNTAIN_RELIEF, abs(level_m) / 0.3) / (planet.mountain_height_m + 1e-3)));
    return vec3f(level_m, mix(OFFSHORE_INLAND, ASHORE_INLAND, ashore), belt * ashore);
}

fn surroundings_of_files(spot: Spot) -> Surroundings {
    var sum = vec4f();
    var share = 0.0;
    for (var index = u32(FIRST_ELEVATION); index < FIRST_ELEVATION + planet.elevation_files; index++) {
        let file = &overlays[index];
        let beyond_m = length(fixed_to_f32(fixed_sub(spot.point, file.centre))) - file.reach_m - file.skirt_m;
        let own_share = blend_share(beyond_m, min(SURROUNDINGS_M, 0.6 * planet.radius_m));
        share += (1.0 - share) * own_share;
        // Nearer files count for more, so that each of several gets its own level.
        let weight = own_share / (max(beyond_m + file.skirt_m, 0.0) / file.skirt_m + 1.0);
        sum += weight * weight * vec4f(wanted_by_file(index), 1.0);
    }
    let wanted = sum.xyz / max(sum.w, 1e-30);
    return Surroundings(share, wanted.x, wanted.y, wanted.z);
}

// The mean height of the nearest files' edges.
fn level_of_files_m(spot: Spot) -> f32 {
    var sum = vec2f();
    for (var index = u32(FIRST_ELEVATION); index < FIRST_ELEVATION + planet.elevation_files; index++) {
        let file = &overlays[index];
        let skirts = max(length(fixed_to_f32(fixed_sub(spot.point, file.centre))) - file.reach_m, 0.0) / file.skirt_m + 1.0;
        sum += vec2f(file.level_m, 1.0) / (skirts * skirts * skirts * skirts);
    }
    return sum.x / max(sum.y, 1e-30);
}
