// Lights the terrain, and fills the rest of the picture with what lies behind the air.

#import lighting/leaves.wgsl
#import lighting/light_target.wgsl
#import lighting/space.wgsl
#import lighting/sun_visibility.wgsl
#import materials/buried_cracks.wgsl
#import materials/material.wgsl
#import materials/sward.wgsl

var occlusion: texture_2d<f32>;

// One plain colour, so that nothing hides the shape.
override CLAY = false;
override OCCLUSION = true;
// Whether any prop has colours of its own, as plants and a user's boulders do.
override COLOURED_PROPS = false;

// The sky is brightest around the sun, so bumps keep their form in the shade: by this share for each unit of their slope toward it.
const SHADE_RELIEF = 1.55;
// Light spreads inside snow, which takes this share from that.
const SNOW_SOFTENS = 0.15;
// It lights this far past the edge of the sun's reach, by the cosine. Its grains take this share of its sheen.
const SNOW_WRAP = 0.1;
const SNOW_DULLS = 0.75;

// A plant knows how its own leaves shade it, so it takes only this much of the occlusion on screen; but more in a forest, where nothing else gives it form.
const PLANT_OCCLUSION = 0.85;
// The picture shows only the near side of what stands on the ground, so near the eye that hides the sky this many times over, up to this share.
const CONTACT_OCCLUSION = 2.8;
const DEEPEST_CONTACT = 0.66;
// Green ground is dark, so its shade is brightened by this share, as an eye would adapt to it.
const SHADE_ADAPTATION = 0.8;
// The shade of rock among snow is brightened too, which would otherwise be black against it.
const WINTRY_ADAPTATION = 1.5;
// In a hill's shadow under a low sun it adapts by this much more: to far ground, and to what is near.
const DUSK_ADAPTATION = vec2f(2.4, 4.6);
const DUSK_ADAPTED_M = vec2f(150.0, 900.0);
// And by this share of that to any near shade.
const DUSK_IN_ANY_SHADE = 0.6;

// Over this range of distance, any shadow on open ground counts as a hill's. Otherwise that would have a dark rim, as deep as a tree is tall.
const HILL_SHADOWS_M = vec2f(80.0, 350.0);

// The sun grazes ground that gets less than this share of what level ground does.
const GRAZING_SHARE = 0.9;

// A forest's shade is brightened near the eye, and this many times as far for an eye that is in it.
const FOREST_ADAPTED_FARTHER = 3.0;
const FOREST_ADAPTED_M = vec2f(25.0, 160.0);
// A far forest takes this share of what brightens the shade around it, and this much more under clouds at a low sun. Otherwise it would be a black hole.
const FAR_FOREST_ADAPTS = 0.8;
const OVERCAST_ON_FORESTS = 0.6;
// Skylight comes down in pools under the gaps in its roof: as this octave of the macro variation, by this many stops.
const GAP_OCTAVE = 3u;
const GAP_STOPS = 0.42;
// What faces a gap gets more of it, by this much of that.
const GAP_SIDELIGHT = 1.9;

// The share of the sky that nearby terrain hides (x), and the same weighted by its sunlight (y).
fn occlusion_at(pixel: vec2u, seen: GBufferSample) -> vec2f {
    let tolerance_m = 4.0 * seen.distance_m / (frame.focal_px * max(abs(dot(seen.normal, seen.ray)), 0.1));
    var sum = vec3f();
    for (var tap = 0; tap < 9; tap++) {
        let other = inside(vec2i(pixel) + vec2i(tap % 3, tap / 3) - 1);
        let weight = saturate(2.0 - abs(distance_at_m(other) - seen.distance_m) / tolerance_m);
        sum += weight * vec3f(textureLoad(occlusion, other, 0).xy, 1.0);
    }
    return sum.xy / sum.z;
}

// What brightens the shade, in place of an eye's adapting to it.
struct Adaptation {
    in_open: f32,
    in_forest: f32,
    // For a plant in the open, and for a far forest.
    of_plants: f32,
    of_crowns: f32,
}

