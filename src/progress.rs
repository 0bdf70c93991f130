//! The progress of long work. The program shows it as a bar on a terminal, and any other host through a [`Watch`].

use crate::sync::lock;
use crate::{Error, Result};
use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

#[cfg(feature = "cli")]
pub use bar::show_progress;

thread_local! {
    static WATCH: RefCell<Option<Watch>> = const { RefCell::new(None) };
}

/// Follows the long work of one thread from another, and can stop it. Clones share it.
///
/// ```no_run
/// # fn load(gpu: overhang::Gpu, scene: overhang::Scene) {
/// let watch = overhang::Watch::default();
/// let own = watch.clone();
/// let loading = std::thread::spawn(move || {
///     own.follow_this_thread();
///     overhang::Planet::new(&gpu, &scene)
/// });
/// println!("{:?}", watch.stage());
/// watch.cancel();
/// # }
/// ```
#[derive(Clone, Debug, Default)]
pub struct Watch {
    stage: Arc<Mutex<Option<(String, f32)>>>,
    is_cancelled: Arc<AtomicBool>,
}

impl Watch {
    /// From now on it hears of all that this thread starts.
    pub fn follow_this_thread(self) {
        WATCH.set(Some(self));
    }

    /// What the work is at, and the share of that which is done.
    pub fn stage(&self) -> Option<(String, f32)> {
        lock(&self.stage).clone()
    }

    /// The work soon fails with [`Error::Cancelled`], and replaces no more files. So does any that its thread starts later.
    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    /// Whether it has been.
    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
    }

    #[cfg(feature = "viewer")]
    pub(crate) fn clear_stage(&self) {
        *lock(&self.stage) = None;
    }

    /// One whose stages show in this one too, but that is cancelled by itself.
    #[cfg(feature = "viewer")]
    pub(crate) fn branch(&self) -> Self {
        Self { is_cancelled: Arc::default(), ..self.clone() }
    }
}

/// A point at which this thread's work can stop.
pub fn check_cancelled() -> Result<()> {
    WATCH.with_borrow(stop_if_cancelled)
}

fn stop_if_cancelled(watch: &Option<Watch>) -> Result<()> {
    if watch.as_ref().is_some_and(Watch::is_cancelled) { Err(Error::Cancelled) } else { Ok(()) }
}

/// One stage of work. Its bar is cleared when it is dropped.
pub struct Progress {
    task: String,
    steps: u64,
    done: AtomicU64,
    watch: Option<Watch>,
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
    pub fn step(&self, steps: usize) -> Result<()> {
        self.advance(steps);
        stop_if_cancelled(&self.watch)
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
