// What a trained model has made of the ground, from the pages that `terrain/model_pages.rs` gives each batch.

#import overlays/pool.wgsl
#import planet/planet.wgsl

// 3 for a vector, 1 for a distance along the normal, and 0 for no model.
override MODEL_CHANNELS = 0u;

// A row for each page: its key, and then each channel's samples in rows. The keys rise.
var model_pages: texture_2d<f32>;

struct ModelSample {
    // In the planet's axes; or the distance, in x.
    value_m: vec3f,
    // 1 in the model's area, and 0 past its skirt.
    share: f32,
}

fn page_texel(row: u32, column: u32) -> f32 {
    return textureLoad(model_pages, vec2u(column, row), 0).x;
}

fn page_texels(row: u32, first: u32) -> vec4f {
    return vec4f(page_texel(row, first), page_texel(row, first + 1u), page_texel(row, first + 2u), page_texel(row, first + 3u));
}

fn find_page(level: u32, page: vec2u) -> u32 {
    let key = f32((((level << PAGE_KEY_BITS) | page.y) << PAGE_KEY_BITS) | page.x);
    var first = 0u;
    for (var count = textureDimensions(model_pages).y; count > 1u; count -= count / 2u) {
        first += select(0u, count / 2u, page_texel(first + count / 2u, 0u) <= key);
    }
    return first;
}

// `at` counts the finest level's samples from the outer corner of the first.
fn model_values_m(at: Fixed3, level: u32) -> vec3f {
    let on_level = fixed_offset(fixed_ldexp(at, -i32(level)), vec3f(-0.5));
    let cell = vec2u(max(on_level.whole.xy, vec2i()));
    let across = select(vec2f(on_level.fraction.xy) / FIXED_ONE, vec2f(), on_level.whole.xy < vec2i());
    let row = find_page(level, cell / PAGE_CELLS);
    var values_m = vec3f();
    for (var channel = 0u; channel < MODEL_CHANNELS; channel++) {
        let first = 1u + (channel * PAGE_SIDE + cell.y % PAGE_CELLS) * PAGE_SIDE + cell.x % PAGE_CELLS;
        let rows = mat4x4f(page_texels(row, first), page_texels(row, first + PAGE_SIDE), page_texels(row, first + 2u * PAGE_SIDE), page_texels(row, first + 3u * PAGE_SIDE));
        values_m += unit_axis(channel) * taps_rest(Taps(0.0, rows, across));
    }
    return values_m;
}

fn sample_model(sphere: Fixed3, up: vec3f, level: u32) -> ModelSample {
    let chart = planet.model;
    let chord = fixed_sub(sphere, chart.centre);
    let chord_m = fixed_to_f32(chord);
    let east = fixed_to_f32(chart.to_column);
    // The line from the planet's centre meets the grid's plane this much farther out than the chord ends.
    let drop_m = dot(chord_m, chord_m) / (2.0 * planet.radius_m);
    let flat = vec2f(dot(chord_m, east), dot(chord_m, fixed_to_f32(chart.to_row)));
    let farther = flat * drop_m / max(planet.radius_m - drop_m, 1e-3);
    let inside = ((chart.size - 1.0) / 2.0 - abs(flat + farther)) / chart.skirt;
    if drop_m >= planet.radius_m || any(inside <= vec2f()) {
        return ModelSample();
    }
    let column = fixed_dot(chord, chart.to_column);
    let row = fixed_dot(chord, chart.to_row);
    let from_middle = Fixed3(vec3i(column.whole.x, row.whole.x, 0), vec3u(column.fraction.x, row.fraction.x, 0u));
    let at = fixed_offset(fixed_offset(from_middle, vec3f(chart.size / 2.0, 0.0)), vec3f(farther, 0.0));
    let value_m = planet.strength * model_values_m(at, level);
    let right = normalize(along_ground(east, up));
    let shares = smoothstep(vec2f(), vec2f(1.0), inside);
    return ModelSample(select(value_m, mat3x3f(right, cross(up, right), up) * value_m, MODEL_CHANNELS == 3u), shares.x * shares.y);
}
