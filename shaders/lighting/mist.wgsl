// The damp air in a forest, for an eye that is in it. It parts near trunks from far ones, and shows the sun's shafts.

#import common/dither.wgsl
#import lighting/leaves.wgsl
#import lighting/shadow_texels.wgsl

// It takes out all but 1/e of the light in the first of these. A ray leaves it after the second, or once it has climbed the third.
const MIST_DEPTH_M = 290.0;
const MIST_REACH_M = 110.0;
const MIST_TOP_M = 20.0;
// What it sends on of the forest's own light.
const MIST_ALBEDO = vec3f(0.2, 0.235, 0.27);
// Shafts are sought this far, in so many steps: where samples are blended, and where there is only one.
const SHAFTS_M = 42.0;
const SHAFT_STEPS = vec2f(6.0, 24.0);
// Henyey and Greenstein's asymmetry, and the share of the sun's light that the shafts show.
const MIST_FORWARD = 0.5;
const SHAFT_GAIN = 0.8;

// The share of the sun that the land lets by to the treetops over the eye.
fn sun_past_hills(level: u32) -> f32 {
    let tops_m = 2.0 * MIST_TOP_M * frame.cliff_scale * frame.eye_up;
    var share = 1.0;
    for (var coarser = level + 2u; coarser < frame.sun_maps.count; coarser += 3u) {
        let map = frame.shadow_maps[coarser];
        share = min(share, unblocked(map, map.eye + map.from_planet * tops_m, vec2f(), 4.0));
    }
    return share;
}

// The length of a ray's first `length_m` that the sun shines on.
fn sunlit_length_m(level: u32, pixel: vec2u, ray: vec3f, length_m: f32) -> f32 {
    if level >= frame.sun_maps.count {
        return 0.0;
    }
    let map = frame.shadow_maps[level];
    let steps = select(SHAFT_STEPS.y, SHAFT_STEPS.x, frame.is_one_of_many == 1u);
    let step = map.from_planet * ray * length_m / steps;
    var sunlit = 0.0;
    for (var along = gradient_noise_at(pixel, frame.sample); along < steps; along += 1.0) {
        sunlit += f32(is_unblocked(map, map.eye + step * along));
    }
    return sunlit / steps * length_m;
}

// `behind` is exposed light from `distance_m` away, and `cloud` the share of the sun that clouds hide from the eye.
fn through_mist(pixel: vec2u, ray: vec3f, distance_m: f32, behind: vec3f, cloud: f32) -> vec3f {
    let per_m = frame.plants.under_crowns / (MIST_DEPTH_M * frame.cliff_scale);
    let within_m = frame.cliff_scale / length(vec2f(1.0 / MIST_REACH_M, max(dot(ray, frame.eye_up), 0.0) / MIST_TOP_M));
    let length_m = min(distance_m, within_m);
    let level = u32(pick_map(frame.sun_maps, SHAFTS_M * frame.cliff_scale).x);
    let past_hills = sun_past_hills(level);
    var light = daylight_at(frame.eye_altitude_m, frame.eye_up, cloud);
    light.sun_around *= 1.0 - BEHIND_LAND_LOSS * (1.0 - past_hills);
    let glow = MIST_ALBEDO / PI * forest_light(light) * forest_adaptation(light.sun_rise, cloud);
    let phase = (1.0 - MIST_FORWARD * MIST_FORWARD) / (4.0 * PI * pow(1.0 + MIST_FORWARD * (MIST_FORWARD - 2.0 * dot(ray, frame.sun)), 1.5));
    let shafts = SHAFT_GAIN * light.sun * (1.0 - cloud) * past_hills * phase * per_m * sunlit_length_m(level, pixel, ray, min(length_m, SHAFTS_M * frame.cliff_scale));
    return mix(glow * frame.exposure, behind, exp(-per_m * length_m)) + shafts * frame.exposure;
}
