// Keeps the rock of a wall out of ground that an edit has moved into its way.
//
// Displacement carries rock sideways: out over ground that may since have been raised, or in under ground that may have
// been cut away. So its path is walked, and ends before the edited base would cross it. `Chunk::has_rock_over` goes by these steps.

#import edits/all.wgsl
#import edits/obstacles.wgsl
#import terrain/ground.wgsl

// In cells of the ground's lattice. That is known for the first so many steps, and the guide serves for the rest.
const PATH_STEP_CELLS = 0.5;
const STEPS_ON_GROUND = 2.0 * GROUND_REACH_CELLS - 1.0;
// In steps: how far to each side of the path it looks, since triangles span the gap to the next; and how far short rock ends.
const PATH_ASIDE = 0.6;
const PATH_SHORT = 0.5;
// Ground is in the way if it has moved toward the path by this much, and ends no farther from it than this and what the
// wall rises in a step, since its lip may lie between two.
const IN_THE_WAY_M = 1.0;
// Right beside the vertex, it is in the way if it has moved up or down by this range. The triangles there are then tall, and any twist crosses them.
const BRINK_M = vec2f(1.0, 2.8);
// A path counts from this range of lengths.
const SLIGHT_STEPS = vec2f(0.15, 0.3);
// Ground that is halfway to counting for nothing leaves this many steps more.
const HALF_FREE_STEPS = 4.0;
// An edit's own rock is kept clear only on ground that was this steep. It has no brink once that has moved by
// the second range, and needs no clearance after the third.
const WAS_WALL_SLOPE = vec2f(0.5, 1.0);
const OWN_BRINK_M = vec2f(1.0, 4.0);
const OWN_ROCK_M = vec2f(6.0, 14.0);

// The guides are too smooth to show the side of a cut, so there a path can run along the ground, and a longer one passes
// through its neighbours. Over this range of the cosine between it and the ground's normal, its room grows from the first of these to no bound.
const GRAZING_COSINE = vec2f(0.2, 0.9);
const GRAZING_ROOM_M = vec2f(0.15, 6.0);
// That counts from these ranges of rise over run: the ground's own, and what an edit has changed it by.
const WAS_SLOPING = vec2f(0.15, 0.4);
const CHANGED_SLOPE = vec2f(0.3, 1.5);

// The share of an offset that is kept. `out_m` is that, or its opposite if it goes into the rock, and the slopes are rise over run.
fn kept_if_grazing(out_m: vec3f, up: vec3f, slope_before: vec3f, slope: vec3f) -> f32 {
    let facing = saturate((dot(normalize(out_m), normalize(up - slope)) - GRAZING_COSINE.x) / (GRAZING_COSINE.y - GRAZING_COSINE.x));
    let room_m = GRAZING_ROOM_M.x + GRAZING_ROOM_M.y * facing * facing / (1.0 - facing + 1e-6);
    return mix(1.0, inverseSqrt(1.0 + dot(out_m, out_m) / (room_m * room_m)), fade_in(CHANGED_SLOPE, distance(slope, slope_before)));
}

// Under 0 it is in the way, and from 1 on it counts for nothing. `way` is 1 out of the rock and -1 into it.
fn freedom(way: f32, over_ground_m: f32, clear_m: f32, risen_m: f32) -> f32 {
    return min(max((way * over_ground_m - clear_m) / IN_THE_WAY_M, 1.0 - way * risen_m / IN_THE_WAY_M), 1.0);
}

// In steps, by the freedom at one and at the last.
fn steps_free(step: f32, free: f32, last: f32) -> f32 {
    let reached = (max(last, 0.0) + 1e-6) / (max(last, 0.0) + 1e-6 - min(free, 0.0));
    return max(step - 1.0 + reached - PATH_SHORT + HALF_FREE_STEPS * max(free, 0.0) / (1.0 - free + 1e-9), 0.0);
}

// There are two turns to a step.
fn next_turn(obstacles: Obstacles, turn: i32) -> i32 {
    let step = u32(max(turn, 0)) / 2u + 1u;
    let skipped = min(firstTrailingBit(obstacles.steps >> step), 32u);
    return select(turn + 1, 2 * i32(step + skipped), turn > 0 && (turn & 1) == 1);
}

