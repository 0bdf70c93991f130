//! Sprite displacement, of arrays and of files.

use super::arrays::{array, wrong_shape};
use super::calls::{gpu, run};
use super::keywords::{Keywords, invalid};
use crate::image::RgbaImage;
use crate::sprite::{self, Displacer, Effect, FileOptions, Sheet};
use numpy::{PyReadonlyArrayDyn, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use std::path::PathBuf;

fn effect(keywords: &mut Keywords) -> PyResult<Effect> {
    let effect = keywords.take("size")?.map_or_else(Effect::default, Effect::of_size);
    Ok(effect.with_noise(keywords.take("noise_px")?.unwrap_or(0.0))?)
}

/// An array is one frame.
fn sheet(name: &str, source: &Bound<PyAny>, state: Option<String>) -> PyResult<Sheet> {
    if let Ok(path) = source.extract::<PathBuf>() {
        return run(source.py(), move || sprite::open(path, state.as_deref()));
    }
    let pixels = source.py().import("numpy")?.call_method1("asarray", (source,))?;
    let not_bytes = |_| invalid(&format!("`{name}` must be a path, or an array of uint8"));
    let pixels: PyReadonlyArrayDyn<u8> = pixels.extract().map_err(not_bytes)?;
    let image = match *pixels.shape() {
        [rows, columns, 4] => RgbaImage::from_vec(
            columns as u32,
            rows as u32,
            pixels.as_array().iter().copied().collect(),
        ),
        _ => None,
    };
    Ok(Sheet::from_image(
        image.ok_or_else(|| wrong_shape(name, "[rows, columns, 4]", pixels.shape()))?,
    )?)
}

/// A sprite's whole sheet under a map, as uint8 [rows, columns, 4]. Each is a picture's file, an RSI or an RGBA array.
#[pyfunction]
#[pyo3(signature = (sprite, map = None, **options))]
pub fn displace_sprite<'py>(
    sprite: &Bound<'py, PyAny>,
    map: Option<&Bound<'py, PyAny>>,
    options: Option<Bound<'py, PyDict>>,
) -> PyResult<Bound<'py, PyAny>> {
    let (py, mut keywords) = (sprite.py(), Keywords::new(options));
    let (state, map_state, effect) =
        (keywords.take("state")?, keywords.take("map_state")?, effect(&mut keywords)?);
    keywords.finish()?;
    let (sprite, map) =
        (sheet("sprite", sprite, state)?, map.map(|map| sheet("map", map, map_state)).transpose()?);
    let displaced =
        run(py, move || Displacer::new(&gpu()?)?.apply(&sprite, map.as_ref(), &effect))?;
    let image = displaced.image();
    array(py, image.to_vec(), &[image.height() as usize, image.width() as usize, 4])
}

/// Writes a .png, an .rsi or a .gif, as `overhang sprite apply` does.
#[pyfunction]
#[pyo3(signature = (sprite, output, **options))]
pub fn displace_sprite_file(
    py: Python,
    sprite: PathBuf,
    output: PathBuf,
    options: Option<Bound<PyDict>>,
) -> PyResult<()> {
    let mut keywords = Keywords::new(options);
    let options = FileOptions {
        states: keywords.take("states")?.unwrap_or_default(),
        map: keywords.take("map")?,
        map_state: keywords.take("map_state")?,
        effect: effect(&mut keywords)?,
        body: keywords.take("body")?.unwrap_or_default(),
        body_state: keywords.take("body_state")?,
        zoom: keywords.take("zoom")?,
        force: keywords.take("force")?.unwrap_or_default(),
    };
    keywords.finish()?;
    run(py, move || sprite::displace_file(&gpu()?, &sprite, &output, &options))
}
