// What edits make of the base of each vertex, from the pass that runs them to those that go by that.

#import edits/edited.wgsl
#import planet/job.wgsl
#import terrain/ground.wgsl

var<storage, read_write> grids: array<GeneratedGrid>;
// A row for each grid, with four texels for each vertex.
var edited_grids: texture_2d<u32>;
var new_edited_grids: texture_storage_2d<rgba32uint, write>;

const GRID_VERTICES = APRON_SIDE * APRON_SIDE;

fn over_sphere(sphere: Fixed3, datum_m: f32, height_m: f32) -> Fixed3 {
    return fixed_add(sphere, fixed_mul(exact_up(sphere), fixed_offset(fixed_splat(datum_m), vec3f(height_m))));
}

fn spot_of(vertex: Vertex) -> Spot {
    return Spot(vertex.sphere, fixed_to_f32(exact_up(vertex.sphere)), vertex.footprint_m);
}

fn unedited_vertex(job: Job, index: u32, vertex: Vertex) -> Edited {
    let ground = ground_height(job, index, vertex.sphere, vertex.footprint_m, false);
    return unedited(spot_of(vertex), ground.node_m, ground.rest_m, ground.attributes, ground.rock);
}

// From a point of the base to where a grid has the vertex.
fn stored_offset_m(grid: u32, index: u32, base: Fixed3) -> vec3f {
    let quantum_log2 = jobs[grid].quantum_log2;
    return vec3f(bitcast<vec3i>(grids[grid].samples[index].xyz - fixed_quantise(base, quantum_log2))) * ldexp(1.0, quantum_log2);
}

fn write_position(grid: u32, index: u32, position: Fixed3, mask: f32) {
    grids[grid].samples[index] = vec4u(fixed_quantise(position, jobs[grid].quantum_log2), bitcast<u32>(mask));
    if index == GRID_VERTICES / 2u {
        grids[grid].anchor = position;
    }
}

fn edited_texel(grid: u32, index: u32, part: u32) -> vec2u {
    return vec2u(part * GRID_VERTICES + index, grid);
}

fn write_edited(grid: u32, index: u32, own: Edited) {
    let level = compass(own.spot.up);
    let rocks = vec3u(pack2x16unorm(own.rocks[0].xy), pack2x16unorm(own.rocks[1].xy), pack2x16unorm(vec2f(own.rocks[0].z, own.rocks[1].z)));
    grids[grid].shares[index] = own.share;
    textureStore(new_edited_grids, edited_texel(grid, index, 0u), vec4u(bitcast<vec3u>(vec3f(own.datum_m, own.height_m, own.inside_m)), pack2x16unorm(vec2f(own.off_road, own.clear_of_roads))));
    textureStore(new_edited_grids, edited_texel(grid, index, 1u), bitcast<vec4u>(vec4f(own.lean_m * level, own.lean_per_m * level)));
    textureStore(new_edited_grids, edited_texel(grid, index, 2u), vec4u(bitcast<vec3u>(vec3f(own.undercutting * level, own.strength)), pack2x16unorm(vec2f(own.detail, 1.0 / (1.0 + own.steepened)))));
    textureStore(new_edited_grids, edited_texel(grid, index, 3u), vec4u(rocks, pack2x16unorm(own.convexity_and_debris)));
}

// All but its markings, `unpaved_m` and `natural_rock`, which it takes from `before`.
fn read_edited(grid: u32, index: u32, before: Edited) -> Edited {
    let level = compass(before.spot.up);
    let first = textureLoad(edited_grids, edited_texel(grid, index, 0u), 0);
    let base = bitcast<vec3f>(first.xyz);
    let lean = bitcast<vec4f>(textureLoad(edited_grids, edited_texel(grid, index, 1u), 0));
    let third = textureLoad(edited_grids, edited_texel(grid, index, 2u), 0);
    let relief = bitcast<vec3f>(third.xyz);
    let rocks = textureLoad(edited_grids, edited_texel(grid, index, 3u), 0);
    var own = before;
    own.share = grids[grid].shares[index];
    own.datum_m = base.x;
    own.height_m = base.y;
    own.inside_m = base.z;
    own.off_road = unpack2x16unorm(first.w).x;
    own.clear_of_roads = unpack2x16unorm(first.w).y;
    own.lean_m = level * lean.xy;
    own.lean_per_m = level * lean.zw;
    own.undercutting = level * relief.xy;
    own.strength = relief.z;
    own.detail = unpack2x16unorm(third.w).x;
    own.steepened = 1.0 / max(unpack2x16unorm(third.w).y, 1e-5) - 1.0;
    own.rocks = mat2x3f(vec3f(unpack2x16unorm(rocks.x), unpack2x16unorm(rocks.z).x), vec3f(unpack2x16unorm(rocks.y), unpack2x16unorm(rocks.z).y));
    own.convexity_and_debris = unpack2x16unorm(rocks.w);
    return own;
}
