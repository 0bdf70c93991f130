// Rasterises props' meshes into the picture, a workgroup for each tile.
//
// A pixel in a forest lies under a hundred cards of leaves. So its thread keeps the nearest so far to itself, and shades
// only the last. The tile lists its clusters, and then their faces. In each round the threads first set up a face each, and mark the blocks of pixels that it may show in.
// Then each pixel tries the faces of its block.

#import props/faces.wgsl
#import props/tile_index.wgsl

var<storage, read> props: array<Prop>;
// Bound at the length in use.
var<storage, read> clusters: array<PropCluster>;
var<storage, read> tile_index: array<vec4u>;

// As many pixels as most GPUs run in step.
const BLOCK_PX = vec2i(8, 4);
const BLOCK_THREADS = 32u;
const BLOCKS_ACROSS = 2u;
const BLOCKS = TILE_THREADS / BLOCK_THREADS;
const THREADS_IN_SUM = 16u;
const MARK_WORDS = TILE_THREADS / 32u;

// For even rounds and odd ones, each thread's face, counted through all clusters. Before the rounds, the first half
// lists clusters and the second is for `rank_of`.
var<workgroup> listed: array<u32, 2 * TILE_THREADS>;
var<workgroup> sums: array<u32, TILE_THREADS / THREADS_IN_SUM>;
var<workgroup> total: u32;
// For each face of the round: the three columns of its sides, each with a corner's UV; and the rest, as `pack_facts` has it.
var<workgroup> set_up: array<array<vec4u, TILE_THREADS>, 3>;
var<workgroup> facts: array<u32, TILE_THREADS>;
// For even rounds and odd ones, and each block: a bit for each face, and the bits of its pixels' least 1 / w.
var<workgroup> marks: array<atomic<u32>, 2 * BLOCKS * MARK_WORDS>;
var<workgroup> farthest: array<atomic<u32>, 2 * BLOCKS>;

// The nearest face that a pixel has met.
struct Nearest {
    per_m: f32,
    weights: vec3f,
    level: f32,
    // Counted through all clusters.
    face: u32,
}

const NO_FACE = 0xffffffffu;

// From the lowest bit: 10 of the face's own facts, 6 of the share that is drawn, and 16 of the level.
fn pack_facts(face: PropFace, share: f32, level: f32) -> u32 {
    return (face.facts & 1023u) | (u32(round(63.0 * share)) << 10u) | pack2x16float(vec2f(0.0, level));
}

fn block_corner(block: u32) -> vec2i {
    return vec2i(vec2u(block % BLOCKS_ACROSS, block / BLOCKS_ACROSS)) * BLOCK_PX;
}

fn tile_words(tile: vec2u, thread: u32, step: u32) -> vec4u {
    let count = arrayLength(&clusters);
    return tile_index[index_place(tile.x, thread, step, count)] & tile_index[index_place(tiles_in(frame.size).x + tile.y, thread, step, count)];
}

// Returns the sum of what earlier threads have, if this one has any, and leaves that of all in `total`.
fn rank_of(thread: u32, own: u32) -> u32 {
    listed[TILE_THREADS + thread] = own;
    workgroupBarrier();
    if thread < TILE_THREADS / THREADS_IN_SUM {
        var sum = 0u;
        for (var other = thread * THREADS_IN_SUM; other < (thread + 1u) * THREADS_IN_SUM; other++) {
            sum += listed[TILE_THREADS + other];
        }
        sums[thread] = sum;
    }
    workgroupBarrier();
    // Running sums left in place would save this loop, but come out wrong on NVIDIA's driver 580.
    var before = 0u;
    if own > 0u || thread == TILE_THREADS - 1u {
        for (var other = thread - thread % THREADS_IN_SUM; other < thread; other++) {
            before += listed[TILE_THREADS + other];
        }
        for (var sum = 0u; sum < thread / THREADS_IN_SUM; sum++) {
            before += sums[sum];
        }
    }
    if thread == TILE_THREADS - 1u {
        total = before + own;
    }
    return before;
}

// How many of the tile's clusters are in a thread's run (x), and a bit for each step that has any (y).
fn count_clusters(tile: vec2u, thread: u32) -> vec2u {
    var found = vec2u();
    for (var step = 0u; step < index_steps(arrayLength(&clusters)); step++) {
        let count = dot(countOneBits(tile_words(tile, thread, step)), vec4u(1u));
        found += vec2u(count, u32(count > 0u) << step);
    }
    return found;
}

// Lists the tile's clusters from the `first`, as far as there is room.
fn list_clusters(tile: vec2u, thread: u32, steps: u32, before: u32, first: u32) {
    var rank = before;
    for (var left = steps; left != 0u && rank < first + TILE_THREADS; left &= left - 1u) {
        let step = firstTrailingBit(left);
        var words = tile_words(tile, thread, step);
        for (var cluster = STEP_CLUSTERS * (thread * index_steps(arrayLength(&clusters)) + step); any(words != vec4u()); cluster += 32u) {
            for (var word = words.x; word != 0u; word &= word - 1u) {
                if rank - first < TILE_THREADS {
                    listed[rank - first] = cluster + firstTrailingBit(word);
                }
                rank++;
            }
            words = vec4u(words.yzw, 0u);
        }
    }
}

