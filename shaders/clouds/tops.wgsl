// How clouds look from above. Their light is mostly diffused, which a few taps toward the sun leave one flat white.
// So it is shaded as a surface too: by the lie of the tops, and by the depth of the cloud under them.

#import clouds/field.wgsl

// Over this range of the eye's height, single lumps give way to whole decks.
const DECK_SEEN_FROM_M = vec2f(5000.0, 25000.0);
// A deck sends back more, the deeper it is: from the first of these times a cumulus to the second, over this range of its tallness times its cloudiness.
const DECK_REFLECTANCE = vec2f(0.82, 1.25);
const DECK_DEPTH = vec2f(0.1, 3.1);
// It overturns in cells, and is thin between them. These are the stops lost there, for cells of each size from groups down to billows.
const CELL_STOPS = vec3f(0.55, 0.62, 0.12);
// Its swells are lit by their slope over this distance: so many stops for each unit.
const SWELL_M = 1800.0;
const SWELL_STOPS = 0.9;
// Billows and wisps are lit by how the field falls over these distances toward the sun, or over this many pixels:
// so many stops for each unit, down to a limit. Of a gain they take only a share. Most face away from it a little.
const LUMP_M = vec2f(150.0, 45.0);
const LUMP_PIXELS = 1.6;
const LUMP_STOPS = vec2f(1.7, 2.0);
const DARKEST_LUMP_STOPS = -2.2;
const SUNWARD_SHARE = 0.35;
const LEVEL_STOPS = -0.5;
// And a billow or a wisp that stands out is lit from all sides, by this many stops for each unit that it adds to the field.
const PROUD_STOPS = vec2f(0.85, 1.5);
// Up close, wisps are many pixels wide. Curds of these widths are shaded on them: by so many stops for each unit that one stands out, and for each
// that it falls over this share of its width toward the sun. They end over this range of distance.
const CURDS_M = vec2f(135.0, 47.0);
const CURD_STOPS = vec2f(0.12, 0.26);
const CURD_RUN = 0.03;
const CURDS_END_M = vec2f(1800.0, 5000.0);
// Under a low sun, taller tops shade the rest. They are sought from this far toward it, each time this many times as far.
const FIRST_TOWER_M = 700.0;
const TOWER_GROWTH = 2.6;
const TOWER_TAPS = 4;
// A top is in full shadow under one that stands this share of the layer's thickness over its sunbeam, and then loses so many stops.
const TOWER_OVER = 0.22;
const TOWER_STOPS = 2.2;
// Level tops get this share of their light from a sun on the horizon, and all of it from one that has risen this far.
const GRAZED_SHARE = 0.5;
const GRAZED_RISE = 0.5;

fn seen_from_high() -> f32 {
    return fade_in(DECK_SEEN_FROM_M * frame.relief_scale, frame.eye_altitude_m);
}

fn deck_reflectance(sky: Sky) -> f32 {
    let depth = sky.thickness_m / frame.clouds.thickness_m * (max(sky.cloudiness, 0.0) + 1.0);
    return mix(1.0, mix(DECK_REFLECTANCE.x, DECK_REFLECTANCE.y, fade_in(DECK_DEPTH, depth)), saturate(sky.cloudiness) * seen_from_high());
}

// `at_m` is in the clouds' own axes.
fn cell_stops(at_m: vec3f, sky: Sky, pixel_m: f32) -> f32 {
    let cells = vec3f(sky.cells, cloud_octave(at_m.zxy + sky.shift_m, CLOUDS_M, pixel_m).x, cloud_octave(at_m + 0.6 * sky.shift_m, BILLOWS_M, pixel_m).x);
    // Their middles are all as white.
    return sky.cellular * dot(CELL_STOPS, 0.5 * (cells + 0.45 - sqrt((cells - 0.45) * (cells - 0.45) + 0.3)) + 0.2);
}

fn swell_stops(from_eye_m: vec3f, sky: Sky, pixel_m: f32) -> f32 {
    let up = vertical_at(from_eye_m).up;
    let run_m = SWELL_M * frame.relief_scale + pixel_m;
    let rise = (sky_at(from_eye_m + along_ground(frame.sun, up) * run_m, pixel_m).thickness_m - sky.thickness_m) / run_m;
    return clamp(-SWELL_STOPS * rise / max(dot(frame.sun, up), 0.25), -1.6, 0.5);
}

// `lumps` is what billows and wisps add to the field there, and `bulk` is the rest.
fn lump_stops(from_eye_m: vec3f, sky: Sky, bulk: f32, lumps: vec2f, pixel_m: f32) -> f32 {
    let runs_m = LUMP_M * frame.relief_scale + LUMP_PIXELS * pixel_m;
    let sunward = vec2f(cloud_billows(drifted_m(from_eye_m + frame.sun * runs_m.x), sky, pixel_m), cloud_wisps(drifted_m(from_eye_m + frame.sun * runs_m.y), sky, bulk, pixel_m));
    let faced = LEVEL_STOPS + dot(LUMP_STOPS, lumps - sunward);
    return max(min(faced, SUNWARD_SHARE * faced), DARKEST_LUMP_STOPS) + dot(PROUD_STOPS, min(lumps - vec2f(BILLOWS_RMS, WISPS_RMS), vec2f(0.3)));
}

// For a point of a cloud's very surface.
fn curd_stops(from_eye_m: vec3f, pixel_m: f32) -> f32 {
    var stops = 0.0;
    for (var size = 0; size < 2; size++) {
        let width_m = select(CURDS_M.x, CURDS_M.y, size == 1);
        let own = cloud_octave(drifted_m(from_eye_m), width_m, 2.0 * pixel_m).x;
        let sunward = cloud_octave(drifted_m(from_eye_m + frame.sun * CURD_RUN * width_m * frame.relief_scale), width_m, 2.0 * pixel_m).x;
        stops += dot(CURD_STOPS, vec2f(own, own - sunward)) * select(1.0, 0.55, size == 1);
    }
    return stops * fade_out(CURDS_END_M * frame.relief_scale, length(from_eye_m));
}

// Over the base, of the cloud that stands on it here.
fn cloud_top_m(from_eye_m: vec3f, pixel_m: f32) -> f32 {
    let sky = sky_at(from_eye_m, pixel_m);
    let field = cloud_shape(drifted_m(from_eye_m), sky, BASE_ROUNDING * sky.thickness_m, pixel_m);
    return sky.thickness_m * sqrt(max(field, 0.0) / TOP_LOSS);
}

// The share of the sun that reaches the tops around a point, past taller ones.
fn sun_on_tops(from_eye_m: vec3f, pixel_m: f32) -> f32 {
    let up = vertical_at(from_eye_m).up;
    let rise = max(dot(frame.sun, up), 0.0);
    if rise >= GRAZED_RISE {
        return 1.0;
    }
    let own_m = cloud_top_m(from_eye_m, pixel_m);
    var out_m = FIRST_TOWER_M * frame.relief_scale + 0.5 * pixel_m;
    var over_m = -1e9;
    for (var tap = 0; tap < TOWER_TAPS; tap++) {
        over_m = max(over_m, cloud_top_m(from_eye_m + along_ground(frame.sun, up) * out_m, pixel_m) - own_m - 0.6 * rise * out_m);
        out_m *= TOWER_GROWTH;
    }
    let stops = TOWER_STOPS * clamp(over_m / (TOWER_OVER * frame.clouds.thickness_m), -0.35, 1.0);
    return mix(GRAZED_SHARE * exp2(-stops), 1.0, smoothstep(0.0, GRAZED_RISE, rise));
}
