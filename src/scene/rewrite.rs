//! Saving over a user's scene file: only the values that have changed are touched, so its comments,
//! order and spellings stay. The settings that it lacks are added, so later defaults cannot change it.

use super::changes::{Entry, changes, entries};
use super::edits::Edit;
use super::read::parse;
use super::value::is_unset;
use super::windows_paths::with_slashes;
use super::{Billboard, FORMAT_VERSION, Group, Scene, SharedList, SpriteLayer};
use crate::formats::folder_of;
use crate::names::same_name;
use std::path::{Component, Path, PathBuf};
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, TableLike};

/// A file that is more folders up than this does not travel with its scene, so its path is absolute.
const MOST_FOLDERS_UP: usize = 2;

impl Scene {
    /// `text`, changed so that as a file in `folder` it holds every setting of this scene.
    pub(crate) fn written_over(&self, text: &str, folder: &Path) -> Result<String, String> {
        self.rewritten(text, folder, complete)
    }

    fn rewritten(
        &self,
        text: &str,
        folder: &Path,
        finish: fn(&mut Table, &Self),
    ) -> Result<String, String> {
        let spelled = |mut scene: Self| {
            scene.each_path(|path| *path = spelling(path, folder));
            scene
        };
        let read = |text: &str| parse(text, folder).map(spelled).map_err(|(_, cause)| cause);
        let (old, new) = (read(text)?, spelled(self.clone()));
        let (heading, body) = split_heading(text);
        let mut document: DocumentMut =
            with_slashes(body).parse().map_err(|cause| format!("{cause}"))?;
        let root = document.as_table_mut();
        patch(root, &old.settings, &new.settings);
        patch_list(root, "elevation", &old.elevation, &new.elevation, patch);
        patch_list(root, "billboard", &old.billboards, &new.billboards, patch_billboard);
        patch_list(root, "species", &old.species, &new.species, patch);
        patch_list(root, "bookmark", &old.bookmarks, &new.bookmarks, patch);
        patch_edits(root, &old.edits.regions, &new.edits.regions);
        patch_edits(root, &old.edits.cliffs, &new.edits.cliffs);
        patch_edits(root, &old.edits.roads, &new.edits.roads);
        patch_edits(root, &old.edits.strokes, &new.edits.strokes);
        finish(root, &new);

        let mut result = format!("{heading}{document}");
        if text.contains("\r\n") {
            result = result.replace("\r\n", "\n").replace('\n', "\r\n");
        }
        if read(&result)? == new {
            Ok(result)
        } else {
            Err("its layout cannot hold these changes".to_owned())
        }
    }
}

/// Parts the comments that head a file, up to an empty line, from the rest, so that nothing is added
/// above them. A comment directly over a key or table is that one's.
fn split_heading(text: &str) -> (&str, &str) {
    let (mut read, mut heading) = (0, 0);
    for line in text.split_inclusive('\n') {
        read += line.len();
        if line.trim().is_empty() {
            heading = read;
        } else if !line.trim().starts_with('#') {
            break;
        }
    }
    text.split_at(heading)
}

fn complete(root: &mut Table, scene: &Scene) {
    let version = ("version".to_owned(), Some(FORMAT_VERSION.into()));
    if !replace(root, &version) {
        insert(root, &version);
    }
    fill(root, &scene.settings);
    tables(root, "elevation").zip(&scene.elevation).for_each(|(table, file)| fill(table, file));
    tables(root, "species").zip(&scene.species).for_each(|(table, one)| fill(table, one));
    tables(root, "bookmark").zip(&scene.bookmarks).for_each(|(table, mark)| fill(table, mark));
    fill_edits(root, &scene.edits.regions);
    fill_edits(root, &scene.edits.cliffs);
    fill_edits(root, &scene.edits.roads);
    for (table, billboard) in tables(root, "billboard").zip(&scene.billboards) {
        fill(table, &billboard.stand);
        // Any others stand in the billboard itself, and are at the bottom.
        let listed = tables(table, "layer").count().min(billboard.layers.len());
        let (own, listed) = billboard.layers.split_at(billboard.layers.len() - listed);
        own.iter().for_each(|layer| fill(table, layer));
        tables(table, "layer").zip(listed).for_each(|(table, layer)| fill(table, layer));
    }
}

