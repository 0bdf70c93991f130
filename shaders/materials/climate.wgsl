// The ground's climate at a pixel: where the snow line runs, and how damp the soil is.
//
// The snow line's height at the equator is the scene's `materials.snow_line_m`. The rest is here.

#import frame/gbuffer.wgsl
#import materials/macro_variation.wgsl

// The snow line falls toward the poles by a power of the sine of the latitude: 2,300 m by 45 degrees.
const SNOW_LINE_POLAR_FALL_M = 6000.0;
const SNOW_LINE_LATITUDE_POWER = 2.8;
// It is lower on slopes that face the pole, in hollows, and where the terrain's own climate is
// wetter than usual. `materials.moisture` does not move it.
const SNOW_LINE_SHADE_FALL_M = 330.0;
const SNOW_LINE_HOLLOW_FALL_M = 330.0;
const SNOW_LINE_WET_FALL_M = 900.0;
const USUAL_MOISTURE = 0.6;
// A plain's hollows are shallow. Over this range of a pixel's size they keep only this share of their effect, or they would spot its snow.
const PLAIN_PIXEL_M = vec2f(20.0, 120.0);
const PLAIN_HOLLOW_SHARE = 0.12;
// On land that drains they keep no more than this at any size, or snow would lie in worms.
const DRAINED_PLAIN_HOLLOW_SHARE = 0.2;
// The RMS of its wandering, which keeps it off the contours.
const SNOW_LINE_WANDER_M = 90.0;
// Plants give way to bare, frost-broken ground over this range of height from the snow line.
const ALPINE_ZONE_M = vec2f(-900.0, -50.0);

// Water gathers in hollows, and shady slopes keep it. These are in moisture, which runs from 0 to 1.
const HOLLOW_DAMPNESS = 0.13;
// A far mesh draws a plain's hollows wider than they are, so they count for this much.
const PLAIN_DAMPNESS_SHARE = 0.55;
// On land that drains they count for this range of shares, tract by tract. All alike, they would be worms of camouflage.
const HOLLOW_SHARES = vec2f(0.35, 0.95);
const SHADE_DAMPNESS = 0.05;
const DAMPNESS_WANDER = 0.04;

// On land that drains, slopes over this range of their sine shed water from hollows and crests alike. Hollows count for this much
// there, and shade for this much, so whole flanks differ. Otherwise every gully and rib would, like camouflage.
const FLANK_SINE = vec2f(0.15, 0.45);
const FLANK_DAMPNESS_SHARES = vec2f(0.5, 2.4);
// Roots hold a mantle of soil on its slopes over this range of moisture. It thins out over this range of height from the
// snow line, and by this much for each unit of the tracts' pattern, which leaves crags together.
const MANTLE_MOISTURE = vec2f(0.3, 0.58);
const MANTLE_THINS_M = vec2f(-1300.0, -350.0);
const MANTLE_WANDER = 0.28;

// In pixels this large the mesh has lost its ridges, so noise puts back their peaks and their dry crests.
const UNMESHED_PIXEL_M = 400.0;
const UNMESHED_PEAKS_M = 650.0;
const UNMESHED_CRESTS_M = 900.0;
const UNMESHED_CREST_DRYING = 0.07;
// The depth of the valleys that it has lost: in pixels, and at most as a share of the altitude.
const UNMESHED_VALLEY_PIXELS = 3.0;
const UNMESHED_VALLEY_SHARE = 0.8;

struct Climate {
    // The height above the snow line, scaled to a full-size planet.
    over_snow_line_m: f32,
    alpine: f32,
    // The region's moisture, with the scene's added, and that of this spot's soil.
    moisture: f32,
    dampness: f32,
    // 1 where soil covers all but walls.
    mantle: f32,
}

// 1 where mountains are too small for the mesh. The landforms leave debris there in their stead.
fn unmeshed_relief(seen: GBufferSample, pixel_m: f32) -> f32 {
    return seen.debris * saturate(pixel_m / (UNMESHED_PIXEL_M * frame.relief_scale) - 0.5);
}

