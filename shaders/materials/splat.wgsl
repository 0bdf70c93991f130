// Which materials cover a pixel, by its slope after displacement and its climate.
//
// Each material has a score that is 0 along its border. One unit of score is the RMS of the noise
// that breaks that border into patches, so a larger `_BORDER_` constant gives a wider, patchier one.
// A `_DEG_PER_SCORE` constant is the slope that is worth one unit, so it also moves the border.

#import materials/climate.wgsl
#import materials/snow.wgsl

// These follow the order of `Materials::all`.
const ROCK = 0u;
const SCREE = 1u;
const SOIL = 2u;
const GRASS = 3u;
const SAND = 4u;
const SNOW = 5u;
const ROAD = 6u;

// Snow lies above the snow line of `climate.wgsl`, and slides off slopes steeper than this.
const SNOW_SLIDES_DEG = 39.0;
const SNOW_BORDER_M = 70.0;
const SNOW_BORDER_DEG = 3.0;
// Colder snow clings to steeper ground: a degree for each climb of this much, up to a limit.
const SNOW_CLING_M_PER_DEG = 130.0;
const SNOW_MOST_CLING_DEG = 12.0;
// Wind scours it off crests, until pixels are too large to show those, and off stones but for their tops in deep winter, over this range of their slope.
const SNOW_CREST_DEG = 9.0;
const CRESTS_LOST_PIXEL_M = vec2f(60.0, 500.0);
const SNOW_OFF_STONES = 0.8;
const SNOW_CAPS_DEG = vec2f(30.0, 42.0);
// By then a pixel of a range holds whole faces that are bare, as if it were this much steeper.
const SNOW_OFF_FAR_RANGES_DEG = 16.0;
// It could not hide a wall's cracks, so there it keeps to the ledges.
const SNOW_OFF_WALLS_DEG = 11.0;
// Across a plain it leaves tracts half bare: over this range of their pattern, of which a far pixel takes this share and to which crests add this much. The score
// falls by this much away from them. They end over these ranges of slope, and of height over the snow line.
const SCOURED_EXPOSURE = vec2f(-1.1, 1.9);
const SCOURED_TRACTS_FROM_AFAR = 0.2;
const SCOURED_CRESTS = 1.1;
const SCOURED_SCORE = 0.9;
const SCOURED_DEG = vec2f(8.0, 22.0);
const SCOURED_UNTIL_M = vec2f(1200.0, 4000.0);
// From afar, snow thins out this many times as slowly across a plain. A sharp edge there would be all spots.
const PLAIN_SNOW_THINS = 4.5;
// The score of the crumbs that cling to a rough face beside it. Without them, its edge is drawn in ink.
const SNOW_CRUMBS = 1.3;
// Up close it thins out over this much of a score, in which the rock's grain stands through it.
const SNOW_MARGIN = 1.1;
// The score of the streaks that slides leave, and how much wider its border on steep ground is from afar.
const SNOW_STREAKS = 1.5;
const SNOW_DUSTING = 3.0;
// Over this range of height from the snow line, an eye sees all else against snow.
const WINTRY_M = vec2f(-150.0, 350.0);

// Soil slides off slopes steeper than this, and sooner on crests, in the frost and on displaced walls.
const BARE_ROCK_DEG = 42.0;
const ROCK_BORDER_DEG = 3.0;
const ROCK_CREST_DEG = 11.0;
const ROCK_ALPINE_DEG = 4.0;
const ROCK_WALL_DEG = 8.0;
// A mantle of soil lies on slopes this much steeper, and covers this share of the crests and of the debris.
const MANTLE_DEG = 9.0;
const MANTLE_COVERS = 0.75;
// Debris buries rock on slopes this much steeper.
const ROCK_DEBRIS_DEG = 12.0;

// Grass needs this much dampness, and thins on slopes steeper than this. The rest are scores.
const GRASS_DAMPNESS = 0.42;
const GRASS_THINS_DEG = 28.0;
const GRASS_DEG_PER_SCORE = 7.0;
const GRASS_PER_DAMPNESS = 7.5;
const GRASS_LOST_TO_FROST = 5.5;
const GRASS_LOST_TO_DEBRIS = 2.6;
// It greens with dampness, and pales again over this range of height from the snow line.
const LUSH_DAMPNESS = vec2f(0.35, 0.85);
const GRASS_PALES_M = vec2f(-2300.0, -500.0);
// On land that drains it is a mosaic: heath and rushes where a pattern is over this score, most of all in hollows, and straw where it is as far under 0.
const HEATH_SCORE = 0.75;
const HEATH_IN_HOLLOWS = 0.9;

