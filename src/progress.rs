//! The progress of long work. The program shows it as a bar on a terminal, and the viewer through a `Watch`.

use crate::sync::lock;
use std::cell::RefCell;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

#[cfg(feature = "cli")]
pub use bar::show_progress;

thread_local! {
    static WATCH: RefCell<Option<Arc<Watch>>> = const { RefCell::new(None) };
}

/// Follows the work of one thread from another.
#[derive(Default)]
pub struct Watch {
    /// What it is at, and the share of that which is done.
    pub stage: Mutex<Option<(String, f32)>>,
    #[cfg(feature = "export")]
    pub is_cancelled: std::sync::atomic::AtomicBool,
}

impl Watch {
    /// From now on it hears of all that this thread starts.
    #[cfg(feature = "viewer")]
    pub fn follow_this_thread(self: Arc<Self>) {
        WATCH.set(Some(self));
    }
}

/// One stage of work. Its bar is cleared when it is dropped.
pub struct Progress {
    task: String,
    steps: u64,
    done: AtomicU64,
    watch: Option<Arc<Watch>>,
    #[cfg(feature = "cli")]
    bar: bar::Bar,
}

impl Progress {
    pub fn new(task: impl ToString, steps: usize) -> Self {
        let progress = Self {
            task: task.to_string(),
            steps: steps as u64,
            done: AtomicU64::new(0),
            watch: WATCH.with_borrow(Clone::clone),
            #[cfg(feature = "cli")]
            bar: bar::Bar::new(),
        };
        progress.advance(0);
        progress
    }

    pub fn advance(&self, steps: usize) {
        let done = self.done.fetch_add(steps as u64, Relaxed) + steps as u64;
        if let Some(watch) = &self.watch {
            *lock(&watch.stage) = Some((self.task.clone(), done as f32 / self.steps.max(1) as f32));
        }
        #[cfg(feature = "cli")]
        self.bar.show(&self.task, done, self.steps);
    }

    /// The same, for work that can stop here if its watcher has cancelled it.
    #[cfg(feature = "export")]
    pub fn step(&self, steps: usize) -> crate::Result<()> {
        self.advance(steps);
        match self.watch.as_ref().is_some_and(|watch| watch.is_cancelled.load(Relaxed)) {
            true => Err(crate::Error::Cancelled),
            false => Ok(()),
        }
    }
}

#[cfg(feature = "cli")]
mod bar {
    use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
    use std::sync::OnceLock;
    use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
    use std::time::{Duration, Instant};

    /// Work that is over sooner shows no bar.
    const DELAY: Duration = Duration::from_millis(200);
    static SHOWN: AtomicBool = AtomicBool::new(false);

    pub fn show_progress() {
        SHOWN.store(true, Relaxed);
    }

    pub struct Bar {
        started: Instant,
        shown: OnceLock<ProgressBar>,
    }

    impl Bar {
        pub fn new() -> Self {
            Self { started: Instant::now(), shown: OnceLock::new() }
        }

        pub fn show(&self, task: &str, done: u64, steps: u64) {
            let new = || {
                let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}%");
                ProgressBar::new(steps)
                    .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
                    .with_message(task.to_owned())
                    .with_finish(ProgressFinish::AndClear)
            };
            if SHOWN.load(Relaxed) && self.started.elapsed() > DELAY {
                self.shown.get_or_init(new).set_position(done);
            }
        }
    }
}
