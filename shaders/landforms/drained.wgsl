// Land that drains: the network's valleys, with their shores and streams, and the beds, gullies and dunes on them.
#import landforms/dunes.wgsl
#import landforms/strata.wgsl
#import landforms/streams.wgsl

override DRAINED = false;

// Below the finest cells, a warp bends the straight reaches of streams: its wavelength and reach, in cells.
const BEND_WAVELENGTH = 1.5;
const BEND_REACH = 0.035;
// The land eases up from open water over this many cells, from a beach of this slope.
const SHORE_EASING = 1.3;
const BEACH_SLOPE = 0.02;
// The height of a beach's berm, and that of the ground which gets half of it.
const BERM_M = 2.5;
const BERM_EASING_M = 0.9;
// Past this distance from water, its level says nothing about the ground.
const BANK_WIDTH_M = 9.0;
// Toward there the depth falls off at least this fast, even if the ground is lower than the water.
const BANK_DEPTH_FALL = 0.25;
// Hard beds rise beside a valley's floor over this many times a wall's width.
const GORGE_WALL_WIDTHS = 1.5;
// Chutes down steep slopes: their wavelength in cells, depth against the slope, and the slopes that they start on.
const CHUTE_WAVELENGTH = 1.3;
const CHUTE_DEPTH = 0.05;
const CHUTE_SLOPES = vec2f(0.15, 0.75);
// The bulge of a sharp crest, in cells, and the slope under which that says little.
const CREST_BULGE = 0.055;
const LEAST_CREST_SLOPE = 0.12;
// Scree collects in the hollows of rugged country, on slopes in this range.
const SCREE_SLOPES = vec2f(0.3, 0.6);
// In cells this large, all that is left of a range is that its ground is stony.
const STONY_CELL_M = vec2f(100.0, 900.0);
const STONY_RANGES = 0.8;
// Such a cell holds crests and gullies alike, so only this share of its own shape counts.
const COARSE_CONVEXITY = 0.35;
// The moisture that a valley's floor adds, that the side of any water does, and how far that reaches.
const FLOOR_MOISTURE = 0.07;
const RIVERSIDE_MOISTURE = 0.72;
const RIVERSIDE_WIDTHS = 9.0;
// Dunes lie where it is this dry and this level, and in this share of such country.
const DUNE_MOISTURE = vec2f(0.17, 0.27);
const DUNE_SLOPES = vec2f(0.02, 0.07);
const SAND_SEA_SHARE = 0.6;

struct Drained {
    land: Land,
    // With what the rivers add, and without.
    moisture: f32,
    climate_moisture: f32,
    layering: f32,
    water: Water,
    // The level of the network that they are from.
    level: u32,
}

// Water has no bed where something else has moved the ground, by this much.
fn dried_up(water: Water, moved_m: f32) -> Water {
    return Water(max(water.depth_m - moved_m, DRY.depth_m), water.aside_m, water.half_width_m * saturate(1.0 - moved_m), water.area_log2);
}

// The ground's height over the level of open water, which it meets exactly at the shore.
fn over_open_water_m(valley: Valley, cell_m: f32) -> f32 {
    let over_m = valley.height_m - valley.level_m;
    let side = sign(valley.shore);
    let beach_m = BEACH_SLOPE * min(abs(valley.shore) * cell_m, 3.0 * BANK_WIDTH_M);
    let near_m = side * (beach_m + max(side * over_m, 0.0) * ease_out(abs(valley.shore) / SHORE_EASING));
    return mix(near_m, over_m, smoothstep(0.5 * SHORE_EASING, SHORE_EASING, abs(valley.shore)));
}

// Waves leave no ground just awash: they heap it up or wash it out. Every height keeps its order.
fn with_berm_m(height_m: f32) -> f32 {
    return height_m + BERM_M * height_m / (abs(height_m) + BERM_EASING_M);
}

// Where the finest cells are read for a point.
fn bent(spot: Spot) -> Fixed3 {
    let cell_m = ldexp(2.0 * planet.radius_m, -i32(planet.finest_drainage_level));
    let first = endless_noise(spot.point, 1.0 / (BEND_WAVELENGTH * cell_m), SEED_BENDS);
    let warp = noise_with_gradient(first).xyz + 0.3 * noise_with_gradient(next_octave(first)).xyz;
    return fixed_offset(spot.point, warp * (0.5 * BEND_REACH * cell_m));
}

// Fine detail, which keeps off streams, floors and the edges of the cube, where the gradient has a kink.
fn chutes(spot: Spot, on: OnNetwork, valley: Valley, clear: f32) -> Land {
    let slope = length(valley.gradient);
    let cell_m = ldexp(1.5 * planet.radius_m, -i32(planet.finest_drainage_level));
    var erosion = erosion_at(1.0 / (CHUTE_WAVELENGTH * cell_m), 3u, SEED_CHUTES);
    erosion.depth = CHUTE_DEPTH * mix(planet.hill_erosion, planet.mountain_erosion, valley.ruggedness) / planet.relief_scale;
    erosion.blunt = 0.3;
    let share = clear * fade_in(CHUTE_SLOPES, slope) * smoothstep(0.0, 1.0, on.to_edge) * (1.0 - 0.75 * valley.layering);
    return add_land(Land(), gullies(spot, erosion, along_ground(on.axes * valley.gradient, spot.up), 0.0), share);
}

