// The ground of elevation files, with procedural detail that carries on below their pixels.

#import landforms/cliffs.wgsl
#import landforms/mountains.wgsl
#import overlays/elevation.wgsl

// Pixels this large hide whole ridges; smaller ones hide gullies and the steps in a slope.
const COARSE_PIXEL_M = 200.0;
// How far from a regional file the procedural country is shaped to suit it.
const SETTING_M = 250000.0;
// How far the bed of a survey's sea sinks.
const SEA_DEPTH_M = 6.0;

// Ridges where the file is rugged, and mesas on calm uplands.
fn coarse_detail(spot: Spot, file: DemSample, height_m: f32, pixel_m: f32) -> Land {
    // Fades at the shore, which leaves coastlines where the file has them.
    let hidden_m = 0.2 * abs(height_m) * saturate(pixel_m * planet.mountain_cells_per_m * 2.0);
    let rugged_m = min(file.spread_m * 1.5 + hidden_m, 1.5 * abs(height_m));
    let cells_per_m = max(1.0 / pixel_m, planet.mountain_cells_per_m);
    let slope = 0.2;
    let ruggedness = min(rugged_m * 1.8 * cells_per_m / slope, 1.0);
    var land = add_land(Land(), ridges(spot, cells_per_m, slope, file.gradient), ruggedness);

    let upland = smoothstep(150.0, 500.0, abs(height_m)) * (1.0 - smoothstep(150.0, 400.0, file.spread_m));
    let mesa_share = province(spot, planet.mesa_share, 41u) * upland * saturate(pixel_m * planet.cliff_cells_per_m * 2.0 - 1.0);
    if mesa_share > 0.0 {
        var mesa = mesas(spot);
        // Their height already has the relief in it, and all detail is about to get it again.
        mesa.height_m = (mesa.height_m - 0.72 * planet.cliff_height_m) / planet.relief;
        land = add_land(land, mesa, mesa_share);
    }
    return land;
}

// A survey averages a cliff and the ledge below it into one even slope. This steepens each hard bed
// into a wall again, and eases the ground between, so the walls run along the file's contours.
fn benches(spot: Spot, height_m: f32, slope: f32, pixel_m: f32) -> Land {
    let thickness_m = min(4.5 * pixel_m, 150.0 * planet.cliff_scale);
    let wander = noise_with_gradient(endless_noise(spot.point, 0.22 / thickness_m, 62u));
    let notches = fractal(endless_noise(spot.point, 1.1 / thickness_m, 63u), thickness_m, 2u, 0.4, spot.footprint_m);
    let beds = height_m / thickness_m + 0.13 * wander.w + 0.04 * notches;
    let random = random4(bitcast<u32>(i32(floor(beds))) * 0x2c1b3c6du + planet.seed);
    // Each wall gives out here and there along its bed.
    let hardness = smoothstep(-1.3, 0.3, dot(wander.xyz, random.xyz - 0.5) * 0.9 + random.w * 1.6 - 0.8);
    let shown = octave_weight(1.6 * thickness_m / max(slope, 0.5), spot.footprint_m) * smoothstep(0.5, 0.85, slope) * hardness;

    // The wall takes this share of the bed's width, and 0.72 of its rise.
    let wall = clamp(0.72 * slope / planet.cliff_slope, 0.12, 0.72);
    let middle = 0.5 + (random.x - 0.5) * 0.6 * (0.72 - wall);
    let t = fract(beds);
    let up_wall = soft_ramp(t, middle - 0.5 * wall, middle + 0.5 * wall, 0.06) / wall;
    let step = (up_wall - t) * (0.72 - wall) / (1.0 - wall);
    return Land(shown * thickness_m * step, shown * 2.0 * step, shown * smoothstep(0.0, 0.12, -step) * (1.0 - smoothstep(0.0, 0.1, up_wall)) * 0.6);
}

fn fine_detail(spot: Spot, file: DemSample, height_m: f32, pixel_m: f32) -> Land {
    let slope = length(file.gradient);
    let erosion = Erosion(0.4 / pixel_m, 4u, 0.045 * min(slope, 0.9) * planet.mountain_erosion, 0.5, 0.5, 0.5, 61u);
    var land = gullies(spot, erosion, file.gradient, 0.0);
    land.convexity *= 0.6 * smoothstep(0.05, 0.5, slope);
    return add_land(land, benches(spot, height_m + land.height_m, slope, pixel_m), 1.0);
}

