//! The planet tab's state, and its traffic with the stage.

use super::Start;
use super::cross_section::CrossSection;
use super::dialogs::{Dialog, ExportChoices};
use super::document::{Document, Watcher};
use super::errands::{Errands, Outcome};
use super::layout::Layout;
use super::post::Wake;
use super::stage::{Frame, Gesture, News, Opening, Order, Picture, Rider, Spot, Stage, Wish};
use crate::camera::Viewpoint;
use crate::scene::{Camera, Inline};
use crate::{Error, Gpu, RenderOptions, Result};
use glam::DVec3;
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// A fast adapter's frame is waited for, so that it answers this very input.
const FRAME_PATIENCE: Duration = Duration::from_millis(10);
/// Billboards hold still after this long with no input.
const ATTENTION: Duration = Duration::from_secs(6);
const PLOTTED_FRAMES: usize = 240;

pub struct Notice {
    pub text: String,
    pub is_error: bool,
    pub since: Instant,
}

pub struct Session {
    pub document: Document,
    pub stage: Stage,
    /// What it began with, and how often it has begun again since the last finished picture.
    pub opening: Opening,
    pub revivals: u32,
    pub errands: Errands,
    pub wake: Wake,
    watcher: Watcher,

    /// At rest; the size is the whole picture's.
    pub options: RenderOptions,
    /// The picture's pixels to one of the window's, along a side.
    pub resolution: f32,
    pub layout: Layout,
    pub adapt: bool,
    pub frozen: bool,
    pub measure: bool,
    pub keep_animating: bool,
    /// A click puts a billboard down, not the marker.
    pub placing: bool,
    pub recording: bool,
    pub marker: Option<DVec3>,
    pub cross_section: CrossSection,
    pub cliffs_seen: usize,
    pub dialog: Option<Dialog>,
    pub native_dialogs: bool,
    pub export: ExportChoices,
    /// The last number in the name of a screenshot or a flight.
    pub files_numbered: u32,
    /// An RSI and its state, on their way to the sprite tab.
    pub sprite_to_edit: Option<(std::path::PathBuf, String)>,
    /// The user has done nothing yet, and is shown how to begin.
    pub is_untouched: bool,

    /// The last that was sent, and what must go with the next.
    wish: Option<Wish>,
    rider: Rider,
    wishes_sent: u64,
    /// The number of the last wish that changes the picture.
    awaited: u64,
    last_input: Instant,
    owes_next: bool,
    pub frame: Option<Frame>,
    pub is_sharpened: bool,
    /// Those that the window has not yet taken.
    pub pictures: Vec<Picture>,
    pub frames_ms: VecDeque<f64>,
    pub frame_count: u64,
    pub hovered: Option<Spot>,
    /// Why the scene on screen is not the one in the panel.
    pub fault: Option<String>,
    pub notice: Option<Notice>,
    pub failure: Option<Error>,
}

impl Session {
    /// With no `gpu`, it draws on devices of its own.
    pub fn new(gpu: Option<&Gpu>, start: Start, wake: &Wake) -> Result<Self> {
        let (mut document, _) = Document::open(&start.source, start.recovery_folder)?;
        document.begin_with(start.scene);
        let opening = Opening::new(gpu, document.scene.clone(), start.viewpoint, start.fov_deg)?;
        Ok(Self {
            document,
            stage: Stage::start(opening.clone(), wake),
            errands: Errands::new(Arc::clone(&opening.studio), wake),
            opening,
            revivals: 0,
            resolution: 1.0,
            wake: Arc::clone(wake),
            watcher: Watcher::start(wake),
            options: RenderOptions {
                temporal: true,
                when_full: crate::render::WhenFull::Coarsen,
                ..start.options
            },
            layout: Layout::default(),
            adapt: true,
            frozen: false,
            measure: false,
            keep_animating: false,
            placing: false,
            recording: false,
            marker: None,
            cross_section: CrossSection::default(),
            cliffs_seen: 0,
            dialog: None,
            native_dialogs: start.native_dialogs,
            export: ExportChoices::default(),
            files_numbered: 0,
            sprite_to_edit: None,
            is_untouched: true,
            wish: None,
            rider: Rider::default(),
            wishes_sent: 0,
            awaited: 0,
            last_input: Instant::now(),
            owes_next: false,
            frame: None,
            is_sharpened: false,
            pictures: Vec::new(),
            frames_ms: VecDeque::new(),
            frame_count: 0,
            hovered: None,
            fault: None,
            notice: None,
            failure: None,
        })
    }

