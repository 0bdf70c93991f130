// The light that reaches a point of the ground, and how a rough surface reflects the sun.

#import lighting/atmosphere.wgsl

var sky_light: texture_2d<f32>;

fn sky_face(place: vec2f, face: f32) -> vec3f {
    let rows = f32(textureDimensions(sky_light).y);
    let row = face * rows / 4.0 + place.y * (rows / 4.0 - 1.0);
    return read_table(sky_light, vec2f(place.x, row / (rows - 1.0))) / TABLE_GAIN;
}

// The sky's irradiance on level ground.
fn sky_from_above(altitude_m: f32, up: vec3f) -> vec3f {
    return sky_face(scattering_place(altitude_m, dot(up, frame.sun)), 0.0) + NIGHT_LIGHT;
}

// The same on an upright face, for the direction that a normal leans in.
fn sky_from_beside(altitude_m: f32, up: vec3f, normal: vec3f) -> vec3f {
    let place = scattering_place(altitude_m, dot(up, frame.sun));
    let lean = along_ground(normal, up);
    let sunward = along_ground(frame.sun, up);
    let cosine = dot(lean, sunward) * inverseSqrt(dot(lean, lean) * dot(sunward, sunward) + 1e-9);
    return mix(sky_face(place, 3.0), sky_face(place, select(2.0, 1.0, cosine > 0.0)), cosine * cosine) + 0.5 * NIGHT_LIGHT;
}

// The share of the sun's light on level ground that comes down through a cloud, diffused. Near the ground it is about twice
// the true share, in place of an eye's adapting to the shade. That fades over this range of the eye's height.
const CLOUD_DIFFUSES = vec2f(0.42, 0.18);
const ADAPTED_M = vec2f(800.0, 5000.0);
// What they diffuse is mixed with the sky's blue, so it loses this share of a low sun's colour.
const CLOUD_GREYS = 0.6;
// Their sides catch this share of a sun that is on the horizon.
const CLOUD_SIDES = 0.2;

// The exposure suits rock, and would leave sunlit snow a blank white. An eye stops down for it by this
// much, and from so far that it is only a patch, by enough to leave it darker than clouds.
const SNOW_STOPS = vec2f(0.75, 0.85);
// In shade it does by up to this share of that.
const SNOW_STOPS_IN_SHADE = 0.5;
// Under a sun on the horizon it opens up, since snow is still white to it; but not under a cloud, which snow cannot outshine.
const SNOW_STOPS_AT_DUSK = vec2f(-0.7, 0.2);
const SNOW_STOPPED_DOWN_M = vec2f(5000.0, 60000.0);

struct Daylight {
    // Where nothing shades it.
    sun: vec3f,
    sun_rise: f32,
    // On level ground: all that the sky sends, and the part of that which a cloud adds.
    sky: vec3f,
    overcast: vec3f,
    // The sun as the country around has it, to bounce and scatter.
    sun_around: vec3f,
}

// `cloud` is the share of the sun that clouds hide.
fn daylight_at(altitude_m: f32, up: vec3f, cloud: f32) -> Daylight {
    let sun_rise = dot(up, frame.sun);
    let sun = sunlight(altitude_m, sun_rise);
    let diffused = mix(CLOUD_DIFFUSES.x, CLOUD_DIFFUSES.y, fade_in(ADAPTED_M * frame.relief_scale, frame.eye_altitude_m - altitude_m));
    let overcast = diffused * cloud * greyed(sun, CLOUD_GREYS) * saturate(mix(sun_rise, 1.0, CLOUD_SIDES));
    return Daylight(sun, sun_rise, sky_from_above(altitude_m, up) + overcast, overcast, sun * (1.0 - 0.8 * cloud));
}

// `lit` is 0 in a cast shadow, and `cloud` is as for `daylight_at`.
fn snow_stops(sun_rise: f32, lit: f32, cloud: f32, distance_m: f32) -> f32 {
    let glare = mix(SNOW_STOPS.x, SNOW_STOPS.y, fade_in(SNOW_STOPPED_DOWN_M, distance_m)) * mix(SNOW_STOPS_IN_SHADE, 1.0, max(lit, cloud));
    return mix(mix(SNOW_STOPS_AT_DUSK.x, SNOW_STOPS_AT_DUSK.y, cloud), glare, high_sun(sun_rise));
}

fn fresnel(straight_on: f32, cosine: f32) -> f32 {
    let rest = saturate(1.0 - cosine);
    return straight_on + (1.0 - straight_on) * rest * rest * rest * rest * rest;
}

// GGX with Smith's masking in Hammon's approximation, times the cosine of the sun.
fn sun_reflection(normal: vec3f, ray: vec3f, alpha: f32, straight_on: f32) -> f32 {
    let halfway = normalize(frame.sun - ray * 0.9999);
    let to_sun = saturate(dot(normal, frame.sun));
    let to_eye = max(-dot(normal, ray), 0.02);
    let aside = cross(normal, halfway);
    let peak = alpha / (dot(aside, aside) * (1.0 - alpha * alpha) + alpha * alpha);
    let masking = 0.5 / mix(2.0 * to_sun * to_eye, to_sun + to_eye, alpha);
    return peak * peak / PI * masking * fresnel(straight_on, dot(halfway, frame.sun)) * to_sun;
}
