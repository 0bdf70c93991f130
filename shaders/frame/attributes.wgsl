// What the surface shader gave each vertex: moisture, convexity, debris, its rock and its water.
#import common/attributes.wgsl
#import common/flow.wgsl
#import common/water.wgsl
#import frame/visible.wgsl

var attribute_cache: texture_2d<u32>;

// Two vertices lie on the two sides of one stream only if their distances to it fit between them, give or take this.
const STREAM_CROSSING_SLACK = 1.5;

// A valley shows from afar as a line of damp hollows, this wide to each side for each root of its area.
const VALLEY_M_PER_KM = 42.0;
// It fades in over this range of that width in pixels, and is never wider than the last number.
const VALLEY_PIXELS = vec3f(0.35, 1.3, 2.2);
// In pixels this small the mesh has the valley itself.
const VALLEY_PIXEL_M = vec2f(8.0, 40.0);
// What the line adds to moisture, convexity, debris and tone.
const VALLEY_ATTRIBUTES = vec4f(0.04, -0.25, -0.25, 0.0);

struct Cover {
    ground: vec4f,
    rock: f32,
    water: Water,
    // The way that it runs, by the compass.
    flow: vec2f,
}

fn stored_attributes(texel: vec2u) -> Cover {
    let words = textureLoad(attribute_cache, texel, 0);
    let own = unpack_attributes(words.x);
    let water = unpack_water(words.y);
    // The least of depths is stored as 0.
    let is_flowing = water.depth_m >= 0.0;
    return Cover(vec4f(own.ground.xyz, select(own.ground.w, 0.5, is_flowing)), own.rock, water, unpack_heading(own.ground.w) * f32(is_flowing));
}

// A stream's line does not morph: the finer one is within a pixel or two of the coarser.
fn vertex_attributes(draw: Draw, at: vec2u) -> Cover {
    var own = stored_attributes(draw.cache_texel + at);
    let morph = morph_at(draw, at);
    if morph < 1.0 {
        let edge = parent_edge(draw, at);
        let a = stored_attributes(edge.xy);
        let b = stored_attributes(edge.zw);
        own.ground = mix(0.5 * (a.ground + b.ground), own.ground, morph);
        own.rock = mix(0.5 * (a.rock + b.rock), own.rock, morph);
        own.water.depth_m = mix(0.5 * (a.water.depth_m + b.water.depth_m), own.water.depth_m, morph);
    }
    return own;
}

// The share of a pixel that lies in a valley which is too narrow for the mesh.
fn valley_cover(seen: Visible, aside_m: f32, area_log2: f32) -> f32 {
    let pixel_m = pixel_size_m(seen.ray, seen.distance_m, seen.normal);
    let half_width_px = VALLEY_M_PER_KM * exp2(0.5 * area_log2) / pixel_m;
    let across = abs(aside_m) / (pixel_m * (min(half_width_px, VALLEY_PIXELS.z) + 0.7));
    return fade_in(VALLEY_PIXELS.xy, half_width_px) * fade_in(VALLEY_PIXEL_M, pixel_m / frame.relief_scale) * saturate(1.0 - across * across);
}

fn attributes_of(seen: Visible) -> Cover {
    let draw = draws[seen.draw];
    let at = triangle_corners(seen.triangle);
    let a = vertex_attributes(draw, at[0]);
    let b = vertex_attributes(draw, at[1]);
    let c = vertex_attributes(draw, at[2]);
    // The sign also changes on the divide between two streams, but there both are far away.
    let asides_m = vec3f(a.water.aside_m, b.water.aside_m, c.water.aside_m);
    let spread_m = max(asides_m.x, max(asides_m.y, asides_m.z)) - min(asides_m.x, min(asides_m.y, asides_m.z));
    let is_one_stream = spread_m < STREAM_CROSSING_SLACK * length(seen.column_step_m + seen.row_step_m);
    let aside_m = dot(select(abs(asides_m), asides_m, is_one_stream), seen.weights);
    let areas_log2 = vec3f(a.water.area_log2, b.water.area_log2, c.water.area_log2);
    let stream_area_log2 = max(areas_log2.x, max(areas_log2.y, areas_log2.z));
    let valley = valley_cover(seen, aside_m, stream_area_log2);
    let water = Water(
        dot(vec3f(a.water.depth_m, b.water.depth_m, c.water.depth_m), seen.weights),
        aside_m,
        dot(vec3f(a.water.half_width_m, b.water.half_width_m, c.water.half_width_m), seen.weights),
        mix(dot(areas_log2, seen.weights), stream_area_log2, valley),
    );
    // Where painted rock meets a kind that is not next to it, a blend would show those between.
    let rocks = vec3f(a.rock, b.rock, c.rock);
    let nearest = select(select(c.rock, b.rock, seen.weights.y > seen.weights.z), a.rock, all(seen.weights.xx > seen.weights.yz));
    let rock = dot(select(rocks, vec3f(nearest), abs(rocks - nearest) > vec3f(1.5)), seen.weights);
    return Cover(mat3x4f(a.ground, b.ground, c.ground) * seen.weights + valley * VALLEY_ATTRIBUTES, rock, water, mat3x2f(a.flow, b.flow, c.flow) * seen.weights);
}

// The share of a pixel that a stream covers, where that is too narrow for the mesh.
fn stream_cover(seen: Visible, water: Water) -> f32 {
    let pixel_m = pixel_size_m(seen.ray, seen.distance_m, seen.normal);
    let near_m = abs(water.aside_m) - 0.5 * pixel_m;
    return saturate((min(near_m + pixel_m, water.half_width_m) - max(near_m, -water.half_width_m)) / pixel_m);
}
