// The base surface: how the landforms add up.

#import landforms/canyons.wgsl
#import landforms/continents.wgsl
#import landforms/craters.wgsl
#import landforms/dem.wgsl
#import landforms/hills.wgsl
#import landforms/mountains.wgsl
#import overlays/protect.wgsl
#import user/api.wgsl

override HAS_DEMS = false;
override CRATERED = false;

// The mean height of a range, over `mountain_height_m`.
const MOUNTAIN_LEVEL = 0.33;

struct Ground {
    // Above the radius, and the part of that which fine elevation files give.
    height_m: f32,
    fine_m: f32,
    // Moisture, convexity, debris and the share of elevation files, each from 0 to 1.
    attributes: vec4f,
}

// Where `plateaus` is 0 there is no canyon country, which stands far over the land around it.
fn procedural_land(spot: Spot, inland: f32, belt: f32, plateaus: f32) -> Land {
    let foothills = smoothstep(0.0, 0.3, belt);
    let canyon_country = province(spot, planet.canyon_share, 50u) * smoothstep(0.1, 0.3, inland) * (1.0 - foothills) * plateaus;
    let mesa_country = province(spot, planet.mesa_share, 41u) * smoothstep(0.03, 0.15, inland) * (1.0 - canyon_country);
    let hilly = (1.0 - 0.985 * plain(spot) * (1.0 - foothills)) * (1.0 - 0.65 * canyon_country);

    let shelf_m = continent_height_m(inland);
    var land = Land(shelf_m + hilly * hills(spot).w, 0.0, 0.0);
    let broad = sloped_fractal(spot, planet.hill_cells_per_m, 3u, 0.45, 31u);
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
    let bold_coast = province(spot, planet.sea_cliff_share, 45u) * (1.0 - smoothstep(0.15, 0.3, abs(inland)));
    if bold_coast > 0.0 {
        let shore = broad * planet.hill_height_m * hilly + vec4f(0.0, 0.0, 0.0, shelf_m);
        land = add_land(land, sea_cliffs(spot, shore), bold_coast);
    }
    return land;
}

// The ground over a point of the sphere, without what is finer than `footprint_m`.
fn landforms(point: Fixed3, footprint_m: f32) -> Ground {
    let spot = Spot(point, fixed_to_f32(point) / planet.radius_m, footprint_m);
    var files = DemSum();
    var detail = 1.0;
    if HAS_DEMS {
        detail = planet.detail * unprotected(point).y;
        files = sum_dems(spot, detail * planet.relief);
    }
    var land = add_land(Land(files.height_m, 0.0, 0.0), files.detail, 1.0);
    var from_sea = files.height_m / 800.0;
    var mountainous = files.mountainous;

    if files.shares.y < 1.0 {
        var setting = Setting();
        if HAS_DEMS {
            setting = setting_of_files(spot);
        }
        let continent = mix(inland(spot), setting.inland, setting.share);
        let belt = mix(mountain_belt(spot) * smoothstep(0.0, 0.4, continent), setting.belt, setting.share);
        var around = procedural_land(spot, continent, belt, 1.0 - setting.share);
        let usual_m = continent_height_m(setting.inland) + setting.belt * setting.belt * MOUNTAIN_LEVEL * planet.mountain_height_m;
        around.height_m += setting.share * (setting.level_m - usual_m);
        if HAS_DEMS {
            let level_m = files.height_m + (1.0 - files.shares.x) * setting.level_m;
            around.height_m += setting.share * hollow_filling_m(setting.level_m - around.height_m, level_m);
        }
        land = add_land(land, around, 1.0 - files.shares.y);
        land.height_m -= (files.shares.x - files.shares.y) * setting.level_m;
        from_sea = mix(continent, from_sea, files.shares.x);
        mountainous += belt * (1.0 - files.shares.x) * (1.0 - setting.share);
    }
    if CRATERED {
        land = add_land(land, craters(spot), mix(1.0, detail, files.shares.y));
    }
    if USER_HEIGHT {
        land.height_m = checked_user_height_m(point, land.height_m, footprint_m);
    }
    let attributes = vec4f(moisture(spot, from_sea, mountainous), 0.5 + 0.4 * land.convexity, land.debris, files.shares.y);
    return Ground(land.height_m, files.fine_m, saturate(attributes));
}
