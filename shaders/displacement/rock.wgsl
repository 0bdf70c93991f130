// The rock field: hard and soft beds, cut into blocks by joints, at scales a third of one another.
//
// Smooth noise makes melted blobs. Rock is flat faces that meet at edges: a hard bed juts and a soft
// one is eaten back under it, and vertical joints split each bed into blocks that are staggered from
// one bed to the next. All of it is continuous, with bevels no narrower than the mesh can follow.

#import planet/site.wgsl

struct Rock {
    // With an RMS of about 1.
    offset: f32,
    // The bed's colour, from -1 if soft to 1 if hard.
    tone: f32,
    // -1 in a crack, and up to 1 on a proud block.
    convexity: f32,
}

// The beds on either side of the nearest parting.
struct Beds {
    // Their keys, and the upper one's share here.
    keys: vec2u,
    upper: f32,
    hardness: f32,
    // How far the face stands out, and the groove along the parting.
    offset: f32,
    groove: f32,
}

// `height` is in mean thicknesses, and so is `bevel`, which is at most 0.2.
fn beds_at(height: Fixed3, bevel: f32, seed: u32) -> Beds {
    let index = bitcast<u32>(height.whole.x);
    let keys = (index + vec2u(0u, 1u)) * 0x2c1b3c6du + seed;
    let below = random4(keys.x);
    let above = random4(keys.y);
    let t = f32(height.fraction.x) / FIXED_ONE;
    let upper = smoothstep(-bevel, bevel, t - 0.2 - 0.6 * below.x);
    // Hard and soft take turns, so every other parting is an overhang.
    let hardness = (vec2f(below.y * below.y, above.y * above.y) * 1.05 + 0.35) * select(vec2f(-1.0, 1.0), vec2f(1.0, -1.0), (index & 1u) == 0u);
    // A face leans out toward its top, which stands it upright on a sloping wall, or past upright.
    let faces = hardness + (0.1 + 0.6 * vec2f(below.z, above.z)) * vec2f(t, t - 1.0);
    let groove = 4.0 * upper * (1.0 - upper) * below.w;
    return Beds(keys, upper, mix(hardness.x, hardness.y, upper), mix(faces.x, faces.y, upper), groove);
}

// Three sets of joints cut one bed into blocks, each with a tilted, flat face. Returns how far that
// stands out, the crack beside it, and a number from -1 to 1 for the block.
fn blocks(plan: Octave, key: u32, bevel: vec3f) -> vec3f {
    // Each bed has a lattice of its own.
    let octave = first_octave(plan.at, plan.period, plan.seed ^ key);
    let corners = cell_corners(octave);
    let t = corners.from_middle;
    let joints = hash4(vec4u(bitcast<vec3u>(octave.at.whole) * PRIMES + octave.seed, 0u));
    let fade = smoothstep(-bevel, bevel, t - 0.3 * signed_unit(joints, 0u).xyz);
    let weights = vec2f(1.0 - fade.x, fade.x).xyxy * vec2f(1.0 - fade.y, fade.y).xxyy;

    let low = block_faces(corners.low, t.x + CORNER_X, t.y + CORNER_Y, t.z + 0.5);
    let high = block_faces(corners.high, t.x + CORNER_X, t.y + CORNER_Y, t.z - 0.5);
    let cracks = 4.0 * fade * (1.0 - fade) * saturate(signed_unit(joints, 10u).xyz + 0.35);
    let own = mix(signed_unit(corners.low, 22u), signed_unit(corners.high, 22u), fade.z);
    return vec3f(dot(weights, mix(low, high, fade.z)), max(cracks.x, max(cracks.y, cracks.z)), dot(weights, own));
}

fn block_faces(hashes: vec4u, x: vec4f, y: vec4f, z: f32) -> vec4f {
    let tilt = signed_unit(hashes, 0u) * x + signed_unit(hashes, 7u) * y + signed_unit(hashes, 14u) * z;
    return signed_unit(hashes, 22u) + 1.5 * tilt;
}