// A cluster's faces that a thread has yet to list, and the place of the next among the tile's.
struct Waiting {
    cluster: u32,
    faces: u32,
    rank: u32,
}

fn faces_in_tile(cluster: u32, tile: vec2u) -> u32 {
    let spans = vec2u(clusters[cluster].spans[0], clusters[cluster].spans[1]);
    let strips = (tile - (spans & vec2u(0xffffu))) >> vec2u(strip_shift(spans.x), strip_shift(spans.y));
    return clusters[cluster].strips[strips.x] & clusters[cluster].strips[CLUSTER_STRIPS + strips.y];
}

// Those that fall in the round that ends here.
fn list_faces(before: Waiting, end: u32, parity: u32) -> Waiting {
    var own = before;
    for (; own.faces != 0u && own.rank < end; own.faces &= own.faces - 1u) {
        listed[parity * TILE_THREADS + own.rank % TILE_THREADS] = own.cluster * CLUSTER_FACES + firstTrailingBit(own.faces);
        own.rank++;
    }
    return own;
}

// The least 1 / w of the tile's pixels.
fn hidden_per_m(parity: u32) -> f32 {
    var least = NO_FACE;
    for (var block = 0u; block < BLOCKS; block++) {
        least = min(least, atomicLoad(&farthest[parity * BLOCKS + block]));
    }
    return bitcast<f32>(least);
}

// The greatest of each of four linear functions over a box of pixels.
fn greatest_over(planes: mat3x4f, low: vec2f, high: vec2f) -> vec4f {
    return planes[2] + max(planes[0] * low.x, planes[0] * high.x) + max(planes[1] * low.y, planes[1] * high.y);
}

fn set_up_face(thread: u32, first_pixel: vec2i, parity: u32) {
    let number = listed[parity * TILE_THREADS + thread];
    let cluster = number / CLUSTER_FACES;
    if clusters[cluster].per_m < hidden_per_m(parity) {
        return;
    }
    let prop = props[clusters[cluster].prop];
    let face = faces[clusters[cluster].first_face + number % CLUSTER_FACES];
    let corners = corners_of(0u, prop, face);
    let box = box_of_face(0u, prop, face, corners);
    let low = max(box.low - first_pixel, vec2i());
    let high = min(box.low + box.size - first_pixel, vec2i(TILE_PX)) - 1;
    if any(high < low) {
        return;
    }
    let edges = edges_of(face, corners, first_pixel);
    let uvs = face.uvs;
    set_up[0][thread] = vec4u(bitcast<vec3u>(edges.sides[0]), uvs.x);
    set_up[1][thread] = vec4u(bitcast<vec3u>(edges.sides[1]), uvs.y);
    set_up[2][thread] = vec4u(bitcast<vec3u>(edges.sides[2]), uvs.z);
    facts[thread] = pack_facts(face, prop.mesh_share, edges.level);

    let per_m = 1.0001 / max(least_of(vec4f(transpose(corners)[2], last_corner(face, corners).z)), NEAREST_PROP_M);
    let planes = mat3x4f(margins(edges.sides[0], card_of(face.facts)), margins(edges.sides[1], card_of(face.facts)), margins(edges.sides[2], card_of(face.facts)));
    let first = vec2u(low / BLOCK_PX);
    let blocks = vec2u(high / BLOCK_PX) + 1u - first;
    for (var index = 0u; index < select(0u, blocks.x * blocks.y, edges.has_area); index++) {
        // There is one block across, or two.
        let block = (first.y + (index >> (blocks.x - 1u))) * BLOCKS_ACROSS + first.x + (index & (blocks.x - 1u));
        let corner = block_corner(block);
        let is_touched = all(greatest_over(planes, vec2f(max(low, corner)), vec2f(min(high, corner + BLOCK_PX - 1))) >= vec4f());
        if is_touched && per_m >= bitcast<f32>(atomicLoad(&farthest[parity * BLOCKS + block])) {
            atomicOr(&marks[(parity * BLOCKS + block) * MARK_WORDS + thread / 32u], 1u << (thread % 32u));
        }
    }
}

