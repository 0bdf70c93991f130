//! `overhang sprite edit`

use crate::Result;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// The map: a PNG or an .rsi folder [default: a built-in example]
    map: Option<PathBuf>,
    /// The map's state [default: its first]
    #[arg(long, value_name = "S", alias = "map-state")]
    state: Option<String>,
    /// The garment to try it on
    #[arg(long, value_name = "SPRITE")]
    sprite: Option<PathBuf>,
    /// The garment's state
    #[arg(long, value_name = "S")]
    sprite_state: Option<String>,
    /// Drawn under the garment, undisplaced
    #[arg(long, value_name = "SPRITE")]
    body: Option<PathBuf>,
    /// The body's state
    #[arg(long, value_name = "S")]
    body_state: Option<String>,
}

#[cfg(feature = "viewer")]
pub fn run(args: &Args) -> Result<()> {
    let files = [
        (&args.map, &args.state),
        (&args.sprite, &args.sprite_state),
        (&args.body, &args.body_state),
    ];
    crate::viewer::edit_sprites(files.map(|(path, state)| (path.as_deref(), state.as_deref())))
}

#[cfg(not(feature = "viewer"))]
pub fn run(_: &Args) -> Result<()> {
    Err(crate::cli::view::no_viewer())
}
