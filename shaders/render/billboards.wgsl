// Lays billboards over the finished picture, so that tone mapping never touches their colours.
//
// A card is one layer or label, and cards come in order from back to front. Each workgroup marks
// those that touch its tile, and each pixel blends just those. The hardware would do this with less
// code, but one render pass costs more on an H100 than a thousand billboards do here.

#import frame/tone.wgsl
#import frame/gbuffer.wgsl
#import frame/visible.wgsl
#import sprite/sprite.wgsl

// The picture and where it goes; or for a host that wants HDR, the history and where its light goes.
var beneath: texture_2d<f32>;
var overlaid: texture_storage_2d<rgba8unorm, write>;
var overlaid_light: texture_storage_2d<rgba16float, write>;
// Left, top, right and bottom. Bound at the length in use.
var<storage, read> card_rects: array<vec4i>;
var<storage, read> cards: array<SpriteJob>;

// Each thread draws two by two pixels, so that it finds and reads a card once for all four.
const SIDE = TILE_PX / 2u;
const QUAD = array(vec2u(0u, 0u), vec2u(1u, 0u), vec2u(0u, 1u), vec2u(1u, 1u));

// One bit for each card, and one for each word of those.
var<workgroup> touching: array<atomic<u32>, MAX_CARDS / 32>;
var<workgroup> touching_words: array<atomic<u32>, MAX_CARDS / 1024>;

// Each pixel's colour, and the reversed depth of its terrain.
alias Quad = array<vec4f, 4>;

fn overlaps(rect: vec4i, low: vec2u, side: u32) -> bool {
    return all(rect.zw > vec2i(low)) && all(vec2i(low + side) > rect.xy);
}

fn blend_card(quad: ptr<function, Quad>, index: u32, corner: vec2u, is_light: bool) {
    let rect = card_rects[index];
    if !overlaps(rect, corner, 2u) {
        return;
    }
    let card = cards[index];
    let texels_per_px = vec2f(card.sprite.size) / vec2f(rect.zw - rect.xy);
    for (var n = 0; n < 4; n++) {
        let pixel = corner + QUAD[n];
        if overlaps(rect, pixel, 1u) && quad[n].w <= card.depth {
            // The nearest texel. At a whole-number scale no pixel's centre is on a texel's edge.
            let at = vec2u((vec2f(vec2i(pixel) - rect.xy) + 0.5) * texels_per_px);
            let colour = vec4f(displaced_pixel(card, at).colour) / 255.0;
            let shown = select(colour.rgb, linear_from_srgb(colour.rgb), is_light);
            quad[n] = vec4f(mix(quad[n].rgb, shown, colour.a), quad[n].w);
        }
    }
}

fn mark_touching_cards(tile: vec2u, lane: u32, count: u32) {
    for (var word = lane; word * 32u < count; word += SIDE * SIDE) {
        atomicStore(&touching[word], 0u);
        atomicStore(&touching_words[word / 32u], 0u);
    }
    workgroupBarrier();
    for (var index = lane; index < count; index += SIDE * SIDE) {
        if overlaps(card_rects[index], tile * TILE_PX, TILE_PX) {
            atomicOr(&touching[index / 32u], 1u << (index % 32u));
            atomicOr(&touching_words[index / 1024u], 1u << (index / 32u % 32u));
        }
    }
    workgroupBarrier();
}

// The terrain's, unless a prop stands clearly before it.
fn depth_in_the_way(pixel: vec2u) -> f32 {
    let terrain = bitcast<f32>(nearest_at(pixel).y);
    let any = frame.near_m / (distance_at_m(pixel) * normalize(view_ray(pixel)).z);
    return select(terrain, any, any > 1.02 * terrain + 1e-12);
}

fn overlay(tile: vec2u, corner: vec2u, lane: u32, is_light: bool) -> Quad {
    var quad: Quad;
    for (var n = 0; n < 4; n++) {
        let pixel = min(corner + QUAD[n], frame.size - 1u);
        let stored = textureLoad(beneath, pixel, 0).rgb;
        quad[n] = vec4f(select(stored, expand(stored), is_light), depth_in_the_way(pixel));
    }

    let count = arrayLength(&card_rects);
    mark_touching_cards(tile, lane, count);
    for (var group = 0u; group * 1024u < count; group++) {
        for (var words = atomicLoad(&touching_words[group]); words != 0u; words &= words - 1u) {
            let word = group * 32u + firstTrailingBit(words);
            for (var bits = atomicLoad(&touching[word]); bits != 0u; bits &= bits - 1u) {
                blend_card(&quad, word * 32u + firstTrailingBit(bits), corner, is_light);
            }
        }
    }

    return quad;
}

@compute @workgroup_size(SIDE, SIDE)
fn draw_over_picture(@builtin(workgroup_id) tile: vec3u, @builtin(global_invocation_id) thread: vec3u, @builtin(local_invocation_index) lane: u32) {
    let corner = thread.xy * 2u;
    var quad = overlay(tile.xy, corner, lane, false);
    for (var n = 0; n < 4; n++) {
        if all(corner + QUAD[n] < frame.size) {
            textureStore(overlaid, corner + QUAD[n], vec4f(quad[n].rgb, 1.0));
        }
    }
}

@compute @workgroup_size(SIDE, SIDE)
fn draw_over_light(@builtin(workgroup_id) tile: vec3u, @builtin(global_invocation_id) thread: vec3u, @builtin(local_invocation_index) lane: u32) {
    let corner = thread.xy * 2u;
    var quad = overlay(tile.xy, corner, lane, true);
    for (var n = 0; n < 4; n++) {
        if all(corner + QUAD[n] < frame.size) {
            textureStore(overlaid_light, corner + QUAD[n], vec4f(quad[n].rgb, 1.0));
        }
    }
}
