//! What the game's validator, `Schemas/validate_rsis.py` in RobustToolbox, asks of an RSI beyond
//! what it takes to load it.

use super::{Rsi, licence};

/// What file managers leave, and the validator allows.
const HARMLESS_FILES: [&str; 4] = ["meta.json", ".DS_Store", "thumbs.db", ".directory"];

impl Rsi {
    /// Each with the state that it is about, if one.
    pub fn faults(&self) -> Vec<(Option<&str>, String)> {
        let meta = &self.meta;
        let missing = ["version", "license", "copyright"].into_iter().filter(|key| !meta.has(key));
        let mut general: Vec<_> = missing.map(|key| format!("meta.json lacks `{key}`")).collect();
        general.extend(licence::refusal(meta.text_of("license")).filter(|_| meta.has("license")));
        general.extend(self.stray_files().iter().map(|name| format!("{name} is no state's sheet")));

        let mut faults: Vec<_> = general.into_iter().map(|fault| (None, fault)).collect();
        for (index, state) in meta.states.iter().enumerate() {
            let mut add = |fault: &str| faults.push((Some(state.name.as_str()), fault.to_owned()));
            if meta.states[..index].iter().any(|earlier| earlier.name == state.name) {
                add("is a duplicate: meta.json lists it twice");
            }
            // The game counts in milliseconds.
            let loop_ms = |delays_s: &Vec<f64>| (delays_s.iter().sum::<f64>() * 1000.0).round();
            if state.delays_s.windows(2).any(|pair| loop_ms(&pair[0]) != loop_ms(&pair[1])) {
                add("its directions' delays add up to different times");
            }
        }
        faults
    }

    fn stray_files(&self) -> Vec<String> {
        let files = self.folder.read_dir().into_iter().flatten().flatten();
        let mut names: Vec<_> = files.map(|file| file.file_name().display().to_string()).collect();
        let is_sheet = |name: &str| {
            self.meta.states.iter().any(|state| name.strip_suffix(".png") == Some(&state.name))
        };
        names.retain(|name| !HARMLESS_FILES.contains(&name.as_str()) && !is_sheet(name));
        names.sort();
        names
    }
}
