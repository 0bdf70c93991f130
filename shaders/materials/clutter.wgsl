// Tussocks, low shrubs and loose stones that are too far off to be drawn, as spots with a lit side and a shadow.
//
// Each is a peak of the macro variation. Without them, open ground past the blades of grass looks like paint.

#import materials/splat.wgsl

// From a fist's size to a bush's.
const CLUTTER_OCTAVES = vec2u(1u, 4u);
// They stand upright, so they show as if pixels were this share of their width, however aslant the ground.
const CLUTTER_SHARPNESS = 0.62;
// A flat spot would pass for no more, so they fade out over this range of their wavelength in pixels.
const CLUTTER_NEAR_PX = vec2f(6.5, 15.0);
// The noise is one where it is over a level: the first of these on bare ground, and the second where they crowd.
// Each coarser octave needs this much more, since large ones are fewer.
const CLUTTER_LEVELS = vec2f(2.3, 0.35);
const CLUTTER_THINNING = 0.22;
// How thick shrubs stand on grass, soil and sand; and stones on scree, soil and grass.
const SHRUBS_ON = vec3f(0.5, 0.62, 0.25);
const STONES_ON = vec3f(1.0, 0.3, 0.08);
// No shrub lives under this range of dampness.
const SHRUBS_LIVE_DAMPNESS = vec2f(-0.1, 0.2);
// In wavelengths: one's height, and the longest shadow that is sought.
const CLUTTER_HEIGHT = 0.2;
const LONGEST_CLUTTER_SHADOW = 0.55;
// The slope of its sides for each unit of the noise's gradient, and the share of the sky that it hides around its foot.
const CLUTTER_SIDES = 0.3;
const CLUTTER_FOOT_SHADE = 0.5;

struct Clutter {
    // Shares of the pixel.
    shrubs: f32,
    stones: f32,
    slope: vec3f,
    // The shares of the sun and of the sky that they keep from it.
    shadow: f32,
    shade: f32,
}

fn clutter_at(seen: GBufferSample, weights: SplatWeights, pattern: MacroVariation) -> Clutter {
    let shares = weights.shares;
    let shrubs = dot(SHRUBS_ON, vec3f(shares[GRASS], shares[SOIL], shares[SAND])) * fade_in(SHRUBS_LIVE_DAMPNESS, weights.dampness) * (1.0 + 0.5 * weights.heath) * seen.tending.plants;
    let stones = dot(STONES_ON, vec3f(shares[SCREE], shares[SOIL], shares[GRASS]));
    let crowding = saturate(vec2f(shrubs, stones) * (0.9 + 0.22 * vec2f(pattern.clumps.y + 0.6 * pattern.stands.x, pattern.tracts.y - 0.5 * pattern.clumps.x))) * (1.0 - weights.drifted);
    let width_m = seen.distance_m / frame.focal_px;
    let sunward = along_ground(frame.sun, seen.normal);
    let shadow_cells = sunward * min(CLUTTER_HEIGHT / max(dot(frame.sun, seen.normal), 0.01), LONGEST_CLUTTER_SHADOW);
    var clutter = Clutter();
    for (var octave = CLUTTER_OCTAVES.x; octave < CLUTTER_OCTAVES.y; octave++) {
        let pixels = macro_wavelength_m(octave) / width_m;
        let weight = macro_weight(octave, CLUTTER_SHARPNESS * width_m) * fade_out(CLUTTER_NEAR_PX, pixels) * saturate(8.0 * (crowding.x + crowding.y));
        if weight > 0.0 {
            // Shrubs are the peaks, and stones the pits.
            let levels = mix(CLUTTER_LEVELS.xx, CLUTTER_LEVELS.yy, crowding) + CLUTTER_THINNING * f32(octave - CLUTTER_OCTAVES.x);
            let own = macro_octave(seen.from_eye_m, octave);
            let toward_sun = macro_octave(seen.from_eye_m + shadow_cells * macro_wavelength_m(octave), octave).w;
            let over = vec2f(own.w, -own.w) - levels;
            let cover = weight * saturate(0.5 + over * 0.3 * pixels);
            let bare = 1.0 - cover.x - cover.y;
            let shading = saturate(0.5 + (vec2f(toward_sun, -toward_sun) - levels) * 0.25 * pixels);
            let near = saturate(1.0 + 1.6 * over);
            clutter.shrubs = max(clutter.shrubs, cover.x);
            clutter.stones = max(clutter.stones, cover.y);
            clutter.slope += CLUTTER_SIDES * own.xyz * (cover.x - cover.y);
            clutter.shadow = max(clutter.shadow, weight * bare * (shading.x + shading.y));
            clutter.shade = max(clutter.shade, weight * bare * CLUTTER_FOOT_SHADE * max(near.x, near.y));
        }
    }
    return clutter;
}
