// Which rock lies where, under `rock.type = "auto"`.
//
// A score runs through the types in their order, so a basin of sandstone is rimmed with limestone, and
// lava lies between the beds and the granite of the ranges.
#import landforms/drained.wgsl

// Against the continents', which makes outcrops some tens of kilometres wide.
const ROCK_FREQUENCY = 70.0;
// The scores at which limestone, basalt and granite begin, and half the width of a contact: some 100 m.
const ROCK_SCORES = vec3f(0.25, 1.2, 1.75);
const CONTACT_SCORE = 0.006;
// On land that drains, formations lie one over another, so contacts wind in and out of the valleys: by this much of a score, in waves this tall.
const FORMATION_SCORE = 0.3;
const FORMATIONS_M = vec2f(1900.0, 730.0);
// Beds are sandstone where it is drier than this, and this much of a score for each unit wetter.
const SANDSTONE_MOISTURE = 0.42;
const SCORE_PER_MOISTURE = 1.5;
const BEDS_SPREAD = 0.7;
// Land with no beds is granite but for some fields of lava.
const BASEMENT_SCORE = 2.6;
const BASEMENT_SPREAD = 0.55;
const BEDS_LAYERING = vec2f(0.35, 0.75);

// As in `Attributes`. Nothing is known of a fine file's rock, so `on_file` is sandstone.
fn rock_at(spot: Spot, height_m: f32, layering: f32, moisture: f32, on_file: f32) -> f32 {
    if planet.rock >= 0.0 {
        return planet.rock;
    }
    let cells_per_m = planet.continent_cells_per_m * ROCK_FREQUENCY;
    let outcrops = fractal(endless_noise(spot.point, cells_per_m, SEED_ROCKS), 1.0 / cells_per_m, 3u, 0.4, 0.0);
    let formations = f32(DRAINED) * dot(sin(TAU * height_m / (FORMATIONS_M * planet.relief_scale) + 2.0 * outcrops), vec2f(FORMATION_SCORE));
    let field = outcrops + formations;
    let beds = min(BEDS_SPREAD * field + SCORE_PER_MOISTURE * (moisture - SANDSTONE_MOISTURE), ROCK_SCORES.z - 0.1);
    let score = mix(BASEMENT_SCORE - BASEMENT_SPREAD * min(field, 2.3), beds, fade_in(BEDS_LAYERING, layering + 0.25 * formations));
    return dot(smoothstep(ROCK_SCORES - CONTACT_SCORE, ROCK_SCORES + CONTACT_SCORE, vec3f(mix(score, 0.0, on_file))), vec3f(1.0));
}
