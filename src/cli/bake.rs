//! `overhang bake`

use super::area::AreaArgs;
use super::options::SceneArgs;
use crate::tools::area::Area;
use crate::tools::bake::{bake, make_folder};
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
}

pub fn run(args: &Args) -> Result<()> {
    let (cells, spacing_m) = args.area.grid(1)?;
    let scene = args.scene.load()?;
    let inputs = args.scene.inputs(&scene);
    let mut planet = Planet::new(&Gpu::new()?, &scene)?;
    let bake_into = |planet: &mut Planet, area: Area, folder: PathBuf| {
        bake(planet, &area, &folder, &inputs)?;
        log::info!(
            "wrote {} ({} x {} pixels)",
            folder.display(),
            area.cells.x + 1,
            area.cells.y + 1
        );
        Ok(())
    };
    let Some(count) = args.count else {
        let area = args.area.find(&mut planet, 1)?;
        return bake_into(&mut planet, area, args.output.clone());
    };
    make_folder(&args.output)?;
    let places = planet.steep_places(count as usize, f64::from(cells.x) * spacing_m)?;
    (1..).zip(places).try_for_each(|(number, place)| {
        let area = Area::patch(&mut planet, place, cells, spacing_m)?;
        bake_into(&mut planet, area, args.output.join(format!("{number:04}")))
    })
}
