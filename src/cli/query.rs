//! `overhang query`

use super::console::{print, print_json};
use super::options::{SceneArgs, place};
use crate::{Gpu, Place, Planet, Result};

#[derive(clap::Args)]
pub struct Args {
    /// A place in degrees; repeatable
    #[arg(long, value_name = "LAT,LON", required = true, allow_hyphen_values = true, value_parser = place)]
    at: Vec<Place>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    scene: SceneArgs,
}

#[derive(serde::Serialize)]
struct Answer {
    lat: f64,
    lon: f64,
    hits_m: Vec<f64>,
}

pub fn run(args: &Args) -> Result<()> {
    let scene = args.scene.load()?;
    let crossings = Planet::new(&Gpu::new()?, &scene)?.crossings(&args.at)?;
    let answer = |(place, hits_m): (&Place, _)| Answer {
        lat: place.lat_deg(),
        lon: place.lon_deg(),
        hits_m,
    };
    let answers: Vec<_> = args.at.iter().zip(crossings).map(answer).collect();
    if args.json {
        return print_json(&answers);
    }
    answers.iter().try_for_each(|Answer { lat, lon, hits_m }| {
        let heights: Vec<_> = hits_m.iter().map(|m| format!("{m:.3} m")).collect();
        print(format_args!("{lat}, {lon}: {}", heights.join(", ")))
    })
}
