// Pushes the surface along its own normal, so a wall moves sideways and can overhang.

#import displacement/layers.wgsl
#import displacement/roofs.wgsl
#import displacement/room.wgsl

// A path bends to one side by no more than this. A ledge's underside joins the ends of paths of
// very different lengths, and would cut the corner of a bend through its neighbours.
const MOST_ASIDE_M = 0.3;

// The guides' normals at an offset, blended as they are at the site.
fn steered_normal(base: Site, scales: Scales, offset_m: vec3f) -> vec3f {
    var sum = vec3f();
    for (var scale = 0u; scale < planet.wall_scales; scale++) {
        let share = dot(scales.steering, unit_axis(scale));
        if share > 0.0 {
            sum += share * guide_at(base, scale, offset_m).normal;
        }
    }
    return normalize(sum);
}

// All scales add to one distance along one path, since ledges that went different ways could meet.
fn surface_aligned(base: Site, scales: Scales) -> Displacement {
    var distance_m = 0.0;
    var rock = NO_ROCK;
    for (var scale = 0u; scale < planet.wall_scales; scale++) {
        let site = at_scale(base, scales, scale);
        if site.mask > 0.0 {
            let layer = sample_scalar(layer_at(0u, site), site);
            distance_m += site.mask * layer.distance_m;
            rock = add_rock(rock, layer.rock, site.mask / base.mask);
        }
    }
    if planet.guard_steps > 1u {
        distance_m = within_room_m(base, scales, distance_m);
    }
    let step_m = distance_m / f32(planet.guard_steps);
    let first = normalize(scales.normals * scales.steering);
    var offset_m = first * step_m;
    // One step without the fold guard. Straight normals cross at a wall's foot; with the guard, each step
    // turns to the normal of the ground it has reached.
    for (var step = 1u; step < planet.guard_steps; step++) {
        offset_m += steered_normal(base, scales, offset_m) * step_m;
    }
    let along = cross(base.up, outward(first, base.up));
    let aside = dot(offset_m, along) / (MOST_ASIDE_M * planet.cliff_scale);
    offset_m -= along * dot(offset_m, along) * (1.0 - inverseSqrt(1.0 + aside * aside));
    if ROCKS != 0u {
        if !FROM_SPRITE_MAP && !has_tiled_map(planet.layers[0]) {
            let size = dot(scales.relief, 1.0 / vec3f(vec3(shrinking(0u), shrinking(1u), shrinking(2u))));
            offset_m += base.up * roof_relief_m(base, offset_m, size, climb_between_vertices_m(at_scale(base, scales, 0u)));
        }
    }
    return Displacement(offset_m, rock);
}
