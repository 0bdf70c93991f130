// A stand-in for all the lighting passes, for a moving camera on a software adapter: plain colours
// by slope and moisture, a sun with no shadows, and a painted sky.

#import frame/attributes.wgsl
#import frame/display.wgsl
#import frame/markings.wgsl
#import materials/climate.wgsl

override CLAY = false;

const HORIZON = vec3f(0.45, 0.52, 0.56);
const ZENITH = vec3f(0.05, 0.11, 0.28);

fn albedo(seen: Visible, moisture: f32, up: vec3f, altitude_m: f32) -> vec3f {
    if CLAY {
        return vec3f(0.3, 0.27, 0.24);
    }
    let wetness = smoothstep(0.3, 0.7, moisture + frame.added_moisture);
    // Soil, grass, snow, road and rock, in the order of `Materials::all`.
    let ground = mix(frame.materials[2].dry_colour, frame.materials[3].wet_colour, wetness);
    // A cube is near enough to the true power of the latitude, and quicker.
    let snow_line_m = frame.snow_line_m - SNOW_LINE_POLAR_FALL_M * up.z * up.z * abs(up.z);
    let wild = select(ground, frame.materials[5].dry_colour, altitude_m > snow_line_m * frame.relief_scale);
    let flats = mix(wild, frame.materials[6].dry_colour, tending_at(seen).road);
    return mix(mix(frame.materials[0].dry_colour, frame.materials[0].wet_colour, wetness), flats, smoothstep(0.7, 0.85, dot(seen.normal, up)));
}

@compute @workgroup_size(8, 8)
fn sketch(@builtin(global_invocation_id) thread: vec3u) {
    if any(thread.xy >= frame.size) {
        return;
    }
    let seen = visible_at(thread.xy);
    let daylight = smoothstep(-0.2, 0.15, dot(frame.sun, frame.eye_up));
    let air = daylight * saturate(frame.atmosphere.rayleigh_scattering.z * frame.atmosphere.rayleigh_height_m * 4.0) * saturate(1.0 - frame.eye_altitude_m / (frame.atmosphere.top_m + 1.0));
    var colour = air * mix(HORIZON, ZENITH, sqrt(saturate(2.0 * dot(seen.ray, frame.eye_up))));
    if seen.found {
        let vertical = vertical_at(seen.ray * seen.distance_m);
        let altitude_m = frame.eye_altitude_m + vertical.climb_m + sag_m(seen);
        let corner = stored_attributes(draws[seen.draw].cache_texel + triangle_corners(seen.triangle)[0]);
        let is_water = has_sea_at(seen.ray * seen.distance_m) && (altitude_m < 0.0 || corner.water.depth_m > 0.0);
        let normal = select(seen.normal, vertical.up, is_water);
        let day = smoothstep(-0.1, 0.05, dot(frame.sun, vertical.up));
        let light = 0.03 + day * (0.27 + 0.15 * dot(normal, vertical.up) + 1.5 * saturate(dot(normal, frame.sun)));
        colour = select(albedo(seen, corner.ground.x, vertical.up, altitude_m), frame.sea.colour * 1.5 + 0.01, is_water) * light;
        colour = mix(colour, HORIZON, 0.6 * air * air * seen.distance_m / (seen.distance_m + 60000.0 * frame.relief_scale));
    }
    store_pixel(thread.xy, colour);
}
