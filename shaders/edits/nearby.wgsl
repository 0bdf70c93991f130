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

// Which of them a thread gathers: those that change the base, those that rock is kept clear of, or those that sculpt.
const OF_BASE = 0u;
const DEEP = 1u;
const SCULPTING = 2u;

var<workgroup> group_centre: vec3i;
var<workgroup> group_radius_m: atomic<u32>;
var<workgroup> nearby_bits: array<atomic<u32>, GROUP_SIZE>;
var<workgroup> any_is_deep: atomic<u32>;
var<private> gathered: array<u32, MOST_GATHERED>;

// Which edits of a list a workgroup looks for.
struct Wanted {
    // The first and the end of the list.
    list: vec2u,
    spacing_m: f32,
    // Of those that change the base, whether only the ones that move it count.
    only_heights: bool,
    // How far past its reach each of these counts: a road, for its markings; any that moves the base, for rock that comes its way; and any that sculpts.
    marked_m: f32,
    cleared_m: f32,
    carry_m: f32,
}

struct Nearby {
    wanted: Wanted,
    run_log2: u32,
    has_deep: bool,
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
fn find_nearby(thread: u32, point: Fixed3, wanted: Wanted) -> Nearby {
    let list = wanted.list;
    let run_log2 = 32u - countLeadingZeros((list.y - list.x) / NEARBY_BITS);
    atomicStore(&nearby_bits[thread], 0u);
    if thread == GROUP_SIZE / 2u {
        group_centre = point.whole;
        atomicStore(&group_radius_m, 0u);
        atomicStore(&any_is_deep, 0u);
    }
    workgroupBarrier();
    let centre = group_centre;
    atomicMax(&group_radius_m, u32(length(vec3f(point.whole - centre))) + 1u);
    workgroupBarrier();
    let radius_m = f32(atomicLoad(&group_radius_m)) + 2.0 * WHOLE_SLACK_M;
    for (var number = list.x + thread; number < list.y; number += GROUP_SIZE) {
        let form = edits[number].form;
        let margin_m = max(f32(form == FORM_ROAD) * wanted.marked_m, select(wanted.cleared_m, wanted.carry_m, form >= FORM_SMOOTH));
        let ball = edits[number].ball;
        let is_shown = edits[number].coarsest_m >= wanted.spacing_m;
        if is_shown && length(vec3f(centre - ball.whole)) < 1.001 * (ball.values.x + radius_m + margin_m) {
            let bit = (number - list.x) >> run_log2;
            atomicOr(&any_is_deep, edits[number].is_deep);
            atomicOr(&nearby_bits[bit / 32u], 1u << (bit % 32u));
        }
    }
    workgroupBarrier();
    return Nearby(wanted, run_log2, atomicLoad(&any_is_deep) == 1u);
}

// Fills `gathered` with the next edits from `first` on that the mesh shows and that reach a spot.
// Returns their count, and where to go on. Threads that need different edits then run them side by side.
fn gather_nearby(nearby: Nearby, spot: Spot, kind: u32, first: u32) -> vec2u {
    let wanted = nearby.wanted;
    var count = 0u;
    var place = first - wanted.list.x;
    let end = wanted.list.y - wanted.list.x;
    while place < end && count < MOST_GATHERED {
        let bit = place >> nearby.run_log2;
        let rest = atomicLoad(&nearby_bits[bit / 32u]) >> (bit % 32u);
        place = max(place, (bit + min(firstTrailingBit(rest), 32u - bit % 32u)) << nearby.run_log2);
        if rest != 0u && place < end {
            let number = wanted.list.x + place;
            let form = edits[number].form;
            let changes_base = select(form != FORM_PUSH, edits[number].moves_base == 1u, wanted.only_heights);
            let moves_rock = select(edits[number].is_deep == 1u, form >= FORM_SMOOTH, kind == SCULPTING);
            let is_wanted = select(moves_rock, changes_base, kind == OF_BASE) & (edits[number].coarsest_m >= wanted.spacing_m);
            let margin_m = select(select(wanted.cleared_m, wanted.carry_m, kind == SCULPTING), f32(form == FORM_ROAD) * wanted.marked_m, kind == OF_BASE);
            gathered[count] = number;
            count += u32(is_wanted & is_within(edits[number].ball, spot, margin_m));
            place++;
        }
    }
    return vec2u(count, wanted.list.x + place);
}
