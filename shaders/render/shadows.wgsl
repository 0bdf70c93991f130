// How much of the sun each pixel gets, and whether there is rock over it.

#import clouds/field.wgsl
#import frame/foliage.wgsl
#import lighting/contact_shadows.wgsl
#import lighting/shadow_texels.wgsl

var sun_visibility: texture_storage_2d<rgba8unorm, write>;

override CLOUDS = false;

// No tree shades a point that is this high, and a map for this many times that distance holds it.
const TREE_TOPS_M = 30.0;
const TREE_TOPS_MARGIN = 3.0;
// A leaf is most often shaded by others, which let some light through.
const LEAF_CONTACT = 0.65;

// The maps hold a coarser mesh than the picture, so the point is lifted off its own surface.
fn unblocked_surface(map: ShadowMap, from_eye_m: vec3f, normal: vec3f, lift: f32, softness: f32) -> f32 {
    let facing = normalize(map.from_planet * normal);
    let at = map.eye + map.from_planet * from_eye_m + facing * lift;
    return unblocked(map, at + vec3f(0.0, 0.0, lift), -facing.xy / max(facing.z, 0.35), softness);
}

// A map holds only the casters near it. Those farther toward the sun come from every third coarser
// map, whose wider texels blur them about as much as the sun's disc would.
fn sunlight_share(level: u32, from_eye_m: vec3f, normal: vec3f) -> f32 {
    var share = unblocked_surface(frame.shadow_maps[level], from_eye_m, normal, 1.1, 1.5);
    let last = frame.sun_maps.count - 1u;
    for (var finer = level; finer < last && share > 0.0; finer += 3u) {
        let map = frame.shadow_maps[min(finer + 3u, last)];
        let covered_m = frame.sun_maps.range_m * exp2(f32(finer)) * (CASTER_REACH - 2.0);
        share = min(share, unblocked(map, map.eye + map.from_planet * (from_eye_m + frame.sun * covered_m), vec2f(), 8.0));
    }
    return share;
}

@compute @workgroup_size(8, 8)
fn shadows(@builtin(global_invocation_id) thread: vec3u) {
    if any(thread.xy >= frame.size) {
        return;
    }
    let seen = gbuffer_at(thread.xy);
    let distance_m = nearest_m(seen);
    let from_eye_m = seen.ray * distance_m;
    // Leaves are lit from both sides, and lie in no plane.
    let stuff = unpack_plant(textureLoad(gbuffer_attributes, thread.xy, 0)).stuff;
    let normal = select(select(seen.normal, frame.sun, stuff == LEAF), vertical_at(from_eye_m).up, seen.water_m < seen.distance_m);

    var sun = 1.0;
    var pick = pick_map(frame.sun_maps, distance_m);
    for (var step = 0u; step <= u32(pick.y > 0.0) && u32(pick.x) + step < frame.sun_maps.count; step++) {
        sun -= select(1.0 - pick.y, pick.y, step == 1u) * (1.0 - sunlight_share(u32(pick.x) + step, from_eye_m, normal));
    }

    if sun > 0.0 && frame.plants.reach_m.x > 0.0 && frame.sun_maps.count > 0u && seen.distance_m < seen.water_m {
        sun *= 1.0 - contact_shadow(thread.xy, seen) * select(1.0, LEAF_CONTACT, stuff == LEAF);
    }

    var behind_land = 0.0;
    let tops_m = TREE_TOPS_M * frame.cliff_scale;
    pick = pick_map(frame.sun_maps, distance_m + TREE_TOPS_MARGIN * tops_m);
    for (var step = 0u; step < u32(sun < 0.02 && frame.plants.reach_m.x > 0.0 && u32(pick.x) < frame.sun_maps.count); step++) {
        let map = frame.shadow_maps[u32(pick.x)];
        behind_land = 1.0 - unblocked(map, map.eye + map.from_planet * (from_eye_m + seen.up * tops_m), vec2f(), tops_m * length(map.from_planet[0]));
    }

    // A plant counts as covered, which is how the occlusion pass tells it from the ground.
    var open = f32(stuff == 0u);
    pick = pick_map(frame.overhead_maps, distance_m);
    for (var step = 0u; step <= u32(pick.y > 0.0) && u32(pick.x) + step < frame.overhead_maps.count && stuff == 0u; step++) {
        let map = frame.shadow_maps[SUN_MAPS + u32(pick.x) + step];
        open -= select(1.0 - pick.y, pick.y, step == 1u) * (1.0 - unblocked_surface(map, from_eye_m, normal, 0.6, 2.0));
    }
    var cloud = 0.0;
    if CLOUDS {
        if distance_m < NO_TERRAIN_M {
            cloud = clouded(from_eye_m, frame.sun, distance_m / frame.focal_px);
        }
    }
    sun *= 1.0 - cloud;
    let shared_z = sun * saturate(dot(normal, frame.sun)) - BEHIND_LAND_RANGE * behind_land;
    textureStore(sun_visibility, thread.xy, vec4f(sun, open, (shared_z + BEHIND_LAND_RANGE) / (1.0 + BEHIND_LAND_RANGE), cloud));
}
