// Marches each pixel's ray through the clouds. It stores how much of the sun and of the sky they send to the eye,
// how much they let through, and how far away they are. `cloud_blend.wgsl` gives that its colour.

#import clouds/at_eye.wgsl
#import clouds/blocks.wgsl
#import clouds/cirrus.wgsl
#import clouds/tops.wgsl
#import clouds/within.wgsl
#import common/dither.wgsl

var marched_clouds: texture_storage_2d<rgba16float, write>;
var<storage, read_write> clouds_at_eye: CloudsAtEye;

// Steps inside clouds, and all steps.
override LIT_STEPS = 28u;
override MOST_STEPS = 110u;

// Per metre, where the field is over this.
const EXTINCTION = 0.028;
const DENSE_FIELD = 0.55;
// To the sun's light, each unit of the field past that adds this much. Without it, an overcast is one flat grey.
const CORE_DENSITY = 0.7;
// A pouch that hangs from a cloud's base is darker by this many stops for each unit of its billows and wisps.
const POUCH_STOPS = 0.6;
// Shreds have this much of the density, and this share of that where an edge is crisp, or they would be popcorn.
const SHREDS_DENSITY = 0.12;
const HIGH_SHREDS = 0.3;
// Over this range of its height a cloud is rising air, with a crisp edge: it is dense from this field, and by this many times.
const CRISP_HEIGHT = vec2f(0.1, 0.35);
const CRISP_FIELD = 0.2;
const CRISP_DENSITY = 1.6;
// Within this range of distance that edge would still be a blur, so it is this many times as dense, and the square of that as thin.
const CLOSE_M = vec2f(2500.0, 9000.0);
const CLOSE_SHARPENING = 1.7;
// And this many times that again, within this range.
const CLOSEST_M = vec2f(500.0, 3000.0);
const CLOSEST_SHARPENING = 1.4;
// A step is this long, or this share of the distance. In clear air it is longer by this much for each unit that the field lacks.
const LEAST_STEP_M = 32.0;
const STEP_SHARE = 0.005;
const CLEAR_STEP_M = 210.0;
// Over this range of distance into the layer, and of a pixel's size, the march gives way to a flat sheet.
const MARCHED_M = vec2f(45000.0, 80000.0);
const MARCHED_PIXEL_M = vec2f(450.0, 1000.0);
// Over this range of the field the sheet goes from clear, through a veil, to opaque.
const SHEET_FIELD = vec2f(-0.65, 1.0);
// Skirts thicken over this range of the field, to this opacity. Their own noise adds this much to it, and they send on this share of the sun.
const SKIRTS_FIELD = vec2f(-1.7, 0.9);
const SKIRTS_OPACITY = 0.5;
const SKIRTS_TORN = 0.3;
const SKIRTS_LIT = 0.15;
// From high up, a cloud's rim has this much of the density, and its body all of it from this field on.
const RIM_DENSITY = 0.25;
const RIM_FIELD = 1.1;
// Taps toward the sun start this far out, and each is this many times as far as the last.
const FIRST_SUN_TAP_M = 45.0;
const SUN_TAP_GROWTH = 3.2;
const SUN_TAPS = 4;
// Little cloud lies under a point near the base to send light back up, so it has this much of the brightness of one at this share of the greatest height.
const LOW_BRIGHTNESS = 0.6;
const BRIGHT_HEIGHT = 0.4;
// The share of the sky that a base gets: its underside, and its rim, which is what an eye above it sees.
const BASE_SKY = vec2f(0.45, 1.3);
// A ray that falls through a cloud's top does so by no more than this share of its thickness at a step.
const DECK_STEP = 0.05;
const OPAQUE = 0.02;

// Light is a share of the sun's irradiance and of the sky's.
struct CloudLight {
    sun: f32,
    sky: f32,
    transmittance: f32,
    // Times the opacity.
    distance_m: f32,
}

