//! `overhang sprite preview`

use super::options::{SizeArg, StageArgs};
use crate::cli::options::ForceArg;
use crate::formats::rsi::Source;
use crate::formats::{check_extension, png};
use crate::sprite::preview::Stage;
use crate::sprite::{Displacer, Effect};
use crate::{Gpu, Result};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// PNGs or .rsi folders, one row each
    #[arg(required = true)]
    garments: Vec<PathBuf>,
    /// A PNG or an .rsi folder
    #[arg(long)]
    map: PathBuf,
    /// The garments' state [default: the only one, or the only one named equipped-...]
    #[arg(long, value_name = "S")]
    state: Option<String>,
    /// The map's state, if it has several
    #[arg(long, value_name = "S")]
    map_state: Option<String>,
    /// The sheet, a .png
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    force: ForceArg,
    #[command(flatten)]
    size: SizeArg,
    #[command(flatten)]
    stage: StageArgs,
}

pub fn run(args: &Args) -> Result<()> {
    check_extension(&args.output, "png", "the sheet")?;
    let map_state = args.map_state.as_deref();
    let map = Source::open_map(&args.map, map_state)?.being(map_state)?;
    let garments =
        args.garments.iter().map(|path| Source::open_garment(path, args.state.as_deref()));
    let (garments, body) = (garments.collect::<Result<Vec<_>>>()?, args.stage.open_body()?);
    let inputs = garments.iter().chain(&body).chain([&map]).flat_map(Source::paths);
    let output = args.force.guard(inputs).named(&args.output)?;

    let names =
        args.garments.iter().map(|path| path.file_stem().unwrap_or_default().display().to_string());
    let garments: Vec<_> = names.zip(garments.into_iter().map(|source| source.sheet)).collect();
    let mut stage = Stage {
        body: &body.into_iter().map(|source| source.sheet).collect::<Vec<_>>(),
        displacer: &mut Displacer::new(&Gpu::new()?)?,
        map: Some(&map.sheet),
        effect: Effect::of_size(args.size.size),
        zoom: args.stage.zoom,
    };
    output.write(&png::encode_rgba(&stage.garment_sheet(&garments)?)?)?;
    log::info!("wrote {}", args.output.display());
    Ok(())
}
