//! Progress bars for long work. Only the program shows them, and only on a terminal.

#[cfg(feature = "cli")]
pub use shown::{Progress, show_progress};

#[cfg(feature = "cli")]
mod shown {
    use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
    use std::sync::OnceLock;
    use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
    use std::time::{Duration, Instant};

    /// Work that is over sooner shows no bar.
    const DELAY: Duration = Duration::from_millis(200);
    static SHOWN: AtomicBool = AtomicBool::new(false);

    pub fn show_progress() {
        SHOWN.store(true, Relaxed);
    }

    /// A progress bar, which is cleared when it is dropped.
    pub struct Progress {
        task: String,
        steps: u64,
        done: AtomicU64,
        started: Instant,
        bar: OnceLock<ProgressBar>,
    }

    impl Progress {
        pub fn new(task: impl ToString, steps: usize) -> Self {
            let (task, steps, started) = (task.to_string(), steps as u64, Instant::now());
            Self { task, steps, done: AtomicU64::new(0), started, bar: OnceLock::new() }
        }

        pub fn advance(&self, steps: usize) {
            let done = self.done.fetch_add(steps as u64, Relaxed) + steps as u64;
            if SHOWN.load(Relaxed) && self.started.elapsed() > DELAY {
                self.bar.get_or_init(|| self.new_bar()).set_position(done);
            }
        }

        fn new_bar(&self) -> ProgressBar {
            let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}%");
            ProgressBar::new(self.steps)
                .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
                .with_message(self.task.clone())
                .with_finish(ProgressFinish::AndClear)
        }
    }
}

#[cfg(not(feature = "cli"))]
pub struct Progress;

#[cfg(not(feature = "cli"))]
impl Progress {
    pub fn new(_task: impl ToString, _steps: usize) -> Self {
        Self
    }

    pub fn advance(&self, _steps: usize) {}
}
