// What a pixel shows, as the surface pass stored it.

#import common/attributes.wgsl
#import common/flow.wgsl
#import common/markings.wgsl
#import common/vertex.wgsl
#import frame/frame.wgsl

var gbuffer_distances_m: texture_2d<f32>;
var gbuffer_attributes: texture_2d<u32>;

// What a stream that the mesh cannot show is shaded as.
const UNMESHED_STREAM_DEPTH_M = 1.5;
// Ground that is higher over inland water is no bank of it.
const WIDEST_BANK_M = 3.0;

struct GBufferSample {
    found: bool,
    ray: vec3f,
    distance_m: f32,
    from_eye_m: vec3f,
    normal: vec3f,
    mask: f32,
    up: vec3f,
    altitude_m: f32,
    // The surface shader's attributes, each from 0 to 1.
    moisture: f32,
    convexity: f32,
    debris: f32,
    rock_tone: f32,
    // As in `Attributes`.
    rock: f32,
    // Where the ray meets water, from either side, if it does so before the terrain.
    water_m: f32,
    // Of the sea, or else of a river or a lake, over the terrain; it is negative on the bank.
    water_depth_m: f32,
    is_inland: bool,
    // Under 1 for a stream that is narrower than the pixel.
    water_cover: f32,
    // The velocity of a river there, in metres a second.
    flow: vec3f,
    tending: Tending,
}

fn distance_at_m(pixel: vec2u) -> f32 {
    return textureLoad(gbuffer_distances_m, pixel, 0).x;
}

fn gbuffer_at(pixel: vec2u) -> GBufferSample {
    let stored = textureLoad(gbuffer_attributes, pixel, 0);
    var seen = GBufferSample();
    seen.ray = ray_through(pixel);
    seen.distance_m = distance_at_m(pixel);
    seen.found = seen.distance_m < NO_TERRAIN_M;
    seen.from_eye_m = seen.ray * seen.distance_m;
    let shading = unpack_shading(stored.x);
    seen.normal = shading.xyz;
    seen.mask = shading.w;
    let vertical = vertical_at(seen.from_eye_m);
    // Sea level sags with the triangle.
    let sag_and_depth_m = unpack2x16float(stored.w);
    let sea_level_m = -sag_and_depth_m.x;
    seen.up = vertical.up;
    seen.altitude_m = frame.eye_altitude_m + vertical.climb_m - sea_level_m;
    let tended = unpack_tended(stored.y);
    seen.tending = Tending(tended.z, tended.w, unpack_plants(stored.y >> 27u));
    let attributes = vec4f(tended.xy, unpack4x8unorm(stored.z).xz);
    seen.moisture = attributes.x;
    seen.convexity = attributes.y;
    seen.debris = attributes.z;
    let is_flowing = holds_flow(sag_and_depth_m.y);
    seen.rock_tone = select(attributes.w, 0.5, is_flowing);
    if is_flowing {
        seen.flow = unpack_flow(attributes.w, seen.up) * flow_speed(sag_and_depth_m.y);
    }
    seen.rock = unpack4x8unorm(stored.z).y / STORED_PER_ROCK;

    let stream = unpack4x8unorm(stored.z).w;
    let inland_m = max(sag_and_depth_m.y, select(-1e9, UNMESHED_STREAM_DEPTH_M, stream > 0.0));
    seen.is_inland = seen.found && frame.sea.enabled == 1u && inland_m > -WIDEST_BANK_M && seen.altitude_m + inland_m > 0.0;
    seen.water_depth_m = select(-seen.altitude_m, inland_m, seen.is_inland);
    seen.water_cover = select(stream, 1.0, !seen.is_inland || sag_and_depth_m.y > 0.0);
    if seen.is_inland {
        // The surface is taken to be level from here to the eye, as long as that is not far.
        let short_m = min(inland_m / max(-dot(seen.ray, seen.up), 1e-3), 0.999 * seen.distance_m);
        let is_from_above = frame.eye_altitude_m > seen.altitude_m + inland_m;
        seen.water_m = select(NO_TERRAIN_M, seen.distance_m - select(1e-3 * seen.distance_m, max(short_m, 1e-6 * seen.distance_m), is_from_above), inland_m > 0.0);
    }
    let start = ray_start(seen.ray);
    let crossings_m = sphere_crossings_m(start.altitude_m, start.rise, sea_level_m);
    let sea_m = select(crossings_m.y, start.skipped_m + crossings_m.x, crossings_m.x > 0.0);
    let meets_sea = has_sea_at(seen.ray * sea_m) && sea_m > 0.0 && sea_m < seen.distance_m;
    seen.water_m = select(select(NO_TERRAIN_M, sea_m, meets_sea), seen.water_m, seen.is_inland && inland_m > 0.0);
    return seen;
}

// To the terrain or the water, whichever is nearer.
fn nearest_m(seen: GBufferSample) -> f32 {
    return min(seen.distance_m, seen.water_m);
}
