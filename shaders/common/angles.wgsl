// Longitude and latitude to about a centimetre. In f32 they step by metres.

#import common/fixed.wgsl
#import common/maths.wgsl

const FIXED_UNIT = Fixed3(vec3i(1), vec3u());
const FIXED_HALF_PI = Fixed3(vec3i(1), vec3u(0x921fb544u));

struct Turned {
    sine: Fixed3,
    cosine: Fixed3,
}

// Wraps an angle to between minus half a turn and half a turn.
fn within_half_a_turn(turns: Fixed3) -> Fixed3 {
    return Fixed3(bitcast<vec3i>(turns.fraction) >> vec3u(31u), turns.fraction);
}

// Taylor's series for a quarter of each angle, which is then doubled twice.
fn sine_and_cosine(turns: Fixed3) -> Turned {
    let angle = fixed_mul(within_half_a_turn(turns), FIXED_HALF_PI);
    let square = fixed_mul(angle, angle);
    var sine = FIXED_UNIT;
    var cosine = FIXED_UNIT;
    for (var power = 10u; power > 0u; power -= 2u) {
        let shares = 0xffffffffu / (power * vec2u(power + 1u, power - 1u));
        sine = fixed_sub(FIXED_UNIT, fixed_mul(fixed_mul(sine, square), Fixed3(vec3i(), shares.xxx)));
        cosine = fixed_sub(FIXED_UNIT, fixed_mul(fixed_mul(cosine, square), Fixed3(vec3i(), shares.yyy)));
    }
    sine = fixed_mul(sine, angle);
    for (var doubling = 0; doubling < 2; doubling++) {
        let doubled = fixed_ldexp(fixed_mul(sine, cosine), 1);
        cosine = fixed_sub(FIXED_UNIT, fixed_ldexp(fixed_mul(sine, sine), 1));
        sine = doubled;
    }
    return Turned(sine, cosine);
}

// Longitude (x) and latitude (y) in radians, to f32's precision.
fn rough_lon_lat(point: vec3f) -> vec2f {
    return vec2f(atan2(point.y, select(point.x, 1.0, all(point.xy == vec2f()))), atan2(point.z, length(point.xy) + 1e-20));
}

// A point along east, north and up at a longitude (x) and latitude (y), which are in turns.
fn in_local_axes_m(point: Fixed3, turns: Fixed3) -> vec3f {
    let by = sine_and_cosine(turns);
    let x = fixed_lane(point, 0u);
    let y = fixed_lane(point, 1u);
    let z = fixed_lane(point, 2u);
    let outward = fixed_lane(fixed_add(fixed_mul(x, by.cosine), fixed_mul(y, by.sine)), 0u);
    return vec3f(
        fixed_to_f32(fixed_sub(fixed_mul(y, by.cosine), fixed_mul(x, by.sine))).x,
        fixed_to_f32(fixed_sub(fixed_mul(z, by.cosine), fixed_mul(outward, by.sine))).y,
        fixed_to_f32(fixed_add(fixed_mul(z, by.sine), fixed_mul(outward, by.cosine))).y,
    );
}

// Longitude and latitude in turns: the rough ones, and the short way that is left from there.
fn lon_lat_turns(point: Fixed3) -> Fixed3 {
    let near = fixed_to_f32(point);
    let rough = fixed_from_f32(vec3f(rough_lon_lat(near) / TAU, 0.0));
    let left_m = in_local_axes_m(point, rough);
    let rest = vec3f(left_m.x / max(length(near.xy), 1.0), left_m.y / left_m.z, 0.0) / TAU;
    return fixed_add(rough, fixed_ldexp(fixed_from_f32(rest * 16777216.0), -24));
}
