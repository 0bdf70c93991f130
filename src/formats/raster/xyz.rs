//! Grids as lines of x, y and z, in any order. Each line is a pixel's centre, and pixels that no
//! line gives are voids.

use super::numbers::Numbers;
use super::source::Source;
use super::{FileGeoreference, MAX_PIXELS, Outcome, RasterFile, Stored, damaged};
use glam::DVec2;

pub const EXTENSIONS: [&str; 3] = ["xyz", "csv", "txt"];
const FORMAT: &str = "XYZ grid";
/// Printed coordinates are rounded, so a point may miss its pixel's centre by this share of a pixel.
const ROUNDING: f64 = 0.1;
/// Points that fill less than one in so many pixels are scattered, and line up only by rounding.
const SPARSEST: usize = 20;

pub fn read(source: &mut Source) -> Outcome<RasterFile> {
    if !source.with_values {
        // It has no header to tell its size.
        return RasterFile::new(FORMAT, [1, 1], Stored::Float, 0);
    }
    let points = read_points(source)?;
    let scattered = || {
        "its points lie on no regular grid of rows and columns; `gdal_grid` makes one of them"
            .to_owned()
    };
    let [columns, rows] =
        [0, 1].map(|axis| Ticks::of(points.iter().map(|(at, _)| at[axis]).collect()));
    let (columns, rows) = columns.zip(rows).ok_or_else(scattered)?;
    let size = [columns.count, rows.count];
    if size[0].saturating_mul(size[1]) > SPARSEST * points.len() {
        return Err(scattered());
    }

    let mut raster = RasterFile::new(FORMAT, size, Stored::Float, 1)?;
    raster.planes[0].resize(size[0] * size[1], f32::NAN);
    for (at, height) in points {
        let (column, row) = columns.index(at.x).zip(rows.index(at.y)).ok_or_else(scattered)?;
        let pixel = &mut raster.planes[0][(size[1] - 1 - row) * size[0] + column];
        if !pixel.is_nan() && *pixel != height {
            return Err(format!("gives two heights for {}, {}", at.x, at.y));
        }
        *pixel = height;
    }
    let cell = DVec2::new(columns.step, rows.step);
    let corner =
        DVec2::new(columns.first, rows.first) + cell * DVec2::new(-0.5, size[1] as f64 - 0.5);
    raster.georeference = Some(FileGeoreference::north_up(corner, cell, None));
    raster.scale_and_offset = Some([1.0, 0.0]);
    Ok(raster)
}

fn read_points(source: &mut Source) -> Outcome<Vec<(DVec2, f32)>> {
    let (mut points, mut numbers) = (Vec::new(), Numbers::default());
    let (mut columns, mut count) = ([0, 1, 2], 3);
    for (line, text) in source.lines() {
        let text = text?.replace('"', "");
        let words = fields(&text);
        if words.first().is_none_or(|word| word.starts_with('#')) {
            continue;
        } else if points.is_empty()
            && words.iter().all(|word| word.replace(',', ".").parse::<f64>().is_err())
        {
            (columns, count) =
                named_columns(&words).map_or((columns, count), |named| (named, words.len()));
            continue;
        } else if words.len() != count {
            return Err(damaged(
                FORMAT,
                format!("line {line} has {} values, not {count}", words.len()),
            ));
        }
        let [x, y, z] = columns.map(|column| words[column]);
        let at = DVec2::new(numbers.coordinate(line, x)?, numbers.coordinate(line, y)?);
        points.push((at, numbers.height(line, z)? as f32));
        if points.len() > MAX_PIXELS {
            return Err(format!("has over {MAX_PIXELS} points, the limit for a file"));
        }
    }
    numbers.finish().map(|()| points)
}

/// Where x, y and z are, if a heading names the first two, and the third or leaves just one for it.
fn named_columns(heading: &[&str]) -> Option<[usize; 3]> {
    let find = |names: &[&str]| {
        heading.iter().position(|word| names.contains(&word.to_lowercase().as_str()))
    };
    let x = find(&["x", "e", "east", "easting", "lon", "long", "longitude", "rechtswert"])?;
    let y = find(&["y", "n", "north", "northing", "lat", "latitude", "hochwert"])?;
    let other = (0..3).find(|column| heading.len() == 3 && ![x, y].contains(column));
    Some([x, y, other.or(find(&["z", "h", "height", "elevation", "altitude"]))?])
}

/// Commas part the values only where nothing else does.
fn fields(line: &str) -> Vec<&str> {
    let split = |commas: bool| {
        let parts = line.split(|c: char| c.is_whitespace() || c == ';' || commas && c == ',');
        parts.filter(|part| !part.is_empty()).collect::<Vec<_>>()
    };
    Some(split(false))
        .filter(|words| words.len() >= 3 && !words[0].ends_with(','))
        .unwrap_or_else(|| split(true))
}

/// Evenly spaced coordinates along one axis.
struct Ticks {
    first: f64,
    step: f64,
    count: usize,
}

impl Ticks {
    fn of(mut all: Vec<f64>) -> Option<Self> {
        all.sort_unstable_by(f64::total_cmp);
        all.dedup();
        let mut gaps: Vec<_> = all.windows(2).map(|pair| pair[1] - pair[0]).collect();
        gaps.sort_unstable_by(f64::total_cmp);
        // Each gap is counted apart, so that their rounding does not add up.
        let usual = *gaps.get(gaps.len().saturating_sub(1) / 2)?;
        let steps: f64 = gaps.iter().map(|gap| (gap / usual).round()).sum();
        let step = (all.last()? - all[0]) / steps;
        let count = (steps as usize).saturating_add(1);
        step.is_finite().then_some(Self { first: all[0], step, count })
    }

    fn index(&self, coordinate: f64) -> Option<usize> {
        let steps = (coordinate - self.first) / self.step;
        ((steps - steps.round()).abs() <= ROUNDING).then_some(steps.round() as usize)
    }
}
