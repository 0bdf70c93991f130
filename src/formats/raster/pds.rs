//! NASA's PDS3 images, as LOLA, MOLA, HRSC and HiRISE terrain comes: with a label at the start of
//! the file, or in a `.lbl` beside it.

use super::binary::{Kind, Packing, Sample};
use super::foreign::CONVERT;
use super::source::Source;
use super::units::unit_m;
use super::{FileGeoreference, Outcome, RasterFile, RasterLayout};
use crate::formats::text;
use glam::DVec2;
use std::path::Path;

/// Each entry's object, key and value.
pub struct Label(Vec<[String; 3]>);

pub fn label_of(source: &Source, start: &[u8]) -> Option<Label> {
    let is_label = |text: &String| text.lines().take(3).any(|line| line.contains("PDS_VERSION_ID"));
    let beside = || source.neighbour_text(&source.path.with_extension("lbl"));
    let is_of_this = |label: &Label| {
        let named = Path::new(label.image_pointer().0).extension().unwrap_or("img".as_ref());
        source.path.extension().is_some_and(|own| own.eq_ignore_ascii_case(named))
    };
    let parse = |text: Option<String>| text.filter(is_label).map(|text| Label::parse(&text));
    parse(Some(text::decode(start))).or_else(|| parse(beside()).filter(is_of_this))
}

pub fn read(source: &mut Source, label: &Label, layout: RasterLayout) -> Outcome<RasterFile> {
    let count = |key| label.number(key).map(|number| number as usize);
    let need = |key| count(key).ok_or_else(|| format!("its PDS label has no `{key}`"));
    let kind = label.text("SAMPLE_TYPE");
    let sample = Sample {
        kind: match () {
            () if kind.contains("REAL") || kind.contains("FLOAT") => Kind::Float,
            () if kind.contains("UNSIGNED") || need("SAMPLE_BITS")? == 8 => Kind::Unsigned,
            () => Kind::Signed,
        },
        bytes: if kind == "VAX_REAL" { 0 } else { need("SAMPLE_BITS")? / 8 },
        big_endian: !["LSB", "PC", "VAX"].iter().any(|order| kind.starts_with(order)),
    };
    let (file, offset) = label.image_pointer();
    let [prefix, suffix] =
        ["LINE_PREFIX_BYTES", "LINE_SUFFIX_BYTES"].map(|key| count(key).unwrap_or(0) as u64);
    let packing = Packing {
        offset: offset.saturating_add(prefix),
        row_gap: prefix.saturating_add(suffix),
        ..Packing::plain([need("LINE_SAMPLES")?, need("LINES")?], sample)
    };
    if source.is_named(&["lbl"]) {
        let image = source.neighbour(Path::new(file));
        *source =
            image.ok_or_else(|| format!("names the image `{file}`, which is not beside it"))?;
    }
    if source.is_named(&["jp2", "tif"]) || count("BANDS").is_some_and(|bands| bands > 1) {
        return Err(format!("is a kind of PDS image that Overhang does not read; {CONVERT}"));
    }

    let mut raster = packing.overridden(layout).read(source, "PDS image")?;
    let [scale, offset] = ["SCALING_FACTOR", "OFFSET"].map(|key| label.number(key));
    raster.scale_and_offset = Some([scale.unwrap_or(1.0), offset.unwrap_or(0.0)]);
    raster.unit_m = unit_m(&label.text("UNIT"));
    raster.nodata = ["MISSING_CONSTANT", "CORE_NULL", "NULL", "MISSING"]
        .iter()
        .find_map(|key| label.number(key));
    raster.georeference = label.place(glam::USizeVec2::from(raster.size).as_dvec2());
    Ok(raster)
}

impl Label {
    fn parse(text: &str) -> Self {
        let (mut entries, mut objects, mut lines) = (Vec::new(), Vec::new(), text.lines());
        while let Some(line) = lines.next().filter(|line| line.trim() != "END") {
            let line = line.split("/*").next().unwrap_or_default();
            let (key, value) = line.split_once('=').unwrap_or((line, ""));
            let mut value = value.to_owned();
            let is_open = |value: &str| {
                value.matches('"').count() % 2 == 1
                    || line.trim_end().ends_with('=') && value.trim().is_empty()
            };
            while is_open(&value)
                && let Some(more) = lines.next()
            {
                value.push_str(more);
            }
            match key.trim() {
                "OBJECT" => objects.push(value.trim().to_owned()),
                "END_OBJECT" => drop(objects.pop()),
                key => entries.push([
                    objects.last().cloned().unwrap_or_default(),
                    key.to_owned(),
                    value,
                ]),
            }
        }
        Self(entries)
    }

    /// The image's own entry, or else the first.
    fn value(&self, key: &str) -> &str {
        let all = self.0.iter().filter(|entry| entry[1] == key);
        all.min_by_key(|entry| entry[0] != "IMAGE").map_or("", |entry| entry[2].trim())
    }

