//! `overhang view`, which is also plain `overhang`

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
pub fn run(args: &Args) -> Result<()> {
    let (scene, size) = (args.scene.load()?, args.picture.size.unwrap_or([1280, 720]));
    let layer = args.layer.unwrap_or(scene.settings.camera.layer);
    let start = crate::viewer::Start {
        source: args.scene.scene.clone().unwrap_or("earth".into()),
        options: crate::RenderOptions { size, layer, ..args.picture.options() },
        viewpoint: args.camera.viewpoint(&scene)?,
        fov_deg: args.camera.fov,
        scene,
        recovery_folder: crate::viewer::usual_recovery_folder(),
        native_dialogs: true,
    };
    crate::viewer::view(start, args.bench)?.iter().try_for_each(super::console::print_json)
}

#[cfg(not(feature = "viewer"))]
pub fn run(_: &Args) -> Result<()> {
    Err(no_viewer())
}

#[cfg(not(feature = "viewer"))]
pub fn no_viewer() -> crate::Error {
    crate::Error::Window("this build has no viewer; build it with `--features viewer`".to_owned())
}