// Henyey and Greenstein's, times 4 pi.
fn cloud_phase(cosine: f32, g: f32) -> f32 {
    let spread = 1.0 + g * g - 2.0 * g * cosine;
    return (1.0 - g * g) / (spread * sqrt(spread));
}

// What a droplet behind an optical depth sends to the eye. The beam itself gives the silver lining. Light that has
// been scattered a few times goes deeper, and diffused light falls off only as the inverse of the depth.
fn scattered_sun(depth: f32, cosine: f32) -> f32 {
    return 0.045 * cloud_phase(cosine, 0.75) * exp(-depth) + 0.15 * cloud_phase(cosine, 0.15) * exp(-0.3 * depth) + 0.115 / (1.0 + 0.16 * depth);
}

// Low clouds are thin too.
fn extinction_per_m(field: f32, sky: Sky) -> f32 {
    let tallness = sky.thickness_m / frame.clouds.thickness_m;
    return EXTINCTION / frame.relief_scale * saturate(field / DENSE_FIELD) * min(2.0 * tallness * tallness, 1.0);
}

fn depth_toward_sun(from_eye_m: vec3f, sky: Sky, over_base_m: f32, sun_rise: f32, parting: f32, pixel_m: f32) -> f32 {
    var depth = 0.0;
    var out_m = FIRST_SUN_TAP_M * frame.relief_scale;
    for (var tap = 0; tap < SUN_TAPS; tap++) {
        let at_m = drifted_m(from_eye_m + frame.sun * out_m);
        var field = cloud_shape(at_m, sky, over_base_m + sun_rise * out_m, pixel_m);
        if parting > 0.0 {
            field -= parting * parting_share(from_eye_m + frame.sun * out_m);
        }
        if tap < 2 {
            field += cloud_billows(at_m, sky, pixel_m);
        }
        depth += extinction_per_m(field, sky) * (1.0 + CORE_DENSITY * max(field - DENSE_FIELD, 0.0)) * out_m * select(1.1, 1.8, tap == 0);
        out_m *= SUN_TAP_GROWTH;
    }
    return depth;
}

// A ray's way through the layer, whose base is taken to be straight along it.
struct Crossing {
    ray: vec3f,
    span_m: vec2f,
    bases_m: vec2f,
}

