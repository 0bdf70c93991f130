// What is the same for every pixel. The march works it out once, for the pass after it.

#import clouds/cirrus.wgsl

struct CloudsAtEye {
    base_m: f32,
    // No cloud is nearer than this. It is negative for an eye over their base.
    clear_air_m: f32,
    // The share of the sun that they keep from the air around an eye that is under them.
    air_shaded: f32,
    // And from the eye itself.
    sun_hidden: f32,
}

// The base falls by no more than this for each metre across the country.
const STEEPEST_BASE = 1.0;

fn clear_air_m() -> f32 {
    return (min(cloud_base_m(vec3f()), cirrus_altitude_m()) - frame.eye_altitude_m) / (1.0 + STEEPEST_BASE);
}

fn find_clouds_at_eye() -> CloudsAtEye {
    let base_m = cloud_base_m(vec3f());
    let is_under = saturate((base_m - frame.eye_altitude_m) / frame.clouds.thickness_m + 0.7);
    return CloudsAtEye(base_m, clear_air_m(), 0.75 * is_under * smoothstep(-1.5, 1.5, sky_at(vec3f(), 0.5 * GROUPS_M * frame.relief_scale).cloudiness), clouded(vec3f(), frame.sun, 1.0));
}
