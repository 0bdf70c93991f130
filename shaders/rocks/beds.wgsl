// Level beds, hard and soft by turns.

#import rocks/rock.wgsl

// The least hardness of a hard bed, or softness of a soft one, and how much more the boldest have.
const LEAST_HARDNESS = 0.35;
const HARDNESS_SPREAD = 1.05;
// In thicknesses or widths. Partings and joints keep clear of their cell's sides by just this much.
const WIDEST_BEVEL = 0.2;

// The beds on either side of the nearest parting.
struct Beds {
    // The two beds' hash keys, and the upper one's share here.
    keys: vec2u,
    upper: f32,
    hardness: f32,
    // The height over the bed's middle, in thicknesses: as it is, and times a number from 0 to 1 of the bed's own.
    height: f32,
    leaning: f32,
    // Over the parting, in thicknesses; how open that is, from 0 to 1; and the groove along it.
    over_parting: f32,
    open: f32,
    groove: f32,
}

// `height` and `bevel` are in mean thicknesses.
fn beds_at(height: Fixed3, bevel: f32, seed: u32) -> Beds {
    let index = bitcast<u32>(height.whole.x);
    let keys = (index + vec2u(0u, 1u)) * 0x2c1b3c6du + seed;
    let below = random4(keys.x);
    let above = random4(keys.y);
    let t = f32(height.fraction.x) / FIXED_ONE;
    let over_parting = t - WIDEST_BEVEL - (1.0 - 2.0 * WIDEST_BEVEL) * below.x;
    let upper = smoothstep(-bevel, bevel, over_parting);
    // Hard and soft take turns, so every other parting is an overhang.
    let signs = select(vec2f(-1.0, 1.0), vec2f(1.0, -1.0), (index & 1u) == 0u);
    let hardness = (vec2f(below.y * below.y, above.y * above.y) * HARDNESS_SPREAD + LEAST_HARDNESS) * signs;
    let leaning = mix(below.z * t, above.z * (t - 1.0), upper);
    return Beds(keys, upper, mix(hardness.x, hardness.y, upper), t - upper, leaning, over_parting, below.w, 4.0 * upper * (1.0 - upper) * below.w);
}

// A narrower bevel would stretch its triangles, and the whole chunk would split for them.
fn parting_bevel(wall: Wall, thickness_m: f32, least: f32) -> f32 {
    return min(max(1.1 * wall.climb_m / thickness_m, least), WIDEST_BEVEL);
}

// As in `Rock`. Water spills over the top of each bed, and dries on its way down.
fn at_lip(beds: Beds) -> vec2f {
    let near_top = saturate(beds.height + 0.6);
    return vec2f(near_top * near_top, min(8.0 * beds.upper * (1.0 - beds.upper), 1.0));
}
