// Displaces frames of one size, for the CPU to read back.

#import sprite/sprite.wgsl

var<storage, read> jobs: array<SpriteJob>;
// Per pixel, its colour and its two 16-bit offsets.
var<storage, read_write> results: array<vec2u>;

@compute @workgroup_size(8, 8)
fn displace_frames(@builtin(global_invocation_id) thread: vec3u) {
    let job = jobs[thread.z];
    let size = job.sprite.size;
    if all(thread.xy < size) {
        let pixel = displaced_pixel(job, thread.xy);
        let offset = bitcast<vec2u>(pixel.offset);
        results[(thread.z * size.y + thread.y) * size.x + thread.x] =
            vec2u(word_of(pixel.colour), (offset.x & 0xffffu) | (offset.y << 16u));
    }
}
