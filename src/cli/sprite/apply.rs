//! `overhang sprite apply`

use super::options::{PreviewArgs, SizeArg};
use crate::Result;
use crate::cli::context::Context;
use crate::cli::options::ForceArg;
use crate::sprite::{Effect, FileOptions, files::displace_file_on};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// A PNG or an .rsi folder
    sprite: PathBuf,
    /// A PNG or an .rsi folder
    #[arg(long, required_unless_present = "noise")]
    map: Option<PathBuf>,
    /// The sprite's state. An .rsi output takes several; without it, that has every state, with the worn ones displaced
    #[arg(long, value_name = "S")]
    state: Vec<String>,
    /// The map's state, if it has several
    #[arg(long, value_name = "S")]
    map_state: Option<String>,
    /// A .png in the sprite's own layout, an .rsi folder, or an animated .gif
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    force: ForceArg,
    /// Adds the terrain's tiling noise, up to about this many pixels
    #[arg(long, value_name = "PX")]
    noise: Option<f64>,
    #[command(flatten)]
    size: SizeArg,
    #[command(flatten)]
    preview: PreviewArgs,
}

pub fn run(args: &Args, context: &mut Context) -> Result<()> {
    let options = FileOptions {
        states: args.state.clone(),
        map: args.map.clone(),
        map_state: args.map_state.clone(),
        effect: Effect::of_size(args.size.size).with_noise(args.noise.unwrap_or(0.0))?,
        body: args.preview.body.clone(),
        body_state: args.preview.body_state.clone(),
        zoom: Some(args.preview.zoom),
        force: args.force.force,
    };
    displace_file_on(&|| context.gpu(), &args.sprite, &args.output, &options)
}