/// The entries of a list, in any layout.
fn tables<'a>(
    parent: &'a mut dyn TableLike,
    name: &str,
) -> impl Iterator<Item = &'a mut dyn TableLike> + use<'a> {
    let all: Vec<&mut dyn TableLike> = match parent.get_mut(&spelled_in(parent, name)) {
        Some(Item::ArrayOfTables(all)) => all.iter_mut().map(|one| one as _).collect(),
        Some(Item::Value(toml_edit::Value::Array(all))) => {
            all.iter_mut().filter_map(|one| Some(one.as_inline_table_mut()? as _)).collect()
        }
        single => single.and_then(Item::as_table_like_mut).into_iter().collect(),
    };
    all.into_iter()
}

fn fill<G: Group + Clone>(table: &mut dyn TableLike, group: &G) {
    for entry in entries(group) {
        if !has(table, &entry.0) {
            insert(table, &entry);
        }
    }
}

fn fill_edits<T: Edit>(root: &mut Table, list: &SharedList<T>) {
    for (table, edit) in tables(root, T::LIST).zip(list.iter()) {
        for entry in entries::<T>(edit) {
            if !has(table, &entry.0) && !entry.1.as_ref().is_some_and(is_unset) {
                insert(table, &entry);
            }
        }
    }
}

fn patch_edits<T: Edit>(root: &mut Table, old: &SharedList<T>, new: &SharedList<T>) {
    patch_list(root, T::LIST, old, new, |table, old, new| patch::<T>(table, old, new));
}

fn has(table: &dyn TableLike, key: &str) -> bool {
    table.iter().any(|(name, item)| match under(key, name) {
        Some(rest) => item.as_table_like().is_some_and(|inner| has(inner, rest)),
        None => same_name(name, key),
    })
}

/// How a scene in `folder` names a file. It is the same however the path came to be written.
fn spelling(path: &Path, folder: &Path) -> PathBuf {
    let real = |folder: &Path| {
        dunce::canonicalize(folder).or_else(|_| std::path::absolute(folder)).unwrap_or_default()
    };
    let whole = real(folder_of(path)).join(path.file_name().unwrap_or_default());
    let is_near = |relative: &PathBuf| {
        relative.components().filter(|part| *part == Component::ParentDir).count()
            <= MOST_FOLDERS_UP
    };
    pathdiff::diff_paths(&whole, real(folder)).filter(is_near).unwrap_or(whole)
}

fn patch<G: Group + Clone>(table: &mut Table, old: &G, new: &G) {
    for change in changes(old, new) {
        if !replace(table, &change) {
            insert(table, &change);
        }
    }
}

/// Its layers are written afresh if any has changed.
fn patch_billboard(table: &mut Table, old: &Billboard, new: &Billboard) {
    patch(table, &old.stand, &new.stand);
    if old.layers != new.layers {
        let keys = entries(&SpriteLayer::default()).into_iter().map(|(key, _)| key);
        keys.chain(["layer".to_owned()]).for_each(|key| _ = replace(table, &(key, None)));
        patch_list(table, "layer", &[], &new.layers, patch);
    }
}

