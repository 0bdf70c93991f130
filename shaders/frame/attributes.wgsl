// What the surface shader gave each vertex: moisture, convexity, debris and the tone of the rock.

#import frame/visible.wgsl

var attribute_cache: texture_2d<f32>;

fn vertex_attributes(draw: Draw, at: vec2u) -> vec4f {
    var attributes = textureLoad(attribute_cache, draw.cache_texel + at, 0);
    let morph = morph_at(draw, at);
    if morph < 1.0 {
        let edge = parent_edge(draw, at);
        attributes = mix(0.5 * (textureLoad(attribute_cache, edge.xy, 0) + textureLoad(attribute_cache, edge.zw, 0)), attributes, morph);
    }
    return attributes;
}

fn attributes_of(seen: Visible) -> vec4f {
    let draw = draws[seen.draw];
    let at = triangle_corners(seen.triangle);
    return mat3x4f(vertex_attributes(draw, at[0]), vertex_attributes(draw, at[1]), vertex_attributes(draw, at[2])) * seen.weights;
}
