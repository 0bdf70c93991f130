// A forest as the ground shows it: its canopy, in place of the trees that are not drawn.

#import frame/foliage.wgsl
#import materials/woods.wgsl

// Seen aslant, crowns hide the gaps between them, down to this cosine.
const LEAST_CANOPY_COSINE = 0.3;
// Crowns and clumps of them: the octaves of macro variation that are about that wide, and what each does to brightness.
const CROWN_OCTAVES = vec2u(3u, 5u);
const CROWN_STOPS = 0.42;
const CROWN_SLOPE = 0.1;
// They are read at this many points of a ray, and show as if pixels were this much smaller.
const CROWN_TAPS = 4.0;
const CROWN_SHARPNESS = 0.45;
// The height at which crowns hide the ground and shade it, and the least angle over it that this allows for.
const CROWNS_M = 17.0;
const LEAST_CROWNS_SINE = 0.1;
// A forest's wall leans this much, and is this much darker than its top. Its shadow is this many times its cover.
const WALL_SLOPE = 1.5;
const WALL_STOPS = 1.0;
const EDGE_SHADOW = 1.6;
// 1.7 / ln 2, which fits the logistic curve to the normal distribution; and the sharpness of a single tree's outline.
const SINGLING = 2.45;
const SINGLING_POWER = 3.0;
// A face over this range of slope is taken for a ledge in pixels under this range of size.
const LEDGE_DEG = vec2f(25.0, 50.0);
const LEDGE_PIXEL_M = vec2f(0.02, 0.08);

// Bark, litter and turning leaves make a forest browner than its leaves.
const CANOPY_TINT = vec3f(1.05, 0.96, 0.92);

struct Canopy {
    // The share of the pixel that it stands in for, and that of the floor that lies under crowns.
    share: f32,
    shelter: f32,
    // The share of the sun that it keeps from the open ground beside it.
    shadow: f32,
    albedo: vec3f,
    normal: vec3f,
}

// Along the ground, to where a line toward `direction` passes through the crowns.
fn to_crowns_m(direction: vec3f, normal: vec3f) -> vec3f {
    return along_ground(direction, normal) * (CROWNS_M * frame.cliff_scale / max(dot(direction, normal), LEAST_CROWNS_SINE));
}

// The cover a little way off, where only the finer stands differ. `pixel_m` is the pixel's size on the ground.
fn cover_beside(from_eye_m: vec3f, offset_m: vec3f, woods: Woods, pattern: MacroVariation, pixel_m: f32) -> f32 {
    var stands = -pattern.fine_stands;
    for (var octave = STAND_OCTAVES.x; octave < FINE_STANDS_END; octave++) {
        stands += macro_octave(from_eye_m + offset_m, octave).w * macro_weight(octave, PATTERN_SHARPNESS * pixel_m) * stand_share(octave);
    }
    return woods.livable * cover_by(woods.score + stands, pattern);
}

// The slope (xyz) and the tone (w) of single crowns. They stand upright, so they are not foreshortened as the ground
// is: each shows in all the pixels whose rays pass through it.
fn crowns_at(seen: GBufferSample, octave: u32) -> vec4f {
    let run_m = to_crowns_m(-seen.ray, seen.normal);
    let wavelengths = length(run_m) / (macro_wavelength_m(octave) * CROWN_TAPS);
    var sum = vec4f();
    for (var tap = 0.0; tap < CROWN_TAPS; tap += 1.0) {
        sum += macro_octave(seen.from_eye_m + run_m * (tap / (CROWN_TAPS * max(wavelengths, 1.0))), octave);
    }
    return sum * inverseSqrt(CROWN_TAPS * mix(CROWN_TAPS, 1.0, saturate(2.0 * wavelengths)));
}

fn canopy_at(seen: GBufferSample, pattern: MacroVariation, pixel_m: f32) -> Canopy {
    // A loose stone, as `props/merge.wgsl` leaves it, is in whatever forest level ground would have there. So, nearly, is a ledge beside the eye.
    var ground = seen;
    let is_stone = seen.convexity == 1.0 && seen.mask == 0.0;
    let levelled = select(fade_out(LEDGE_PIXEL_M * frame.cliff_scale, pixel_m) * (1.0 - seen.mask) * fade_in(LEDGE_DEG, slope_of_deg(seen)), 1.0, is_stone);
    ground.normal = normalize(mix(seen.normal, seen.up, levelled) + 1e-4 * seen.up);
    ground.convexity = mix(seen.convexity, 0.5, levelled);
    let woods = woods_at(ground, pattern, pixel_m);
    let undrawn = 1.0 - drawn_share(0u, seen.distance_m);
    var canopy = Canopy(0.0, woods.cover, 0.0, mix(frame.plants.broadleaf, frame.plants.conifer, woods.conifers) * woods.tint * CANOPY_TINT, seen.normal);
    if undrawn * woods.livable == 0.0 {
        return canopy;
    }
    var beside = vec2f(woods.cover);
    if macro_weight(FINE_STANDS_END - 1u, PATTERN_SHARPNESS * pixel_m) > 0.0 {
        beside.x = cover_beside(seen.from_eye_m, to_crowns_m(-seen.ray, seen.normal), woods, pattern, pixel_m);
        beside.y = cover_beside(seen.from_eye_m, to_crowns_m(frame.sun, seen.normal), woods, pattern, pixel_m);
    }
    let view_cosine = -dot(seen.ray, seen.normal);
    let met = max(woods.cover, beside.x);
    // Whole stands that a pixel blurs together do not hide each other's glades.
    canopy.share = undrawn * mix(1.0 - pow(1.0 - 0.999 * met, 1.0 / max(view_cosine, LEAST_CANOPY_COSINE)), met, saturate(2.0 * pattern.stands_blur));
    canopy.shadow = undrawn * saturate(EDGE_SHADOW * (beside.y - woods.cover));
    // Where the ray passes over open ground into the trees, it meets the forest's wall, which faces the eye.
    let wall = saturate(woods.cover - beside.x) * (1.0 - view_cosine);

    var crowns = vec4f();
    var variance = 0.0;
    let width_m = seen.distance_m / frame.focal_px;
    for (var octave = CROWN_OCTAVES.x; octave < CROWN_OCTAVES.y && canopy.share > 0.0; octave++) {
        let weight = macro_weight(octave, CROWN_SHARPNESS * width_m) / f32(1u + octave - CROWN_OCTAVES.x);
        if weight > 0.0 {
            crowns += crowns_at(seen, octave) * weight;
            variance += weight * weight;
        }
    }
    // A thin cover is single trees.
    let odds = canopy.share / (1.0001 - canopy.share) * exp2(SINGLING * crowns.w * inverseSqrt(variance + 1e-4));
    let singled = pow(odds, SINGLING_POWER);
    canopy.share = mix(canopy.share, singled / (1.0 + singled), saturate(2.0 * sqrt(variance)) * undrawn * undrawn);
    canopy.albedo *= exp2(CROWN_STOPS * crowns.w - WALL_STOPS * wall);
    canopy.normal = normalize(seen.normal - along_ground(CROWN_SLOPE * crowns.xyz + WALL_SLOPE * wall * seen.ray, seen.normal));
    return canopy;
}
