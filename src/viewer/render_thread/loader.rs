//! Loads scenes whose model has to run, which can take minutes, while the last ones are still drawn.

use super::panes::Panes;
use crate::camera::Viewpoint;
use crate::progress::Watch;
use crate::sync::{JobQueue, Pending};
use crate::terrain::infer_alike;
use crate::{Planet, Result, Scene};
use std::path::PathBuf;

pub struct Loader {
    loading: Option<Loading>,
    /// Where the camera is to jump once the scenes are there.
    pub cut: Option<Viewpoint>,
    watch: Watch,
    queue: JobQueue,
}

struct Loading {
    scenes: Vec<Scene>,
    changed: Vec<PathBuf>,
    watch: Watch,
    planets: Pending<Vec<Planet>>,
}

impl Loader {
    /// Its progress shows in `watch`.
    pub fn new(watch: Watch) -> Self {
        Self { loading: None, cut: None, watch, queue: JobQueue::default() }
    }

    /// Starts on these scenes, unless it is at work on some whose models give the same. `changed` only ever grows.
    pub fn follow(&mut self, planets: &[Planet], scenes: &[Scene], changed: &[PathBuf]) {
        let is_under_way = self.loading.as_ref().is_some_and(|loading| {
            let is_loaded = |scene| loading.scenes.iter().any(|own| infer_alike(own, scene));
            loading.changed == changed && scenes.iter().all(is_loaded)
        });
        if is_under_way {
            return;
        }
        self.stop();
        let (scenes, changed, watch) = (scenes.to_vec(), changed.to_vec(), self.watch.branch());
        let (planets, own) = (planets.to_vec(), (scenes.clone(), changed.clone(), watch.clone()));
        let planets = self.queue.push(move || {
            let ((scenes, changed, watch), mut panes) =
                (own, Panes { planets, ..Panes::default() });
            watch.follow_this_thread();
            panes.set_scenes(&scenes, &changed).map(|()| panes.planets)
        });
        self.loading = Some(Loading { scenes, changed, watch, planets });
    }

    pub fn stop(&mut self) {
        self.loading.take().inspect(|loading| loading.watch.cancel());
    }

    pub fn is_busy(&self) -> bool {
        self.loading.is_some()
    }

    /// The planets of the scenes that it started on, once it has them.
    pub fn finished(&mut self) -> Option<Result<Vec<Planet>>> {
        self.loading.take_if(|loading| loading.planets.is_ready()).map(|done| done.planets.wait())
    }
}

impl Drop for Loader {
    fn drop(&mut self) {
        self.stop();
    }
}
