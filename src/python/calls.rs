//! Runs the library without the GIL, where Ctrl-C can reach it, and turns its errors into exceptions.

use crate::{Error, Gpu, Result, Watch};
use pyo3::import_exception;
use pyo3::prelude::*;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread::JoinHandle;
use std::time::Duration;

import_exception!(overhang.errors, FileError);
import_exception!(overhang.errors, GpuError);
import_exception!(overhang.errors, InvalidError);

/// How often a call that is waiting lets Python handle its signals.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

static FIRST_PROCESS: OnceLock<u32> = OnceLock::new();
static RUNNING: Mutex<Vec<(Watch, JoinHandle<()>)>> = Mutex::new(Vec::new());

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        let message = error.to_string();
        match error {
            Error::File { .. } | Error::Scene { .. } => FileError::new_err(message),
            Error::Invalid(_) => InvalidError::new_err(message),
            _ => GpuError::new_err(message),
        }
    }
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The one device that all planets share. It is opened by the first call that needs it.
pub fn gpu() -> Result<Gpu> {
    static GPU: Mutex<Option<Gpu>> = Mutex::new(None);
    let mut gpu = lock(&GPU);
    match &*gpu {
        Some(open) => Ok(open.clone()),
        None => Ok(gpu.insert(Gpu::new()?).clone()),
    }
}

/// A fork has none of the driver's threads or the library's, so it would wait for them for ever.
pub fn is_forked() -> bool {
    FIRST_PROCESS.get().is_some_and(|&first| first != std::process::id())
}

/// A signal's exception is raised at once. The work is then cancelled, and ends by itself at its next step.
pub fn run<T: Send + 'static>(
    py: Python,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> PyResult<T> {
    FIRST_PROCESS.get_or_init(std::process::id);
    if is_forked() {
        return Err(GpuError::new_err(
            "a GPU does not survive a fork; start this process with multiprocessing's \"spawn\" method",
        ));
    }
    let (watch, (sender, receiver)) = (Watch::default(), channel());
    let own = watch.clone();
    let thread = std::thread::Builder::new().spawn(move || {
        own.follow_this_thread();
        _ = sender.send(work());
    })?;
    let mut running = lock(&RUNNING);
    running.retain(|(_, thread)| !thread.is_finished());
    running.push((watch.clone(), thread));
    drop(running);

    let receiver = Mutex::new(receiver);
    loop {
        match py.detach(|| lock(&receiver).recv_timeout(SIGNAL_INTERVAL)) {
            Ok(outcome) => return Ok(outcome?),
            Err(RecvTimeoutError::Timeout) => py.check_signals().inspect_err(|_| watch.cancel())?,
            Err(RecvTimeoutError::Disconnected) => {
                return Err(GpuError::new_err("the library panicked"));
            }
        }
    }
}

/// Blocks until every call has ended.
pub fn stop_all() {
    let running = std::mem::take(&mut *lock(&RUNNING));
    running.iter().for_each(|(watch, _)| watch.cancel());
    running.into_iter().for_each(|(_, thread)| _ = thread.join());
}
