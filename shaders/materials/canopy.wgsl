// A forest as the ground shows it: its floor under the trees that are drawn, and its canopy in place of those that are not.

#import frame/foliage.wgsl
#import materials/woods.wgsl

// Dead leaves and needles, against the colour of wet soil; and the share of the floor that they cover.
const LITTER_TINT = vec3f(0.85, 0.8, 0.7);
const LITTER_SHARE = 0.8;
// Seen aslant, crowns hide the gaps between them, down to this cosine.
const LEAST_CANOPY_COSINE = 0.3;
// Crowns and clumps of them: the octaves of macro variation that are about that wide, and what each does to brightness.
const CROWN_OCTAVES = vec2u(3u, 5u);
const CROWN_STOPS = 0.42;
const CROWN_SLOPE = 0.1;

// Bark, litter and turning leaves make a forest browner than its leaves.
const CANOPY_TINT = vec3f(1.05, 0.96, 0.92);

struct Canopy {
    // The share of the pixel that it stands in for, and that of the floor that lies under crowns.
    share: f32,
    shelter: f32,
    albedo: vec3f,
    normal: vec3f,
}

fn canopy_at(seen: GBufferSample, pattern: MacroVariation, pixel_m: f32) -> Canopy {
    // A loose stone, as `props/merge.wgsl` leaves it, is in whatever forest level ground would have there.
    var ground = seen;
    ground.normal = select(seen.normal, seen.up, seen.convexity == 1.0 && seen.mask == 0.0);
    let woods = woods_at(ground, pattern, pixel_m);
    let undrawn = 1.0 - drawn_share(0u, seen.distance_m);
    let aslant = 1.0 / max(-dot(seen.ray, seen.normal), LEAST_CANOPY_COSINE);
    // Whole stands that a pixel blurs together do not hide each other's glades.
    let cover = mix(1.0 - pow(1.0 - 0.999 * woods.cover, aslant), woods.cover, saturate(2.0 * pattern.stands_blur));
    var canopy = Canopy(cover * undrawn, woods.cover, mix(frame.plants.broadleaf, frame.plants.conifer, woods.conifers) * woods.tint * CANOPY_TINT, seen.normal);
    var crowns = vec4f();
    for (var octave = CROWN_OCTAVES.x; octave < CROWN_OCTAVES.y && canopy.share > 0.0; octave++) {
        crowns += macro_octave(seen.from_eye_m, octave) * macro_weight(octave, 0.6 * pixel_m) / f32(1u + octave - CROWN_OCTAVES.x);
    }
    canopy.albedo *= exp2(CROWN_STOPS * crowns.w);
    canopy.normal = normalize(seen.normal - CROWN_SLOPE * along_ground(crowns.xyz, seen.normal));
    return canopy;
}
