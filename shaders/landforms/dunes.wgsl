// Dunes: crests across the wind, with a long back and a short slip face.
//
// Each crest gives out every few wavelengths, so the floor between them stays open and drains.
#import landforms/gullies.wgsl

// Their wavelength against their height, and the share of it that the slip face takes.
const DUNE_SPACING = 12.0;
const SLIP_FACE = 0.2;
// Crests come and go over this range of a noise, whose frequency is against theirs.
const DUNE_GAPS = vec2f(-1.1, 0.7);
const DUNE_GAP_FREQUENCY = 0.55;
const MEAN_DUNE_HEIGHT = 0.23;
// To the materials they are the deepest of hollows, which in a desert is where sand drifts.
const DUNE_CONVEXITY = -1.0;

// `scale` takes a full-size planet's lengths to this one's.
fn dunes(spot: Spot, scale: f32) -> Land {
    let wavelength_m = DUNE_SPACING * planet.dune_height_m * scale + 1e-3;
    let wind = normalize(cross(vec3f(0.3, 0.1, 1.0), spot.up) + 1e-6);
    let wave = stripes(endless_noise(spot.point, 0.5 / wavelength_m, SEED_DUNES), 2.0 * wind);
    let along = atan2(wave.y, wave.x) / TAU + 0.5;
    let rounding = 0.04 + spot.footprint_m / wavelength_m;
    let back = smoothstep(0.1, 1.25 - SLIP_FACE, along);
    let profile = back - soft_positive(back - (1.0 - along) / SLIP_FACE, rounding);
    let gaps = noise(endless_noise(spot.point, DUNE_GAP_FREQUENCY / wavelength_m, SEED_DUNE_GAPS));
    let height = max(profile, 0.0) * fade_in(DUNE_GAPS, gaps) * smoothstep(0.1, 0.9, length(wave));
    return Land(planet.dune_height_m * mix(MEAN_DUNE_HEIGHT, height, octave_weight(0.6 * wavelength_m, spot.footprint_m)), DUNE_CONVEXITY, 0.0);
}
