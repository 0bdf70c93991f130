// Three sets of joints at right angles, which cut beds into blocks.

#import rocks/beds.wgsl

// How far a block's face tilts across its width, against how far it stands out.
const BLOCK_TILT = 1.5;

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

// A set of joints that lies almost level gets a narrower bevel, or it would make wide blotches.
fn joint_bevel(wall: Wall, width_m: f32, least: f32) -> vec3f {
    let crossing = sqrt(max(1.0 - wall.up * wall.up, vec3f(0.02)));
    return min(max(2.0 * wall.footprint_m / width_m, least) * crossing, vec3f(WIDEST_BEVEL));
}