// `climb_m` is the height between vertices.
fn rock_field(layer: LayerParams, altitude: Fixed3, site: Site, climb_m: f32) -> Rock {
    let up = site.up;
    let footprint_m = site.footprint_m;
    // Only a wall shows its beds boldly. On a mountainside they would rule it like paper.
    let walled = mix(0.3, 1.0, smoothstep(0.42, 0.62, 1.0 - dot(site.normal, up)));
    var cells = layer.cells;
    var width_m = layer.wavelength_m;
    var thickness_m = width_m / layer.strata;
    var amplitude = 1.0;
    var warp_m = vec3f();
    var rock = Rock();
    var course = Beds(vec2u(), 0.0, 0.0, 0.0, 0.0);
    // Some rock is massive and some is shattered, as the scale above decides.
    var broken = 1.0;
    var tone_share = 0.7;
    let rise = fixed_mul(fixed_from_f32(up), altitude);
    // A set of joints that lies almost level would make wide blotches.
    let crossing = sqrt(max(1.0 - up * up, vec3f(0.02)));
    for (var scale = 0u; scale < (2u * layer.octaves + 2u) / 3u; scale++) {
        let seed = layer.seed + scale * 0x632be5abu;
        let block_weight = octave_weight(0.45 * width_m, max(footprint_m, 0.45 * climb_m));
        let bed_weight = octave_weight(0.75 * thickness_m, climb_m);
        if block_weight + bed_weight == 0.0 {
            break;
        }
        // Bends the beds and the joints, at this scale and all finer ones.
        let swell = noise_with_gradient(tiling_noise(fixed_add(site.sphere, rise), cells, seed)) * octave_weight(width_m, max(footprint_m, climb_m));
        warp_m += swell.xyz * width_m * 0.008;
        let height = fixed_mul(fixed_offset(altitude, vec3f(dot(warp_m, up) * 0.9)), fixed_splat(1.0 / thickness_m));
        // A narrower bevel would stretch its triangles, and the whole chunk would split for them.
        let beds = beds_at(height, min(max(1.1 * climb_m / thickness_m, 0.1 * layer.softness + 0.095), 0.2), planet.seed + seed);

        let columns = tiling_noise(fixed_offset(site.sphere, along_ground(warp_m, up)), cells + cells / 2u, seed + 1u);
        let bevel = min(max(2.0 * footprint_m / width_m, 0.12 * layer.softness + 0.025) * crossing, vec3f(0.2));
        var block = vec3f();
        for (var side = u32(course.upper == 1.0); side <= u32(course.upper > 0.0); side++) {
            block += select(1.0 - course.upper, course.upper, side == 1u) * blocks(columns, course.keys[side], bevel);
        }

        // Ledges come and go along a wall. Soft rock parts into thin beds, and hard rock into blocks.
        let ledged = bed_weight * (0.5 + 0.5 * smoothstep(-1.4, 0.5, swell.w + 0.9 * block.z)) * (1.0 - 0.45 * course.hardness) * broken * select(1.0, walled, scale == 0u);
        let jointed = block_weight * (1.0 + 0.35 * course.hardness) * broken;
        rock.offset += amplitude * (ledged * (1.45 * beds.offset - 0.2 * beds.groove) + jointed * (0.95 * block.x - 0.36 * block.y) + 0.1 * swell.w);
        rock.tone += tone_share * (bed_weight * beds.hardness + 0.3 * block_weight * block.z);
        rock.convexity += 0.45 * (jointed * (0.3 * block.z - block.y) + ledged * (0.3 * beds.hardness - 0.6 * beds.groove));

        broken = mix(broken, 0.95 - 0.75 * block.z, 0.75);
        course = beds;
        cells *= 3u;
        width_m /= 3.0;
        thickness_m /= 3.0;
        amplitude *= pow(layer.roughness + 1e-9, 1.585);
        tone_share *= 0.66;
    }
    return rock;
}
