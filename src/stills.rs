//! Stills, their tiles and the frames of flights, drawn to files.

use crate::formats::{JobId, OutputFile, exr, png};
use crate::output::{OutputOptions, fingerprint};
use crate::render::tiled::{DEPTH_LAYER, Region, StillRenderer};
use crate::{FrameStats, Layer, Planet, RenderOptions, Renderer, Result, View};
use std::cell::LazyCell;

#[derive(Clone, Copy, Debug)]
pub enum Content {
    Picture(Layer),
    /// The same in linear HDR, before tone mapping.
    Light(Layer),
    Depth,
}

impl Content {
    pub fn layer(self) -> Layer {
        match self {
            Self::Picture(layer) | Self::Light(layer) => layer,
            Self::Depth => DEPTH_LAYER,
        }
    }
}

/// What one file shows.
#[derive(Debug)]
pub struct Shot {
    pub view: View,
    pub region: Region,
}

/// Draws the shots that have an output, which names each by its index.
pub fn draw_all(
    planet: &Planet,
    (content, options): (Content, RenderOptions),
    shots: &[Shot],
    outputs: Vec<(usize, OutputFile)>,
    job: &OutputOptions,
) -> Result<()> {
    let layer = content.layer();
    let (mut still, scene) = (
        StillRenderer::new(planet.gpu(), RenderOptions { layer, ..options }),
        planet.scene().clone(),
    );
    let scene = LazyCell::new(|| fingerprint(&scene));
    for (index, output) in outputs {
        let output = output.of_job(|| JobId::of(&(*scene, content, options, &shots[index])));
        if job.keeps(&output) {
            continue;
        }
        let FrameStats { chunks, triangles, .. } =
            draw(&mut still, planet, content, &shots[index], &output)?;
        let count = match shots.len() {
            1 => String::new(),
            count => format!("{} of {count}; ", index + 1),
        };
        log::info!(
            "wrote {} ({count}{chunks} chunks, {triangles} triangles)",
            output.path().display()
        );
    }
    Ok(())
}

fn draw(
    still: &mut StillRenderer,
    planet: &Planet,
    content: Content,
    Shot { view, region }: &Shot,
    output: &OutputFile,
) -> Result<FrameStats> {
    let size = (region[1] - region[0]).into();
    let (bytes, stats) = match content {
        Content::Picture(_) => {
            let read = |from: &mut Renderer| from.read_pixels();
            let (pixels, stats) = still.draw(planet, view, *region, read)?;
            (png::encode(size, pixels.as_flattened())?, stats)
        }
        Content::Light(_) => {
            let (pixels, stats) = still.draw(planet, view, *region, Renderer::read_light)?;
            (exr::encode_light(size, &pixels, output.blank_stamp())?, stats)
        }
        Content::Depth => {
            let (depths_m, stats) = still.draw(planet, view, *region, Renderer::read_depth)?;
            (exr::encode(size, vec![("Z", depths_m)], output.blank_stamp())?, stats)
        }
    };
    output.write(&bytes).map(|()| stats)
}
