// Ice on the sea, lakes and rivers.

#import materials/splat.wgsl

// Water freezes this far over the snow line: inland, and at sea.
const INLAND_FREEZES_M = 250.0;
const SEA_FREEZES_M = 600.0;
// The RMS of the edge's wandering, which breaks it into floes, and the climb over which those close up.
const FLOE_WANDER_M = 70.0;
const FLOES_CLOSE_M = 4.0;
const FINEST_FLOE_OCTAVE = 4u;
// The sea's ice lies under snow. That of a lake or a river is barer, and so still shows among the drifts.
const BARE_ICE_TINT = vec3f(0.55, 0.72, 0.82);
const ICE_STOPS = 0.07;

// The albedo (rgb) and the cover (a) of the ice on water at this level.
fn ice_at(from_eye_m: vec3f, up: vec3f, level_m: f32, is_inland: bool, pixel_m: f32) -> vec4f {
    let frost_m = level_m / frame.relief_scale - frame.snow_line_m + polar_fall_m(up) - select(SEA_FREEZES_M, INLAND_FREEZES_M, is_inland);
    if frame.sea.has_rivers == 0u || frost_m < -5.0 * FLOE_WANDER_M {
        return vec4f();
    }
    var floes = 0.0;
    for (var octave = FINEST_FLOE_OCTAVE; octave < MACRO_OCTAVES; octave++) {
        floes += 0.4 * hashed_macro_octave(from_eye_m, octave).w * macro_weight(octave, pixel_m);
    }
    let cover = smoothstep(-1.0, 1.0, (frost_m + FLOE_WANDER_M * floes) / FLOES_CLOSE_M);
    let albedo = frame.materials[SNOW].dry_colour * select(vec3f(0.9), BARE_ICE_TINT, is_inland);
    return vec4f(albedo * exp2(ICE_STOPS * (floes - 1.0) * vec3f(1.4, 1.0, 0.7)), cover);
}
