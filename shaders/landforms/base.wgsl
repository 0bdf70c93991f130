// The base surface: how the landforms add up.

#import landforms/canyons.wgsl
#import landforms/continents.wgsl
#import landforms/craters.wgsl
#import landforms/dem.wgsl
#import landforms/drained.wgsl
#import landforms/geology.wgsl
#import landforms/hills.wgsl
#import landforms/mountains.wgsl
#import landforms/surroundings.wgsl
#import overlays/protect.wgsl
#import user/api.wgsl


override HAS_DEMS = false;
override CRATERED = false;
override HAS_LANDFORMS = true;

// Where each landform fades in, by `inland`. The taller it is, the farther from the sea it starts.
const MESAS_INLAND = vec2f(0.03, 0.15);
const CANYONS_INLAND = vec2f(0.1, 0.3);
const MOUNTAINS_INLAND = vec2f(0.0, 0.4);
// Sea cliffs fade out on both sides of the shore.
const SEA_CLIFFS_INLAND = vec2f(0.15, 0.3);
// Where the lowland's landforms give way, by `mountain_belt`.
const FOOTHILLS_BELT = vec2f(0.0, 0.3);
// The share of the hills that a plain takes away, and that a canyon's plateau does.
const PLAIN_FLATTENING = 0.985;
const PLATEAU_FLATTENING = 0.65;
// On an elevation file, the height that counts as far inland for the climate.
const DEM_INLAND_M = 800.0;

struct Ground {
    // Above the radius, and the part of that which fine elevation files give.
    height_m: f32,
    fine_m: f32,
    // Moisture, convexity, debris and the share of elevation files, each from 0 to 1.
    attributes: vec4f,
    // As in `Attributes`.
    rock: f32,
    // The moisture that it would have with no water near.
    climate_moisture: f32,
    water: Water,
}

// Where `plateaus` is 0 there is no canyon country, which stands far over the land around it.
fn procedural_land(spot: Spot, inland: f32, belt: f32, plateaus: f32) -> Land {
    let foothills = fade_in(FOOTHILLS_BELT, belt);
    let canyon_country = province(spot, planet.canyon_share, SEED_CANYON_PROVINCES) * fade_in(CANYONS_INLAND, inland) * (1.0 - foothills) * plateaus;
    let mesa_country = province(spot, planet.mesa_share, SEED_MESA_PROVINCES) * fade_in(MESAS_INLAND, inland) * (1.0 - canyon_country);
    let hilly = (1.0 - PLAIN_FLATTENING * plain(spot) * (1.0 - foothills)) * (1.0 - PLATEAU_FLATTENING * canyon_country);

    let shelf_m = continent_height_m(inland);
    var land = Land(shelf_m + hilly * hills(spot).w, 0.0, 0.0);
    let broad = broad_hills(spot);
    land = add_land(land, hill_gullies(spot, broad), hilly * min(planet.hill_erosion * planet.hill_height_m, 1.0));
    if belt > 0.0 {
        land = add_land(land, mountains(spot), belt * belt);
    }
    if canyon_country > 0.0 {
        land = add_land(land, canyons(spot), canyon_country);
    }
    // Mesas give way to the mountains, unless they are everywhere.
    let mesa_share = mesa_country * mix(1.0 - foothills, 1.0, smoothstep(0.9, 1.0, planet.mesa_share));
    if mesa_share > 0.0 {
        land = add_land(land, mesas(spot), mesa_share);
    }
    let bold_coast = province(spot, planet.sea_cliff_share, SEED_SEA_CLIFF_PROVINCES) * fade_out(SEA_CLIFFS_INLAND, abs(inland));
    if bold_coast > 0.0 {
        let shore = broad * planet.hill_height_m * hilly + vec4f(0.0, 0.0, 0.0, shelf_m);
        land = add_land(land, sea_cliffs(spot, shore), bold_coast);
    }
    return land;
}

// Land, with what its climate depends on.
struct Country {
    land: Land,
    inland: f32,
    mountainous: f32,
}

