// The rock field: hard and soft beds, cut into blocks by joints, at scales a third of one another.
//
// Smooth noise makes melted blobs. Rock is flat faces that meet at edges: a hard bed juts and a soft
// one is eaten back under it, and vertical joints split each bed into blocks that are staggered from
// one bed to the next. All of it is continuous, with bevels no narrower than the mesh can follow.

#import planet/site.wgsl

// What each feature adds to the offset at one scale. Together they have an RMS of about 1, which the
// layer's `amplitude_m` scales: that setting is how far ledges jut.
const LEDGE_RELIEF = 1.45;
const PARTING_DEPTH = 0.2;
const BLOCK_RELIEF = 0.95;
const CRACK_DEPTH = 0.36;
const SWELL_RELIEF = 0.1;
// How far a block's face tilts across its width, against how far it stands out.
const BLOCK_TILT = 1.5;
// The least hardness of a hard bed, or softness of a soft one, and how much more the boldest have.
const LEAST_HARDNESS = 0.35;
const HARDNESS_SPREAD = 1.05;
// A face leans out toward its top, which stands it upright on a sloping wall, or past upright.
const LEAST_LEAN = 0.1;
const LEAN_SPREAD = 0.6;
// In thicknesses or widths. Partings and joints keep clear of their cell's sides by just this much.
const WIDEST_BEVEL = 0.2;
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
// log2(3), since a layer's roughness is for each halving.
const OCTAVES_PER_SCALE = 1.585;

struct Rock {
    // How far the rock stands out, with an RMS of about 1.
    offset: f32,
    // The bed's colour, from about -1 if soft to about 1 if hard.
    tone: f32,
    // -1 in a crack, and up to 1 on a proud block.
    convexity: f32,
}

const NO_ROCK = Rock(0.0, 0.0, 0.0);

// The beds on either side of the nearest parting.
struct Beds {
    // The two beds' hash keys, and the upper one's share here.
    keys: vec2u,
    upper: f32,
    hardness: f32,
    // How far the face stands out, and the groove along the parting.
    offset: f32,
    groove: f32,
}

// `height` and `bevel` are in mean thicknesses.
fn beds_at(height: Fixed3, bevel: f32, seed: u32) -> Beds {
    let index = bitcast<u32>(height.whole.x);
    let keys = (index + vec2u(0u, 1u)) * 0x2c1b3c6du + seed;
    let below = random4(keys.x);
    let above = random4(keys.y);
    let t = f32(height.fraction.x) / FIXED_ONE;
    let upper = smoothstep(-bevel, bevel, t - WIDEST_BEVEL - (1.0 - 2.0 * WIDEST_BEVEL) * below.x);
    // Hard and soft take turns, so every other parting is an overhang.
    let signs = select(vec2f(-1.0, 1.0), vec2f(1.0, -1.0), (index & 1u) == 0u);
    let hardness = (vec2f(below.y * below.y, above.y * above.y) * HARDNESS_SPREAD + LEAST_HARDNESS) * signs;
    let faces = hardness + (LEAST_LEAN + LEAN_SPREAD * vec2f(below.z, above.z)) * vec2f(t, t - 1.0);
    let groove = 4.0 * upper * (1.0 - upper) * below.w;
    return Beds(keys, upper, mix(hardness.x, hardness.y, upper), mix(faces.x, faces.y, upper), groove);
}

struct Block {
    // How far its face stands out, the crack beside it, and a number from -1 to 1 of its own.
    offset: f32,
    crack: f32,
    random: f32,
}

fn block_faces(hashes: vec4u, x: vec4f, y: vec4f, z: f32) -> vec4f {
    let tilt = signed_unit(hashes, 0u) * x + signed_unit(hashes, 7u) * y + signed_unit(hashes, 14u) * z;
    return signed_unit(hashes, 22u) + BLOCK_TILT * tilt;
}

// Three sets of joints cut one bed into blocks, each with a tilted, flat face. Returns a `Block`'s fields.
fn blocks_in_bed(plan: Octave, key: u32, bevel: vec3f) -> vec3f {
    // Each bed has a lattice of its own.
    let octave = first_octave(plan.at, plan.period, plan.seed ^ key);
    let corners = cell_corners(octave);
    let t = corners.from_middle;
    let joints = hash4(vec4u(bitcast<vec3u>(octave.at.whole) * PRIMES + octave.seed, 0u));
    let fade = smoothstep(-bevel, bevel, t - (0.5 - WIDEST_BEVEL) * signed_unit(joints, 0u).xyz);
    let weights = vec2f(1.0 - fade.x, fade.x).xyxy * vec2f(1.0 - fade.y, fade.y).xxyy;

    let low = block_faces(corners.low, t.x + CORNER_X, t.y + CORNER_Y, t.z + 0.5);
    let high = block_faces(corners.high, t.x + CORNER_X, t.y + CORNER_Y, t.z - 0.5);
    // About two joints in three have opened.
    let cracks = 4.0 * fade * (1.0 - fade) * saturate(signed_unit(joints, 10u).xyz + 0.35);
    let own = mix(signed_unit(corners.low, 22u), signed_unit(corners.high, 22u), fade.z);
    return vec3f(dot(weights, mix(low, high, fade.z)), max(cracks.x, max(cracks.y, cracks.z)), dot(weights, own));
}

