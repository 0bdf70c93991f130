//! Writing a whole displaced RSI.

use super::{Displacer, Effect};
use crate::formats::rsi::{Rsi, Source};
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
    let is_output = |rsi: &Rsi| {
        folder
            .canonicalize()
            .is_ok_and(|path| rsi.folder.canonicalize().is_ok_and(|own| own == path))
    };
    if is_output(sprite) || map_rsi.is_some_and(is_output) {
        return Err(Error::file(
            folder,
            "is one of the inputs; write the result to another folder",
        ));
    }

    let mut meta = sprite.meta.clone();
    if state.is_some() {
        let only = &sprite.state(state)?.name;
        meta.retain_states(|name| name == only);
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
