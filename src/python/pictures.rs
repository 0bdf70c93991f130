//! A picture's keywords, and the renderer that all planets share.

use super::calls::{gpu, lock, run};
use super::keywords::{Keywords, argument, invalid};
use crate::{Place, Planet, RenderOptions, Result, StillRenderer, View};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use std::sync::Mutex;

/// It holds up to a gigabyte, so there is one and no more. A call that fails or is cancelled drops it.
static RENDERER: Mutex<Option<StillRenderer>> = Mutex::new(None);

pub fn release() {
    *lock(&RENDERER) = None;
}

const USUAL_SIZE: [u32; 2] = [1920, 1080];

/// A picture's first two arguments, and the rest.
pub type Arguments<'py> =
    (Option<Bound<'py, PyAny>>, Option<Bound<'py, PyAny>>, Option<Bound<'py, PyDict>>);

/// Where a picture is taken from, and its size.
pub struct Camera {
    view: Option<String>,
    pose: Option<[f64; 5]>,
    fov_deg: Option<f64>,
    time_s: f64,
    pub size: [u32; 2],
}

impl Camera {
    /// Also returns the keywords that it has no use for.
    pub fn new((view, size, options): Arguments) -> PyResult<(Self, Keywords)> {
        let mut keywords = Keywords::new(options);
        let camera = Self {
            view: view.map(|view| argument("view", &view)).transpose()?,
            pose: keywords.take("camera")?,
            fov_deg: keywords.take("fov_deg")?,
            time_s: keywords.take("time_s")?.unwrap_or(0.0),
            size: size.map_or(Ok(USUAL_SIZE), |size| argument("size", &size))?,
        };
        if camera.view.is_some() && camera.pose.is_some() {
            return Err(invalid("give `view` or `camera`, not both"));
        }
        StillRenderer::check_size(camera.size)?;
        Ok((camera, keywords))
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
    arguments: Arguments,
    read: fn(&mut StillRenderer, &Planet, &View) -> Result<T>,
) -> PyResult<(T, [usize; 2])> {
    let (camera, mut keywords) = Camera::new(arguments)?;
    let (size, samples) = (camera.size, keywords.take("samples")?);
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
