// The colour, fine relief and roughness of the ground.

#import materials/canopy.wgsl
#import materials/clutter.wgsl
#import materials/far_valleys.wgsl
#import materials/far_walls.wgsl
#import materials/forest_floor.wgsl
#import materials/own_maps.wgsl
#import materials/snow.wgsl
#import materials/splat.wgsl
#import materials/weathering.wgsl

override TEXTURES = true;
override OWN_MAPS = false;
override PLANTS = false;

// A material with less of a pixel than this is not read.
const LEAST_SHARE = 0.02;
// Where two meet, the tufts and stones of each stand through the other. Brightness stands in for height.
const HEIGHT_BLEND_POWER = 3.5;
// Rock stands through a dusting of snow from any distance, and by this many times as much.
const ROCK_THROUGH_SNOW = 2.5;
// What a detail texture does: stops of brightness, rise over run, and roughness lost in its light parts.
const DETAIL_STOPS = 2.6;
const DETAIL_SLOPE = 2.0;
const DETAIL_POLISH = 0.3;
// Even plain rock shows this much of its texture's cracks, or with the sun behind the eye it would be plaster.
const LEAST_CRACKING = 1.2;
// Sand that is no beach or dune is crusted, and has this much of their ripples.
const CRUSTED_RIPPLES = 0.35;
// Snow's crust fades to this share over this range of a pixel's size, past which its plates would be terraces.
const FAR_CRUST = 0.45;
const CRUST_PIXEL_M = vec2f(0.03, 0.4);
// From afar, over this range of a pixel's size, wind has glazed tracts of snow, which changes it by these stops.
const GLAZE_PIXEL_M = vec2f(3.0, 30.0);
const GLAZE_STOPS = vec3f(-0.5, -0.37, -0.2);
// What the macro variation does: the RMS in stops of clumps and of tracts, and the slope of hummocks.
const CLUMP_STOPS = 0.07;
const TRACT_STOPS = 0.11;
const HUMMOCK_SLOPE = 0.014;
// The slope of the ribs that a distant mesh has lost: in any direction, and more across the slope.
const CREASE_SLOPE = 0.05;
const CREASE_ACROSS_SLOPE = 0.06;
// Water wets what it washes, up to this height; and this many times as high on a wall that waves break on.
const WASH_HEIGHT_M = vec2f(0.2, 0.9);
const SPLASH_ON_WALLS = 3.5;
const WASH_DARKENING = 0.45;
const WET_ROUGHNESS = 0.3;
// In a dry climate dust covers this share of the facets of a wall that face up, by the cosine of their slope.
const DUST_SHARE = 0.55;
const DUST_TINT = vec3f(1.6, 1.55, 1.4);
const DUST_LIES_COSINE = vec2f(0.45, 0.85);
// Dust gives a loose stone this much of the hue of the scree and the soil.
const SOILED_STONES = 0.5;
// Scree takes this share of that from the soil, or a patch of it would look blue.
const SOILED_SCREE = 0.55;
// A far pixel of a dry range holds fans and washes too, which give it this much of the soil's. Those are pale, and its crests are dark with varnish:
// by this many stops for each unit of convexity.
const SOILED_RANGES = 0.6;
const VARNISH_STOPS = 0.9;
// In a wintry country, snow is this share of what sends light back. It is what fills the shadows of walls.
const SNOW_AROUND = 0.55;
// Snow evens out the ground under it, by this share of its slope on a wall.
const SNOW_LEVELS = 0.45;
// What heath and straw do to the colour of grass, in stops.
const HEATH_STOPS = vec3f(-0.72, -0.62, -0.25);
const STRAW_STOPS = vec3f(0.75, 0.48, 0.62);
// Against the scene's colours: shrubs that are not drawn, and stones.
const FAR_SHRUBS = vec3f(0.42, 0.48, 0.4);
const FAR_STONES = 1.3;
// Where blades are drawn, the ground between them is thatch: this share of it in dry grass and in lush, of this colour against
// the soil's, out to this range of the blades' reach. Green ground with no blade on it would look like paint.
const THATCH_SHARE = vec2f(0.85, 0.45);
const THATCH_TINT = vec3f(0.52, 0.54, 0.5);
const THATCH_REACH = vec2f(0.15, 0.6);
// Rock that lies flatter than this range of slope is soiled as stones are.
const SOILED_SLABS_DEG = vec2f(38.0, 55.0);
// Wheels grind a road paler, and take this share of its relief.
const TRACK_STOPS = 0.3;
const TRACKS_SMOOTH = 0.6;
// About that of fresh snow.
const GREATEST_ALBEDO = 0.92;

