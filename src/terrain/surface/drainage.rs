//! The river network that a scene asks for.

use crate::drainage::{Drainage, Landform, Recipe, Surveys};
use crate::scene::Settings;
use crate::terrain::scale::{cliff_scale, relief_scale};
use std::sync::Arc;

/// `None` where the landforms are noise, or have no height.
pub fn network(settings: &Settings, surveys: &Surveys) -> Option<Arc<Drainage>> {
    let (terrain, scale) = (&settings.terrain, relief_scale(settings.planet.radius_m));
    let landform = |share: f64, height_m: f64, wavelength_m: f64| Landform {
        share: share as f32,
        height_m: height_m as f32,
        wavelength_m: wavelength_m as f32,
    };
    let (mountains, canyons, cliffs, hills) =
        (&terrain.mountains, &terrain.canyons, &terrain.cliffs, &terrain.hills);
    // Cliffs shrink less than the rest of a small planet.
    let wall_m = cliffs.height_m * cliff_scale(settings.planet.radius_m) / scale;
    let recipe = Recipe {
        seed: settings.planet.seed,
        radius_m: settings.planet.radius_m / scale,
        land_share: terrain.continents.land as f32,
        ocean_depth_m: terrain.continents.depth_m as f32,
        mountains: landform(mountains.share, mountains.height_m, mountains.wavelength_m),
        canyons: landform(canyons.share, canyons.depth_m, canyons.wavelength_m),
        mesas: landform(cliffs.mesa_share, wall_m, cliffs.wavelength_m),
        hills: landform(1.0 - terrain.plains.share, hills.height_m, hills.wavelength_m),
        cliff_coast_share: cliffs.coast_share as f32,
        rain: terrain.drainage.rain as f32,
        lakes: terrain.drainage.lakes as f32,
        glaciers: terrain.drainage.glaciers as f32,
        surveys: surveys.clone(),
        // The shader scales all of the network's heights, so the relief needs no new network but for the files.
        survey_scale: if surveys.0.is_empty() {
            1.0
        } else {
            (scale * terrain.relief).max(1e-3).recip() as f32
        },
    };
    (terrain.drainage.enabled && terrain.relief > 0.0).then(|| Drainage::shared(recipe))
}