// Whether a pixel meets a face of the round in front of the `nearest`, which it then replaces.
fn meets(slot: u32, at: vec2f, dither: f32, nearest: ptr<function, Nearest>) -> bool {
    let columns = array(set_up[0][slot], set_up[1][slot], set_up[2][slot]);
    let own = facts[slot];
    let sides = bitcast<vec3f>(columns[0].xyz) * at.x + bitcast<vec3f>(columns[1].xyz) * at.y + bitcast<vec3f>(columns[2].xyz);
    let per_m = sides.x + sides.y + sides.z;
    let is_inside = least_of(margins(sides, card_of(own))) >= 0.0;
    if !(is_inside && per_m > (*nearest).per_m && per_m < 1.0 / NEAREST_PROP_M && 63.0 * dither < f32((own >> 10u) & 63u)) {
        return false;
    }
    let weights = sides / per_m;
    let level = unpack2x16float(own).y - 1.5 * log2(per_m);
    if (own & CUT_OUT_BIT) != 0u {
        let uv = uvs_of(vec3u(columns[0].w, columns[1].w, columns[2].w)) * weights;
        if textureSampleLevel(foliage, foliage_sampler, uv, own & 255u, level).a < 0.5 {
            return false;
        }
    }
    *nearest = Nearest(per_m, weights, level, NO_FACE);
    return true;
}

fn try_faces(block: u32, parity: u32, at: vec2f, dither: f32, before: Nearest) -> Nearest {
    var nearest = before;
    for (var word = 0u; word < MARK_WORDS; word++) {
        for (var marked = atomicLoad(&marks[(parity * BLOCKS + block) * MARK_WORDS + word]); marked != 0u; marked &= marked - 1u) {
            let slot = 32u * word + firstTrailingBit(marked);
            if meets(slot, at, dither, &nearest) {
                nearest.face = listed[parity * TILE_THREADS + slot];
            }
        }
    }
    return nearest;
}

fn plot_nearest(word: u32, held: u32, nearest: Nearest, dither: f32) {
    let key = depth_key(1.0 / nearest.per_m);
    if !is_behind(key, held) {
        let cluster = nearest.face / CLUSTER_FACES;
        let face = faces[clusters[cluster].first_face + nearest.face % CLUSTER_FACES];
        let texel = textureSampleLevel(foliage, foliage_sampler, uvs_of(face.uvs) * nearest.weights, face.facts & 255u, nearest.level);
        plot_face(word, key, props[clusters[cluster].prop], face, nearest.weights, texel, dither);
    }
}

@compute @workgroup_size(TILE_THREADS)
fn draw_tiles(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let block = thread / BLOCK_THREADS;
    let at = block_corner(block) + vec2i(i32(thread) % BLOCK_PX.x, i32(thread % BLOCK_THREADS) / BLOCK_PX.x);
    let first_pixel = vec2i(group.xy * TILE_PX);
    let pixel = vec2u(first_pixel + at);
    let word = pixel.y * frame.size.x + pixel.x;
    let dither = dither_at(vec2i(pixel));
    var nearest = Nearest(1e30, vec3f(), 0.0, NO_FACE);
    var held = 0u;
    if all(pixel < frame.size) {
        held = atomicLoad(&first_words[word]);
        nearest.per_m = select(0.0, 1.0 / depth_at_m(unpack_nearness(held)), unpack_nearness(held) > 0.0);
    }
    if thread < 2u * BLOCKS * MARK_WORDS {
        atomicStore(&marks[thread], 0u);
        atomicStore(&farthest[thread % (2u * BLOCKS)], NO_FACE);
    }
    let found = count_clusters(group.xy, thread);
    let clusters_before = rank_of(thread, found.x);
    atomicMin(&farthest[block], bitcast<u32>(nearest.per_m));
    let cluster_count = workgroupUniformLoad(&total);

    var parity = 0u;
    for (var first = 0u; first < cluster_count; first += TILE_THREADS) {
        list_clusters(group.xy, thread, found.y, clusters_before, first);
        workgroupBarrier();
        var waiting = Waiting(listed[thread], 0u, 0u);
        if first + thread < cluster_count {
            waiting.faces = select(0u, faces_in_tile(waiting.cluster, group.xy), clusters[waiting.cluster].per_m >= hidden_per_m(parity));
        }
        waiting.rank = rank_of(thread, countOneBits(waiting.faces));
        let face_count = workgroupUniformLoad(&total);
        waiting = list_faces(waiting, TILE_THREADS, parity);
        workgroupBarrier();

        for (var done = 0u; done < face_count; done += TILE_THREADS) {
            if done + thread < face_count {
                set_up_face(thread, first_pixel, parity);
            }
            workgroupBarrier();
            nearest = try_faces(block, parity, vec2f(at), dither, nearest);
            atomicMin(&farthest[(1u - parity) * BLOCKS + block], bitcast<u32>(nearest.per_m));
            if thread < BLOCKS * MARK_WORDS {
                atomicStore(&marks[(1u - parity) * BLOCKS * MARK_WORDS + thread], 0u);
                atomicStore(&farthest[parity * BLOCKS + thread % BLOCKS], NO_FACE);
            }
            parity = 1u - parity;
            waiting = list_faces(waiting, done + 2u * TILE_THREADS, parity);
            workgroupBarrier();
        }
    }
    if nearest.face != NO_FACE {
        plot_nearest(word, held, nearest, dither);
    }
}