// Scree needs this score, from debris, frost and a slope of up to the angle of repose.
const SCREE_THRESHOLD = 3.3;
const SCREE_FROM_DEBRIS = 3.6;
const SCREE_FROM_FROST = 3.0;
// On level land that drains, tundra holds this share of that.
const TUNDRA_SHARE = 0.3;
const SCREE_REPOSE_DEG = 36.0;
const SCREE_DEG_PER_SCORE = 9.0;

// Sand fills the level hollows of country that is drier than this. Even the driest has some soil.
const SAND_MOISTURE = 0.26;
const SANDIEST_MOISTURE = 0.12;
const SAND_PER_DRYNESS = 7.0;
const SAND_IN_HOLLOWS = 1.6;
// Land that drains is all small hollows, and would be spotted like a leopard. There they count for this much.
const DRAINED_HOLLOW_SHARE = 0.35;
const SAND_DEG_PER_SCORE = 9.0;
// There this share of a sheet of it is the soil's grit.
const CRUST_GRIT = 0.25;
// On land that drains, it also lies in dunes: over this range of hollowness, where there is less debris than this.
const DRIFT_HOLLOWNESS = vec2f(0.55, 1.0);
const DRIFT_DEBRIS = vec2f(0.02, 0.12);
// It slides off this range of slope, past its angle of repose.
const SAND_REPOSE_DEG = vec2f(32.0, 40.0);
// A beach fades out over these heights, and in pixels so large that it would outline every coast: dry, and under water.
const BEACH_HEIGHT_M = vec2f(1.0, 3.0);
const BEACH_PIXEL_M = vec2f(50.0, 200.0);

// A river's bed fades in over this depth of water, from the bank down. This share is gravel, and the rest mud.
const RIVERBED_DEPTH_M = vec2f(-0.55, -0.15);
const RIVERBED_GRAVEL = 0.6;

const ROAD_FRAYING = 1.4;

// Nothing falls or grows under an overhang, by the share of the sky overhead, or on a sheer wall.
const OPEN_SKY = vec2f(0.25, 0.75);
const SHEER_DEG = vec2f(60.0, 75.0);
// What is added to the slope of a range, across this range of a pixel's size.
const HIDDEN_SLOPE_DEG = 42.0;
const HIDDEN_SLOPE_PIXEL_M = vec2f(10.0, 70.0);
// The moisture over which each material turns from its dry colour to its wet one.
const WET_COLOUR_MOISTURE = vec2f(0.35, 0.72);

struct SplatWeights {
    // They sum to 1.
    shares: array<f32, MATERIALS>,
    // 0 for each material's dry colour, and 1 for its wet one.
    wetness: f32,
    // The same for grass, which pales toward the snow.
    lushness: f32,
    // 1 well over the snow line.
    wintry: f32,
    // 1 on a beach or a dune.
    drifted: f32,
    dampness: f32,
    // 1 where the grass is dark heath, and -1 where it is pale and dry.
    heath: f32,
}

// The share of a pixel in which a score, ruffled by the clumps, is over 0. Clumps too small to
// see still count, so a patchy slope keeps its colour as it recedes.
fn patches(score: f32, clumps: f32, blur: f32) -> f32 {
    return smoothstep(-1.0, 1.0, (score + clumps) / (0.12 + 1.1 * blur));
}

fn snow_cover(seen: GBufferSample, climate: Climate, slope_deg: f32, pattern: MacroVariation, pixel_m: f32) -> f32 {
    let slides_deg = SNOW_SLIDES_DEG + min(climate.over_snow_line_m / SNOW_CLING_M_PER_DEG, SNOW_MOST_CLING_DEG) - SNOW_OFF_WALLS_DEG * seen.mask
        - SNOW_OFF_FAR_RANGES_DEG * hidden_share(seen.debris, pixel_m) * fade_in(CRESTS_LOST_PIXEL_M, pixel_m);
    let by_height = climate.over_snow_line_m / SNOW_BORDER_M;
    var by_slope = (slides_deg - slope_deg - SNOW_CREST_DEG * signed_convexity(seen) * fade_out(CRESTS_LOST_PIXEL_M, pixel_m)) / SNOW_BORDER_DEG;
    if by_height > -4.0 && slope_deg > 15.0 {
        by_slope += fade_in(vec2f(15.0, 30.0), slope_deg) * (SNOW_STREAKS * snow_streaks(seen.from_eye_m - seen.up * seen.altitude_m * STREAKS_FLATTENED, pixel_m) + SNOW_CRUMBS * crumbs(seen.from_eye_m, pixel_m) - pattern.crests);
    }
    // A far pixel holds facets of many slopes, of which some have snow.
    let dusted = patches(by_slope, pattern.clumps.x, SNOW_MARGIN + pattern.blur * (1.0 + SNOW_DUSTING * pattern.blur));
    let is_exposed = fade_in(SCOURED_EXPOSURE, pattern.stands.y * mix(1.0, SCOURED_TRACTS_FROM_AFAR, fade_in(PLAIN_PIXEL_M * 0.4, pixel_m)) + SCOURED_CRESTS * signed_convexity(seen)) * fade_out(SCOURED_UNTIL_M, climate.over_snow_line_m);
    let scoured = f32(frame.sea.has_rivers) * is_exposed * fade_out(SCOURED_DEG, slope_deg) * patches(SCOURED_SCORE * (is_exposed - 1.15), pattern.clumps.y, pattern.blur);
    let thinning = pattern.blur * (1.0 + pattern.blur * mix(1.0, PLAIN_SNOW_THINS, fade_out(SCOURED_DEG, slope_deg) * fade_in(PLAIN_PIXEL_M, pixel_m)));
    return min(patches(by_height, pattern.clumps.x, 0.5 * SNOW_MARGIN + thinning), dusted) * (1.0 - scoured);
}

