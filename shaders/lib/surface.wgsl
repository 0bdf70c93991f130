// The surface: the only definition of where terrain is. Chunks, patches and queries all run this.

#import landforms/base.wgsl
#import techniques/separate_axis.wgsl
#import techniques/surface_aligned.wgsl
#import techniques/vector.wgsl
#import techniques/vertical.wgsl

// In the order of the `Technique` setting.
override TECHNIQUE = 3u;

struct SurfacePoint {
    position: Fixed3,
    mask: f32,
}

fn displacement_m(base: Site) -> vec3f {
    if TECHNIQUE == 0u {
        return vertical(base);
    } else if TECHNIQUE == 1u {
        return separate_axis(base);
    } else if TECHNIQUE == 2u {
        return vector(base);
    }
    return surface_aligned(base);
}

// A coarse grid evaluates the landforms itself, and gets no gradient.
fn ground_height(job: Job, sphere: Fixed3, footprint_m: f32) -> Spline {
    if job.ground_windows == NO_WINDOWS {
        return Spline(landform_height_m(sphere, footprint_m), 0.0, vec3f());
    }
    return lattice_spline(job.ground_windows, sphere);
}

fn surface_point(job: Job, sphere: Fixed3, footprint_m: f32) -> SurfacePoint {
    let up = exact_up(sphere);
    let ground = ground_height(job, sphere, footprint_m);
    // In fixed point, since an f32 altitude steps by half a millimetre on a mountain.
    let altitude = fixed_offset(fixed_splat(ground.node_m), vec3f(ground.rest_m + bump_height_m(sphere, footprint_m)));

    var base = Site();
    base.sphere = sphere;
    base.rise = fixed_mul(up, altitude);
    base.up = fixed_to_f32(up);
    base.footprint_m = footprint_m;
    base.guide_windows = job.guide_windows;

    var offset_m = vec3f();
    if job.guide_windows != NO_WINDOWS {
        base = moved(base, vec3f());
        let smoothed_slope = length(along_ground(base.normal, base.up)) / dot(base.normal, base.up);
        base.slope = max(smoothed_slope, length(along_ground(ground.gradient, base.up)));
        if base.mask > 0.0 {
            offset_m = displacement_m(base);
        }
    }
    return SurfacePoint(fixed_offset(fixed_add(sphere, base.rise), offset_m), base.mask);
}
