// Snow lies by the slope of a hand's breadth of ground, so it buries smaller cracks. Otherwise it would trace each, and the mesh's steps along it.

#import materials/splat.wgsl

// The normals within this distance are averaged, as far as that is so many pixels.
const BURIED_M = 0.075;
const BURIED_PX = vec2f(2.0, 22.0);
const BURYING_TAPS = 14u;
// Over this range of that slope it lies too thin.
const BURYING_DEG = vec2f(44.0, 54.0);

fn with_cracks_buried(bare: GBufferSample, pixel: vec2u) -> GBufferSample {
    let reach_m = BURIED_M * frame.cliff_scale;
    let reach_px = reach_m * frame.focal_px / bare.distance_m;
    let over_snow_line_m = over_regional_snow_line_m(bare, bare.altitude_m / frame.relief_scale);
    let share = fade_in(WINTRY_M, over_snow_line_m) * saturate(reach_px / BURIED_PX.x - 1.0) * (1.0 - stone_cover(bare));
    if share == 0.0 {
        return bare;
    }
    var sum = 0.1 * bare.normal;
    for (var tap = 0u; tap < BURYING_TAPS; tap++) {
        // A sunflower's spiral.
        let angle = 2.39996 * f32(tap);
        let other = inside(vec2i(pixel) + vec2i(vec2f(cos(angle), sin(angle)) * min(reach_px, BURIED_PX.y) * sqrt((f32(tap) + 0.5) / f32(BURYING_TAPS))));
        sum += f32(abs(distance_at_m(other) - bare.distance_m) < 8.0 * reach_m) * unpack_shading(textureLoad(gbuffer_attributes, other, 0).x).xyz;
    }
    let mean = normalize(sum);
    var seen = bare;
    seen.normal = normalize(mix(bare.normal, mean, share * fade_out(BURYING_DEG, degrees(acos(saturate(dot(mean, bare.up)))))));
    return seen;
}
