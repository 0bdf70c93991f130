// Reading a displacement layer at a site: noise, the rock field, or a map.

#import common/displace.wgsl
#import displacement/guide.wgsl
#import displacement/rock.wgsl
#import overlays/maps.wgsl

var rock_map: texture_2d<f32>;
var sprite_map: texture_2d<u32>;

override DISPLACEMENT_PROJECTION = TRIPLANAR;
override FROM_SPRITE_MAP = false;
override TILED_MAPS = false;

// Few walls fall straight along the grid, so the rise from one vertex to the next is about this
// share of the slope's.
const RISE_ALONG_GRID = 0.8;
// Of the largest scale. The cells of any finer one would not fit in 32 bits.
const MOST_OCTAVES = 14u;

// What a technique returns. The rock colours the vertex.
struct Displacement {
    offset_m: vec3f,
    rock: Rock,
}

struct ScalarSample {
    distance_m: f32,
    rock: Rock,
}

// One of the technique's layers, shrunk to the site's scale.
fn layer_at(index: u32, site: Site) -> LayerParams {
    var layer = planet.layers[index];
    layer.first_octave_m /= f32(shrinking(site.scale));
    layer.wavelength_m /= f32(shrinking(site.scale));
    layer.cells *= shrinking(site.scale);
    layer.octaves = min(layer.octaves, MOST_OCTAVES - SCALE_RATIO_LOG2 * site.scale);
    return layer;
}

// The same for a great wall: one scale larger.
fn enlarged(own: LayerParams) -> LayerParams {
    var layer = own;
    layer.first_octave_m *= f32(shrinking(1u));
    layer.wavelength_m *= f32(shrinking(1u));
    layer.cells = max(layer.cells / shrinking(1u), 1u);
    layer.octaves = min(layer.octaves, 2u);
    return layer;
}

// Where a layer is read: at the 3D point, with altitude stretched so that features lie in beds.
// Stretched UVs ignore altitude, so a wall gets one line of the pattern, smeared down it.
fn layer_point(layer: LayerParams, site: Site) -> Fixed3 {
    let stretch = select(layer.strata, 0.0, DISPLACEMENT_PROJECTION == STRETCHED_UV);
    let moved_m = site.moved_m + site.up * dot(site.moved_m, site.up) * (stretch - 1.0);
    return fixed_offset(fixed_add(site.sphere, fixed_mul(site.rise, fixed_splat(stretch))), moved_m);
}

// The distance between vertices as a layer sees it, which on a wall is mostly altitude.
fn layer_footprint_m(layer: LayerParams, site: Site) -> f32 {
    let climb = select(RISE_ALONG_GRID * site.slope * layer.strata, 0.0, DISPLACEMENT_PROJECTION == STRETCHED_UV);
    return site.footprint_m * sqrt(1.0 + climb * climb);
}

// How much of a map is laid on from each side, judged where the layer is read.
fn layer_sides(layer: LayerParams, site: Site) -> vec3f {
    let facing = select(site.normal, site.up, DISPLACEMENT_PROJECTION == STRETCHED_UV);
    let stretched = along_ground(facing, site.up) * layer.strata + site.up * dot(facing, site.up);
    return projection_weights(normalize(stretched), DISPLACEMENT_PROJECTION);
}

// A sprite's map, one frame to a wavelength: its offset as a slide across the sides that it is
// laid on from (xyz), and its red channel alone (w).
fn sample_sprite_map(layer: LayerParams, site: Site) -> vec4f {
    let uvw = tiling_noise(layer_point(layer, site), layer.cells, layer.seed).at.fraction;
    var weights = layer_sides(layer, site);
    var sum_m = vec4f();
    for (var side = 0; side < 3 && any(weights > vec3f()); side++) {
        let axis = next_axis(weights);
        let axes = grid_axes(axis * 2u);
        let offset_m = sprite_map_offset(sprite_map, vec2u(uvw[axes.x], uvw[axes.y]), planet.sprite_map_size_m / f32(shrinking(site.scale)));
        let slide_m = unit_axis(axes.x) * offset_m.x + unit_axis(axes.y) * offset_m.y;
        sum_m += dot(weights, unit_axis(axis)) * vec4f(slide_m, offset_m.x);
        weights *= 1.0 - unit_axis(axis);
    }
    return sum_m * octave_weight(layer.wavelength_m / 2.0, layer_footprint_m(layer, site));
}

