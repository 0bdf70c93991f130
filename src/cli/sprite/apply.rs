//! `overhang sprite apply`

use super::options::{SizeArg, StageArgs};
use crate::formats::rsi::{Rsi, Source};
use crate::formats::{OutputFile, gif, has_extension, png, spare_inputs};
use crate::scene::{SpriteNoise, set_key};
use crate::sprite::export::write_displaced_rsi;
use crate::sprite::preview::Stage;
use crate::sprite::{Displacer, Effect};
use crate::{Error, Gpu, Result};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// A PNG or an .rsi folder
    sprite: PathBuf,
    /// A PNG or an .rsi folder
    #[arg(long, required_unless_present = "noise")]
    map: Option<PathBuf>,
    /// The sprite's state. Without it, an .rsi output holds every state
    #[arg(long, value_name = "S")]
    state: Option<String>,
    /// The map's state, if it has several
    #[arg(long, value_name = "S")]
    map_state: Option<String>,
    /// A .png in the sprite's own layout, an .rsi folder, or an animated .gif
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Adds the terrain's tiling noise, up to about this many pixels
    #[arg(long, value_name = "PX")]
    noise: Option<f64>,
    #[command(flatten)]
    size: SizeArg,
    #[command(flatten)]
    stage: StageArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let Args { output, .. } = args;
    if !["png", "rsi", "gif"].iter().any(|extension| has_extension(output, extension)) {
        return Err(Error::Invalid(format!(
            "{}: the output must end in .png, .rsi or .gif",
            output.display()
        )));
    }
    if !args.stage.body.is_empty() && !has_extension(output, "gif") {
        return Err(Error::Invalid(
            "--body is for a .gif; `sprite preview` draws a sheet over a body".to_owned(),
        ));
    }
    let mut noise = SpriteNoise::default();
    set_key(&mut noise, "amplitude_px", &args.noise.unwrap_or(0.0).to_string())?;
    let effect = Effect { noise, ..Effect::of_size(args.size.size) };
    let state = args.state.as_deref();
    let map = args
        .map
        .as_ref()
        .map(|path| {
            Source::open_map(path, args.map_state.as_deref())?.being(args.map_state.as_deref())
        })
        .transpose()?;
    let displacer = || Displacer::new(&Gpu::new()?);

    if has_extension(output, "rsi") {
        let (rsi, state) = if args.sprite.is_file() {
            let loose = || {
                Error::file(
                    &args.sprite,
                    "is in no RSI, so there is none to write; use a .png output",
                )
            };
            let (rsi, state) =
                Source::open(&args.sprite, state)?.being(state)?.rsi.ok_or_else(loose)?;
            (rsi, Some(state))
        } else {
            (Rsi::open(&args.sprite)?, args.state.clone())
        };
        write_displaced_rsi(
            &mut displacer()?,
            &rsi,
            state.as_deref(),
            map.as_ref(),
            &effect,
            output,
        )?;
    } else {
        let sprite = Source::open(&args.sprite, state)?.being(state)?;
        spare_inputs(output, map.iter().chain([&sprite]).map(|source| &source.file))?;
        let (sprite, map) = (sprite.sheet, map.as_ref().map(|map| &map.sheet));
        OutputFile::check(output)?.write(&if has_extension(output, "gif") {
            let (body, zoom) = (&args.stage.open_body(output)?, args.stage.zoom);
            gif::encode(
                Stage { displacer: &mut displacer()?, map, effect, body, zoom }
                    .animation(&sprite)?,
            )?
        } else {
            png::encode_rgba(&displacer()?.apply(&sprite, map, &effect)?.image)?
        })?;
    }
    log::info!("wrote {}", output.display());
    Ok(())
}