fn adaptation_at(seen: GBufferSample, visibility: SunVisibility, sun_rise: f32, snow: f32, wintry: f32) -> Adaptation {
    let is_low_sun = 1.0 - high_sun(sun_rise);
    let is_near = fade_out(FOREST_ADAPTED_M * frame.cliff_scale, seen.distance_m);
    let is_within = fade_out(FOREST_ADAPTED_M * frame.cliff_scale * mix(1.0, FOREST_ADAPTED_FARTHER, frame.plants.under_crowns), seen.distance_m);
    var in_forest = forest_adaptation(sun_rise, visibility.cloud);
    if PLANTS && is_within > 0.0 {
        let gap = macro_octave(seen.from_eye_m - 0.7 * seen.up * seen.altitude_m, GAP_OCTAVE);
        let toward = along_ground(gap.xyz, seen.up) + 1.5 * along_ground(frame.sun, seen.up);
        in_forest *= exp2(GAP_STOPS * (clamp(gap.w, -1.6, 1.6) + GAP_SIDELIGHT * dot(seen.normal, toward) * inverseSqrt(dot(toward, toward) + 0.5)));
    }
    let is_around = fade_out(DUSK_ADAPTED_M * frame.cliff_scale, seen.distance_m);
    let is_dusk = max(visibility.behind_land, DUSK_IN_ANY_SHADE * is_near * is_low_sun);
    let opened = SHADE_ADAPTATION * (1.0 - seen.mask) + WINTRY_ADAPTATION * wintry + mix(DUSK_ADAPTATION.x, DUSK_ADAPTATION.y, is_around) * is_low_sun * is_dusk;
    let in_open = 1.0 + f32(PLANTS) * opened * (1.0 - visibility.sun) * (1.0 - visibility.cloud * (1.0 - 0.6 * is_low_sun)) * (1.0 - snow * (0.85 + 0.1 * is_low_sun));
    let of_plants = mix(1.0, in_open, is_dusk);
    let of_crowns = mix(1.0, of_plants, FAR_FOREST_ADAPTS) + is_low_sun * visibility.cloud * OVERCAST_ON_FORESTS;
    return Adaptation(in_open, mix(of_crowns, in_forest, is_within), max(of_plants, of_crowns * (1.0 - is_near)), of_crowns);
}

fn daylight_on(seen: GBufferSample, visibility: SunVisibility) -> Daylight {
    var light = daylight_at(seen.altitude_m, seen.up, visibility.cloud);
    light.sun_around *= 1.0 - f32(PLANTS) * BEHIND_LAND_LOSS * visibility.behind_land;
    return light;
}

// `hidden` is as `occlusion_at` gives it.
fn lit_prop(own: PlantSample, seen: GBufferSample, visibility: SunVisibility, hidden: vec2f) -> vec3f {
    let light = daylight_on(seen, visibility);
    let adapted = adaptation_at(seen, visibility, light.sun_rise, 0.0, 0.0);
    let plant = PlantSample(own.stuff, own.albedo, own.openness * (1.0 - PLANT_OCCLUSION * hidden.x) * (1.0 - 0.5 * own.shelter * hidden.x), own.shelter);
    return lit_plant(plant, seen.normal, seen.up, seen.ray, light, visibility.sun, mix(adapted.of_plants, adapted.in_forest, plant.shelter));
}

