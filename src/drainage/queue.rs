//! The tiles that are to be grown, and the threads that grow them.
//!
//! One set of threads serves both the tiles that are awaited and those that may be needed later. With
//! a set for each there would be more threads than cores, and the system would stop the one that
//! draws, or one with a tile that others need, for milliseconds at a time.

use super::cell::Rect;
use crate::sync::lock;
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::collections::VecDeque;
use std::sync::{Arc, LazyLock, Mutex};

/// Three quarters of the cores. The rest are left to the frame, which is slowed even by a thread that shares its core. On the usual pool, its own parallel work would
/// queue behind the tiles.
static POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
    let threads = (rayon::current_num_threads() * 3 / 4).max(1);
    ThreadPoolBuilder::new().num_threads(threads).build().ok()
});

#[derive(Clone, Copy)]
pub enum Urgency {
    Awaited,
    /// It is about to be.
    Soon,
    Foreseen,
}

#[derive(Default)]
pub struct Queue(Arc<Mutex<Waiting>>);

#[derive(Default)]
struct Waiting {
    /// By `Urgency`.
    lines: [VecDeque<Rect>; 3],
    workers: usize,
}

impl Queue {
    /// Puts these first, and helps with them until all are started.
    pub fn await_tiles(&self, ids: &[Rect], grow: impl Fn(Rect) + Clone + Send + 'static) {
        lock(&self.0).line(Urgency::Awaited).extend(ids);
        self.wake(ids.len().saturating_sub(1), &grow);
        std::iter::from_fn(|| lock(&self.0).line(Urgency::Awaited).pop_front()).for_each(grow);
    }

    /// Takes these in place of those that were as urgent.
    pub fn replace(
        &self,
        urgency: Urgency,
        ids: Vec<Rect>,
        grow: impl Fn(Rect) + Clone + Send + 'static,
    ) {
        let count = ids.len();
        *lock(&self.0).line(urgency) = ids.into();
        self.wake(count, &grow);
    }

    fn wake(&self, workers: usize, grow: &(impl Fn(Rect) + Clone + Send + 'static)) {
        let (Some(pool), mut waiting) = (POOL.as_ref(), lock(&self.0)) else { return };
        while waiting.workers < workers.min(pool.current_num_threads()) {
            waiting.workers += 1;
            let (shared, grow) = (Arc::clone(&self.0), grow.clone());
            pool.spawn(move || std::iter::from_fn(|| lock(&shared).next_or_leave()).for_each(grow));
        }
    }
}

impl Waiting {
    fn line(&mut self, urgency: Urgency) -> &mut VecDeque<Rect> {
        &mut self.lines[urgency as usize]
    }

    fn next_or_leave(&mut self) -> Option<Rect> {
        let next = self.lines.iter_mut().find_map(VecDeque::pop_front);
        self.workers -= usize::from(next.is_none());
        next
    }
}