fn climb_between_vertices_m(site: Site) -> f32 {
    return site.footprint_m * max(RISE_ALONG_GRID * site.slope, 0.5);
}

fn sample_rock(layer: LayerParams, site: Site) -> ScalarSample {
    var altitude = site.altitude;
    var climb_m = climb_between_vertices_m(site);
    if DISPLACEMENT_PROJECTION == STRETCHED_UV {
        altitude = Fixed3();
        climb_m = site.footprint_m;
    }
    let rock = rock_field(layer, altitude, site, climb_m);
    return ScalarSample(rock.offset_m, rock);
}

fn has_tiled_map(layer: LayerParams) -> bool {
    return TILED_MAPS && layer.map < PLACED_MAP;
}

fn sample_tiled_map(layer: LayerParams, site: Site) -> vec3f {
    return tiled_map_m(layer.map, layer_point(layer, site), layer_sides(layer, site), site);
}

fn sample_scalar(layer: LayerParams, site: Site) -> ScalarSample {
    if has_tiled_map(layer) {
        return ScalarSample(sample_tiled_map(layer, site).x, NO_ROCK);
    } else if FROM_SPRITE_MAP {
        return ScalarSample(sample_sprite_map(layer, site).w, NO_ROCK);
    } else if ROCKS != 0u {
        return sample_rock(layer, site);
    }
    let first = tiling_noise(layer_point(layer, site), layer.cells, layer.seed);
    return ScalarSample(noise_offset_m(layer, first, layer_footprint_m(layer, site)), NO_ROCK);
}

// Three unrelated components, together as long as one scalar.
fn sample_vector_noise(layer: LayerParams, site: Site) -> vec3f {
    let at = tile_coordinates(layer_point(layer, site), layer.cells);
    var offset_m = vec3f();
    for (var axis = 0u; axis < 3u; axis++) {
        let first = first_octave(at, layer.cells, planet.seed + layer.seed + axis);
        offset_m += unit_axis(axis) * noise_offset_m(layer, first, layer_footprint_m(layer, site));
    }
    return offset_m * inverseSqrt(3.0);
}

// One tangent-space map, laid on from up to three sides: x and y slide along the side's axes, and
// z pushes out along the normal.
fn projected_map(uvw: vec3u, level: u32, sides: vec3f, normal: vec3f) -> vec3f {
    var weights = sides;
    var sum = vec3f();
    for (var side = 0; side < 3 && any(weights > vec3f()); side++) {
        let axis = next_axis(weights);
        let axes = grid_axes(axis * 2u);
        let texel = map_offset(rock_map, vec2u(uvw[axes.x], uvw[axes.y]), level);
        let slide = along_ground(unit_axis(axes.x) * texel.x + unit_axis(axes.y) * texel.y, normal);
        sum += dot(weights, unit_axis(axis)) * (slide + normal * texel.z);
        weights *= 1.0 - unit_axis(axis);
    }
    // Blending unrelated samples would otherwise weaken them.
    return sum / length(sides);
}

// The rock map holds four octaves, so further ones come from copies a sixteenth the size.
fn sample_vector_map(layer: LayerParams, site: Site) -> vec3f {
    let sides = layer_sides(layer, site);
    // The map is four wavelengths wide.
    let repeats = max(layer.cells / 4u, 1u);
    var copy = tiling_noise(layer_point(layer, site), repeats, layer.seed).at.fraction;
    var texel_m = f32(planet.tile_m) / f32(repeats * textureDimensions(rock_map).x);
    var wavelength_m = layer.wavelength_m;
    var amplitude_m = layer.first_octave_m;
    var sum_m = vec3f();
    for (var octave = 0u; octave < layer.octaves; octave += 4u) {
        let weight = octave_weight(wavelength_m, layer_footprint_m(layer, site));
        if weight == 0.0 {
            break;
        }
        // The mip follows the spacing alone: following the slope too would cut steps in the rock.
        let level = u32(clamp(ceil(log2(max(1.5 * site.footprint_m * layer.strata / texel_m, 1.0))), 0.0, 7.0));
        sum_m += amplitude_m * weight * projected_map(copy, level, sides, site.normal);
        copy = copy * 16u + 0x5bd1e995u;
        texel_m /= 16.0;
        wavelength_m /= 16.0;
        amplitude_m *= pow(layer.roughness + 1e-9, 4.0);
    }
    return sum_m;
}
