// The light that leaves and bark send to the eye, one by one or as a whole canopy.

#import frame/foliage.wgsl
#import lighting/daylight.wgsl

// What a leaf lets through, against what it reflects. It comes out yellower.
const LEAF_TRANSMISSION = vec3f(0.9, 0.85, 0.35);
// A pixel holds leaves that face many ways, so sunlight wraps this far past their mean normal.
const LEAF_WRAP = 0.35;
// The share of the sun that reaches shaded leaves by way of others.
const LEAF_SCATTER = vec3f(0.12, 0.125, 0.07);
const LEAF_ROUGHNESS = 0.36;
// A leaf's wax mirrors this share of the sky, untinted.
const LEAF_GLOSS = 0.012;
// Scattered light is stronger by this share on the sun's side, and on leaves that are seen from under them.
const SCATTER_SUNWARD = 0.7;
const SCATTER_UNDERSIDE = 1.6;
// The sky is brighter by this share on the sun's side.
const SKY_SUNWARD = 0.2;
// An eye that has wholly adapted discounts this share of the blue of shade.
const ADAPTATION_GREYS = 0.65;
// The light of the ground under a plant, as an albedo.
const UNDERFOOT = vec3f(0.13, 0.13, 0.075);

// Of the leaves that show in a canopy: the share that is sunlit with the sun across the view, the more
// with it behind the eye, where they hide their own shadows, and with it ahead, where it shines through them;
// and their mean openness. They are fitted to pictures of the trees themselves.
const CANOPY_SUNLIT = 0.32;
const CANOPY_HOTSPOT = 0.48;
const CANOPY_BACKLIT = 0.3;
const CANOPY_OPENNESS = 0.4;
// A grazing view shows only the crowns' tops, which are brighter by this much against the sun and with it.
const CANOPY_TOPS = vec2f(1.9, 0.3);

// The same for the blades that show in a meadow: their openness, their brightness against the ground's, and the share
// of them that is sunlit with the sun ahead and behind the eye.
const SWARD_OPENNESS = 0.7;
const SWARD_GAIN = 1.1;
const SWARD_SUNLIT = vec2f(0.45, 1.08);
// A sun on the horizon reaches this much of those.
const SWARD_LOW_SUN = 0.42;
// They hide all the ground from a grazing view, and only this share of it over this range of the view's cosine.
const SWARD_FROM_ABOVE = 0.24;
const SWARD_OPENS_COSINE = vec2f(0.15, 0.9);
// The thatch between them is this bright against open turf, under a low sun and a high one.
// That wears off over this range of doublings of the blades' reach, too slowly to make a ring.
const SWARD_FLOOR = vec2f(0.25, 0.5);
const SWARD_FLOOR_DOUBLINGS = vec2f(0.0, 5.0);

// In the shadow of a hill, leaves and the ground have this much less sunlight to pass around.
const BEHIND_LAND_LOSS = 0.7;

const FLOOR_OPENNESS = 0.7;
// Much of the sky's light comes there by way of leaves, which take its blue.
const FLOOR_SKY_TINT = vec3f(1.08, 1.02, 0.72);

// An eye in a forest opens up to its shade by these factors besides the exposure, under a low sun and a high one.
const FOREST_ADAPTATION = vec2f(4.4, 2.0);
// At its edge the exposure has not opened, and they are this many times as great.
const EDGE_ADAPTATION = 1.5;

// `cloud` is the share of the sun that clouds hide.
fn forest_adaptation(sun_rise: f32, cloud: f32) -> f32 {
    return mix(FOREST_ADAPTATION.x, FOREST_ADAPTATION.y, high_sun(sun_rise)) * (1.0 - mix(0.2, 0.5, high_sun(sun_rise)) * cloud) * mix(EDGE_ADAPTATION, 1.0, max(frame.plants.under_crowns, cloud));
}

// On a forest's floor, but for the sun itself.
fn forest_light(light: Daylight) -> vec3f {
    return FLOOR_OPENNESS * FLOOR_SKY_TINT * light.sky + LEAF_SCATTER * light.sun_around * sqrt(saturate(light.sun_rise + 0.05) * FLOOR_OPENNESS);
}

