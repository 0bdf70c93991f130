//! How the picture is shared between the scenes that are being compared.

use super::labels::differences;
use super::render_thread::Pointer;
use crate::names::choice;
use crate::{Scene, Technique};
use egui::emath::RectTransform;
use egui::{Pos2, Rect, pos2, vec2};

choice! {
    pub enum CompareMode: "comparison" {
        #[default]
        Off = "off",
        Wipe = "wipe",
        FourUp = "four-up",
    }
}

/// What lies left of the wipe.
#[derive(Clone, PartialEq)]
pub enum Reference {
    /// The scene that is being edited, under this technique.
    Technique(Technique),
    Pinned(Box<Scene>),
}

#[derive(Clone)]
pub struct PaneLayout {
    pub mode: CompareMode,
    pub reference: Reference,
    /// Where the wipe stands, from 0 to 1 across the picture.
    pub wipe: f32,
}

/// Both as shares of the whole picture.
pub struct Pane {
    /// Where its own picture lies, and the part of that which shows.
    pub frame: Rect,
    pub shown: Rect,
}

pub const WHOLE: Rect = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));

impl Default for PaneLayout {
    fn default() -> Self {
        Self {
            mode: CompareMode::Off,
            reference: Reference::Technique(Technique::Vertical),
            wipe: 0.5,
        }
    }
}

impl PaneLayout {
    /// For a place on screen, where the whole picture fills `area`.
    pub fn pointer_at(&self, area: Rect, at: Pos2) -> Pointer {
        let share = RectTransform::from_to(area, WHOLE) * at;
        let pane = self.panes().iter().position(|pane| pane.shown.contains(share)).unwrap_or(0);
        self.pointer_in(pane, area, at)
    }

    /// The same, against one pane, even from outside it.
    pub fn pointer_in(&self, pane: usize, area: Rect, at: Pos2) -> Pointer {
        let at = RectTransform::from_to(self.frame_of(pane, area), WHOLE) * at;
        Pointer { pane, at: glam::DVec2::new(at.x.into(), at.y.into()) }
    }

    /// Where a pane's own picture lies.
    pub fn frame_of(&self, pane: usize, area: Rect) -> Rect {
        RectTransform::from_to(WHOLE, area)
            .transform_rect(self.panes().get(pane).map_or(WHOLE, |pane| pane.frame))
    }

    /// A wipe does not begin with one technique on both sides.
    pub fn choose(&mut self, mode: CompareMode, live: &Scene) {
        let technique = live.settings.displacement.technique;
        if self.reference == Reference::Technique(technique) {
            let other = if technique == Technique::Vertical {
                Technique::SurfaceAligned
            } else {
                Technique::Vertical
            };
            self.reference = Reference::Technique(other);
        }
        self.mode = mode;
    }

    pub fn across(&self) -> u32 {
        if self.mode == CompareMode::FourUp { 2 } else { 1 }
    }

    /// Each pane's scene, and which of them is `live` itself.
    pub fn scenes(&self, live: &Scene) -> (Vec<Scene>, usize) {
        let under = |&technique: &Technique| {
            let mut scene = live.clone();
            scene.settings.displacement.technique = technique;
            scene
        };
        match (self.mode, &self.reference) {
            (CompareMode::Off, _) => (vec![live.clone()], 0),
            (CompareMode::Wipe, Reference::Technique(technique)) => {
                (vec![live.clone(), under(technique)], 0)
            }
            (CompareMode::Wipe, Reference::Pinned(pinned)) => {
                // One camera cannot stand on two planets.
                let mut pinned = Scene::clone(pinned);
                pinned.settings.planet = live.settings.planet;
                (vec![live.clone(), pinned], 0)
            }
            (CompareMode::FourUp, _) => (
                Technique::ALL.iter().map(under).collect(),
                live.settings.displacement.technique as usize,
            ),
        }
    }

    pub fn technique_of(&self, pane: usize, live: &Scene) -> Technique {
        match (self.mode, &self.reference, pane) {
            (CompareMode::FourUp, ..) => Technique::ALL[pane],
            (_, _, 0) => live.settings.displacement.technique,
            (_, Reference::Technique(technique), _) => *technique,
            (_, Reference::Pinned(pinned), _) => pinned.settings.displacement.technique,
        }
    }

    pub fn panes(&self) -> Vec<Pane> {
        let (left, right) = WHOLE.split_left_right_at_x(self.wipe);
        let quarter =
            |n: u8| Rect::from_min_size(pos2((n % 2).into(), (n / 2).into()) * 0.5, vec2(0.5, 0.5));
        match self.mode {
            CompareMode::Off => vec![Pane { frame: WHOLE, shown: WHOLE }],
            CompareMode::Wipe => [right, left].map(|shown| Pane { frame: WHOLE, shown }).into(),
            CompareMode::FourUp => {
                (0..4).map(quarter).map(|frame| Pane { frame, shown: frame }).collect()
            }
        }
    }

    /// Which picture a pane shows, of those that were last drawn under these techniques. A new layout
    /// takes a while to draw, and until then a pane has none rather than another's.
    pub fn picture_of(&self, pane: usize, live: &Scene, drawn: &[Technique]) -> Option<usize> {
        let alike = drawn.iter().position(|&one| one == self.technique_of(pane, live));
        match (self.mode, &self.reference, pane) {
            _ if drawn.len() == self.panes().len() => Some(pane),
            (CompareMode::Off, ..) => alike.or(Some(0)),
            (CompareMode::Wipe, Reference::Pinned(_), 1) => None,
            _ => alike,
        }
    }

    /// Each names what its pane shows, which may not yet be what was asked for.
    pub fn captions(&self, live: &Scene, drawn: &[Technique]) -> Vec<String> {
        let caption = |pane| match self.picture_of(pane, live, drawn) {
            Some(picture) => drawn[picture].to_string(),
            None => format!("drawing {}…", self.technique_of(pane, live)),
        };
        let mut captions: Vec<_> = (0..self.panes().len()).map(caption).collect();
        match (self.mode, &self.reference) {
            (CompareMode::Off, _) => captions.clear(),
            (CompareMode::Wipe, Reference::Pinned(pinned)) => {
                let some = |title: &str, lines: Vec<String>| {
                    let more = (lines.len() > 3).then(|| format!("\nand {} more", lines.len() - 3));
                    let lines = lines.iter().take(3).map(|line| format!("\n{line}"));
                    title.to_owned() + &lines.chain(more).collect::<String>()
                };
                captions = vec![
                    some("now", differences(live, pinned)),
                    some("pinned", differences(pinned, live)),
                ];
            }
            _ => {}
        }
        captions
    }
}
