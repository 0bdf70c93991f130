// Ice on the sea, lakes and rivers.

#import materials/splat.wgsl

// Water freezes this far over the snow line: inland, and at sea.
const INLAND_FREEZES_M = 250.0;
const SEA_FREEZES_M = 600.0;
// The RMS of the edge's wandering, which breaks it into floes, and the climb over which those close up.
const FLOE_WANDER_M = 70.0;
const FLOES_CLOSE_M = 4.0;
const FINEST_FLOE_OCTAVE = 4u;
const FINEST_DRIFT_OCTAVE = 2u;
// The sea's ice lies under snow. Wind bares that of a lake or a river in patches, over this range of their pattern.
const BARE_ICE_TINT = vec3f(0.42, 0.55, 0.62);
const BARE_ICE = vec2f(-0.7, 1.2);
const ICE_STOPS = 0.07;

// The albedo (rgb) and the cover (a) of the ice on water at this level.
fn ice_at(from_eye_m: vec3f, up: vec3f, level_m: f32, is_inland: bool, pixel_m: f32) -> vec4f {
    let frost_m = level_m / frame.relief_scale - frame.snow_line_m + polar_fall_m(up) - select(SEA_FREEZES_M, INLAND_FREEZES_M, is_inland);
    if frame.sea.has_rivers == 0u || frost_m < -5.0 * FLOE_WANDER_M {
        return vec4f();
    }
    var floes = 0.0;
    var bared = 0.0;
    for (var octave = FINEST_DRIFT_OCTAVE; octave < MACRO_OCTAVES; octave++) {
        let own = 0.4 * hashed_macro_octave(from_eye_m, octave).w * macro_weight(octave, pixel_m);
        floes += own * f32(octave >= FINEST_FLOE_OCTAVE);
        bared += own * saturate(1.4 - 0.08 * f32(octave));
    }
    let cover = smoothstep(-1.0, 1.0, (frost_m + FLOE_WANDER_M * floes) / FLOES_CLOSE_M);
    let albedo = frame.materials[SNOW].dry_colour * mix(vec3f(0.9), BARE_ICE_TINT, f32(is_inland) * fade_in(BARE_ICE, bared));
    return vec4f(albedo * exp2(ICE_STOPS * (floes - 1.0) * vec3f(1.4, 1.0, 0.7)), cover);
}
