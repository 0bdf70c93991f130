//! The options that split a job of many files, and take it up again.

use crate::{Error, Result};
use std::ops::RangeInclusive;
use std::path::Path;

#[derive(clap::Args)]
#[command(next_help_heading = "Splitting a job")]
pub struct PartArgs {
    /// Only these of its frames, tiles or patches, counted from 1: 7, or 31-60
    #[arg(long, value_name = "FIRST-LAST", value_parser = range)]
    range: Option<RangeInclusive<usize>>,
    /// Keep the files that are there already, and write the rest
    #[arg(long)]
    resume: bool,
}

impl PartArgs {
    pub fn check(&self, count: usize) -> Result<()> {
        match self.range.as_ref().map(|range| *range.end()).filter(|&last| last > count) {
            Some(last) => {
                Err(Error::Invalid(format!("--range goes to {last}, but the job ends at {count}")))
            }
            None => Ok(()),
        }
    }

    /// Files are renamed into place, so one that is there is whole.
    pub fn wants(&self, number: usize, file: &Path) -> bool {
        self.range.as_ref().is_none_or(|range| range.contains(&number))
            && !(self.resume && file.exists())
    }
}

fn range(text: &str) -> Result<RangeInclusive<usize>, String> {
    let (first, last) = text.split_once('-').or(text.split_once("..")).unwrap_or((text, text));
    match [first, last].map(|number| number.trim().parse()) {
        [Ok(first), Ok(last)] if (1..=last).contains(&first) => Ok(first..=last),
        _ => Err("write one number from 1 up, or two in order, as in 31-60".to_owned()),
    }
}
