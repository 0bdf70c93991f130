//! A recorded flight's JSON file. Altitudes are above the radius.

use super::{Recording, View};
use crate::Result;
#[cfg(feature = "viewer")]
use crate::formats::OutputFile;
use crate::formats::json::{self, Fault};
use crate::formats::text::read_text;
use crate::names::{same_name, unknown_key};
use crate::scene::Pose;
use serde_json::Value;
#[cfg(feature = "viewer")]
use serde_json::json;
use std::path::Path;

/// Version 2 added `ease`.
const FORMAT_VERSION: f64 = 2.0;
const FIELDS: [&str; 7] =
    ["time_s", "at", "altitude_m", "heading_deg", "pitch_deg", "fov_deg", "sun_deg"];

impl Recording {
    pub fn read(path: &Path, radius_m: f64) -> Result<Self> {
        let text = read_text(path, "the flight")?;
        read_flight(&json::parse(path, &text)?, radius_m)
            .map_err(|fault| fault.in_file(path, &text))
    }

    /// One key to a line.
    #[cfg(feature = "viewer")]
    pub fn write(&self, path: &Path, radius_m: f64) -> Result<()> {
        let line = |view: &View| {
            let Pose { at, altitude_m, heading_deg, pitch_deg, fov_deg, sun_deg, .. } =
                view.pose(radius_m);
            let time_s = (view.time_s * 1e4).round() / 1e4;
            let values = [
                json!(time_s),
                json!(at),
                json!(altitude_m),
                json!(heading_deg),
                json!(pitch_deg),
                json!(fov_deg),
                json!(sun_deg),
            ];
            Value::from_iter(FIELDS.into_iter().zip(values)).to_string()
        };
        let keys = self.keys.iter().map(line).collect::<Vec<_>>().join(",\n");
        OutputFile::check(path)?.write(
            format!(
                "{{\"version\": {FORMAT_VERSION}, \"ease\": {}, \"keys\": [\n{keys}\n]}}\n",
                self.eases
            )
            .as_bytes(),
        )
    }
}

/// A member of an object: its name as the file spells it, and its value, which is null if it is missing.
type Member<'a> = (&'a str, &'a Value);

fn members<'a, const N: usize>(
    object: &'a Value,
    names: [&'a str; N],
) -> Result<[Member<'a>; N], Fault> {
    let mut found = names.map(|name| (name, &Value::Null));
    let no_object = || Fault::new("", format!("expected an object with `{}`", names.join("`, `")));
    for (name, value) in object.as_object().ok_or_else(no_object)? {
        let index = names.iter().position(|known| same_name(known, name));
        found[index
            .ok_or_else(|| Fault::new(name, unknown_key(name, &names.map(String::from))))?] =
            (name, value);
    }
    Ok(found)
}

fn read_flight(file: &Value, radius_m: f64) -> Result<Recording, Fault> {
    // First, because a newer file's other keys may be unknown here.
    if let Some(newer) = file["version"].as_f64().filter(|&version| version > FORMAT_VERSION) {
        let cause = format!(
            "flight version {newer} is from a newer Overhang; this one reads {FORMAT_VERSION}"
        );
        return Err(Fault::new("version", cause));
    }
    let [version, ease, (list, keys)] = members(file, ["version", "ease", "keys"])?;
    if !version.1.is_null() && ![Some(1.0), Some(FORMAT_VERSION)].contains(&version.1.as_f64()) {
        return Err(Fault::new(version.0, format!("`version` must be 1 or {FORMAT_VERSION}")));
    }
    let eases = typed::<Option<bool>>(ease, "true or false")?.unwrap_or(false);
    let keys = keys.as_array().filter(|keys| !keys.is_empty());
    let mut views: Vec<View> = Vec::new();
    for key in keys.ok_or(Fault::new(list, "`keys` must be a list of at least one key"))? {
        let after_s = views.last().map_or(f64::MIN, |last| last.time_s);
        let within = |fault: Fault| fault.within(format_args!("{list}/{}", views.len()));
        views.push(read_view(key, after_s, radius_m).map_err(within)?);
    }
    let from_start = |&view: &View| View { time_s: view.time_s - views[0].time_s, ..view };
    Ok(Recording { keys: views.iter().map(from_start).collect(), eases })
}

fn typed<T: serde::de::DeserializeOwned>((name, value): Member, kind: &str) -> Result<T, Fault> {
    T::deserialize(value).map_err(|_| match value {
        Value::Null => Fault::new(name, format!("each key needs `{name}`, {kind}")),
        _ => Fault::new(name, format!("`{name}` must be {kind}, not {value}")),
    })
}