/// Each new entry takes the table of the next old one that it equals, or else of one that is gone.
fn patch_list<T: Clone + Default + PartialEq>(
    root: &mut Table,
    name: &str,
    old: &[T],
    new: &[T],
    patch: fn(&mut Table, &T, &T),
) {
    if old == new {
        return;
    }
    let key = spelled_in(root, name);
    let item = root.entry(&key).or_insert(Item::None);
    let tables: Vec<Table> = match std::mem::take(item).into_array_of_tables() {
        Ok(all) => all.into_iter().collect(),
        Err(single) => single.into_table().into_iter().collect(),
    };
    let (mut left, mut list) = (tables.into_iter().zip(old).peekable(), ArrayOfTables::new());
    for (index, entry) in new.iter().enumerate() {
        let is_later = |one: &T| new[index + 1..].contains(one);
        let is_kept = old[old.len() - left.len().min(old.len())..].contains(entry);
        let found = match is_kept {
            true => left.find(|(_, one)| *one == entry),
            false => left.next_if(|(_, one)| !is_later(one)),
        };
        let (mut table, was) =
            found.map_or_else(Default::default, |(table, one)| (table, one.clone()));
        table.set_dotted(false);
        patch(&mut table, &was, entry);
        list.push(table);
    }
    *item = Item::ArrayOfTables(list);
}

/// Changes or removes a key wherever it stands, and says whether it was there.
fn replace(table: &mut dyn TableLike, (key, value): &Entry) -> bool {
    let names: Vec<String> = table.iter().map(|(name, _)| name.to_owned()).collect();
    names.iter().any(|name| {
        let Some(item) = table.get_mut(name) else { return false };
        if let Some(rest) = under(key, name) {
            return item
                .as_table_like_mut()
                .is_some_and(|inner| replace(inner, &(rest.to_owned(), value.clone())));
        }
        match (same_name(name, key), item.as_value_mut(), value) {
            (false, ..) => return false,
            (true, Some(old), Some(new)) => {
                let decor = old.decor().clone();
                *old = new.clone();
                *old.decor_mut() = decor;
            }
            (true, ..) => drop(table.remove(name)),
        }
        true
    })
}

fn insert(table: &mut dyn TableLike, (key, value): &Entry) {
    let Some(value) = value else { return };
    let Some((first, rest)) = key.split_once('.') else {
        table.insert(key, Item::Value(value.clone()));
        return;
    };
    let name = spelled_in(table, first);
    if !table.contains_key(&name) {
        let mut new = Table::new();
        new.set_implicit(true);
        table.insert(&name, Item::Table(new));
    }
    if let Some(inner) = table.get_mut(&name).and_then(Item::as_table_like_mut) {
        insert(inner, &(rest.to_owned(), Some(value.clone())));
    }
}

/// A name as the table has it, if it does.
fn spelled_in(table: &dyn TableLike, name: &str) -> String {
    table.iter().map(|(key, _)| key).find(|key| same_name(key, name)).unwrap_or(name).to_owned()
}