// Lays the procedural planet wherever the elevation files leave room for it.
fn with_procedural_land(spot: Spot, files: DemSum, of_files: Country) -> Country {
    var wanted = Surroundings();
    if HAS_DEMS {
        wanted = surroundings_of_files(spot);
    }
    let continent = mix(inland(spot), wanted.inland, wanted.share);
    var belt = 0.0;
    var around = Land();
    if HAS_LANDFORMS {
        belt = mix(mountain_belt(spot) * fade_in(MOUNTAINS_INLAND, continent), wanted.belt, wanted.share);
        around = procedural_land(spot, continent, belt, 1.0 - wanted.share);
    }
    around.height_m += wanted.share * (wanted.level_m - usual_level_m(wanted));
    if HAS_DEMS {
        let level_m = files.height_m + (1.0 - files.shares.x) * wanted.level_m;
        around.height_m += wanted.share * hollow_filling_m(wanted.level_m - around.height_m, level_m);
    }
    var land = add_land(of_files.land, around, 1.0 - files.shares.y);
    land.height_m -= (files.shares.x - files.shares.y) * wanted.level_m;
    let mountainous = of_files.mountainous + belt * (1.0 - files.shares.x) * (1.0 - wanted.share);
    return Country(land, mix(continent, of_files.inland, files.shares.x), mountainous);
}

// Lays the network's land wherever the files leave room for it. Its country already suits them.
fn with_drained_land(spot: Spot, files: DemSum, of_files: Land, drained: Land) -> Land {
    var land = add_land(of_files, drained, 1.0 - files.shares.y);
    if HAS_DEMS {
        land.height_m -= (files.shares.x - files.shares.y) * level_of_files_m(spot);
    }
    return land;
}

// The ground over a point of the sphere, without what is finer than `footprint_m`.
fn landforms(point: Fixed3, footprint_m: f32, window: Window) -> Ground {
    let spot = Spot(point, fixed_to_f32(point) / planet.radius_m, footprint_m);
    var drained = Drained(Land(), 0.0, 0.0, 0.0, DRY, 0u);
    if DRAINED {
        drained = drained_land(spot, window);
    }
    var files = DemSum();
    var detail = 1.0;
    if HAS_DEMS {
        detail = planet.detail * unprotected(point).y;
        files = sum_dems(spot, detail * planet.relief, drained);
    }
    var country = Country(add_land(Land(files.height_m, 0.0, 0.0), files.detail, 1.0), files.height_m / DEM_INLAND_M, files.mountainous);
    if DRAINED {
        country.land = with_drained_land(spot, files, country.land, drained.land);
    } else if files.shares.y < 1.0 {
        country = with_procedural_land(spot, files, country);
    }
    var land = country.land;
    if CRATERED {
        land = add_land(land, craters(spot), mix(1.0, detail, files.shares.y));
    }
    if USER_HEIGHT {
        land.height_m = checked_user_height_m(point, land.height_m, footprint_m);
    }
    if !DRAINED {
        drained.moisture = moisture(spot, country.inland, country.mountainous);
        drained.climate_moisture = drained.moisture;
        drained.layering = 1.0 - country.mountainous;
    } else if HAS_DEMS || CRATERED || USER_HEIGHT {
        drained.water = dried_up(drained.water, max(abs(land.height_m - drained.land.height_m), -DRY.depth_m * files.shares.x));
        drained.moisture = mix(drained.moisture, drained.climate_moisture, files.unfollowed);
        drained.water.area_log2 = mix(drained.water.area_log2, LEAST_AREA_LOG2, files.unfollowed);
    }
    let attributes = vec4f(drained.moisture, 0.5 + 0.4 * land.convexity, land.debris, files.shares.y);
    let rock = rock_at(spot, drained.land.height_m, drained.layering, drained.climate_moisture, files.unfollowed);
    return Ground(land.height_m, files.fine_m, saturate(attributes), rock, saturate(drained.climate_moisture), drained.water);
}
