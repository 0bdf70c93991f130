//! `overhang sprite fit`

use super::options::NewMapArgs;
use crate::Result;
use crate::cli::context::Context;
use crate::formats::rsi::Source;
use crate::sprite::fit::{agreement, fit};
use crate::sprite::{Displacer, Effect};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// A sprite as it was, and as redrawn; repeatable. A PNG inside an RSI picks that state
    #[arg(long, num_args = 2, value_names = ["BEFORE", "AFTER"], required = true)]
    pair: Vec<PathBuf>,
    /// The state in each RSI
    #[arg(long, value_name = "S")]
    state: Option<String>,
    /// The state in each AFTER, if it is another
    #[arg(long, value_name = "S")]
    after_state: Option<String>,
    /// The map: an .rsi folder, which gains a state if it exists, or a .png
    #[arg(short, long, value_name = "MAP")]
    output: PathBuf,
    /// The new state's name
    #[arg(long, value_name = "S", default_value = "map")]
    map_state: String,
    /// The farthest that a pixel may have moved along each axis
    #[arg(long, value_name = "PX", default_value_t = 8, value_parser = clap::value_parser!(u32).range(1..=127))]
    reach: u32,
    #[command(flatten)]
    new: NewMapArgs,
}

pub fn run(args: &Args, context: &mut Context) -> Result<()> {
    let open =
        |path: &PathBuf, state: Option<&String>| Source::open(path, state.map(String::as_str));
    let (state, named) = (args.state.as_ref(), args.pair.as_chunks::<2>().0);
    let pairs = named.iter().map(|[before, after]| {
        Ok([open(before, state)?, open(after, args.after_state.as_ref().or(state))?])
    });
    let sources = pairs.collect::<Result<Vec<_>>>()?;
    let pairs: Vec<_> =
        sources.iter().map(|pair| pair.clone().map(|source| source.sheet)).collect();
    let new = args.new.made_from(sources.as_flattened());
    new.check(&args.output, &args.map_state, pairs[0][0].frame_size())?;
    let displacer = Displacer::new(&context.gpu()?)?;

    let map = fit(&pairs, args.reach)?;
    new.write(&args.output, &args.map_state, &map)?;
    log::info!("wrote {}", args.output.display());
    for ([before, after], [_, name]) in pairs.iter().zip(named) {
        let fitted = agreement(after, &displacer.apply(before, Some(&map), &Effect::of_size(127))?);
        let neutral = agreement(after, before);
        context.print(format_args!(
            "{}: {:.1}% of its pixels match, and {:.1}% with no map",
            name.display(),
            fitted * 100.0,
            neutral * 100.0
        ))?;
    }
    Ok(())
}
