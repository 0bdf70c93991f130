//! All that a planet was made from, so that a changed or a pickled one can be made again.

use super::arrays::{array, wrong_shape};
use super::keywords::{Keywords, settings};
use crate::{HeightArray, Result, Scene, SceneSource};
use numpy::{PyReadonlyArrayDyn, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};
use std::path::{Path, PathBuf};

#[derive(Clone)]
pub struct Recipe {
    pub source: SceneSource,
    pub edits: String,
}

impl Recipe {
    pub fn new(scene: Option<PathBuf>, mut keywords: Keywords) -> PyResult<Self> {
        let mut source = SceneSource { scene, ..SceneSource::default() };
        let seed = keywords.take::<Bound<PyAny>>("seed")?;
        source.settings.extend(seed.map(|seed| ("planet.seed".to_owned(), seed.to_string())));
        if let Some(files) = keywords.take::<Bound<PyAny>>("elevation")? {
            source.elevation =
                files.extract().map(|only| vec![only]).or_else(|_| files.extract())?;
        }
        source.heights = keywords.take("heights")?.as_ref().map(heights).transpose()?;
        source.settings.extend(
            keywords.take("settings")?.as_ref().map(settings).transpose()?.unwrap_or_default(),
        );
        let edits = keywords.take("edits")?.unwrap_or_default();
        keywords.finish().map(|()| Self { source, edits })
    }

    pub fn scene(&self) -> Result<Scene> {
        let mut scene = self.source.load()?;
        scene.add_edits(&self.edits).map(|()| scene)
    }

    /// With paths that hold in any working folder. `scene` is what it made.
    pub fn anchored(mut self, scene: &Scene) -> Self {
        let (source, files) = (&mut self.source, scene.files());
        let absolute = |path: &Path| std::path::absolute(path).unwrap_or(path.to_owned());
        for path in
            source.scene.iter_mut().chain(&mut source.elevation).filter(|path| path.is_file())
        {
            *path = absolute(path);
        }
        for (_, value) in
            source.settings.iter_mut().filter(|(_, value)| files.contains(&value.into()))
        {
            *value = absolute(value.as_ref()).display().to_string();
        }
        self
    }

    /// The keywords that `new` would make it from.
    pub fn keywords<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let keywords = PyDict::new(py);
        keywords.set_item("elevation", &self.source.elevation)?;
        keywords.set_item("settings", self.source.settings.clone().into_py_dict(py)?)?;
        keywords.set_item("edits", &self.edits)?;
        if let Some(heights) = &self.source.heights {
            let [columns, rows] = heights.size();
            keywords
                .set_item("heights", array(py, heights.heights_m().to_vec(), &[rows, columns])?)?;
        }
        Ok(keywords)
    }
}

/// What a masked array hides is void.
fn heights(source: &Bound<PyAny>) -> PyResult<HeightArray> {
    let masked = source.py().import("numpy.ma")?.call_method1("asarray", (source, "float32"))?;
    let filled = masked.call_method1("filled", (f32::NAN,))?;
    let values: PyReadonlyArrayDyn<f32> = filled.extract()?;
    // As in a `.npy` file, the axes of a batch of one do not count.
    let [rows, columns] =
        Vec::from_iter(values.shape().iter().copied().filter(|&length| length != 1))[..]
    else {
        return Err(wrong_shape("heights", "[rows, columns]", values.shape()).into());
    };
    Ok(HeightArray::new([columns, rows], values.as_array().iter().copied().collect())?)
}
