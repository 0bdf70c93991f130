//! A picture's keywords, and the renderer that all planets share.

use super::calls::{gpu, lock, run};
use super::keywords::{Keywords, invalid};
use crate::{Place, Planet, RenderOptions, Result, StillRenderer, View};
use pyo3::prelude::*;
use std::sync::Mutex;

/// It holds up to a gigabyte, so there is one and no more. A call that fails or is cancelled drops it.
static RENDERER: Mutex<Option<StillRenderer>> = Mutex::new(None);

pub fn release() {
    *lock(&RENDERER) = None;
}

/// Where a picture is taken from.
pub struct Camera {
    view: Option<String>,
    pose: Option<[f64; 5]>,
    fov_deg: Option<f64>,
    time_s: f64,
}

impl Camera {
    pub fn new(view: Option<String>, keywords: &mut Keywords) -> PyResult<Self> {
        let (pose, fov_deg) = (keywords.take("camera")?, keywords.take("fov_deg")?);
        if view.is_some() && pose.is_some() {
            return Err(invalid("give `view` or `camera`, not both"));
        }
        Ok(Self { view, pose, fov_deg, time_s: keywords.take("time_s")?.unwrap_or(0.0) })
    }

    pub fn find(&self, planet: &Planet) -> Result<View> {
        let mut view = match self.pose {
            Some([lat, lon, altitude_m, heading_deg, pitch_deg]) => {
                planet.view_above(Place::new(lat, lon)?, altitude_m, heading_deg, pitch_deg)?
            }
            None => planet.view_named(self.view.as_deref())?,
        };
        (view.fov_deg, view.time_s) = (self.fov_deg.unwrap_or(view.fov_deg), self.time_s);
        Ok(view)
    }
}

/// Returns what `read` makes of a still, with its count of rows and of columns.
pub fn draw<T: Send + 'static>(
    py: Python,
    planet: Planet,
    (view, size, mut keywords): (Option<String>, [u32; 2], Keywords),
    read: fn(&mut StillRenderer, &Planet, &View) -> Result<T>,
) -> PyResult<(T, [usize; 2])> {
    let (camera, samples) = (Camera::new(view, &mut keywords)?, keywords.take("samples")?);
    let options = RenderOptions {
        size,
        layer: keywords.choice("layer")?.unwrap_or(planet.scene().layer()),
        quality: keywords.choice("quality")?.unwrap_or_default(),
        raster: keywords.choice("raster")?.unwrap_or_default(),
        ..RenderOptions::default()
    };
    keywords.finish()?;
    let pixels = run(py, move || {
        let (gpu, view, mut shared) = (gpu()?, camera.find(&planet)?, lock(&RENDERER));
        let options = RenderOptions { samples: samples.unwrap_or(gpu.usual_samples()), ..options };
        let mut renderer = shared.take().unwrap_or_else(|| StillRenderer::new(&gpu, options));
        renderer.set_options(options);
        read(&mut renderer, &planet, &view).inspect(|_| *shared = Some(renderer))
    })?;
    Ok((pixels, [size[1] as usize, size[0] as usize]))
}
