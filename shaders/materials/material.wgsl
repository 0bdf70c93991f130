// The colour, fine relief and roughness of the ground.

#import materials/detail_texture.wgsl
#import materials/splat.wgsl
#import materials/weathering.wgsl

override TEXTURES = true;
override OWN_MAPS = false;

struct MaterialSample {
    albedo: vec3f,
    normal: vec3f,
    roughness: f32,
    // The colour of the country around, which is what bounces light back.
    surroundings: vec3f,
}

// The bits of `Material::maps`.
const ALBEDO_MAP = 1u;
const NORMAL_MAP = 2u;
const ROUGHNESS_MAP = 4u;

// Stops per channel that make a colour warmer. A grey stays nearly grey.
fn material_hue(colour: vec3f) -> vec3f {
    return vec3f(0.9, 0.1, -0.5) * (0.15 + saturate(1.0 - colour.b / (colour.g + 1e-4)) * 1.2);
}

fn textured(index: u32, colour: vec3f, reading: Reading, pattern: MacroVariation) -> Mapped {
    let material = frame.materials[index];
    var own = Mapped(colour, vec3f(), material.roughness);
    if TEXTURES {
        let detail = sample_detail(reading, index);
        let drift = (0.07 * pattern.clumps + 0.11 * pattern.tracts) * material.variety;
        own.albedo *= exp2(2.6 * detail.tone + drift.x + (detail.hue + 0.7 * drift.y) * material_hue(colour));
        own.slope = 2.0 * detail.slope + pattern.slope * 0.014 * material.variety;
        own.roughness = clamp(own.roughness - 0.3 * detail.tone, 0.05, 1.0);
    }
    if TEXTURES && OWN_MAPS && material.maps != 0u {
        let mapped = sample_own_maps(reading, material, 1.2 * macro_octave(reading.macro_m, material.map_octave).w);
        // Far off, images blur to one colour, and the built-in detail takes over.
        let far = saturate(reading.pixel_m * material.map_origin.w * 12.0 - 0.5);
        let albedo = mapped.albedo * mix(vec3f(1.0), own.albedo / max(colour, vec3f(1e-4)), far);
        own.albedo = select(own.albedo, albedo, (material.maps & ALBEDO_MAP) != 0u);
        own.slope = select(own.slope, mapped.slope + own.slope * far, (material.maps & NORMAL_MAP) != 0u);
        own.roughness = select(own.roughness, max(mapped.roughness, 0.05), (material.maps & ROUGHNESS_MAP) != 0u);
    }
    return own;
}

fn material_colour(index: u32, wetness: f32) -> vec3f {
    if TEXTURES && OWN_MAPS && (frame.materials[index].maps & ALBEDO_MAP) != 0u {
        // The image's mean.
        let root = textureSampleLevel(own_maps, repeat_sampler, vec2f(), frame.materials[index].map_layer, 16.0).rgb;
        return root * root;
    }
    return mix(frame.materials[index].dry_colour, frame.materials[index].wet_colour, wetness);
}

// Gives back the ribs and gullies that a distant mesh has lost: mostly across the slope, and more
// on steep or broken ground. Debris smooths the hollows, and walls have relief of their own.
fn creased_normal(seen: GBufferSample, pattern: MacroVariation, pixel_m: f32) -> vec3f {
    let level = dot(seen.normal, seen.up);
    let contour = cross(seen.normal, seen.up);
    let steep = length(contour);
    let rugged = max(steep, 0.8 * unmeshed_relief(seen, pixel_m)) * smoothstep(0.3, 0.6, level) * mix(0.3, 1.0, smoothstep(0.35, 0.6, seen.convexity));
    let across = contour * dot(pattern.creases, contour) / (steep * steep + 0.01);
    return normalize(seen.normal - along_ground(0.05 * pattern.creases + 0.06 * across, seen.normal) * rugged * frame.erosion);
}

fn ground_material(meshed: GBufferSample, overhead: f32) -> MaterialSample {
    let reading = reading_of(meshed);
    let pixel_m = reading.pixel_m;
    let pattern = macro_variation(reading.macro_m, pixel_m);
    var seen = meshed;
    if TEXTURES {
        seen.normal = creased_normal(meshed, pattern, pixel_m);
    }
    var found = splat_weights(seen, pattern, pixel_m, overhead);
    var weathered = Weathering(vec3f(1.0), vec3f());
    if TEXTURES && found.shares[ROCK] + found.shares[SCREE] > 0.0 {
        weathered = weathering(seen, pattern, pixel_m);
    }

    var present = 0u;
    for (var index = 0u; index < MATERIALS; index++) {
        present |= u32(found.shares[index] > FAINTEST) << index;
    }
    var sum = Mapped();
    var total = 0.0;
    for (; present != 0u; present &= present - 1u) {
        let index = firstTrailingBit(present);
        let colour = material_colour(index, select(found.wetness, found.lushness, index == GRASS));
        let own = textured(index, colour, reading, pattern);
        // Where two meet, the tufts and stones of each stand through the other, as its light parts.
        let prominence = pow((own.albedo.g + 1e-4) / (colour.g + 1e-4), 3.5 * saturate(2.0 - pixel_m));
        let share = (found.shares[index] - FAINTEST) * prominence + 1e-9;
        // Scree is broken from the beds that it lies on.
        let bedded = select(0.5 * f32(index == SCREE), 1.0, index == ROCK);
        sum.albedo += share * own.albedo * mix(vec3f(1.0), weathered.tint, bedded);
        sum.slope += share * (own.slope + weathered.slope * f32(index == ROCK));
        sum.roughness += share * own.roughness;
        total += share;
    }
    // The sea wets what it washes.
    let washed = f32(has_sea_at(seen.from_eye_m)) * (1.0 - smoothstep(0.2, 0.9, seen.altitude_m / frame.cliff_scale + 0.1 * pattern.clumps.x));
    let albedo = min(sum.albedo / total * (1.0 - 0.4 * washed), vec3f(0.92));
    let normal = normalize(seen.normal - along_ground(sum.slope / total, seen.normal));
    return MaterialSample(albedo, normal, sum.roughness / total, mix(albedo, material_colour(SOIL, found.wetness), 0.4));
}

// A material with less of a pixel than this is not read.
const FAINTEST = 0.02;
