// The ground of elevation files, with procedural detail that carries on below their pixels.

#import landforms/cliffs.wgsl
#import landforms/drained.wgsl
#import landforms/mountains.wgsl
#import overlays/elevation.wgsl

// A DEM gives the sea a height of exactly 0, which the water would only half cover. Its bed sinks this far.
const SEA_DEPTH_M = 6.0;
// The spread of heights under a pixel over which the climate becomes a mountain's.
const MOUNTAINOUS_SPREAD_M = vec2f(300.0, 1200.0);

// No valley that is added to a coarse file goes farther than this share of the way to the sea.
const DEEPEST_VALLEY = 0.9;
// The height over the wavelength of the boldest ridges that are added to a coarse file.
const DEM_RIDGE_SLOPE: f32 = 0.2;
// Mesas stand on ground that is this high, and no more rugged than this.
const UPLAND_HEIGHT_M = vec2f(150.0, 500.0);
const UPLAND_SPREAD_M = vec2f(150.0, 400.0);

// A bench is one bed: a wall and the ledge below it. It is as thick as a file can hide, up to a limit.
const BENCH_PIXELS = 4.5;
const THICKEST_BENCH_M = 150.0;
// The share of a bench's rise that its wall takes.
const BENCH_WALL_RISE = 0.72;
// Benches fade in on ground of this rise over run: from 27 to 40 degrees.
const BENCHES_FROM_SLOPE = vec2f(0.5, 0.85);
// Against the slope of the file that they cut.
const DEM_GULLY_DEPTH = 0.045;

// Ridges where the file is rugged, and mesas on calm uplands.
fn coarse_detail(spot: Spot, file: DemSample, height_m: f32, pixel_m: f32) -> Land {
    // Fades at the shore, which leaves coastlines where the file has them.
    let hidden_m = 0.2 * abs(height_m) * saturate(pixel_m * planet.mountain_cells_per_m * 2.0);
    let rugged_m = min(file.spread_m * 1.5 + hidden_m, 1.5 * abs(height_m));
    let cells_per_m = max(1.0 / pixel_m, planet.mountain_cells_per_m);
    let ruggedness = min(rugged_m * 1.8 * cells_per_m / DEM_RIDGE_SLOPE, 1.0);
    var land = add_land(Land(), ridges(spot, cells_per_m, DEM_RIDGE_SLOPE, file.gradient), ruggedness);

    let upland = fade_in(UPLAND_HEIGHT_M, abs(height_m)) * fade_out(UPLAND_SPREAD_M, file.spread_m);
    let mesa_share = province(spot, planet.mesa_share, SEED_MESA_PROVINCES) * upland * saturate(pixel_m * planet.cliff_cells_per_m * 2.0 - 1.0);
    if mesa_share > 0.0 {
        var mesa = mesas(spot);
        // Their height already has the relief in it, and all detail is about to get it again.
        mesa.height_m = (mesa.height_m - MESA_MEAN_HEIGHT * planet.cliff_height_m) / planet.relief;
        land = add_land(land, mesa, mesa_share);
    }
    return land;
}

// What a wall and a ledge add to an even slope, in thicknesses (x), and how far up the wall the
// point is (y). `t` runs from 0 to 1 through the bed, and `shift` moves the wall within it.
fn bench_profile(t: f32, slope: f32, shift: f32) -> vec2f {
    let wall = clamp(BENCH_WALL_RISE * slope / planet.cliff_slope, 0.12, BENCH_WALL_RISE);
    let middle = 0.5 + shift * 0.6 * (BENCH_WALL_RISE - wall);
    let up_wall = soft_ramp(t, middle - 0.5 * wall, middle + 0.5 * wall, 0.06) / wall;
    return vec2f((up_wall - t) * (BENCH_WALL_RISE - wall) / (1.0 - wall), up_wall);
}

// A DEM averages a cliff and the ledge below it into one even slope. This steepens each hard bed
// into a wall again, and eases the ground between, so the walls run along the file's contours.
fn benches(spot: Spot, height_m: f32, slope: f32, pixel_m: f32) -> Land {
    let thickness_m = min(BENCH_PIXELS * pixel_m, THICKEST_BENCH_M * planet.cliff_scale);
    let wander = noise_with_gradient(endless_noise(spot.point, 0.22 / thickness_m, SEED_BENCH_WANDER));
    let notches = fractal(endless_noise(spot.point, 1.1 / thickness_m, SEED_BENCH_NOTCHES), thickness_m, 2u, 0.4, spot.footprint_m);
    let beds = height_m / thickness_m + 0.13 * wander.w + 0.04 * notches;
    let random = random4(bitcast<u32>(i32(floor(beds))) * 0x2c1b3c6du + planet.seed);
    // Each wall gives out here and there along its bed.
    let hardness = smoothstep(-1.3, 0.3, dot(wander.xyz, random.xyz - 0.5) * 0.9 + random.w * 1.6 - 0.8);
    let shown = octave_weight(1.6 * thickness_m / max(slope, 0.5), spot.footprint_m) * fade_in(BENCHES_FROM_SLOPE, slope) * hardness;

    let bench = bench_profile(fract(beds), slope, random.x - 0.5);
    // Debris gathers at the foot of the wall.
    let debris = shown * smoothstep(0.0, 0.12, -bench.x) * (1.0 - smoothstep(0.0, 0.1, bench.y)) * 0.6;
    return Land(shown * thickness_m * bench.x, shown * 2.0 * bench.x, debris);
}

