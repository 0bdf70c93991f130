// The atmosphere, after Sebastien Hillaire, "A Scalable and Production Ready Sky and Atmosphere
// Rendering Technique" (2020). The sun's irradiance above it is 1.
//
// A "rise" is the sine of a direction's angle over the horizontal. The air goes on below the
// planet's radius, down to `floor_m`, since the ground does.

#import frame/frame.wgsl

var table_sampler: sampler;
var optical_depths: texture_2d<f32>;
var multiple_scattering: texture_2d<f32>;

// Half the angle that the sun's disc takes up.
const SUN_RADIUS = 0.00467;

// Far brighter than real starlight, so that the night side can be flown over.
const NIGHT_LIGHT = vec3f(0.55e-4, 1.0e-4, 2.1e-4);
// Scattered light is stored this much brighter, or twilight would fall through 16 bits.
const TABLE_GAIN = 1024.0;

// Per metre.
struct Medium {
    rayleigh: vec3f,
    mie: vec3f,
    extinction: vec3f,
}

fn medium_at(altitude_m: f32) -> Medium {
    let atmosphere = frame.atmosphere;
    let rayleigh = atmosphere.rayleigh_scattering * exp(-max(altitude_m, atmosphere.floor_m) / atmosphere.rayleigh_height_m);
    let mie = atmosphere.mie_extinction * exp(-max(altitude_m, 0.0) / atmosphere.mie_height_m);
    let ozone = atmosphere.ozone_absorption * saturate(1.0 - abs(altitude_m - atmosphere.ozone_middle_m) / atmosphere.ozone_reach_m);
    return Medium(rayleigh, mie * atmosphere.mie_albedo, rayleigh + mie + ozone);
}

// The altitude (x) and the radius (y) at a distance along a ray.
fn altitude_along_m(altitude_m: f32, rise: f32, along_m: f32) -> vec2f {
    let start_m = frame.radius_m + altitude_m;
    let gain = along_m * (along_m + 2.0 * start_m * rise);
    let radius_m = sqrt(max(start_m * start_m + gain, 1e-6));
    return vec2f(altitude_m + gain / (radius_m + start_m), radius_m);
}

// The distance to the horizon of the sphere at `shell_m`.
fn horizon_m(altitude_m: f32, shell_m: f32) -> f32 {
    return sqrt(max(altitude_m - shell_m, 0.0) * (2.0 * frame.radius_m + altitude_m + shell_m));
}

// `at` runs from 0 to 1 between the middles of the outermost texels.
fn read_table(table: texture_2d<f32>, at: vec2f) -> vec3f {
    let size = vec2f(textureDimensions(table));
    return textureSampleLevel(table, table_sampler, (saturate(at) * (size - 1.0) + 0.5) / size, 0.0).rgb;
}

// From a point out to space. The table is laid out as in Bruneton and Neyret, "Precomputed
// Atmospheric Scattering" (2008).
fn transmittance(altitude_m: f32, rise: f32) -> vec3f {
    let atmosphere = frame.atmosphere;
    let from_m = clamp(altitude_m, atmosphere.floor_m, atmosphere.top_m);
    let near_m = horizon_m(from_m, atmosphere.floor_m);
    let far_m = horizon_m(atmosphere.top_m, atmosphere.floor_m);
    let least_m = atmosphere.top_m - from_m;
    let out_m = sphere_crossings_m(from_m, rise, atmosphere.top_m).y;
    return exp(-read_table(optical_depths, vec2f((out_m - least_m) / (near_m + far_m - least_m), near_m / far_m)));
}

// The sun's irradiance: dimmed by the air, and cut off by the planet at night.
fn sunlight(altitude_m: f32, sun_rise: f32) -> vec3f {
    let horizon = -horizon_m(altitude_m, 0.0) / (frame.radius_m + altitude_m);
    return transmittance(altitude_m, sun_rise) * smoothstep(-SUN_RADIUS, SUN_RADIUS, sun_rise - horizon);
}

// Where the tables of scattered light keep an altitude and a sun. Most texels go to twilight.
fn scattering_place(altitude_m: f32, sun_rise: f32) -> vec2f {
    return vec2f(0.5 + 0.5 * sign(sun_rise) * sqrt(abs(sun_rise)), sqrt(saturate(altitude_m / frame.atmosphere.top_m)));
}

// The inverse: the sun's rise (x) and the altitude (y).
fn scattering_case(at: vec2f) -> vec2f {
    let root = 2.0 * at.x - 1.0;
    return vec2f(root * abs(root), at.y * at.y * frame.atmosphere.top_m);
}

// Cornette and Shanks's phase function. Dust scatters the colours that it absorbs more narrowly,
// which turns a Martian sunset blue.
fn mie_phase(cosine: f32) -> vec3f {
    let g = mix(vec3f(0.86), vec3f(0.68), frame.atmosphere.mie_albedo);
    let spread = 1.0 + g * g - 2.0 * g * cosine;
    return 3.0 / (8.0 * PI) * (1.0 - g * g) * (1.0 + cosine * cosine) / ((2.0 + g * g) * spread * sqrt(spread));
}

