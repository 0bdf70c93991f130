//! `overhang sprite check`

use super::options::SizeArg;
use crate::cli::context::Context;
use crate::sprite::Displacer;
use crate::sprite::check::Checker;
use crate::{Error, Result};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// RSI folders, or folders to search for them
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// Cut the pixels that read outside their frame, and set `srgb: false`
    #[arg(long)]
    fix: bool,
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    size: SizeArg,
}

pub fn run(args: &Args, context: &mut Context) -> Result<()> {
    let mut checker = Checker::new(Displacer::new(&context.gpu()?)?, args.size.size, args.fix);
    args.paths.iter().try_for_each(|path| checker.check(path))?;
    let Checker { findings, rsis, maps, .. } = checker;
    if args.json {
        context.print_json(&findings)
    } else {
        findings.iter().try_for_each(|finding| context.print(finding))
    }?;
    let summary = format!("{} finding(s) in {rsis} RSI(s) with {maps} map(s)", findings.len());
    match (findings.iter().filter(|finding| !finding.fixed).count(), args.paths.as_slice()) {
        (0, _) | (_, []) => log::info!("{summary}"),
        (left, [first, ..]) => {
            return Err(Error::file(first, format!("{summary}; {left} left to mend")));
        }
    }
    Ok(())
}
