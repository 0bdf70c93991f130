// Sandstone: hard and soft beds, cut into blocks by joints, at scales a third of one another.
//
// A hard bed juts and a soft one is eaten back under it, into honeycomb. Upright joints split each bed
// into blocks that are staggered from one bed to the next.

#import rocks/beds.wgsl
#import rocks/joints.wgsl
#import rocks/wear.wgsl

const SANDSTONE_LOOK = RockLook(vec3f(1.0), vec3f(1.0), vec3f(0.42, 0.58, 0.7), 1.0, vec3f(0.48, 0.5, 0.56), 0.7, 0.15, 0.12);
const SANDSTONE_WEAR = Wear(0.9, 2.0, 0.7, 5.0);

// What each feature adds to the offset at one scale. Together they have an RMS of about 1.
const LEDGE_RELIEF = 1.45;
const PARTING_DEPTH = 0.2;
const BLOCK_RELIEF = 0.95;
const CRACK_DEPTH = 0.36;
const SWELL_RELIEF = 0.1;
// A face leans out toward its top, which stands it upright on a sloping wall, or past upright.
const LEAST_LEAN = 0.1;
const LEAN_SPREAD = 0.6;
// How far beds and joints bend, over the width of a block.
const BED_WARP = 0.008;
// Soft rock parts into thin beds, and hard rock into blocks: the change for each unit of hardness.
const LEDGES_IN_SOFT_ROCK = 0.45;
const JOINTS_IN_HARD_ROCK = 0.35;
// Only a wall shows its largest beds boldly. On a mountainside they would rule it like paper. The
// range is of 1 - cos(slope): from 55 to 68 degrees.
const WALL_STEEPNESS = vec2f(0.42, 0.62);
const MOUNTAINSIDE_BEDS = 0.3;
// The largest scale's share of the colour, and each further scale's over the last's.
const BED_TONE = 0.7;
const BED_TONE_GAIN = 0.66;
// Ledges come and go along a wall: they fade from half to full over this range of a noise.
const LEDGES_COME_AND_GO = vec2f(-1.4, 0.5);
// How much the blocks of one scale decide whether the next is massive or shattered.
const SHATTERING = 0.75;
// How much single blocks differ in colour, against beds.
const BLOCK_TONE = 0.3;
// For the materials: each scale's share of the convexity, how convex a proud block or a hard bed
// is, and how concave a parting is against a crack.
const ROCK_CONVEXITY = 0.45;
const PROUD_CONVEXITY = 0.3;
const PARTING_CONCAVITY = 0.6;
// Of a bed's thickness and a block's width, the share that the mesh must resolve to show it.
const BED_DETAIL = 0.75;
const BLOCK_DETAIL = 0.45;
// What the lips of the two largest scales of bed count for.
const LIP_SHARES = mat2x2f(0.7, 1.0, 0.45, 0.5);
// The cells that the softest beds weather into.
const HONEYCOMB_M = 0.45;

// log2(3), since a layer's roughness is for each halving.
const OCTAVES_PER_SCALE = 1.585;

// Sandstone alone follows all of its layer's settings.
struct Bedding {
    // Of the largest blocks, and of the largest relief.
    width_m: f32,
    relief_m: f32,
    octaves: u32,
    roughness: f32,
    strata: f32,
    softness: f32,
}

// One scale of the field, and what the scales above it hand down.
struct RockScale {
    index: u32,
    cells: u32,
    width_m: f32,
    thickness_m: f32,
    amplitude: f32,
    tone: f32,
    // Under 1 in massive rock, and over it in shattered rock.
    broken: f32,
    course: Beds,
}

fn finer_scale(scale: RockScale, layer: Bedding, beds: Beds, block: Block) -> RockScale {
    return RockScale(
        scale.index + 1u,
        scale.cells * 3u,
        scale.width_m / 3.0,
        scale.thickness_m / 3.0,
        scale.amplitude * pow(layer.roughness + 1e-9, OCTAVES_PER_SCALE),
        scale.tone * BED_TONE_GAIN,
        mix(scale.broken, 0.95 - 0.75 * block.random, SHATTERING),
        beds,
    );
}

