//! Random places on dry land.

use overhang::glam::DVec3;
use overhang::{Place, Planet};

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Every part of the land is as likely as any other.
pub fn place_on_land(planet: &Planet, random: &mut fastrand::Rng) -> Result<Place> {
    for _ in 0..1000 {
        let (z, turn) = (2.0 * random.f64() - 1.0, std::f64::consts::TAU * random.f64());
        let place = Place::under(DVec3::new(turn.cos(), turn.sin(), z / (1.0 - z * z).sqrt()));
        if planet.water_levels(&[place])?[0].is_none() {
            return Ok(place);
        }
    }
    Err("the planet has no land".into())
}
