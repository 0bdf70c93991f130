//! Reading a scene file.

use super::names::{same_name, unknown_key};
use super::value::number;
use super::{ElevationFile, FORMAT_VERSION, Scene};
use crate::{Error, Result};
use std::io::Read;
use std::ops::Range;
use std::path::Path;
use toml_edit::{Document, Item, TableLike};

/// Far above any real scene, and small enough that a heightmap given by mistake is refused at once.
const MAX_BYTES: u64 = 4 << 20;

/// What is wrong, and at which bytes of the text.
type Fault = (Option<Range<usize>>, String);

pub fn read_scene(path: &Path) -> Result<Scene> {
    let text = read_text(path)?;
    parse(&text, path.parent().unwrap_or(Path::new(""))).map_err(|(span, cause)| {
        let before = text.bytes().take(span.map_or(0, |span| span.start));
        let line = 1 + before.filter(|&byte| byte == b'\n').count();
        Error::Scene { path: path.to_owned(), line, cause }
    })
}

/// UTF-8, or UTF-16 with a byte order mark, as Windows tools write it.
fn read_text(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|cause| Error::file(path, format!("cannot read the scene: {cause}")))?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(Error::file(path, "larger than 4 MiB, the limit for a scene file"));
    }
    let utf16 = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = rest.as_chunks().0.iter().copied().map(unit).collect();
        String::from_utf16(&units).ok()
    };
    match bytes.as_slice() {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => String::from_utf8(rest.to_vec()).ok(),
    }
    .ok_or_else(|| Error::file(path, "not UTF-8 or UTF-16 text; a scene is a TOML file"))
}

/// Elevation files are found relative to `folder`.
pub(super) fn parse(text: &str, folder: &Path) -> Result<Scene, Fault> {
    let document = Document::parse(text).map_err(|e| (e.span(), e.message().trim().to_owned()))?;
    // First, because a newer file's other keys may be unknown here.
    if let Some(version) = document.get("version") {
        check_version(version).map_err(|cause| (version.span(), cause))?;
    }
    let mut scene = Scene::default();
    for (key, item) in document.iter().filter(|&(key, _)| key != "version") {
        if same_name(key, "elevation") {
            for entry in entries(item)? {
                scene.elevation.push(read_elevation(entry, item, folder)?);
            }
        } else {
            read_settings(&mut scene, key, item)?;
        }
    }
    Ok(scene)
}

fn check_version(version: &Item) -> Result<(), String> {
    match version.as_value().and_then(number) {
        Some(version) if version == FORMAT_VERSION as f64 => Ok(()),
        Some(version) if version > FORMAT_VERSION as f64 => Err(format!(
            "scene version {version} is from a newer Overhang; this one reads {FORMAT_VERSION}"
        )),
        _ => Err(format!("`version` must be {FORMAT_VERSION}")),
    }
}

fn read_settings(scene: &mut Scene, key: &str, item: &Item) -> Result<(), Fault> {
    if let Some(table) = item.as_table_like() {
        return table
            .iter()
            .try_for_each(|(name, item)| read_settings(scene, &format!("{key}.{name}"), item));
    }
    let value = item.as_value().ok_or_else(|| format!("write `[{key}]`, not `[[{key}]]`"));
    value.and_then(|value| scene.assign(key, value)).map_err(|cause| (item.span(), cause))
}

fn entries(item: &Item) -> Result<Vec<&dyn TableLike>, Fault> {
    let tables = match item {
        Item::ArrayOfTables(all) => Some(all.iter().map(|one| one as &dyn TableLike).collect()),
        Item::Value(toml_edit::Value::Array(all)) => {
            all.iter().map(|one| one.as_inline_table().map(|one| one as &dyn TableLike)).collect()
        }
        single => single.as_table_like().map(|one| vec![one]),
    };
    tables.ok_or((item.span(), "write `[[elevation]]`, then `file = \"...\"` below it".to_owned()))
}

fn read_elevation(
    entry: &dyn TableLike,
    list: &Item,
    folder: &Path,
) -> Result<ElevationFile, Fault> {
    let (mut file, mut scale_m, mut offset_m) = (None, 1.0, 0.0);
    for (key, item) in entry.iter() {
        let fault = |what: &str| (item.span(), format!("`elevation.{key}` must be {what}"));
        let metres = || {
            let finite = item.as_value().and_then(number).filter(|value| value.is_finite());
            finite.ok_or_else(|| fault("a finite number"))
        };
        if same_name(key, "file") {
            let path = item.as_str().ok_or_else(|| fault("a path in quotes"))?;
            file = Some(folder.join(path.replace('\\', "/")));
        } else if same_name(key, "scale_m") {
            scale_m = metres()?;
        } else if same_name(key, "offset_m") {
            offset_m = metres()?;
        } else {
            let known = ["file", "scale_m", "offset_m"].map(|key| format!("elevation.{key}"));
            return Err((item.span(), unknown_key(&format!("elevation.{key}"), &known)));
        }
    }
    let file = file.ok_or((list.span(), "`[[elevation]]` needs a `file`".to_owned()))?;
    Ok(ElevationFile { file, scale_m, offset_m })
}
