//! The options that say which area `export` and `bake` take.

use super::options::place;
use crate::Place;
use crate::export::{AreaOptions, Site};

#[derive(clap::Args)]
#[command(next_help_heading = "Area")]
pub struct AreaArgs {
    /// The centre, in degrees
    #[arg(long, value_name = "LAT,LON", allow_hyphen_values = true, value_parser = place)]
    at: Option<Place>,
    /// Or the place that a view looks at: orbit, horizon, cliff, ground or a bookmark [default: the scene's camera, or cliff]
    #[arg(long, value_name = "NAME", conflicts_with = "at")]
    view: Option<String>,
    /// The side of the square, in metres [default: 400]
    #[arg(long, value_name = "M", allow_hyphen_values = true, value_parser = length)]
    extent: Option<f64>,
    /// Metres between vertices [default: 1, or a footprint's pixel]
    #[arg(long, value_name = "M", allow_hyphen_values = true, value_parser = length)]
    spacing: Option<f64>,
    /// Vertices along a side, such as 1025 or 4033, in place of the extent or the spacing
    #[arg(long, value_name = "N", value_parser = side)]
    size: Option<u32>,
    /// The last elevation file's own area instead: flat, on its own pixel grid
    #[arg(long, conflicts_with_all = ["at", "view", "extent"])]
    footprint: bool,
    /// Measure heights from sea level, not from the ground at the centre
    #[arg(long, requires = "footprint")]
    from_sea_level: bool,
}

impl AreaArgs {
    pub fn options(&self) -> AreaOptions {
        let site = match (self.at, &self.view) {
            _ if self.footprint => Site::Footprint { from_sea_level: self.from_sea_level },
            (Some(place), _) => Site::At(place),
            (None, Some(name)) => Site::View(name.clone()),
            (None, None) => Site::Camera,
        };
        AreaOptions { site, extent_m: self.extent, spacing_m: self.spacing, size: self.size }
    }
}

pub fn length(text: &str) -> Result<f64, String> {
    let metres = text.trim().parse().ok().filter(|m: &f64| *m > 0.0 && m.is_finite());
    metres.ok_or_else(|| "must be a number of metres over 0".to_owned())
}

/// Also as a square picture's size would be written.
fn side(text: &str) -> Result<u32, String> {
    let [width, height] =
        text.trim().parse().map(|side| [side; 2]).or_else(|_| super::options::size(text))?;
    Some(width)
        .filter(|_| width == height && width >= 2)
        .ok_or_else(|| "must be one number, 2 or more".to_owned())
}