/// The rest of a dotted key, if it lies in the table of this name.
fn under<'a>(key: &'a str, table: &str) -> Option<&'a str> {
    let mut dots = key.match_indices('.').map(|(at, _)| at);
    dots.find(|&at| same_name(&key[..at], table)).map(|at| &key[at + 1..])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::{Bookmark, Stand};

    const TEXT: &str = "# My canyon\n\
        terrain = { relief = 2 }\n\
        sun.time_h = 7\n\n\
        [Displacement]  # the fun part\n\
        Strength = 1.50  # was 1\n\
        technique = 'Separate_Axis'\n\n\
        # First\n[[elevation]]\nfile = 'maps\\a.tif'\n\n\
        # Second\n[[elevation]]\nfile = './b.r16' # from Gaea\nwidth_m = 4000\nat = [1, 2]\n";

    fn edited(text: &str, edit: impl FnOnce(&mut Scene)) -> String {
        let folder = std::env::temp_dir();
        let mut scene = parse(text, &folder).unwrap();
        edit(&mut scene);
        scene.rewritten(text, &folder, |_, _| {}).unwrap()
    }

    #[test]
    fn only_the_changed_value_is_touched() {
        for text in [TEXT.to_owned(), TEXT.replace('\n', "\r\n")] {
            assert_eq!(edited(&text, |_| {}), text);
            let result = edited(&text, |scene| {
                scene.set("displacement.strength", 0.25).unwrap();
                scene.set("elevation.width_m", 12.5).unwrap();
            });
            assert_eq!(result, text.replace("1.50", "0.25").replace("4000", "12.5"));
        }
    }

    #[test]
    fn keys_and_entries_come_and_go_in_any_layout_and_comments_stay_with_theirs() {
        let inline = "elevation = [{ file = 'a' }, { file = 'b' }]\nbillboard = { at = [0, 0], sprite = 'c' }";
        for text in [TEXT, inline, &parse(TEXT, &std::env::temp_dir()).unwrap().to_toml()] {
            let result = edited(text, |scene| {
                for key in [
                    "terrain.cliffs.slope_deg",
                    "sun.declination_deg",
                    "displacement.mask.full_deg",
                ] {
                    scene.set(key, 50).unwrap();
                }
                scene.elevation.remove(0);
                scene.elevation[0].tile.0.at = None;
                scene.elevation.insert(0, crate::scene::ElevationFile::new("new.hgt"));
                scene.billboards.iter_mut().for_each(|one| one.layers[0].state = "x".to_owned());
                let stand = Stand { at: Some([3.0, 4.0]), ..Stand::default() };
                scene.billboards.push(Billboard::flag(stand, [1, 2, 3, 255]));
                let mut bookmark = Bookmark { name: "the arch".to_owned(), ..Bookmark::default() };
                bookmark.pose.0.at = Some([5.0, 6.0]);
                scene.bookmarks.push(bookmark);
            });
            assert!(
                result.contains("[[bookmark]]\nname = \"the arch\"\nat = [5.0, 6.0]\n"),
                "{result}"
            );
        }
        let result = edited(TEXT, |scene| drop(scene.elevation.remove(0)));
        assert_eq!(result, TEXT.replace("\n# First\n[[elevation]]\nfile = 'maps\\a.tif'\n", ""));
    }

    #[test]
    fn every_setting_is_saved_in_any_layout() {
        let folder = std::env::temp_dir();
        let inline = "elevation = [{ file = 'a' }]\nbillboard = { at = [0, 0], sprite = 'c', layer = [{ sprite = 'd' }] }";
        for text in ["", TEXT, inline] {
            let scene = parse(text, &folder).unwrap();
            let saved = scene.written_over(text, &folder).unwrap();
            assert_eq!(
                values(saved.parse::<DocumentMut>().unwrap().as_item()),
                values(scene.to_toml().parse::<DocumentMut>().unwrap().as_item()),
                "{saved}"
            );
            assert_eq!(
                saved.matches('#').count() - saved.matches("\"#").count(),
                text.matches('#').count()
            );
            assert_eq!(scene.written_over(&saved, &folder).unwrap(), saved);
        }
    }

    #[test]
    fn a_heading_stays_on_top_and_a_comment_stays_over_its_table() {
        let (text, folder) = ("# Mine\n\n# Dawn\n[sun]\ntime_h = 7\n", std::env::temp_dir());
        let saved = parse(text, &folder).unwrap().written_over(text, &folder).unwrap();
        assert!(saved.starts_with("# Mine\n\nversion = "), "{saved}");
        assert!(saved.contains("\n# Dawn\n[sun]\ntime_h = 7\n"), "{saved}");
    }

    fn values(item: &Item) -> usize {
        match (item.as_table_like(), item.clone().into_array_of_tables()) {
            (Some(table), _) => table.iter().map(|(_, inner)| values(inner)).sum(),
            (_, Ok(list)) => list.into_iter().map(|table| values(&table.into())).sum(),
            _ => 1,
        }
    }

    #[test]
    fn saved_in_another_folder_its_paths_still_find_their_files() {
        let root = tempfile::tempdir().unwrap();
        std::fs::create_dir(root.path().join("out")).unwrap();
        let scene = parse(TEXT, root.path()).unwrap();
        let result = scene.written_over(TEXT, &root.path().join("out")).unwrap().replace('\\', "/");
        assert!(result.contains("../b.r16") && result.contains("# from Gaea"), "{result}");
    }
}
