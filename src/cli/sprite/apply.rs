//! `overhang sprite apply`

use super::options::{SizeArg, StageArgs};
use crate::cli::options::ForceArg;
use crate::formats::rsi::{Rsi, Source};
use crate::formats::{gif, has_extension, png};
use crate::scene::{SpriteNoise, set_key};
use crate::sprite::export::DisplacedRsi;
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
    if args.state.len() > 1 && !has_extension(output, "rsi") {
        return Err(Error::Invalid("only an .rsi can hold more than one --state".to_owned()));
    }
    let mut noise = SpriteNoise::default();
    set_key(&mut noise, "amplitude_px", &args.noise.unwrap_or(0.0).to_string())?;
    let effect = Effect { noise, ..Effect::of_size(args.size.size) };
    let state = args.state.first().map(String::as_str);
    let map = args
        .map
        .as_ref()
        .map(|path| {
            Source::open_map(path, args.map_state.as_deref())?.being(args.map_state.as_deref())
        })
        .transpose()?;
    let displacer = || Displacer::new(&Gpu::new()?);

    if has_extension(output, "rsi") {
        let (rsi, states) = if args.sprite.is_file() {
            let loose = || {
                Error::file(
                    &args.sprite,
                    "is in no RSI, so there is none to write; use a .png output",
                )
            };
            let (rsi, state) =
                Source::open(&args.sprite, state)?.being(state)?.rsi.ok_or_else(loose)?;
            (rsi, vec![state])
        } else {
            (Rsi::open(&args.sprite)?, args.state.clone())
        };
        let guard =
            args.force.guard(map.iter().flat_map(Source::paths).chain([rsi.folder.clone()]));
        DisplacedRsi::to(output, &rsi, &states, map.as_ref(), &guard)?.write(
            &mut displacer()?,
            map.as_ref(),
            &effect,
        )?;
    } else {
        let (sprite, body) =
            (Source::open(&args.sprite, state)?.being(state)?, args.stage.open_body()?);
        let inputs = map.iter().chain([&sprite]).chain(&body).flat_map(Source::paths);
        let file = args.force.guard(inputs).named(output)?;
        let (sprite, map) = (sprite.sheet, map.as_ref().map(|map| &map.sheet));
        file.write(&if has_extension(output, "gif") {
            let (body, zoom) =
                (&body.into_iter().map(|source| source.sheet).collect::<Vec<_>>(), args.stage.zoom);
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
