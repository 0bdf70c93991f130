// A user's own displacement maps: tiled over all steep ground, or placed once.

#import common/projection.wgsl
#import overlays/protect.wgsl
#import planet/site.wgsl

override PLACED_MAPS = false;

// These follow the order of the `Space` setting.
const TANGENT_SPACE = 0u;
const OBJECT_SPACE = 1u;
const PATCH_SPACE = 2u;

// One reading of a tiled map, whose right and top lie along `axes`. A grey one comes out in x.
fn tiled_value(index: u32, uv: vec2u, axes: mat2x3f, site: Site) -> vec3f {
    let map = &overlays[index];
    // Rows run down the image.
    let pixel = whole_times_fraction(vec3i(vec2i(map.image.size), 0), vec3u(uv.x, ~uv.y, 0u));
    let value = image_value(map_pool, map.image, pixel, 1.5 * site.footprint_m * f32(shrinking(site.scale)) / map.pixel_m.x);
    if map.image.channels == 3u && map.space == TANGENT_SPACE {
        return along_ground(axes * value.xy, site.normal) + site.normal * value.z;
    } else if map.image.channels == 3u {
        return compass(site.up) * value.xy + site.up * value.z;
    }
    return value;
}

// A tiled map, laid on at `point` from the sides that have weight. An upright one takes its rows
// from the altitude instead, and its columns from the planet's axis that runs most along the wall.
fn tiled_map_m(index: u32, point: Fixed3, sides: vec3f, site: Site) -> vec3f {
    let map = &overlays[index];
    let right = cross(site.up, site.normal);
    let walled = f32(map.upright) * smoothstep(0.3, 0.5, length(right));
    let repeats = map.repeats * shrinking(site.scale);
    var sum = vec3f();
    for (var upright = u32(walled == 1.0); upright <= u32(walled > 0.0); upright++) {
        var plan = point;
        var height = point;
        var weights = sides * (1.0 - walled);
        if upright == 1u {
            plan = fixed_offset(site.sphere, along_ground(site.moved_m, site.up));
            height = fixed_offset(site.altitude, vec3f(dot(site.moved_m, site.up) - map.level_m));
            weights = upright_weights(right) * walled;
        }
        let across = tile_coordinates(plan, repeats.x).fraction;
        let down = tile_coordinates(height, repeats.y).fraction;
        for (var side = 0; side < 3 && any(weights > vec3f()); side++) {
            let axis = next_axis(weights);
            let grid = grid_axes(axis * 2u);
            var uv = vec2u(across[grid.x], down[grid.y]);
            var axes = mat2x3f(unit_axis(grid.x), unit_axis(grid.y));
            if upright == 1u {
                uv.x = select(~across[axis], across[axis], right[axis] > 0.0);
                axes = mat2x3f(normalize(right), cross(site.normal, normalize(right)));
            }
            sum += dot(weights, unit_axis(axis)) * tiled_value(index, uv, axes, site);
            weights *= 1.0 - unit_axis(axis);
        }
    }
    return sum * map.scale_m / f32(shrinking(site.scale));
}

// A placed map's vector, in the planet's axes.
fn placed_vector_m(index: u32, on: OnImage, base: Site, value_m: vec3f) -> vec3f {
    let map = &overlays[index];
    let centre = normalize(fixed_to_f32(map.centre));
    let up = select(select(base.up, centre, map.space == PATCH_SPACE), base.normal, map.space == TANGENT_SPACE);
    let right = normalize(along_ground(select(on.per_m[0], map.right, map.space == PATCH_SPACE), up));
    var offset_m = right * value_m.x + cross(up, right) * value_m.y + up * value_m.z;
    if map.space == PATCH_SPACE {
        // The map starts from a flat grid, and the planet's curve has already moved the ground off that.
        let chord_m = fixed_to_f32(fixed_sub(base.sphere, map.centre));
        let lifts = 1.0 + vec2f(fixed_to_f32(base.altitude).x, map.level_m) / planet.radius_m;
        offset_m -= map.strength * (chord_m * lifts.x - along_ground(chord_m, centre) * lifts.y / dot(base.up, centre));
    }
    return offset_m;
}

// Within a placed map it takes its layer's place, just as it is: with no slope mask and no guard.
fn with_placed_maps(base: Site, procedural_m: vec3f, technique: u32) -> vec3f {
    var offset_m = procedural_m;
    for (var index = 0u; PLACED_MAPS && index < 3u; index++) {
        if planet.layers[index].map != PLACED_MAP {
            continue;
        }
        let map = &overlays[index];
        let on = locate(map_pool, index, base.sphere);
        let share = blend_share(on.outside_m, map.skirt_m);
        if share == 0.0 {
            continue;
        }
        let value_m = map.scale_m * image_value(map_pool, map.image, on.pixel, base.footprint_m / max(map.pixel_m.x, map.pixel_m.y));
        var placed_m = value_m.x * select(base.normal, base.up, technique == VERTICAL);
        if technique == SEPARATE_AXIS {
            placed_m = mix(offset_m, value_m.xxx, unit_axis(index));
        } else if technique == VECTOR {
            placed_m = placed_vector_m(index, on, base, value_m);
        }
        offset_m = mix(offset_m, placed_m, share);
    }
    return offset_m;
}
