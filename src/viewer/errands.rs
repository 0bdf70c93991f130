//! Work that takes longer than a frame, each piece on a thread and a planet of its own.

use super::post::{Post, Wake, Worker};
use super::studio::Studio;
use crate::terrain::Blueprint;
use crate::tools::section::Section;
use crate::{Planet, Result, View};
use std::sync::Arc;
use std::sync::mpsc::Receiver;

pub enum Outcome {
    Found(View),
    Cut(Box<Section>),
    /// A file has been written, as this tells.
    Wrote(String),
}

pub struct Errands {
    pub studio: Arc<Studio>,
    post: Post<(u64, Result<Outcome>)>,
    outcomes: Receiver<(u64, Result<Outcome>)>,
    started: u64,
    running: Vec<(u64, &'static str, Worker<()>)>,
}

impl Errands {
    pub fn new(studio: Arc<Studio>, wake: &Wake) -> Self {
        let (post, outcomes) = Post::new(wake);
        Self { studio, post, outcomes, started: 0, running: Vec::new() }
    }

    /// `doing` is shown while it runs.
    pub fn start(
        &mut self,
        doing: &'static str,
        blueprint: Blueprint,
        work: impl FnOnce(&mut Planet) -> Result<Outcome> + Send + 'static,
    ) {
        self.started += 1;
        let (number, studio, post) = (self.started, Arc::clone(&self.studio), self.post.clone());
        let run = move |_| {
            post.send((number, studio.planet(&blueprint).and_then(|mut planet| work(&mut planet))))
        };
        self.running.push((number, doing, Worker::start(run)));
    }

    pub fn doing(&self) -> impl Iterator<Item = &'static str> {
        self.running.iter().map(|&(_, doing, _)| doing)
    }

    pub fn next_outcome(&mut self) -> Option<Result<Outcome>> {
        let (number, outcome) = self.outcomes.try_recv().ok()?;
        self.running.retain(|errand| errand.0 != number);
        Some(outcome)
    }
}