struct MaterialSample {
    albedo: vec3f,
    normal: vec3f,
    roughness: f32,
    // The colour of the country around, which is what bounces light back.
    surroundings: vec3f,
    // The share of its light that is snow's, and 1 where snow lies all around.
    snow: f32,
    wintry: f32,
    canopy: Canopy,
    // The share of the pixel that stands in for blades of grass that are not drawn.
    sward: f32,
    clutter: Clutter,
    shares: array<f32, MATERIALS>,
}

// The bits of `Material::maps`, but for `UPRIGHT_MAPS`.
const ALBEDO_MAP = 1u;
const NORMAL_MAP = 2u;
const ROUGHNESS_MAP = 4u;

// Stops per channel that make a colour warmer. A grey stays nearly grey.
fn material_hue(colour: vec3f) -> vec3f {
    return vec3f(0.9, 0.1, -0.5) * (0.15 + saturate(1.0 - colour.b / (colour.g + 1e-4)) * 1.2);
}

// `relief` is that of its built-in texture.
fn textured(index: u32, colour: vec3f, relief: f32, footprint: TextureFootprint, pattern: MacroVariation) -> TextureSample {
    let material = frame.materials[index];
    var own = TextureSample(colour, vec3f(), material.roughness);
    if TEXTURES {
        let detail = sample_detail(footprint, index);
        let drift = (CLUMP_STOPS * pattern.clumps + TRACT_STOPS * pattern.tracts) * material.variety;
        own.albedo *= exp2(DETAIL_STOPS * detail.tone * sqrt(max(relief, LEAST_CRACKING * f32(index == ROCK))) + drift.x + (detail.hue + 0.7 * drift.y) * material_hue(colour));
        own.slope = DETAIL_SLOPE * detail.slope * relief + pattern.slope * HUMMOCK_SLOPE * material.variety;
        own.roughness = clamp(own.roughness - DETAIL_POLISH * detail.tone, 0.05, 1.0);
    }
    if TEXTURES && OWN_MAPS && material.maps != 0u {
        let mapped = sample_own_maps(footprint, material, 1.2 * macro_octave(footprint.macro_m, material.map_octave).w);
        // Far off, images blur to one colour, and the built-in detail takes over.
        let far = saturate(footprint.pixel_m * material.map_origin.w * 12.0 - 0.5);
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

fn grass_colour(weights: SplatWeights) -> vec3f {
    return material_colour(GRASS, weights.lushness) * exp2(HEATH_STOPS * max(weights.heath, 0.0) + STRAW_STOPS * max(-weights.heath, 0.0));
}

// Gives back the ribs and gullies that a distant mesh has lost: mostly across the slope, and more
// on steep or broken ground. Debris smooths the hollows, and walls have relief of their own.
fn creased_normal(seen: GBufferSample, pattern: MacroVariation, pixel_m: f32) -> vec3f {
    let level = dot(seen.normal, seen.up);
    let contour = cross(seen.normal, seen.up);
    let steep = length(contour);
    let rugged = max(steep, 0.8 * unmeshed_relief(seen, pixel_m)) * smoothstep(0.3, 0.6, level) * mix(0.3, 1.0, smoothstep(0.35, 0.6, seen.convexity));
    let across = contour * dot(pattern.creases, contour) / (steep * steep + 0.01);
    return normalize(seen.normal - along_ground(CREASE_SLOPE * pattern.creases + CREASE_ACROSS_SLOPE * across, seen.normal) * rugged * frame.erosion);
}

// The colour of the ground where grass grows.
fn turf_colour(weights: SplatWeights, seen: GBufferSample) -> vec3f {
    let is_bladed = f32(PLANTS) * min(seen.tending.plants, 1.0) * fade_out(THATCH_REACH, seen.distance_m / max(frame.plants.blades_m, 1e-3));
    return mix(grass_colour(weights), THATCH_TINT * material_colour(SOIL, weights.wetness), is_bladed * mix(THATCH_SHARE.x, THATCH_SHARE.y, weights.lushness));
}

// What multiplies the slopes of a material's texture.
fn relief_of(index: u32, weights: SplatWeights, weathered: Weathering, pixel_m: f32) -> f32 {
    switch index {
        case ROCK: { return weathered.flaking; }
        case SAND: { return mix(CRUSTED_RIPPLES, 1.0, weights.drifted); }
        case SNOW: { return mix(1.0, FAR_CRUST, fade_in(CRUST_PIXEL_M, pixel_m)); }
        default: { return 1.0; }
    }
}

struct Blend {
    sample: TextureSample,
    // The share of the pixel that snow has once the others stand through.
    snow: f32,
}

// The materials that cover a pixel.
fn blend_materials(weights: SplatWeights, turf: vec3f, weathered: Weathering, footprint: TextureFootprint, pattern: MacroVariation) -> Blend {
    var present = 0u;
    for (var index = 0u; index < MATERIALS; index++) {
        present |= u32(weights.shares[index] > LEAST_SHARE) << index;
    }
    var sum = TextureSample();
    var total = 0.0;
    var snow = 0.0;
    for (; present != 0u; present &= present - 1u) {
        let index = firstTrailingBit(present);
        let colour = select(material_colour(index, weights.wetness), turf, index == GRASS);
        let own = textured(index, colour, relief_of(index, weights, weathered, footprint.pixel_m), footprint, pattern);
        let prominence = pow((own.albedo.g + 1e-4) / (colour.g + 1e-4), HEIGHT_BLEND_POWER * max(saturate(2.0 - footprint.pixel_m), ROCK_THROUGH_SNOW * f32(index == ROCK && weights.shares[SNOW] > LEAST_SHARE)));
        let share = (weights.shares[index] - LEAST_SHARE) * prominence + 1e-9;
        // Scree is broken from the beds that it lies on.
        let bedded = select(0.5 * f32(index == SCREE), 1.0, index == ROCK);
        // Wet scree is pale already.
        let kind = mix(weathered.dry, select(weathered.wet, min(weathered.wet, vec3f(1.0)), index == SCREE), weights.wetness);
        let albedo = own.albedo * mix(vec3f(1.0), weathered.tint, bedded) * mix(vec3f(1.0), kind, sqrt(bedded) * f32((frame.rock_coloured >> index) & 1u));
        sum.albedo += share * mix(albedo, albedo * (1.0 - weathered.lichen.w) + luminance(albedo) * weathered.lichen.rgb, bedded);
        sum.slope += share * (own.slope + weathered.slope * f32(index == ROCK));
        sum.roughness += share * own.roughness;
        total += share;
        snow += share * f32(index == SNOW);
    }
    return Blend(TextureSample(sum.albedo / total, sum.slope / total, sum.roughness / total), snow / total);
}

// 1 where the sea, a lake or a river has wetted the ground.
fn washed(seen: GBufferSample, pattern: MacroVariation) -> f32 {
    let reach = frame.cliff_scale * select(mix(1.0, SPLASH_ON_WALLS, seen.mask), 1.0, seen.is_inland);
    let is_by_water = select(f32(has_sea_at(seen.from_eye_m)), seen.water_cover, seen.is_inland);
    return is_by_water * fade_out(WASH_HEIGHT_M, 0.1 * pattern.clumps.x - seen.water_depth_m / reach);
}

// The share of a pixel's light that is snow's. It is far over its share of the ground, since snow is so much brighter.
fn snow_glare(share: f32, albedo: vec3f) -> f32 {
    return saturate(share * luminance(frame.materials[SNOW].dry_colour) / (luminance(albedo) + 1e-4));
}

fn ground_material(meshed: GBufferSample, overhead: f32) -> MaterialSample {
    let footprint = texture_footprint(meshed);
    let pixel_m = footprint.pixel_m;
    let pattern = macro_variation(footprint.macro_m, pixel_m);
    var seen = meshed;
    if TEXTURES {
        if frame.sea.has_rivers == 1u && pixel_m > VALLEYS_LOST_PIXEL_M.x {
            seen = with_far_valleys(meshed, footprint.macro_m, pixel_m);
        }
        seen.normal = creased_normal(seen, pattern, pixel_m);
        if frame.sea.has_rivers == 1u {
            seen = with_far_walls(seen, pixel_m);
        }
    }
    let weights = splat_weights(seen, pattern, pixel_m, overhead);
    var weathered = Weathering(vec3f(1.0), vec3f(1.0), vec3f(1.0), vec4f(), 1.0, vec3f());
    if TEXTURES && weights.shares[ROCK] + weights.shares[SCREE] > 0.0 {
        weathered = weathering(seen, pattern, pixel_m);
    }
    let turf = turf_colour(weights, seen);
    let blended = blend_materials(weights, turf, weathered, footprint, pattern);
    var blend = blended.sample;
    if TEXTURES && weights.shares[SNOW] > LEAST_SHARE {
        blend.slope += weights.shares[SNOW] * drift_slope(footprint.macro_m, pixel_m, pattern);
        let glazed = smoothstep(-1.6, 2.4, 0.8 * pattern.stands.x - 2.0 * signed_convexity(seen));
        blend.albedo *= exp2(GLAZE_STOPS * glazed * blended.snow * fade_in(GLAZE_PIXEL_M, pixel_m) * f32(frame.sea.has_rivers));
    }
    let worn = f32(TEXTURES) * seen.tending.tracks * saturate(0.8 + 0.3 * pattern.clumps.y);
    blend.albedo *= exp2(TRACK_STOPS * worn);
    blend.slope *= 1.0 - TRACKS_SMOOTH * worn;
    var clutter = Clutter();
    if TEXTURES && PLANTS {
        clutter = clutter_at(seen, weights, pattern);
        let stone = mix(FAR_STONES * material_colour(SCREE, weights.wetness), FAR_STONES * blend.albedo, weights.shares[SCREE]);
        blend.albedo = mix(mix(blend.albedo, stone, clutter.stones), FAR_SHRUBS * mix(frame.plants.shrub, grass_colour(weights), weights.shares[GRASS]), clutter.shrubs);
        blend.slope += clutter.slope;
    }

    let normal = normalize(mix(seen.normal, seen.up, SNOW_LEVELS * weights.shares[SNOW] * seen.mask) - along_ground(blend.slope, seen.normal));
    let dust = f32(TEXTURES) * DUST_SHARE * weights.shares[ROCK] * seen.mask * (1.0 - weights.wetness) * fade_in(DUST_LIES_COSINE, dot(normal, seen.up));
    let soil_colour = material_colour(SOIL, weights.wetness);
    let is_far_range = saturate(hidden_share(seen.debris, pixel_m) / 0.7) * (1.0 - weights.shares[SNOW]);
    let is_stone = stone_cover(seen);
    let is_slab = f32(frame.sea.has_rivers) * weights.shares[ROCK] * fade_out(SOILED_SLABS_DEG, slope_of_deg(seen));
    let soiled = max(SOILED_STONES * max(is_stone, (is_slab + SOILED_SCREE * weights.shares[SCREE]) * (1.0 - weights.wintry)), SOILED_RANGES * is_far_range * (1.0 - weights.wetness)) * (1.0 - seen.mask) * (1.0 - weights.shares[SNOW]);
    let dirt = mix(soil_colour, material_colour(SCREE, weights.wetness), is_stone * mix(0.7, 1.0, weights.wetness));
    // A wall's dust is ground from the rock itself, so it is paler and a little browner.
    let dusty = mix(blend.albedo, dirt * luminance(blend.albedo) / (luminance(dirt) + 1e-4), soiled) * mix(vec3f(1.0), DUST_TINT, dust) * exp2(-VARNISH_STOPS * is_far_range * (1.0 - weights.wetness) * signed_convexity(meshed));
    var canopy = Canopy();
    var littered = dusty;
    var sward = 0.0;
    if PLANTS {
        canopy = canopy_at(seen, pattern, pixel_m);
        sward = weights.shares[GRASS] * weights.shares[GRASS] * (1.0 - canopy.shelter) * (1.0 - drawn_share(2u, seen.distance_m)) * min(seen.tending.plants, 1.0);
        let soil = weights.shares[SOIL] / (weights.shares[SOIL] + weights.shares[GRASS] + 1e-4);
        let plain = mix(turf, soil_colour, soil);
        var pitted = 0.0;
        if canopy.shelter * weights.shares[ROCK] > 0.0 {
            pitted = crumbs(seen.from_eye_m, pixel_m) * 1.5;
        }
        littered = forest_floor(dusty, plain, dot(normal, seen.up), canopy.shelter, weights, pattern.clumps, pitted);
    }
    let wet = washed(seen, pattern);
    let albedo = min(littered * (1.0 - WASH_DARKENING * wet), vec3f(GREATEST_ALBEDO));
    let roughness = mix(blend.roughness, min(blend.roughness, WET_ROUGHNESS), wet * weights.shares[ROCK]);
    let around = mix(mix(albedo, soil_colour, 0.4), frame.materials[SNOW].dry_colour, SNOW_AROUND * weights.wintry);
    return MaterialSample(albedo, normal, roughness, around, snow_glare(blended.snow, albedo), weights.wintry, canopy, sward, clutter, weights.shares);
}
