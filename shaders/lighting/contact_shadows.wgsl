// The shadows of what is too small for the shadow maps, found in the picture: grit, blades, and the foot of a stone.

#import common/dither.wgsl
#import frame/gbuffer.wgsl

// The march toward the sun is this share of the distance, which is what the maps blur and lift away.
const CONTACT_REACH = 0.02;
const CONTACT_STEPS = 6.0;
// What it meets is taken to be this many times as thick as it has come far.
const CONTACT_THICKNESS = 2.0;
// They fade out over this range of distance.
const CONTACTS_END_M = vec2f(40.0, 90.0);

// The share of the sun that they take.
fn contact_shadow(pixel: vec2u, seen: GBufferSample) -> f32 {
    let strength = fade_out(CONTACTS_END_M * frame.cliff_scale, seen.distance_m);
    let pixel_m = seen.distance_m / frame.focal_px;
    let start_m = frame.view_from_planet * (seen.from_eye_m + 0.7 * pixel_m * seen.normal);
    let sun = frame.view_from_planet * frame.sun;
    let first = select(0.5, gradient_noise_at(pixel, frame.sample), frame.is_one_of_many == 1u);
    var shadow = 0.0;
    for (var step = first; step < CONTACT_STEPS && strength > 0.0; step += 1.0) {
        let share = (step + 0.5) / CONTACT_STEPS;
        let along_m = CONTACT_REACH * seen.distance_m * share;
        let at_m = start_m + sun * along_m;
        let other = inside(vec2i(at_m.xy / at_m.z * frame.focal_px + frame.shift_px + 0.5 * vec2f(frame.size)));
        // The point of that pixel's own ray, so that a slope does not shade itself.
        let toward_m = normalize(view_ray(other)) * distance_at_m(other) - start_m;
        let before_m = length(at_m) - distance_at_m(other);
        let is_over = dot(toward_m, frame.view_from_planet * seen.normal) > 0.0;
        shadow = max(shadow, f32(is_over && before_m > 0.0 && before_m < CONTACT_THICKNESS * along_m + 3.0 * pixel_m) * saturate(2.5 - 2.0 * share));
    }
    return strength * shadow;
}
