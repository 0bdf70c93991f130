//! The options that split a job of many files, and take it up again.

use super::options::{ForceArg, SceneArgs};
use crate::OutputOptions;
use std::ops::RangeInclusive;

#[derive(clap::Args)]
#[command(next_help_heading = "Splitting a job")]
pub struct PartArgs {
    /// Only these of its frames, tiles or patches, counted from 1: 7, or 31-60
    #[arg(long, value_name = "FIRST-LAST", value_parser = range)]
    range: Option<RangeInclusive<usize>>,
    /// Keep the files that this same job has written already, and write the rest
    #[arg(long)]
    resume: bool,
}

impl PartArgs {
    pub fn options(&self, force: &ForceArg, scene: &SceneArgs) -> OutputOptions {
        OutputOptions {
            force: force.force,
            inputs: Vec::from_iter(scene.scene.clone()),
            range: self.range.clone(),
            resume: self.resume,
        }
    }
}

fn range(text: &str) -> Result<RangeInclusive<usize>, String> {
    let (first, last) = text.split_once('-').or(text.split_once("..")).unwrap_or((text, text));
    match [first, last].map(|number| number.trim().parse()) {
        [Ok(first), Ok(last)] if (1..=last).contains(&first) => Ok(first..=last),
        _ => Err("write one number from 1 up, or two in order, as in 31-60".to_owned()),
    }
}
