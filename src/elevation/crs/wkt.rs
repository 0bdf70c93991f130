//! Well-known text, with what `proj4wkt` leaves out: the shift of a datum that is only named, as
//! ESRI's always are, the unit of a geographic system, and the unit of heights.

use super::datums::shift_by_name;
use proj4wkt::builder::{Builder, Node};

const GRAD_RAD: f64 = std::f64::consts::PI / 200.0;

pub fn to_proj(text: &str) -> Result<String, String> {
    // ESRI lists the vertical system after the horizontal one, where the standard nests both.
    let horizontal = text.split("VERTCS[").next().unwrap_or(text).trim_end().trim_end_matches(',');
    // GDAL adds this where WKT 1 cannot say what is meant, as for Web Mercator's sphere.
    if let Some(definition) =
        horizontal.split_once("EXTENSION[\"PROJ4\",").and_then(|(_, rest)| rest.split('"').nth(1))
    {
        return Ok(definition.to_owned());
    }
    let mut definition = proj4wkt::wkt_to_projstring(horizontal).map_err(|why| why.to_string())?;
    let datum = quoted_after(horizontal, &["DATUM[", "ENSEMBLE["]).unwrap_or_default();
    if !horizontal.contains("TOWGS84")
        && !definition.contains("+R=")
        && let Some(shift) = shift_by_name(datum)
    {
        let words = definition.split_whitespace().filter(|word| !word.starts_with("+towgs84"));
        definition = words.chain([shift.as_str()]).collect::<Vec<_>>().join(" ");
    }
    if let Ok(Node::GEOGCRS(system)) = Builder::new().parse(horizontal)
        && system.unit.is_some_and(|unit| (unit.factor - GRAD_RAD).abs() < 1e-9)
    {
        definition += " +units=grad";
    }
    Ok(definition)
}

/// The name that follows the first of these keywords.
fn quoted_after<'a>(text: &'a str, keywords: &[&str]) -> Option<&'a str> {
    let start = keywords.iter().filter_map(|keyword| text.find(keyword)).min()?;
    text[start..].split('"').nth(1)
}

/// Negative for depths.
pub fn vertical_unit_m(text: &str) -> Option<f64> {
    let start =
        ["VERTCS[", "VERT_CS[", "VERTCRS["].iter().find_map(|keyword| text.find(keyword))?;
    let vertical: String = text[start..].split_whitespace().collect::<String>().to_lowercase();
    let (_, unit) = vertical.split_once("unit[")?;
    let unit_m: f64 = unit.split('"').nth(2)?.split([',', ']']).nth(1)?.parse().ok()?;
    let is_depth = vertical.contains("\"direction\",-1") || vertical.contains("\",down");
    Some(if is_depth { -unit_m } else { unit_m })
}
