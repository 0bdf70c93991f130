// The colour and the fine relief of the ground.

#import lib/face_grid.wgsl
#import lib/noise.wgsl
#import lib/projection.wgsl
#import lib/texture_space.wgsl

// Rock's slope along u and v, rock's tone and soil's tone, each about 0.5.
@group(0) @binding(6) var material_texture: texture_2d<f32>;
@group(0) @binding(7) var material_sampler: sampler;

struct Material {
    albedo: vec3f,
    normal: vec3f,
}

// The texture's channels about 0, with the slope in the planet's axes.
struct Grain {
    slope: vec3f,
    rock: f32,
    soil: f32,
}

// Three scales of the texture at once, chosen by the pixel's size, so there is always detail.
fn sample_grain(space: TextureSpace, pixel_m: f32) -> Grain {
    let finest = finest_scale(pixel_m);
    let fade = fract(finest);
    let strengths = vec3f(1.0 - fade, 1.0, select(fade, 1.0, finest < 1.0));
    let side = f32(textureDimensions(material_texture).x);
    var sides = space.sides;
    var grain = Grain();
    for (var count = 0; count < 3 && any(sides > vec3f()); count++) {
        let axis = next_axis(sides);
        let u = unit_axis((axis + 1u) % 3u);
        let v = unit_axis((axis + 2u) % 3u);
        var sum = vec4f();
        for (var step = 0u; step < 3u; step++) {
            let at = texture_coordinates(space, u32(finest) + step);
            let level = log2(pixel_m * side * at.w) - 0.5;
            let uv = vec2f(dot(at.xyz, u), dot(at.xyz, v));
            sum += (textureSampleLevel(material_texture, material_sampler, uv, level) - 0.5) * strengths[step];
        }
        sum *= dot(sides, unit_axis(axis)) / length(space.sides);
        grain = Grain(grain.slope + u * sum.x + v * sum.y, grain.rock + sum.z, grain.soil + sum.w);
        sides *= 1.0 - unit_axis(axis);
    }
    return grain;
}

fn smooth_noise(at: vec3f, seed: u32) -> f32 {
    return noise(first_octave(fixed_from_f32(at), 0u, frame.seed + seed));
}

// Beds of colour follow altitude, so they lie level at every latitude.
fn rock_albedo(altitude_m: f32, pixel_m: f32, dryness: f32, grain: Grain) -> vec3f {
    let bed_m = vec3f(31.0, 7.3, 1.7) * frame.cliff_scale;
    let phase = (altitude_m + grain.soil * 0.5 * frame.cliff_scale) / bed_m;
    let waves = sin(phase * 2.0 + 1.7 * sin(phase * 0.73 + 1.0)) * saturate(bed_m / pixel_m * 0.5 - 1.0);
    let bed = 0.5 + dot(waves, vec3f(0.26, 0.16, 0.08));
    let sandstone = mix(vec3f(0.24, 0.095, 0.048), vec3f(0.42, 0.265, 0.155), bed);
    let granite = mix(vec3f(0.17, 0.15, 0.135), vec3f(0.30, 0.27, 0.23), bed);
    return mix(granite, sandstone, dryness) * max(1.0 + grain.rock * 0.9, 0.25);
}

fn ground_material(seen: Visible, vertical: Vertical, altitude_m: f32) -> Material {
    let pixel_m = pixel_size_m(seen);
    let grain = sample_grain(texture_space(seen, vertical), pixel_m);
    let latitude = abs(vertical.up.z);
    let climate = smooth_noise(vertical.up * 3.1, 1u) + 0.5 * smooth_noise(vertical.up * 13.0, 2u);
    // Altitude as it would be on a full-size planet.
    let height_m = altitude_m / frame.relief_scale;

    let desert_belt = 1.0 - smoothstep(0.05, 0.36, abs(latitude - 0.42));
    let dryness = smoothstep(-0.5, 1.3, desert_belt * 1.1 + climate * 0.3 + grain.soil * 1.3);
    let green = mix(vec3f(0.04, 0.075, 0.022), vec3f(0.12, 0.13, 0.045), saturate(0.5 + grain.rock * 0.5 + dryness * 0.4));
    // Red earth turns pink under the blue of the whole atmosphere, so from orbit it is a yellower sand.
    let sand = mix(vec3f(0.30, 0.192, 0.103), vec3f(0.34, 0.245, 0.085), saturate(pixel_m / 3000.0));
    var soil = mix(green, sand, smoothstep(0.35, 0.9, dryness));
    soil = mix(vec3f(0.45, 0.38, 0.26), soil, smoothstep(1.0, 5.0, height_m)) * (1.0 + grain.soil * 0.6);

    let level = dot(seen.normal, vertical.up) + grain.rock * 0.1;
    let alpine = smoothstep(1500.0, 2800.0, height_m + grain.soil * 700.0);
    let rocky = max(1.0 - smoothstep(0.74, 0.88, level), alpine * 0.85);
    let rock = rock_albedo(altitude_m, pixel_m, 1.0 - alpine, grain);

    let snow_line_m = 5600.0 * (1.0 - pow(latitude / 0.93, 2.2)) + climate * 150.0 + grain.soil * 700.0;
    let snowy = smoothstep(-80.0, 80.0, height_m - snow_line_m) * smoothstep(0.68, 0.8, level);

    let relief = mix(mix(0.45, 1.0, rocky), 0.15, snowy);
    let slope = grain.slope - seen.normal * dot(grain.slope, seen.normal);
    return Material(mix(mix(soil, rock, rocky), vec3f(0.78, 0.8, 0.84), snowy), normalize(seen.normal - slope * relief));
}
