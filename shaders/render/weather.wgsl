// Makes the weather map: how cloudy each place is, how tall its clouds are, and the height of the country under them.
//
// Noise is wound around cyclones, which draws it out into their fronts and swirls.

#import clouds/map.wgsl
#import common/face_grid.wgsl
#import common/noise.wgsl
#import frame/frame.wgsl

var weather: texture_storage_2d<rgba16float, write>;
var<storage, read> country: array<vec2f>;

const CYCLONES = 22u;
// Their range of latitude as a sine, of radius in radians, and the turn at their centres.
const CYCLONE_LATITUDES = vec2f(0.42, 0.9);
const CYCLONE_RADII = vec2f(0.09, 0.2);
const CYCLONE_TURN_RAD = 5.0;
const CYCLONE_CLOUD = 1.3;
// The westerlies shear the pattern by this many radians of longitude, from the equator to a pole.
const SHEAR_RAD = 1.1;
// Cells of the coarsest noise in a radius, and what each octave keeps of the last.
const SYSTEMS_IN_RADIUS = 3.4;
const WEATHER_OCTAVES = 6u;
const WEATHER_GAIN = 0.66;
const WEATHER_RMS = 1.7;
// Air rises at the equator and on the storm tracks, and sinks between them.
const BELT_CLOUD = 0.55;
const DESERT_CLEARING = 1.2;

fn turned_about(v: vec3f, axis: vec3f, angle: f32) -> vec3f {
    return mix(axis * dot(v, axis), v, cos(angle)) + cross(axis, v) * sin(angle);
}

// Its height in metres (x), and its dryness from 0 to 1 (y).
fn country_at(direction: vec3f) -> vec2f {
    let size = abs(direction);
    let axis = select(select(2u, 1u, size.y >= size.z), 0u, size.x >= max(size.y, size.z));
    let outward = dot(direction, unit_axis(axis));
    let along = vec2f(dot(direction, unit_axis((axis + 1u) % 3u)), dot(direction, unit_axis((axis + 2u) % 3u))) / abs(outward);
    let at = clamp((0.5 + 0.5 * select(along, along.yx, outward < 0.0)) * GROUND_SAMPLES - 0.5, vec2f(), vec2f(GROUND_SAMPLES - 1.001));
    let first = ((2u * axis + u32(outward < 0.0)) * GROUND_SAMPLES + u32(at.y)) * GROUND_SAMPLES + u32(at.x);
    let next = first + GROUND_SAMPLES;
    return mix(mix(country[first], country[first + 1u], fract(at.x)), mix(country[next], country[next + 1u], fract(at.x)), fract(at.y));
}

@compute @workgroup_size(8, 8)
fn fill_weather(@builtin(global_invocation_id) thread: vec3u) {
    let side = f32(textureDimensions(weather).x);
    let up = weather_direction(2.0 * vec2f(thread.xy) / (side - 1.0) - 1.0);
    var at = up;
    var cloud = BELT_CLOUD * cos(6.2 * asin(clamp(up.z, -1.0, 1.0)));
    for (var index = 0u; index < CYCLONES; index++) {
        let random = random4(frame.seed * 0x9e3779b9u + index);
        let north = select(-1.0, 1.0, index % 2u == 0u);
        let sine = mix(CYCLONE_LATITUDES.x, CYCLONE_LATITUDES.y, random.x);
        let longitude = TAU * (f32(index) + 1.6 * random.y) / f32(CYCLONES);
        let centre = vec3f(vec2f(cos(longitude), sin(longitude)) * sqrt(1.0 - sine * sine), north * sine);
        let out = distance(up, centre) / mix(CYCLONE_RADII.x, CYCLONE_RADII.y, random.z);
        let strength = 0.3 + 0.7 * random.w;
        at = turned_about(at, centre, -north * CYCLONE_TURN_RAD * strength * exp(-1.5 * out));
        cloud += CYCLONE_CLOUD * strength * exp(-out * out);
    }
    at = turned_about(at, vec3f(0.0, 0.0, 1.0), -SHEAR_RAD * at.z * at.z) * vec3f(1.0, 1.0, 1.5);

    var cells = SYSTEMS_IN_RADIUS;
    var amplitude = WEATHER_RMS * sqrt(1.0 - WEATHER_GAIN * WEATHER_GAIN);
    var tallness = 0.0;
    for (var octave = 0u; octave < WEATHER_OCTAVES; octave++) {
        let own = noise_with_gradient(Octave(fixed_from_f32(at * cells + 500.0), 1024u, frame.seed + octave * 0x85ebca6bu));
        cloud += amplitude * own.w * saturate(side / (cells * 6.0) - 1.0);
        tallness += amplitude * 0.2 * own.x * f32(octave < 3u);
        // Each octave stirs the finer ones, without gathering or thinning them.
        at += cross(own.xyz, up) * 0.05 / cells;
        cells *= 2.1;
        amplitude *= WEATHER_GAIN;
    }
    let ground = country_at(up);
    textureStore(weather, thread.xy, vec4f(cloud - DESERT_CLEARING * ground.y, saturate(0.5 + 0.3 * tallness), 1e-3 * ground.x, 0.0));
}
