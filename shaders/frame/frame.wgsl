// The frame's uniforms, and the geometry of rays from its eye. Directions are in the planet's axes.

#import common/fixed.wgsl
#import common/maths.wgsl

var<uniform> frame: Frame;

// The distance of a pixel that shows the sky.
const NO_TERRAIN_M = 1e12;

// Through a pixel's sample, in view space: x right, y down, and z the focal length in pixels.
fn view_ray(pixel: vec2u) -> vec3f {
    return vec3f(vec2f(pixel) + 0.5 - frame.shift_px - 0.5 * vec2f(frame.size), frame.focal_px);
}

fn ray_through(pixel: vec2u) -> vec3f {
    return normalize(view_ray(pixel)) * frame.view_from_planet;
}

// The nearest pixel that is in the picture.
fn inside(pixel: vec2i) -> vec2u {
    return vec2u(clamp(pixel, vec2i(), vec2i(frame.size) - 1));
}

// Straight up at a point, and the point's altitude over the eye's.
struct Vertical {
    up: vec3f,
    climb_m: f32,
}

fn vertical_at(from_eye_m: vec3f) -> Vertical {
    let eye = frame.eye_up * frame.eye_radius_m;
    let radius_m = length(eye + from_eye_m);
    // The difference of the two radii, in a form that does not cancel.
    let climb_m = dot(2.0 * eye + from_eye_m, from_eye_m) / (radius_m + frame.eye_radius_m);
    return Vertical((eye + from_eye_m) / radius_m, climb_m);
}

// Where a ray enters and leaves the sphere at `shell_m`; both -1 if it misses. It starts at
// `altitude_m`, and `rise` is the sine of its angle over the horizontal there.
fn sphere_crossings_m(altitude_m: f32, rise: f32, shell_m: f32) -> vec2f {
    let product = (altitude_m - shell_m) * (2.0 * frame.radius_m + altitude_m + shell_m);
    let middle_m = -rise * (frame.radius_m + altitude_m);
    let discriminant = middle_m * middle_m - product;
    // One root from the other, since the near one would cancel.
    let outer_m = middle_m + select(-1.0, 1.0, middle_m >= 0.0) * sqrt(max(discriminant, 1e-12));
    let inner_m = product / outer_m;
    return select(vec2f(min(inner_m, outer_m), max(inner_m, outer_m)), vec2f(-1.0), discriminant < 0.0);
}

// Where to take a ray from the eye as starting. From far out in space that is just short of the
// planet, since f32 squares of so great a distance would lose the whole depth of the air.
struct Start {
    skipped_m: f32,
    altitude_m: f32,
    rise: f32,
    up: vec3f,
}

fn ray_start(ray: vec3f) -> Start {
    let rise = dot(ray, frame.eye_up);
    let short_m = 2.5 * frame.radius_m + frame.atmosphere.top_m;
    let skipped_m = -rise * frame.eye_radius_m - short_m;
    if skipped_m <= 0.0 {
        return Start(0.0, frame.eye_altitude_m, rise, frame.eye_up);
    }
    let at_m = cross(ray, cross(frame.eye_up, ray)) * frame.eye_radius_m - ray * short_m;
    return Start(skipped_m, length(at_m) - frame.radius_m, -short_m / length(at_m), normalize(at_m));
}

// The sea stays off a file's dry ground, however low that lies.
fn has_sea_at(from_eye_m: vec3f) -> bool {
    return frame.sea.enabled == 1u && distance(from_eye_m, frame.sea.dry_from_eye_m) >= frame.sea.dry_radius_m;
}

// Between the pixel's width and its length on the surface: one blurs less, the other shimmers less.
fn pixel_size_m(ray: vec3f, distance_m: f32, normal: vec3f) -> f32 {
    return distance_m / frame.focal_px * pow(max(abs(dot(normal, ray)), 0.1), -0.3);
}
