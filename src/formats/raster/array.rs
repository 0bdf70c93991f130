//! Heights that a program hands over, in place of a file.

use super::{Outcome, RasterFile, Stored};
use crate::{Error, Result};
use std::sync::Arc;

/// A heightmap in memory, for [`Scene::add_heights`](crate::Scene::add_heights). Clones share it.
#[derive(Clone)]
pub struct HeightArray {
    size: [usize; 2],
    heights_m: Arc<Vec<f32>>,
    /// Scenes are compared and fingerprinted far more often than they are made.
    hash: u128,
}

impl HeightArray {
    /// So many columns and rows, from the north-west. NaN marks a void.
    ///
    /// # Errors
    /// If that is not their count, or it is past the limit for a file.
    pub fn new(size @ [columns, rows]: [usize; 2], heights_m: Vec<f32>) -> Result<Self> {
        let fault = |cause| Error::Invalid(format!("the array of heights {cause}"));
        Self::header(size).map_err(fault)?;
        if heights_m.len() != columns * rows {
            return Err(fault(format!("has {} values, not {columns} x {rows}", heights_m.len())));
        }
        let hash = xxhash_rust::xxh3::xxh3_128(bytemuck::cast_slice(&heights_m));
        Ok(Self { size, heights_m: Arc::new(heights_m), hash })
    }

    /// Its columns and rows.
    pub fn size(&self) -> [usize; 2] {
        self.size
    }

    /// As they were given.
    pub fn heights_m(&self) -> &[f32] {
        &self.heights_m
    }

    pub(crate) fn raster(&self, with_values: bool) -> Result<RasterFile> {
        let mut raster = Self::header(self.size).map_err(Error::Invalid)?;
        raster.planes.push(if with_values { self.heights_m.to_vec() } else { Vec::new() });
        Ok(raster)
    }

    fn header(size: [usize; 2]) -> Outcome<RasterFile> {
        RasterFile::new("array", size, Stored::Float, 0)
    }
}

impl PartialEq for HeightArray {
    fn eq(&self, other: &Self) -> bool {
        (self.size, self.hash) == (other.size, other.hash)
    }
}

impl std::fmt::Debug for HeightArray {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "HeightArray({:?}, {:032x})", self.size, self.hash)
    }
}