    /// Whether the picture is the wish, at full quality.
    pub fn is_finished(&self) -> bool {
        let is_done = |frame: &Frame| {
            frame.wish >= self.awaited
                && frame.stats.settled
                && (self.is_sharpened || !frame.is_draft)
        };
        self.frame.as_ref().is_some_and(is_done)
    }

    /// Drops all that came from the stage or was told to it, for a new one.
    pub fn forget_stage(&mut self) {
        (self.wish, self.wishes_sent, self.awaited, self.owes_next) = (None, 0, 0, false);
        (self.frame, self.pictures, self.failure, self.fault) = (None, Vec::new(), None, None);
        (self.recording, self.frozen) = (false, false);
    }

    pub fn title(&self) -> String {
        let (scene, unsaved) =
            (&self.document.scene, if self.document.is_saved() { "" } else { "*" });
        let altitude_m = self
            .frame
            .as_ref()
            .map_or(0.0, |frame| frame.view.eye.length() - frame.blueprint.scene.radius_m());
        let refining = if self.is_finished() { "" } else { ", refining" };
        let (name, technique, layer) =
            (self.document.name(), scene.settings.displacement.technique, self.options.layer);
        format!("Overhang: {name}{unsaved}, {technique}, {layer}, {altitude_m:.0} m{refining}")
    }

    /// What a saved scene needs to show what is on screen.
    pub fn camera(&self) -> Camera {
        let pose =
            self.frame.as_ref().map(|frame| frame.view.pose(frame.blueprint.scene.radius_m()));
        Camera { pose: Inline(pose.unwrap_or_default()), layer: self.options.layer }
    }

    /// Jumps to a scene's camera, once the stage has that scene.
    pub fn cut_to(&mut self, camera: Camera) {
        self.options.layer = camera.layer;
        self.rider.cut = Some(Viewpoint::of_camera(&camera));
    }

    /// Flies there, once it has been found.
    pub fn go(&mut self, viewpoint: Viewpoint) {
        self.start_errand("finding the view", move |planet| {
            planet.view_from(viewpoint).map(Outcome::Found)
        });
    }

    /// On the planet as it is on screen.
    pub fn start_errand(
        &mut self,
        doing: &'static str,
        work: impl FnOnce(&mut crate::Planet) -> Result<Outcome> + Send + 'static,
    ) {
        if let Some(frame) = &self.frame {
            self.errands.start(doing, (*frame.blueprint).clone(), work);
        }
    }

    pub fn tell(&mut self, text: impl ToString) {
        self.notice =
            Some(Notice { text: text.to_string(), is_error: false, since: Instant::now() });
    }

    pub fn report(&mut self, outcome: Result<()>) {
        if let Err(error) = outcome {
            self.notice =
                Some(Notice { text: error.to_string(), is_error: true, since: Instant::now() });
        }
    }

