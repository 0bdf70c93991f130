//! Work that takes longer than a frame, each piece on a thread of its own.

use super::background_device::BackgroundDevice;
use super::mailbox::{Mailbox, Wake};
use crate::analysis::section::Section;
use crate::progress::Watch;
use crate::sync::Worker;
use crate::{Place, Planet, Result, View};
use glam::DVec3;
use std::sync::Arc;
use std::sync::mpsc::Receiver;

pub enum Outcome {
    Found(View),
    Cut(Box<Section>),
    Outlined { centre: Place, lines: Vec<Vec<DVec3>> },
    Wrote(std::path::PathBuf),
}

pub struct Job {
    /// Shown while it runs.
    doing: &'static str,
    work: Box<dyn FnOnce(Planet) -> Result<Outcome> + Send>,
    watch: Option<Watch>,
}

impl Job {
    pub fn new(
        doing: &'static str,
        work: impl FnOnce(Planet) -> Result<Outcome> + Send + 'static,
    ) -> Self {
        Self { doing, work: Box::new(work), watch: None }
    }

    /// The status bar shows its progress, and can stop it.
    pub fn cancellable(self) -> Self {
        Self { watch: Some(Watch::default()), ..self }
    }
}

pub struct Jobs {
    device: Arc<BackgroundDevice>,
    mailbox: Mailbox<(u64, Result<Outcome>)>,
    outcomes: Receiver<(u64, Result<Outcome>)>,
    started: u64,
    running: Vec<Running>,
}

struct Running {
    number: u64,
    doing: &'static str,
    watch: Option<Watch>,
    _worker: Worker<()>,
}

impl Jobs {
    pub fn new(device: &Arc<BackgroundDevice>, wake: &Wake) -> Self {
        let (mailbox, outcomes) = Mailbox::new(wake);
        Self { device: Arc::clone(device), mailbox, outcomes, started: 0, running: Vec::new() }
    }

    pub fn start(&mut self, Job { doing, work, watch }: Job, planet: Planet) {
        self.started += 1;
        let (number, device, mailbox) =
            (self.started, Arc::clone(&self.device), self.mailbox.clone());
        let watching = watch.clone();
        let run = move |_| {
            watching.into_iter().for_each(Watch::follow_this_thread);
            mailbox.send((number, device.mirror(&planet).and_then(work)))
        };
        self.running.push(Running { number, doing, watch, _worker: Worker::start(run) });
    }

    pub fn doing(&self) -> impl Iterator<Item = &'static str> {
        self.running.iter().map(|job| job.doing)
    }

    /// Of the oldest job that can be cancelled.
    pub fn watch(&self) -> Option<&Watch> {
        self.running.iter().find_map(|job| job.watch.as_ref())
    }

    pub fn next_outcome(&mut self) -> Option<Result<Outcome>> {
        let (number, outcome) = self.outcomes.try_recv().ok()?;
        self.running.retain(|job| job.number != number);
        Some(outcome)
    }
}
