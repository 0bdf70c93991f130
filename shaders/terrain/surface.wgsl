// The surface: the only definition of where terrain is. Chunks, patches and queries all run this.

#import landforms/stones.wgsl
#import overlays/elevation.wgsl
#import techniques/separate_axis.wgsl
#import techniques/surface_aligned.wgsl
#import techniques/vector.wgsl
#import techniques/vertical.wgsl
#import user/api.wgsl

override TECHNIQUE = SURFACE_ALIGNED;
override DISPLACED = true;

struct SurfacePoint {
    position: Fixed3,
    mask: f32,
    // For the materials, each from 0 to 1: moisture, convexity, debris and the tone of the rock.
    attributes: vec4f,
}

fn displacement_m(base: Site) -> vec3f {
    if TECHNIQUE == VERTICAL {
        return vertical(base);
    } else if TECHNIQUE == SEPARATE_AXIS {
        return separate_axis(base);
    } else if TECHNIQUE == VECTOR {
        return vector(base);
    }
    return surface_aligned(base);
}

// The landforms, from `landforms/base.wgsl`. A coarse grid has a node at each vertex, and no gradient.
fn ground_height(job: Job, vertex: u32, sphere: Fixed3, footprint_m: f32) -> Spline {
    if job.ground_windows == NO_WINDOWS {
        let node = job.own_nodes + vertex;
        return Spline(nodes[node].height_m, 0.0, vec3f(), unpack4x8unorm(nodes[node].attributes));
    }
    let ground = lattice_spline(job.ground_windows, sphere);
    if FINE_FILES {
        let fine = fine_files(sphere, footprint_m);
        return Spline(fine.pixel_m, fine.rest_m + ground.node_m + ground.rest_m, fine.gradient + ground.gradient, ground.attributes);
    }
    return ground;
}

fn surface_point(job: Job, vertex: u32, sphere: Fixed3, footprint_m: f32) -> SurfacePoint {
    let up = exact_up(sphere);
    let ground = ground_height(job, vertex, sphere, footprint_m);
    var base = Site();
    base.sphere = sphere;
    base.up = fixed_to_f32(up);
    base.normal = base.up;
    base.footprint_m = footprint_m;
    base.guide_windows = job.guide_windows;

    let ground_slope = length(along_ground(ground.gradient, base.up));
    if DISPLACED && job.guide_windows != NO_WINDOWS {
        base = moved(base, vec3f());
        base.slope = max(length(along_ground(base.normal, base.up)) / dot(base.normal, base.up), ground_slope);
    }

    let free = unprotected(sphere).x;
    let detail = free * mix(1.0, planet.detail, ground.attributes.w);
    // Nothing loose lies on a wall, or where displacement would carry it through the ground.
    let loose = (1.0 - smoothstep(0.75, 1.15, ground_slope)) * (1.0 - smoothstep(0.0, 0.08, base.mask));
    let stone = stones(sphere, base.up, ground.attributes.z, footprint_m, select(loose * min(detail, 1.0), 0.0, job.ground_windows == NO_WINDOWS));
    // In fixed point, since an f32 altitude steps by half a millimetre on a mountain.
    base.altitude = fixed_offset(fixed_splat(ground.node_m), vec3f(ground.rest_m + detail * bump_height_m(sphere, footprint_m) + stone.x));
    base.rise = fixed_mul(up, base.altitude);

    var offset_m = vec3f();
    if DISPLACED && base.mask > 0.0 {
        offset_m = displacement_m(base);
    }
    if DISPLACED && job.guide_windows != NO_WINDOWS {
        offset_m = free * checked_user_displacement_m(base, with_placed_maps(base, offset_m, TECHNIQUE));
    }
    base.mask *= free;
    // A stone is as convex as ground gets, which bares it.
    let convexity = mix(mix(ground.attributes.y, 0.55 + 0.4 * last_rock.convexity, base.mask), 1.0, stone.y);
    let attributes = vec4f(ground.attributes.x, convexity, ground.attributes.z * (1.0 - stone.y), 0.5 + 0.4 * last_rock.tone * base.mask);
    return SurfacePoint(fixed_offset(fixed_add(sphere, base.rise), offset_m), base.mask, attributes);
}
