// Which edits of a list lie near a tile of threads. They find that out together, so a vertex never goes through a long list alone.

#import edits/edited.wgsl

const TILE_THREADS = GROUP_SIZE;
const MOST_TILES = LARGE_GROUP_SIZE / TILE_THREADS;
// A tile has a word of bits for each of its threads. In a longer list, a bit stands for a run of edits.
const TILE_BITS = 32u * TILE_THREADS;
// Rows of a grid that `in_strips` takes together.
const STRIP_ROWS = 7u;
// Whole metres leave out up to this much of a distance.
const WHOLE_SLACK_M = 2.0;

var<workgroup> tile_centres: array<vec3i, MOST_TILES>;
var<workgroup> tile_radii_m: array<atomic<u32>, MOST_TILES>;
var<workgroup> nearby_bits: array<atomic<u32>, MOST_TILES * TILE_THREADS>;

struct Nearby {
    // The first and the end of the list.
    list: vec2u,
    first_word: u32,
    run: u32,
    spacing_m: f32,
    // How far past a road's reach it is marked.
    marked_m: f32,
}

// The row-major index of a grid's point, for threads that snake through it so that each tile has a compact part.
fn in_strips(thread: u32, size: vec2u) -> u32 {
    let strip = thread / (STRIP_ROWS * size.x);
    let first_row = strip * STRIP_ROWS;
    let rows = max(min(STRIP_ROWS, size.y - first_row), 1u);
    let within = thread - first_row * size.x;
    let column = select(within / rows, size.x - 1u - within / rows, (strip & 1u) == 1u);
    return select(thread, (first_row + within % rows) * size.x + column, thread < size.x * size.y);
}

// Every thread of a workgroup must call it. Edits that sculpt count from `carry_m` farther off.
fn find_nearby(thread: u32, point: Fixed3, list: vec2u, spacing_m: f32, marked_m: f32, carry_m: f32) -> Nearby {
    let tile = thread / TILE_THREADS;
    let lane = thread % TILE_THREADS;
    let nearby = Nearby(list, tile * TILE_THREADS, (list.y - list.x) / TILE_BITS + 1u, spacing_m, marked_m);
    atomicStore(&nearby_bits[thread], 0u);
    if lane == TILE_THREADS / 2u {
        tile_centres[tile] = point.whole;
        atomicStore(&tile_radii_m[tile], 0u);
    }
    workgroupBarrier();
    let centre = tile_centres[tile];
    atomicMax(&tile_radii_m[tile], u32(length(vec3f(point.whole - centre))) + 1u);
    workgroupBarrier();
    let radius_m = f32(atomicLoad(&tile_radii_m[tile])) + 2.0 * WHOLE_SLACK_M;
    for (var number = list.x + lane; number < list.y; number += TILE_THREADS) {
        let form = edits[number].form;
        let margin_m = select(f32(form == FORM_ROAD) * marked_m, carry_m, form >= FORM_SMOOTH);
        let ball = edits[number].ball;
        if length(vec3f(centre - ball.whole)) < 1.001 * (ball.values.x + radius_m + margin_m) {
            let bit = (number - list.x) / nearby.run;
            atomicOr(&nearby_bits[nearby.first_word + bit / 32u], 1u << (bit % 32u));
        }
    }
    workgroupBarrier();
    return nearby;
}

// The first edit from `first` on that may be near and is large enough for the mesh, or the end of the list.
fn next_nearby(nearby: Nearby, first: u32) -> u32 {
    var number = first;
    while number < nearby.list.y {
        let bit = (number - nearby.list.x) / nearby.run;
        let rest = atomicLoad(&nearby_bits[nearby.first_word + bit / 32u]) >> (bit % 32u);
        if (rest & 1u) == 0u {
            number = nearby.list.x + nearby.run * (bit + min(firstTrailingBit(rest), 32u - bit % 32u));
        } else if edits[number].coarsest_m >= nearby.spacing_m {
            break;
        } else {
            number++;
        }
    }
    return number;
}
