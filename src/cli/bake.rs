//! `overhang bake`

use super::area::AreaArgs;
use super::options::{ForceArg, SceneArgs};
use super::parts::PartArgs;
use crate::tools::area::Area;
use crate::tools::bake::Bake;
use crate::tools::parts::fingerprint;
use crate::{Gpu, Planet, Result};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// The folder for the images; it is made if need be
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    #[command(flatten)]
    force: ForceArg,
    /// Bake this many steep patches, into folders 0001, 0002 and so on
    #[arg(long, value_name = "N", conflicts_with_all = ["at", "view", "footprint"])]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=9999))]
    count: Option<u32>,
    #[command(flatten)]
    area: AreaArgs,
    #[command(flatten)]
    scene: SceneArgs,
    #[command(flatten)]
    parts: PartArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let (cells, spacing_m) = args.area.grid(1)?;
    let scene = args.scene.load()?;
    let (guard, parts) = (args.force.guard(args.scene.inputs(&scene)), args.parts.parts());
    let folder = |index: usize| match args.count {
        Some(_) => args.output.join(format!("{:04}", index + 1)),
        None => args.output.clone(),
    };
    let indices = parts.indices(args.count.unwrap_or(1) as usize)?;
    let bakes: Vec<_> =
        indices.clone().map(|index| Bake::to(&folder(index), &guard)).collect::<Result<_>>()?;
    bakes.first().iter().try_for_each(|bake| bake.probe())?;

    let (mut planet, scene) = (Planet::new(&Gpu::new()?, &scene)?, fingerprint(&scene));
    let places = args
        .count
        .map(|count| planet.steep_places(count as usize, f64::from(cells.x) * spacing_m))
        .transpose()?;
    for (index, bake) in indices.zip(bakes) {
        let area = match &places {
            Some(places) => Area::patch(&mut planet, places[index], cells, spacing_m)?,
            None => args.area.find(&mut planet, 1)?,
        };
        bake.write(&mut planet, &area, scene, &parts)?;
    }
    Ok(())
}
