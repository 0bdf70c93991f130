//! `overhang render`

use super::options::{CameraArgs, SceneArgs, StillArgs};
use crate::formats::{OutputFile, exr, png};
use crate::scene::find_name;
use crate::{Flight, Gpu, Layer, Planet, RenderOptions, Renderer, Result, View};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Args {
    /// A .png, or an .exr for the depth layer. With --path, frames are numbered: shot_0001.png
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// color, clay, wireframe, lod, normals, mask, overhang, uv-checker, stretch, folds or depth
    #[arg(long, value_name = "NAME", default_value = "color", value_parser = content)]
    layer: Content,
    /// A flight: descent, skim or teleport
    #[arg(long, value_name = "NAME", conflicts_with_all = ["view", "camera"])]
    path: Option<Flight>,
    /// Frames of the flight
    #[arg(long, value_name = "N", default_value_t = 120, requires = "path")]
    frames: usize,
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
    let (layer, extension, what) = match args.layer {
        Content::Picture(layer) => (layer, "png", "a picture"),
        // Any layer fills the visibility buffer, and this is the cheapest.
        Content::Depth => (Layer::Normals, "exr", "the depth layer"),
    };
    OutputFile::with_extension(&args.output, extension, what)?;
    let scene = args.scene.load()?;

    let gpu = Gpu::new()?;
    let options = RenderOptions { layer, ..args.picture.options(&gpu) };
    let mut renderer = Renderer::new(&gpu, options)?;
    let mut planet = Planet::new(&gpu, &scene)?;
    let views = match args.path {
        Some(flight) => planet.flight(flight, args.frames)?,
        None => vec![args.camera.find(&mut planet)?],
    };
    for (index, view) in views.into_iter().enumerate() {
        let view = View { time_s: view.time_s + args.time, ..args.camera.with_fov(view) };
        let stats = renderer.draw_still(&mut planet, &view)?;
        let path = args.path.map_or(args.output.clone(), |_| numbered(&args.output, index + 1));
        OutputFile::check(&path)?.write(&match args.layer {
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
