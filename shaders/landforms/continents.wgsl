// Oceans, shelves and lowlands, and the climate over them.

#import landforms/land.wgsl

// A domain warp drags round blobs out into peninsulas and gulfs. Its reach is in continent cells.
const CONTINENT_WARP_FREQUENCY = 1.6;
const CONTINENT_WARP_CELLS = 0.03;
// A second field frays the coasts. Its gain varies, so some are smooth and some all inlets and islands.
const SHORE_FREQUENCY = 8.0;
const SHORE_STRENGTH = 0.2;
const SHORE_GAIN = 0.6;
const SHORE_GAIN_SPREAD = 0.07;
// Of the two fields together, so that `land_share` comes out about right.
const CONTINENT_RMS = 1.13;

// The profile from sea floor to plateau: heights as shares of the ocean's depth, and widths in `inland`.
const SHELF_HEIGHT = 0.035;
const SHELF_WIDTH = 0.16;
const CONTINENTAL_SLOPE = vec2f(0.14, 0.6);
const PLATEAU_HEIGHT = 0.165;
const PLATEAU_INLAND = vec2f(0.1, 1.6);

// Moisture runs from 0 in a desert to 1 in a rainforest. This much is a temperate coast.
const COAST_MOISTURE = 0.76;
// The horse latitudes, as sines: the desert belt lies at 25 degrees, and fades out over this range beside it.
const DESERT_BELT_SINE = 0.43;
const DESERT_BELT_WIDTH = vec2f(0.04, 0.36);
const DESERT_BELT_DRYING = 0.38;
const INTERIOR_DRYING = 0.13;
const WEATHER_FREQUENCY = 2.6;
const WEATHER_MOISTURE = 0.1;
// Ranges lift the air, and so come most of the way to this.
const MOUNTAIN_MOISTURE = 0.8;

// Positive on land and 0 at the coast; about 1 far inland.
fn inland(spot: Spot) -> f32 {
    let cells_per_m = planet.continent_cells_per_m;
    let warp = noise_with_gradient(endless_noise(spot.point, cells_per_m * CONTINENT_WARP_FREQUENCY, SEED_CONTINENT_WARP));
    let warped = fixed_offset(spot.point, warp.xyz * (CONTINENT_WARP_CELLS / cells_per_m));
    let masses = fractal(endless_noise(warped, cells_per_m, SEED_CONTINENTS), 1.0 / cells_per_m, 3u, 0.62, spot.footprint_m);
    let gain = SHORE_GAIN + SHORE_GAIN_SPREAD * clamp(warp.w, -1.0, 1.0);
    let first = endless_noise(spot.point, cells_per_m * SHORE_FREQUENCY, SEED_SHORES);
    let shores = fractal(first, 1.0 / SHORE_FREQUENCY / cells_per_m, 7u, gain, spot.footprint_m);
    return masses + SHORE_STRENGTH * shores - CONTINENT_RMS * level_for_share(planet.land_share);
}

fn continent_height_m(inland: f32) -> f32 {
    let shelf = -SHELF_HEIGHT * ease_out(-inland / SHELF_WIDTH);
    let abyss = (SHELF_HEIGHT - 1.0) * fade_in(CONTINENTAL_SLOPE, -inland);
    let lowland = SHELF_HEIGHT * ease_out(inland / SHELF_WIDTH) + PLATEAU_HEIGHT * fade_in(PLATEAU_INLAND, inland);
    return planet.ocean_depth_m * (shelf + abyss + lowland);
}

// Wet at the equator, dry in the horse latitudes, wet again under the westerlies, drier far from
// the sea, and wetter in the mountains.
fn moisture(spot: Spot, inland: f32, mountainous: f32) -> f32 {
    let cells_per_m = planet.continent_cells_per_m * WEATHER_FREQUENCY;
    let weather = fractal(endless_noise(spot.point, cells_per_m, SEED_WEATHER), 1.0 / cells_per_m, 6u, 0.58, spot.footprint_m);
    let desert_belt = fade_out(DESERT_BELT_WIDTH, abs(abs(spot.up.z) - DESERT_BELT_SINE));
    let lowland = COAST_MOISTURE - DESERT_BELT_DRYING * desert_belt + WEATHER_MOISTURE * weather - INTERIOR_DRYING * smoothstep(0.0, 1.2, inland);
    return mix(lowland, max(lowland, MOUNTAIN_MOISTURE), 0.75 * mountainous * mountainous);
}
