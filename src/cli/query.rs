//! `overhang query`

use super::context::Context;
use super::options::{SceneArgs, place};
use super::points::read_points;
use crate::{Place, Result};
use std::path::PathBuf;

/// Places that are searched together. A larger batch is no faster, and is longer in coming.
const BATCH_PLACES: usize = 256;

#[derive(clap::Args)]
pub struct Args {
    /// A place in degrees; repeatable
    #[arg(long, value_name = "LAT,LON", allow_hyphen_values = true, value_parser = place)]
    at: Vec<Place>,
    /// A file with LAT,LON on each line, or - for standard input [default: that, if there is no --at]
    #[arg(long, value_name = "FILE")]
    points: Option<PathBuf>,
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
    water_m: Option<f64>,
}

pub fn run(args: &Args, context: &mut Context) -> Result<()> {
    let scene = args.scene.load()?;
    let places = read_points(&args.at, args.points.as_deref(), BATCH_PLACES)?;
    let (mut planet, mut count) = (None, 0);
    // Each batch is whatever has arrived, so a program that waits for one answer gets it.
    while let Ok(first) = places.recv() {
        let (mut batch, mut outcome) = (Vec::new(), Ok(()));
        for place in std::iter::once(first).chain(places.try_iter()).take(BATCH_PLACES) {
            outcome = place.map(|place| batch.push(place));
        }
        if batch.is_empty() {
            return outcome;
        }
        let planet = match &mut planet {
            Some(planet) => planet,
            none => none.insert(context.planet(&scene)?),
        };
        // Only the JSON gives the water.
        let waters_m =
            if args.json { planet.water_levels(&batch)? } else { vec![None; batch.len()] };
        let found = planet.crossings(&batch)?.into_iter().zip(waters_m);
        for (place, (hits_m, water_m)) in batch.iter().zip(found) {
            let answer = Answer { lat: place.lat_deg(), lon: place.lon_deg(), hits_m, water_m };
            if !context.print_line(if args.json {
                answer.json_line(count)
            } else {
                answer.line()
            })? {
                return Ok(());
            }
            count += 1;
        }
        outcome?;
    }
    args.json.then(|| context.print(if count == 0 { "[]" } else { "]" })).transpose().map(drop)
}

impl Answer {
    fn line(&self) -> String {
        let heights: Vec<_> = self.hits_m.iter().map(|m| format!("{m:.3} m")).collect();
        format!("{}, {}: {}", self.lat, self.lon, heights.join(", "))
    }

    /// The comma comes first, since the next answer may never come.
    fn json_line(&self, earlier: usize) -> String {
        format!("{} {}", if earlier == 0 { '[' } else { ',' }, serde_json::json!(self))
    }
}
