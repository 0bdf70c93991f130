//! `overhang render`

use super::context::Context;
use super::options::{CameraArgs, ForceArg, Route, SceneArgs, StillArgs};
use super::parts::PartArgs;
use crate::camera::MAX_FRAMES;
use crate::formats::{check_extension, with_suffix, with_tile};
use crate::names::find_name;
use crate::render::tiled::{TiledStill, cut};
use crate::stills::{Content, Shot, draw_all};
use crate::{Error, Layer, Planet, Result, View};
use glam::UVec2;
use std::path::PathBuf;

/// The length of a built-in flight.
const USUAL_FRAMES: usize = 120;

#[derive(clap::Args)]
pub struct Args {
    /// A .png, or an .exr for the depth layer. With --path, frames are numbered: shot_0001.png
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    force: ForceArg,
    #[arg(long, value_name = "NAME", value_parser = content, help = layer_help())]
    layer: Option<Content>,
    /// A flight: descent, skim, teleport, forest, or a file that the viewer recorded
    #[arg(long, value_name = "NAME|FILE", conflicts_with_all = ["view", "camera"], value_parser = Route::parse)]
    path: Option<Route>,
    /// Frames of the flight [default: 120, or 60 for each second of a recorded one]
    #[arg(long, value_name = "N", requires = "path")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=MAX_FRAMES as i64))]
    frames: Option<u32>,
    /// Cut a still into N x N files: NAME_x0_y0.png and so on
    #[arg(long, value_name = "N", default_value_t = 1, conflicts_with = "path")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=64))]
    tiles: u32,
    /// The time in seconds, for wind, clouds, water and billboards. A flight adds a sixtieth each frame
    #[arg(long, value_name = "S", default_value_t = 0.0)]
    time: f64,
    #[command(flatten)]
    scene: SceneArgs,
    #[command(flatten)]
    camera: CameraArgs,
    #[command(flatten)]
    picture: StillArgs,
    #[command(flatten)]
    parts: PartArgs,
}

fn layer_help() -> String {
    format!("{} or depth [default: the scene's, or color]", Layer::NAMES.join(", "))
}

fn content(text: &str) -> Result<Content, String> {
    let index = find_name("layer", text, &[Layer::NAMES, &["depth"]].concat())?;
    Ok(Layer::ALL.get(index).map_or(Content::Depth, |&layer| Content::Picture(layer)))
}

pub fn run(args: &Args, context: &mut Context) -> Result<()> {
    let scene = args.scene.load()?;
    args.camera.viewpoint(&scene)?;
    let content = args.layer.unwrap_or(Content::Picture(scene.settings.camera.layer));
    match content {
        Content::Picture(_) => check_extension(&args.output, "png", "a picture"),
        Content::Depth => check_extension(&args.output, "exr", "the depth layer"),
    }?;
    let size = args.picture.picture.options().size;
    TiledStill::check_size(size)?;
    if size.iter().any(|&side| side < args.tiles) {
        return Err(Error::Invalid("there are more --tiles than pixels along a side".to_owned()));
    }

    let Args { output, tiles, .. } = args;
    let frames = args
        .path
        .as_ref()
        .map(|route| route.frames(&scene, args.frames.map(|n| n as usize), USUAL_FRAMES));
    let frames = frames.transpose()?;
    let name = |index: usize| match frames {
        Some(_) => with_suffix(output, &format!("_{:04}", index + 1)),
        None => with_tile(output, index, *tiles),
    };
    let count = frames.or((*tiles > 1).then_some(tiles.pow(2) as usize));
    let parts = args.parts.options(&args.force, &args.scene);
    let outputs =
        parts.outputs(&parts.guard(&scene), output, count.map(|count| (count, &name as _)))?;

    let planet = context.planet(&scene)?;
    let (options, shots) = (args.picture.options(planet.gpu()), shots(args, &planet, size)?);
    draw_all(&planet, (content, options), &shots, outputs, &parts)
}

fn shots(args: &Args, planet: &Planet, size: [u32; 2]) -> Result<Vec<Shot>> {
    let Args { camera, tiles, time, .. } = args;
    let whole = [UVec2::ZERO, size.into()];
    let shot = |view: View, region| Shot {
        view: View { time_s: view.time_s + time, ..camera.with_fov(view) },
        region,
    };
    if let Some(route) = &args.path {
        let views = route.views(planet, args.frames.map(|count| count as usize), USUAL_FRAMES)?;
        return Ok(views.into_iter().map(|view| shot(view, whole)).collect());
    }
    let view = camera.find(planet)?;
    Ok(cut(whole, UVec2::splat(*tiles)).into_iter().map(|region| shot(view, region)).collect())
}
