//! The units that heights come in.

use super::Outcome;

pub const FOOT_M: f64 = 0.3048;
pub const US_FOOT_M: f64 = 1200.0 / 3937.0;

/// By any of the names that GDAL, ArcGIS, ENVI and PDS write. `None` for those that name no unit.
pub fn unit_m(name: &str) -> Option<Outcome<f64>> {
    let lower = name.to_lowercase();
    let words: Vec<_> =
        lower.split(|c: char| !c.is_alphabetic()).filter(|w| !w.is_empty()).collect();
    let is_us_survey = words.iter().any(|word| ["us", "survey"].contains(word));
    let of_word = |word: &&str| {
        Some(match word.replace('è', "e").replace("metre", "meter").as_str() {
            "m" | "meter" | "meters" | "metro" | "metros" | "metri" => 1.0,
            // These also name the datum that the metres are over.
            "masl" | "mamsl" | "maod" | "mahd" | "mnap" | "mnn" | "mnhn" | "müm" => 1.0,
            "km" | "kilometer" | "kilometers" => 1000.0,
            "dm" | "decimeter" | "decimeters" => 0.1,
            "cm" | "centimeter" | "centimeters" => 0.01,
            "mm" | "millimeter" | "millimeters" => 0.001,
            "ftus" | "usft" | "usfeet" | "footus" => US_FOOT_M,
            "ft" | "foot" | "feet" if is_us_survey => US_FOOT_M,
            "ft" | "foot" | "feet" => FOOT_M,
            "inch" | "inches" => FOOT_M / 12.0,
            "yd" | "yard" | "yards" => 3.0 * FOOT_M,
            "fathom" | "fathoms" => 6.0 * FOOT_M,
            _ => return None,
        })
    };
    match words[..] {
        []
        | ["no" | "none" | "unknown" | "undefined" | "unspecified" | "elevation" | "height"]
        | ["n", "a"] => None,
        _ => Some(words.iter().find_map(of_word).ok_or_else(|| {
            format!("its heights are in `{}`, which is no known unit", name.trim().escape_debug())
        })),
    }
}
