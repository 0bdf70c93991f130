// Reading the rock at a site: which kinds are there, and how a layer sizes their shapes.

#import planet/site.wgsl
#import rocks/all.wgsl

// A bit for each kind that may be met, so that no other is compiled.
override ROCKS = 0u;

// Beds that dip are folded at this wavelength. Noise has an RMS slope of about this many, for each cell.
const FOLD_M = 2000.0;
const NOISE_SLOPE = 2.6;
// How deep a notch is by a lake or a straight river, against one on an outer bend.
const STRAIGHT_RIVER_SCOUR = 0.35;
// Mountainsides are rugged between these values of the slope mask.
const RUGGED_FROM_MASK = 0.1;
const RUGGED_UNTIL_MASK = 0.9;
// A kind with less of a vertex than this is left out. Its share grows from there, so that leaves no step.
const LEAST_ROCK = 0.002;

// Each is tested by an override alone first, which is what lets `gpu/specialise.rs` cut it out.
fn shape_of(kind: u32, wall: Wall, layer: LayerParams) -> Rock {
    if ((ROCKS >> SANDSTONE) & 1u) == 1u {
        if kind == SANDSTONE {
            return sandstone(wall, Bedding(planet.usual_wavelength_m, planet.usual_first_octave_m, layer.octaves, layer.roughness, layer.strata, layer.softness));
        }
    }
    if ((ROCKS >> LIMESTONE) & 1u) == 1u {
        if kind == LIMESTONE { return limestone(wall); }
    }
    if ((ROCKS >> BASALT) & 1u) == 1u {
        if kind == BASALT { return basalt(wall); }
    }
    if ((ROCKS >> GRANITE) & 1u) == 1u {
        if kind == GRANITE { return granite(wall); }
    }
    if ((ROCKS >> BRECCIA) & 1u) == 1u {
        return breccia(wall);
    }
    return NO_ROCK;
}

// With lengths as they are under the default layer, of which a metre holds `per_m`.
fn wall_at(site: Site, altitude: Fixed3, per_m: f32, climb_m: f32) -> Wall {
    var wall = Wall();
    wall.plan = tile_coordinates(site.sphere, 1u).fraction;
    let rise = fixed_ldexp(fixed_mul(fixed_mul(fixed_from_f32(site.up), altitude), planet.per_tile), -24);
    wall.point = wall.plan + rise.fraction;
    wall.rise = fixed_mul(rise, fixed_splat(1.0 / SQUASH_STEPS)).fraction;
    wall.tile_m = f32(planet.tile_m) * per_m;
    let over_sea_m = select(1e6, fixed_to_f32(site.altitude).x, planet.has_sea > 0.0);
    wall.over_water_m = min(over_sea_m, site.over_water_m) * per_m;
    wall.scour = mix(1.0, mix(STRAIGHT_RIVER_SCOUR, 1.0, site.bay), saturate(over_sea_m * per_m / NOTCH_ROOF_M.y - 1.0));
    wall.up = site.up;
    wall.normal = site.normal;
    wall.slope = site.slope;
    wall.footprint_m = site.footprint_m * per_m;
    wall.climb_m = climb_m * per_m;
    return wall;
}

// `climb_m` is the height between vertices. The offset is in true metres.
fn rock_field(layer: LayerParams, altitude: Fixed3, site: Site, climb_m: f32) -> Rock {
    let per_m = planet.usual_wavelength_m / layer.wavelength_m;
    var wall = wall_at(site, altitude, per_m, climb_m);
    wall.seed = planet.seed + layer.seed;
    let steep = site.mask / max(site.share, 1e-30);
    wall.rugged = f32(site.scale == 0u) * max(RUGGED_UNTIL_MASK - steep, 0.0) / max(steep, RUGGED_FROM_MASK);

    var sum = NO_ROCK;
    let next = saturate((fract(site.rock) - LEAST_ROCK) / (1.0 - 2.0 * LEAST_ROCK));
    // An edit may have laid any kind beside any other.
    for (var side = select(u32(next == 1.0), 0u, EDITED); side <= select(u32(next > 0.0), BRECCIA * planet.one, EDITED); side++) {
        var kind = min(u32(site.rock) + side, BRECCIA);
        var share = select(1.0 - next, next, side == 1u);
        if EDITED {
            kind = side;
            share = saturate((dot(select(site.rocks[0], site.rocks[1], side > 2u), unit_axis(side % 3u)) - LEAST_ROCK) / (1.0 - 2.0 * LEAST_ROCK));
            if share == 0.0 {
                continue;
            }
        }
        let own = planet.rocks[kind];
        wall.level = fixed_mul(altitude, fixed_splat(per_m));
        if own.dip > 0.0 {
            wall.level = fixed_offset(wall.level, vec3f(own.dip * FOLD_M / NOISE_SLOPE * noise(lattice(wall, FOLD_M, 0.0, 60u))));
        }
        wall.bed_thickness = own.bed_thickness;
        wall.block_size = own.block_size;
        wall.weathering = own.weathering;
        wall.undercut = own.undercut;
        let worn = add_rock(chips(wall, wear_of(kind)), notch(wall, wear_of(kind)), 1.0);
        var whole = add_rock(shape_of(kind, wall, layer), worn, 1.0);
        whole.lip *= min(own.weathering, 1.0);
        sum = add_rock(sum, whole, share);
    }
    sum.offset_m *= layer.first_octave_m / planet.usual_first_octave_m;
    return sum;
}
