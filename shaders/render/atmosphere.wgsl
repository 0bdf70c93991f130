// Puts the air between the eye and each pixel: the sky, and aerial perspective.

#import frame/gbuffer.wgsl
#import lighting/atmosphere.wgsl
#import lighting/light_target.wgsl
#import lighting/sun_visibility.wgsl

override STEPS = 16u;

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
    // Under a low sun, the air before ground that is in shadow is mostly in shadow too.
    let shaded = (1.0 - sun_visibility_at(thread.xy).sun) * (1.0 - smoothstep(0.03, 0.35, ray.sun_rise));
    passage.scattered -= passage.once * 0.85 * shaded * exp(-nearest_m(seen) / (40000.0 * frame.relief_scale));
    passage.scattered += 0.06 * NIGHT_LIGHT * (1.0 - passage.transmittance);
    let behind = textureLoad(light_in, thread.xy, 0).rgb;
    let downward = smoothstep(0.0, 0.4, -dot(seen.ray, seen.up)) * smoothstep(0.05, 0.6, frame.eye_altitude_m / frame.atmosphere.top_m);
    let veil = mix(1.0, frame.veil, downward * f32(seen.found));
    store_light(thread.xy, mix(behind, behind * passage.transmittance + passage.scattered * frame.exposure, veil));
}
