// Where along its path rock could meet ground that a deep edit has moved. Most rock meets none, and so is spared a walk.

#import edits/nearby.wgsl

// The steps that a path is walked for, after its start.
const PATH_STEPS = CLEARED_PATH_M / 2.0 - 1.0;

struct Path {
    // Level, and a metre long.
    heading: vec3f,
    step_m: f32,
    // 1 out of the rock and -1 into it.
    way: f32,
    // How far it keeps from moved ground: to each side, and over or under it.
    aside_m: f32,
    clear_m: f32,
}

struct Obstacles {
    // A bit for each step that may be on one.
    steps: u32,
    // Whether one lies right beside its start.
    at_brink: bool,
}

// `from_middle_m` is from the middle of a disc of moved ground to the path's start. That ground may come as far as `toward_m` past it.
fn with_obstacle(before: Obstacles, path: Path, from_middle_m: vec3f, radius_m: f32, toward_m: f32) -> Obstacles {
    let ahead_m = -dot(from_middle_m, path.heading);
    let wide_m = radius_m + path.aside_m;
    let half_chord_m2 = wide_m * wide_m - dot(from_middle_m, from_middle_m) + ahead_m * ahead_m;
    let ends_m = ahead_m + vec2f(-1.0, 1.0) * sqrt(max(half_chord_m2, 0.0));
    let is_met = half_chord_m2 > 0.0 && toward_m > -path.clear_m;
    let passed = vec2u(clamp(floor(ends_m / path.step_m), vec2f(), vec2f(PATH_STEPS)));
    let steps = before.steps | select(0u, (2u << passed.y) - (2u << passed.x), is_met);
    return Obstacles(steps, before.at_brink || (half_chord_m2 > 0.0 && ends_m.x < path.aside_m && ends_m.y > -path.aside_m));
}

fn with_obstacles_of(before: Obstacles, edit: Edit, base: Edited, path: Path) -> Obstacles {
    let altitude_m = base.datum_m + base.height_m;
    let to_level_m = select(-1e9, path.way * (edit.level_m + edit.rise_m - altitude_m), edit.flatten > 0.0);
    let toward_m = select(to_level_m, 0.0, path.way * edit.rise_m > 0.0 && edit.flatten < 1.0);
    if edit.form == FORM_OUTLINE || edit.form == FORM_MASK {
        return with_obstacle(before, path, from_point_m(edit.ball, base.spot), edit.ball.values.x, toward_m);
    }
    var found = before;
    for (var block = edit.first_block; block < edit.end_block; block++) {
        let points = block_points(edit, block);
        let is_near = is_within(edit_points[block], base.spot, edit.reach_m + CLEARED_PATH_M);
        for (var index = select(points.y, points.x, is_near); index < points.y; index++) {
            found = with_obstacle(found, path, from_point_m(edit_points[index], base.spot), edit.width_m, toward_m);
        }
    }
    return found;
}

fn obstacles_on(path: Path, nearby: Nearby, base: Edited) -> Obstacles {
    var obstacles = Obstacles();
    for (var found = vec2u(0u, nearby.wanted.list.x); found.y < nearby.wanted.list.y;) {
        found = gather_nearby(nearby, base.spot, DEEP, found.y);
        for (var index = 0u; index < found.x; index++) {
            obstacles = with_obstacles_of(obstacles, edits[gathered[index]], base, path);
        }
    }
    return obstacles;
}
