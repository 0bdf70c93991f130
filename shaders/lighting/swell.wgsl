// The sea's surface as it moves: a sum of wave trains, with sharp crests and wide troughs.

#import materials/macro_variation.wgsl

// A train's height times its wave number.
const WAVE_STEEPNESS = 0.06;
// The first trains have height that a ray can meet, out to this range of distance. The rest only tilt the surface.
const TALL_TRAINS = 9u;
const TALL_WAVES_M = vec2f(300.0, 900.0);
// No crest is higher than this many of the longest train's heights.
const HIGHEST_CREST = 4.5;
const WAVE_STEPS = 14;
// The octave of macro variation that gathers waves into groups, and bends their crests.
const GROUP_OCTAVE = 5u;

struct Swell {
    height_m: f32,
    slope: vec3f,
    // The mean square slope of the trains that are too small to see.
    variance: f32,
    // How far the water is crowded together. Foam forms where that is most.
    crowding: f32,
}

// A point, carried down to sea level, from the point of sea level under the eye.
fn over_sea_m(from_eye_m: vec3f) -> vec3f {
    let climb_m = vertical_at(from_eye_m).climb_m;
    return (from_eye_m - frame.eye_up * climb_m) * (frame.radius_m / (frame.eye_radius_m + climb_m));
}

// The first `trains` of them. `groups` is the noise of `wave_groups` near there.
fn swell_at(from_eye_m: vec3f, up: vec3f, trains: u32, groups: vec4f, pixel_m: f32) -> Swell {
    var at_m = over_sea_m(from_eye_m);
    var swell = Swell();
    for (var index = 0u; index < trains; index++) {
        let train = frame.waves[index];
        let along = along_ground(train.xyz, up);
        let per_m2 = dot(train.xyz, train.xyz);
        // Each takes another blend of the noise, so their groups pass through one another.
        let own = sin(vec4f(1.0, 2.3, 3.7, 5.3) * f32(index + 1u));
        let steepness = WAVE_STEEPNESS * frame.sea.waves * sqrt(dot(along, along) / per_m2) * (1.0 + 0.4 * clamp(dot(groups, own), -1.5, 1.5));
        let shown = saturate(1.7 - pixel_m * sqrt(per_m2) * 0.7);
        let phase = dot(train.xyz, at_m) + train.w + 1.5 * dot(groups, own.wxyz);
        let crest = exp(sin(phase) - 1.0);
        let height_m = 2.2 * steepness * shown * inverseSqrt(per_m2);
        let slope = along * height_m * crest * cos(phase);
        swell.height_m += height_m * (crest - 0.466);
        swell.slope += slope;
        swell.crowding += steepness * shown * (crest - 0.466) * saturate(2.0 - 0.11 * f32(index));
        swell.variance += 0.4 * steepness * steepness * (1.0 - shown * shown);
        // Shorter waves ride up to the crests of longer ones.
        at_m -= slope * 2.0 * inverseSqrt(per_m2);
    }
    return swell;
}

fn wave_groups(from_eye_m: vec3f) -> vec4f {
    return hashed_macro_octave(over_sea_m(from_eye_m) - frame.eye_up * frame.eye_altitude_m, GROUP_OCTAVE) * vec4f(0.25, 0.25, 0.25, 0.7);
}

fn highest_crest_m() -> f32 {
    return HIGHEST_CREST * WAVE_STEEPNESS * frame.sea.waves / length(frame.waves[0].xyz);
}

fn distance_to_crests_m(ray: vec3f) -> f32 {
    return max(frame.eye_altitude_m - highest_crest_m(), 0.0) / max(-dot(ray, frame.eye_up), 1e-6);
}

// Whether a ray comes down among the waves that have height, before the terrain.
fn may_meet_waves(ray: vec3f, terrain_m: f32) -> bool {
    return distance_to_crests_m(ray) <= min(TALL_WAVES_M.y * frame.cliff_scale, terrain_m) && highest_crest_m() > 0.0;
}

// The distance along a ray from above to the waves, which is `level_m` if it passes over them. Only for one that `may_meet_waves`.
fn distance_to_waves_m(ray: vec3f, level_m: f32, strength: f32) -> f32 {
    let crest_m = highest_crest_m();
    let far_m = TALL_WAVES_M.y * frame.cliff_scale;
    let falls = -dot(ray, frame.eye_up);
    var along_m = distance_to_crests_m(ray);
    // They flatten around an eye that is down among them, so that it is never under one.
    let squashed = saturate(frame.eye_altitude_m / crest_m);
    var gap_m = 0.0;
    for (var step = 0; step < WAVE_STEPS && along_m < far_m; step++) {
        let at_m = ray * along_m;
        let tall = strength * fade_out(TALL_WAVES_M * frame.cliff_scale, along_m) * mix(squashed, 1.0, saturate(along_m / (12.0 * crest_m)));
        gap_m = frame.eye_altitude_m + vertical_at(at_m).climb_m - tall * swell_at(at_m, frame.eye_up, TALL_TRAINS, wave_groups(at_m), along_m / frame.focal_px).height_m;
        // As far as the ray and a wave's face could close that gap; farther in the later steps.
        along_m += gap_m / max(falls + 0.14 * exp2(-0.3 * f32(step)), 0.01);
    }
    return select(level_m, max(along_m, 0.0), along_m < far_m && (falls > 0.0 || gap_m < 0.05 * crest_m));
}
