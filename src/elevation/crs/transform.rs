//! From a file's coordinates to latitude and longitude, and back.

use crate::Place;
use crate::sphere::LocalFrame;
use glam::DVec2;
use proj4rs::Proj;
use proj4rs::adaptors::transform_xy;
use std::sync::Arc;

#[derive(Clone)]
pub enum Crs {
    /// Degrees east and north. They are used as they are, on the sphere.
    Geographic,
    /// A map projection, and WGS 84.
    Projected(Arc<[Proj; 2]>),
    /// Metres on the plane that touches the sphere at a place, as a patch has them.
    Tangent { frame: LocalFrame, radius_m: f64 },
}

impl Crs {
    /// `None` off the planet.
    pub fn place(&self, at: DVec2) -> Option<Place> {
        match self {
            Self::Geographic => Place::new(at.y.clamp(-90.0, 90.0), at.x).ok(),
            Self::Projected(systems) => {
                let (lon, lat) = transform_xy(&systems[0], &systems[1], at.x, at.y).ok()?;
                Place::new(lat.to_degrees(), lon.to_degrees()).ok()
            }
            Self::Tangent { frame, radius_m } => {
                Some(Place::under(frame.up * *radius_m + frame.east * at.x + frame.north * at.y))
            }
        }
    }

    /// Longitudes come out within half a turn of `near`.
    pub fn coordinates(&self, place: Place, near: DVec2) -> Option<DVec2> {
        let at = match self {
            Self::Geographic => {
                let lon = (place.lon_deg() - near.x + 180.0).rem_euclid(360.0);
                DVec2::new(lon + near.x - 180.0, place.lat_deg())
            }
            Self::Projected(systems) => {
                let [lon, lat] = [place.lon_deg(), place.lat_deg()].map(f64::to_radians);
                transform_xy(&systems[1], &systems[0], lon, lat).ok()?.into()
            }
            Self::Tangent { frame, radius_m } => {
                let local = frame.planet_from_local().transpose() * place.up();
                (local.z > 0.01).then(|| local.truncate() * (radius_m / local.z))?
            }
        };
        at.is_finite().then_some(at)
    }
}
