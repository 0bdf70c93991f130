// The base surface: how the landforms add up.

#import landforms/cliffs.wgsl
#import landforms/continents.wgsl
#import landforms/elevation.wgsl
#import landforms/hills.wgsl
#import landforms/mountains.wgsl

override SURVEYED = false;

fn procedural_height_m(point: Fixed3, footprint_m: f32) -> f32 {
    let inland = inland(point, footprint_m);
    let belt = mountain_belt(point, footprint_m) * smoothstep(0.0, 0.5, inland);
    let mesas = mesa_country(point) * smoothstep(0.02, 0.15, inland) * (1.0 - smoothstep(0.0, 0.3, belt));
    var height_m = continent_height_m(inland) + hill_height_m(point, footprint_m);
    if belt > 0.0 {
        height_m += belt * belt * mountain_height_m(point, footprint_m);
    }
    if mesas > 0.0 {
        height_m += mesas * cliff_height_m(point, footprint_m);
    }
    return height_m;
}

// Detail continues below the file's pixels: ridges where it is rugged, and mesas on calm uplands.
fn surveyed_height_m(point: Fixed3, footprint_m: f32) -> f32 {
    let survey = surveyed_m(point);
    // Fades at the shore, which leaves coastlines where the file has them.
    let rugged_m = min(survey.y * 1.5 + 0.2 * abs(survey.x), 1.5 * abs(survey.x));
    let ridge_cells_per_m = planet.survey_ridge_cells_per_m;
    let ridge_m = min(rugged_m * 1.8, 0.165 / ridge_cells_per_m) * planet.detail;
    var height_m = survey.x + ridge_m * ridges(point, ridge_cells_per_m, footprint_m);

    let upland = smoothstep(150.0, 500.0, abs(survey.x)) * (1.0 - smoothstep(150.0, 400.0, survey.y));
    let mesas = mesa_country(point) * upland;
    if mesas > 0.0 {
        height_m += mesas * (cliff_height_m(point, footprint_m) - 0.62 * planet.cliff_height_m);
    }
    return height_m;
}

// Height above the radius at a point of the sphere, without what is finer than `footprint_m`.
fn landform_height_m(point: Fixed3, footprint_m: f32) -> f32 {
    if SURVEYED {
        return surveyed_height_m(point, footprint_m);
    }
    return procedural_height_m(point, footprint_m);
}
