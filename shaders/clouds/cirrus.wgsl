// A thin, high veil of ice, combed into streaks. It runs ahead of the fronts, and casts no shadow.

#import clouds/field.wgsl

// Over the top of the tallest cumulus.
const CIRRUS_OVER_M = 5000.0;
// The volume's width for its fields, their patches and their fibres, and how many times longer than wide those are.
const CIRRUS_FIELDS_M = 2600000.0;
const CIRRUS_PATCHES_M = 420000.0;
const CIRRUS_FIBRES_M = 16000.0;
const FIBRES_STRETCH = 4.5;
// It is found this far east of the weather that it goes with, as a share of the planet's radius.
const CIRRUS_LEAD = 0.05;
// Straight through the thickest.
const CIRRUS_DEPTH = 0.55;
// Fibres many pixels wide are wisps, but narrow ones look like hair, so they fade as if pixels were this much larger.
const FIBRES_BLUR = 1.7;

fn cirrus_altitude_m() -> f32 {
    return frame.clouds.base_m + frame.clouds.thickness_m + CIRRUS_OVER_M * frame.relief_scale;
}

// The optical depth straight through it.
fn cirrus_depth(from_eye_m: vec3f, pixel_m: f32) -> f32 {
    let at_m = drifted_m(from_eye_m);
    let fields = cloud_octave(at_m.zxy * vec3f(1.6, 1.0, 1.0), CIRRUS_FIELDS_M, pixel_m) * fields_weight(pixel_m);
    let patches = cloud_octave(at_m.zxy * vec3f(2.5, 1.0, 1.0), CIRRUS_PATCHES_M, pixel_m);
    let regional = frame.clouds.bias + weather_at(at_m + CIRRUS_LEAD * vec3f(at_m.y, -at_m.x, 0.0)).x;
    // Squeezed along the planet's axis, the fibres run east and west, and the patches bend them.
    let combed_m = vec3f(at_m.xy / FIBRES_STRETCH, at_m.z + 0.22 * CIRRUS_FIBRES_M * patches.y);
    let bands = cloud_octave(combed_m * vec3f(1.5, 1.5, 1.0), 4.3 * CIRRUS_FIBRES_M, pixel_m);
    let fibres = cloud_octave(combed_m + 0.03 * CIRRUS_FIBRES_M * vec3f(bands.xy, bands.x), CIRRUS_FIBRES_M, FIBRES_BLUR * pixel_m);
    let threads = cloud_octave(combed_m * vec3f(2.0, 2.0, 1.0) + 0.012 * CIRRUS_FIBRES_M * vec3f(fibres.xy, fibres.x), CIRRUS_FIBRES_M / 4.3, FIBRES_BLUR * pixel_m);
    let tufts = cloud_octave(at_m.yzx + 0.05 * CLUSTERS_M * vec3f(bands.yx, bands.y), CLUSTERS_M, pixel_m);
    let amount = saturate(0.035 * tufts.y + 0.16 * (min(regional, 0.6) + 1.0) + 0.26 * fields.y + 0.14 * patches.y + 0.05 * patches.x + 0.07 * bands.y + 0.05 * fibres.y + 0.04 * threads.y);
    return CIRRUS_DEPTH * amount * amount * saturate(0.9 + 0.18 * fibres.y + 0.12 * threads.x);
}