fn lit_terrain(seen: GBufferSample, visibility: SunVisibility, on_screen: vec2f) -> vec3f {
    var material = MaterialSample(vec3f(0.3, 0.27, 0.24), seen.normal, 1.0, vec3f(0.3, 0.27, 0.24), 0.0, 0.0, Canopy(), 0.0, Clutter(), array<f32, MATERIALS>());
    if !CLAY {
        material = ground_material(seen, visibility.overhead);
    }
    let is_soil_near = f32(PLANTS) * (1.0 - seen.mask) * fade_out(FOREST_ADAPTED_M * frame.cliff_scale, seen.distance_m);
    let hidden = vec2f(mix(mix(on_screen.x, DEEPEST_CONTACT * (1.0 - pow(1.0 - 0.999 * on_screen.x, CONTACT_OCCLUSION)), is_soil_near), 1.0, 0.5 * material.clutter.shade), on_screen.y);
    let sunlit = visibility.sun * (1.0 - material.canopy.shadow) * (1.0 - material.clutter.shadow);
    let light = daylight_on(seen, visibility);
    let sun_rise = light.sun_rise;
    let sun = light.sun;
    // A bump cannot catch a sun that the surface under it has turned from.
    let direct = sun * sunlit * saturate(dot(seen.normal, frame.sun) * 8.0 + 0.2);

    let level = dot(material.normal, seen.up);
    let above = light.sky;
    let beside = sky_from_beside(seen.altitude_m, seen.up, material.normal) + 0.5 * light.overcast;
    let sky = select(beside * (1.0 + level), mix(beside, above, level), level > 0.0);
    let ground = material.surroundings * (0.8 * light.sun_around * saturate(sun_rise) + above);
    // Ground that the sun only grazes is as good as in shade, and would otherwise be darker than the shade beside it.
    var shaded = visibility;
    let is_struck = saturate(dot(seen.normal, frame.sun) / max(GRAZING_SHARE * sun_rise, 0.02));
    shaded.sun *= is_struck;
    let is_far_and_open = fade_in(HILL_SHADOWS_M * frame.cliff_scale, seen.distance_m) * saturate(1.0 - 12.0 * material.canopy.shelter);
    shaded.behind_land = max(max(shaded.behind_land, 1.0 - is_struck), is_far_and_open * saturate(1.0 - visibility.sun / (1.001 - visibility.cloud)));
    let adapted = adaptation_at(seen, shaded, sun_rise, material.snow, material.wintry);
    // Some of the country around always stands higher, and is all that lights an airless shadow.
    let moulded = clamp(1.0 + SHADE_RELIEF * (1.0 - SNOW_SOFTENS * material.snow) * dot(material.normal - seen.normal, along_ground(frame.sun, seen.up) + 0.5 * seen.up), 0.4, 1.6);
    let ambient = moulded * mix(adapted.in_open * greyed(sky + ground * (0.6 - 0.4 * level), ADAPTATION_GREYS * (1.0 - 1.0 / adapted.in_open)), adapted.in_forest * forest_light(light), material.canopy.shelter);
    // What hides that light sends some of its own.
    let nearby = material.surroundings * (sun * hidden.y + 0.6 * (ambient + ground) * hidden.x);
    let irradiance = direct * saturate(mix(dot(material.normal, frame.sun), 0.6 * dot(seen.normal, frame.sun) + 0.4, SNOW_WRAP * material.snow)) + ambient * (1.0 - hidden.x) * (1.0 - hidden.x) + nearby;
    let sheen = sun_reflection(material.normal, seen.ray, material.roughness * material.roughness, 0.03);
    let stopped_down = max(material.snow, material.wintry) * snow_stops(sun_rise, visibility.sun, visibility.cloud, seen.distance_m);
    var radiance = material.albedo / PI * irradiance * exp2(-stopped_down) + direct * sheen * (1.0 - material.sward) * (1.0 - SNOW_DULLS * material.snow);
    if PLANTS {
        let blades = PlantSample(LEAF, material.albedo * sward_grain(seen.from_eye_m, seen.distance_m), SWARD_OPENNESS * (1.0 - PLANT_OCCLUSION * hidden.x), 0.0);
        radiance *= mix(1.0, sward_floor(seen.distance_m, sun_rise), material.sward);
        radiance = mix(radiance, lit_sward(blades, normalize(material.normal + seen.normal), seen.up, seen.ray, light, sunlit, adapted.of_plants), material.sward * sward_share(-dot(seen.ray, seen.normal)));
        radiance = mix(radiance, lit_canopy(material.canopy.albedo, material.canopy.normal, seen.ray, -dot(seen.ray, seen.normal), light, visibility.sun, adapted.of_crowns), material.canopy.share);
    }
    return radiance;
}

fn lit_surface(pixel: vec2u, seen: GBufferSample) -> vec3f {
    let visibility = sun_visibility_at(pixel);
    var hidden = vec2f();
    if OCCLUSION {
        hidden = occlusion_at(pixel, seen);
    }
    if COLOURED_PROPS {
        let plant = unpack_plant(textureLoad(gbuffer_attributes, pixel, 0));
        if plant.stuff != 0u {
            return lit_prop(plant, seen, visibility, hidden);
        }
    }
    var ground = seen;
    if TEXTURES && !CLAY {
        ground = with_cracks_buried(seen, pixel);
    }
    return lit_terrain(ground, visibility, hidden);
}

@compute @workgroup_size(8, 8)
fn shade(@builtin(global_invocation_id) thread: vec3u) {
    if any(thread.xy >= frame.size) {
        return;
    }
    let seen = gbuffer_at(thread.xy);
    if seen.found {
        store_light(thread.xy, lit_surface(thread.xy, seen) * frame.exposure);
    } else {
        store_light(thread.xy, space(seen.ray));
    }
}