    fn text(&self, key: &str) -> String {
        self.value(key).trim_matches('"').to_uppercase()
    }

    fn number(&self, key: &str) -> Option<f64> {
        leading_number(self.value(key))
    }

    /// Kilometres, unless it says otherwise.
    fn length_m(&self, key: &str) -> Option<f64> {
        let unit = self.value(key).split_once('<').and_then(|(_, unit)| unit_m(unit)?.ok());
        Some(self.number(key)? * unit.unwrap_or(1000.0))
    }

    /// The image's file, if it names one, and the bytes before the image. The pointer is a name, a
    /// record or a byte counted from 1, or both in brackets.
    fn image_pointer(&self) -> (&str, u64) {
        let pointer = self.value("^IMAGE");
        let start = pointer.rsplit(['"', ',']).next().unwrap_or_default().trim_end_matches(')');
        let step = if start.contains('<') { Some(1.0) } else { self.number("RECORD_BYTES") };
        let offset =
            leading_number(start).zip(step).map_or(0.0, |(first, step)| (first - 1.0) * step);
        (pointer.split('"').nth(1).unwrap_or_default(), offset as u64)
    }

    fn place(&self, size: DVec2) -> Option<FileGeoreference> {
        let (radius_m, pixel_m) = (self.length_m("A_AXIS_RADIUS")?, self.length_m("MAP_SCALE")?);
        let east = if self.text("POSITIVE_LONGITUDE_DIRECTION") == "WEST" { -1.0 } else { 1.0 };
        let (lat, lon) = (self.number("CENTER_LATITUDE")?, east * self.number("CENTER_LONGITUDE")?);
        // The projection's origin, in pixels from the outer corner.
        let [column, row] =
            ["SAMPLE", "LINE"].map(|axis| self.number(&format!("{axis}_PROJECTION_OFFSET")));
        let origin = DVec2::new(column?, row?) + 0.5;
        // MOLA's labels count from 1 where the others count from 0, which shows in a centred map.
        let origin = if origin - 1.0 == size / 2.0 { size / 2.0 } else { origin };
        let corner_m = origin * DVec2::new(-pixel_m, pixel_m);

        let name = self.text("MAP_PROJECTION_TYPE").replace('_', " ");
        let is_turned = self.number("MAP_PROJECTION_ROTATION").is_some_and(|deg| deg != 0.0);
        let projection = match name.as_str() {
            _ if is_turned => None,
            "SIMPLE CYLINDRICAL" | "EQUIRECTANGULAR" => {
                let deg_per_m =
                    DVec2::new(1.0 / lat.to_radians().cos(), 1.0) / radius_m.to_radians();
                let by_offsets = [corner_m * deg_per_m + DVec2::X * lon, pixel_m * deg_per_m];
                let [corner, cell] =
                    self.by_edges(size).filter(|_| east > 0.0).unwrap_or(by_offsets);
                return Some(FileGeoreference::north_up(
                    corner,
                    cell,
                    Some(Ok(format!("+proj=longlat +R={radius_m}"))),
                ));
            }
            "POLAR STEREOGRAPHIC" => {
                Some(format!("stere +lat_0={} +lat_ts={lat}", 90_f64.copysign(lat)))
            }
            "STEREOGRAPHIC" => Some(format!("stere +lat_0={lat}")),
            "ORTHOGRAPHIC" => Some(format!("ortho +lat_0={lat}")),
            "SINUSOIDAL" => Some("sinu".to_owned()),
            _ => None,
        };
        let crs =
            projection.map(|projection| format!("+proj={projection} +lon_0={lon} +R={radius_m}"));
        let crs = crs.ok_or(format!("its label's projection, {name}, is unknown or turned"));
        Some(FileGeoreference::north_up(corner_m, DVec2::splat(pixel_m), Some(crs)))
    }

    /// The corner and a pixel's sides in degrees, if the label's bounds are exactly the image's
    /// edges. Those are not rounded, as the scale is.
    fn by_edges(&self, size: DVec2) -> Option<[DVec2; 2]> {
        let [west, east, south, north] = [
            "WESTERNMOST_LONGITUDE",
            "EASTERNMOST_LONGITUDE",
            "MINIMUM_LATITUDE",
            "MAXIMUM_LATITUDE",
        ]
        .map(|key| self.number(key));
        let extent = DVec2::new(east? - west?, north? - south?);
        let fits = (extent * self.number("MAP_RESOLUTION")?).abs_diff_eq(size, 0.05);
        fits.then_some([DVec2::new(west?, north?), extent / size])
    }
}

/// Without its unit.
fn leading_number(value: &str) -> Option<f64> {
    let hexadecimal =
        |digits: &str| u32::from_str_radix(digits.trim_end_matches('#'), 16).ok().map(f64::from);
    let number = value.split('<').next()?.trim();
    number.strip_prefix("16#").map_or_else(|| number.parse().ok(), hexadecimal)
}
