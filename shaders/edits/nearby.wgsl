// Which edits of a list lie near a workgroup. Its threads find that out together, so a vertex never goes through a long list alone.

#import edits/edit.wgsl

// There is a word of bits for each thread. In a longer list, a bit stands for a run of edits.
const NEARBY_BITS = 32u * GROUP_SIZE;
// A thread holds so many at a time, which is all that reach most spots.
const MOST_GATHERED = 24u;
// Rows of a grid that `in_strips` takes together.
const STRIP_ROWS = 7u;
// Whole metres leave out up to this much of a distance.
const WHOLE_SLACK_M = 2.0;

var<workgroup> group_centre: vec3i;
var<workgroup> group_radius_m: atomic<u32>;
var<workgroup> nearby_bits: array<atomic<u32>, GROUP_SIZE>;
var<private> gathered: array<u32, MOST_GATHERED>;

struct Nearby {
    // The first and the end of the list.
    list: vec2u,
    run_log2: u32,
    spacing_m: f32,
    // How far past a road's reach it is marked, and from how far off rock may come into that of an edit that sculpts.
    marked_m: f32,
    carry_m: f32,
}

// The row-major index of a grid's point, for threads that snake through it so that each workgroup has a compact part.
fn in_strips(thread: u32, size: vec2u) -> u32 {
    let strip = thread / (STRIP_ROWS * size.x);
    let first_row = strip * STRIP_ROWS;
    let rows = max(min(STRIP_ROWS, size.y - first_row), 1u);
    let within = thread - first_row * size.x;
    let column = select(within / rows, size.x - 1u - within / rows, (strip & 1u) == 1u);
    return select(thread, (first_row + within % rows) * size.x + column, thread < size.x * size.y);
}

// Every thread of a workgroup must call it.
fn find_nearby(thread: u32, point: Fixed3, list: vec2u, spacing_m: f32, marked_m: f32, carry_m: f32) -> Nearby {
    let nearby = Nearby(list, 32u - countLeadingZeros((list.y - list.x) / NEARBY_BITS), spacing_m, marked_m, carry_m);
    atomicStore(&nearby_bits[thread], 0u);
    if thread == GROUP_SIZE / 2u {
        group_centre = point.whole;
        atomicStore(&group_radius_m, 0u);
    }
    workgroupBarrier();
    let centre = group_centre;
    atomicMax(&group_radius_m, u32(length(vec3f(point.whole - centre))) + 1u);
    workgroupBarrier();
    let radius_m = f32(atomicLoad(&group_radius_m)) + 2.0 * WHOLE_SLACK_M;
    for (var number = list.x + thread; number < list.y; number += GROUP_SIZE) {
        let form = edits[number].form;
        let margin_m = select(f32(form == FORM_ROAD) * marked_m, carry_m, form >= FORM_SMOOTH);
        let ball = edits[number].ball;
        if edits[number].coarsest_m >= spacing_m && length(vec3f(centre - ball.whole)) < 1.001 * (ball.values.x + radius_m + margin_m) {
            let bit = (number - list.x) >> nearby.run_log2;
            atomicOr(&nearby_bits[bit / 32u], 1u << (bit % 32u));
        }
    }
    workgroupBarrier();
    return nearby;
}

// Fills `gathered` with the next edits from `first` on that the mesh shows and that reach a spot: those that sculpt, or
// those that change the base. Returns their count, and where to go on. Threads that need different edits then run them side by side.
fn gather_nearby(nearby: Nearby, spot: Spot, sculpting: bool, first: u32) -> vec2u {
    var count = 0u;
    var place = first - nearby.list.x;
    let end = nearby.list.y - nearby.list.x;
    while place < end && count < MOST_GATHERED {
        let bit = place >> nearby.run_log2;
        let rest = atomicLoad(&nearby_bits[bit / 32u]) >> (bit % 32u);
        place = max(place, (bit + min(firstTrailingBit(rest), 32u - bit % 32u)) << nearby.run_log2);
        if rest != 0u && place < end {
            let number = nearby.list.x + place;
            let form = edits[number].form;
            let is_wanted = select(form != FORM_PUSH, form >= FORM_SMOOTH, sculpting) & (edits[number].coarsest_m >= nearby.spacing_m);
            let margin_m = select(f32(form == FORM_ROAD) * nearby.marked_m, nearby.carry_m, sculpting);
            gathered[count] = number;
            count += u32(is_wanted & is_within(edits[number].ball, spot, margin_m));
            place++;
        }
    }
    return vec2u(count, nearby.list.x + place);
}
