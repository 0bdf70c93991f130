//! Reading a scene file.

use super::declare::Group;
use super::edits::{Cliff, Edit, Edits, Region, Road, Stroke};
use super::entries::{Billboard, MAX_BILLBOARDS, SpriteLayer};
use super::files::ElevationFile;
use super::hosts::check_hosts;
use super::shared::SharedList;
use super::value::{assign, number};
use super::windows_paths::{existing_reading, with_slashes};
use super::{Bookmark, FORMAT_VERSION, Scene, TECHNIQUE_KEY};
use crate::formats::text::syntax_error;
use crate::names::{plain, same_name};
use crate::{Error, Result};
use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use toml_edit::{Document, Item, TableLike};

pub(super) type Span = Option<Range<usize>>;
/// At which bytes of the text something is wrong, and what.
pub(super) type Fault = (Span, String);

impl Scene {
    /// Adds regions, cliffs, roads and strokes, spelled as in a scene file, over those that it has.
    ///
    /// ```
    /// let mut scene = overhang::Scene::default();
    /// scene.add_edits("[[cliff]]\npath = [[36.10, -112.20], [36.10, -112.19]]\nheight_m = 60")?;
    /// # Ok::<(), overhang::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the text holds anything else, or an edit is wrong or past a limit. The scene is then unchanged.
    pub fn add_edits(&mut self, text: &str) -> Result<()> {
        let more = parse_edits(text, self.radius_m());
        let mut all = self.edits.clone();
        all.append(&more.map_err(|fault| located(fault, text, Path::new("edits")))?);
        all.check_totals(self.radius_m()).map(|()| self.edits = all).map_err(Error::Invalid)
    }

    /// Parses the text of the file at `path`.
    pub(crate) fn from_text(text: &str, path: &Path) -> Result<Self> {
        let scene = Self::from_own_text(text, path)?;
        let files = scene.files();
        // Before anything is asked about the files, since asking is what reaches a host.
        check_hosts(path, &files)?;
        // A pipe or a device would be read for ever.
        let is_endless = |file: &PathBuf| file.exists() && !file.is_file() && !file.is_dir();
        let endless = files.into_iter().find(is_endless);
        endless.map_or(Ok(scene), |file| Err(Error::file(&file, "is no ordinary file")))
    }

    /// The same for a file that Overhang wrote for this user, whose paths are not in doubt.
    pub(crate) fn from_own_text(text: &str, path: &Path) -> Result<Self> {
        parse(text, path.parent().unwrap_or(Path::new("")))
            .map_err(|fault| located(fault, text, path))
    }
}

/// A fault in the text of a file, on its line.
pub(super) fn located((span, cause): Fault, text: &str, path: &Path) -> Error {
    let before = text.bytes().take(span.map_or(0, |span| span.start));
    let line = 1 + before.filter(|&byte| byte == b'\n').count();
    match Document::parse(with_slashes(text)) {
        Ok(_) => Error::Scene { path: path.to_owned(), line, cause },
        Err(_) => syntax_error(path, text, line, &cause),
    }
}

fn document(text: &str) -> Result<Document<String>, Fault> {
    Document::parse(with_slashes(text)).map_err(|e| (e.span(), e.message().trim().to_owned()))
}

/// Files are found relative to `folder`.
pub(super) fn parse(text: &str, folder: &Path) -> Result<Scene, Fault> {
    let document = document(text)?;
    // First, because a newer file's other keys may be unknown here.
    let versions = document.iter().filter(|(key, _)| same_name(key, "version"));
    let mut version = None;
    for (_, item) in versions {
        version = Some(read_version(item).map_err(|cause| (item.span(), cause))?);
    }
    let (mut scene, mut given) = (Scene::default(), Given::default());
    for (key, item) in
        document.iter().filter(|(key, _)| !same_name(key, "version") && !is_edit(key))
    {
        if same_name(key, "elevation") {
            for entry in entries(key, item)? {
                scene.elevation.push(read_elevation(entry)?);
            }
        } else if same_name(key, "billboard") {
            for entry in entries(key, item)? {
                scene.billboards.push(read_billboard(entry)?);
            }
        } else if same_name(key, "species") {
            for (table, span) in entries(key, item)? {
                let species: super::Species = read_entry("species", table)?;
                species.check().map_err(|cause| (span.clone(), cause))?;
                if scene.species.len() == super::MAX_SPECIES {
                    return Err((
                        span,
                        format!("a scene has at most {} species", super::MAX_SPECIES),
                    ));
                }
                scene.species.push(species);
            }
        } else if same_name(key, "bookmark") {
            for (table, span) in entries(key, item)? {
                let bookmark: Bookmark = read_entry("bookmark", table)?;
                bookmark.check().map_err(|cause| (span, cause))?;
                scene.bookmarks.push(bookmark);
            }
        } else {
            read_into(&mut [("", &mut scene.settings)], &mut given, key, item)?;
        }
        if scene.billboards.len() > MAX_BILLBOARDS {
            return Err((item.span(), format!("a scene has at most {MAX_BILLBOARDS} billboards")));
        }
    }
    // Last, because their limits go by the planet's radius.
    scene.edits = edits_of(&document, scene.radius_m())?;
    scene.names_technique.0 = given.has(TECHNIQUE_KEY);
    scene.follow_map();
    scene.migrate(version, |key| given.has(key));
    scene.each_path(|path| *path = existing_reading(folder, path));
    Ok(scene)
}

/// Text that holds edits and nothing else.
fn parse_edits(text: &str, radius_m: f64) -> Result<Edits, Fault> {
    let document = document(text)?;
    match document.iter().find(|(key, _)| !is_edit(key)) {
        Some((key, item)) => Err((item.span(), format!("`{key}` is none of {}", EDITS.join(", ")))),
        None => edits_of(&document, radius_m),
    }
}

