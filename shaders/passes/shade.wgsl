// Lights each pixel once: terrain, sea and sky.

#import lib/display.wgsl
#import lib/material.wgsl
#import lib/sky.wgsl

// One plain colour and no water, so that nothing hides the shape.
override CLAY = false;

const PI = 3.14159265;

fn lit(material: Material, up: vec3f, altitude_m: f32) -> vec3f {
    let direct = sunlight(up, altitude_m) * saturate(dot(material.normal, frame.sun)) / PI;
    return material.albedo * (direct + ambient_light(material.normal, up));
}

// The bed shows through shallow water; the sky and the sun reflect off it by Schlick's Fresnel term.
fn sea(ray: vec3f, up: vec3f, bed: vec3f, depth_m: f32) -> vec3f {
    let deep = mix(vec3f(0.012, 0.06, 0.09), vec3f(0.004, 0.016, 0.05), saturate(depth_m / 600.0));
    let water = mix(lit(Material(deep, up), up, 0.0), bed, exp(-depth_m * vec3f(0.35, 0.12, 0.1)));
    let fresnel = 0.02 + 0.6 * pow(max(1.0 - abs(dot(ray, up)), 1e-6), 5.0);
    let glint = pow(max(dot(normalize(frame.sun - ray * 0.999), up), 1e-6), 160.0) * 3.0;
    return mix(water, ambient_light(up, up) * 1.6 + sunlight(up, 0.0) * glint, fresnel);
}

@compute @workgroup_size(8, 8)
fn shade(@builtin(global_invocation_id) thread: vec3u) {
    if any(thread.xy >= frame.size) {
        return;
    }
    let seen = visible_at(thread.xy);
    var distance_m = 1e30;
    var depth_m = 1e4;
    var sea_level_m = 0.0;
    // The sun's disc is half a degree wide.
    var light = SUN_IRRADIANCE * 20.0 * smoothstep(0.999985, 0.999992, dot(seen.ray, frame.sun));
    if seen.found {
        distance_m = seen.distance_m;
        let vertical = vertical_at(seen.ray * distance_m);
        sea_level_m = -sag_m(seen);
        let altitude_m = frame.eye_altitude_m + vertical.climb_m - sea_level_m;
        var material = Material(vec3f(0.36, 0.32, 0.28), seen.normal);
        if !CLAY {
            material = ground_material(seen, vertical, altitude_m);
        }
        light = lit(material, vertical.up, altitude_m);
        depth_m = -altitude_m / frame.relief_scale;
    }

    let to_sea_m = sphere_crossings_m(seen.ray, sea_level_m).x;
    if !CLAY && frame.sea == 1u && to_sea_m > 0.0 && to_sea_m < distance_m {
        distance_m = to_sea_m;
        light = sea(seen.ray, vertical_at(seen.ray * to_sea_m).up, light, max(depth_m, 0.0));
    }
    let air = air_along(seen.ray, distance_m);
    store_pixel(thread.xy, tone_map(light * air.transmittance + air.scattered));
}