// Blocks end at the partings of `course`, the beds of the scale above. On one, two beds' blocks blend.
fn block_at(plan: Octave, course: Beds, bevel: vec3f) -> Block {
    var sum = vec3f();
    for (var side = u32(course.upper == 1.0); side <= u32(course.upper > 0.0); side++) {
        sum += select(1.0 - course.upper, course.upper, side == 1u) * blocks_in_bed(plan, course.keys[side], bevel);
    }
    return Block(sum.x, sum.y, sum.z);
}

// A narrower bevel would stretch its triangles, and the whole chunk would split for them.
fn parting_bevel(layer: LayerParams, thickness_m: f32, climb_m: f32) -> f32 {
    return min(max(1.1 * climb_m / thickness_m, 0.1 * layer.softness + 0.095), WIDEST_BEVEL);
}

// A set of joints that lies almost level gets a narrower one, or it would make wide blotches.
fn joint_bevel(layer: LayerParams, width_m: f32, site: Site) -> vec3f {
    let crossing = sqrt(max(1.0 - site.up * site.up, vec3f(0.02)));
    return min(max(2.0 * site.footprint_m / width_m, 0.12 * layer.softness + 0.025) * crossing, vec3f(WIDEST_BEVEL));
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

fn finer_scale(scale: RockScale, layer: LayerParams, beds: Beds, block: Block) -> RockScale {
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
fn rock_at_scale(scale: RockScale, beds: Beds, block: Block, swell: f32, shown: vec2f, walled: f32) -> Rock {
    let presence = 0.5 + 0.5 * fade_in(LEDGES_COME_AND_GO, swell + 0.9 * block.random);
    let ledged = shown.x * presence * (1.0 - LEDGES_IN_SOFT_ROCK * scale.course.hardness) * scale.broken * select(1.0, walled, scale.index == 0u);
    let jointed = shown.y * (1.0 + JOINTS_IN_HARD_ROCK * scale.course.hardness) * scale.broken;
    let ledge = LEDGE_RELIEF * beds.offset - PARTING_DEPTH * beds.groove;
    let face = BLOCK_RELIEF * block.offset - CRACK_DEPTH * block.crack;
    return Rock(
        scale.amplitude * (ledged * ledge + jointed * face + SWELL_RELIEF * swell),
        scale.tone * (shown.x * beds.hardness + BLOCK_TONE * shown.y * block.random),
        ROCK_CONVEXITY * (jointed * (PROUD_CONVEXITY * block.random - block.crack) + ledged * (PROUD_CONVEXITY * beds.hardness - PARTING_CONCAVITY * beds.groove)),
    );
}

// `climb_m` is the height between vertices.
fn rock_field(layer: LayerParams, altitude: Fixed3, site: Site, climb_m: f32) -> Rock {
    let walled = mix(MOUNTAINSIDE_BEDS, 1.0, fade_in(WALL_STEEPNESS, 1.0 - dot(site.normal, site.up)));
    let point = fixed_add(site.sphere, fixed_mul(fixed_from_f32(site.up), altitude));
    var scale = RockScale(0u, layer.cells, layer.wavelength_m, layer.wavelength_m / layer.strata, 1.0, BED_TONE, 1.0, Beds());
    var warp_m = vec3f();
    var sum = NO_ROCK;
    // Two scales for every three octaves.
    while scale.index < (2u * layer.octaves + 2u) / 3u {
        let shown = vec2f(
            octave_weight(BED_DETAIL * scale.thickness_m, climb_m),
            octave_weight(BLOCK_DETAIL * scale.width_m, max(site.footprint_m, 0.45 * climb_m)),
        );
        if shown.x + shown.y == 0.0 {
            break;
        }
        let seed = layer.seed + scale.index * 0x632be5abu;
        // Bends the beds and the joints, at this scale and all finer ones.
        let swell = noise_with_gradient(tiling_noise(point, scale.cells, seed)) * octave_weight(scale.width_m, max(site.footprint_m, climb_m));
        warp_m += swell.xyz * scale.width_m * BED_WARP;

        let height = fixed_mul(fixed_offset(altitude, vec3f(dot(warp_m, site.up) * 0.9)), fixed_splat(1.0 / scale.thickness_m));
        let beds = beds_at(height, parting_bevel(layer, scale.thickness_m, climb_m), planet.seed + seed);
        let plan = tiling_noise(fixed_offset(site.sphere, along_ground(warp_m, site.up)), scale.cells + scale.cells / 2u, seed + 1u);
        let block = block_at(plan, scale.course, joint_bevel(layer, scale.width_m, site));

        let part = rock_at_scale(scale, beds, block, swell.w, shown, walled);
        sum = Rock(sum.offset + part.offset, sum.tone + part.tone, sum.convexity + part.convexity);
        scale = finer_scale(scale, layer, beds, block);
    }
    return sum;
}
