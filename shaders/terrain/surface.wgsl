// The surface: the only definition of where terrain is. Chunks, patches and queries all run this.

#import common/attributes.wgsl
#import common/flow.wgsl
#import displacement/outcrops.wgsl
#import edits/edited.wgsl
#import landforms/stones.wgsl
#import techniques/separate_axis.wgsl
#import techniques/surface_aligned.wgsl
#import techniques/trained_model.wgsl
#import techniques/vector.wgsl
#import techniques/vertical.wgsl
#import terrain/ground.wgsl
#import user/api.wgsl

override TECHNIQUE = SURFACE_ALIGNED;
override DISPLACED = true;
override HAS_RIVERS = false;

// Nothing loose lies on a wall, by its rise over run, or where displacement would carry it through the ground.
const STONES_ROLL_OFF_SLOPE = vec2f(0.75, 1.15);
const STONES_GIVE_WAY_MASK = vec2f(0.0, 0.08);
// Nor where the rock of a low wall could reach it, which shows in the angle between its guide and the ground.
const STONES_CLEAR_OF_LOW_WALLS = vec2f(0.08, 0.3);
// Land that drains has hummocks, but not where they would hold puddles.
const HUMMOCKS_OVER_WATER_M = vec2f(0.2, 0.8);
// Ground that an edit raises by this much is no longer kept green by a stream.
const RAISED_FROM_WATER_M = vec2f(1.0, 6.0);

// Water that is more nearly level is still. The lattice rounds its heights by about half of this.
const LEAST_RIVER_SLOPE = 6e-5;

struct SurfacePoint {
    position: Fixed3,
    mask: f32,
    attributes: Attributes,
    water: Water,
    // 0 on protected ground.
    free: f32,
    // The altitude of its base.
    ground_m: f32,
}

fn displace_at_scale(site: Site) -> Displacement {
    if TECHNIQUE == VERTICAL {
        return vertical(site);
    } else if TECHNIQUE == SEPARATE_AXIS {
        return separate_axis(site);
    } else {
        return vector(site);
    }
}

fn displace(base: Site, scales: Scales) -> Displacement {
    if TECHNIQUE == SURFACE_ALIGNED {
        return surface_aligned(base, scales);
    } else {
        // Each scale goes on from where the last has left the point.
        var sum = Displacement();
        for (var scale = 0u; scale < planet.wall_scales; scale++) {
            var site = at_scale(base, scales, scale);
            site.moved_m = sum.offset_m;
            if EDITED {
                site.mask *= base.boost;
                site.share *= base.boost;
            }
            if site.mask > 0.0 {
                let own = displace_at_scale(site);
                sum = Displacement(own.offset_m, add_rock(sum.rock, own.rock, site.mask / base.mask));
            }
        }
        return sum;
    }
}

fn water_on_ground(job: Job, vertex: u32, sphere: Fixed3) -> LatticeWater {
    if !HAS_RIVERS {
        return LatticeWater(DRY, vec3f());
    }
    if job.ground_windows == NO_WINDOWS {
        return LatticeWater(unpack_stream(nodes[job.own_nodes + vertex].water_depth_m, nodes[job.own_nodes + vertex].stream), vec3f());
    }
    return lattice_water(job.ground_windows, sphere);
}

// The site over a point of the sphere, as yet with no altitude.
fn site_over(job: Job, sphere: Fixed3, up: vec3f, ground_slope: f32, footprint_m: f32) -> Site {
    var site = Site();
    site.sphere = sphere;
    site.up = up;
    site.normal = up;
    site.footprint_m = footprint_m;
    site.guide_windows = job.guide_windows;
    site.ground_windows = job.ground_windows;
    site.slope = ground_slope;
    return site;
}

// A tall wall's mask opens within a few metres, so its rock can reach over a stone that has no mask of its own.
// With one scale alone, as in scenes of version 1, the stones are part of the ground that they saved.
fn mask_uphill(base: Site) -> f32 {
    if base.mask >= STONES_GIVE_WAY_MASK.y || base.ground_windows == NO_WINDOWS || planet.wall_scales == 1u {
        return 0.0;
    }
    let downhill = along_ground(base.normal, base.up);
    // Less far on nearly level ground, where uphill could be any way.
    let offset_m = -downhill / max(length(downhill), 0.1) * guide_cell_m(1u);
    return slope_mask(guide_at(base, 0u, offset_m).normal, base.up);
}

// The landforms' attributes, under the rock of a wall and under a stone.
fn surface_attributes(ground: vec4f, rock: Rock, mask: f32, on_stone: f32) -> vec4f {
    // A stone is as convex as ground gets, which bares it.
    let convexity = mix(mix(ground.y, 0.55 + 0.4 * rock.convexity, mask), 1.0, on_stone);
    // No debris lies on a wall, so there its place holds the runoff, which leaves rubble on the ledges too.
    return vec4f(ground.x, convexity, max(ground.z * (1.0 - on_stone), rock.lip.x * mask * mask), 0.5 + 0.4 * rock.tone * mask);
}

