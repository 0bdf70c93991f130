//! Work on other threads.

use crate::{Error, Result};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock, PoisonError};

/// What these locks guard stays usable after another thread has panicked.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A thread that takes messages. Dropping it closes the channel and waits for the thread, since a
/// driver may crash if the program ends in the middle of its work.
pub struct Worker<T> {
    sender: Option<Sender<T>>,
    thread: Option<std::thread::JoinHandle<()>>,
}

impl<T: Send + 'static> Worker<T> {
    pub fn start(work: impl FnOnce(Receiver<T>) + Send + 'static) -> Self {
        let (sender, receiver) = channel();
        Self { sender: Some(sender), thread: Some(std::thread::spawn(move || work(receiver))) }
    }

    pub fn send(&self, message: T) {
        self.sender.as_ref().map(|sender| sender.send(message));
    }

    #[cfg(feature = "viewer")]
    pub fn has_ended(&self) -> bool {
        self.thread.as_ref().is_none_or(|thread| thread.is_finished())
    }
}

impl<T> Drop for Worker<T> {
    fn drop(&mut self) {
        self.sender = None;
        // Its own work may have held the last handle to it.
        let other =
            self.thread.take().filter(|thread| thread.thread().id() != std::thread::current().id());
        other.map(|thread| thread.join());
    }
}

type Job = Box<dyn FnOnce() + Send>;

/// Runs jobs in order, on a thread that starts with the first.
#[derive(Default)]
pub struct JobQueue(OnceLock<Worker<Job>>);

impl JobQueue {
    pub fn push<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Pending<T> {
        let answer = Arc::new((Mutex::new(None), Condvar::new()));
        let wanted = Arc::downgrade(&answer);
        let job = move || {
            let Some(answer) = wanted.upgrade() else { return };
            let outcome = catch_unwind(AssertUnwindSafe(work));
            let panicked =
                |_| Err(Error::Invalid("the work in the background panicked".to_owned()));
            *lock(&answer.0) = Some(outcome.unwrap_or_else(panicked));
            answer.1.notify_all();
        };
        let serve = |jobs: Receiver<Job>| jobs.into_iter().for_each(|job| job());
        self.0.get_or_init(|| Worker::start(serve)).send(Box::new(job));
        Pending(answer)
    }
}

/// An answer that is being worked out on another thread. Dropping it cancels work that has not begun.
#[must_use]
pub struct Pending<T>(Arc<(Mutex<Option<Result<T>>>, Condvar)>);

impl<T> Pending<T> {
    /// Whether [`wait`](Self::wait) would return at once.
    pub fn is_ready(&self) -> bool {
        lock(&self.0.0).is_some()
    }

    /// The answer. Blocks until it is ready.
    ///
    /// # Errors
    /// If the work failed.
    pub fn wait(self) -> Result<T> {
        let mut slot = lock(&self.0.0);
        loop {
            match slot.take() {
                Some(answer) => return answer,
                None => slot = self.0.1.wait(slot).unwrap_or_else(PoisonError::into_inner),
            }
        }
    }
}
