//! A heightmap of the whole planet, in latitude and longitude.

use crate::formats::png::{GreyImage, read_grey};
use crate::scene::ElevationFile;
use crate::sphere::Place;
use crate::{Error, Result};
use std::f64::consts::{PI, TAU};

/// No solid body has relief like this, so a file that does has the wrong scale.
const MAX_HEIGHT_M: f64 = 100_000.0;

/// North is at the top, and the left edge is 180 degrees west.
pub struct WorldMap {
    pixels: GreyImage,
    scale_m: f64,
    offset_m: f64,
}

impl WorldMap {
    pub fn read(entry: &ElevationFile) -> Result<Self> {
        let &ElevationFile { ref file, scale_m, offset_m } = entry;
        let pixels = read_grey(file)?;
        let metres = |value: &u16| f64::from(*value) * scale_m + offset_m;
        if let Some(height_m) =
            pixels.iter().map(metres).find(|m| m.is_nan() || m.abs() > MAX_HEIGHT_M)
        {
            let cause = format!(
                "holds a height of {height_m} m, past the limit of {MAX_HEIGHT_M} m; \
                 check `scale_m` and `offset_m`"
            );
            return Err(Error::file(file, cause));
        }
        log::info!("{} has no georeference, so it covers the whole planet", file.display());
        Ok(Self { pixels, scale_m, offset_m })
    }

    /// The shorter side of a pixel at the equator.
    pub fn pixel_rad(&self) -> f64 {
        (TAU / f64::from(self.pixels.width())).min(PI / f64::from(self.pixels.height()))
    }

    /// The Catmull-Rom height, and twice the standard deviation of the pixels around it.
    pub fn sample(&self, place: Place) -> [f32; 2] {
        let x = (place.lon_deg() + 180.0) / 360.0 * f64::from(self.pixels.width()) - 0.5;
        let y = (90.0 - place.lat_deg()) / 180.0 * f64::from(self.pixels.height()) - 0.5;
        let (across, down) = (taps(x), taps(y));
        let (mut height, mut mean, mut mean_square) = (0.0, 0.0, 0.0);
        for (row, row_sharp, row_soft) in down {
            for (column, column_sharp, column_soft) in across {
                let value = self.pixel(column, row);
                height += value * row_sharp * column_sharp;
                mean += value * row_soft * column_soft;
                mean_square += value * value * row_soft * column_soft;
            }
        }
        let deviation = (mean_square - mean * mean).max(0.0).sqrt();
        [height * self.scale_m + self.offset_m, 2.0 * deviation * self.scale_m.abs()]
            .map(|metres| metres as f32)
    }

    /// Columns wrap at the date line, and rows past a pole come down its far side.
    fn pixel(&self, column: i64, row: i64) -> f64 {
        let (width, height) = (i64::from(self.pixels.width()), i64::from(self.pixels.height()));
        let (column, row) = match row {
            ..0 => (column + width / 2, -1 - row),
            _ if row >= height => (column + width / 2, 2 * height - 1 - row),
            _ => (column, row),
        };
        let (column, row) = (column.rem_euclid(width), row.clamp(0, height - 1));
        f64::from(self.pixels.get_pixel(column as u32, row as u32).0[0])
    }
}

/// The four pixels around a coordinate, each with its Catmull-Rom and its B-spline weight.
fn taps(at: f64) -> [(i64, f64, f64); 4] {
    let (first, t) = (at.floor() as i64 - 1, at - at.floor());
    let outer = |t: f64| (t * t * (t - 1.0) / 2.0, t * t * t / 6.0);
    let inner = |t: f64| (1.0 + t * t * (1.5 * t - 2.5), 2.0 / 3.0 + t * t * (t / 2.0 - 1.0));
    let weights = [outer(1.0 - t), inner(t), inner(1.0 - t), outer(t)];
    std::array::from_fn(|tap| (first + tap as i64, weights[tap].0, weights[tap].1))
}
