// The sea, lakes and rivers: the bed seen through the water, and the sky and the sun reflected off the waves.

#import clouds/field.wgsl
#import frame/gbuffer.wgsl
#import lighting/daylight.wgsl
#import lighting/light_target.wgsl
#import lighting/sun_visibility.wgsl
#import lighting/foam.wgsl
#import materials/ice.wgsl

override MOVING = false;
override CLOUDS = false;

// Red goes first. Times the path over the clarity, it is the optical depth.
const ABSORPTION = vec3f(6.0, 1.45, 1.15);
// Against the sea, rivers and lakes are greener, calmer and murkier. Silt takes the blue out first.
const INLAND_TINT = vec3f(3.0, 1.7, 0.8);
const INLAND_MURK = vec3f(1.6, 5.0, 8.0);
// Under this range of altitude they carry silt of this colour, which comes in plumes of these octaves. Each is stirred by this share of the last's wavelength.
const SILT = vec3f(0.04, 0.058, 0.04);
const SILTED_M = vec2f(500.0, 1800.0);
const PLUME_OCTAVES = vec2u(7u, 12u);
const PLUME_STIRRING = 0.045;
// The sea's has this colour. It and the shelf's pallor fade over these depths, in clarities, which the plumes change by so many stops.
const COASTAL_SILT = vec3f(0.035, 0.095, 0.085);
const SILTED_CLARITIES = 2.5;
const SHELF_CLARITIES = 9.0;
const SHELF_PLUME_STOPS = 0.9;
const INLAND_WAVES = 0.4;
const WAVE_OCTAVES = 6u;
const RUFFLING = 1.0;
const RUFFLING_OCTAVES = 3u;
const MIRROR_STEPS = 13;
// What a cloud that the water mirrors sends, against the daylight on the ground.
const MIRRORED_CLOUD = 0.55;
// Sunlight that comes through a crest, against the colour of the deep, for each metre of its height.
const CREST_GLOW = vec3f(0.6, 0.9, 0.35);
// The share of the sun that deep water spreads into a shadow.
const SHADOW_FILL = 0.4;

struct Waves {
    normal: vec3f,
    // The mean square slope of the waves that are too small to see.
    variance: f32,
    crest: f32,
    foam: f32,
}

fn ripples(from_eye_m: vec3f, up: vec3f, flow: vec3f, octave: u32) -> vec4f {
    if MOVING {
        return carried_ripples(from_eye_m, up, flow, octave);
    }
    return hashed_macro_octave(from_eye_m, octave);
}

// `flow` is the water's velocity.
fn waves(from_eye_m: vec3f, up: vec3f, flow: vec3f, pixel_m: f32, strength: f32, octaves: u32) -> Waves {
    // Gusts roughen the water in patches, and waves lie in rows across the wind.
    let gusts = exp2(0.22 * hashed_macro_octave(from_eye_m, WAVE_OCTAVES + 1u).w * macro_weight(WAVE_OCTAVES + 1u, pixel_m));
    var found = Waves(up, 2e-4, 0.0, 0.0);
    var slope = vec3f();
    for (var octave = 0u; octave < octaves; octave++) {
        let steepness = 0.021 * strength * frame.sea.waves * gusts * saturate(1.9 - 0.36 * f32(octave));
        let weight = macro_weight(octave, pixel_m);
        let wave = ripples(from_eye_m, up, flow, octave) * weight;
        slope += wave.xyz * vec3f(1.0, 0.5, 1.0) * steepness;
        found.variance += 14.0 * steepness * steepness * (1.0 - weight * weight);
        found.crest += wave.w * 0.4;
    }
    found.normal = normalize(up - along_ground(slope, up));
    return found;
}

// The open sea's, when it moves.
fn sea_waves(seen: GBufferSample, from_eye_m: vec3f, up: vec3f, pixel_m: f32) -> Waves {
    let swell = swell_at(from_eye_m, up, WAVE_TRAINS, wave_groups(from_eye_m), pixel_m);
    // Wind ruffles them, which also hides that the trains are few.
    let ruffled = waves(from_eye_m - up * swell.height_m, up, vec3f(), pixel_m, RUFFLING, RUFFLING_OCTAVES);
    return Waves(normalize(ruffled.normal - swell.slope), ruffled.variance + swell.variance, swell.height_m, sea_foam(seen, from_eye_m, up, swell, pixel_m));
}

