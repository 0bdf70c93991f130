//! `overhang render`

use super::options::{CameraArgs, Route, SceneArgs, StillArgs};
use super::parts::PartArgs;
use crate::camera::MAX_FRAMES;
use crate::formats::{OutputFile, exr, png, spare_inputs, with_suffix};
use crate::gpu::Mishap;
use crate::render::tiled::{Region, TiledStill, cut};
use crate::scene::find_name;
use crate::{Error, Gpu, Layer, Planet, RenderOptions, Renderer, Result, Scene, View};
use glam::UVec2;
use std::path::PathBuf;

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
    #[arg(value_parser = clap::value_parser!(u32).range(1..=MAX_FRAMES as i64))]
    frames: Option<u32>,
    /// Cut a still into N x N files: NAME_x0_y0.png and so on
    #[arg(long, value_name = "N", default_value_t = 1, conflicts_with = "path")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=64))]
    tiles: u32,
    /// The time in seconds, for animated billboards. A flight adds a sixtieth each frame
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
    let size = args.picture.picture.options().size;
    TiledStill::check_size(size)?;
    if size.iter().any(|&side| side < args.tiles) {
        return Err(Error::Invalid("there are more --tiles than pixels along a side".to_owned()));
    }

    let (mut job, mut lowered) = (Job { args, scene, content, written: 0 }, None);
    loop {
        let gpu = Gpu::new()?;
        let asked = RenderOptions { layer, ..args.picture.options(&gpu) };
        let options = RenderOptions { quality: lowered.unwrap_or(asked.quality), ..asked };
        let outcome = job.write_the_rest(&gpu, options);
        lowered = options.quality.lower().filter(|_| gpu.mishap() == Some(Mishap::OutOfMemory));
        match (outcome, lowered) {
            (Err(_), Some(lower)) => {
                log::warn!("the GPU is out of memory, so the quality is lowered to {lower}")
            }
            (outcome, _) => return outcome,
        }
    }
}

struct Job<'a> {
    args: &'a Args,
    scene: Scene,
    content: Content,
    /// The number of the last file so far.
    written: usize,
}

impl Job<'_> {
    fn write_the_rest(&mut self, gpu: &Gpu, options: RenderOptions) -> Result<()> {
        let mut planet = Planet::new(gpu, &self.scene)?;
        let shots = self.shots(&mut planet, options.size)?;
        self.args.parts.check(shots.len())?;
        let (inputs, mut still) =
            (self.args.scene.inputs(&self.scene), TiledStill::new(gpu, options));
        for (number, (view, region, path)) in (1..).zip(&shots).skip(self.written) {
            if !self.args.parts.wants(number, path) {
                continue;
            }
            spare_inputs(path, &inputs)?;
            let (output, size) = (OutputFile::check(path)?, (region[1] - region[0]).into());
            let (bytes, stats) = match self.content {
                Content::Picture(_) => {
                    let read =
                        |from: &mut Renderer| from.gpu.read_texture::<[u8; 4]>(from.picture());
                    let (pixels, stats) = still.draw(&mut planet, view, *region, read)?;
                    (png::encode(size, pixels.as_flattened())?, stats)
                }
                Content::Depth => {
                    let (depths_m, stats) =
                        still.draw(&mut planet, view, *region, Renderer::read_depth)?;
                    (exr::encode(size, vec![("Z", depths_m)])?, stats)
                }
            };
            output.write(&bytes)?;
            self.written = number;
            let count = if shots.len() > 1 {
                format!("{number} of {}; ", shots.len())
            } else {
                String::new()
            };
            log::info!(
                "wrote {} ({count}{} chunks, {} triangles)",
                path.display(),
                stats.chunks,
                stats.triangles
            );
        }
        Ok(())
    }

    /// What each file shows, and its name.
    fn shots(&self, planet: &mut Planet, size: [u32; 2]) -> Result<Vec<(View, Region, PathBuf)>> {
        let Args { output, camera, tiles, time, .. } = self.args;
        let whole = [UVec2::ZERO, size.into()];
        let adjusted = |view: View| View { time_s: view.time_s + time, ..camera.with_fov(view) };
        if let Some(route) = &self.args.path {
            let views = route.views(planet, self.args.frames.map(|count| count as usize), 120)?;
            let frame = |(number, view)| {
                (adjusted(view), whole, with_suffix(output, &format!("_{number:04}")))
            };
            return Ok((1..).zip(views).map(frame).collect());
        }
        let view = adjusted(camera.find(planet)?);
        let name = |index: u32| match tiles {
            1 => output.clone(),
            _ => with_suffix(output, &format!("_x{}_y{}", index % tiles, index / tiles)),
        };
        Ok((0..)
            .zip(cut(whole, UVec2::splat(*tiles)))
            .map(|(index, region)| (view, region, name(index)))
            .collect())
    }
}
