// The guides: the base surface, smoothed for each size of wall. They give displacement its normal and its mask.
//
// The largest walls' has a lattice of its own. The others are the ground's lattice, with any file that is finer still blurred to suit.

#import overlays/elevation.wgsl
#import planet/site.wgsl

// A file that is read at this many of a guide's cells is about as smooth as a lattice of them.
const GUIDE_BLUR_CELLS = 1.4;

struct Guide {
    // The height is their sum, as in `Spline`.
    height_m: vec2f,
    normal: vec3f,
}

fn guide_cell_m(scale: u32) -> f32 {
    return ldexp(1.0, planet.ground_cell_log2 + SCALE_RATIO_LOG2) / f32(shrinking(scale));
}

fn guide_at(base: Site, scale: u32, offset_m: vec3f) -> Guide {
    let sideways_m = along_ground(offset_m, base.up);
    // The lattices are cached only so far around the chunk.
    let reach_m = select(GROUND_REACH_CELLS * guide_cell_m(1u), planet.guide_reach_m, scale == 0u);
    let point = fixed_offset(base.sphere, sideways_m * min(1.0, reach_m / max(length(sideways_m), 1e-9)));
    let spline = lattice_spline(select(base.ground_windows, base.guide_windows, scale == 0u), point, Heights(!ROUGH_FILES, true));
    var height_m = vec2f(spline.node_m, spline.rest_m);
    var gradient = spline.gradient;
    if ROUGH_FILES {
        if scale > 0u {
            let fine = fine_files(point, GUIDE_BLUR_CELLS * guide_cell_m(scale));
            height_m = vec2f(fine.base_m, fine.rest_m + height_m.x + height_m.y);
            gradient += fine.gradient;
        }
    }
    return Guide(height_m, normalize(base.up - along_ground(gradient, base.up)));
}

// Of three values of dot(normal, up), which is 1 on flats and 0 on walls.
fn slope_masks(levels: vec3f) -> vec3f {
    let t = saturate((planet.mask_start_cos - levels) * planet.mask_per_cos);
    return t * t * (3.0 - 2.0 * t);
}

fn slope_mask(normal: vec3f, up: vec3f) -> f32 {
    return slope_masks(vec3f(dot(normal, up))).x;
}

// Level, and out of the rock.
fn outward(normal: vec3f, up: vec3f) -> vec3f {
    let level = along_ground(normal, up);
    return level / max(length(level), 1e-6);
}

// The site carried by an offset, with the normal and the mask of the ground that it is now over.
fn moved(base: Site, offset_m: vec3f) -> Site {
    var site = base;
    site.moved_m = offset_m;
    site.normal = guide_at(base, base.scale, offset_m).normal;
    site.mask = base.share * slope_mask(site.normal, base.up);
    return site;
}
