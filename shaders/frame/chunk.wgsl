// The chunks that a frame draws: their vertices, morphed toward their parents', and their triangles.

#import common/fixed.wgsl
#import common/vertex.wgsl
#import frame/frame.wgsl

var<storage, read> draws: array<Draw>;
var vertex_cache: texture_2d<u32>;

struct ChunkVertex {
    // The position from the chunk's anchor, in the chunk's quanta.
    offset: vec3i,
    // The normal (xyz), not quite of unit length, and the slope mask (w).
    shading: vec4f,
}

// How far a vertex has moved from the parent's surface to its own place.
fn morph_at(draw: Draw, at: vec2u) -> f32 {
    let on_border = at == draw.parent_border;
    return select(select(draw.morph.x, draw.morph.y, on_border.x), select(draw.morph.z, draw.morph.w, on_border.x), on_border.y);
}

// The two texels that a new vertex starts halfway between. On the parent's border it starts at the
// edge's end instead: a T-junction against a coarser neighbour would leak pixels.
fn parent_edge(draw: Draw, at: vec2u) -> vec4u {
    return draw.parent_texel.xyxy + vec4u(at, at + u32(!any(at == draw.parent_border))) / 2u;
}

// All arithmetic on positions is exact or depends only on what neighbours share, so every chunk
// that holds a vertex puts it in the same place.
fn chunk_vertex(draw: Draw, at: vec2u) -> ChunkVertex {
    let own = textureLoad(vertex_cache, draw.cache_texel + at, 0);
    var vertex = ChunkVertex(bitcast<vec3i>(own.xyz - draw.anchor_bits), unpack_shading(own.w));

    let morph = morph_at(draw, at);
    if morph < 1.0 {
        let edge = parent_edge(draw, at);
        let first = textureLoad(vertex_cache, edge.xy, 0);
        let second = textureLoad(vertex_cache, edge.zw, 0);
        let shift = vec3u(draw.parent_shift);
        let start = bitcast<vec3i>((first.xyz << shift) - draw.anchor_bits)
            + (bitcast<vec3i>((second.xyz - first.xyz) << shift) >> vec3u(1u));
        vertex.offset = start + vec3i(round(vec3f(vertex.offset - start) * morph));
        vertex.shading = mix(0.5 * (unpack_shading(first.w) + unpack_shading(second.w)), vertex.shading, morph);
    }
    return vertex;
}

// Exact, so it is the same from a fine chunk and a coarse one.
fn from_eye(draw: Draw, vertex: ChunkVertex) -> Fixed3 {
    return fixed_add(draw.anchor_from_eye, fixed_ldexp(Fixed3(vertex.offset, vec3u()), draw.quantum_log2));
}

// A chunk is 4 x 4 clusters of 8 x 8 cells.
fn first_cell_of(cluster: u32) -> vec2u {
    return vec2u(cluster % 4u, cluster / 4u) * 8u;
}

// A triangle's id is its draw, its cell's row and column, and which half of the cell it is. The bits
// above the draw's are free for other kinds of geometry.
fn triangle_id(draw: u32, cell: vec2u, upper: u32) -> u32 {
    return (draw << TRIANGLE_BITS) | (cell.y << 6u) | (cell.x << 1u) | upper;
}

fn triangle_draw(id: u32) -> u32 {
    return (id >> TRIANGLE_BITS) & ((1u << DRAW_BITS) - 1u);
}

// The grid positions of a triangle's corners; the twin of `cell_triangles`.
fn triangle_corners(id: u32) -> array<vec2u, 3> {
    let cell = vec2u(id >> 1u, id >> 6u) & vec2u(31u);
    let upper = id & 1u;
    return array(cell, cell + vec2u(1u, upper), cell + vec2u(1u - upper, 1u));
}