fn marched(crossing: Crossing, jitter: f32) -> CloudLight {
    var light = CloudLight(0.0, 0.0, 1.0, 0.0);
    let cosine = dot(crossing.ray, frame.sun);
    let start_m = crossing.span_m.x;
    let end_m = min(crossing.span_m.y, start_m + MARCHED_M.y * frame.relief_scale);
    var along_m = start_m;
    var steps = 0u;
    var step_m = 0.0;
    var is_redrawn = false;
    // The last point that was lit: its distance, and the field there.
    var before = vec2f(start_m, -1.0);
    let from_high = seen_from_high();
    let parting = parting_at_eye();
    let base_sky = mix(BASE_SKY.x, BASE_SKY.y, saturate((frame.eye_altitude_m - crossing.bases_m.x) / (0.2 * frame.clouds.thickness_m)));
    for (var lit = 0u; lit < LIT_STEPS && along_m < end_m && steps < MOST_STEPS && light.transmittance > OPAQUE; lit++) {
        // First to the next point that may be cloud, so that neighbours light their points together.
        var sky = Sky();
        var bulk = -9.0;
        var shape = -9.0;
        var at_m = vec3f();
        var over_base_m = 0.0;
        var pixel_m = 0.0;
        let steps_before = steps;
        loop {
            pixel_m = along_m / frame.focal_px;
            let share = (along_m - start_m) / (crossing.span_m.y - start_m);
            // Later steps are longer, so that a ray does not run out of them in a thin veil.
            step_m = max(LEAST_STEP_M * frame.relief_scale, min(STEP_SHARE * along_m, (end_m - start_m) / 24.0)) * (1.0 + 4.0 * f32(lit * lit) / f32(LIT_STEPS * LIT_STEPS));
            at_m = crossing.ray * min(along_m + select(jitter, fract(2.0 * jitter), is_redrawn) * step_m, end_m);
            over_base_m = frame.eye_altitude_m + vertical_at(at_m).climb_m - mix(crossing.bases_m.x, crossing.bases_m.y, share);
            sky = sky_at(at_m, pixel_m);
            let parted = parting_share(at_m);
            sky.lumps += PARTING_LUMPS * parting * parted * (1.0 - parted);
            bulk = cloud_shape(drifted_m(at_m), sky, over_base_m, pixel_m) - parting * parted;
            shape = bulk + cloud_billows(drifted_m(at_m), sky, pixel_m);
            // The profile is steep, so under and over the layer the field overstates how far the clouds are.
            let lacking = clamp(-shape - 2.0 * WISPS_RMS, 0.0, 1.0 + max(-sky.cloudiness, 0.0));
            let is_under = over_base_m < BASE_ROUNDING * sky.thickness_m && sky.cloudiness > -2.0;
            let stride_m = step_m * (1.0 + lacking * select(min(CLEAR_STEP_M * frame.relief_scale / step_m + 1.5, 7.0), 0.5, is_under && abs(dot(crossing.ray, frame.eye_up)) > 0.15));
            // A deck's top is sharp, so a stride that went through it would show as terraces.
            let per_fall = 1.0 / max(-dot(crossing.ray, frame.eye_up), 1e-3);
            let to_top_m = (over_base_m - sky.thickness_m) * per_fall;
            step_m = select(min(stride_m, max(min(step_m, DECK_STEP * sky.thickness_m * per_fall), lacking * sky.thickness_m * per_fall / (2.0 * TOP_LOSS))), to_top_m + (0.05 + jitter) * step_m, to_top_m > 0.0 && to_top_m < stride_m);
            along_m += step_m;
            steps++;
            if lacking == 0.0 || along_m >= end_m || steps >= MOST_STEPS {
                break;
            }
        }
        // Strides close in on a cloud from wherever they start. Without another jitter, the steps inside it would show as contours.
        is_redrawn = is_redrawn != (steps > steps_before + 1u);
        let detailed = shape + cloud_wisps(drifted_m(at_m), sky, bulk, pixel_m);
        let height = saturate(over_base_m / sky.thickness_m);
        let crisp = fade_in(CRISP_HEIGHT, height) * (1.0 - from_high);
        let body = fade_in(SHREDS_FIELD, bulk);
        let sharpened = mix(1.0, CLOSE_SHARPENING, body * crisp * fade_out(CLOSE_M * frame.relief_scale, along_m)) * mix(1.0, CLOSEST_SHARPENING, body * crisp * fade_out(CLOSEST_M * frame.relief_scale, along_m));
        let field = detailed * mix(SHREDS_DENSITY * mix(1.0, HIGH_SHREDS, crisp), 1.0, body) * mix(1.0, DENSE_FIELD / CRISP_FIELD, crisp) * sharpened * sharpened * mix(1.0, RIM_DENSITY, from_high * saturate(1.0 - (bulk + profile_loss(max(height, BASE_ROUNDING))) / RIM_FIELD));
        let near = fade_out(MARCHED_M * frame.relief_scale, along_m - start_m);
        let opacity = (1.0 - exp(-extinction_per_m(field, sky) * mix(1.0, CRISP_DENSITY, crisp) * sharpened * min(step_m, end_m + step_m - along_m))) * near * light.transmittance;
        if opacity > 0.0 {
            let pouched = opacity * deck_reflectance(sky) * exp2(-POUCH_STOPS * (detailed - bulk) * saturate(1.0 - 4.0 * height));
            var stops = fade_in(CRISP_HEIGHT, height) * lump_stops(at_m, sky, bulk, vec2f(shape - bulk, detailed - shape), pixel_m);
            if crisp > 0.0 && along_m < CURDS_END_M.y * frame.relief_scale {
                // Where the field passed 0, since a step is longer than a curd.
                let entered_m = mix(before.x, length(at_m), saturate(-before.y / (detailed - before.y + 1e-6)));
                stops += crisp * curd_stops(crossing.ray * max(entered_m, length(at_m) - 2.0 * step_m), pixel_m);
            }
            if from_high > 0.0 {
                stops = mix(stops, 0.25 * sky.lumps * (stops + 0.8) + swell_stops(at_m, sky, pixel_m) + cell_stops(drifted_m(at_m), sky, pixel_m), from_high);
            }
            light.sun += pouched * exp2(stops) * mix(LOW_BRIGHTNESS, 1.0, saturate(over_base_m / (BRIGHT_HEIGHT * frame.clouds.thickness_m))) * scattered_sun(depth_toward_sun(at_m, sky, over_base_m, dot(vertical_at(at_m).up, frame.sun), parting, pixel_m), cosine);
            light.sky += pouched * exp2(0.25 * stops) * mix(base_sky, 1.0, sqrt(height)) * (1.0 + 1.5 * crisp) / PI;
            light.distance_m += opacity * length(at_m);
            light.transmittance -= opacity;
        }
        before = select(vec2f(length(at_m), detailed), before, before.y < 0.0 && detailed > 0.0 && light.transmittance < 0.5);
    }
    return light;
}

