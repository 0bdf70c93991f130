// Which chunks lie behind the terrain that a frame has drawn, and will for a while as the eye moves.
//
// The picture is cut into tiles, each with the farthest depth in it. That is widened by how far parallax
// could shift the tile, and blocks of each chunk's cells are tested against the result.

#import frame/screen.wgsl
#import frame/visible.wgsl

var<uniform> leeway: HidingLeeway;
// Both hold the bits of a reversed depth, so the least is the farthest and 0 is the sky.
var<storage, read_write> tile_depths: array<u32>;
var<storage, read_write> widened_depths: array<u32>;
// 1 for each draw that may show.
var<storage, read_write> shows: array<u32>;

// A tile that could shift by more tiles than this hides nothing.
const WIDEST_SHIFT = 6.0;
// Cells along a block's side. Every other vertex of it is looked at.
const BLOCK_CELLS = 4u;
// A block over more tiles than this is taken to show. Its chunk is so coarse that it splits anyway.
const MOST_TESTED_TILES = 144;

var<workgroup> farthest: atomic<u32>;

fn tile_px() -> u32 {
    return (max(frame.size.x, frame.size.y) + HIDING_TILES - 1) / HIDING_TILES;
}

fn in_picture(tile: vec2i) -> vec2i {
    return clamp(tile, vec2i(), vec2i((frame.size - 1u) / tile_px()));
}

// At rest, what lies at the picture's edge is taken to go on past it. In flight that would soon be seen to be wrong.
fn is_known(low: vec2i, high: vec2i) -> bool {
    return leeway.is_flying == 0u || (all(low == in_picture(low)) && all(high == in_picture(high)));
}

fn tile_index(tile: vec2i) -> i32 {
    return tile.y * HIDING_TILES + tile.x;
}

@compute @workgroup_size(8, 8)
fn reduce_depth(@builtin(workgroup_id) tile: vec3u, @builtin(local_invocation_id) thread: vec3u) {
    atomicStore(&farthest, 0xffffffffu);
    workgroupBarrier();
    var own = 0xffffffffu;
    for (var y = thread.y; y < tile_px(); y += 8u) {
        for (var x = thread.x; x < tile_px(); x += 8u) {
            own = min(own, nearest_at(inside(vec2i(tile.xy * tile_px() + vec2u(x, y)))).y);
        }
    }
    atomicMin(&farthest, own);
    workgroupBarrier();
    if all(thread == vec3u()) {
        tile_depths[tile_index(vec2i(tile.xy))] = atomicLoad(&farthest);
    }
}

@compute @workgroup_size(8, 8)
fn widen_depth(@builtin(global_invocation_id) thread: vec3u) {
    let tile = vec2i(thread.xy);
    var depth = tile_depths[tile_index(tile)];
    let shift = leeway.moved_m * bitcast<f32>(depth) / frame.near_m * frame.focal_px / f32(tile_px());
    let reach = i32(ceil(min(shift, WIDEST_SHIFT)));
    depth *= u32(shift <= WIDEST_SHIFT && is_known(tile - reach, tile + reach));
    for (var y = -reach; y <= reach && depth > 0u; y++) {
        for (var x = -reach; x <= reach; x++) {
            depth = min(depth, tile_depths[tile_index(in_picture(tile + vec2i(x, y)))]);
        }
    }
    widened_depths[tile_index(tile)] = depth;
}

// Finer chunks may lie about a cell from this one's vertices, so its block is grown by that.
fn may_show(draw: Draw, first: vec2u, is_exact: bool) -> bool {
    var low = vec3f(1e30);
    var high = vec3f(-1e30);
    for (var corner = 0u; corner < 9u; corner++) {
        let projected = project(draw, first + vec2u(corner % 3u, corner / 3u) * (BLOCK_CELLS / 2u));
        let at = vec3f(projected.xy / max(projected.z, frame.near_m), projected.z);
        low = min(low, at);
        high = max(high, at);
    }
    let px_per_m = frame.focal_px / max(low.z, frame.near_m);
    let cell_m = length((high - low) / vec3f(px_per_m, px_per_m, 1.0)) / f32(BLOCK_CELLS);
    let size = vec2f(frame.size);
    let start = vec2i(floor(clamp(low.xy - cell_m * px_per_m + 0.5 * size, -size, 2.0 * size) / f32(tile_px())));
    let end = vec2i(floor(clamp(high.xy + cell_m * px_per_m + 0.5 * size, -size, 2.0 * size) / f32(tile_px())));
    let depth = bitcast<u32>(frame.near_m / max(low.z - cell_m, frame.near_m));
    let corner = in_picture(start);
    let tiles = in_picture(end) - corner + 1;
    let count = tiles.x * tiles.y;
    var found = count > MOST_TESTED_TILES || !is_known(start, end);
    for (var index = 0; index < count && !found; index++) {
        let tile = tile_index(corner + vec2i(index % tiles.x, index / tiles.x));
        found = depth >= select(widened_depths[tile], tile_depths[tile], is_exact);
    }
    return found;
}

@compute @workgroup_size(8, 8)
fn test_chunks(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) block: vec3u) {
    if may_show(draws[group.x], block.xy * BLOCK_CELLS, group.x < leeway.exact_chunks) {
        shows[group.x] = 1u;
    }
}
