// What edits have left at a pixel.

#import common/markings.wgsl
#import frame/visible.wgsl

var marking_cache: texture_2d<u32>;

override MARKINGS = false;

// Two vertices lie on the two sides of one road only if their distances to it fit between them, give or take this.
const ROAD_CROSSING_SLACK = 1.3;

fn markings_of(seen: Visible) -> Markings {
    if !MARKINGS {
        return unpack_markings(0u);
    }
    let at = triangle_corners(seen.triangle);
    let first = draws[seen.draw].cache_texel;
    let a = unpack_markings(textureLoad(marking_cache, first + at[0], 0).x);
    let b = unpack_markings(textureLoad(marking_cache, first + at[1], 0).x);
    let c = unpack_markings(textureLoad(marking_cache, first + at[2], 0).x);
    let asides_m = vec3f(a.aside_m, b.aside_m, c.aside_m);
    let widths_m = vec3f(a.half_width_m, b.half_width_m, c.half_width_m);
    let spread_m = max(asides_m.x, max(asides_m.y, asides_m.z)) - min(asides_m.x, min(asides_m.y, asides_m.z));
    let up = vertical_at(seen.ray * seen.distance_m).up;
    let cell_m = length(along_ground(seen.column_step_m, up)) + length(along_ground(seen.row_step_m, up));
    let aside_m = dot(select(abs(asides_m), asides_m, spread_m < ROAD_CROSSING_SLACK * cell_m), seen.weights);
    let half_width_m = dot(widths_m, seen.weights) * f32(all(widths_m > vec3f()));
    return Markings(aside_m, half_width_m, dot(vec3f(a.plants, b.plants, c.plants), seen.weights), max(a.mark, max(b.mark, c.mark)));
}

fn tending_at(seen: Visible) -> Tending {
    if !MARKINGS {
        return UNTENDED;
    }
    return tending_of(markings_of(seen), pixel_size_m(seen.ray, seen.distance_m, seen.normal));
}
