//! Planets for work in the background.

use crate::gpu::Mishap;
use crate::terrain::Blueprint;
use crate::{Gpu, Planet, Result};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// A device runs one submission at a time, and a software one can take seconds over each. So there,
/// the window, the stage and the background each have their own.
pub struct Studio {
    apart: bool,
    /// The last planet on the background's own device, whose files the next may share.
    last: Mutex<Option<Blueprint>>,
}

impl Studio {
    /// Whether a software adapter's work is to be kept apart.
    pub fn new(apart: bool) -> Self {
        Self { apart, last: Mutex::default() }
    }

    pub fn planet(&self, blueprint: &Blueprint) -> Result<Planet> {
        if !(self.apart && blueprint.gpu.is_software()) {
            return blueprint.build(&blueprint.gpu);
        }
        let known = self.last().clone();
        let mut planet = match known {
            Some(last) if last.has_files_of(blueprint) => last.build(&last.gpu)?,
            Some(last) => blueprint.build(&last.gpu)?,
            None => blueprint.build(&Gpu::new()?)?,
        };
        planet.catch_up(blueprint)?;
        *self.last() = Some(planet.blueprint());
        Ok(planet)
    }

    pub fn mishap(&self) -> Option<Mishap> {
        self.last().as_ref()?.gpu.mishap()
    }

    pub fn own_memory_mib(&self) -> f64 {
        self.last().as_ref().map_or(0.0, |last| last.gpu.allocated_mib())
    }

    fn last(&self) -> MutexGuard<'_, Option<Blueprint>> {
        self.last.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
