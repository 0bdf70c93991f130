//! `overhang init`

use super::options::SceneArgs;
use crate::Result;
use crate::formats::Guard;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// The scene file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    scene: SceneArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let scene = args.scene.load()?;
    let output = Guard::new(scene.files(), args.force).new_file(&args.output)?;
    output.write(scene.to_toml().as_bytes())?;
    log::info!("wrote {}", args.output.display());
    Ok(())
}
