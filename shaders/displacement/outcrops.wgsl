// Steps and tilted slabs on mountainsides that are too gentle for the slope mask. They only raise and lower the
// ground, so they cannot fold it. Without them bare rock there is one smooth ramp.

#import displacement/rock.wgsl

// They grow over this range of the ground's rise over run, and of its convexity. Debris buries them.
const OUTCROP_SLOPE = vec2f(0.45, 0.8);
const OUTCROP_CONVEXITY = vec2f(0.2, 0.55);
// The widest slabs, each size over the next, and the finest.
const OUTCROP_SLAB_M = vec3f(5.5, 3.1, 0.15);
// In widths: how far slabs differ, how they tilt, and the crack around each.
const OUTCROP_RELIEF = vec3f(0.075, 0.17, -0.035);

// `ground` holds the landforms' attributes.
fn outcrops_m(site: Site, ground: vec4f, share: f32) -> f32 {
    var broken = share * fade_in(OUTCROP_SLOPE, site.slope) * fade_in(OUTCROP_CONVEXITY, ground.y) * (1.0 - 0.7 * ground.z);
    if broken == 0.0 {
        return 0.0;
    }
    var wall = wall_at(site, Fixed3(), 1.0 / planet.cliff_scale, 0.0);
    wall.seed = planet.seed;
    var sum_m = 0.0;
    var seed = 70u;
    for (var width_m = OUTCROP_SLAB_M.x; width_m > max(OUTCROP_SLAB_M.z, 3.0 * wall.footprint_m); width_m /= OUTCROP_SLAB_M.y) {
        let cell = cell_at(wall, width_m, 0.0, 0.05, seed);
        let crack = cell_crack(wall, cell, width_m, 0.0, 0.06) * saturate(1.5 * cell.random.y);
        sum_m += broken * cell.shown * width_m * dot(OUTCROP_RELIEF, vec3f(cell.random.x, cell.tilt, crack));
        broken *= 1.0 + 0.4 * cell.random.y;
        seed++;
    }
    return sum_m * planet.cliff_scale;
}