// What one scale adds. `shown` is how much of its beds (x) and its blocks (y) the mesh can carry.
// `ledges` multiplies those of the largest scale (x), and how far all jut (y).
fn rock_at_scale(scale: RockScale, beds: Beds, block: Block, swell: f32, shown: vec2f, ledges: vec2f) -> Rock {
    let presence = 0.5 + 0.5 * fade_in(LEDGES_COME_AND_GO, swell + 0.9 * block.random);
    let ledged = shown.x * presence * (1.0 - LEDGES_IN_SOFT_ROCK * scale.course.hardness) * scale.broken * select(1.0, ledges.x, scale.index == 0u);
    let jointed = shown.y * (1.0 + JOINTS_IN_HARD_ROCK * scale.course.hardness) * scale.broken;
    let ledge = LEDGE_RELIEF * ledges.y * (beds.hardness + LEAST_LEAN * beds.height + LEAN_SPREAD * beds.leaning) - PARTING_DEPTH * beds.groove;
    let face = BLOCK_RELIEF * block.offset - CRACK_DEPTH * block.crack;
    return Rock(
        scale.amplitude * (ledged * ledge + jointed * face + SWELL_RELIEF * swell),
        scale.tone * (shown.x * beds.hardness + BLOCK_TONE * shown.y * block.random),
        ROCK_CONVEXITY * (jointed * (PROUD_CONVEXITY * block.random - block.crack) + ledged * (PROUD_CONVEXITY * beds.hardness - PARTING_CONCAVITY * beds.groove)),
        vec2f(),
    );
}

fn sandstone(wall: Wall, layer: Bedding) -> Rock {
    let walled = mix(MOUNTAINSIDE_BEDS, 1.0, fade_in(WALL_STEEPNESS, 1.0 - dot(wall.normal, wall.up)));
    let width_m = layer.width_m * wall.block_size;
    let cells = max(u32(round(wall.tile_m / width_m)), 1u);
    var scale = RockScale(0u, cells, width_m, layer.width_m * wall.bed_thickness / layer.strata, layer.relief_m, BED_TONE, 1.0, Beds());
    var warp_m = vec3f();
    var sum = NO_ROCK;
    // Two scales for every three octaves.
    while scale.index < (2u * layer.octaves + 2u) / 3u {
        let shown = vec2f(
            octave_weight(BED_DETAIL * scale.thickness_m, wall.climb_m),
            octave_weight(BLOCK_DETAIL * scale.width_m, spacing_m(wall, 0.45)),
        );
        if shown.x + shown.y == 0.0 {
            break;
        }
        let seed = wall.seed + scale.index * 0x632be5abu;
        // Bends the beds and the joints, at this scale and all finer ones.
        let swell = noise_with_gradient(octave_at(wall.point, scale.cells, seed)) * octave_weight(scale.width_m, spacing_m(wall, 1.0));
        warp_m += swell.xyz * scale.width_m * BED_WARP;

        let height = beds_up(wall, scale.thickness_m, dot(warp_m, wall.up) * 0.9);
        let beds = beds_at(height, parting_bevel(wall, scale.thickness_m, 0.1 * layer.softness + 0.095), seed);
        let plan = octave_at(slid(wall, warp_m).plan, scale.cells + scale.cells / 2u, seed + 1u);
        let block = block_at(plan, scale.course, joint_bevel(wall, scale.width_m, 0.12 * layer.softness + 0.025));
        sum = add_rock(sum, rock_at_scale(scale, beds, block, swell.w, shown, vec2f(walled, wall.undercut)), 1.0);
        sum.lip += at_lip(beds) * shown.x * (LIP_SHARES * vec2f(vec2(scale.index) == vec2u(0u, 1u)));
        scale = finer_scale(scale, layer, beds, block);
    }
    if wall.weathering > 0.0 {
        sum = add_rock(sum, pockets(wall, HONEYCOMB_M, 1.6, saturate(-1.3 * sum.tone - 0.55), 20u), 1.0);
    }
    return sum;
}
