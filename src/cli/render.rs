//! `overhang render`

use super::context::Context;
use super::options::{CameraArgs, ForceArg, Route, SceneArgs, StillArgs};
use super::parts::PartArgs;
use crate::camera::{MAX_FRAMES, USUAL_FPS};
use crate::film::Film;
use crate::formats::{check_extension, has_extension, with_suffix, with_tile};
use crate::names::find_name;
use crate::render::precompile_still;
use crate::render::tiled::{StillRenderer, cut};
use crate::stills::{Content, Shot, draw_all};
use crate::{Error, Layer, Planet, RenderOptions, Result, View};
use glam::UVec2;
use std::path::PathBuf;

/// The length of a built-in flight.
const USUAL_FRAMES: usize = 120;

#[derive(clap::Args)]
pub struct Args {
    /// A .png, or an .exr of linear HDR light or of depth. With --path, an .mp4, or numbered frames: shot_0001.png
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    force: ForceArg,
    #[arg(long, value_name = "NAME", value_parser = content, help = layer_help())]
    layer: Option<Content>,
    /// A flight: descent, skim, teleport, forest, or a file that the viewer recorded
    #[arg(long, value_name = "NAME|FILE", conflicts_with_all = ["view", "camera"], value_parser = Route::parse)]
    path: Option<Route>,
    /// Frames of the flight [default: 120, or --fps for each second of a recorded one]
    #[arg(long, value_name = "N", requires = "path")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=MAX_FRAMES as i64))]
    frames: Option<u32>,
    /// Frames in a second of the flight
    #[arg(long, value_name = "N", requires = "path", default_value_t = USUAL_FPS)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=240))]
    fps: u32,
    /// Cut a still into N x N files: NAME_x0_y0.png and so on
    #[arg(long, value_name = "N", default_value_t = 1, conflicts_with = "path")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=64))]
    tiles: u32,
    /// The time in seconds, for wind, clouds, water and billboards. A flight advances it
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

impl Args {
    /// By the layer, and by the kind of file.
    fn content(&self, usual: Layer) -> Result<Content> {
        let is = |extension| has_extension(&self.output, extension);
        match self.layer.unwrap_or(Content::Picture(usual)) {
            Content::Picture(layer) if is("exr") => Ok(Content::Light(layer)),
            Content::Picture(layer) if is("png") || is("mp4") => Ok(Content::Picture(layer)),
            Content::Depth => {
                check_extension(&self.output, "exr", "the depth layer").map(|()| Content::Depth)
            }
            _ => Err(Error::Invalid(format!(
                "{}: a picture is written as .png or .exr, and a film as .mp4",
                self.output.display()
            ))),
        }
    }
}

pub fn run(args: &Args, context: &mut Context) -> Result<()> {
    let scene = args.scene.load()?;
    args.camera.viewpoint(&scene)?;
    let content = args.content(scene.settings.camera.layer)?;
    let size = args.picture.picture.options().size;
    StillRenderer::check_size(size)?;
    if size.iter().any(|&side| side < args.tiles) {
        return Err(Error::Invalid("there are more --tiles than pixels along a side".to_owned()));
    }

    let Args { output, tiles, .. } = args;
    let asked = args.frames.map(|count| count as usize);
    let frames =
        args.path.as_ref().map(|route| route.frames(&scene, (asked, USUAL_FRAMES), args.fps));
    let (frames, parts) = (frames.transpose()?, args.parts.options(&args.force, &args.scene));
    if let (Content::Picture(layer), true) = (content, has_extension(output, "mp4")) {
        if frames.is_none() || parts.resume || parts.range.is_some() {
            let cause = "a film needs --path, and takes no --range or --resume; those are for numbered frames";
            return Err(Error::Invalid(cause.to_owned()));
        }
        let film = Film::new(parts.guard(&scene).named(output)?, size, args.fps)?;
        let planet = context.planet(&scene)?;
        let options = RenderOptions { layer, ..args.picture.options(planet.gpu()) };
        let _compiling = precompile_still(&planet, &options)?;
        return film.write(&planet, options, &shots(args, &planet, size, frames)?);
    }
    let name = |index: usize| match frames {
        Some(_) => with_suffix(output, &format!("_{:04}", index + 1)),
        None => with_tile(output, index, *tiles),
    };
    let count = frames.or((*tiles > 1).then_some(tiles.pow(2) as usize));
    let outputs =
        parts.outputs(&parts.guard(&scene), output, count.map(|count| (count, &name as _)))?;

    let planet = context.planet(&scene)?;
    let options = args.picture.options(planet.gpu());
    let _compiling =
        precompile_still(&planet, &RenderOptions { layer: content.layer(), ..options })?;
    draw_all(&planet, (content, options), &shots(args, &planet, size, frames)?, outputs, &parts)
}

fn shots(args: &Args, planet: &Planet, size: [u32; 2], frames: Option<usize>) -> Result<Vec<Shot>> {
    let Args { camera, tiles, time, .. } = args;
    let whole = [UVec2::ZERO, size.into()];
    let shot = |view: View, region| Shot {
        view: View { time_s: view.time_s + time, ..camera.with_fov(view) },
        region,
    };
    if let Some(route) = &args.path {
        let timed = |(view, frame): (View, u32)| View {
            time_s: f64::from(frame) / f64::from(args.fps),
            ..view
        };
        let views = route.views(planet, frames, USUAL_FRAMES)?.into_iter().zip(0..).map(timed);
        return Ok(views.map(|view| shot(view, whole)).collect());
    }
    let view = camera.find(planet)?;
    Ok(cut(whole, UVec2::splat(*tiles)).into_iter().map(|region| shot(view, region)).collect())
}
