//! `overhang info`

use super::console::print;
use crate::formats::rsi::{BUILTIN, Rsi};
use crate::formats::{has_extension, png};
use crate::{Gpu, Result, Scene};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// A scene file, a preset, an RSI folder or a PNG heightmap; without one, the adapter is described
    file: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<()> {
    match &args.file {
        Some(folder) if folder.is_dir() || folder.as_os_str() == BUILTIN => {
            describe_rsi(&Rsi::open(folder)?)
        }
        Some(file) if has_extension(file, "png") => {
            let map = png::read_grey(file)?;
            let (low, high) = (map.iter().min().unwrap_or(&0), map.iter().max().unwrap_or(&0));
            let (width, height) = map.dimensions();
            print(format_args!(
                "a {width} x {height} heightmap of the whole planet, with values from {low} to {high}"
            ))
        }
        Some(file) => print(Scene::open(file)?.to_toml().trim_end()),
        None => {
            let gpu = Gpu::new()?;
            let rasterisers =
                if gpu.has_64_bit_atomics() { "compute, hardware" } else { "hardware" };
            print(format_args!("adapter: {}\nrasterisers: {rasterisers}", gpu.description()))
        }
    }
}

fn describe_rsi(rsi: &Rsi) -> Result<()> {
    let [width, height] = rsi.meta.frame_size;
    let [license, copyright] = ["license", "copyright"].map(|key| rsi.meta.text_of(key));
    print(format_args!(
        "an RSI of {width}x{height} frames\nlicence: {license}\ncredit: {copyright}"
    ))?;
    rsi.meta.states.iter().try_for_each(|state| {
        let sheet = rsi.sheet(state)?;
        let (directions, frames) = (sheet.direction_count(), sheet.cells().count());
        print(format_args!("  {}: {directions} direction(s), {frames} frame(s)", state.name))
    })
}
