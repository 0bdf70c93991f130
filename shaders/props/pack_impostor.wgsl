// Makes every mip level of an impostor from the pictures that its model was drawn into.

#import props/impostor.wgsl

var<storage, read> jobs: array<PropJob>;
var<storage, read> first_words: array<u32>;
var<storage, read> second_words: array<u32>;
var<storage, read> third_words: array<u32>;
var<storage, read_write> impostors: array<vec2u>;

@compute @workgroup_size(GROUP_THREADS)
fn pack_impostor(@builtin(global_invocation_id) thread: vec3u) {
    let model = models[jobs[0].instance];
    if thread.x >= texels_before(2u * model.side) {
        return;
    }
    var side = u32(LEAST_IMPOSTOR_SIDE);
    while thread.x >= texels_before(2u * side) {
        side *= 2u;
    }
    let index = thread.x - texels_before(side);
    let block = model.side / side;
    // The views lie one under another.
    let first = (index / side * model.side + index % side) * block;
    var sum = ImpostorTexel();
    var stuffs = vec3f();
    for (var pixel = 0u; pixel < block * block; pixel++) {
        let at = first + pixel / block * model.side + pixel % block;
        if first_words[at] != 0u {
            let look = unpack_look(vec2u(second_words[at], third_words[at]));
            sum.look.albedo += look.albedo * select(1.0, f32(look.stuff == LEAF) + 1e-3, block > 1u);
            sum.look.openness += look.openness;
            stuffs += vec3f(vec3u(WOOD, LEAF, STONE) == vec3u(look.stuff));
            sum.normal += unpack_normal(first_words[at]);
            sum.nearness += 2.0 * unpack_nearness(first_words[at]) - 1.0;
        }
    }
    // A leaf's colour is relative to its plant's and wood's is not, so a texel with any leaf takes theirs alone.
    let count = max(stuffs.x + stuffs.y + stuffs.z, 1e-6);
    let stuff = select(select(WOOD, STONE, stuffs.z > 0.0), LEAF, stuffs.y > 0.0);
    let albedo = sum.look.albedo / select(count, stuffs.y + 1e-3 * count, block > 1u);
    let look = PlantSample(stuff, albedo, sum.look.openness / count, 0.0);
    impostors[model.first_texel + thread.x] = pack_texel(ImpostorTexel(look, count / f32(block * block), sum.normal, sum.nearness / count));
}
