//! An RSI's `meta.json`. All of it is kept, so that unknown keys survive an edit.

use crate::formats::json::{self, Fault};
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
#[cfg(feature = "cli")]
use serde_json::json;
use serde_json::{Map, Value};
use std::path::Path;

const MAX_FRAME_SIDE: u64 = 4096;
/// The game reads these in any case.
const KEYS: [&str; 12] = [
    "version",
    "license",
    "copyright",
    "size",
    "x",
    "y",
    "load",
    "srgb",
    "states",
    "name",
    "directions",
    "delays",
];

#[derive(Clone, Debug, PartialEq)]
pub struct State {
    pub name: String,
    /// One list for each direction, none of them empty.
    pub delays_s: Vec<Vec<f64>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Meta {
    json: Map<String, Value>,
    pub frame_size: [u32; 2],
    pub states: Vec<State>,
}

/// Of two equal keys the last wins, as in the game, but two credits both apply.
struct KeepCredits(Map<String, Value>);

impl<'de> Deserialize<'de> for KeepCredits {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_map(Self(Map::new()))
    }
}

impl<'de> Visitor<'de> for KeepCredits {
    type Value = Self;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("an object with `size` and `states`")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Self::Value, A::Error> {
        let mut json = self.0;
        while let Some((key, value)) = entries.next_entry::<String, Value>()? {
            let (key, mut value) = respelled(key, value);
            if let ("copyright", Some(Value::String(old)), Value::String(new)) =
                (&*key, json.get(&key), &value)
            {
                value = format!("{old}; {new}").into();
            }
            json.insert(key, value);
        }
        Ok(Self(json))
    }
}

/// With the keys that the game knows in lower case, at any depth.
fn respelled(key: String, value: Value) -> (String, Value) {
    fn within(value: Value) -> Value {
        match value {
            Value::Object(all) => {
                Value::Object(all.into_iter().map(|(key, value)| respelled(key, value)).collect())
            }
            Value::Array(all) => all.into_iter().map(within).collect(),
            other => other,
        }
    }
    match KEYS.iter().find(|known| known.eq_ignore_ascii_case(&key)) {
        Some(known) => ((*known).to_owned(), within(value)),
        None => (key, value),
    }
}

impl Meta {
    /// Parses the text of the file at `path`.
    pub fn parse(path: &Path, text: &str) -> crate::Result<Self> {
        let KeepCredits(json) = json::parse(path, text)?;
        Self::from_json(json).map_err(|fault| fault.in_file(path, text))
    }

    /// The metadata of a new RSI of maps, with no states yet.
    #[cfg(feature = "cli")]
    pub fn for_maps([x, y]: [u32; 2], license: &str, copyright: &str) -> Result<Self, String> {
        let json = json!({
            "version": 1, "license": license, "copyright": copyright,
            "size": { "x": x, "y": y }, "load": { "srgb": false }, "states": [],
        });
        Self::from_json(json.as_object().cloned().unwrap_or_default()).map_err(|fault| fault.cause)
    }

    fn from_json(json: Map<String, Value>) -> Result<Self, Fault> {
        let side = |axis: &str| {
            let side = json.get("size").and_then(|size| whole(&size[axis]));
            let side = side.filter(|side| (1..=MAX_FRAME_SIDE).contains(side));
            let cause = format!("`size.{axis}` must be a whole number from 1 to {MAX_FRAME_SIDE}");
            side.ok_or(Fault::new(format!("size/{axis}"), cause))
        };
        let frame_size = [side("x")? as u32, side("y")? as u32];
        let states = json
            .get("states")
            .and_then(Value::as_array)
            .ok_or(Fault::new("states", "`states` must be a list"))?;
        let read = |(index, state)| {
            read_state(state).map_err(|fault| fault.within(format_args!("states/{index}")))
        };
        let states = states.iter().enumerate().map(read).collect::<Result<_, _>>()?;
        Ok(Self { json, frame_size, states })
    }

    pub fn to_text(&self) -> String {
        format!("{:#}\n", Value::Object(self.json.clone()))
    }

