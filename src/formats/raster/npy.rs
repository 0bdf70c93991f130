//! NumPy arrays, as a model writes them: rows by columns, with any axes of length 1, and with three
//! channels first or last.

use super::source::Source;
use super::{Outcome, RasterFile, Stored, damaged};
use npyz::{DType, Deserialize, NpyFile, Order, TypeChar};
use std::io::Read;

pub fn read(source: &mut Source) -> Outcome<RasterFile> {
    let array = NpyFile::new(&mut source.reader).map_err(|cause| damaged(".npy", cause))?;
    let unsupported = format!("holds {}, not plain numbers", array.dtype().descr());
    let DType::Plain(kind) = array.dtype() else { return Err(unsupported) };

    // Each axis's length and stride.
    let mut axes: Vec<_> = array.shape().iter().map(|&length| (length as usize, 1_usize)).collect();
    let (mut count, fortran) = (1_usize, array.order() == Order::Fortran);
    for step in 0..axes.len() {
        let axis = if fortran { step } else { axes.len() - 1 - step };
        axes[axis].1 = count;
        count = count.saturating_mul(axes[axis].0);
    }
    axes.retain(|&(length, _)| length != 1);
    let (channels, rows, columns) = match axes[..] {
        [rows, columns] => ((1, 0), rows, columns),
        [rows, columns, channels @ (3 | 4, _)] | [channels @ (3 | 4, _), rows, columns] => {
            ((3, channels.1), rows, columns)
        }
        _ => return Err(format!("has the shape {:?}; save one image to a file", array.shape())),
    };

    let bits = kind.size_field().min(8) as u8 * 8;
    let stored = match kind.type_char() {
        TypeChar::Uint => Stored::Unsigned(bits),
        TypeChar::Int => Stored::Signed(bits),
        _ => Stored::Float,
    };
    let mut raster = RasterFile::new("NumPy array", [columns.0, rows.0], stored, channels.0)?;
    if !source.with_values {
        return Ok(raster);
    }
    let values = match (kind.type_char(), bits) {
        (TypeChar::Float, 16) => values(array, half::f16::to_f32),
        (TypeChar::Float, 32) => values(array, |value: f32| value),
        (TypeChar::Float, 64) => values(array, |value: f64| value as f32),
        (TypeChar::Uint, 8) => values::<u8>(array, f32::from),
        (TypeChar::Uint, 16) => values::<u16>(array, f32::from),
        (TypeChar::Uint, 32) => values(array, |value: u32| value as f32),
        (TypeChar::Int, 8) => values::<i8>(array, f32::from),
        (TypeChar::Int, 16) => values::<i16>(array, f32::from),
        (TypeChar::Int, 32) => values(array, |value: i32| value as f32),
        (TypeChar::Int, 64) => values(array, |value: i64| value as f32),
        _ => Err(unsupported),
    }?;
    for (channel, plane) in raster.planes.iter_mut().enumerate() {
        for row in 0..rows.0 {
            let first = channel * channels.1 + row * rows.1;
            plane.extend(values[first..].iter().step_by(columns.1).take(columns.0));
        }
    }
    Ok(raster)
}

fn values<T: Deserialize>(array: NpyFile<impl Read>, to_f32: fn(T) -> f32) -> Outcome<Vec<f32>> {
    let all = array.data::<T>().map_err(|cause| damaged(".npy", cause))?;
    all.map(|value| value.map(to_f32).map_err(|cause| damaged(".npy", cause))).collect()
}