// The inland water over a height. Rivers that have reached the sea's level are the sea.
fn water_over(ground_m: f32, valley: Valley, streams: Streams, cell_m: f32) -> Water {
    let open = vec2f(valley.level_m, valley.shore * cell_m);
    let running = vec2f(valley.height_m + streams.level_m, streams.shore_m);
    let shores_m = vec2f(open.y, running.y);
    let most_m = select(vec2f(1e9), BANK_DEPTH_FALL * (BANK_WIDTH_M - shores_m), shores_m > vec2f());
    let depths_m = min(vec2f(with_berm_m(open.x), with_berm_m(running.x)) - ground_m, most_m);
    var water = streams.water;
    water.depth_m = select(DRY.depth_m, max(max(depths_m.x, depths_m.y), DRY.depth_m), select(running.x, open.x, depths_m.x > depths_m.y) > 0.0);
    return water;
}

fn moisture_of(valley: Valley, streams: Streams, cell_m: f32) -> f32 {
    let by_open_water = (1.0 - smoothstep(0.0, 2.5, valley.shore)) * f32(valley.level_m > 0.0);
    let reach_m = min(RIVERSIDE_WIDTHS * streams.water.half_width_m, 0.5 * cell_m) + 1e-3;
    let by_stream = (1.0 - smoothstep(0.0, max(reach_m, 0.4 * cell_m), streams.shore_m)) * saturate(reach_m / (0.2 * cell_m));
    let own = valley.moisture + FLOOR_MOISTURE * (1.0 - smoothstep(-0.5, 0.5, valley.floor_m / cell_m));
    return mix(own, max(own, RIVERSIDE_MOISTURE), max(by_open_water, by_stream));
}

// Convexity and debris, for the materials.
fn weathered(on: OnNetwork, valley: Valley, streams: Streams, is_finest: bool) -> Land {
    let slope = length(valley.gradient);
    let convexity = clamp(valley.bulge_m / (CREST_BULGE * on.cell_m * max(slope, LEAST_CREST_SLOPE) * 2.0), -1.0, 0.9);
    let scree = valley.ruggedness * fade_in(SCREE_SLOPES, slope) * saturate(-convexity) * (0.3 + 0.7 * valley.glaciation);
    let gravel = f32(is_finest) * (1.0 - smoothstep(-2.0, 3.0, streams.wash_m));
    let stony = STONY_RANGES * valley.ruggedness * fade_in(STONY_CELL_M, on.cell_m) * smoothstep(-0.5, 0.5, valley.floor_m / on.cell_m);
    return Land(0.0, convexity * mix(1.0, COARSE_CONVEXITY, fade_in(STONY_CELL_M, on.cell_m)), max(max(scree, gravel), stony));
}

fn drained_land(spot: Spot, window: Window) -> Drained {
    let is_finest = window.drainage_level == planet.finest_drainage_level;
    var point = spot.point;
    if is_finest {
        point = bent(spot);
    }
    let on = find_on_network(window, point);
    let valley = valley_at(on);
    let streams = streams_at(on, valley.height_m);
    let ashore = smoothstep(0.0, 0.5, valley.shore);
    let off_streams = ease_out(streams.distance / STREAM_REACH);

    var land = weathered(on, valley, streams, is_finest);
    let uncut_m = valley.level_m + over_open_water_m(valley, on.cell_m) - valley.height_m;
    let cut_m = cut_by_streams_m(uncut_m, streams, on.cell_m);
    // A stream's bed may deepen open water, but its banks must not stand in it.
    land.height_m = with_berm_m(valley.height_m + select(uncut_m, mix(min(cut_m, uncut_m), cut_m, ashore), is_finest));
    var water = water_over(land.height_m, valley, streams, on.cell_m);
    if !is_finest {
        water.depth_m = select(DRY.depth_m, with_berm_m(valley.level_m) - land.height_m - max(valley.shore, 0.0) * on.cell_m, valley.level_m > 0.0);
    }
    water.area_log2 = select(valley.area_log2, max(water.area_log2, valley.area_log2), abs(water.aside_m) < max(0.7 * spot.footprint_m / planet.relief_scale, water.half_width_m));

    let off_floors = smoothstep(0.0, on.cell_m, valley.floor_m);
    if is_finest {
        land = add_land(land, chutes(spot, on, valley, off_floors * off_streams * off_streams), 1.0);
    }
    let footprint_m = spot.footprint_m / planet.relief_scale;
    if valley.layering > 0.0 {
        let wall_m = planet.cliff_height_m / (planet.relief_scale * planet.relief);
        let gorge_m = max(GORGE_WALL_WIDTHS * wall_m / planet.cliff_slope, 2.0 * footprint_m);
        let share = valley.layering * (1.0 - streams.gorge) * smoothstep(0.0, gorge_m, valley.floor_m) * smoothstep(0.0, 0.1 * wall_m + 1e-3, land.height_m);
        land = add_land(land, strata(land.height_m, length(valley.gradient), wall_m, footprint_m), share);
    }
    let sandy = fade_out(DUNE_MOISTURE, valley.moisture) * fade_out(DUNE_SLOPES, length(valley.gradient)) * (1.0 - valley.glaciation) * off_floors;
    if sandy > 0.0 {
        let washed = smoothstep(0.0, 0.4 * on.cell_m, streams.wash_m);
        land = add_land(land, dunes(spot, planet.relief_scale), sandy * province(spot, SAND_SEA_SHARE, SEED_SAND_SEAS) * select(1.0, washed, is_finest));
    }

    let rise = planet.relief_scale * planet.relief;
    land.height_m *= rise;
    water = Water(water.depth_m * rise, water.aside_m * planet.relief_scale, water.half_width_m * planet.relief_scale, water.area_log2 + 2.0 * log2(planet.relief_scale));
    return Drained(land, moisture_of(valley, streams, on.cell_m), valley.moisture, valley.layering, water, window.drainage_level);
}
