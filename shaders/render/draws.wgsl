// Turns a list of chunks into all that the rasterisers need to know of each.

#import common/slots.wgsl
#import frame/frame.wgsl

var<storage, read_write> draws: array<Draw>;
var<storage, read> draw_items: array<DrawItem>;
var<storage, read> chunk_anchors: array<ChunkAnchor>;

fn nearest_multiple(a: Fixed3, quantum_log2: i32) -> Fixed3 {
    let raised = fixed_add(a, fixed_ldexp(fixed_splat(1.0), quantum_log2 - 1));
    let kept = fixed_ldexp(fixed_splat(-1.0), quantum_log2);
    return Fixed3(raised.whole & kept.whole, raised.fraction & kept.fraction);
}

fn along_local_m(from_eye: Fixed3, axis: u32) -> f32 {
    return fixed_to_f32(fixed_dot(from_eye, frame.local_axes[axis])).x;
}

@compute @workgroup_size(64)
fn expand_draws(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x >= arrayLength(&draws) {
        return;
    }
    let chunk = draw_items[thread.x];
    let anchor = chunk_anchors[chunk.slot];
    let from_eye = fixed_sub(nearest_multiple(anchor.position, anchor.quantum_log2), frame.eye);
    let quadrant = vec2u(chunk.facts, chunk.facts >> 1u) & vec2u(1u);

    var draw = Draw();
    draw.anchor_from_eye = from_eye;
    draw.anchor_bits = fixed_quantise(anchor.position, anchor.quantum_log2);
    draw.quantum_log2 = anchor.quantum_log2;
    draw.anchor_local_m = vec3f(along_local_m(from_eye, 0u), along_local_m(from_eye, 1u), along_local_m(from_eye, 2u));
    draw.level = chunk.facts >> 3u;
    draw.morph = chunk.morph;
    draw.cache_texel = slot_texel(chunk.slot);
    draw.parent_texel = slot_texel(chunk.parent) + quadrant * (CHUNK_CELLS / 2);
    draw.parent_border = quadrant * CHUNK_CELLS;
    draw.parent_shift = u32(chunk_anchors[chunk.parent].quantum_log2 - anchor.quantum_log2);
    draw.finest = (chunk.facts >> 2u) & 1u;
    draws[thread.x] = draw;
}