struct Ray {
    altitude_m: f32,
    rise: f32,
    // The sun's rise at the start, and the cosine between the ray and the sun.
    sun_rise: f32,
    sun_cosine: f32,
}

// One step of a march.
struct Stretch {
    altitude_m: f32,
    sun_rise: f32,
    length_m: f32,
}

// Steps crowd toward the ray's lowest point, where the air is thickest.
struct March {
    lowest_m: f32,
    // Signed square roots of the distance from that point.
    first: f32,
    last: f32,
    step: f32,
    count: u32,
}

// A short ray takes fewer steps. The last is then a part of one, so no ring shows between counts.
fn plan_march(ray: Ray, distance_m: f32, most_steps: f32) -> March {
    let span_m = clamp(sphere_crossings_m(ray.altitude_m, ray.rise, frame.atmosphere.top_m), vec2f(), vec2f(distance_m));
    let lowest_m = clamp(-ray.rise * (frame.radius_m + ray.altitude_m), span_m.x, span_m.y);
    let roots = sqrt(vec2f(lowest_m - span_m.x, span_m.y - lowest_m));
    let whole = roots.x + roots.y;
    let steps = clamp(most_steps * whole * inverseSqrt(2.0 * frame.atmosphere.top_m), 1.0, most_steps);
    return March(lowest_m, -roots.x, roots.y, whole / steps, select(0u, u32(ceil(steps)), whole > 0.0));
}

fn stretch(ray: Ray, march: March, index: u32) -> Stretch {
    let roots = min(march.first + (f32(index) + vec2f(0.0, 1.0)) * march.step, vec2f(march.last));
    let ends_m = roots * abs(roots);
    let along_m = march.lowest_m + 0.5 * (ends_m.x + ends_m.y);
    let at_m = altitude_along_m(ray.altitude_m, ray.rise, along_m);
    let sun_rise = ((frame.radius_m + ray.altitude_m) * ray.sun_rise + along_m * ray.sun_cosine) / at_m.y;
    return Stretch(at_m.x, sun_rise, ends_m.y - ends_m.x);
}

// The length of a stretch that counts, given that its near part hides its far part.
fn effective_length_m(extinction: vec3f, length_m: f32) -> vec3f {
    let depth = extinction * length_m;
    return length_m * select((1.0 - exp(-depth)) / max(depth, vec3f(1e-9)), 1.0 - 0.5 * depth, depth < vec3f(0.01));
}

struct Passage {
    transmittance: vec3f,
    scattered: vec3f,
    // The part of that which came straight from the sun.
    once: vec3f,
}

// What the air takes from a ray and adds to it.
fn through_atmosphere(ray: Ray, distance_m: f32, most_steps: f32) -> Passage {
    let rayleigh_phase = 3.0 / (16.0 * PI) * (1.0 + ray.sun_cosine * ray.sun_cosine);
    let forward = mie_phase(ray.sun_cosine);
    let march = plan_march(ray, distance_m, most_steps);
    var passage = Passage(vec3f(1.0), vec3f(), vec3f());
    for (var index = 0u; index < march.count; index++) {
        let at = stretch(ray, march, index);
        let medium = medium_at(at.altitude_m);
        let once = sunlight(at.altitude_m, at.sun_rise) * (medium.rayleigh * rayleigh_phase + medium.mie * forward);
        let again = read_table(multiple_scattering, scattering_place(at.altitude_m, at.sun_rise)) * (medium.rayleigh + medium.mie);
        let seen_m = passage.transmittance * effective_length_m(medium.extinction, at.length_m);
        passage.scattered += seen_m * (once + again / TABLE_GAIN);
        passage.once += seen_m * once;
        passage.transmittance *= exp(-medium.extinction * at.length_m);
    }
    return passage;
}

// The share of the air's effect that is kept on what a ray meets. It is under 1 only looking down from high above.
fn veil_share(ray: vec3f, up: vec3f) -> f32 {
    return mix(1.0, frame.veil, smoothstep(0.0, 0.4, -dot(ray, up)) * smoothstep(0.05, 0.6, frame.eye_altitude_m / frame.atmosphere.top_m));
}

// From 0 for a sun on the horizon to 1 for one at 39 degrees. An eye adapts to shade by it.
fn high_sun(sun_rise: f32) -> f32 {
    return saturate(1.6 * sun_rise);
}

// Air that clouds keep a share of the sun from is dimmer and greyer, and has no glow around the sun.
fn under_clouds(clear: Passage, shaded: f32) -> Passage {
    let diffuse = clear.scattered - 0.6 * clear.once;
    return Passage(clear.transmittance, mix(clear.scattered, greyed(diffuse, 0.5), shaded), clear.once);
}
