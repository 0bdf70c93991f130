//! Notices files that change on disk.
//!
//! It polls: a scene names only a few files, and polling works the same for editors that save by
//! renaming, for network drives, and for a file that is not there yet.

use crate::viewer::post::{Post, Wake, Worker};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, SystemTime};

const INTERVAL: Duration = Duration::from_millis(250);

/// The time and size of a file, or of each one in a folder.
type Stamp = Vec<(Option<SystemTime>, u64)>;

pub struct Watcher {
    files: Vec<PathBuf>,
    changes: Receiver<PathBuf>,
    worker: Worker<BTreeMap<PathBuf, Stamp>>,
}

impl Watcher {
    pub fn start(wake: &Wake) -> Self {
        let (post, changes) = Post::new(wake);
        Self { files: Vec::new(), changes, worker: Worker::start(move |lists| poll(&lists, &post)) }
    }

    pub fn watch(&mut self, files: Vec<PathBuf>) {
        if files != self.files {
            self.worker.send(files.iter().map(|file| (file.clone(), stamp(file))).collect());
            self.files = files;
        }
    }

    pub fn changed(&self) -> Vec<PathBuf> {
        self.changes.try_iter().collect()
    }
}

/// A change is reported once the file has stayed the same for an interval, so not half written.
fn poll(lists: &Receiver<BTreeMap<PathBuf, Stamp>>, post: &Post<PathBuf>) {
    // As last reported, and as last seen.
    let mut known: BTreeMap<PathBuf, [Stamp; 2]> = BTreeMap::new();
    loop {
        match lists.recv_timeout(if known.is_empty() { Duration::MAX } else { INTERVAL }) {
            Ok(list) => {
                known.retain(|file, _| list.contains_key(file));
                list.into_iter()
                    .for_each(|(file, now)| _ = known.entry(file).or_insert([now.clone(), now]));
            }
            Err(RecvTimeoutError::Disconnected) => return,
            Err(RecvTimeoutError::Timeout) => {
                for (file, [reported, seen]) in &mut known {
                    let before = std::mem::replace(seen, stamp(file));
                    if before == *seen && before != *reported {
                        *reported = before;
                        post.send(file.clone());
                    }
                }
            }
        }
    }
}

fn stamp(path: &Path) -> Stamp {
    let inside = path.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let all = inside.chain([path.to_owned()]).filter_map(|file| file.metadata().ok());
    all.map(|file| (file.modified().ok(), file.len())).collect()
}
