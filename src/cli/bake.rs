//! `overhang bake`

use super::area::AreaArgs;
use super::context::Context;
use super::options::{ForceArg, SceneArgs};
use super::parts::PartArgs;
use crate::Result;
use crate::bake::{Bake, BakeOptions};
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

pub fn run(args: &Args, context: &mut Context) -> Result<()> {
    let (scene, output) = (args.scene.load()?, args.parts.options(&args.force, &args.scene));
    let options = BakeOptions { area: args.area.options(), count: args.count, output };
    Bake::new(&args.output, &scene, &options)?.write(&context.planet(&scene)?)
}