// Of a pixel on a level layer, which a ray meets at this sine.
fn pixel_on_layer_m(distance_m: f32, steepness: f32) -> f32 {
    return distance_m / frame.focal_px * inverseSqrt(max(abs(steepness), 0.02));
}

// Clouds too far to march, as a sheet with relief.
fn sheet(ray: vec3f, distance_m: f32, is_from_above: bool) -> CloudLight {
    let from_eye_m = ray * distance_m;
    let up = vertical_at(from_eye_m).up;
    let steepness = abs(dot(ray, up));
    let pixel_m = pixel_on_layer_m(distance_m, steepness);
    let sky = sky_at(from_eye_m, pixel_m);
    let over_base_m = SHADING_HEIGHTS.x * sky.thickness_m;
    let field = cloud_shape(drifted_m(from_eye_m), sky, over_base_m, pixel_m);
    let sunward_m = from_eye_m + along_ground(frame.sun, up) * (pixel_m + 0.2 * sky.thickness_m);
    let slope = cloud_shape(drifted_m(sunward_m), sky_at(sunward_m, pixel_m), over_base_m, pixel_m) - field;
    // Seen aslant, their sides hide the gaps between them, and catch a low sun.
    let aslant = 1.1 * (1.0 - smoothstep(0.0, 0.35, steepness));
    let opacity = fade_in(SHEET_FIELD + vec2f(-1.3, 1.9) * sky.lumps * unresolved_rms(pixel_m), field + aslant);
    let reflectance = deck_reflectance(sky);
    let lit = saturate(max(0.22 + 0.8 * dot(up, frame.sun), 0.8 * aslant) - 0.2 * slope) * (0.17 + 0.04 * clamp(field, 0.0, 4.0)) * reflectance * exp2(cell_stops(drifted_m(from_eye_m), sky, pixel_m));
    return CloudLight(opacity * select(0.09, lit, is_from_above), opacity * 0.8 * reflectance / PI, 1.0 - opacity, opacity * distance_m);
}

