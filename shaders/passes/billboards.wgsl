// Lays billboards over the finished picture, so that tone mapping never touches their colours.
//
// A card is one layer or label, and cards come in order from back to front. Each workgroup marks
// those that touch its tile, and each pixel blends just those. The hardware would do this with less
// code, but one render pass costs more on an H100 than a thousand billboards do here.

#import lib/sprite.wgsl
#import lib/visible.wgsl

@group(0) @binding(5) var picture: texture_storage_2d<rgba8unorm, write>;
@group(0) @binding(6) var terrain_picture: texture_2d<f32>;
// Left, top, right and bottom. Bound at the length in use.
@group(0) @binding(7) var<storage, read> card_rects: array<vec4i>;
@group(0) @binding(8) var<storage, read> cards: array<SpriteJob>;

const TILE = 16u;

// One bit for each card, and one for each word of those.
var<workgroup> touching: array<atomic<u32>, MAX_CARDS / 32>;
var<workgroup> touching_words: array<atomic<u32>, MAX_CARDS / 1024>;

fn overlaps(rect: vec4i, low: vec2u, side: u32) -> bool {
    return all(rect.zw > vec2i(low)) && all(vec2i(low + side) > rect.xy);
}

fn blend_card(under: vec3f, index: u32, pixel: vec2u, terrain_depth: f32) -> vec3f {
    let rect = card_rects[index];
    if !overlaps(rect, pixel, 1u) || terrain_depth > cards[index].depth {
        return under;
    }
    // The nearest texel, in integers, so that whole-number scales give even pixels.
    let at = (2u * vec2u(vec2i(pixel) - rect.xy) + 1u) * cards[index].sprite.size / (2u * vec2u(rect.zw - rect.xy));
    let colour = vec4f(displaced_pixel(cards[index], at).colour) / 255.0;
    return mix(under, colour.rgb, colour.a);
}

@compute @workgroup_size(TILE, TILE)
fn draw_billboards(
    @builtin(workgroup_id) tile: vec3u,
    @builtin(global_invocation_id) thread: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    let count = arrayLength(&card_rects);
    for (var word = lane; word * 32u < count; word += TILE * TILE) {
        atomicStore(&touching[word], 0u);
        atomicStore(&touching_words[word / 32u], 0u);
    }
    workgroupBarrier();
    for (var index = lane; index < count; index += TILE * TILE) {
        if overlaps(card_rects[index], tile.xy * TILE, TILE) {
            atomicOr(&touching[index / 32u], 1u << (index % 32u));
            atomicOr(&touching_words[index / 1024u], 1u << (index / 32u % 32u));
        }
    }
    workgroupBarrier();
    if any(thread.xy >= frame.size) {
        return;
    }

    var colour = textureLoad(terrain_picture, thread.xy, 0).rgb;
    let terrain_depth = bitcast<f32>(nearest_at(thread.xy).y);
    for (var group = 0u; group * 1024u < count; group++) {
        for (var words = atomicLoad(&touching_words[group]); words != 0u; words &= words - 1u) {
            let word = group * 32u + firstTrailingBit(words);
            for (var bits = atomicLoad(&touching[word]); bits != 0u; bits &= bits - 1u) {
                colour = blend_card(colour, word * 32u + firstTrailingBit(bits), thread.xy, terrain_depth);
            }
        }
    }
    textureStore(picture, thread.xy, vec4f(colour, 1.0));
}