fn read_view(key: &Value, after_s: f64, radius_m: f64) -> Result<View, Fault> {
    let [time, at, altitude, heading, pitch, fov, sun] = members(key, FIELDS)?;
    let time_s: f64 = typed(time, "a number")?;
    if time_s <= after_s || time_s.abs() > 1e12 {
        return Err(Fault::new(
            time.0,
            "`time_s` must be later than the key before, and under 10^12",
        ));
    }
    let usual = Pose::default();
    let pose = Pose {
        at: Some(typed(at, "[LAT, LON]")?),
        altitude_m: typed(altitude, "a number")?,
        heading_deg: typed(heading, "a number")?,
        pitch_deg: typed(pitch, "a number")?,
        fov_deg: typed::<Option<_>>(fov, "a number")?.unwrap_or(usual.fov_deg),
        sun_deg: typed(sun, "[HEADING, HEIGHT]")?,
        ..usual
    };
    View::posed(&pose, radius_m)
        .map(|view| View { time_s, ..view })
        .map_err(|cause| Fault::new("", cause))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Place;
    use crate::camera::recording::MAX_KEYS;

    const RADIUS_M: f64 = 6_371_000.0;

    #[test]
    fn the_longest_flight_reads_back_and_moves_evenly_over_a_pole() {
        let view = |lon, heading| {
            View::new(
                Place::new(89.912_345_678_9, lon).unwrap(),
                RADIUS_M + 1_234.567_891,
                heading,
                -12.345_678,
            )
        };
        let (from, to) = (view(-100.123_456_789, 0.0), view(79.876_543_211, 180.0));
        let mut flight = Recording::starting_at(from);
        assert_eq!(
            (1..).take_while(|&key| flight.add(f64::from(key) * 2.0, to)).count(),
            MAX_KEYS - 1
        );
        let file = tempfile::NamedTempFile::new().unwrap();
        flight.write(file.path(), RADIUS_M).unwrap();
        let flight = Recording::read(file.path(), RADIUS_M).unwrap();
        assert!(
            flight.view_at(0.0).eye.distance(from.eye) < 1e-4
                && flight.view_at(1e9).eye.distance(to.eye) < 1e-4
        );
        assert!(flight.eases);
        let middle = flight.view_at(1.0);
        assert!(middle.eye.distance(glam::DVec3::Z * from.eye.length()) < 0.01);
        assert!(middle.forward.distance(from.forward) < 0.01);
    }

    const KEY: &str =
        r#"{"time_s": 0, "at": [1, 2], "altitude_m": 5, "heading_deg": 0, "pitch_deg": 0}"#;

    fn read(bytes: impl AsRef<[u8]>) -> Result<Recording> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(file.path(), bytes).unwrap();
        Recording::read(file.path(), RADIUS_M)
    }

    #[test]
    fn a_flight_as_windows_saves_it_is_the_same() {
        let typed = format!(
            "\u{feff}{{\"Version\": 1.0,\r\n\"Keys\": [{}]}}\r\n",
            KEY.replace("time_s", "Time-S")
        );
        let utf16: Vec<_> = typed.encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(
            read(utf16).unwrap().keys,
            read(format!(r#"{{"keys": [{KEY}]}}"#)).unwrap().keys
        );
    }

    #[test]
    fn a_flight_of_version_1_moves_at_an_even_pace() {
        let second = KEY.replace("s\": 0", "s\": 4").replace("5", "105");
        let flight = read(format!(r#"{{"version": 1, "keys": [{KEY}, {second}]}}"#)).unwrap();
        assert!((flight.view_at(1.0).eye.length() - RADIUS_M - 30.0).abs() < 1e-6);
    }

    #[test]
    fn a_bad_flight_says_where_and_what_is_wrong() {
        let second = |old, new| {
            format!(
                "{{\"keys\": [\n{},\n{}]}}",
                KEY.replace("s\": 0", "s\": -1"),
                KEY.replace(old, new)
            )
        };
        for (text, expected) in [
            (r#"{"version": 3, "new": 1}"#.to_owned(), ":1: flight version 3 is from a newer"),
            (r#"{"ease": "yes"}"#.to_owned(), ":1: `ease` must be true or false, not \"yes\""),
            (r#"{"keys": []}"#.to_owned(), "at least one key"),
            (second("s\": 0", "s\": -1"), ":3: `time_s` must be later"),
            (second("[1,", "[91,"), ":3: latitude 91"),
            (
                second("\"pitch", "\n\"pich"),
                ":4: unknown key `pich_deg`; did you mean `pitch_deg`?",
            ),
            (second(", \"pitch_deg\": 0", ""), ":3: each key needs `pitch_deg`"),
            (second("5", "\"5\""), ":3: `altitude_m` must be a number, not \"5\""),
            (
                second("\"at\"", "\u{201c}at\u{201d}"),
                ":3: not valid JSON: key must be a string; the line has curly",
            ),
        ] {
            let error = read(text).unwrap_err().to_string();
            assert!(error.contains(expected), "{error}");
        }
    }
}
