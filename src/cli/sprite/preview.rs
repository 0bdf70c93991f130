//! `overhang sprite preview`

use super::options::{PreviewArgs, SizeArg};
use crate::Result;
use crate::cli::context::Context;
use crate::cli::options::ForceArg;
use crate::formats::rsi::Source;
use crate::formats::{check_extension, png};
use crate::sprite::preview::Preview;
use crate::sprite::{Displacer, Effect};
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
    preview: PreviewArgs,
}

pub fn run(args: &Args, context: &mut Context) -> Result<()> {
    check_extension(&args.output, "png", "the sheet")?;
    let map_state = args.map_state.as_deref();
    let map = Source::open_map(&args.map, map_state)?.being(map_state)?;
    let garments =
        args.garments.iter().map(|path| Source::open_garment(path, args.state.as_deref()));
    let (garments, body) = (garments.collect::<Result<Vec<_>>>()?, args.preview.open_body()?);
    let inputs = garments.iter().chain(&body).chain([&map]).flat_map(Source::paths);
    let output = args.force.guard(inputs).named(&args.output)?;

    let names =
        args.garments.iter().map(|path| path.file_stem().unwrap_or_default().display().to_string());
    let garments: Vec<_> = names.zip(garments.into_iter().map(|source| source.sheet)).collect();
    let preview = Preview {
        body: &body.into_iter().map(|source| source.sheet).collect::<Vec<_>>(),
        displacer: &Displacer::new(&context.gpu()?)?,
        map: Some(&map.sheet),
        effect: Effect::of_size(args.size.size),
        zoom: args.preview.zoom,
    };
    output.write(&png::encode_rgba(&preview.garment_sheet(&garments)?)?)?;
    log::info!("wrote {}", args.output.display());
    Ok(())
}
