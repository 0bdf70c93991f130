//! Compiling pipelines side by side, and ahead of their first dispatch.
//!
//! A driver compiles each on one core, and takes seconds for the largest while its cache is empty. A pipeline that
//! fails here fails again at its dispatch, which reports it.

use super::{Kernel, Override};
use crate::sync::{JobQueue, Pending, lock};
use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

/// A kernel, and the overrides that a dispatch will give it.
pub struct Variant(Kernel, Vec<Override>);

impl Kernel {
    pub fn variant(&self, overrides: &[Override]) -> Variant {
        Variant(self.clone(), overrides.to_vec())
    }
}

impl Variant {
    fn is_new(&self) -> bool {
        !self.0.has_begun(&self.1)
    }

    fn compile(&self) {
        _ = self.0.compile(&self.1);
    }
}

/// Blocks until all are compiled, here or on any thread that has begun one.
pub fn compile_all(variants: Vec<Variant>) {
    let (new, begun): (VecDeque<_>, VecDeque<_>) = variants.into_iter().partition(Variant::is_new);
    work_through(&Mutex::new(new), 0);
    begun.iter().for_each(Variant::compile);
}

/// Compiles in the background. Dropping it waits for the pipelines that it has begun, and gives the rest up.
#[derive(Default)]
pub struct Precompiler {
    wanted: Arc<Mutex<VecDeque<Variant>>>,
    work: Option<Pending<()>>,
    queue: JobQueue,
}

impl Precompiler {
    /// They are begun in order, and take the place of any that were still waiting.
    pub fn start(&mut self, variants: Vec<Variant>) {
        let new: VecDeque<_> = variants.into_iter().filter(Variant::is_new).collect();
        let (has_any, wanted) = (!new.is_empty(), Arc::clone(&self.wanted));
        *lock(&wanted) = new;
        if has_any {
            self.work = Some(self.queue.push(move || {
                work_through(&wanted, 1);
                Ok(())
            }));
        }
    }
}

impl Drop for Precompiler {
    fn drop(&mut self) {
        lock(&self.wanted).clear();
    }
}

/// On threads of its own, since the river network needs rayon's meanwhile.
fn work_through(wanted: &Mutex<VecDeque<Variant>>, spared_cores: usize) {
    let next = || lock(wanted).pop_front();
    let work = || std::iter::from_fn(next).filter(Variant::is_new).for_each(|one| one.compile());
    let threads = lock(wanted).len().min(rayon::current_num_threads().saturating_sub(spared_cores));
    std::thread::scope(|scope| {
        for _ in 1..threads {
            // Without it, this thread does the work.
            _ = std::thread::Builder::new().spawn_scoped(scope, work);
        }
        work();
    });
}
