//! SRTM tiles: one degree square, from the south-west corner in their name, with pixel centres on
//! their edges.

use super::binary::{Kind, Packing, Sample};
use super::source::Source;
use super::{FileGeoreference, Outcome, RasterFile, RasterLayout, damaged};
use glam::DVec2;

const FORMAT: &str = "SRTM tile";
/// Pixels are a whole number of thirds of an arc-second apart, which a file cut short is not.
const THIRDS_IN_DEGREE: usize = 10_800;

pub fn read(source: &mut Source, layout: RasterLayout) -> Outcome<RasterFile> {
    let (pixels, side) = (source.bytes as usize / 2, (source.bytes as usize / 2).isqrt());
    // Tiles north of 50 degrees can have half the columns.
    let size = layout.size.unwrap_or(if pixels == 1801 * 3601 { [1801, 3601] } else { [side; 2] });
    let is_usual =
        layout.size.is_some() || THIRDS_IN_DEGREE.is_multiple_of(size[1].saturating_sub(1));
    if (size[0] * size[1] * 2) as u64 != source.bytes || size[0] < 2 || size[1] < 2 || !is_usual {
        let cause =
            "a tile is a square of 16-bit heights, 1201 or 3601 a side; if this is not, set `size`";
        return Err(damaged(FORMAT, cause));
    }
    let usual = Sample { kind: Kind::Signed, bytes: 2, big_endian: true };
    let sample = Sample::of(layout.encoding).filter(|given| given.bytes == 2).unwrap_or(usual);
    let mut raster = Packing::plain(size, sample).read(source, FORMAT)?;
    (raster.nodata, raster.scale_and_offset) = (Some(-32768.0), Some([1.0, 0.0]));

    let name = source.path.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
    let corner = name.char_indices().find_map(|(start, _)| corner_named(&name[start..]));
    let cell = DVec2::new(1.0 / (size[0] - 1) as f64, 1.0 / (size[1] - 1) as f64);
    let first = corner.unwrap_or_default() + DVec2::Y + cell * DVec2::new(-0.5, 0.5);
    let unnamed = "its name does not hold its corner, as N46W122.hgt does".to_owned();
    let crs = corner.map(|_| "EPSG:4326".to_owned()).ok_or(unnamed);
    raster.georeference = Some(FileGeoreference::north_up(first, cell, Some(crs)));
    Ok(raster)
}

fn corner_named(name: &str) -> Option<DVec2> {
    let signed = |part: &str, [plus, minus]: [char; 2]| {
        let degrees = |digits: &str| digits.parse::<u8>().ok().map(f64::from);
        let negative = || Some(-degrees(part.strip_prefix(minus)?)?);
        part.strip_prefix(plus).and_then(degrees).or_else(negative)
    };
    Some(DVec2::new(signed(name.get(3..7)?, ['E', 'W'])?, signed(name.get(..3)?, ['N', 'S'])?))
}
