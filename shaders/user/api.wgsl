// What a user's own WGSL file is given, and how it is called. `docs/own-terrain.md` describes
// `Point`, `noise_at` and `metres_from`, so they must keep working as they are.

#import common/angles.wgsl
#import planet/site.wgsl
#import user/displacement.wgsl
#import user/height.wgsl

override USER_HEIGHT = false;
override USER_DISPLACEMENT = false;

// 2^24 / 360.
const SCALED_TURNS_PER_DEGREE = Fixed3(vec3i(46603), vec3u(0x60b60b61u));

struct Point {
    lat_deg: f32,
    lon_deg: f32,
    east: vec3f,
    north: vec3f,
    up: vec3f,
    height_m: f32,
    footprint_m: f32,
    normal: vec3f,
    mask: f32,
    offset_m: vec3f,
    sphere: Fixed3,
}

fn noise_at(at: Point, wavelength_m: f32, seed: u32) -> f32 {
    let point = fixed_offset(at.sphere, at.up * at.height_m);
    return noise(endless_noise(point, 1.0 / wavelength_m, seed * 0x9e3779b9u)) * octave_weight(wavelength_m, at.footprint_m);
}

fn metres_from(at: Point, lat_deg: f32, lon_deg: f32) -> vec2f {
    let turns = fixed_ldexp(fixed_mul(fixed_from_f32(vec3f(lon_deg, lat_deg, 0.0)), SCALED_TURNS_PER_DEGREE), -24);
    let local_m = in_local_axes_m(at.sphere, turns);
    return select(vec2f(planet.radius_m), local_m.xy, local_m.z > 0.0);
}

fn point_at(sphere: Fixed3, height_m: f32, footprint_m: f32) -> Point {
    let up = fixed_to_f32(sphere) / planet.radius_m;
    let angles_deg = degrees(rough_lon_lat(up));
    let ways = compass(up);
    return Point(angles_deg.y, angles_deg.x, ways[0], ways[1], up, height_m, footprint_m, up, 0.0, vec3f(), sphere);
}

// By its bits, since a compiler may assume that no float is NaN.
fn is_finite(value: vec3f) -> bool {
    return all((bitcast<vec3u>(value) & vec3u(0x7f800000u)) != vec3u(0x7f800000u));
}

// A result that is no number is ignored, and any other is kept to what the mesh can hold.
fn checked_user_height_m(sphere: Fixed3, height_m: f32, footprint_m: f32) -> f32 {
    let asked_m = user_height(point_at(sphere, height_m, footprint_m));
    return select(height_m, clamp(asked_m, -min(1e5, 0.9 * planet.radius_m), 1e5), is_finite(vec3f(asked_m)));
}

fn checked_user_displacement_m(base: Site, offset_m: vec3f) -> vec3f {
    if !USER_DISPLACEMENT {
        return offset_m;
    }
    var at = point_at(base.sphere, fixed_to_f32(base.altitude).x, base.footprint_m);
    at.normal = base.normal;
    at.mask = base.mask;
    // The strength applies to the result, so it is taken out of what goes in.
    at.offset_m = offset_m / max(planet.strength, 1e-9);
    let asked_m = user_displacement(at);
    let limit_m = max(planet.user_reach_m, length(at.offset_m));
    let kept_m = asked_m * min(1.0, limit_m / max(length(asked_m), 1e-9));
    return select(offset_m, kept_m * planet.strength, is_finite(asked_m));
}
