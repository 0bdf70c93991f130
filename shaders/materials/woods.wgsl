// Where forests grow. Trees are planted by these rules, and past their reach the ground is shaded by the same ones.

#import materials/splat.wgsl

// Forest needs this much dampness. The rest are scores, as in `splat.wgsl`.
const FOREST_DAMPNESS = 0.55;
const FOREST_PER_DAMPNESS = 8.0;
// Even the wettest country has glades.
const DENSEST_FOREST = 1.25;
const FOREST_PER_SETTING = 6.0;
// For each unit of an edit's density past 1.
const FOREST_PER_DENSITY = 3.0;
// Level ground is more often meadow, by this much, up to this range of slope.
const MEADOW_SCORE = 0.6;
const MEADOW_DEG = vec2f(2.0, 12.0);
const FOREST_THINS_DEG = 36.0;
const FOREST_DEG_PER_SCORE = 3.5;
const FOREST_LOST_TO_DEBRIS = 1.2;
const TREE_LINE_BORDER_M = 110.0;
// The width of a forest's edge, in which trees thin out.
const FOREST_EDGE = 0.38;
// Past that, trees stand singly, and dwindle from this cover over this range of score.
const PARKLAND_COVER = 0.11;
const PARKLAND_SCORE = vec2f(-2.0, 0.0);
// No tree lives where it is drier, steeper, or nearer the water than this.
const TREES_LIVE_DAMPNESS = vec2f(0.28, 0.42);
const TREES_HOLD_DEG = vec2f(46.0, 54.0);
const TREES_OVER_SEA_M = vec2f(2.5, 5.0);
const TREES_OVER_RIVERS_M = vec2f(0.45, 0.7);
// Conifers take over across this range of height from the tree line, which wanders from stand to stand.
const CONIFER_ZONE_M = vec2f(-2300.0, -1300.0);
const CONIFER_WANDER_M = 480.0;
// The RMS of a stand's brightness and of its hue, in stops.
const STAND_STOPS = vec2f(0.15, 0.13);
// Over this range of their pattern stands are young, and over the same below 0 old, which changes their colour by these stops.
const YOUNG_STANDS = vec2f(0.55, 0.95);
const YOUNG_STOPS = vec3f(0.5, 0.36, 0.08);
// So does each unit of convexity: trees are lusher along streams.
const RIDGE_STOPS = vec3f(0.38, 0.16, 0.15);
// Under this range of dampness leaves are hard and olive.
const DRY_LEAVES_DAMPNESS = vec2f(0.35, 0.58);
const DRY_LEAVES = vec3f(1.0, 0.76, 0.95);

struct Woods {
    // The share of the ground under crowns, and 1 wherever a tree could live at all.
    cover: f32,
    livable: f32,
    // The share of the trees that are conifers, and 1 at the tree line, where they are stunted.
    conifers: f32,
    stunted: f32,
    // Over 0 inside a forest.
    score: f32,
    // What multiplies the colour of this stand's leaves.
    tint: vec3f,
}

fn cover_by(score: f32, pattern: MacroVariation) -> f32 {
    return mix(PARKLAND_COVER * fade_in(PARKLAND_SCORE, score), 1.0, smoothstep(-1.0, 1.0, score / (FOREST_EDGE + 1.8 * pattern.stands_blur)));
}

fn woods_at(seen: GBufferSample, pattern: MacroVariation, pixel_m: f32) -> Woods {
    let climate = climate_at(seen, pattern, pixel_m);
    let slope_deg = length(vec2f(slope_of_deg(seen), hidden_slope_deg(seen, climate, pixel_m)));
    let over_line_m = climate.over_snow_line_m + frame.plants.tree_line_m;
    let score = min((climate.dampness - FOREST_DAMPNESS) * FOREST_PER_DAMPNESS, DENSEST_FOREST)
        + FOREST_PER_SETTING * frame.plants.forest
        + FOREST_PER_DENSITY * max(seen.tending.plants - 1.0, 0.0)
        - MEADOW_SCORE * fade_out(MEADOW_DEG, slope_deg)
        - max(slope_deg - FOREST_THINS_DEG - MANTLE_DEG * climate.mantle, 0.0) / FOREST_DEG_PER_SCORE
        - FOREST_LOST_TO_DEBRIS * bare_debris(seen, climate);
    let shore = select(fade_in(TREES_OVER_SEA_M * frame.cliff_scale, seen.altitude_m), 1.0, !has_sea_at(seen.from_eye_m));
    let bank = 1.0 - f32(seen.is_inland) * seen.water_cover * fade_out(TREES_OVER_RIVERS_M * frame.cliff_scale, -seen.water_depth_m);
    let livable = fade_in(TREES_LIVE_DAMPNESS, climate.dampness) * fade_out(TREES_HOLD_DEG, slope_deg) * shore * bank
        * fade_out(vec2f(0.0, 3.0 * TREE_LINE_BORDER_M), over_line_m) * saturate(8.0 + 8.0 * frame.plants.forest);
    let ruffled = min(score, -over_line_m / TREE_LINE_BORDER_M) + pattern.stands.x;
    let stops = STAND_STOPS * vec2f(pattern.tracts.y, pattern.stands.y);
    let youth = pattern.tracts.x - 0.5 * pattern.stands.x;
    let aged = YOUNG_STOPS * (fade_in(YOUNG_STANDS, youth) - fade_in(YOUNG_STANDS, -youth)) + RIDGE_STOPS * signed_convexity(seen);
    return Woods(
        livable * cover_by(ruffled, pattern) * min(seen.tending.plants, 1.0),
        livable,
        fade_in(CONIFER_ZONE_M, over_line_m + CONIFER_WANDER_M * pattern.stands.y),
        fade_in(vec2f(-450.0, 100.0), over_line_m),
        ruffled,
        exp2(aged + stops.x + stops.y * vec3f(-1.0, -0.3, 0.2)) * mix(DRY_LEAVES, vec3f(1.0), fade_in(DRY_LEAVES_DAMPNESS, climate.dampness)),
    );
}
