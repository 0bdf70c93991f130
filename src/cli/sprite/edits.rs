//! `overhang sprite nudge`, `flip` and `mask`

use crate::Result;
use crate::cli::options::numbers;
use crate::formats::rsi::Source;
use crate::formats::sheet::FACINGS;
use crate::names::find_name;
use crate::sprite::edit::{Edit, Selection, edit};
use std::path::PathBuf;

#[derive(clap::Args)]
struct Target {
    /// A PNG or an .rsi folder, which is changed in place
    map: PathBuf,
    /// The map's state, if it has several
    #[arg(long, value_name = "S")]
    state: Option<String>,
    /// south, north, east, west, south-east, ... or their initials [default: all]
    #[arg(long, value_name = "NAME", value_parser = facing)]
    facing: Option<usize>,
    /// The selection within a frame [default: all of it]
    #[arg(long, value_name = "X,Y,W,H", value_parser = numbers::<u32, 4>)]
    rect: Option<[u32; 4]>,
    /// Mark the changed pixels in blue, which the game ignores
    #[arg(long)]
    mark: bool,
}

#[derive(clap::Args)]
pub struct NudgeArgs {
    #[command(flatten)]
    target: Target,
    /// Steps to move the picture right and down; 1,0 lowers red by one
    #[arg(long, value_name = "DX,DY", allow_hyphen_values = true, value_parser = numbers::<i32, 2>)]
    by: [i32; 2],
}

#[derive(clap::Args)]
pub struct FlipArgs {
    #[command(flatten)]
    target: Target,
    /// Left for right (the default)
    #[arg(long, conflicts_with = "vertical")]
    horizontal: bool,
    /// Top for bottom
    #[arg(long)]
    vertical: bool,
    /// Only turn the offsets round, and leave each pixel in its place
    #[arg(long)]
    offsets_only: bool,
    /// Make the west frame the mirror image of the east one; --rect is in the west frame
    #[arg(long, conflicts_with_all = ["vertical", "offsets_only", "facing"])]
    west_from_east: bool,
}

#[derive(clap::Args)]
pub struct MaskArgs {
    #[command(flatten)]
    target: Target,
    /// Hide the selection (the default)
    #[arg(long, conflicts_with = "restore")]
    cut: bool,
    /// Show it again
    #[arg(long)]
    restore: bool,
}

fn facing(text: &str) -> Result<usize, String> {
    let short = text.to_lowercase().replace(['-', '_', ' '], "");
    let is_short_for = |name: &&str| {
        short == name.replace('-', "")
            || short == name.split('-').map(|word| &word[..1]).collect::<String>()
    };
    FACINGS.iter().position(is_short_for).map_or_else(|| find_name("facing", text, &FACINGS), Ok)
}

pub fn nudge(args: &NudgeArgs) -> Result<()> {
    args.target.change(Edit::Nudge(args.by))
}

pub fn flip(args: &FlipArgs) -> Result<()> {
    let axis = usize::from(args.vertical);
    args.target.change(match (args.west_from_east, args.offsets_only) {
        (true, _) => Edit::WestFromEast,
        (_, true) => Edit::Negate { axis },
        _ => Edit::Flip { axis },
    })
}

pub fn mask(args: &MaskArgs) -> Result<()> {
    args.target.change(if args.restore { Edit::Restore } else { Edit::Cut })
}

impl Target {
    fn change(&self, change: Edit) -> Result<()> {
        let map = Source::open(&self.map, self.state.as_deref())?.being(self.state.as_deref())?;
        let (sheet, changed) = edit(
            &map.sheet,
            Selection { facing: self.facing, rect: self.rect },
            change,
            self.mark,
        )?;
        let map = Source { sheet, ..map };
        if changed > 0 {
            map.save_map()?;
        }
        log::info!("changed {changed} pixel(s) of {}", map.file.display());
        Ok(())
    }
}
