//! `overhang info`

use super::context::Context;
use super::options::SceneArgs;
use crate::elevation::read_elevation;
use crate::formats::has_extension;
use crate::formats::rsi::{BUILTIN, Rsi};
use crate::scene_source::planet_of;
use crate::{Result, Scene};

#[derive(clap::Args)]
#[command(mut_arg("scene", |file| file.value_name("FILE").help(
    "A scene, a preset, an elevation file or an RSI folder; without one, the adapter is described"
)))]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
}

pub fn run(args: &Args, context: &mut Context) -> Result<()> {
    let mut scene = Scene::default();
    let is_scene = match &args.scene.scene {
        Some(folder) if folder.is_dir() || folder.as_os_str() == BUILTIN => {
            return describe_rsi(&Rsi::open(folder)?, context);
        }
        Some(file) if file.extension().is_some() && !has_extension(file, "toml") => {
            scene = planet_of(file)?;
            scene.add_elevation(file);
            false
        }
        Some(file) => {
            scene = Scene::open(file)?;
            true
        }
        None => false,
    };
    let scene = args.scene.source()?.applied_to(scene)?;
    let files = read_elevation(&scene.elevation, scene.radius_m())?;
    let files: Vec<_> = files.iter().map(|(heights, _)| heights.to_string()).collect();
    if is_scene {
        // As comments, so that the whole is still a scene file.
        let comments = files.iter().map(|file| format!("\n# {}\n", file.replace('\n', "\n# ")));
        context.print((scene.to_toml() + &comments.collect::<String>()).trim_end())
    } else if files.is_empty() {
        let gpu = context.gpu()?;
        let rasterisers = if gpu.has_64_bit_atomics() { "compute, hardware" } else { "hardware" };
        context.print(format_args!("adapter: {}\nrasterisers: {rasterisers}", gpu.description()))
    } else {
        context.print(files.join("\n\n"))
    }
}

fn describe_rsi(rsi: &Rsi, context: &mut Context) -> Result<()> {
    let [width, height] = rsi.meta.frame_size;
    let [license, copyright] = ["license", "copyright"].map(|key| rsi.meta.text_of(key));
    context.print(format_args!(
        "an RSI of {width}x{height} frames\nlicence: {license}\ncredit: {copyright}"
    ))?;
    rsi.meta.states.iter().try_for_each(|state| {
        let sheet = rsi.sheet(state)?;
        let (directions, frames) = (sheet.direction_count(), sheet.cells().count());
        context
            .print(format_args!("  {}: {directions} direction(s), {frames} frame(s)", state.name))
    })
}