// Of the unedited ground and of the edited, over a vertex's datum. `at` is in steps: along its path, and to the left.
fn grounds_m(nearby: Nearby, job: Job, base: Edited, step_m: vec3f, at: vec2f) -> vec2f {
    var spot = base.spot;
    spot.point = fixed_offset(spot.point, step_m * at.x + cross(spot.up, step_m) * at.y);
    var ground: Spline;
    if at.x <= STEPS_ON_GROUND {
        ground = ground_on_lattice(job.ground_windows, spot.point, spot.footprint_m, false);
    } else {
        // Its nodes hold the fine files already.
        ground = lattice_spline(job.guide_windows, spot.point, Heights(true, false));
    }
    let edited = with_edits(unedited(spot, ground.node_m, ground.rest_m, vec4f(), 0.0), nearby);
    return ground.node_m - base.datum_m + vec2f(ground.rest_m, edited.height_m);
}

// What must be added to an offset from the base.
fn drawn_back_m(nearby: Nearby, job: Job, base: Edited, offset_m: vec3f) -> vec3f {
    let up = base.spot.up;
    let length_m = ldexp(PATH_STEP_CELLS, planet.ground_cell_log2);
    let steps = length(along_ground(offset_m, up)) / length_m;
    if job.ground_windows == NO_WINDOWS || job.guide_windows == NO_WINDOWS || !nearby.has_deep || steps <= SLIGHT_STEPS.x {
        return vec3f();
    }
    let step_m = along_ground(offset_m, up) / steps;
    let ground = ground_on_lattice(job.ground_windows, base.spot.point, base.spot.footprint_m, false);
    let uphill = along_ground(ground.gradient, up);
    let own_rise_m = base.datum_m - ground.node_m + base.height_m - ground.rest_m;
    let was_wall = fade_in(WAS_WALL_SLOPE, length(uphill)) * saturate(1.0 - length(base.lean_m));
    let unmoved = vec2f(fade_out(OWN_ROCK_M, abs(own_rise_m)), fade_out(OWN_BRINK_M, abs(own_rise_m)));
    // For ground along the path, and at the brink.
    let counts = max(vec2f(1.0 - base.share * base.share), was_wall * unmoved) * fade_in(SLIGHT_STEPS, steps);
    let may_graze = fade_in(WAS_SLOPING, length(uphill)) * saturate(1.0 - length(base.lean_m)) * fade_in(SLIGHT_STEPS, steps);
    if counts.x == 0.0 && may_graze == 0.0 {
        return vec3f();
    }
    let clear_m = IN_THE_WAY_M + abs(dot(uphill, step_m));
    let path = Path(step_m / length_m, length_m, sign(dot(offset_m, up - uphill)), PATH_ASIDE * length_m, clear_m + IN_THE_WAY_M);
    let obstacles = obstacles_on(path, nearby, base);
    var kept = 1.0;
    var last = vec2f(1.0);
    var room = steps;
    // Of the unedited ground and of the edited.
    var slopes = mat2x3f();
    // To the right and to the left: just ahead of the vertex, just behind it, and then at each step that may be on an obstacle.
    var turn = select(next_turn(obstacles, 1), -2, obstacles.at_brink && max(counts.y, may_graze) > 0.0);
    while turn < 2 || (counts.x > 0.0 && f32(turn / 2) <= min(PATH_STEPS, room + 1.0 + PATH_SHORT)) {
        let ahead = select(f32(turn / 2), select(-PATH_SHORT, PATH_SHORT, turn < 0), turn < 2);
        let at = vec2f(ahead, (2.0 * f32(turn & 1) - 1.0) * PATH_ASIDE);
        let both_m = grounds_m(nearby, job, base, step_m, at);
        let risen_m = both_m.y - both_m.x - own_rise_m;
        if turn < 2 {
            kept = min(kept, 1.0 - counts.y * fade_in(BRINK_M, abs(risen_m)));
            let per_m = (path.heading / at.x + cross(up, path.heading) / at.y) / (4.0 * length_m);
            slopes += mat2x3f(per_m * both_m.x, per_m * both_m.y);
        } else {
            let free = freedom(path.way, base.height_m + dot(offset_m, up) * at.x / steps - both_m.y, clear_m, risen_m);
            room = min(room, steps_free(at.x, free, last.x));
            last = vec2f(last.y, free);
        }
        let next = next_turn(obstacles, turn);
        last = select(vec2f(1.0), last, next == turn + 1);
        turn = next;
    }
    kept *= 1.0 - may_graze * (1.0 - kept_if_grazing(path.way * offset_m + up * 1e-6, up, slopes[0], slopes[1]));
    return offset_m * ((room - steps) / steps * counts.x * kept - (1.0 - kept));
}