// `sunlit` is the share of the sun that reaches the plant's surface.
fn lit_plant(plant: PlantSample, normal: vec3f, up: vec3f, ray: vec3f, light: Daylight, sunlit: f32, shade_gain: f32) -> vec3f {
    let is_leaf = f32(plant.stuff == LEAF);
    let facing = dot(normal, frame.sun);
    let wrap = mix(0.05, LEAF_WRAP, is_leaf);
    let reflected = saturate((facing + wrap) / (1.0 + wrap)) * (1.0 - 0.3 * wrap);
    let against = 0.5 + 0.5 * dot(ray, frame.sun);
    let through = is_leaf * LEAF_TRANSMISSION * (0.1 + 0.7 * against * against * against);
    let level = dot(normal, up);
    let below = UNDERFOOT * (light.sun_around * saturate(light.sun_rise) + light.sky) * (0.5 - 0.5 * level);
    let scattered = LEAF_SCATTER * light.sun_around * sqrt(saturate(light.sun_rise + 0.05)) * (0.08 + 1.25 * plant.openness)
        * (1.0 + SCATTER_SUNWARD * facing + SCATTER_UNDERSIDE * is_leaf * LEAF_TRANSMISSION * sqrt(saturate(dot(ray, up))));
    let sky = greyed(light.sky, ADAPTATION_GREYS * saturate(1.0 - 1.0 / shade_gain) * (1.0 - plant.shelter)) * (0.58 + 0.42 * level + SKY_SUNWARD * (facing - level * light.sun_rise));
    let ambient = (sky * (1.0 + 0.4 * is_leaf * LEAF_TRANSMISSION) + below) * pow(plant.openness, 0.9) * 1.15 + scattered;
    let sheen = 0.5 * is_leaf * sun_reflection(normal, ray, LEAF_ROUGHNESS, 0.03);
    return plant.albedo / PI * (light.sun * sunlit * (reflected + through) * mix(1.0, 0.45 + 0.7 * plant.openness, is_leaf) + shade_gain * ambient)
        + is_leaf * LEAF_GLOSS / PI * shade_gain * ambient + light.sun * sunlit * min(sheen, 0.012) * plant.openness;
}

fn sward_share(view_cosine: f32) -> f32 {
    return mix(1.0, SWARD_FROM_ABOVE, fade_in(SWARD_OPENS_COSINE, view_cosine));
}

fn sward_floor(distance_m: f32, sun_rise: f32) -> f32 {
    return mix(mix(SWARD_FLOOR.x, SWARD_FLOOR.y, high_sun(sun_rise)), 1.0, fade_in(SWARD_FLOOR_DOUBLINGS, log2(distance_m / max(frame.plants.blades_m, 1e-3))));
}

// Blades stand up into a low sun and let it through, where bare ground would be dark or would glint.
fn lit_sward(blades: PlantSample, normal: vec3f, up: vec3f, ray: vec3f, light: Daylight, sunlit: f32, shade_gain: f32) -> vec3f {
    let unshaded = mix(SWARD_SUNLIT.x, SWARD_SUNLIT.y, sqrt(saturate(0.5 - 0.5 * dot(ray, frame.sun)))) * mix(SWARD_LOW_SUN, 1.0, saturate(2.0 * light.sun_rise));
    return SWARD_GAIN * lit_plant(blades, normal, up, ray, light, sunlit * unshaded, shade_gain);
}

// `normal` is its own, `view_cosine` that of the ground, and `sunlit` the share of the sun that the terrain and the clouds let by.
fn lit_canopy(albedo: vec3f, normal: vec3f, ray: vec3f, view_cosine: f32, light: Daylight, sunlit: f32, shade_gain: f32) -> vec3f {
    let behind = 0.5 - 0.5 * dot(ray, frame.sun);
    // Crowns stand up into a low sun, so they lose less by its angle than the ground does.
    let struck = pow(saturate(dot(normal, frame.sun)), 0.7);
    let direct = sunlit * struck * (CANOPY_SUNLIT + CANOPY_HOTSPOT * behind * behind * behind + CANOPY_BACKLIT * (1.0 - behind) * (1.0 - behind));
    let scattered = LEAF_SCATTER * sqrt(saturate(light.sun_rise + 0.05) * CANOPY_OPENNESS) * (0.3 + 0.7 * sunlit);
    let grazing = 1.0 - clamp(view_cosine, 0.18, 1.0);
    let tops = 1.0 + grazing * grazing * mix(CANOPY_TOPS.y, mix(CANOPY_TOPS.x, CANOPY_TOPS.y, behind), 0.3 + 0.7 * sunlit);
    return tops * (albedo * light.sun * direct + shade_gain * (albedo + LEAF_GLOSS) * (light.sun * scattered + light.sky * CANOPY_OPENNESS * (1.0 + 0.4 * LEAF_TRANSMISSION))) / PI;
}
