//! Writing a whole displaced RSI.

use super::{Displacer, Effect};
use crate::formats::rsi::{Rsi, Source, derived_licence};
use crate::formats::{Guard, OutputFile};
use crate::{Error, Result};
use std::path::Path;

/// The game names a garment's states for where they show: `equipped-HELMET`, `inhand-left`, `icon`.
const WORN: &str = "equipped";
/// An RSI with these is an item's. In one with neither, as of hair or markings, all but icons are worn.
const HELD: &str = "inhand";
const ICON: &str = "icon";

/// An RSI that may be written, and what of the sprite goes into it.
pub struct DisplacedRsi<'a> {
    sprite: &'a Rsi,
    result: Rsi,
    /// For each of its states, whether it is displaced or copied.
    displaced: Vec<bool>,
    outputs: Vec<OutputFile>,
}

impl<'a> DisplacedRsi<'a> {
    /// Of the named states; or of all, with the worn ones displaced. The sprite's licence, credit
    /// and other keys carry over, and the map's credit is added, with its ban on commercial use if it has one.
    pub fn to(
        folder: &Path,
        sprite: &'a Rsi,
        named: &[String],
        map: Option<&Source>,
        guard: &Guard,
    ) -> Result<Self> {
        guard.spare_inputs(folder)?;
        let mut meta = sprite.meta.clone();
        named.iter().try_for_each(|name| sprite.state(Some(name)).map(drop))?;
        meta.retain_states(|name| named.is_empty() || named.iter().any(|one| one == name));
        let names: Vec<_> = meta.states.iter().map(|state| state.name.to_lowercase()).collect();
        let has = |name: &str, word: &str| {
            name.split(|c: char| !c.is_alphabetic()).any(|own| own == word)
        };
        let is_item = names.iter().any(|name| has(name, WORN) || has(name, HELD));
        let is_worn = |name: &String| if is_item { has(name, WORN) } else { !has(name, ICON) };
        let displaced: Vec<_> =
            names.iter().map(|name| !named.is_empty() || is_worn(name)).collect();
        if !displaced.contains(&true) {
            return Err(Error::file(
                &sprite.folder,
                "has no worn state; name those to displace with --state",
            ));
        }

        let held = Rsi::is_in(folder).then(|| Rsi::open(folder)).transpose()?;
        let mut old_states = held.iter().flat_map(|rsi| &rsi.meta.states);
        if let Some(lost) =
            old_states.find(|old| meta.states.iter().all(|new| new.name != old.name))
        {
            let cause =
                format!("has a state `{}` that would be lost; write to another folder", lost.name);
            return Err(Error::file(folder, cause));
        }
        if let Some((Rsi { meta: map_meta, .. }, _)) = map.and_then(|map| map.rsi.as_ref()) {
            let [license, copyright] = ["license", "copyright"].map(|key| map_meta.text_of(key));
            if license.contains("-NC") && !meta.text_of("license").contains("-NC") {
                let both = derived_licence(&[&meta, map_meta]).unwrap_or(license.to_owned());
                meta.set_text("license", &both);
            }
            meta.add_credit(&format!("displaced with a map ({license}): {copyright}"));
        }
        let result = Rsi { folder: folder.to_owned(), meta };
        let sheets = result.meta.states.iter().map(|state| result.sheet_path(&state.name));
        let outputs = guard.unnamed(&sheets.chain([result.meta_path()]).collect::<Vec<_>>())?;
        Ok(Self { sprite, result, displaced, outputs })
    }

    pub fn write(self, displacer: &Displacer, map: Option<&Source>, effect: &Effect) -> Result<()> {
        let sheet = |(state, &is_displaced)| match (self.sprite.sheet(state)?, is_displaced) {
            (sheet, true) => displacer.apply(&sheet, map.map(|map| &map.sheet), effect),
            (sheet, false) => Ok(sheet),
        };
        let sheets: Vec<_> = self
            .result
            .meta
            .states
            .iter()
            .zip(&self.displaced)
            .map(sheet)
            .collect::<Result<_>>()?;
        self.result.write(&sheets.iter().collect::<Vec<_>>(), &self.outputs)
    }
}
