// Pushes the surface along its own normal, so a wall moves sideways and can overhang.

#import displacement/layers.wgsl
#import displacement/roofs.wgsl
#import displacement/room.wgsl

// A path bends to one side by no more than this. A ledge's underside joins the ends of paths of
// very different lengths, and would cut the corner of a bend through its neighbours.
const MOST_ASIDE_M = 0.35;

// On a great wall the usual beds would look ruled. It gives up a share of them (x) for a share of a
// larger copy (y), which goes no farther than this many of its first octave's amplitudes.
const GREAT_SHARES = vec2f(0.45, 0.6);
const GREAT_REACH = 0.9;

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
fn sum_of_scales(base: Site, scales: Scales) -> ScalarSample {
    let great = select(scales.great, 0.0, FROM_SPRITE_MAP || has_tiled_map(planet.layers[0]));
    var sum = ScalarSample();
    for (var turn = 0u; turn < planet.wall_scales + u32(great > 0.0); turn++) {
        let is_great = turn == planet.wall_scales;
        let site = at_scale(base, scales, turn % planet.wall_scales);
        var layer = layer_at(0u, site);
        if is_great {
            layer = enlarged(layer);
        }
        if site.mask > 0.0 {
            let own = sample_scalar(layer, site);
            let share = site.mask * select(1.0 - GREAT_SHARES.x * great, GREAT_SHARES.y * great, is_great);
            let distance_m = share * own.distance_m;
            sum.distance_m += select(distance_m, bounded_m(distance_m, GREAT_REACH * layer.first_octave_m), is_great);
            sum.rock = add_rock(sum.rock, own.rock, share / base.mask);
        }
    }
    return sum;
}

// Where a distance along the normal ends, under the fold guard.
fn along_normal_m(base: Site, scales: Scales, wanted_m: f32) -> vec3f {
    var distance_m = wanted_m;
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
    return offset_m - along * (dot(offset_m, along) - bounded_m(dot(offset_m, along), MOST_ASIDE_M * planet.cliff_scale));
}

fn surface_aligned(base: Site, scales: Scales) -> Displacement {
    let layer = sum_of_scales(base, scales);
    var distance_m = layer.distance_m;
    if EDITED {
        distance_m *= base.boost;
    }
    var offset_m = along_normal_m(base, scales, distance_m);
    if ROCKS != 0u {
        if !FROM_SPRITE_MAP && !has_tiled_map(planet.layers[0]) {
            let size = dot(scales.relief, 1.0 / vec3f(vec3(shrinking(0u), shrinking(1u), shrinking(2u))));
            offset_m += base.up * roof_relief_m(base, layer.rock, offset_m, size, climb_between_vertices_m(at_scale(base, scales, 0u)));
        }
    }
    return Displacement(offset_m, layer.rock);
}
