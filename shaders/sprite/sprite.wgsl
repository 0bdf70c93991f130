// One pixel of a displaced sprite.

#import common/displace.wgsl

// Every sheet in use, one after another, as RGBA8. Bytes are data, and are never converted.
var<storage, read> texels: array<u32>;

// Noise loops by passing through this many cells of its tile.
const NOISE_TILE_CELLS = 4u;

struct SpritePixel {
    colour: vec4u,
    // The offset from this pixel to the one that it read.
    offset: vec2i,
}

fn bytes_of(word: u32) -> vec4u {
    return (vec4u(word) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u);
}

fn word_of(bytes: vec4u) -> u32 {
    return dot(bytes, vec4u(1u, 0x100u, 0x10000u, 0x1000000u));
}

fn frame_texel(frame: SheetFrame, at: vec2u) -> vec4u {
    return bytes_of(texels[frame.first + at.y * frame.stride + at.x]);
}

fn noise_offset_px(job: SpriteJob, at: vec2u) -> vec2f {
    let layer = LayerParams(job.noise_px / 3.0, 1.0, NOISE_TILE_CELLS, 2u, 0.4, 1.0, 100.0, 0u, 0u, 0u, vec2u());
    let in_tiles = fract(vec3f(vec2f(at) * job.noise_cells_per_px / f32(NOISE_TILE_CELLS), job.noise_phase));
    let cell = fixed_from_f32(in_tiles * f32(NOISE_TILE_CELLS));
    return vec2f(
        noise_offset_m(layer, first_octave(cell, NOISE_TILE_CELLS, 1u), 0.0),
        noise_offset_m(layer, first_octave(cell, NOISE_TILE_CELLS, 2u), 0.0),
    );
}

fn displaced_pixel(job: SpriteJob, at: vec2u) -> SpritePixel {
    var displacement = TexelDisplacement(vec2f(), 1.0);
    if job.map.size.x != 0u {
        var on_map = at;
        // A map of another size is stretched over the frame.
        if any(job.map.size != job.sprite.size) {
            on_map = (2u * at + 1u) * job.map.size / (2u * job.sprite.size);
        }
        displacement = texel_displacement(frame_texel(job.map, on_map), job.map_size);
    }
    if job.noise_px > 0.0 {
        displacement.offset += noise_offset_px(job, at);
    }
    // A map's offset is never within 1/254 of a half, so f32 rounds it as exact arithmetic would.
    let offset = vec2i(floor(displacement.offset + 0.5));
    // A read outside the frame is transparent. The game shows whatever lies next to it in the atlas.
    let source = bitcast<vec2u>(vec2i(at) + offset);
    if any(source >= job.sprite.size) {
        return SpritePixel(vec4u(), offset);
    }
    var colour = frame_texel(job.sprite, source);
    colour.a = u32(f32(colour.a) * displacement.weight + 0.5);
    if job.tint != 0xffffffffu {
        colour = (colour * bytes_of(job.tint) + 127u) / 255u;
    }
    return SpritePixel(select(colour, vec4u(), colour.a == 0u), offset);
}