fn slope_of_deg(seen: GBufferSample) -> f32 {
    return degrees(acos(clamp(dot(seen.normal, seen.up), -1.0, 1.0)));
}

// About 1 on a crest and -1 in a gully, as the landforms gave it.
fn signed_convexity(seen: GBufferSample) -> f32 {
    return (seen.convexity - 0.5) * 2.5;
}

// How far the ground that a pixel shows lies over the mesh. Noise has lost its peaks. Land that
// drains keeps its mean height, and has lost its valleys.
fn unmeshed_rise_m(seen: GBufferSample, unmeshed: f32, pixel_m: f32) -> f32 {
    let valleys_m = min(UNMESHED_VALLEY_PIXELS * pixel_m, UNMESHED_VALLEY_SHARE * max(seen.altitude_m, 0.0)) / frame.relief_scale;
    return select(unmeshed * UNMESHED_PEAKS_M, valleys_m * min(signed_convexity(seen), 0.0), frame.sea.has_rivers == 1u);
}

fn polar_fall_m(up: vec3f) -> f32 {
    return SNOW_LINE_POLAR_FALL_M * pow(abs(up.z) + 1e-6, SNOW_LINE_LATITUDE_POWER);
}

// Of a height on a planet of full size, over the snow line of the region around a pixel.
fn over_regional_snow_line_m(seen: GBufferSample, height_m: f32) -> f32 {
    return height_m - frame.snow_line_m + polar_fall_m(seen.up) + SNOW_LINE_WET_FALL_M * (seen.moisture - USUAL_MOISTURE);
}

fn climate_at(seen: GBufferSample, pattern: MacroVariation, pixel_m: f32) -> Climate {
    let unmeshed = unmeshed_relief(seen, pixel_m);
    let is_level = saturate(1.0 - 3.0 * (length(along_ground(seen.normal, seen.up)) + seen.debris));
    let is_plain = fade_in(PLAIN_PIXEL_M, pixel_m) * is_level;
    let relief = min(mix(1.0, PLAIN_HOLLOW_SHARE, is_plain), mix(1.0, DRAINED_PLAIN_HOLLOW_SHARE, is_level * f32(frame.sea.has_rivers)));
    let height_m = seen.altitude_m / frame.relief_scale + unmeshed * UNMESHED_CRESTS_M * pattern.crests + relief * unmeshed_rise_m(seen, unmeshed, pixel_m);
    let poleward = dot(along_ground(seen.normal, seen.up), vec3f(0.0, 0.0, 2.0 * seen.up.z));
    let over_snow_line_m = over_regional_snow_line_m(seen, height_m)
        + SNOW_LINE_SHADE_FALL_M * poleward
        + SNOW_LINE_WANDER_M * pattern.tracts.x
        - SNOW_LINE_HOLLOW_FALL_M * relief * signed_convexity(seen);
    let moisture = seen.moisture + frame.added_moisture;
    let flank = mix(vec2f(1.0), FLANK_DAMPNESS_SHARES, f32(frame.sea.has_rivers) * fade_in(FLANK_SINE, length(along_ground(seen.normal, seen.up))));
    let hollows = min(flank.x, mix(1.0, mix(HOLLOW_SHARES.x, HOLLOW_SHARES.y, smoothstep(-1.0, 1.5, pattern.stands.y)), f32(frame.sea.has_rivers)));
    let dampness = moisture
        - hollows * HOLLOW_DAMPNESS * mix(1.0, PLAIN_DAMPNESS_SHARE, is_plain) * signed_convexity(seen)
        + flank.y * SHADE_DAMPNESS * poleward
        + DAMPNESS_WANDER * pattern.tracts.y
        - UNMESHED_CREST_DRYING * unmeshed * pattern.crests;
    let mantle = f32(frame.sea.has_rivers) * fade_in(MANTLE_MOISTURE, dampness) * fade_out(MANTLE_THINS_M, over_snow_line_m) * saturate(0.9 + MANTLE_WANDER * pattern.tracts.y) * (1.0 - 0.6 * seen.mask);
    return Climate(over_snow_line_m, fade_in(ALPINE_ZONE_M, over_snow_line_m), moisture, dampness, mantle);
}