// Raised ground comes out of a river or a lake. Lowered ground deepens one, but draws no water onto dry land.
fn water_after_rise(water: Water, rise_m: f32) -> Water {
    let depth_m = water.depth_m - max(rise_m, 0.0) - min(rise_m, 0.0) * saturate(water.depth_m);
    return Water(max(depth_m, min(water.depth_m, DRY.depth_m)), water.aside_m, water.half_width_m * saturate(1.0 - abs(rise_m)), water.area_log2);
}

// `edited` and `rise_m`, which is what edits have added to the ground, count only if `EDITED`.
fn surface_point(job: Job, vertex: u32, sphere: Fixed3, footprint_m: f32, edited: Edited, rise_m: f32) -> SurfacePoint {
    let up = exact_up(sphere);
    var ground = ground_height(job, vertex, sphere, footprint_m, true);
    if EDITED {
        let moisture = mix(ground.attributes.x, ground.climate_moisture, fade_in(RAISED_FROM_WATER_M, rise_m));
        ground.attributes = vec4f(moisture, edited.convexity_and_debris, ground.attributes.w);
        ground.node_m = edited.datum_m;
        ground.rest_m = edited.height_m;
    }
    let ground_slope = length(along_ground(ground.gradient, fixed_to_f32(up)));
    var base = site_over(job, sphere, fixed_to_f32(up), ground_slope, footprint_m);

    let ground_normal = normalize(base.up - along_ground(ground.gradient, base.up));
    var scales = no_scales(ground_normal);
    var by_tall_wall = 0.0;
    if DISPLACED {
        if job.guide_windows != NO_WINDOWS {
            scales = scales_at(base, ground_normal);
            base.normal = scales.normals[0];
            base.mask = dot(scales.relief, vec3f(1.0));
            base.bay = scales.bay;
            by_tall_wall = mask_uphill(base);
        }
    }

    let unpainted = unprotected(sphere).x;
    var free = unpainted;
    var detail = free * mix(1.0, planet.detail, ground.attributes.w);
    if EDITED {
        free *= min(edited.strength, 1.0) * edited.clear_of_roads;
        detail *= edited.detail;
        base.rocks = edited.rocks;
        base.boost = max(edited.strength, 1.0);
    }
    let by_low_wall = distance(scales.normals[1], ground_normal);
    var clear = fade_out(STONES_GIVE_WAY_MASK, base.mask) * fade_out(STONES_CLEAR_OF_LOW_WALLS, by_low_wall) * (1.0 - by_tall_wall);
    var model = ModelSample();
    if MODEL_CHANNELS > 0u {
        model = model_at(job, base, rise_m);
        // Its vectors start from the very ground that it was given.
        clear = mix(clear, 1.0, model.share * f32(MODEL_CHANNELS == 3u));
    }
    let loose = fade_out(STONES_ROLL_OFF_SLOPE, ground_slope) * clear;
    let stone = stones(sphere, base.up, ground.attributes.z, footprint_m, select(loose * min(detail, 1.0), 0.0, job.ground_windows == NO_WINDOWS));
    var bumps_m = detail * bump_height_m(sphere, footprint_m);
    let flooded = water_on_ground(job, vertex, sphere);
    var water = flooded.water;
    if EDITED {
        water = water_after_rise(water, rise_m);
    }
    if HAS_RIVERS {
        bumps_m += detail * loose * fade_in(HUMMOCKS_OVER_WATER_M, -water.depth_m) * hummocks_m(sphere, footprint_m, ground.attributes.x);
        bumps_m += outcrops_m(base, ground.attributes, min(detail, 1.0) * clear * fade_in(HUMMOCKS_OVER_WATER_M, -water.depth_m));
    }
    // In fixed point, since an f32 altitude steps by half a millimetre on a mountain.
    base.altitude = fixed_offset(fixed_splat(ground.node_m), vec3f(ground.rest_m + bumps_m + stone.x));
    base.rise = fixed_mul(up, base.altitude);
    base.rock = ground.rock;
    base.over_water_m = -water.depth_m;

    var displaced = Displacement();
    if DISPLACED {
        if base.mask > 0.0 {
            displaced = displace(base, scales);
        }
    }
    if MODEL_CHANNELS > 0u {
        if model.share > 0.0 {
            displaced = with_model(displaced, model, base, scales);
        }
    }
    var offset_m = displaced.offset_m;
    if DISPLACED && job.guide_windows != NO_WINDOWS {
        offset_m = free * checked_user_displacement_m(base, with_placed_maps(base, offset_m, TECHNIQUE));
    }
    let mask = base.mask * free;
    let position = fixed_offset(fixed_add(sphere, base.rise), offset_m);
    if HAS_RIVERS {
        water.depth_m -= bumps_m + stone.x + dot(offset_m, base.up);
    }
    var attributes = Attributes(surface_attributes(ground.attributes, displaced.rock, mask, stone.y), ground.rock);
    if HAS_RIVERS {
        // Water runs down its own surface, whose slope is that of the bed and of the depth together.
        let downstream = -(ground.gradient + flooded.gradient) * compass(base.up);
        let heading = select(0.0, pack_heading(downstream), length(downstream) > LEAST_RIVER_SLOPE);
        attributes.ground.w = select(attributes.ground.w, heading, holds_flow(water.depth_m));
    }
    return SurfacePoint(position, mask, attributes, water, unpainted, ground.node_m + ground.rest_m);
}
