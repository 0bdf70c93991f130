// Relief on the undersides and tops of ledges.
//
// They are strips of the wall that have been stretched along the path, so the wall's own shapes leave
// them smooth. This raises and lowers the rock by where it has ended up in plan. Neighbours on a
// vertical move nearly alike, so none passes another.

#import displacement/rock.wgsl

// The widest slabs that have fallen from a roof, under the largest scale; each size over the next; and the finest.
const ROOF_SLAB_M = vec3f(9.0, 3.1, 0.09);
// In widths: how far slabs differ, how they tilt, and the crack around each.
const ROOF_RELIEF = vec3f(0.085, 0.16, 0.03);
// What a face gets of that. More would crumple its beds.
const ROOF_RELIEF_ON_FACES = 0.12;
// Vertices under a ledge are about this many times as far apart as those on the wall.
const ROOF_STRETCH = 2.0;

// `size` is that of the wall's relief, from 1 for the largest scale's. `climb_m` is the height between vertices.
fn roof_relief_m(site: Site, rock: Rock, offset_m: vec3f, size: f32, climb_m: f32) -> f32 {
    let layer = planet.layers[0];
    let per_m = planet.usual_wavelength_m / layer.wavelength_m;
    var wall = slid(wall_at(site, Fixed3(), per_m, 0.0), offset_m * per_m);
    wall.footprint_m = ROOF_STRETCH * climb_m * per_m;
    wall.seed = planet.seed + layer.seed;
    let kinds = min(u32(site.rock) + vec2u(0u, 1u), vec2u(BRECCIA));
    let weathering = mix(planet.rocks[kinds.x].weathering, planet.rocks[kinds.y].weathering, fract(site.rock));

    var sum_m = 0.0;
    var seed = 50u;
    for (var width_m = ROOF_SLAB_M.x; width_m > max(ROOF_SLAB_M.z, 3.0 * wall.footprint_m) && weathering > 0.0; width_m /= ROOF_SLAB_M.y) {
        let cell = cell_at(wall, width_m, 0.0, 0.04, seed);
        let crack = cell_crack(wall, cell, width_m, 0.0, 0.05) * saturate(1.5 * cell.random.y);
        let share = cell.shown * min(size * ROOF_SLAB_M.x / width_m, site.mask);
        sum_m += share * width_m * dot(ROOF_RELIEF, vec3f(cell.random.x, cell.tilt, crack));
        seed++;
    }
    return sum_m * mix(ROOF_RELIEF_ON_FACES, 1.0, saturate(rock.lip.y)) * weathering * min(layer.first_octave_m / planet.usual_first_octave_m, 1.0 / per_m);
}
