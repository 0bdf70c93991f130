//! Settings in the panel's words.

use crate::Scene;
use crate::scene::changes::changes;
use crate::scene::{Group, Setting, Value};

/// A setting and its value, in the panel's words.
fn describe(setting: &Setting) -> String {
    let names = setting.key.trim_start_matches("displacement.").split('.').map(label_of);
    let value = match (&setting.value, setting.to_toml()) {
        (Value::Switch(on), _) => if **on { "on" } else { "off" }.to_owned(),
        (Value::Path(path), _) => {
            path.file_name().map_or("none".to_owned(), |name| name.display().to_string())
        }
        (_, Some(toml_edit::Value::Float(number))) => {
            format!("{}{}", (number.value() * 1e4).round() / 1e4, suffix(setting))
        }
        (_, Some(value)) => value.as_str().map_or(value.to_string(), str::to_owned),
        (_, None) => "none".to_owned(),
    };
    format!("{}: {value}", names.collect::<Vec<_>>().join(" "))
}

pub fn label_of(name: &str) -> String {
    ["_m", "_deg", "_h"]
        .iter()
        .fold(name, |name, unit| name.trim_end_matches(unit))
        .replace('_', " ")
}

pub fn suffix(setting: &Setting) -> String {
    let is_factor = ["Multiplies", "times", "1 is Earth's", "over the one before"]
        .iter()
        .any(|words| setting.help.contains(words));
    match setting.unit() {
        "deg" => "°".to_owned(),
        "" if is_factor => " ×".to_owned(),
        "" if setting.help.starts_with("Stops") => " EV".to_owned(),
        "" => String::new(),
        unit => format!(" {unit}"),
    }
}

/// The settings in which a scene differs from another.
pub fn differences(scene: &Scene, other: &Scene) -> Vec<String> {
    let (changes, mut lines) = (changes(&other.settings, &scene.settings), Vec::new());
    scene.settings.clone().each(&mut |setting| {
        lines
            .extend(changes.iter().any(|(key, _)| *key == setting.key).then(|| describe(&setting)));
    });
    lines
}
