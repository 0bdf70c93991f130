//! The file beside a scene that holds the strokes of its brushes.

use super::edits::Stroke;
use super::read::{Fault, entries, located, read_edits};
use super::shared::SharedList;
use super::value::number;
use crate::Result;
use crate::formats::text::read_text;
use crate::names::same_name;
use std::path::Path;
use toml_edit::Document;

/// The newest format that this build reads, and the one it writes.
const VERSION: f64 = 1.0;

pub fn read(path: &Path) -> Result<SharedList<Stroke>> {
    let text = read_text(path, "the strokes")?;
    parse(&text).map_err(|fault| located(fault, &text, path))
}

fn parse(text: &str) -> Result<SharedList<Stroke>, Fault> {
    let document = Document::parse(text).map_err(|e| (e.span(), e.message().trim().to_owned()))?;
    let version = document.iter().find(|(key, _)| same_name(key, "version")).map(|(_, item)| item);
    match version.and_then(|item| number(item.as_value()?)) {
        Some(VERSION) => {}
        Some(newer) if newer > VERSION => {
            let cause = format!(
                "strokes of version {newer} are from a newer Overhang; this one reads {VERSION}"
            );
            return Err((version.and_then(|item| item.span()), cause));
        }
        _ => return Err((None, format!("a file of strokes starts with `version = {VERSION}`"))),
    }
    let mut strokes = SharedList::default();
    for (key, item) in document.iter().filter(|(key, _)| !same_name(key, "version")) {
        if !same_name(key, "stroke") {
            return Err((
                item.span(),
                format!("a file of strokes has only `[[stroke]]` entries, and no `{key}`"),
            ));
        }
        // No stroke's limits go by the planet's radius.
        read_edits(entries(key, item)?, &mut strokes, f64::MAX)?;
    }
    Ok(strokes)
}

#[cfg(feature = "viewer")]
pub fn to_text(strokes: &SharedList<Stroke>) -> String {
    format!("version = {VERSION}\n{}", super::write::edit_entries(strokes))
}
