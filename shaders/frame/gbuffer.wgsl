// What a pixel shows, as the surface pass stored it.

#import common/vertex.wgsl
#import frame/frame.wgsl

var gbuffer_distances_m: texture_2d<f32>;
var gbuffer_attributes: texture_2d<u32>;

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
    // Where the ray meets the sea's surface, from either side, if it does so before the terrain.
    sea_m: f32,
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
    let sea_level_m = -bitcast<f32>(stored.w);
    seen.up = vertical.up;
    seen.altitude_m = frame.eye_altitude_m + vertical.climb_m - sea_level_m;
    let attributes = vec4f(unpack2x16unorm(stored.y), unpack2x16unorm(stored.z));
    seen.moisture = attributes.x;
    seen.convexity = attributes.y;
    seen.debris = attributes.z;
    seen.rock_tone = attributes.w;

    let start = ray_start(seen.ray);
    let crossings_m = sphere_crossings_m(start.altitude_m, start.rise, sea_level_m);
    let sea_m = select(crossings_m.y, start.skipped_m + crossings_m.x, crossings_m.x > 0.0);
    seen.sea_m = select(NO_TERRAIN_M, sea_m, has_sea_at(seen.ray * sea_m) && sea_m > 0.0 && sea_m < seen.distance_m);
    return seen;
}

// To the terrain or the sea, whichever is nearer.
fn nearest_m(seen: GBufferSample) -> f32 {
    return min(seen.distance_m, seen.sea_m);
}

// Between the pixel's width and its length on the surface: one blurs less, the other shimmers less.
fn pixel_size_m(ray: vec3f, distance_m: f32, normal: vec3f) -> f32 {
    return distance_m / frame.focal_px * pow(max(abs(dot(normal, ray)), 0.1), -0.3);
}