    /// Takes in all that other threads have sent.
    pub fn listen(&mut self) {
        while let Some(news) =
            self.stage.next_news(Duration::ZERO).filter(|_| self.failure.is_none())
        {
            self.take_news(news);
        }
        while let Some(outcome) = self.errands.next_outcome() {
            match outcome {
                Ok(Outcome::Found(view)) => self.stage.steer(Gesture::Glide(view)),
                Ok(Outcome::Cut(section)) => self.cross_section.section = Some(*section),
                Ok(Outcome::Wrote(text)) => self.tell(text),
                Err(error) => self.report(Err(error)),
            }
        }
        self.revivals *= u32::from(!self.is_finished());
        let mut changed = self.watcher.changed();
        if changed.extract_if(.., |file| self.document.file() == Some(file)).count() > 0 {
            self.document.reload().into_iter().for_each(|camera| self.cut_to(camera));
        }
        if !changed.is_empty() {
            self.cross_section.forget();
            self.rider.changed.extend(changed);
        }
    }

    /// Tells the stage what this pass of the panel has changed. An edit `goes_on` while a slider is
    /// held or a field is typed in.
    pub fn speak(&mut self, has_input: bool, goes_on: bool) {
        if has_input {
            self.last_input = Instant::now();
        }
        if !goes_on {
            let outcome = self.document.commit(self.camera());
            self.report(outcome);
        }
        let ((scenes, live), across) =
            (self.layout.scenes(&self.document.scene), self.layout.across());
        let wish = Wish {
            scenes,
            live,
            options: RenderOptions {
                size: self.options.size.map(|side| side.div_ceil(across)),
                ..self.options
            },
            across,
            adapt: self.adapt,
            frozen: self.frozen,
            measure: self.measure,
            animate: self.keep_animating || self.last_input.elapsed() < ATTENTION,
        };
        if self.wish.as_ref() != Some(&wish) || self.rider != Rider::default() {
            if self.wish.as_ref().is_none_or(|old| old.shows_other_than(&wish))
                || self.rider != Rider::default()
            {
                self.awaited = self.wishes_sent + 1;
                self.watcher.watch(
                    self.document
                        .scene
                        .files()
                        .into_iter()
                        .chain(self.document.file().map(Into::into))
                        .collect(),
                );
            }
            self.stage.order(Order::Wish(Box::new(wish.clone()), std::mem::take(&mut self.rider)));
            (self.wish, self.wishes_sent) = (Some(wish), self.wishes_sent + 1);
        }

        let is_busy = std::mem::take(&mut self.owes_next);
        if is_busy {
            self.stage.order(Order::Next);
        }
        let is_fast = |frame: &Frame| frame.frame_ms < 2e3 * FRAME_PATIENCE.as_secs_f64();
        let deadline = Instant::now() + FRAME_PATIENCE;
        while is_busy
            && !self.owes_next
            && self.failure.is_none()
            && self.frame.as_ref().is_some_and(is_fast)
        {
            let Some(news) =
                self.stage.next_news(deadline.saturating_duration_since(Instant::now()))
            else {
                break;
            };
            self.take_news(news);
        }
    }

    fn take_news(&mut self, news: News) {
        match news {
            News::Frame(frame, pictures) => {
                self.frames_ms.push_back(frame.frame_ms);
                self.frames_ms.drain(..self.frames_ms.len().saturating_sub(PLOTTED_FRAMES));
                (self.frame, self.frame_count) = (Some(*frame), self.frame_count + 1);
                (self.pictures, self.is_sharpened, self.owes_next) = (pictures, false, true);
            }
            News::Sharp(subject, is_final, pictures) => {
                if self.frame.as_ref().is_some_and(|frame| frame.subject == subject) {
                    (self.pictures, self.is_sharpened) = (pictures, is_final);
                }
            }
            News::Animated(pictures) => (self.pictures, self.owes_next) = (pictures, true),
            News::Hovered(spot) => self.hovered = spot,
            News::Clicked(Some(spot)) if self.placing => self.place_billboard(spot.position, None),
            News::Clicked(spot) => self.marker = spot.map(|spot| spot.position),
            News::Fault(fault) => self.fault = fault,
            News::Recorded(flight) => {
                self.recording = false;
                let outcome = self.save_flight(&flight);
                self.report(outcome);
            }
            News::Failed(error) => self.failure = Some(error),
        }
    }
}