fn fine_detail(spot: Spot, file: DemSample, height_m: f32, pixel_m: f32) -> Land {
    let slope = length(file.gradient);
    var erosion = erosion_at(0.4 / pixel_m, 4u, SEED_DEM_GULLIES);
    erosion.depth = DEM_GULLY_DEPTH * min(slope, 0.9) * planet.mountain_erosion;
    var land = gullies(spot, erosion, file.gradient, 0.0);
    land.convexity *= 0.6 * smoothstep(0.05, 0.5, slope);
    return add_land(land, benches(spot, height_m + land.height_m, slope, pixel_m), 1.0);
}

fn follows(drained: Drained, index: u32) -> bool {
    return overlays[index].drainage_level > 0u && drained.level >= overlays[index].drainage_level;
}

// The valleys that the network has grown down a coarse file. They leave its coast where it is.
fn drained_detail(index: u32, height_m: f32, drained: Drained) -> Land {
    let limit_m = DEEPEST_VALLEY * max(height_m, 1e-3);
    let valleys_m = drained.land.height_m - height_m;
    let land = Land(clamp(valleys_m, -limit_m, limit_m), drained.land.convexity, drained.land.debris);
    return add_land(Land(), land, f32(follows(drained, index) && height_m > 0.0));
}

// All that is added to file number `index`, times `detail`.
fn dem_detail(spot: Spot, index: u32, file: DemSample, detail: f32, drained: Drained) -> Land {
    let height_m = file.base_m + file.rest_m;
    let pixel_m = overlays[index].detail_m;
    var land: Land;
    if DRAINED && overlays[index].drainage_level > 0u {
        land = drained_detail(index, height_m, drained);
    } else if !DRAINED && pixel_m > COARSE_PIXEL_M * planet.relief_scale {
        land = coarse_detail(spot, file, height_m, pixel_m);
    } else {
        land = fine_detail(spot, file, height_m, pixel_m);
    }
    let sea = planet.has_sea * f32(1u - overlays[index].is_dry) * smoothstep(0.0, 0.5, file.sea);
    land.height_m -= SEA_DEPTH_M * sea * (1.0 - smoothstep(0.0, 0.5, abs(height_m) + file.spread_m));
    return Land(land.height_m * detail, land.convexity * min(detail, 1.0), land.debris * min(detail, 1.0));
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
    // The share of those that the river network does not follow.
    unfollowed: f32,
}

// `detail` multiplies all that is procedural.
fn sum_dems(spot: Spot, detail: f32, drained: Drained) -> DemSum {
    var sum = DemSum();
    for (var index = u32(FIRST_ELEVATION); index < FIRST_ELEVATION + planet.elevation_files; index++) {
        let on = locate(elevation_pool, index, spot.point);
        let shares = file_shares(index, on, sum.shares.y);
        if shares.x == 0.0 {
            continue;
        }
        let file = sample_dem(index, on, spot.footprint_m);
        let height_m = file.base_m + file.rest_m;
        var land = Land();
        if detail * shares.y > 0.0 {
            land = dem_detail(spot, index, file, detail, drained);
        }
        land.convexity += clamp(9.0 * file.bulge_m / overlays[index].detail_m, -0.5, 0.5);

        sum.height_m = sum.height_m * (1.0 - shares.x) + height_m * shares.x;
        sum.fine_m = sum.fine_m * (1.0 - shares.x) + height_m * shares.x * f32(overlays[index].is_fine);
        sum.detail = add_land(add_land(Land(), sum.detail, 1.0 - shares.y), land, shares.y);
        sum.mountainous = mix(sum.mountainous, fade_in(MOUNTAINOUS_SPREAD_M, file.spread_m), shares.y);
        sum.unfollowed = mix(sum.unfollowed, f32(!follows(drained, index)), shares.y);
        sum.shares += (1.0 - sum.shares) * shares;
    }
    return sum;
}