    /// Whether the game would read the sheets' bytes as they are, which a map needs.
    pub fn is_raw(&self) -> bool {
        self.json.get("load").is_some_and(|load| load["srgb"] == false)
    }

    #[cfg(feature = "cli")]
    pub fn set_raw(&mut self) {
        match self.json.get_mut("load") {
            Some(Value::Object(load)) => load.insert("srgb".to_owned(), false.into()),
            _ => self.json.insert("load".to_owned(), json!({ "srgb": false })),
        };
    }

    #[cfg(feature = "cli")]
    pub fn has(&self, key: &str) -> bool {
        self.json.get(key).is_some_and(|value| !value.is_null())
    }

    pub fn text_of(&self, key: &str) -> &str {
        self.json.get(key).and_then(Value::as_str).unwrap_or_default()
    }

    pub fn add_credit(&mut self, credit: &str) {
        if self.text_of("copyright").contains(credit) {
            return;
        }
        let both = [self.text_of("copyright"), credit].join("; ");
        self.set_text("copyright", both.trim_start_matches("; "));
    }

    pub fn set_text(&mut self, key: &str, text: &str) {
        self.json.insert(key.to_owned(), text.into());
    }

    /// Adds a still state, in place of any other of that name.
    #[cfg(feature = "cli")]
    pub fn put_state(&mut self, name: &str, directions: usize) -> Result<(), String> {
        let entry = json!({ "name": name, "directions": directions });
        let state = read_state(&entry).map_err(|fault| fault.cause)?;
        let place = self.states.iter().position(|old| old.name == name);
        if place.is_none_or(|index| self.states[index].delays_s != state.delays_s) {
            self.retain_states(|other| other != name);
            self.states.push(state);
            self.entries().into_iter().for_each(|entries| entries.push(entry.clone()));
        }
        Ok(())
    }

    pub fn retain_states(&mut self, keep: impl Fn(&str) -> bool) {
        self.states.retain(|state| keep(&state.name));
        if let Some(entries) = self.entries() {
            entries.retain(|entry| entry["name"].as_str().is_some_and(&keep));
        }
    }

    fn entries(&mut self) -> Option<&mut Vec<Value>> {
        self.json.get_mut("states").and_then(Value::as_array_mut)
    }
}

fn whole(value: &Value) -> Option<u64> {
    value
        .as_f64()
        .filter(|number| number.fract() == 0.0 && *number >= 0.0)
        .map(|number| number as u64)
}

fn read_state(entry: &Value) -> Result<State, Fault> {
    let name = entry["name"].as_str().ok_or(Fault::new("name", "each state needs a `name`"))?;
    let fault = |key, cause: &str| Fault::new(key, format!("state `{name}`: {cause}"));
    if name.is_empty() || name.contains(['/', '\\', ':', '\0']) {
        return Err(fault("name", "that is no plain file name, and could leave its folder"));
    }
    let directions =
        if entry["directions"].is_null() { Some(1) } else { whole(&entry["directions"]) };
    let directions = directions.filter(|count| [1, 4, 8].contains(count));
    let directions =
        directions.ok_or(fault("directions", "`directions` must be 1, 4 or 8"))? as usize;

    let delays_s: Option<Vec<Vec<f64>>> = serde_json::from_value(entry["delays"].clone())
        .map_err(|_| fault("delays", "`delays` must be lists of seconds"))?;
    let mut delays_s =
        delays_s.filter(|lists| !lists.is_empty()).unwrap_or(vec![Vec::new(); directions]);
    if delays_s.len() != directions {
        let cause =
            format!("it has {directions} directions but {} lists of delays", delays_s.len());
        return Err(fault("delays", &cause));
    }
    if delays_s.iter().flatten().any(|seconds| !(0.0..=1e6).contains(seconds)) {
        return Err(fault("delays", "each delay must be from 0 to a million seconds"));
    }
    delays_s.iter_mut().filter(|list| list.is_empty()).for_each(|list| list.push(0.0));
    Ok(State { name: name.to_owned(), delays_s })
}
