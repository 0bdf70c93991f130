// The litter and moss that cover the ground under trees.

#import materials/splat.wgsl

// Dead leaves and needles, against the colour of wet soil; and the share of the floor that they cover.
const LITTER_TINT = vec3f(0.85, 0.8, 0.7);
const LITTER_SHARE = 0.8;
// Moss, against the colour of lush grass, grows over this range of the clumps.
const MOSS_TINT = vec3f(0.62, 0.72, 0.4);
const MOSS_CLUMPS = vec2f(-0.5, 0.6);
// It caps stones too, over this range of the cosine of their slope, times their shelter and wetness.
const MOSSY_STONE = vec2f(0.5, 0.8);
// There it grows in cushions, which a fine pattern of RMS 1 spreads by this much, and it is more olive.
const MOSS_IN_PITS = 0.16;
const STONE_MOSS_TINT = vec3f(1.1, 0.8, 0.8);
// Algae and drip darken all stone under trees.
const DAMP_STONE_TINT = vec3f(0.5, 0.5, 0.44);

// `bare` is the ground's colour in the open, and `plain` that of its grass and soil without their textures.
// `level` is the cosine of its slope, and `shelter` the share of it that lies under crowns.
fn forest_floor(bare: vec3f, plain: vec3f, level: f32, shelter: f32, weights: SplatWeights, clumps: vec2f, pitted: f32) -> vec3f {
    let earthy = weights.shares[GRASS] + weights.shares[SOIL];
    let grain = luminance(bare) / (luminance(plain) + 1e-4);
    let moss = frame.materials[GRASS].wet_colour * MOSS_TINT;
    let litter = mix(frame.materials[SOIL].wet_colour * LITTER_TINT, moss, weights.wetness * fade_in(MOSS_CLUMPS, clumps.x + 2.0 * (grain - 1.0)));
    let stained = bare * mix(vec3f(1.0), DAMP_STONE_TINT, shelter * (1.0 - earthy - weights.shares[SNOW]));
    let littered = mix(stained, litter * grain, LITTER_SHARE * shelter * earthy * earthy * saturate(0.9 + 0.3 * clumps.y));
    let mossy = fade_in(MOSSY_STONE, shelter * shelter * (level * (0.55 + 0.4 * weights.wetness) + 0.25 * clumps.x + MOSS_IN_PITS * pitted));
    return mix(littered, moss * STONE_MOSS_TINT * exp2(clamp(0.3 * clumps.y + 0.4 * pitted, -0.8, 0.4)), LITTER_SHARE * mossy * (1.0 - earthy - weights.shares[SNOW]));
}
