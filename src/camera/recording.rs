//! Recorded flights, and their JSON files.

use super::flight::MAX_FRAMES;
use super::{View, at_60_a_second};
use crate::formats::{OutputFile, text::read_text};
use crate::scene::Pose;
use crate::{Error, Planet, Result};
use glam::DQuat;
use serde::{Deserialize, Serialize};
use std::path::Path;

const FORMAT_VERSION: f64 = 1.0;
/// As many fit in the largest text file that is read.
const MAX_KEYS: usize = 18_000;

/// Views in the order of their `time_s`, between which the camera moves evenly.
#[derive(Clone, Debug)]
pub struct Recording(Vec<View>);

#[derive(Deserialize)]
struct File {
    keys: Vec<Key>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Key {
    time_s: f64,
    at: [f64; 2],
    altitude_m: f64,
    heading_deg: f64,
    pitch_deg: f64,
    fov_deg: Option<f64>,
    sun_deg: Option<[f64; 2]>,
}

impl Recording {
    pub fn starting_at(view: View) -> Self {
        Self(vec![View { time_s: 0.0, ..view }])
    }

    /// Says whether there was room for it.
    pub fn add(&mut self, time_s: f64, view: View) -> bool {
        let room = self.0.len() < MAX_KEYS;
        self.0
            .extend((room && time_s > self.duration_s() + 1e-3).then_some(View { time_s, ..view }));
        room
    }

    pub fn duration_s(&self) -> f64 {
        self.0[self.0.len() - 1].time_s
    }

    pub fn view_at(&self, time_s: f64) -> View {
        let next = self.0.partition_point(|key| key.time_s < time_s).min(self.0.len() - 1);
        let (from, to) = (self.0[next.saturating_sub(1)], self.0[next]);
        let share = ((time_s - from.time_s) / (to.time_s - from.time_s).max(1e-9)).clamp(0.0, 1.0);
        let [start, end] = [from, to].map(|key| DQuat::from_mat3(&key.planet_from_view()));
        let axes = glam::DMat3::from_quat(start.slerp(end, share));
        let between = |from: f64, to: f64| from + (to - from) * share;
        // Over short steps the chord serves, and is exact where the angle between two eyes is not.
        let up = match from.eye.distance(to.eye) < 1e-3 * from.eye.length() {
            true => from.eye.lerp(to.eye, share),
            false => from.eye.slerp(to.eye, share),
        };
        View {
            eye: up.normalize() * between(from.eye.length(), to.eye.length()),
            forward: axes.z_axis,
            up: -axes.y_axis,
            fov_deg: between(from.fov_deg, to.fov_deg),
            sun: from.sun.lerp(to.sun, share).normalize_or(to.sun),
            time_s,
        }
    }

    /// From its start to its end; by default at 60 frames a second.
    pub fn views(&self, planet: &Planet, frames: Option<usize>) -> Result<Vec<View>> {
        let frames = frames.unwrap_or((self.duration_s() * 60.0).round().min(1e9) as usize + 1);
        if !(1..=MAX_FRAMES).contains(&frames) {
            return Err(Error::Invalid(format!(
                "a flight has 1 to {MAX_FRAMES} frames, not {frames}"
            )));
        }
        let time_s = |frame: usize| self.duration_s() * frame as f64 / (frames - 1).max(1) as f64;
        Ok(at_60_a_second(
            (0..frames).map(|frame| planet.at_time_of_day(self.view_at(time_s(frame)))).collect(),
        ))
    }

    /// Altitudes are above the radius.
    pub fn read(path: &Path, radius_m: f64) -> Result<Self> {
        let text = read_text(path, "the flight")?;
        let refuse = |cause: String| Error::file(path, cause);
        let unfit = |cause| refuse(format!("not a recorded flight: {cause}"));
        // First, because a newer file's other keys may be unknown here.
        let json: serde_json::Value = serde_json::from_str(&text).map_err(unfit)?;
        if let Some(version) =
            json.get("version").filter(|version| version.as_f64() != Some(FORMAT_VERSION))
        {
            return Err(refuse(format!(
                "flight version {version} is unknown; this Overhang reads {FORMAT_VERSION}"
            )));
        }
        let File { keys } = serde_json::from_str(&text).map_err(unfit)?;
        let first_s = keys
            .first()
            .ok_or_else(|| refuse("a flight needs at least one key".to_owned()))?
            .time_s;
        if let Some(index) = keys.windows(2).position(|pair| pair[1].time_s <= pair[0].time_s) {
            return Err(refuse(format!("key {} is no later than the one before it", index + 2)));
        }
        let view = |(number, key): (usize, &Key)| {
            let &Key { altitude_m, heading_deg, pitch_deg, sun_deg, .. } = key;
            let usual = Pose { at: Some(key.at), ..Pose::default() };
            let fov_deg = key.fov_deg.unwrap_or(usual.fov_deg);
            View::posed(
                &Pose { altitude_m, heading_deg, pitch_deg, fov_deg, sun_deg, ..usual },
                radius_m,
            )
            .map(|view| View { time_s: key.time_s - first_s, ..view })
            .map_err(|cause| refuse(format!("key {number}: {cause}")))
        };
        (1..).zip(&keys).map(view).collect::<Result<_>>().map(Self)
    }

    /// One key to a line.
    pub fn write(&self, path: &Path, radius_m: f64) -> Result<()> {
        let line = |view: &View| {
            let Pose { at, altitude_m, heading_deg, pitch_deg, fov_deg, sun_deg, .. } =
                view.pose(radius_m);
            let (time_s, at) = ((view.time_s * 1e4).round() / 1e4, at.unwrap_or_default());
            serde_json::json!(Key {
                time_s,
                at,
                altitude_m,
                heading_deg,
                pitch_deg,
                fov_deg: Some(fov_deg),
                sun_deg
            })
            .to_string()
        };
        let keys = self.0.iter().map(line).collect::<Vec<_>>().join(",\n");
        OutputFile::check(path)?.write(
            format!("{{\"version\": {FORMAT_VERSION}, \"keys\": [\n{keys}\n]}}\n").as_bytes(),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Place;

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
        let middle = flight.view_at(1.0);
        assert!(middle.eye.distance(glam::DVec3::Z * from.eye.length()) < 0.01);
        assert!(middle.forward.distance(from.forward) < 0.01);
    }

    #[test]
    fn a_bad_flight_says_what_is_wrong() {
        let key =
            r#"{"time_s": 0, "at": [1, 2], "altitude_m": 5, "heading_deg": 0, "pitch_deg": 0}"#;
        for (text, expected) in [
            (r#"{"version": 2}"#.to_owned(), "flight version 2 is unknown"),
            (r#"{"keys": []}"#.to_owned(), "at least one key"),
            (format!(r#"{{"keys": [{key}, {key}]}}"#), "key 2 is no later"),
            (format!(r#"{{"keys": [{}]}}"#, key.replace("[1,", "[91,")), "key 1: latitude 91"),
            (format!(r#"{{"keys": [{key}"#), "line 1"),
        ] {
            let file = tempfile::NamedTempFile::new().unwrap();
            std::fs::write(file.path(), text).unwrap();
            let error = Recording::read(file.path(), RADIUS_M).unwrap_err().to_string();
            assert!(error.contains(expected), "{error}");
        }
    }
}
