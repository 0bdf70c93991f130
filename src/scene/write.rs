//! Writing a scene file.

use super::declare::Group;
use super::edits::Edit;
use super::value::is_unset;
use super::{Billboard, FORMAT_VERSION, Scene, SharedList};

impl Scene {
    /// The scene as a commented file. It holds every setting, so later defaults cannot change it,
    /// and its paths are absolute, so it can be saved anywhere.
    pub fn to_toml(&self) -> String {
        let mut scene = self.clone().with_absolute_paths();
        let mut tables: Vec<(String, String)> = Vec::new();
        scene.settings.each(&mut |setting| {
            let (table, name) = setting.key.rsplit_once('.').unwrap_or(("", &setting.key));
            let Some(value) = setting.to_toml() else { return };
            let entry = format!("# {}\n{name} = {value}  # {}\n", setting.help, setting.allowed());
            match tables.iter_mut().find(|(known, _)| known == table) {
                Some((_, entries)) => entries.push_str(&entry),
                None => tables.push((table.to_owned(), entry)),
            }
        });

        let mut text = format!("version = {FORMAT_VERSION}\n");
        text.extend(tables.iter().map(|(table, entries)| format!("\n[{table}]\n{entries}")));
        text.extend(scene.elevation.iter_mut().map(|file| list_entry("elevation", file)));
        text.extend([
            edit_entries(&scene.edits.regions),
            edit_entries(&scene.edits.cliffs),
            edit_entries(&scene.edits.roads),
            edit_entries(&scene.edits.strokes),
        ]);
        text.extend(scene.species.iter_mut().map(|species| list_entry("species", species)));
        text.extend(scene.billboards.iter().map(Billboard::to_toml));
        text.extend(scene.bookmarks.iter_mut().map(|bookmark| list_entry("bookmark", bookmark)));
        text
    }
}

impl Billboard {
    fn to_toml(&self) -> String {
        let layers =
            self.layers.iter().map(|layer| list_entry("billboard.layer", &mut layer.clone()));
        list_entry("billboard", &mut self.stand.clone()) + &layers.collect::<String>()
    }
}

pub(super) fn edit_entries<T: Edit>(list: &SharedList<T>) -> String {
    list.iter().map(|entry| entry_without(T::LIST, &mut T::clone(entry), is_unset)).collect()
}

fn list_entry(list: &str, entry: &mut dyn Group) -> String {
    entry_without(list, entry, |_| false)
}

fn entry_without(
    list: &str,
    entry: &mut dyn Group,
    is_left_out: fn(&toml_edit::Value) -> bool,
) -> String {
    let mut text = format!("\n[[{list}]]\n");
    entry.each(&mut |setting| {
        let value = setting.to_toml().filter(|value| !is_left_out(value));
        text.extend(value.map(|value| format!("{} = {value}\n", setting.key)))
    });
    text
}
