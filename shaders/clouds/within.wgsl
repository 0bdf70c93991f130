// How clouds look from inside. A real one is a blank white there, so these part around the eye by just as much as
// keeps it in thin mist, among their billows. Their shadows on the ground stay as they were.

#import clouds/field.wgsl

// The field at the eye is never over this, before billows and wisps.
const MIST_FIELD = -1.15;
// What that takes from the field fades out over this range of distance.
const PARTING_M = vec2f(0.0, 5000.0);

// How much the field loses at the eye.
fn parting_at_eye() -> f32 {
    let sky = sky_at(vec3f(), 1.0);
    return max(cloud_shape(drifted_m(vec3f()), sky, frame.eye_altitude_m - cloud_base_m(vec3f()), 1.0) - MIST_FIELD, 0.0);
}

fn parting_share(from_eye_m: vec3f) -> f32 {
    return fade_out(PARTING_M * frame.relief_scale, length(from_eye_m));
}
