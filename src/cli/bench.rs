//! `overhang bench`

use super::console::{print, print_json};
use super::options::{CameraArgs, PictureArgs, Route, SceneArgs};
use crate::camera::at_60_a_second;
use crate::scene::MAX_BILLBOARDS;
use crate::tools::bench::{bench, crowd};
use crate::{Gpu, Planet, RenderOptions, Result};

#[derive(clap::Args)]
pub struct Args {
    /// descent, skim, teleport or a recorded flight. With --view or --camera, the camera holds still instead
    #[arg(long, value_name = "NAME|FILE", default_value = "descent", conflicts_with_all = ["view", "camera"])]
    #[arg(value_parser = Route::parse)]
    path: Route,
    /// Frames to time [default: 600, or 60 on a software adapter; all of a recorded flight]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    frames: Option<u32>,
    /// Adds this many animated billboards, spread over the last view
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u32).range(..=MAX_BILLBOARDS as i64))]
    billboards: u32,
    /// Leaves out temporal anti-aliasing
    #[arg(long)]
    no_temporal: bool,
    /// Print JSON, not a table
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    scene: SceneArgs,
    #[command(flatten)]
    camera: CameraArgs,
    #[command(flatten)]
    picture: PictureArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let mut scene = args.scene.load()?;
    let mut planet = Planet::new(&Gpu::new()?, &scene)?;
    let (frames, usual) =
        (args.frames.map(|n| n as usize), if planet.gpu.is_software() { 60 } else { 600 });
    let (path, views) = if args.camera.is_placed() {
        (
            "still".to_owned(),
            at_60_a_second(vec![args.camera.find(&mut planet)?; frames.unwrap_or(usual)]),
        )
    } else {
        let views = args.path.views(&mut planet, frames, usual)?.into_iter();
        (args.path.name(), views.map(|view| args.camera.with_fov(view)).collect())
    };
    let options = RenderOptions { temporal: !args.no_temporal, ..args.picture.options() };
    scene.billboards.extend(crowd(
        &views[views.len() - 1],
        options.size,
        scene.radius_m(),
        args.billboards,
    ));
    scene.billboards.truncate(MAX_BILLBOARDS);
    planet.set_scene(&scene)?;
    let report = bench(&mut planet, options, path, &views)?;
    if args.json { print_json(&report) } else { print(report) }
}
