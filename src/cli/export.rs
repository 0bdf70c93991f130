//! `overhang export`

use super::area::{AreaArgs, length};
use super::context::Context;
use super::options::{ForceArg, SceneArgs};
use super::parts::PartArgs;
use crate::Result;
use crate::export::{Export, ExportOptions, Pieces};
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
    /// Also list the area's trees, shrubs and boulders in a .json
    #[arg(long, value_name = "FILE", conflicts_with = "planet")]
    instances: Option<PathBuf>,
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

pub fn run(args: &Args, context: &mut Context) -> Result<()> {
    let scene = args.scene.load()?;
    let pieces = match (args.planet, args.cliffs_only) {
        (true, _) => Pieces::Planet,
        (_, true) => Pieces::Walls,
        _ => Pieces::Tiles(args.tiles),
    };
    let output = args.parts.options(&args.force, &args.scene);
    let options = ExportOptions {
        area: args.area.options(),
        pieces,
        simplify_m: args.simplify,
        instances: args.instances.clone(),
        output,
    };
    Export::new(&args.output, &scene, &options)?.write(&context.planet(&scene)?)
}
