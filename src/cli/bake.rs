//! `overhang bake`

use super::area::AreaArgs;
use super::options::SceneArgs;
use super::parts::PartArgs;
use crate::formats::make_folder;
use crate::tools::area::Area;
use crate::tools::bake::{LAST_FILE, bake};
use crate::{Gpu, Planet, Result};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// The folder for the images; it is made if need be
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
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
    let inputs = args.scene.inputs(&scene);
    args.parts.check(args.count.unwrap_or(1) as usize)?;
    let mut planet = Planet::new(&Gpu::new()?, &scene)?;
    let mut patches = vec![(args.output.clone(), None)];
    if let Some(count) = args.count {
        make_folder(&args.output)?;
        let places = planet.steep_places(count as usize, f64::from(cells.x) * spacing_m)?;
        let numbered = |(number, place)| (args.output.join(format!("{number:04}")), Some(place));
        patches = (1..).zip(places).map(numbered).collect();
    }
    for (number, (folder, place)) in (1..).zip(patches) {
        if !args.parts.wants(number, &folder.join(LAST_FILE)) {
            continue;
        }
        let area = match place {
            Some(place) => Area::patch(&mut planet, place, cells, spacing_m)?,
            None => args.area.find(&mut planet, 1)?,
        };
        bake(&mut planet, &area, &folder, &inputs)?;
        let [width, height] = (area.cells + 1).to_array();
        log::info!("wrote {} ({width} x {height} pixels)", folder.display());
    }
    Ok(())
}
