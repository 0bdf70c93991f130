//! How two groups of settings differ.

use super::{Group, Scene};

/// A key, and its value unless that is a list that is not given.
pub type Entry = (String, Option<toml_edit::Value>);

pub fn entries<G: Group + Clone>(group: &G) -> Vec<Entry> {
    let mut all = Vec::new();
    group.clone().each(&mut |setting| all.push((setting.key.clone(), setting.to_toml())));
    all
}

/// The entries of `new` that differ from those of `old`.
pub fn changes<G: Group + Clone>(old: &G, new: &G) -> Vec<Entry> {
    let text = |entry: &Entry| entry.1.as_ref().map(ToString::to_string);
    let pairs = entries(old).into_iter().zip(entries(new));
    pairs.filter(|(old, new)| text(old) != text(new)).map(|(_, new)| new).collect()
}

impl Scene {
    /// The settings in which it differs from another, each as `key = value`.
    pub(crate) fn differences_from(&self, other: &Self) -> Vec<String> {
        let line = |(key, value): Entry| format!("{key} = {}", value.unwrap_or("none".into()));
        changes(&other.settings, &self.settings).into_iter().map(line).collect()
    }

    /// Makes the changes that turned `old` into `new`, and keeps all else.
    #[cfg(feature = "viewer")]
    pub(crate) fn take_changes(&mut self, old: &Self, new: &Self) {
        let changes = changes(&old.settings, &new.settings);
        self.settings.each(&mut |mut setting| {
            if let Some((_, value)) = changes.iter().find(|change| change.0 == setting.key) {
                setting.restore(value.as_ref());
            }
        });
        fn take<T: Clone + PartialEq>(own: &mut T, old: &T, new: &T) {
            if old != new {
                own.clone_from(new);
            }
        }
        take(&mut self.elevation, &old.elevation, &new.elevation);
        take(&mut self.billboards, &old.billboards, &new.billboards);
        take(&mut self.species, &old.species, &new.species);
        take(&mut self.bookmarks, &old.bookmarks, &new.bookmarks);
        merge(&mut self.edits.regions, &old.edits.regions, &new.edits.regions);
        merge(&mut self.edits.cliffs, &old.edits.cliffs, &new.edits.cliffs);
        merge(&mut self.edits.roads, &old.edits.roads, &new.edits.roads);
        merge(&mut self.edits.strokes, &old.edits.strokes, &new.edits.strokes);
    }
}

/// Takes the new list, without the entries that were removed here and with those that were added.
#[cfg(feature = "viewer")]
fn merge<T: Clone + PartialEq>(
    own: &mut super::SharedList<T>,
    old: &super::SharedList<T>,
    new: &super::SharedList<T>,
) {
    if own == old {
        *own = new.clone();
    } else if let Some(added) = own.strip_prefix(&old[..]).filter(|_| !new.starts_with(own)) {
        *own = [&new[..], added].concat().into();
    } else if old != new {
        let kept = new.iter().filter(|entry| own.contains(entry) || !old.contains(entry));
        let added = own.iter().filter(|entry| !old.contains(entry) && !new.contains(entry));
        *own = Vec::from_iter(kept.chain(added).cloned()).into();
    }
}

#[cfg(feature = "viewer")]
impl super::Setting<'_> {
    /// Stores what `to_toml` gave for this same setting.
    pub fn restore(&mut self, value: Option<&toml_edit::Value>) {
        match (value, &mut self.value) {
            (Some(value), _) => self.assign(value).unwrap_or_default(),
            (None, super::Value::Numbers(numbers, _)) => numbers.set(&[]),
            (None, super::Value::Points(points)) => points.clear(),
            (None, _) => {}
        }
    }
}
