//! Keeps a planet's billboards loaded and placed, which takes the disk and the GPU.

use super::anchors::{Anchor, billboards_of, find_anchors};
use super::art::Art;
use crate::gpu::Buffer;
use crate::scene::{Billboard, Toggle};
use crate::sync::{JobQueue, Pending};
use crate::terrain::{Invalidation, StaleChunks, Surface};
use crate::{Planet, Result};
use std::sync::Arc;

/// Finding the ground under billboards is slow, so it waits until a dragged slider has rested for
/// this many frames.
const RESTING_FRAMES: u32 = 8;

/// How soon billboards have to be where they belong.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Urgency {
    Now,
    /// Now, unless only the ground has changed and it has not yet come to rest.
    OnceAtRest,
    /// The same, on another thread. Until then the old ones are drawn.
    InBackground,
}

/// Billboards with their art on the GPU, and where they stand.
pub struct Placed {
    pub billboards: Vec<Billboard>,
    pub anchors: Vec<Anchor>,
    pub art: Arc<(Art, Buffer)>,
}

/// The surface that billboards are placed on, and whether the named views have their flags.
type Request = (Arc<Surface>, bool);

#[derive(Default)]
pub struct Placement {
    pub placed: Option<Arc<Placed>>,
    /// In the viewer, whether it may search for the named views. If not, they get their flags only once
    /// something else has found them.
    pub viewer_searches: Option<bool>,
    made_for: Option<Request>,
    /// The surface of the last frame, and for how many frames its ground has been the same.
    resting: Option<(Arc<Surface>, u32)>,
    loading: Option<(Request, Pending<Placed>)>,
    background: JobQueue,
}

impl Placement {
    /// Returns whether the planet's billboards are now where they belong.
    pub fn follow(&mut self, planet: &Planet, urgency: Urgency) -> Result<bool> {
        let (surface, flags) = self.request(planet);
        let rested = self
            .resting
            .take()
            .filter(|(last, _)| Invalidation::between(last, &surface).chunks == StaleChunks::None);
        let rested_frames = rested.map_or(0, |(_, frames)| frames.saturating_add(1));
        self.resting = Some((Arc::clone(&surface), rested_frames));
        match self.loading.take().filter(|_| urgency == Urgency::InBackground) {
            Some((request, job)) if job.is_ready() => {
                (self.placed, self.made_for) = (Some(Arc::new(job.wait()?)), Some(request))
            }
            Some(unfinished) => {
                self.loading = Some(unfinished);
                return Ok(false);
            }
            None => {}
        }

        let stale = self.stale(&surface);
        let has_flags = self.made_for.as_ref().is_some_and(|made_for| made_for.1);
        if stale.chunks != StaleChunks::None || stale.billboards || flags != has_flags {
            if urgency != Urgency::Now && !stale.billboards && rested_frames < RESTING_FRAMES {
                return Ok(false);
            }
            let old = self.placed.clone().filter(|_| !stale.billboards);
            if urgency == Urgency::InBackground {
                let planet = planet.clone();
                self.loading = Some((
                    (surface, flags),
                    self.background.push(move || place(&planet, flags, old)),
                ));
                return Ok(false);
            }
            self.placed = Some(Arc::new(place(planet, flags, old)?));
        }
        self.made_for = Some((surface, flags));
        Ok(true)
    }

    /// While no billboards are shown, lets go of a surface that is out of date, and so of its files.
    pub fn idle(&mut self, planet: &Planet) {
        (self.resting, self.loading) = (None, None);
        if self.stale(planet.surface()).billboards {
            self.made_for = None;
        }
    }

    /// Goes on with the billboards that it has, until the planet's change again.
    #[cfg(feature = "viewer")]
    pub fn keep_the_last_good(&mut self, planet: &Planet) {
        self.made_for = Some(self.request(planet));
    }

    fn stale(&self, surface: &Surface) -> Invalidation {
        self.made_for
            .as_ref()
            .map_or(Invalidation::ALL, |(old, _)| Invalidation::between(old, surface))
    }

    fn request(&self, planet: &Planet) -> Request {
        let flags = match (planet.scene().settings.billboards.viewpoints, self.viewer_searches) {
            (Toggle::Off, _) | (Toggle::Auto, None) => false,
            (Toggle::On, None) => true,
            (_, Some(searches)) => searches || planet.views.has_all(),
        };
        (Arc::clone(&planet.terrain.surface), flags)
    }
}

/// Keeps the `old` art if the billboards are the same.
fn place(planet: &Planet, flags: bool, old: Option<Arc<Placed>>) -> Result<Placed> {
    let billboards = billboards_of(planet, flags)?;
    let art = match old.filter(|old| old.billboards == billboards) {
        Some(old) => Arc::clone(&old.art),
        None => {
            let art = Art::load(&billboards)?;
            let texels = planet.gpu().buffer::<u8>(
                "sheets",
                art.bytes.len().max(4),
                wgpu::BufferUsages::STORAGE,
            );
            planet.gpu().write(&texels, &art.bytes);
            Arc::new((art, texels))
        }
    };
    Ok(Placed { anchors: find_anchors(planet, &billboards)?, billboards, art })
}
