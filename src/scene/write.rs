//! Writing a scene file.

use super::declare::Group;
use super::{Billboard, FORMAT_VERSION, Scene};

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

fn list_entry(list: &str, entry: &mut dyn Group) -> String {
    let mut text = format!("\n[[{list}]]\n");
    entry.each(&mut |setting| {
        text.extend(setting.to_toml().map(|value| format!("{} = {value}\n", setting.key)))
    });
    text
}
