// Puts the air between the eye and each pixel: the sky, aerial perspective, and the clouds that have been marched.

#import frame/gbuffer.wgsl
#import lighting/atmosphere.wgsl
#import lighting/light_target.wgsl
#import lighting/mist.wgsl
#import lighting/sun_visibility.wgsl
#import render/cloud_blend.wgsl

override STEPS = 16u;
override CLOUDS = false;
override MIST = false;

@compute @workgroup_size(8, 8)
fn atmosphere(@builtin(global_invocation_id) thread: vec3u) {
    if any(thread.xy >= frame.size) {
        return;
    }
    let seen = gbuffer_at(thread.xy);
    let start = ray_start(seen.ray);
    let ray = Ray(start.altitude_m, start.rise, dot(frame.sun, start.up), dot(seen.ray, frame.sun));
    let submerged = frame.sea.submerged == 1u;
    var passage = through_atmosphere(ray, select(max(nearest_m(seen) - start.skipped_m, 0.0), 0.0, submerged), f32(STEPS));
    // Under a low sun, the air before ground that is in a hill's shadow is mostly in shadow too.
    let shaded = saturate(1.0 - sun_visibility_at(thread.xy).sun - sun_visibility_at(thread.xy).cloud) * (1.0 - smoothstep(0.03, 0.35, ray.sun_rise));
    passage.scattered -= passage.once * 0.85 * shaded * exp(-nearest_m(seen) / (40000.0 * frame.relief_scale));
    var behind = textureLoad(light_in, thread.xy, 0).rgb;
    if CLOUDS {
        let overcast = f32(nearest_m(seen) < NO_TERRAIN_M) * clouds_at_eye.air_shaded;
        passage = under_clouds(passage, overcast);
        behind *= 1.0 + mix(OVERCAST_ADAPTATION.x, OVERCAST_ADAPTATION.y, high_sun(ray.sun_rise)) * overcast * sun_visibility_at(thread.xy).cloud;
    }
    passage.scattered += 0.06 * NIGHT_LIGHT * (1.0 - passage.transmittance);
    let veil = select(1.0, veil_share(seen.ray, seen.up), seen.found);
    var seen_through = Clouded(mix(behind, behind * passage.transmittance + passage.scattered * frame.exposure, veil), false);
    if CLOUDS {
        seen_through = under_marched_clouds(thread.xy, min(seen_through.light, vec3f(BRIGHTEST_LIGHT)));
    }
    if MIST && frame.plants.under_crowns > 0.0 && !submerged {
        seen_through.light = through_mist(thread.xy, seen.ray, nearest_m(seen), seen_through.light, f32(CLOUDS) * clouds_at_eye.sun_hidden);
    }
    store_marked_light(thread.xy, seen_through.light, seen_through.is_sparse);
}
