//! Keyword arguments, as the library's options.

use crate::export::{AreaOptions, Site};
use crate::{Error, Place};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyMapping, PyString};
use std::str::FromStr;

/// A call's `**options`. `None` counts as not given.
pub struct Keywords<'py> {
    given: Option<Bound<'py, PyDict>>,
    known: Vec<&'static str>,
}

impl<'py> Keywords<'py> {
    pub fn new(given: Option<Bound<'py, PyDict>>) -> Self {
        Self { given, known: Vec::new() }
    }

    pub fn take<T: FromPyObjectOwned<'py>>(&mut self, name: &'static str) -> PyResult<Option<T>> {
        self.known.push(name);
        let value = self.given.as_ref().map(|given| given.get_item(name)).transpose()?.flatten();
        value.filter(|value| !value.is_none()).map(|value| argument(name, &value)).transpose()
    }

    /// One of an enum's names.
    pub fn choice<T: FromStr<Err = Error>>(&mut self, name: &'static str) -> PyResult<Option<T>> {
        Ok(self.take::<String>(name)?.map(|text| text.parse()).transpose()?)
    }

    /// Refuses any that has not been asked for.
    pub fn finish(self) -> PyResult<()> {
        for key in self.given.iter().flat_map(|given| given.keys()) {
            if !self.known.contains(&key.to_string().as_str()) {
                let known = self.known.join(", ");
                return Err(PyTypeError::new_err(format!(
                    "unknown keyword `{key}`; choose from {known}"
                )));
            }
        }
        Ok(())
    }

    pub fn area(&mut self) -> PyResult<AreaOptions> {
        let (at, view) = (self.take::<[f64; 2]>("at")?, self.take("view")?);
        let flags =
            [self.take("footprint")?, self.take("from_sea_level")?].map(Option::unwrap_or_default);
        let site = match (at, view, flags) {
            (None, None, [true, from_sea_level]) => Site::Footprint { from_sea_level },
            (Some([lat, lon]), None, [false, false]) => Site::At(Place::new(lat, lon)?),
            (None, Some(name), [false, false]) => Site::View(name),
            (None, None, [false, false]) => Site::Camera,
            _ => {
                return Err(invalid(
                    "give only one of `at`, `view` and `footprint`; `from_sea_level` is for the last",
                ));
            }
        };
        let (extent_m, spacing_m) = (self.take("extent_m")?, self.take("spacing_m")?);
        Ok(AreaOptions { site, extent_m, spacing_m, size: self.take("size")? })
    }
}

/// Python's own errors would not name it.
pub fn argument<'py, T: FromPyObjectOwned<'py>>(
    name: &str,
    value: &Bound<'py, PyAny>,
) -> PyResult<T> {
    value.extract().map_err(|cause| {
        let (cause, py): (PyErr, _) = (Into::into(cause), value.py());
        let message = format!("`{name}` cannot be {value:?}: {}", cause.value(py));
        if cause.is_instance_of::<PyTypeError>(py) {
            PyTypeError::new_err(message)
        } else {
            invalid(&message)
        }
    })
}

pub fn invalid(cause: &str) -> PyErr {
    Error::Invalid(cause.to_owned()).into()
}

/// Each key, with its value as `--set` takes it. A dictionary stands for a table.
pub fn settings(table: &Bound<PyAny>) -> PyResult<Vec<(String, String)>> {
    let mut all = Vec::new();
    for item in argument::<Bound<PyMapping>>("settings", table)?.items()? {
        let (key, value): (String, Bound<PyAny>) = item.extract()?;
        if value.is_instance_of::<PyMapping>() {
            all.extend(
                settings(&value)?.into_iter().map(|(name, text)| (format!("{key}.{name}"), text)),
            );
        } else {
            all.push((key, text(&value)?));
        }
    }
    Ok(all)
}

fn text(value: &Bound<PyAny>) -> PyResult<String> {
    // NumPy's and PyTorch's values.
    if value.hasattr("tolist")? {
        return text(&value.call_method0("tolist")?);
    }
    match value.try_iter() {
        Ok(items) if !value.is_instance_of::<PyString>() => {
            let items: Vec<_> = items.map(|item| text(&item?)).collect::<PyResult<_>>()?;
            Ok(format!("[{}]", items.join(", ")))
        }
        _ if value.is_none() => Ok("auto".to_owned()),
        _ => Ok(value.str()?.to_string()),
    }
}