// The terrain that a reflected ray meets, if it is in the picture, and how surely (w).
fn mirrored_terrain(from_eye_m: vec3f, mirrored: vec3f) -> vec4f {
    let start_m = frame.view_from_planet * from_eye_m;
    var step_m = frame.view_from_planet * mirrored * length(from_eye_m) * 0.008;
    for (var step = 0; step < MIRROR_STEPS; step++) {
        let at_m = start_m + step_m;
        let at = (at_m.xy / max(at_m.z, 1e-6) * frame.focal_px + frame.shift_px) / vec2f(frame.size);
        let margin = 0.5 - max(abs(at.x), abs(at.y));
        let pixel = inside(vec2i((clamp(at, vec2f(-1.0), vec2f(1.0)) + 0.5) * vec2f(frame.size)));
        let behind_m = length(at_m) - distance_at_m(pixel);
        if behind_m > 0.0 && behind_m < 1.2 * length(step_m) && margin >= 0.0 {
            return vec4f(textureLoad(light_in, pixel, 0).rgb, saturate((0.5 + at.y) * 12.0));
        }
        step_m *= 1.7;
    }
    return vec4f();
}

// The share of the light that gets through so much water.
fn clearness(path_m: vec3f) -> vec3f {
    return exp(-ABSORPTION * path_m / frame.sea.clarity_m);
}

// With an RMS of about 1. Each octave is carried along the contours of the last, as currents draw out what floats in them.
fn plumes(from_eye_m: vec3f, pixel_m: f32) -> f32 {
    var at_m = from_eye_m;
    var sum = 0.0;
    var share = 0.7;
    for (var octave = PLUME_OCTAVES.y; octave >= PLUME_OCTAVES.x && macro_weight(octave, pixel_m) > 0.0; octave--) {
        let own = macro_octave(at_m, octave) * macro_weight(octave, pixel_m);
        at_m += own.yzx * PLUME_STIRRING * macro_wavelength_m(octave);
        sum += share * own.w;
        share *= 0.74;
    }
    return sum;
}

fn inland_colour(from_eye_m: vec3f, level_m: f32, pixel_m: f32) -> vec3f {
    let silted = saturate(0.65 + 0.3 * plumes(from_eye_m, pixel_m)) * fade_out(SILTED_M * frame.relief_scale, level_m);
    return mix(frame.sea.colour * INLAND_TINT, SILT, silted);
}

// Shelves stay paler than the deep long after their bed is lost, and are silted in plumes.
fn sea_colour(from_eye_m: vec3f, depth_m: f32, pixel_m: f32) -> vec3f {
    var clarities = depth_m / frame.sea.clarity_m;
    var silted = 0.0;
    if frame.sea.has_rivers == 1u {
        let stirred = plumes(from_eye_m, pixel_m);
        clarities *= exp2(-SHELF_PLUME_STOPS * stirred);
        silted = exp(-clarities / SILTED_CLARITIES) * smoothstep(-0.5, 2.2, stirred);
    }
    return mix(frame.sea.colour * mix(vec3f(0.8), vec3f(1.6, 3.4, 1.7), exp(-clarities / SHELF_CLARITIES)), COASTAL_SILT, silted);
}

