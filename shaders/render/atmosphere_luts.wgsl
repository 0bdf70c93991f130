// The tables that the atmosphere is drawn from. They change only with its settings.

#import lighting/atmosphere.wgsl

var table: texture_storage_2d<rgba16float, write>;

const GROUND_ALBEDO = 0.3;
const DIRECTIONS = 64u;

// Spread evenly in azimuth, by the golden angle. The sun is toward +x, and +z is up.
fn direction(index: u32, rise: f32) -> vec3f {
    let angle = 2.39996 * f32(index);
    return vec3f(vec2f(cos(angle), sin(angle)) * sqrt(1.0 - rise * rise), rise);
}

fn ray_toward(direction: vec3f, sun_and_altitude: vec2f) -> Ray {
    let rise = sun_and_altitude.x;
    return Ray(sun_and_altitude.y, direction.z, rise, direction.x * sqrt(1.0 - rise * rise) + direction.z * rise);
}

@compute @workgroup_size(8, 8)
fn fill_optical_depths(@builtin(global_invocation_id) thread: vec3u) {
    let atmosphere = frame.atmosphere;
    let at = vec2f(thread.xy) / vec2f(textureDimensions(table) - 1u);
    let far_m = horizon_m(atmosphere.top_m, atmosphere.floor_m);
    let near_m = at.y * far_m;
    let start_m = altitude_along_m(atmosphere.floor_m, 0.0, near_m);
    let out_m = mix(max(atmosphere.top_m - start_m.x, 0.0), near_m + far_m, at.x);
    let rise = clamp(((far_m - near_m) * (far_m + near_m) - out_m * out_m) / max(2.0 * start_m.y * out_m, 1e-9), -1.0, 1.0);

    let ray = Ray(start_m.x, rise, 0.0, 0.0);
    let march = plan_march(ray, out_m, 96.0);
    var depth = vec3f();
    for (var index = 0u; index < march.count; index++) {
        let part = stretch(ray, march, index);
        depth += medium_at(part.altitude_m).extinction * part.length_m;
    }
    textureStore(table, thread.xy, vec4f(min(depth, vec3f(1000.0)), 0.0));
}

// Light that has been scattered twice or more, as a geometric series of the second order.
@compute @workgroup_size(8, 8)
fn fill_multiple_scattering(@builtin(global_invocation_id) thread: vec3u) {
    let place = scattering_case(vec2f(thread.xy) / vec2f(textureDimensions(table) - 1u)) + vec2f(0.0, 1e-4 * frame.atmosphere.top_m);
    var second = vec3f();
    var handed_on = vec3f();
    for (var turn = 0u; turn < DIRECTIONS; turn++) {
        let ray = ray_toward(direction(turn, 1.0 - (2.0 * f32(turn) + 1.0) / f32(DIRECTIONS)), place);
        let ground_m = sphere_crossings_m(ray.altitude_m, ray.rise, 0.0).x;
        let march = plan_march(ray, select(NO_TERRAIN_M, ground_m, ground_m > 0.0), 14.0);
        var passed = vec3f(1.0);
        var sun_rise = ray.sun_rise;
        for (var index = 0u; index < march.count; index++) {
            let part = stretch(ray, march, index);
            let medium = medium_at(part.altitude_m);
            let scattering = passed * (medium.rayleigh + medium.mie) * effective_length_m(medium.extinction, part.length_m);
            second += scattering * sunlight(part.altitude_m, part.sun_rise) / (4.0 * PI);
            handed_on += scattering;
            passed *= exp(-medium.extinction * part.length_m);
            sun_rise = part.sun_rise;
        }
        second += f32(ground_m > 0.0) * passed * sunlight(0.0, sun_rise) * saturate(sun_rise) * GROUND_ALBEDO / PI;
    }
    let all_orders = second / max(f32(DIRECTIONS) - handed_on, vec3f(1.0));
    textureStore(table, thread.xy, vec4f(all_orders * TABLE_GAIN, 0.0));
}

// The sky's irradiance on four faces, one under another in the table: the top, the one toward the
// sun, the one away from it, and a side.
@compute @workgroup_size(8, 8)
fn fill_sky_light(@builtin(global_invocation_id) thread: vec3u) {
    let size = textureDimensions(table) / vec2u(1u, 4u);
    let place = scattering_case(vec2f(thread.xy) / vec2f(size - 1u));
    var faces = mat4x3f();
    for (var turn = 0u; turn < 2u * DIRECTIONS; turn++) {
        let toward = direction(turn, (f32(turn) + 0.5) / f32(2u * DIRECTIONS));
        let light = through_atmosphere(ray_toward(toward, place), NO_TERRAIN_M, 12.0).scattered * (TABLE_GAIN * PI / f32(DIRECTIONS));
        faces += mat4x3f(light * toward.z, light * saturate(toward.x), light * saturate(-toward.x), light * 0.5 * abs(toward.y));
    }
    for (var face = 0u; face < 4u; face++) {
        textureStore(table, thread.xy + vec2u(0u, face * size.y), vec4f(faces[face], 0.0));
    }
}
