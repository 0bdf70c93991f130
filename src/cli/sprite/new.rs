//! `overhang sprite new`

use super::options::NewMapArgs;
use crate::formats::has_extension;
use crate::formats::rsi::Rsi;
use crate::formats::sheet::Sheet;
use crate::sprite::NEUTRAL;
use crate::{Error, Result};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// An .rsi folder, which gains a state if it exists, or a .png
    #[arg(required_unless_present = "output")]
    map: Option<PathBuf>,
    /// The same as MAP
    #[arg(short, long, value_name = "MAP", conflicts_with = "map")]
    output: Option<PathBuf>,
    /// The new state's name
    #[arg(long, value_name = "S", default_value = "map")]
    state: String,
    /// The frame's size [default: the RSI's, or 32x32]
    #[arg(long, value_name = "WxH", value_parser = crate::cli::options::size)]
    frame: Option<[u32; 2]>,
    /// 1, 4 or 8 [default: 4, or 1 for a .png]
    #[arg(long, value_name = "N")]
    directions: Option<usize>,
    #[command(flatten)]
    new: NewMapArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let path = args.map.clone().or(args.output.clone()).unwrap_or_default();
    let directions = args.directions.unwrap_or(if has_extension(&path, "png") { 1 } else { 4 });
    if ![1, 4, 8].contains(&directions) {
        return Err(Error::Invalid(format!("a map has 1, 4 or 8 directions, not {directions}")));
    }
    let existing = Rsi::is_in(&path).then(|| Rsi::open(&path)).transpose()?;
    let frame = args.frame.or(existing.map(|rsi| rsi.meta.frame_size)).unwrap_or([32, 32]);
    args.new.made_from(&[]).write(
        &path,
        &args.state,
        &Sheet::filled(frame, directions, NEUTRAL)?,
    )?;
    log::info!("wrote {}", path.display());
    Ok(())
}
