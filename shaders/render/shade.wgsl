// Lights the terrain, and fills the rest of the picture with what lies behind the air.

#import lighting/daylight.wgsl
#import lighting/light_target.wgsl
#import lighting/space.wgsl
#import lighting/sun_visibility.wgsl
#import materials/material.wgsl

var occlusion: texture_2d<f32>;

// One plain colour, so that nothing hides the shape.
override CLAY = false;
override OCCLUSION = true;

// The exposure suits rock, and would leave sunlit snow a blank white. An eye stops down for it by this
// much, but not from so far that it is only a patch.
const SNOW_STOPS = 0.8;
const SNOW_STOPPED_DOWN_M = vec2f(20000.0, 200000.0);

// The share of the sky that nearby terrain hides (x), and the same weighted by its sunlight (y).
fn occlusion_at(pixel: vec2u, seen: GBufferSample) -> vec2f {
    let tolerance_m = 4.0 * seen.distance_m / (frame.focal_px * max(abs(dot(seen.normal, seen.ray)), 0.1));
    var sum = vec3f();
    for (var tap = 0; tap < 9; tap++) {
        let other = inside(vec2i(pixel) + vec2i(tap % 3, tap / 3) - 1);
        let weight = saturate(2.0 - abs(distance_at_m(other) - seen.distance_m) / tolerance_m);
        sum += weight * vec3f(textureLoad(occlusion, other, 0).xy, 1.0);
    }
    return sum.xy / sum.z;
}

fn lit_terrain(pixel: vec2u, seen: GBufferSample) -> vec3f {
    let visibility = sun_visibility_at(pixel);
    var material = MaterialSample(vec3f(0.3, 0.27, 0.24), seen.normal, 1.0, vec3f(0.3, 0.27, 0.24), 0.0);
    if !CLAY {
        material = ground_material(seen, visibility.overhead);
    }
    var hidden = vec2f();
    if OCCLUSION {
        hidden = occlusion_at(pixel, seen);
    }

    let sun_rise = dot(seen.up, frame.sun);
    let sun = sunlight(seen.altitude_m, sun_rise);
    // A bump cannot catch a sun that the surface under it has turned from.
    let direct = sun * visibility.sun * saturate(dot(seen.normal, frame.sun) * 8.0 + 0.2);

    let level = dot(material.normal, seen.up);
    let above = sky_from_above(seen.altitude_m, seen.up);
    let beside = sky_from_beside(seen.altitude_m, seen.up, material.normal);
    let sky = select(beside * (1.0 + level), mix(beside, above, level), level > 0.0);
    let ground = material.surroundings * (0.8 * sun * saturate(sun_rise) + above);
    // Some of the country around always stands higher, and is all that lights an airless shadow.
    let ambient = sky + ground * (0.6 - 0.4 * level);
    // What hides that light sends some of its own.
    let nearby = material.surroundings * (sun * hidden.y + 0.6 * (ambient + ground) * hidden.x);
    let irradiance = direct * saturate(dot(material.normal, frame.sun)) + ambient * (1.0 - hidden.x) * (1.0 - hidden.x) + nearby;
    let sheen = sun_reflection(material.normal, seen.ray, material.roughness * material.roughness, 0.03);
    let snowy = material.snow * fade_out(SNOW_STOPPED_DOWN_M, seen.distance_m);
    return material.albedo / PI * irradiance * exp2(-SNOW_STOPS * snowy) + direct * sheen;
}

@compute @workgroup_size(8, 8)
fn shade(@builtin(global_invocation_id) thread: vec3u) {
    if any(thread.xy >= frame.size) {
        return;
    }
    let seen = gbuffer_at(thread.xy);
    if seen.found {
        store_light(thread.xy, lit_terrain(thread.xy, seen) * frame.exposure);
    } else {
        store_light(thread.xy, space(seen.ray));
    }
}
