//! Notices files that change on disk.
//!
//! It polls: a scene names only a few files, and polling works the same for editors that save by
//! renaming, for links and for network drives.

use super::mailbox::{Mailbox, Wake};
use crate::{Error, Result};
use notify::{PollWatcher, RecursiveMode, Watcher as _};
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

const POLL_INTERVAL: Duration = Duration::from_millis(200);
/// Changes are reported once a poll has found no more, so that no file is read half written.
const DEBOUNCE: Duration = Duration::from_millis(300);

pub struct Watcher {
    watcher: PollWatcher,
    files: Vec<PathBuf>,
    /// Each file, or while it is missing the nearest folder above it.
    watched: BTreeSet<PathBuf>,
    changes: Receiver<Vec<PathBuf>>,
}

impl Watcher {
    pub fn start(wake: &Wake) -> Result<Self> {
        let ((sender, events), (mailbox, changes)) = (channel(), Mailbox::new(wake));
        let on_event = move |event: notify::Result<notify::Event>| {
            _ = event.map(|event| sender.send(event.paths))
        };
        let watcher =
            PollWatcher::new(on_event, notify::Config::default().with_poll_interval(POLL_INTERVAL));
        let watcher =
            watcher.map_err(|cause| Error::Window(format!("cannot watch files: {cause}")))?;
        std::thread::spawn(move || {
            for first in &events {
                let more = std::iter::from_fn(|| events.recv_timeout(DEBOUNCE).ok());
                mailbox.send(first.into_iter().chain(more.flatten()).collect());
            }
        });
        Ok(Self { watcher, files: Vec::new(), watched: BTreeSet::new(), changes })
    }

    /// A folder changes with any file in it.
    pub fn watch(&mut self, files: Vec<PathBuf>) {
        if files != self.files {
            self.files = files;
            self.follow_files();
        }
    }

    pub fn changed(&mut self) -> Vec<PathBuf> {
        let paths: Vec<_> = self.changes.try_iter().flatten().collect();
        if paths.is_empty() {
            return paths;
        }
        let before = self.follow_files();
        let has_appeared = |file: &PathBuf| self.watched.contains(file) && !before.contains(file);
        let has_changed =
            |file: &&PathBuf| has_appeared(file) || paths.iter().any(|path| path.starts_with(file));
        self.files.iter().filter(has_changed).cloned().collect()
    }

    /// Returns what was watched before.
    fn follow_files(&mut self) -> BTreeSet<PathBuf> {
        let nearest =
            |file: &PathBuf| file.ancestors().find(|path| path.exists()).map(PathBuf::from);
        let before =
            std::mem::replace(&mut self.watched, self.files.iter().filter_map(nearest).collect());
        before.difference(&self.watched).for_each(|path| _ = self.watcher.unwatch(path));
        self.watched
            .difference(&before)
            .for_each(|path| _ = self.watcher.watch(path, RecursiveMode::NonRecursive));
        before
    }
}

#[test]
fn a_file_is_noticed_when_it_appears_in_a_new_folder_is_replaced_and_is_removed() {
    let folder = tempfile::tempdir().unwrap();
    let (file, other) = (folder.path().join("maps/a.png"), folder.path().join("other"));
    let mut watcher = Watcher::start(&(std::sync::Arc::new(|| {}) as Wake)).unwrap();
    watcher.watch(vec![file.clone(), folder.path().join("untouched")]);
    let steps: [&dyn Fn() -> std::io::Result<()>; 3] = [
        &|| {
            std::fs::create_dir(folder.path().join("maps"))
                .and_then(|()| std::fs::write(&file, "a"))
        },
        &|| std::fs::write(&other, "bb").and_then(|()| std::fs::rename(&other, &file)),
        &|| std::fs::remove_file(&file),
    ];
    for step in steps {
        step().unwrap();
        let polls = (0..3000).map(|_| {
            std::thread::sleep(Duration::from_millis(10));
            watcher.changed()
        });
        assert_eq!({ polls }.find(|changed| !changed.is_empty()), Some(vec![file.clone()]));
    }
}
