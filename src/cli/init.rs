//! `overhang init`

use super::options::SceneArgs;
use crate::formats::{OutputFile, spare_inputs};
use crate::{Error, Result};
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
    spare_inputs(&args.output, &scene.files())?;
    let output = OutputFile::check(&args.output)?;
    if args.output.exists() && !args.force {
        return Err(Error::file(&args.output, "already exists; pass --force to replace it"));
    }
    output.write(scene.to_toml().as_bytes())?;
    log::info!("wrote {}", args.output.display());
    Ok(())
}