fn bare_debris(seen: GBufferSample, climate: Climate) -> f32 {
    return seen.debris * (1.0 - MANTLE_COVERS * climate.mantle);
}

fn rock_cover(seen: GBufferSample, climate: Climate, slope_deg: f32, pattern: MacroVariation) -> f32 {
    let bare_deg = BARE_ROCK_DEG
        + MANTLE_DEG * climate.mantle
        - ROCK_CREST_DEG * max(signed_convexity(seen), -0.6) * (1.0 - MANTLE_COVERS * climate.mantle)
        - ROCK_ALPINE_DEG * climate.alpine
        - ROCK_WALL_DEG * seen.mask
        + ROCK_DEBRIS_DEG * seen.debris * (1.0 - seen.mask);
    return patches((slope_deg - bare_deg) / ROCK_BORDER_DEG + 0.6 * pattern.tracts.y, pattern.clumps.y, pattern.blur);
}

fn grass_cover(seen: GBufferSample, climate: Climate, slope_deg: f32, pattern: MacroVariation) -> f32 {
    let score = clamp(climate.dampness - GRASS_DAMPNESS, -0.5, 0.5) * GRASS_PER_DAMPNESS
        - GRASS_LOST_TO_FROST * climate.alpine
        - GRASS_LOST_TO_DEBRIS * bare_debris(seen, climate)
        - max(slope_deg - GRASS_THINS_DEG - MANTLE_DEG * climate.mantle, 0.0) / GRASS_DEG_PER_SCORE;
    return patches(score, -pattern.clumps.x, pattern.blur + 0.2);
}

fn heath_cover(seen: GBufferSample, pattern: MacroVariation) -> f32 {
    let score = 1.1 * pattern.stands.y + 0.5 * pattern.tracts.x + HEATH_IN_HOLLOWS * -signed_convexity(seen);
    return f32(frame.sea.has_rivers) * (patches(score - HEATH_SCORE, 0.8 * pattern.clumps.y, 0.8 * pattern.blur + 0.1) - patches(-score - HEATH_SCORE, 0.8 * pattern.clumps.x, 0.8 * pattern.blur + 0.5));
}

fn scree_cover(seen: GBufferSample, climate: Climate, slope_deg: f32, pattern: MacroVariation) -> f32 {
    let score = SCREE_FROM_DEBRIS * bare_debris(seen, climate)
        + SCREE_FROM_FROST * climate.alpine * (1.0 - TUNDRA_SHARE * f32(frame.sea.has_rivers) * fade_out(SCOURED_DEG, slope_deg))
        + min(slope_deg, SCREE_REPOSE_DEG) / SCREE_DEG_PER_SCORE
        - SCREE_THRESHOLD;
    return patches(score + 0.5 * pattern.tracts.x, 0.6 * pattern.clumps.y, pattern.blur * 0.7 + 0.6);
}

fn sand_cover(seen: GBufferSample, climate: Climate, slope_deg: f32, pattern: MacroVariation) -> f32 {
    let score = (SAND_MOISTURE - max(climate.moisture, SANDIEST_MOISTURE)) * SAND_PER_DRYNESS
        - SAND_IN_HOLLOWS * mix(1.0, DRAINED_HOLLOW_SHARE, f32(frame.sea.has_rivers)) * signed_convexity(seen)
        - slope_deg / SAND_DEG_PER_SCORE;
    return patches(score + 0.5 * pattern.tracts.x, 0.15 * pattern.clumps.x, pattern.blur * 0.3 + 0.7);
}

fn dune_cover(seen: GBufferSample, climate: Climate) -> f32 {
    let is_desert = fade_out(vec2f(SAND_MOISTURE - 0.06, SAND_MOISTURE), climate.moisture);
    return f32(frame.sea.has_rivers) * is_desert * fade_in(DRIFT_HOLLOWNESS, -signed_convexity(seen)) * fade_out(DRIFT_DEBRIS, seen.debris) * fade_out(SAND_REPOSE_DEG, slope_of_deg(seen));
}

