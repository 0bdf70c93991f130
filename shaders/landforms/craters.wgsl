// Impact craters of every size, at most one to a cell, on lattices a third of an octave apart.
//
// The proportions follow Pike, "Size-dependence in the shape of fresh impact craters on the Moon"
// (1977): small craters are bowls a fifth as deep as wide; past about 15 km they are shallow and
// flat-floored, with a central peak.

#import landforms/land.wgsl

// Ejecta reach this many radii from the centre.
const EJECTA_RADII = 2.1;
// A fresh bowl's depth as a share of its radius. Past the knee, depth grows as a low power of the radius.
const CRATER_DEPTH = 0.36;
const CRATER_KNEE_M = 5000.0;
const CRATER_FLATTENING = -0.72;
// The radii over which a bowl becomes a complex crater, with a flat floor this share of its width.
const COMPLEX_RADIUS_M = vec2f(4000.0, 14000.0);
const COMPLEX_FLOOR = 0.62;
// As shares of the depth: the rim's height above the plain, and the central peak's above the floor.
const CRATER_RIM_HEIGHT = 0.24;
const CENTRAL_PEAK_HEIGHT = 0.4;
// What is left of the oldest craters' depth.
const WORN_DEPTH = 0.3;
// Rims are not quite round: the noise's frequency, and its swing in radii.
const RIM_WOBBLE_FREQUENCY = 9.0;
const RIM_WOBBLE = 0.06;

// 1 at the rim and inside it, and 0 where the ejecta end. `r` is in radii.
fn ejecta_blanket(r: f32) -> f32 {
    return saturate((EJECTA_RADII - r) / (EJECTA_RADII - 1.0));
}

// The height, in depths: the lower of the bowl and the ejecta, with the rim between them rounded.
fn crater_profile(r: f32, complex: f32, rounding: f32) -> f32 {
    let floor = mix(0.0, COMPLEX_FLOOR, complex);
    let wall = max(r - floor, 0.0) / (1.0 - floor);
    let bowl = wall * wall - (1.0 - CRATER_RIM_HEIGHT) + CENTRAL_PEAK_HEIGHT * complex * (1.0 - smoothstep(0.0, 0.24, r));
    let blanket = ejecta_blanket(r);
    let ejecta = CRATER_RIM_HEIGHT * blanket * blanket * blanket;
    return ejecta - soft_positive(ejecta - bowl, rounding);
}

fn crater(spot: Spot, octave: Octave, cell_m: f32, wobble: f32) -> Land {
    let disc = cell_disc(octave, 0.27, spot.up);
    let radius_m = disc.radius * cell_m / EJECTA_RADII;
    let shown = octave_weight(1.5 * radius_m, spot.footprint_m) * f32(disc.random.x < planet.crater_density);
    let reach = length(disc.offset) / max(disc.radius, 1e-6);
    if shown == 0.0 || reach >= 1.0 {
        return Land();
    }
    let r = reach * EJECTA_RADII * (1.0 + wobble * (1.0 - reach));
    // Most craters are old, and worn low and round.
    let fresh = disc.random.y * disc.random.y;
    let complex = fade_in(COMPLEX_RADIUS_M, radius_m / planet.relief_scale);
    let flattening = pow(1.0 + radius_m / (CRATER_KNEE_M * planet.relief_scale), CRATER_FLATTENING);
    let depth_m = CRATER_DEPTH * radius_m * flattening * mix(WORN_DEPTH, 1.0, fresh) * planet.crater_depth;
    let rounding = mix(0.3, 0.06, fresh) + spot.footprint_m / radius_m * 0.3;

    let rim = smoothstep(0.45, 0.95, r) * ejecta_blanket(r);
    let convexity = rim * (0.15 + fresh) - 0.25 * (1.0 - smoothstep(0.5, 0.9, r));
    return Land(shown * depth_m * crater_profile(r, complex, rounding), shown * convexity, shown * fresh * fresh * rim);
}

fn craters(spot: Spot) -> Land {
    var land = Land();
    for (var lattice = 0u; lattice < 3u; lattice++) {
        let cells_per_m = planet.crater_cells_per_m * exp2(f32(lattice) / 3.0);
        var octave = endless_noise(spot.point, cells_per_m, SEED_CRATERS + lattice);
        var cell_m = 1.0 / cells_per_m;
        var rims = endless_noise(spot.point, cells_per_m * RIM_WOBBLE_FREQUENCY, SEED_CRATER_RIMS + lattice);
        for (var index = 0; index < 16 && cell_m > 4.0 * spot.footprint_m; index++) {
            land = add_land(land, crater(spot, octave, cell_m, RIM_WOBBLE * noise(rims)), 1.0);
            octave = next_octave(octave);
            rims = next_octave(rims);
            cell_m *= 0.5;
        }
    }
    return land;
}
