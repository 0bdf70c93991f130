//! Writing a scene file.

use super::{FORMAT_VERSION, Scene};

impl Scene {
    /// The scene as a commented file. It holds every setting, so later defaults cannot change it.
    pub fn to_toml(&self) -> String {
        let mut tables: Vec<(String, String)> = Vec::new();
        self.settings.clone().each(&mut |setting| {
            let (table, name) = setting.key.rsplit_once('.').unwrap_or(("", &setting.key));
            let (help, allowed, value) = (setting.help, setting.allowed(), setting.to_toml());
            let entry = format!("# {help}\n{name} = {value}  # {allowed}\n");
            match tables.iter_mut().find(|(known, _)| known == table) {
                Some((_, entries)) => entries.push_str(&entry),
                None => tables.push((table.to_owned(), entry)),
            }
        });

        let mut text = format!("version = {FORMAT_VERSION}\n");
        for (table, entries) in tables {
            text += &format!("\n[{table}]\n{entries}");
        }
        for entry in &self.elevation {
            let file = toml_edit::Value::from(entry.file.to_string_lossy().as_ref());
            let (scale, offset) = (entry.scale_m, entry.offset_m);
            text += &format!("\n[[elevation]]\nfile = {file}\n");
            text += &format!("scale_m = {scale:?}\noffset_m = {offset:?}\n");
        }
        text
    }
}
