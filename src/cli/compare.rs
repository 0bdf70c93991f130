//! `overhang compare`

use super::context::Context;
use super::options::{CameraArgs, ForceArg, SceneArgs, StillArgs};
use crate::analysis::compare::{PATCH_CELLS, compare};
use crate::formats::{check_extension, png};
use crate::render::check_size;
use crate::{Layer, RenderOptions, Result};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// The sheet, a .png
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    force: ForceArg,
    /// Print the figures as JSON, not as a table
    #[arg(long)]
    json: bool,
    /// color, clay, or a debug view
    #[arg(long, value_name = "NAME", default_value = "color")]
    layer: Layer,
    #[command(flatten)]
    scene: SceneArgs,
    #[command(flatten)]
    camera: CameraArgs,
    #[command(flatten)]
    picture: StillArgs,
}

pub fn run(args: &Args, context: &mut Context) -> Result<()> {
    check_extension(&args.output, "png", "the sheet")?;
    check_size(args.picture.picture.options().size)?;
    let scene = args.scene.load()?;
    let output = args.force.guard(args.scene.inputs(&scene)).named(&args.output)?;
    let planet = context.planet(&scene)?;
    let view = args.camera.find(&planet)?;
    let place = planet.place_seen_from(args.camera.viewpoint(&scene)?)?;

    let options = RenderOptions { layer: args.layer, ..args.picture.options(planet.gpu()) };
    let (report, sheet) = compare(&planet, &view, (place, PATCH_CELLS), options)?;
    output.write(&png::encode(options.size, &sheet.image)?)?;
    log::info!("wrote {}", args.output.display());
    if args.json {
        context.print_json(&report)
    } else {
        context.print(report.to_string().trim_end())
    }
}
