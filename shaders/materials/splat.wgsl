// Which materials cover a pixel, by its slope after displacement, altitude, latitude and moisture.

#import frame/gbuffer.wgsl
#import materials/macro_variation.wgsl

// In the order of `Materials::all`.
const ROCK = 0u;
const SCREE = 1u;
const SOIL = 2u;
const GRASS = 3u;
const SAND = 4u;
const SNOW = 5u;

struct SplatWeights {
    // They sum to 1.
    shares: array<f32, MATERIALS>,
    // 0 for each material's dry colour, and 1 for its wet one.
    wetness: f32,
    // The same for grass, which pales toward the snow.
    lushness: f32,
}

// The share of a pixel in which `excess`, ruffled by the clumps, is over 0. Clumps too small to
// see still count, so a patchy slope keeps its colour as it recedes.
fn patches(excess: f32, clumps: f32, blur: f32) -> f32 {
    return smoothstep(-1.0, 1.0, (excess + clumps) / (0.12 + 1.1 * blur));
}

// 1 where mountains are too small for the mesh. The landforms leave debris there in their stead.
fn unmeshed_relief(seen: GBufferSample, pixel_m: f32) -> f32 {
    return seen.debris * saturate(pixel_m / (400.0 * frame.relief_scale) - 0.5);
}

// `overhead` is 0 under an overhang, where nothing falls or grows.
fn splat_weights(seen: GBufferSample, pattern: MacroVariation, pixel_m: f32, overhead: f32) -> SplatWeights {
    let slope_deg = degrees(acos(clamp(dot(seen.normal, seen.up), -1.0, 1.0)));
    // As on a full-size planet.
    let height_m = seen.altitude_m / frame.relief_scale + unmeshed_relief(seen, pixel_m) * (650.0 + 900.0 * pattern.crests);
    let convexity = (seen.convexity - 0.5) * 2.5;
    let stone = smoothstep(0.9, 0.99, seen.convexity) * (1.0 - smoothstep(2.0, 6.0, seen.distance_m / frame.focal_px));
    let clumps = pattern.clumps;
    let tracts = pattern.tracts;

    let poleward = dot(along_ground(seen.normal, seen.up), vec3f(0.0, 0.0, 2.0 * seen.up.z));
    let over_snow_line_m = height_m - frame.snow_line_m + 6000.0 * pow(abs(seen.up.z) + 1e-6, 2.8) + 330.0 * poleward
        + 900.0 * (seen.moisture - 0.6) + 90.0 * tracts.x - 330.0 * convexity;
    let alpine = smoothstep(-900.0, -50.0, over_snow_line_m);
    // Water gathers in hollows, and shady slopes keep it.
    let climate = seen.moisture + frame.moisture;
    let damp = climate - 0.13 * convexity + 0.05 * poleward + 0.04 * tracts.y - 0.07 * unmeshed_relief(seen, pixel_m) * pattern.crests;
    let shore = f32(has_sea_at(seen.from_eye_m)) * (1.0 - smoothstep(1.0, 3.0, seen.altitude_m / frame.cliff_scale + 0.5 * tracts.x)) * saturate(1.5 - pixel_m / 200.0);
    let sheltered = smoothstep(0.25, 0.75, overhead) * (1.0 - smoothstep(60.0, 75.0, slope_deg));

    let snow = patches(min(over_snow_line_m / 70.0, (39.0 + min(over_snow_line_m / 130.0, 12.0) - slope_deg - 9.0 * convexity) / 3.0), clumps.x, pattern.blur) * sheltered * (1.0 - 0.8 * stone);
    let bare_deg = 42.0 - 11.0 * max(convexity, -0.6) - 4.0 * alpine - 8.0 * seen.mask + 12.0 * seen.debris * (1.0 - seen.mask);
    let rock = max(patches((slope_deg - bare_deg) / 3.0 + 0.6 * tracts.y, clumps.y, pattern.blur), stone);
    let growth = clamp(damp - 0.42, -0.5, 0.5) * 7.5 - 5.5 * alpine - 2.6 * seen.debris - max(slope_deg - 28.0, 0.0) / 7.0;
    let grass = patches(growth, -clumps.x, pattern.blur + 0.2) * sheltered * (1.0 - shore);
    let loose = 3.6 * seen.debris + 3.0 * alpine + min(slope_deg, 36.0) / 9.0 - 3.3 + 0.5 * tracts.x;
    let scree = patches(loose, 0.6 * clumps.y, pattern.blur + 0.3);
    let sand = max(patches((0.26 - max(climate, 0.12)) * 7.0 - 1.6 * convexity - slope_deg / 9.0 + 0.5 * tracts.x, 0.4 * clumps.y, pattern.blur * 0.7 + 0.3), shore);

    var found = SplatWeights();
    var left = 1.0;
    found.shares[SNOW] = take(&left, snow);
    found.shares[ROCK] = take(&left, rock);
    found.shares[GRASS] = take(&left, grass);
    found.shares[SCREE] = take(&left, scree * (1.0 - shore));
    found.shares[SAND] = take(&left, sand);
    found.shares[SOIL] = left;
    found.wetness = smoothstep(0.35, 0.72, climate + 0.35 * (damp - climate) + 0.45 * alpine);
    found.lushness = smoothstep(0.35, 0.85, damp + 0.05 * tracts.x) * (1.0 - 0.75 * smoothstep(-2300.0, -500.0, over_snow_line_m));
    return found;
}

// Each material lies over those that come after it.
fn take(left: ptr<function, f32>, share: f32) -> f32 {
    let taken = *left * share;
    *left -= taken;
    return taken;
}
