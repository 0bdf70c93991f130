// The buttresses and ledges that a distant mesh has lost from a wall, given back as its normal. Snow and plants then lie
// on the ledges. Without them, a far cliff is a ribbon of one colour.

#import frame/gbuffer.wgsl
#import materials/macro_variation.wgsl

// They fade in over this range of a pixel's size, and of the cosine of the slope.
const WALLS_LOST_PIXEL_M = vec2f(0.8, 3.5);
const WALL_COSINE = vec2f(0.5, 0.75);
const FAR_WALL_OCTAVES = vec2u(3u, 9u);
// Buttresses are noise with this share of the altitude taken out, and turn the wall by this much for each unit of its gradient.
const BUTTRESSES_FLATTENED = 0.78;
const BUTTRESS_TURN = 0.2;
// Ledges are noise that is this many times finer up the wall than along it, over this range. They level this share of the slope.
const LEDGE_FINENESS = 5.0;
const LEDGE_NOISE = vec2f(0.55, 1.2);
const LEDGE_LEVELS = 0.72;

fn with_far_walls(meshed: GBufferSample, pixel_m: f32) -> GBufferSample {
    let lost = fade_in(WALLS_LOST_PIXEL_M * frame.cliff_scale, pixel_m) * fade_out(WALL_COSINE, abs(dot(meshed.normal, meshed.up)));
    if lost == 0.0 {
        return meshed;
    }
    let height_m = meshed.up * meshed.altitude_m;
    let contour = cross(meshed.normal, meshed.up);
    var turn = 0.0;
    var ledges = 0.0;
    for (var octave = FAR_WALL_OCTAVES.x; octave < FAR_WALL_OCTAVES.y; octave++) {
        let share = macro_weight(octave, pixel_m) * unmeshed_share(octave, pixel_m);
        if share > 0.0 {
            let own = macro_octave(meshed.from_eye_m - BUTTRESSES_FLATTENED * height_m, octave);
            turn -= share * dot(own.xyz, contour) * clamp(3.0 * own.w, -1.0, 1.0);
            ledges -= 0.3 * share * (abs(own.w) - 0.8);
        }
        let ledge_share = macro_weight(octave, 0.7 * LEDGE_FINENESS * pixel_m) * unmeshed_share(octave, pixel_m);
        if ledge_share > 0.0 {
            ledges += ledge_share * macro_octave(meshed.from_eye_m + (LEDGE_FINENESS - 1.0) * height_m, octave).w;
        }
    }
    let ledge = lost * fade_in(LEDGE_NOISE, ledges);
    var seen = meshed;
    seen.normal = normalize(mix(meshed.normal + contour * BUTTRESS_TURN * lost * turn, meshed.up, LEDGE_LEVELS * ledge));
    seen.mask *= 1.0 - ledge;
    return seen;
}
