// Before props are drawn, the terrain's depth is put in their way. Afterwards, those in front replace it in the G-buffer.

#import common/attributes.wgsl
#import common/markings.wgsl
#import common/water.wgsl
#import props/fragment.wgsl

var gbuffer_distances_m: texture_storage_2d<r32float, read_write>;
var gbuffer_attributes: texture_storage_2d<rgba32uint, write>;
var<storage, read_write> first_words: array<u32>;
var<storage, read_write> second_words: array<u32>;
var<storage, read_write> third_words: array<u32>;

@compute @workgroup_size(8, 8)
fn begin_props(@builtin(global_invocation_id) thread: vec3u) {
    if any(thread.xy >= frame.size) {
        return;
    }
    let word = thread.y * frame.size.x + thread.x;
    first_words[word] = pack_nearness(nearness_at(textureLoad(gbuffer_distances_m, thread.xy).x * normalize(view_ray(thread.xy)).z));
    second_words[word] = 0u;
    third_words[word] = 0u;
}

// As loose stones are: as convex as ground gets, with no debris, and of a middle tone.
fn pack_stone(words: vec2u, shading: u32) -> vec4u {
    let rock = f32((words.x >> 2u) & 63u) / ROCK_STEPS;
    let depth_m = expanded(f32(words.y & 1023u) / 511.0 - 1.0, DEPTH_KNEE_M, DEPTH_DOUBLINGS);
    let moisture = f32((words.x >> 8u) & 63u) / 63.0;
    return vec4u(shading, pack_tended(moisture, 1.0, UNTENDED), pack4x8unorm(vec4f(0.0, rock * STORED_PER_ROCK, select(0.5, 0.0, depth_m > 0.0), 0.0)), pack2x16float(vec2f(0.0, depth_m)));
}

@compute @workgroup_size(8, 8)
fn merge_props(@builtin(global_invocation_id) thread: vec3u) {
    let word = thread.y * frame.size.x + thread.x;
    if any(thread.xy >= frame.size) || second_words[word] == 0u {
        return;
    }
    let words = vec2u(second_words[word], third_words[word]);
    let shading = pack_shading(unpack_normal(first_words[word]), 0.0);
    let look = unpack_look(words);
    textureStore(gbuffer_distances_m, thread.xy, vec4f(depth_at_m(unpack_nearness(words.x)) / normalize(view_ray(thread.xy)).z));
    textureStore(gbuffer_attributes, thread.xy, select(pack_plant(look, shading), pack_stone(words, shading), look.stuff == STONE));
}
