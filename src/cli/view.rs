//! `overhang view`, which is also plain `overhang`

use super::context::Context;
use super::options::{CameraArgs, PictureArgs, SceneArgs};
use crate::{Layer, Result};

#[derive(clap::Args)]
pub struct Args {
    /// color, clay, or a debug view [default: the scene's, or color]
    #[arg(long, value_name = "NAME")]
    layer: Option<Layer>,
    /// Fly for 20 seconds, rest, print the window's own figures as JSON, and quit
    #[arg(long)]
    bench: bool,
    #[command(flatten)]
    scene: SceneArgs,
    #[command(flatten)]
    camera: CameraArgs,
    #[command(flatten)]
    picture: PictureArgs,
}

#[cfg(feature = "viewer")]
pub fn run(args: &Args, context: &mut Context) -> Result<()> {
    let (scene, size) = (args.scene.load()?, args.picture.size.unwrap_or([1280, 720]));
    let layer = args.layer.unwrap_or(scene.settings.camera.layer);
    let start = crate::viewer::Start {
        source: args.scene.scene.clone().unwrap_or("earth".into()),
        options: crate::RenderOptions { size, layer, ..args.picture.options() },
        viewpoint: args.camera.viewpoint(&scene)?,
        fov_deg: args.camera.fov,
        scene,
        autosave_folder: crate::viewer::usual_autosave_folder(),
        native_dialogs: true,
    };
    crate::viewer::view(start, args.bench)?.iter().try_for_each(|report| context.print_json(report))
}

#[cfg(not(feature = "viewer"))]
pub fn run(_: &Args, _: &mut Context) -> Result<()> {
    Err(no_viewer())
}

#[cfg(not(feature = "viewer"))]
pub fn no_viewer() -> crate::Error {
    crate::Error::Window("this build has no viewer; build it with `--features viewer`".to_owned())
}
