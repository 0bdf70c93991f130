// The way that a river runs. Under inland water, the attribute for the rock's tone holds a heading instead.

#import common/maths.wgsl

// Rivers run at about this many metres a second, where they are this deep or more.
const RIVER_SPEED = 1.1;
const FULL_SPEED_DEPTH_M = 0.8;
// 0 is still water. Headings take the range from this to 1.
const FIRST_HEADING = 1.0 / 62.0;

fn holds_flow(water_depth_m: f32) -> bool {
    return water_depth_m > 0.0;
}

fn flow_speed(depth_m: f32) -> f32 {
    return RIVER_SPEED * sqrt(saturate(depth_m / FULL_SPEED_DEPTH_M));
}

// `way` is along the compass, of any length but 0.
fn pack_heading(way: vec2f) -> f32 {
    return mix(FIRST_HEADING, 1.0, 0.5 + atan2(way.y, way.x) / TAU);
}

fn unpack_heading(stored: f32) -> vec2f {
    let angle = TAU * ((stored - FIRST_HEADING) / (1.0 - FIRST_HEADING) - 0.5);
    return vec2f(cos(angle), sin(angle)) * f32(stored > 0.5 * FIRST_HEADING);
}

fn unpack_flow(stored: f32, up: vec3f) -> vec3f {
    return compass(up) * unpack_heading(stored);
}
