// Lights the marched clouds by the atmosphere's own sun and sky, and lays them over the picture behind the air before them.

#import clouds/at_eye.wgsl
#import clouds/blocks.wgsl
#import lighting/daylight.wgsl
#import materials/climate.wgsl

var marched_clouds: texture_2d<f32>;
var<storage, read> clouds_at_eye: CloudsAtEye;

const AIR_STEPS = 8.0;
// The share of the daylight that the ground sends back up to them: bare, and under snow, which covers the country over this range of its height from the snow line.
const GROUND_BOUNCE = vec2f(0.05, 0.9);
// This share of it comes through to their tops. Otherwise they would be stains on the snow.
const BOUNCE_ON_TOPS = 0.5;
const SNOWY_M = vec2f(-300.0, 400.0);
// The exposure suits rock, and would leave them a blank white: more so from above, where they show their sunlit tops.
const CLOUD_ALBEDO = vec2f(0.92, 0.76);
// An eye among them stops down further, under a low sun and a high one. That comes and goes over these heights from their base, in thicknesses.
const AMONG_ALBEDO = vec2f(0.52, 0.5);
const AMONG_CLOUDS = vec4f(-0.15, 0.3, 1.5, 5.0);
// An eye under an overcast opens up. The exposure cannot know of that, so shaded ground is brightened by up to these shares, under a low sun
// and a high one. So are the clouds, by this many times as much, unless they are as bright as this already. Otherwise they would be darker than the land.
const OVERCAST_ADAPTATION = vec2f(1.4, 0.8);
const CLOUDS_ADAPT = vec2f(5.0, 1.5);
const ADAPTED_WHITE = 0.7;
// Clouds light each other, so this share of the sky's blue is lost on them.
const SKY_GREYED = 0.35;
// The history does not follow their parallax, so it serves only those that move less than this in a frame.
const STEADY_PX = 0.15;

// Neighbours took their steps at other places, so their mean is smoother. Those that end at another
// surface in front of the clouds do not count.
fn smoothed_clouds(pixel: vec2u) -> vec4f {
    let own = textureLoad(marched_clouds, pixel, 0);
    let own_m = distance_at_m(pixel);
    var sum = vec4f();
    var weights = 0.0;
    for (var tap = 0; tap < 9; tap++) {
        let other = inside(vec2i(pixel) + vec2i(tap % 3, tap / 3) - 1);
        let march = textureLoad(marched_clouds, other, 0);
        let other_m = distance_at_m(other);
        let clouds_m = unpacked_distance_m(select(march.w, own.w, march.z == 0.0));
        let is_alike = abs(other_m - own_m) < 0.03 * own_m || min(other_m, own_m) > 1.5 * clouds_m;
        // Far clouds are fine-grained, and hardly noisy.
        let weight = f32(is_alike) * select(1.0, saturate(1.0 - clouds_m / (frame.focal_px * 90.0 * frame.relief_scale)) * 0.6, tap != 4);
        sum += weight * vec4f(march.xyz, march.z * march.w);
        weights += weight;
    }
    return vec4f(sum.xyz / weights, sum.w / max(sum.z, 1e-9));
}

// In thicknesses.
fn eye_over_base() -> f32 {
    return (frame.eye_altitude_m - clouds_at_eye.base_m) / frame.clouds.thickness_m;
}

fn cloud_albedo(toward: vec3f, up: vec3f, sun_rise: f32) -> f32 {
    let over_base = eye_over_base();
    let from_above = smoothstep(-0.05, 0.25, -dot(toward, up)) * saturate(0.3 + sun_rise);
    let is_among = fade_in(AMONG_CLOUDS.xy, over_base) * fade_out(AMONG_CLOUDS.zw, over_base);
    return mix(mix(CLOUD_ALBEDO.x, CLOUD_ALBEDO.y, from_above), mix(AMONG_ALBEDO.x, AMONG_ALBEDO.y, high_sun(sun_rise)), is_among);
}

fn opened_up(exposed: vec3f) -> vec3f {
    let shares = OVERCAST_ADAPTATION * CLOUDS_ADAPT;
    let more = mix(shares.x, shares.y, high_sun(dot(frame.eye_up, frame.sun))) * clouds_at_eye.air_shaded * fade_out(AMONG_CLOUDS.xy + AMONG_CLOUDS.x, eye_over_base());
    return exposed * max((1.0 + more) / (1.0 + more * luminance(exposed) / ADAPTED_WHITE), 1.0);
}

struct Clouded {
    light: vec3f,
    // As `store_marked_light` takes it.
    is_sparse: bool,
}

// The light is already exposed.
fn under_marched_clouds(pixel: vec2u, behind: vec3f) -> Clouded {
    if distance_at_m(pixel) < clouds_at_eye.clear_air_m {
        return Clouded(behind, false);
    }
    var light = behind;
    var clouds = vec4f();
    if IN_BLOCKS {
        clouds = borrowed_clouds(marched_clouds, pixel);
    } else {
        clouds = smoothed_clouds(pixel);
    }
    if clouds.z > 0.0 && frame.sea.submerged == 0u {
        let toward = ray_through(pixel);
        let start = ray_start(toward);
        let distance_m = unpacked_distance_m(clouds.w);
        let altitude_m = altitude_along_m(start.altitude_m, start.rise, distance_m).x;
        let up = vertical_at(toward * (start.skipped_m + distance_m)).up;
        let sun_rise = dot(up, frame.sun);
        let lit_at_m = max(altitude_m, frame.clouds.base_m);
        let sun = sunlight(lit_at_m, sun_rise);
        let sky = greyed(sky_from_above(lit_at_m, up), SKY_GREYED);
        let over_snow_line_m = (cloud_base_m(toward * (start.skipped_m + distance_m)) - frame.clouds.base_m) / frame.relief_scale - frame.snow_line_m + polar_fall_m(up);
        let bounce = mix(GROUND_BOUNCE.x, GROUND_BOUNCE.y, fade_in(SNOWY_M, over_snow_line_m) * mix(1.0, BOUNCE_ON_TOPS, smoothstep(-0.05, 0.1, -dot(toward, up))));
        let sent = cloud_albedo(toward, up, sun_rise) * (sun * clouds.x + (sky + bounce * greyed(sun, CLOUD_GREYS) * saturate(mix(sun_rise, 1.0, bounce * CLOUD_SIDES))) * clouds.y);
        let clear = through_atmosphere(Ray(start.altitude_m, start.rise, dot(frame.sun, start.up), dot(toward, frame.sun)), distance_m, AIR_STEPS);
        let before = under_clouds(clear, clouds_at_eye.air_shaded);
        let veiled = sent * before.transmittance + before.scattered * clouds.z;
        light = light * (1.0 - clouds.z) + clouds.z * opened_up(mix(sent, veiled, veil_share(toward, up)) * frame.exposure / clouds.z);
    }
    let is_steady = length(frame.eye_moved_m) * frame.focal_px < STEADY_PX * unpacked_distance_m(clouds.w);
    let is_all_cloud = clouds.z > select(0.9, 0.0, distance_at_m(pixel) >= NO_TERRAIN_M);
    return Clouded(light, IN_BLOCKS && is_steady && is_all_cloud);
}