fn beach_cover(seen: GBufferSample, pattern: MacroVariation, pixel_m: f32) -> f32 {
    let height_m = seen.altitude_m / frame.cliff_scale + 0.5 * pattern.tracts.x;
    return f32(has_sea_at(seen.from_eye_m)) * fade_out(BEACH_HEIGHT_M, height_m) * saturate(1.5 - pixel_m / select(BEACH_PIXEL_M.x, BEACH_PIXEL_M.y, seen.altitude_m < 0.0));
}

// Floods keep the bed and the bank of a river or a lake bare.
fn riverbed_cover(seen: GBufferSample, pattern: MacroVariation) -> f32 {
    return f32(seen.is_inland) * seen.water_cover * fade_in(RIVERBED_DEPTH_M, seen.water_depth_m / frame.cliff_scale + 0.15 * pattern.clumps.x);
}

// Its edge frays, where a pixel is small enough to show that.
fn road_cover(seen: GBufferSample, pattern: MacroVariation) -> f32 {
    let road = seen.tending.road;
    return saturate(road + ROAD_FRAYING * pattern.clumps.x * road * (1.0 - road));
}

// A loose stone is the most convex ground there is. In pixels of several metres, that is a crest instead.
fn stone_cover(seen: GBufferSample) -> f32 {
    return smoothstep(0.9, 0.99, seen.convexity) * (1.0 - smoothstep(2.0, 6.0, seen.distance_m / frame.focal_px));
}

// The slopes of a range that a distant mesh has smoothed away. Land that drains leaves debris in their stead.
fn hidden_share(debris: f32, pixel_m: f32) -> f32 {
    return f32(frame.sea.has_rivers) * debris * fade_in(HIDDEN_SLOPE_PIXEL_M, pixel_m / frame.relief_scale);
}

fn hidden_slope_deg(seen: GBufferSample, climate: Climate, pixel_m: f32) -> f32 {
    return HIDDEN_SLOPE_DEG * hidden_share(mix(seen.debris, bare_debris(seen, climate), 0.6), pixel_m);
}

// Each material lies over those that take their share after it.
fn take(left: ptr<function, f32>, share: f32) -> f32 {
    let taken = *left * share;
    *left -= taken;
    return taken;
}

// `overhead` is 0 under an overhang.
fn splat_weights(seen: GBufferSample, pattern: MacroVariation, pixel_m: f32, overhead: f32) -> SplatWeights {
    let climate = climate_at(seen, pattern, pixel_m);
    let slope_deg = length(vec2f(slope_of_deg(seen), hidden_slope_deg(seen, climate, pixel_m)));
    let open = fade_in(OPEN_SKY, overhead) * fade_out(SHEER_DEG, slope_deg);
    let loose_sand = max(beach_cover(seen, pattern, pixel_m), dune_cover(seen, climate));
    let riverbed = riverbed_cover(seen, pattern);
    let stone = stone_cover(seen);

    var weights = SplatWeights();
    weights.wintry = fade_in(WINTRY_M, climate.over_snow_line_m);
    weights.drifted = loose_sand;
    weights.dampness = climate.dampness;
    weights.heath = heath_cover(seen, pattern);
    var left = 1.0;
    weights.shares[ROAD] = take(&left, road_cover(seen, pattern));
    weights.shares[SNOW] = take(&left, snow_cover(seen, climate, slope_deg, pattern, pixel_m) * open * (1.0 - SNOW_OFF_STONES * stone * (1.0 - weights.wintry * fade_out(SNOW_CAPS_DEG, slope_deg))));
    weights.shares[ROCK] = take(&left, max(rock_cover(seen, climate, slope_deg, pattern), stone));
    weights.shares[GRASS] = take(&left, grass_cover(seen, climate, slope_deg, pattern) * open * (1.0 - max(loose_sand, riverbed)));
    weights.shares[SCREE] = take(&left, max(scree_cover(seen, climate, slope_deg, pattern), RIVERBED_GRAVEL * riverbed) * (1.0 - loose_sand));
    weights.shares[SAND] = take(&left, max(sand_cover(seen, climate, slope_deg, pattern) * (1.0 - CRUST_GRIT * f32(frame.sea.has_rivers)), loose_sand));
    weights.shares[SOIL] = left;
    weights.wetness = fade_in(WET_COLOUR_MOISTURE, climate.moisture + 0.35 * (climate.dampness - climate.moisture) + 0.45 * climate.alpine);
    weights.lushness = fade_in(LUSH_DAMPNESS, climate.dampness + 0.05 * pattern.tracts.x) * (1.0 - 0.75 * fade_in(GRASS_PALES_M, climate.over_snow_line_m));
    return weights;
}
