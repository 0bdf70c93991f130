//! NumPy arrays, in and out.

use crate::{Error, Place, Result};
use numpy::{
    AllowTypeChange, Element, PyArray1, PyArrayLikeDyn, PyArrayMethods, PyUntypedArrayMethods,
};
use pyo3::prelude::*;

/// Anything that NumPy can make numbers of.
pub type Numbers<'py> = PyArrayLikeDyn<'py, f64, AllowTypeChange>;

pub fn wrong_shape(name: &str, wanted: &str, shape: &[usize]) -> Error {
    Error::Invalid(format!("`{name}` must have the shape {wanted}, not {shape:?}"))
}

/// One row alone serves as a list of one.
pub fn rows<const N: usize>(name: &str, numbers: &Numbers) -> Result<Vec<[f64; N]>> {
    match *numbers.shape() {
        [0] => Ok(Vec::new()),
        [length] | [_, length] if length == N => {
            Ok(Vec::from_iter(numbers.as_array().iter().copied()).as_chunks().0.to_vec())
        }
        _ => Err(wrong_shape(name, &format!("[count, {N}]"), numbers.shape())),
    }
}

pub fn places(numbers: &Numbers) -> Result<Vec<Place>> {
    rows("places", numbers)?.into_iter().map(|[lat, lon]| Place::new(lat, lon)).collect()
}

/// It takes the values over without a copy.
pub fn array<'py, T: Element>(
    py: Python<'py>,
    values: Vec<T>,
    shape: &[usize],
) -> PyResult<Bound<'py, PyAny>> {
    Ok(PyArray1::from_vec(py, values).reshape(shape)?.into_any())
}

/// From rows that start in the south to an image with north at the top. One channel gets no axis.
pub fn north_up<'py, V: Copy, T: Element, const N: usize>(
    py: Python<'py>,
    (values, columns): (&[V], usize),
    channels: impl Fn(V) -> [T; N],
) -> PyResult<Bound<'py, PyAny>> {
    let flipped =
        values.chunks(columns).rev().flatten().flat_map(|&value| channels(value)).collect();
    array(py, flipped, &[values.len() / columns, columns, N][..2 + usize::from(N > 1)])
}