// From high up, the thin and torn cloud that lies around and between the rest.
fn skirts(ray: vec3f, distance_m: f32) -> CloudLight {
    let from_eye_m = ray * distance_m;
    let pixel_m = pixel_on_layer_m(distance_m, dot(ray, vertical_at(from_eye_m).up));
    let sky = sky_at(from_eye_m, pixel_m);
    let at_m = drifted_m(from_eye_m);
    let torn = cloud_octave(at_m.yzx + sky.shift_m, CLOUDS_M, pixel_m).y + 0.8 * cloud_octave(at_m.zxy + 0.6 * sky.shift_m, 1.6 * BILLOWS_M, pixel_m).y + 0.5 * cloud_octave(at_m, 2.4 * WISPS_M, pixel_m).y;
    let field = mix(sky.cloudiness, cloud_shape(at_m, sky, BASE_ROUNDING * sky.thickness_m, pixel_m), 0.55) + SKIRTS_TORN * torn;
    let thick = fade_in(SKIRTS_FIELD, field);
    let opacity = SKIRTS_OPACITY * thick * thick * seen_from_high();
    return CloudLight(opacity * SKIRTS_LIT, opacity / PI, 1.0 - opacity, opacity * distance_m);
}

// Where a ray is between two altitudes, the first time that it is.
fn layer_span_m(start: Start, low_m: f32, high_m: f32) -> vec2f {
    let outer_m = sphere_crossings_m(start.altitude_m, start.rise, high_m);
    let inner_m = sphere_crossings_m(start.altitude_m, start.rise, low_m);
    if start.altitude_m < low_m {
        return vec2f(inner_m.y, outer_m.y);
    }
    return start.skipped_m + max(vec2f(outer_m.x, select(outer_m.y, inner_m.x, inner_m.x > 0.0)), vec2f());
}

fn crossing_of(ray: vec3f, start: Start) -> Crossing {
    // The base depends on where the ray meets it, so it is guessed from the ground under the eye, and then twice more.
    var crossing = Crossing(ray, vec2f(), vec2f(cloud_base_m(vec3f())));
    for (var guess = 0; guess < 3; guess++) {
        if guess > 0 {
            crossing.bases_m = vec2f(cloud_base_m(ray * crossing.span_m.x), cloud_base_m(ray * crossing.span_m.y));
        }
        crossing.span_m = layer_span_m(start, min(crossing.bases_m.x, crossing.bases_m.y), max(crossing.bases_m.x, crossing.bases_m.y) + frame.clouds.thickness_m);
    }
    return crossing;
}

fn low_clouds(seen: GBufferSample, start: Start, jitter: f32) -> CloudLight {
    var crossing = crossing_of(seen.ray, start);
    let whole_m = crossing.span_m;
    crossing.span_m.y = min(whole_m.y, nearest_m(seen));
    var light = CloudLight(0.0, 0.0, 1.0, 0.0);
    if crossing.span_m.y <= crossing.span_m.x {
        return light;
    }
    crossing.bases_m.y = mix(crossing.bases_m.x, crossing.bases_m.y, (crossing.span_m.y - whole_m.x) / (whole_m.y - whole_m.x));
    let flat = fade_in(MARCHED_PIXEL_M * frame.relief_scale, whole_m.x / frame.focal_px);
    if flat < 1.0 {
        light = marched(crossing, jitter);
    }
    // The sheet takes the march's place, or goes on behind it.
    let behind_m = whole_m.x + MARCHED_M.x * frame.relief_scale;
    let beyond = fade_in(MARCHED_M * frame.relief_scale, crossing.span_m.y - whole_m.x);
    if max(flat, beyond) > 0.0 {
        let is_from_above = start.altitude_m > crossing.bases_m.x + SHADING_HEIGHTS.y * frame.clouds.thickness_m;
        let middle_m = mix(whole_m.x, whole_m.y, select(0.3, 0.7, is_from_above));
        let far = sheet(seen.ray, min(mix(max(middle_m, behind_m), middle_m, max(flat, 1.0 - beyond)), crossing.span_m.y), is_from_above);
        let kept = vec4f(light.sun, light.sky, 1.0 - light.transmittance, light.distance_m) * (1.0 - flat);
        let sum = kept + vec4f(far.sun, far.sky, 1.0 - far.transmittance, far.distance_m) * mix(beyond * max(light.transmittance - OPAQUE, 0.0), 1.0, flat);
        light = CloudLight(sum.x, sum.y, 1.0 - sum.z, sum.w);
    }
    if seen_from_high() > 0.0 {
        if light.transmittance > OPAQUE && crossing.span_m.y == whole_m.y {
            light = laid_over(light, skirts(seen.ray, mix(whole_m.x, whole_m.y, 0.85)));
        }
        if light.transmittance < 1.0 {
            let distance_m = light.distance_m / (1.0 - light.transmittance);
            let sunlit = mix(1.0, sun_on_tops(seen.ray * distance_m, distance_m / frame.focal_px), seen_from_high());
            light.sun *= sunlit;
            light.sky *= pow(sunlit, 0.2);
        }
    }
    return light;
}

