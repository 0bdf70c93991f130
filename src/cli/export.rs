//! `overhang export`

use super::area::{AreaArgs, length};
use super::options::{ForceArg, SceneArgs};
use super::parts::PartArgs;
use crate::tools::export::{Export, Pieces};
use crate::{Gpu, Planet, Result};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// A .glb, .ply or .obj
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    force: ForceArg,
    /// Drop triangles while the surface stays within this many metres
    #[arg(long, value_name = "M", allow_hyphen_values = true, value_parser = length)]
    simplify: Option<f64>,
    /// Cut it into N x N files with identical borders: NAME_x0_y0.glb and so on
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=64))]
    tiles: u32,
    /// Just the displaced walls, with a lowered heightmap to go under them
    #[arg(long, conflicts_with = "tiles")]
    cliffs_only: bool,
    /// The whole planet as one closed mesh
    #[arg(long, conflicts_with_all = ["at", "view", "extent", "size", "footprint", "tiles", "cliffs_only"])]
    planet: bool,
    #[command(flatten)]
    area: AreaArgs,
    #[command(flatten)]
    scene: SceneArgs,
    #[command(flatten)]
    parts: PartArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let scene = args.scene.load()?;
    if !args.planet {
        args.area.grid(args.tiles)?;
    }
    let pieces = if args.cliffs_only { Pieces::Walls } else { Pieces::Tiles(args.tiles) };
    let guard = args.force.guard(args.scene.inputs(&scene));
    let export = Export::to(&args.output, pieces, args.simplify, &guard, args.parts.parts())?;
    let mut planet = Planet::new(&Gpu::new()?, &scene)?;
    if args.planet {
        return export.planet(&mut planet, args.area.spacing);
    }
    let area = args.area.find(&mut planet, args.tiles)?;
    let (lat, lon) = (area.centre.lat_deg(), area.centre.lon_deg());
    log::info!("the origin is at {lat:.6}, {lon:.6}, {:.3} m above sea level", area.origin_m);
    export.area(&mut planet, &area)
}