// What the files add up to at a point.
struct DemSum {
    // Each already times the files' share.
    height_m: f32,
    fine_m: f32,
    detail: Land,
    mountainous: f32,
    // Their share of the level (x) and of the relief (y).
    shares: vec2f,
}

// `detail` multiplies all that is procedural.
fn sum_dems(spot: Spot, detail: f32) -> DemSum {
    var sum = DemSum();
    for (var index = u32(FIRST_ELEVATION); index < FIRST_ELEVATION + planet.elevation_files; index++) {
        let on = locate(elevation_pool, index, spot.point);
        let shares = file_shares(index, on, sum.shares.y);
        if shares.x == 0.0 {
            continue;
        }
        let file = sample_dem(index, on, spot.footprint_m);
        let height_m = file.pixel_m + file.rest_m;
        let pixel_m = overlays[index].detail_m;
        var land = Land();
        if detail * shares.y > 0.0 {
            if pixel_m > COARSE_PIXEL_M * planet.relief_scale {
                land = coarse_detail(spot, file, height_m, pixel_m);
            } else {
                land = fine_detail(spot, file, height_m, pixel_m);
            }
            // Surveys give the sea a height of exactly 0, which the water would only half cover.
            let sea = planet.has_sea * f32(1u - overlays[index].is_dry) * smoothstep(0.0, 0.5, file.sea);
            land.height_m -= SEA_DEPTH_M * sea * (1.0 - smoothstep(0.0, 0.5, abs(height_m) + file.spread_m));
            land = Land(land.height_m * detail, land.convexity * min(detail, 1.0), land.debris * min(detail, 1.0));
        }
        land.convexity += clamp(9.0 * file.bulge_m / pixel_m, -0.5, 0.5);

        sum.height_m = sum.height_m * (1.0 - shares.x) + height_m * shares.x;
        sum.fine_m = sum.fine_m * (1.0 - shares.x) + height_m * shares.x * f32(overlays[index].is_fine);
        sum.detail = add_land(add_land(Land(), sum.detail, 1.0 - shares.y), land, shares.y);
        sum.mountainous = mix(sum.mountainous, smoothstep(300.0, 1200.0, file.spread_m), shares.y);
        sum.shares += (1.0 - sum.shares) * shares;
    }
    return sum;
}

// The country that regional files ask for around them, so that none stands on a pedestal or in a pit.
struct Setting {
    share: f32,
    level_m: f32,
    inland: f32,
    belt: f32,
}

// What keeps a hollow this deep from crossing sea level, so that a low file has no moat.
fn hollow_filling_m(depth_m: f32, level_m: f32) -> f32 {
    let limit_m = 0.9 * abs(level_m) + 0.1;
    return max(depth_m, 0.0) - limit_m * tanh(clamp(depth_m / limit_m, 0.0, 9.0));
}

fn setting_of_files(spot: Spot) -> Setting {
    var sum = vec4f();
    var share = 0.0;
    for (var index = u32(FIRST_ELEVATION); index < FIRST_ELEVATION + planet.elevation_files; index++) {
        let file = &overlays[index];
        let beyond_m = length(fixed_to_f32(fixed_sub(spot.point, file.centre))) - file.reach_m - file.skirt_m;
        let own_share = blend_share(beyond_m, min(SETTING_M, 0.6 * planet.radius_m));
        share += (1.0 - share) * own_share;
        // Nearer files count for more, so that each of several gets its own level.
        let weight = own_share / (max(beyond_m + file.skirt_m, 0.0) / file.skirt_m + 1.0);
        let ashore = max(smoothstep(0.0, 8.0, file.level_m), f32(file.is_dry));
        // High enough that the hills' hollows stay dry.
        let level_m = mix(min(file.level_m, -2.0 * planet.hill_height_m), max(file.level_m, 2.5 * planet.hill_height_m), ashore);
        let belt = sqrt(saturate(min(file.relief_m / 0.14, abs(level_m) / 0.3) / (planet.mountain_height_m + 1e-3)));
        sum += weight * weight * vec4f(level_m, mix(-0.35, 0.5, ashore), belt * ashore, 1.0);
    }
    let wanted = sum.xyz / max(sum.w, 1e-30);
    return Setting(share, wanted.x, wanted.y, wanted.z);
}
