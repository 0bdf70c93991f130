//! `overhang sprite preview`

use super::options::{SizeArg, StageArgs};
use crate::formats::rsi::Source;
use crate::formats::{OutputFile, png, spare_inputs};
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
    size: SizeArg,
    #[command(flatten)]
    stage: StageArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let output = OutputFile::with_extension(&args.output, "png", "the sheet")?;
    let map_state = args.map_state.as_deref();
    let map = Source::open_map(&args.map, map_state)?.being(map_state)?;
    spare_inputs(&args.output, [&map.file])?;
    let garment = |path: &PathBuf| {
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let source = Source::open_garment(path, args.state.as_deref())?;
        spare_inputs(&args.output, [&source.file]).map(|()| (name, source.sheet))
    };
    let garments = args.garments.iter().map(garment).collect::<Result<Vec<_>>>()?;
    let mut stage = Stage {
        body: &args.stage.open_body(&args.output)?,
        displacer: &mut Displacer::new(&Gpu::new()?)?,
        map: Some(&map.sheet),
        effect: Effect::of_size(args.size.size),
        zoom: args.stage.zoom,
    };
    output.write(&png::encode_rgba(&stage.garment_sheet(&garments)?)?)?;
    log::info!("wrote {}", args.output.display());
    Ok(())
}