fn from_above(seen: GBufferSample, bed: vec3f, visibility: SunVisibility) -> vec3f {
    let from_eye_m = seen.ray * seen.water_m;
    let up = vertical_at(from_eye_m).up;
    let sun_rise = dot(up, frame.sun);
    let level_m = select(0.0, seen.altitude_m + seen.water_depth_m, seen.is_inland);
    let around = daylight_at(level_m, up, visibility.cloud);
    let sun = around.sun * frame.exposure * visibility.sun;
    let daylight = (sun * saturate(sun_rise) + around.sky * frame.exposure) / PI;
    let pixel_m = pixel_size_m(seen.ray, seen.water_m, up);
    var surface = Waves();
    if MOVING && !seen.is_inland {
        surface = sea_waves(seen, from_eye_m, up, pixel_m);
    } else {
        surface = waves(from_eye_m, up, seen.flow, pixel_m, select(1.0, INLAND_WAVES, seen.is_inland) * (1.0 + f32(MOVING) * length(seen.flow)), WAVE_OCTAVES);
        surface.foam = f32(MOVING) * river_foam(seen, surface.crest, pixel_m);
    }

    // Refraction bends even a grazing ray steeply down, so the path is a few times the depth.
    let depth_m = select(1e4 * frame.sea.clarity_m, max(seen.water_depth_m, 0.0), seen.found);
    let steepness = saturate(-dot(seen.ray, up));
    let path_m = depth_m * (1.0 + inverseSqrt(0.44 + 0.56 * steepness * steepness));
    var colour = vec3f();
    if seen.is_inland {
        colour = inland_colour(from_eye_m, level_m, pixel_m);
    } else {
        colour = sea_colour(from_eye_m, depth_m, pixel_m);
    }
    let glow = CREST_GLOW * max(surface.crest, 0.0) * f32(MOVING && !seen.is_inland) / frame.cliff_scale;
    let spread = f32(MOVING) * SHADOW_FILL * around.sun * frame.exposure * saturate(sun_rise) * (1.0 - visibility.sun) * (1.0 - visibility.cloud) * (1.0 - 0.5 * visibility.behind_land) / PI;
    let water = mix(colour * (1.0 + glow) * (daylight + spread), bed, clearness(path_m * select(vec3f(1.0), INLAND_MURK, seen.is_inland)));

    // At a grazing angle only the waves' near faces show, and they lean toward the eye.
    let normal = normalize(surface.normal - along_ground(seen.ray, up) * sqrt(surface.variance) * (1.0 - steepness));
    let mirrored = reflect(seen.ray, normal);
    var sky = through_atmosphere(Ray(level_m, max(dot(mirrored, up), 0.01), sun_rise, min(dot(mirrored, frame.sun), 0.9)), NO_TERRAIN_M, 6.0).scattered;
    if CLOUDS {
        let cloud = clouded(from_eye_m, mirrored, max(pixel_m, 2000.0 * sqrt(surface.variance) * frame.relief_scale)) * smoothstep(0.0, 0.15, dot(mirrored, up));
        sky = mix(sky, MIRRORED_CLOUD * (0.5 * around.sun * saturate(sun_rise + 0.2) + around.sky) / PI, cloud);
    }
    let reflected = fresnel(0.02, max(-dot(seen.ray, normal), 0.03));
    let glint = sun * sun_reflection(surface.normal, seen.ray, sqrt(surface.variance), 0.02);
    let terrain = mirrored_terrain(from_eye_m, normalize(along_ground(seen.ray, up) + up * max(mix(steepness, dot(mirrored, up), 0.5), 0.0)));
    let light = mix(water, mix(sky * frame.exposure, terrain.rgb, 0.8 * terrain.a), reflected) + glint;

    let shallows = depth_m / frame.cliff_scale;
    let surf = saturate(1.0 - shallows / 0.9) * (0.55 + 0.45 * sin(shallows * 14.0 + surface.crest)) + 0.25 * surface.crest;
    let still_foam = f32(!seen.is_inland) * smoothstep(0.45, 0.95, surf) * saturate(1.0 - shallows) * min(frame.sea.waves, 1.0) * macro_weight(4u, seen.water_m / frame.focal_px);
    let foam = select(still_foam, surface.foam, MOVING);
    let ice = ice_at(from_eye_m, up, level_m, seen.is_inland, pixel_m);
    // The last few centimetres fade out, which leaves no hard line along the shore.
    return mix(bed, mix(mix(light, 0.75 * daylight, 0.8 * foam), ice.rgb * daylight * exp2(-snow_stops(sun_rise, 1.0, visibility.cloud, seen.water_m)), ice.a), smoothstep(0.0, 0.04, shallows) * seen.water_cover);
}

fn from_below(seen: GBufferSample, behind: vec3f) -> vec3f {
    let daylight = sunlight(0.0, dot(frame.eye_up, frame.sun)) * saturate(dot(frame.eye_up, frame.sun)) + sky_from_above(0.0, frame.eye_up);
    // Light fades with depth, but never so far that a diver is lost.
    let dimmed = mix(vec3f(0.1, 0.3, 0.4), vec3f(1.0), clearness(vec3f(-0.3 * frame.eye_altitude_m)));
    let window = daylight * frame.exposure / PI * smoothstep(0.5, 0.75, dot(seen.ray, frame.eye_up));
    let murk = 3.0 * frame.sea.colour * daylight * frame.exposure / PI;
    return dimmed * mix(murk, select(behind, murk + window, seen.water_m < seen.distance_m), clearness(vec3f(0.3 * nearest_m(seen))));
}

// With the sea where its waves have put it. Ice holds it flat.
fn under_waves(flat: GBufferSample) -> GBufferSample {
    var seen = flat;
    if frame.sea.submerged == 0u && may_meet_waves(flat.ray, flat.distance_m) && has_sea_at(vec3f()) && !(flat.is_inland && flat.water_depth_m > 0.0) {
        let calmed = ice_at(vec3f(), frame.eye_up, 0.0, false, 1e4).a;
        let waves_m = distance_to_waves_m(flat.ray, flat.water_m, 1.0 - calmed);
        if waves_m != flat.water_m {
            seen.water_m = select(NO_TERRAIN_M, waves_m, waves_m < flat.distance_m);
            seen.water_depth_m = frame.eye_altitude_m + vertical_at(flat.ray * waves_m).climb_m - flat.altitude_m;
            seen.is_inland = false;
            seen.water_cover = 1.0;
        }
    }
    return seen;
}

@compute @workgroup_size(8, 8)
fn sea(@builtin(global_invocation_id) thread: vec3u) {
    if any(thread.xy >= frame.size) {
        return;
    }
    var seen = gbuffer_at(thread.xy);
    if MOVING {
        seen = under_waves(seen);
    }
    var light = textureLoad(light_in, thread.xy, 0).rgb;
    if frame.sea.submerged == 1u {
        light = from_below(seen, light);
    } else if seen.water_m < seen.distance_m {
        light = from_above(seen, light, sun_visibility_at(thread.xy));
    }
    store_light(thread.xy, light);
}
