// How clouds look from inside. A real one is a blank white there, so these part around the eye by just as much as
// keeps it in thin mist, among their billows. Their shadows on the ground stay as they were.

#import clouds/field.wgsl

// The field at the eye is never over this, before billows and wisps.
const MIST_FIELD = -1.15;
// What that takes from the field fades out over this range of distance.
const PARTING_M = vec2f(0.0, 6000.0);
// This share of the distance up or down does not count, which opens the sky and the ground.
const PARTING_HEIGHT_LOST = 0.5;
// Half way out, each unit of it adds a quarter of this to the lumps, so that towers stand there and not a wall.
const PARTING_LUMPS = 1.1;

// How much the field loses at the eye.
fn parting_at_eye() -> f32 {
    let sky = sky_at(vec3f(), 1.0);
    return max(cloud_shape(drifted_m(vec3f()), sky, frame.eye_altitude_m - cloud_base_m(vec3f()), 1.0) - MIST_FIELD, 0.0);
}

fn parting_share(from_eye_m: vec3f) -> f32 {
    return fade_out(PARTING_M * frame.relief_scale, length(from_eye_m - PARTING_HEIGHT_LOST * frame.eye_up * dot(from_eye_m, frame.eye_up)));
}
