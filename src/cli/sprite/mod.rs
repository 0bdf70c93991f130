//! `overhang sprite`

mod apply;
mod check;
mod editor;
mod edits;
mod fit;
mod new;
mod options;
mod preview;

use crate::Result;
use crate::cli::context::Context;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Displace a sprite: to a sheet, a whole RSI or an animated GIF
    Apply(apply::Args),
    /// Find reads outside the frame and other faults, in an RSI or a tree of them
    Check(check::Args),
    /// Start a neutral map
    New(new::Args),
    /// Move the picture within a selection
    Nudge(edits::NudgeArgs),
    /// Mirror a selection, or make the west frame from the east
    Flip(edits::FlipArgs),
    /// Cut a selection out, or restore it
    Mask(edits::MaskArgs),
    /// Derive a map from sprites before and after they were redrawn
    Fit(fit::Args),
    /// Show one map on many garments, over a body
    Preview(preview::Args),
    /// Open the map editor
    Edit(editor::Args),
}

pub fn run(command: &Command, context: &mut Context) -> Result<()> {
    match command {
        Command::Apply(args) => apply::run(args, context),
        Command::Check(args) => check::run(args, context),
        Command::New(args) => new::run(args),
        Command::Nudge(args) => edits::nudge(args),
        Command::Flip(args) => edits::flip(args),
        Command::Mask(args) => edits::mask(args),
        Command::Fit(args) => fit::run(args, context),
        Command::Preview(args) => preview::run(args, context),
        Command::Edit(args) => editor::run(args),
    }
}
