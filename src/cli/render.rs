//! `overhang render`

use super::options::{CameraArgs, Route, SceneArgs, StillArgs};
use crate::formats::{OutputFile, exr, png};
use crate::scene::find_name;
use crate::{Gpu, Layer, Planet, RenderOptions, Renderer, Result, View};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Args {
    /// A .png, or an .exr for the depth layer. With --path, frames are numbered: shot_0001.png
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// color, clay, wireframe, lod, normals, mask, overhang, uv-checker, stretch, folds or depth
    /// [default: the scene's, or color]
    #[arg(long, value_name = "NAME", value_parser = content)]
    layer: Option<Content>,
    /// A flight: descent, skim, teleport, or a file that the viewer recorded
    #[arg(long, value_name = "NAME|FILE", conflicts_with_all = ["view", "camera"], value_parser = Route::parse)]
    path: Option<Route>,
    /// Frames of the flight [default: 120, or 60 for each second of a recorded one]
    #[arg(long, value_name = "N", requires = "path")]
    frames: Option<usize>,
    /// The time in seconds, for animated billboards. A flight adds a sixtieth each frame
    #[arg(long, value_name = "S", default_value_t = 0.0)]
    time: f64,
    #[command(flatten)]
    scene: SceneArgs,
    #[command(flatten)]
    camera: CameraArgs,
    #[command(flatten)]
    picture: StillArgs,
}

#[derive(Clone, Copy)]
enum Content {
    Picture(Layer),
    Depth,
}

fn content(text: &str) -> Result<Content, String> {
    let index = find_name("layer", text, &[Layer::NAMES, &["depth"]].concat())?;
    Ok(Layer::ALL.get(index).map_or(Content::Depth, |&layer| Content::Picture(layer)))
}

pub fn run(args: &Args) -> Result<()> {
    let scene = args.scene.load()?;
    args.camera.viewpoint(&scene)?;
    let content = args.layer.unwrap_or(Content::Picture(scene.settings.camera.layer));
    let (layer, extension, what) = match content {
        Content::Picture(layer) => (layer, "png", "a picture"),
        // Any layer fills the visibility buffer, and this is the cheapest.
        Content::Depth => (Layer::Normals, "exr", "the depth layer"),
    };
    OutputFile::with_extension(&args.output, extension, what)?;

    let gpu = Gpu::new()?;
    let options = RenderOptions { layer, ..args.picture.options(&gpu) };
    let mut renderer = Renderer::new(&gpu, options)?;
    let mut planet = Planet::new(&gpu, &scene)?;
    let views = match &args.path {
        Some(route) => route.views(&mut planet, args.frames, 120)?,
        None => vec![args.camera.find(&mut planet)?],
    };
    for (index, view) in views.into_iter().enumerate() {
        let view = View { time_s: view.time_s + args.time, ..args.camera.with_fov(view) };
        let stats = renderer.draw_still(&mut planet, &view)?;
        let path =
            args.path.as_ref().map_or(args.output.clone(), |_| numbered(&args.output, index + 1));
        OutputFile::check(&path)?.write(&match content {
            Content::Picture(_) => png::encode(options.size, &renderer.read_picture()?)?,
            Content::Depth => exr::encode(options.size, vec![("Z", renderer.read_depth()?)])?,
        })?;
        log::info!(
            "wrote {} ({} chunks, {} triangles)",
            path.display(),
            stats.chunks,
            stats.triangles
        );
    }
    Ok(())
}

fn numbered(path: &Path, frame: usize) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("_{frame:04}."));
    name.push(path.extension().unwrap_or_default());
    path.with_file_name(name)
}
