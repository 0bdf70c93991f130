// Air: single Rayleigh scattering, marched along the ray, and the light that reaches the ground.
// The coefficients are Earth's, from Bruneton and Neyret, "Precomputed Atmospheric Scattering" (2008).

#import lib/visible.wgsl

const SUN_IRRADIANCE = vec3f(3.4, 3.25, 3.05);
const SCALE_HEIGHT_M = 8000.0;
// The optical depth straight up from sea level, with a little grey haze.
const ZENITH_DEPTH = vec3f(5.8e-6, 13.5e-6, 33.1e-6) * SCALE_HEIGHT_M + 0.012;
const AIR_STEPS = 6;

struct Air {
    transmittance: vec3f,
    scattered: vec3f,
}

fn scale_height_m() -> f32 {
    return SCALE_HEIGHT_M * frame.relief_scale;
}

fn air_density(altitude_m: f32) -> f32 {
    return exp(-max(altitude_m, 0.0) / scale_height_m());
}

// Sunlight at a point, dimmed by the air that it crossed and cut off at night.
fn sunlight(up: vec3f, altitude_m: f32) -> vec3f {
    let height = dot(up, frame.sun);
    let air_mass = 1.0 / (max(height, 0.0) + 0.028);
    return SUN_IRRADIANCE * exp(-ZENITH_DEPTH * air_density(altitude_m) * air_mass) * smoothstep(-0.06, 0.02, height);
}

// Where a ray from the eye enters and leaves the sphere at an altitude; both -1 if it misses.
fn sphere_crossings_m(ray: vec3f, altitude_m: f32) -> vec2f {
    let above_m = frame.eye_altitude_m - altitude_m;
    let product = above_m * (2.0 * frame.eye_radius_m - above_m);
    let middle_m = -dot(ray, frame.eye_up) * frame.eye_radius_m;
    let discriminant = middle_m * middle_m - product;
    // One root from the other, since the near one would cancel.
    let outer_m = middle_m + select(-1.0, 1.0, middle_m >= 0.0) * sqrt(max(discriminant, 1e-12));
    let inner_m = product / outer_m;
    return select(vec2f(min(inner_m, outer_m), max(inner_m, outer_m)), vec2f(-1.0), discriminant < 0.0);
}

fn air_along(ray: vec3f, distance_m: f32) -> Air {
    let span_m = clamp(sphere_crossings_m(ray, scale_height_m() * 8.0), vec2f(), vec2f(distance_m));
    // Steps crowd toward the ray's lowest point, where the air is thickest.
    let lowest_m = clamp(-dot(ray, frame.eye_up) * frame.eye_radius_m, span_m.x, span_m.y);
    let toward = sqrt(vec2f(lowest_m - span_m.x, span_m.y - lowest_m));
    let step = (toward.x + toward.y) / f32(AIR_STEPS);
    let cos_sun = dot(ray, frame.sun);
    // Rayleigh's phase function, raised to stand in for multiple scattering.
    let scattering = 0.1 * (1.0 + 0.6 * cos_sun * cos_sun);
    // Seen from above, thin air has scattered the light only once.
    let phase = mix(1.0, 0.6, saturate(-dot(ray, frame.eye_up) * 2.0)) * scattering;

    var air = Air(vec3f(1.0), vec3f());
    for (var index = 0; index < AIR_STEPS; index++) {
        let roots = (f32(index) + vec3f(0.0, 0.5, 1.0)) * step - toward.x;
        let along_m = lowest_m + roots * abs(roots);
        let vertical = vertical_at(ray * along_m.y);
        let altitude_m = frame.eye_altitude_m + vertical.climb_m;
        let passed = exp(-ZENITH_DEPTH * air_density(altitude_m) * (along_m.z - along_m.x) / scale_height_m());
        // Thick air is lit from many sides, so its light is whiter than direct sunlight.
        let light = mix(sunlight(vertical.up, altitude_m), SUN_IRRADIANCE * vec3f(0.9, 1.05, 1.35) * saturate(dot(vertical.up, frame.sun) * 2.0), 0.7);
        air.scattered += air.transmittance * (1.0 - passed) * phase * light;
        air.transmittance *= passed;
    }
    return air;
}

// Light from the sky above and from sunlit ground below, over pi.
fn ambient_light(normal: vec3f, up: vec3f) -> vec3f {
    let day = smoothstep(-0.12, 0.45, dot(up, frame.sun));
    let skyward = 0.5 + 0.5 * dot(normal, up);
    return mix(vec3f(0.075, 0.055, 0.04), vec3f(0.13, 0.17, 0.25), skyward) * (day + 0.02);
}
