//! The picture in the window, drawn again for a file.

use super::display::Display;
use super::jobs::{Job, Outcome};
use crate::formats::{OutputFile, png};
use crate::{RenderOptions, Renderer, Scene, View};
use image::RgbaImage;
use std::path::PathBuf;

/// The panes at full quality, with nothing over them.
pub fn job(file: PathBuf, scene: &Scene, display: &Display, view: View) -> Job {
    let (layout, options) = (display.layout.clone(), display.options);
    let (scenes, _) = layout.scenes(scene);
    Job::new("taking the screenshot", move |mut planet| {
        let (output, size) =
            (OutputFile::check(&file)?, options.size.map(|side| side.div_ceil(layout.across())));
        let mut renderer = Renderer::new(
            planet.gpu(),
            RenderOptions { size, samples: planet.gpu().usual_samples(), ..options },
        )?;
        let mut sheet = RgbaImage::new(options.size[0], options.size[1]);
        for (scene, pane) in scenes.iter().zip(layout.panes()) {
            planet.set_scene(scene)?;
            renderer.draw_still(&planet, &view)?;
            let picture =
                RgbaImage::from_raw(size[0], size[1], renderer.read_picture()?).unwrap_or_default();
            let pixel = |at: egui::Pos2| {
                [at.x * sheet.width() as f32, at.y * sheet.height() as f32].map(|side| side as u32)
            };
            let ([left, top], [x, y], [right, bottom]) =
                (pixel(pane.frame.min), pixel(pane.shown.min), pixel(pane.shown.max));
            let part =
                image::imageops::crop_imm(&picture, x - left, y - top, right - x, bottom - y);
            image::imageops::replace(&mut sheet, &*part, x.into(), y.into());
        }
        output.write(&png::encode_rgba(&sheet)?)?;
        Ok(Outcome::Wrote(file))
    })
}
