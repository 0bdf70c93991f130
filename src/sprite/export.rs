//! Writing a whole displaced RSI.

use super::{Displacer, Effect};
use crate::formats::rsi::{Rsi, Source};
use crate::formats::spare_inputs;
use crate::{Error, Result};
use std::path::Path;

/// Displaces one state, or all, into `folder`. The sprite's licence, credit and other keys carry
/// over, and the map's credit is added.
pub fn write_displaced_rsi(
    displacer: &mut Displacer,
    sprite: &Rsi,
    state: Option<&str>,
    map: Option<&Source>,
    effect: &Effect,
    folder: &Path,
) -> Result<()> {
    let map_rsi = map.and_then(|map| map.rsi.as_ref()).map(|(rsi, _)| rsi);
    spare_inputs(folder, map_rsi.into_iter().chain([sprite]).map(|rsi| &rsi.folder))?;

    let mut meta = sprite.meta.clone();
    if state.is_some() {
        let only = &sprite.state(state)?.name;
        meta.retain_states(|name| name == only);
    }
    let held = Rsi::is_in(folder).then(|| Rsi::open(folder)).transpose()?;
    let mut old_states = held.iter().flat_map(|rsi| &rsi.meta.states);
    if let Some(lost) = old_states.find(|old| meta.states.iter().all(|new| new.name != old.name)) {
        let cause =
            format!("has a state `{}` that would be lost; write to another folder", lost.name);
        return Err(Error::file(folder, cause));
    }
    if let Some(Rsi { meta: map_meta, .. }) = map_rsi {
        let [license, copyright] = ["license", "copyright"].map(|key| map_meta.text_of(key));
        meta.add_credit(&format!("displaced with a map ({license}): {copyright}"));
    }
    let mut sheets = Vec::new();
    for state in &meta.states {
        sheets.push(displacer.apply(&sprite.sheet(state)?, map.map(|map| &map.sheet), effect)?);
    }
    let named: Vec<_> = meta.states.iter().map(|state| state.name.as_str()).zip(&sheets).collect();
    Rsi { folder: folder.to_owned(), meta: meta.clone() }.save(&named)
}