// It thins out around an eye that flies through it.
fn cirrus(seen: GBufferSample, start: Start, altitude_m: f32) -> CloudLight {
    let crossings_m = sphere_crossings_m(start.altitude_m, start.rise, altitude_m);
    let distance_m = start.skipped_m + select(crossings_m.y, crossings_m.x, crossings_m.x > 0.0);
    if crossings_m.y <= 0.0 || distance_m >= nearest_m(seen) {
        return CloudLight(0.0, 0.0, 1.0, 0.0);
    }
    let steepness = abs(dot(seen.ray, vertical_at(seen.ray * distance_m).up));
    let depth = cirrus_depth(seen.ray * distance_m, pixel_on_layer_m(distance_m, steepness));
    let opacity = (1.0 - exp(-depth / (0.15 + 0.85 * steepness))) * smoothstep(0.0, 0.3 * CIRRUS_OVER_M * frame.relief_scale, abs(altitude_m - start.altitude_m));
    return CloudLight(opacity * scattered_sun(2.0, dot(seen.ray, frame.sun)), opacity / PI, 1.0 - opacity, opacity * distance_m);
}

fn laid_over(near: CloudLight, far: CloudLight) -> CloudLight {
    let shown = max(near.transmittance - OPAQUE, 0.0) / (1.0 - OPAQUE);
    return CloudLight(near.sun + shown * far.sun, near.sky + shown * far.sky, near.transmittance - shown * (1.0 - far.transmittance), near.distance_m + shown * far.distance_m);
}

fn clouds_along(pixel: vec2u, jitter: f32) -> CloudLight {
    if distance_at_m(pixel) < clear_air_m() {
        return CloudLight(0.0, 0.0, 1.0, 0.0);
    }
    let seen = gbuffer_at(pixel);
    let start = ray_start(seen.ray);
    let low = low_clouds(seen, start, jitter);
    let high = cirrus(seen, start, cirrus_altitude_m());
    if start.altitude_m > cirrus_altitude_m() {
        return laid_over(high, low);
    }
    return laid_over(low, high);
}

@compute @workgroup_size(8, 8)
fn march_clouds(@builtin(global_invocation_id) thread: vec3u) {
    if any(thread.xy << vec2u(u32(IN_BLOCKS)) >= frame.size) {
        return;
    }
    if all(thread == vec3u()) {
        clouds_at_eye = find_clouds_at_eye();
    }
    var pixel = thread.xy;
    if IN_BLOCKS {
        pixel = marcher_of(thread.xy);
    }
    let light = clouds_along(pixel, gradient_noise_at(thread.xy, frame.sample));
    let opacity = 1.0 - light.transmittance;
    // What is nearly opaque is taken to be wholly so. The distance is from the ray's start; with no cloud, it is the terrain's.
    let gain = 1.0 / max(opacity, 1.0 - OPAQUE);
    let distance_m = select(distance_at_m(pixel), light.distance_m / max(opacity, 1e-6), opacity > 0.0) - ray_start(ray_through(pixel)).skipped_m;
    textureStore(marched_clouds, thread.xy, vec4f(vec3f(light.sun, light.sky, opacity) * gain, packed_distance(distance_m)));
}
