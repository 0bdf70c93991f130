//! Work that takes longer than a frame, each piece on a thread of its own.

use super::background_device::BackgroundDevice;
use super::mailbox::{Mailbox, Wake};
use crate::analysis::section::Section;
use crate::sync::Worker;
use crate::{Planet, Result, View};
use std::sync::Arc;
use std::sync::mpsc::Receiver;

pub enum Outcome {
    Found(View),
    Cut(Box<Section>),
    Wrote(std::path::PathBuf),
}

pub struct Job {
    /// Shown while it runs.
    doing: &'static str,
    work: Box<dyn FnOnce(Planet) -> Result<Outcome> + Send>,
}

impl Job {
    pub fn new(
        doing: &'static str,
        work: impl FnOnce(Planet) -> Result<Outcome> + Send + 'static,
    ) -> Self {
        Self { doing, work: Box::new(work) }
    }
}

pub struct Jobs {
    device: Arc<BackgroundDevice>,
    mailbox: Mailbox<(u64, Result<Outcome>)>,
    outcomes: Receiver<(u64, Result<Outcome>)>,
    started: u64,
    running: Vec<(u64, &'static str, Worker<()>)>,
}

impl Jobs {
    pub fn new(device: &Arc<BackgroundDevice>, wake: &Wake) -> Self {
        let (mailbox, outcomes) = Mailbox::new(wake);
        Self { device: Arc::clone(device), mailbox, outcomes, started: 0, running: Vec::new() }
    }

    pub fn start(&mut self, Job { doing, work }: Job, planet: Planet) {
        self.started += 1;
        let (number, device, mailbox) =
            (self.started, Arc::clone(&self.device), self.mailbox.clone());
        let run = move |_| mailbox.send((number, device.mirror(&planet).and_then(work)));
        self.running.push((number, doing, Worker::start(run)));
    }

    pub fn doing(&self) -> impl Iterator<Item = &'static str> {
        self.running.iter().map(|&(_, doing, _)| doing)
    }

    pub fn next_outcome(&mut self) -> Option<Result<Outcome>> {
        let (number, outcome) = self.outcomes.try_recv().ok()?;
        self.running.retain(|job| job.0 != number);
        Some(outcome)
    }
}
