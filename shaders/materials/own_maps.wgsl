// Reading a material's own images, at their true size.

#import materials/detail_texture.wgsl

// Two layers for each material that has any: the square root of its albedo, and then its normal with its roughness.
var own_maps: texture_2d_array<f32>;

// Images stand upright from 33 degrees, and fully from 53.
const UPRIGHT_SINE = vec2f(0.55, 0.8);
// From one copy to the next. An upright one is slid sideways alone, so that its beds run on.
const COPY_STEP = vec2f(0.381966, 0.754878);

struct TextureSample {
    albedo: vec3f,
    slope: vec3f,
    roughness: f32,
}

// Smooth noise picks between copies that are slid apart, so that they do not repeat; after Inigo
// Quilez, "Texture Repetition".
fn sample_own_maps(footprint: TextureFootprint, material: Material, choice: f32) -> TextureSample {
    let from_eye_m = footprint.space.from_eye_m;
    let vertical = vertical_at(from_eye_m);
    let right = cross(vertical.up, footprint.normal);
    let walled = f32((material.maps & UPRIGHT_MAPS) != 0u) * fade_in(UPRIGHT_SINE, length(right));
    let per_m = material.map_origin.w;
    let second = smoothstep(0.3, 0.7, fract(choice));
    var sum = TextureSample();
    for (var upright = u32(walled == 1.0); upright <= u32(walled > 0.0); upright++) {
        var sides = select(footprint.space.sides * (1.0 - walled), upright_weights(right) * walled, upright == 1u);
        for (var count = 0; count < 3 && any(sides > vec3f()); count++) {
            let axis = next_axis(sides);
            var axes = side_axes(axis);
            var first = (material.map_origin.xyz + from_eye_m * per_m) * axes;
            if upright == 1u {
                let across = unit_axis(axis) * sign(right);
                let plan = material.upright_origin.xyz + at_sea_level_m(from_eye_m, vertical.climb_m) * per_m;
                axes = mat2x3f(along_ground(across, vertical.up), -vertical.up);
                first = vec2f(dot(plan, across), -material.upright_origin.w - vertical.climb_m * per_m);
            }
            for (var copy = 0.0; copy < 2.0; copy += 1.0) {
                let uv = first + (floor(choice) + copy) * COPY_STEP * vec2f(1.0, f32(1u - upright));
                let share = dot(sides, unit_axis(axis)) * mix(1.0 - second, second, copy);
                let root = read_layer(own_maps, material.map_layer, uv, axes * per_m, footprint).rgb;
                let shape = read_layer(own_maps, material.map_layer + 1u, uv, axes * per_m, footprint);
                let leaning = shape.xyz * 2.0 - 1.0;
                sum.albedo += share * root * root;
                // Green is up the image, and v runs down it.
                sum.slope += share * (axes * vec2f(-leaning.x, leaning.y)) / max(leaning.z, 0.2);
                sum.roughness += share * shape.w;
            }
            sides *= 1.0 - unit_axis(axis);
        }
    }
    return sum;
}
