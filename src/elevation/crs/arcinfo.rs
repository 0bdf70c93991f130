//! The `.prj` of ArcInfo, which is lines of keywords and not WKT.

use crate::formats::raster::{US_FOOT_M, unit_m};

pub fn is_arcinfo(text: &str) -> bool {
    value(text, "projection").is_some()
}

fn value(text: &str, key: &str) -> Option<String> {
    let pairs = text.lines().filter_map(|line| line.trim().split_once(char::is_whitespace));
    let mut found = pairs.filter(|(name, _)| name.eq_ignore_ascii_case(key));
    found.next().map(|(_, value)| value.trim().to_uppercase())
}

/// A length's unit is a name, or how many of it make a metre.
fn length_m(text: &str, key: &str) -> Option<f64> {
    match value(text, key)?.as_str() {
        "FEET" => Some(US_FOOT_M),
        name => name.parse().map_or_else(|_| unit_m(name)?.ok(), |count: f64| Some(1.0 / count)),
    }
}

pub fn vertical_unit_m(text: &str) -> Option<f64> {
    length_m(text, "zunits")
}

pub fn to_proj(text: &str) -> Result<String, String> {
    let word = |key| value(text, key).unwrap_or_default();
    let datum = match [word("datum").as_str(), &word("spheroid")] {
        ["NAD27" | "NAS_C", _] | ["", "CLARKE1866"] => "+datum=NAD27",
        ["NAD83" | "NAR_C" | "WGS84" | "WGE" | "GDA94", _]
        | ["", "GRS80" | "GRS1980" | "WGS84" | ""] => "+datum=WGS84",
        [datum, spheroid] => return Err(format!("ArcInfo's datum {datum} {spheroid} is not read")),
    };
    let [zone, x_shift, y_shift] =
        ["zone", "xshift", "yshift"].map(|key| word(key).parse().unwrap_or(0_f64));
    let to_meter = length_m(text, "units").unwrap_or(1.0);
    let projection = |name: &str, keys: &str| {
        let given = keys.split(' ').zip(parameters(text));
        given.fold(name.to_owned(), |all, (key, value)| format!("{all} +{key}={value}"))
    };
    let projection = match word("projection").as_str() {
        "GEOGRAPHIC" if ["DD", ""].contains(&word("units").as_str()) => {
            return Ok(format!("+proj=longlat {datum}"));
        }
        "UTM" => {
            let (lon, northing) = (6.0 * zone.abs() - 183.0, if zone < 0.0 { 1e7 } else { 0.0 });
            let [x, y] = [5e5 + x_shift * to_meter, northing + y_shift * to_meter];
            format!("tmerc +lon_0={lon} +k=0.9996 +x_0={x} +y_0={y}")
        }
        "ALBERS" => projection("aea", "lat_1 lat_2 lon_0 lat_0 x_0 y_0"),
        "LAMBERT" => projection("lcc", "lat_1 lat_2 lon_0 lat_0 x_0 y_0"),
        "TRANSVERSE" => projection("tmerc", "k lon_0 lat_0 x_0 y_0"),
        other => return Err(format!("ArcInfo's {other} is not read")),
    };
    Ok(format!("+proj={projection} {datum} +to_meter={to_meter}"))
}

/// One to a line, before a comment: a number, or degrees, minutes and seconds.
fn parameters(text: &str) -> impl Iterator<Item = f64> {
    let lines = text.lines().skip_while(|line| !line.trim().eq_ignore_ascii_case("parameters"));
    lines.skip(1).filter_map(|line| {
        let parts: Vec<f64> = line.split_whitespace().map_while(|word| word.parse().ok()).collect();
        let size = parts.iter().rev().fold(0.0, |sum, part| sum / 60.0 + part.abs());
        Some(size.copysign(*parts.first()?))
    })
}
