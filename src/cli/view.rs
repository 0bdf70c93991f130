//! `overhang view`, which is also plain `overhang`

use super::options::{CameraArgs, PictureArgs, SceneArgs};
use crate::{Layer, Result};

#[derive(clap::Args)]
pub struct Args {
    /// color, clay, or a debug view
    #[arg(long, value_name = "NAME", default_value = "color")]
    layer: Layer,
    #[command(flatten)]
    scene: SceneArgs,
    #[command(flatten)]
    camera: CameraArgs,
    #[command(flatten)]
    picture: PictureArgs,
}

#[cfg(feature = "viewer")]
pub fn run(args: &Args) -> Result<()> {
    let size = args.picture.size.unwrap_or([1280, 720]);
    crate::viewer::view(crate::viewer::Start {
        scene: args.scene.load()?,
        options: crate::RenderOptions { size, layer: args.layer, ..args.picture.options() },
        quality: args.picture.quality,
        find_view: &|planet| args.camera.find(planet),
    })
}

#[cfg(not(feature = "viewer"))]
pub fn run(_: &Args) -> Result<()> {
    Err(no_viewer())
}

#[cfg(not(feature = "viewer"))]
pub fn no_viewer() -> crate::Error {
    crate::Error::Window("this build has no viewer; build it with `--features viewer`".to_owned())
}