const EDITS: [&str; 4] = [Region::LIST, Cliff::LIST, Road::LIST, Stroke::LIST];

fn is_edit(key: &str) -> bool {
    EDITS.iter().any(|list| same_name(key, list))
}

fn edits_of(document: &Document<String>, radius_m: f64) -> Result<Edits, Fault> {
    let mut edits = Edits::default();
    for (key, item) in document.iter().filter(|(key, _)| is_edit(key)) {
        let tables = entries(key, item)?;
        match EDITS.iter().position(|list| same_name(key, list)) {
            Some(0) => read_edits(tables, &mut edits.regions, radius_m)?,
            Some(1) => read_edits(tables, &mut edits.cliffs, radius_m)?,
            Some(2) => read_edits(tables, &mut edits.roads, radius_m)?,
            _ => read_edits(tables, &mut edits.strokes, radius_m)?,
        }
        edits.check_totals(radius_m).map_err(|cause| (item.span(), cause))?;
    }
    Ok(edits)
}

pub(super) fn read_edits<T: Edit>(
    tables: Vec<(&dyn TableLike, Span)>,
    list: &mut SharedList<T>,
    radius_m: f64,
) -> Result<(), Fault> {
    for (table, span) in tables {
        let entry: T = read_entry(T::LIST, table)?;
        entry.check(radius_m).map_err(|cause| (span, cause))?;
        list.push(entry.into());
    }
    Ok(())
}

fn read_version(version: &Item) -> Result<i64, String> {
    match version.as_value().and_then(number) {
        Some(version) if (1..=FORMAT_VERSION).any(|known| known as f64 == version) => {
            Ok(version as i64)
        }
        Some(version) if version > FORMAT_VERSION as f64 => Err(format!(
            "scene version {version} is from a newer Overhang; this one reads {FORMAT_VERSION}"
        )),
        _ => Err(format!("`version` must be from 1 to {FORMAT_VERSION}")),
    }
}

/// The keys that have been read, each as it was spelled and with its value.
#[derive(Default)]
struct Given(BTreeMap<String, [String; 2]>);

impl Given {
    fn has(&self, key: &str) -> bool {
        self.0.contains_key(key)
    }

    /// TOML tells `seed` from `Seed`, and a scene does not.
    fn add(&mut self, key: &str, value: &toml_edit::Value) -> Result<(), String> {
        let value = value.clone().decorated("", "").to_string();
        match self.0.insert(plain(key), [key.to_owned(), value.clone()]) {
            Some([first, other]) if other != value => Err(format!(
                "`{key}` is the same key as `{first}`, so it is given twice; remove one"
            )),
            _ => Ok(()),
        }
    }
}

/// Gives each value under `key` to whichever of the named groups declares it.
fn read_into(
    groups: &mut [(&str, &mut dyn Group)],
    given: &mut Given,
    key: &str,
    item: &Item,
) -> Result<(), Fault> {
    if let Some(table) = item.as_table_like() {
        return table
            .iter()
            .try_for_each(|(name, item)| read_into(groups, given, &format!("{key}.{name}"), item));
    }
    let value = item.as_value().ok_or_else(|| format!("write `[{key}]`, not `[[{key}]]`"));
    let outcome =
        value.and_then(|value| assign(groups, key, value).and_then(|()| given.add(key, value)));
    outcome.map_err(|cause| (item.span(), cause))
}

pub(super) fn entries<'a>(
    key: &str,
    item: &'a Item,
) -> Result<Vec<(&'a dyn TableLike, Span)>, Fault> {
    let tables = match item {
        Item::ArrayOfTables(all) => {
            Some(all.iter().map(|one| (one as &dyn TableLike, one.span())).collect())
        }
        Item::Value(toml_edit::Value::Array(all)) => all
            .iter()
            .map(|one| Some((one.as_inline_table()? as &dyn TableLike, one.span())))
            .collect(),
        single => single.as_table_like().map(|one| vec![(one, single.span())]),
    };
    tables.ok_or((item.span(), format!("write `[[{key}]]`, with its keys below it")))
}

fn read_entry<T: Group + Default>(name: &str, table: &dyn TableLike) -> Result<T, Fault> {
    let (mut entry, mut given) = (T::default(), Given::default());
    for (key, item) in table.iter() {
        read_into(&mut [(name, &mut entry)], &mut given, &format!("{name}.{key}"), item)?;
    }
    Ok(entry)
}

fn read_elevation((table, span): (&dyn TableLike, Span)) -> Result<ElevationFile, Fault> {
    let entry: ElevationFile = read_entry("elevation", table)?;
    entry.check().map(|()| entry).map_err(|cause| (span, cause))
}

/// A layer's keys in the billboard itself make its bottom layer.
fn read_billboard((table, span): (&dyn TableLike, Span)) -> Result<Billboard, Fault> {
    let (mut billboard, mut bottom) = (Billboard::default(), SpriteLayer::default());
    let mut given = Given::default();
    for (key, item) in table.iter() {
        if same_name(key, "layer") {
            for (layer, _) in entries("billboard.layer", item)? {
                billboard.layers.push(read_entry("billboard.layer", layer)?);
            }
        } else {
            let groups = &mut [
                ("billboard", &mut billboard.stand as &mut dyn Group),
                ("billboard", &mut bottom),
            ];
            read_into(groups, &mut given, &format!("billboard.{key}"), item)?;
        }
    }
    if bottom != SpriteLayer::default() {
        billboard.layers.insert(0, bottom);
    }
    billboard.check().map(|()| billboard).map_err(|cause| (span, cause))
}
