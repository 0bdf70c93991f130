// Where each slot of the vertex cache lies in its textures.

fn slot_texel(slot: u32) -> vec2u {
    return vec2u(slot % CACHE_COLUMNS, slot / CACHE_COLUMNS) * (CHUNK_CELLS + 1);
}
