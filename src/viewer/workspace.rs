//! What the window holds: the planet and the sprite editor, as two tabs, or the editor alone.

use super::actions::Action;
use super::benchmark::Benchmark;
use super::dialogs::Dialog;
use super::session::Session;
use super::sprite_tab::SpriteTab;
use super::viewport::Viewport;
use super::{actions, cross_section, dialogs, overlay, panel, status_bar};
use crate::gpu::Mishap;
use crate::{Error, Gpu, Result};
use egui::{Key, Modifiers, Ui};

const PANEL_WIDTH: f32 = 320.0;

pub struct Workspace {
    pub planet: Option<Session>,
    viewport: Viewport,
    sprites: SpriteTab,
    on_sprite_tab: bool,
    /// The user has been told of edits that quitting would lose, and has not saved since.
    warned: bool,
    pub benchmark: Option<Benchmark>,
    /// Set once the window should close: with the benchmark's figures, if it ran one.
    pub ending: Option<Result<Option<serde_json::Value>>>,
}

impl Workspace {
    pub fn new(planet: Option<Session>, sprites: SpriteTab) -> Self {
        Self {
            on_sprite_tab: planet.is_none(),
            planet,
            viewport: Viewport::default(),
            sprites,
            warned: false,
            benchmark: None,
            ending: None,
        }
    }

    pub fn title(&self) -> String {
        self.planet
            .as_ref()
            .filter(|_| !self.on_sprite_tab)
            .map_or_else(|| self.sprites.title(), Session::title)
    }

    /// Moves to the window's new device.
    pub fn revive(&mut self, gpu: &Gpu, mishap: Mishap) -> Result<()> {
        self.sprites.move_to(gpu)?;
        self.viewport = Viewport::default();
        let shared = Some(gpu).filter(|gpu| !gpu.is_software());
        self.planet.iter_mut().try_for_each(|session| session.revive(shared, mishap))
    }

    /// If a map is unsaved, or edits cannot be kept, it takes a second request.
    pub fn request_quit(&mut self) {
        let mut is_safe = self.sprites.is_saved();
        if !is_safe {
            self.on_sprite_tab = true;
            self.sprites.status = Err(Error::Invalid(
                "the map has unsaved edits; quit again, and they are offered when it is next opened".to_owned(),
            ));
            self.sprites.keep_safe();
        }
        if let Some(session) = &mut self.planet {
            let kept = session.document.keep_safe(session.camera());
            is_safe &= kept.is_ok();
            session.report(kept);
        }
        if is_safe || std::mem::replace(&mut self.warned, true) {
            self.ending = Some(Ok(None));
        }
    }

    pub fn show(&mut self, ui: &mut Ui) {
        self.warned &= !self.sprites.is_saved()
            || self.planet.as_ref().is_some_and(|session| !session.document.is_saved());
        let quits = |input: &mut egui::InputState| {
            [Modifiers::CTRL, Modifiers::COMMAND]
                .map(|held| input.count_and_consume_key(held, Key::Q))
        };
        (0..ui.input_mut(quits).iter().sum()).for_each(|_: usize| self.request_quit());

        let mut wants_quit = false;
        if let Some(session) = &mut self.planet {
            session.listen();
            let failure = match session.mishap() {
                Some(mishap) if session.opening.is_apart => session.revive(None, mishap).err(),
                // The window will bring a new device.
                Some(_) => None,
                None => session.failure.take(),
            };
            self.ending = failure.map(Err).or(self.ending.take());
            if let Some((file, state)) = session.sprite_to_edit.take() {
                self.sprites.open_map(&file, &state);
                self.on_sprite_tab = true;
            }
            egui::Panel::top("menus").show(ui, |ui| {
                egui::MenuBar::new().ui(ui, |ui| {
                    wants_quit = actions::menus(ui, session, !self.on_sprite_tab);
                    ui.separator();
                    ui.selectable_value(&mut self.on_sprite_tab, false, "Terrain");
                    ui.selectable_value(&mut self.on_sprite_tab, true, "Sprite");
                });
            });
        }
        if wants_quit {
            self.request_quit();
        }
        match self.planet.as_mut().filter(|_| !self.on_sprite_tab) {
            Some(session) => {
                show_planet(ui, session, &mut self.viewport);
                let figures =
                    self.benchmark.as_mut().and_then(|benchmark| benchmark.step(ui, session));
                self.ending = self.ending.take().or(figures.map(|figures| Ok(Some(figures))));
            }
            None => {
                self.planet
                    .iter()
                    .for_each(|session| self.viewport.set_thrust(glam::DVec3::ZERO, session));
                dropped(ui).iter().for_each(|file| self.sprites.open_map(file, ""));
                egui::Panel::left("sprite panel").default_size(330.0).show(ui, |ui| {
                    ui.add_space(4.0);
                    egui::ScrollArea::vertical().show(ui, |ui| self.sprites.show_controls(ui));
                });
                self.sprites.show(ui);
            }
        }
    }
}

fn dropped(ui: &Ui) -> Vec<std::path::PathBuf> {
    ui.input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect())
}

fn show_planet(ui: &mut Ui, session: &mut Session, viewport: &mut Viewport) {
    for file in dropped(ui) {
        let outcome = session.take_file(&file);
        session.report(outcome);
    }
    for action in actions::pressed(ui) {
        match (&session.dialog, action) {
            (None, _) => session.act(action),
            (Some(Dialog::Help), Action::Help) => session.dialog = None,
            _ => {}
        }
    }
    egui::Panel::bottom("status").show(ui, |ui| status_bar::show(ui, session));
    egui::Panel::left("panel")
        .default_size(PANEL_WIDTH)
        .size_range(280.0..=560.0)
        .show(ui, |ui| panel::show(ui, session));
    let area = viewport.take_input(ui, session);
    cross_section::follow(session);
    cross_section::show(ui, session, area);
    dialogs::show(ui, session);

    let (has_input, is_held) =
        ui.input(|input| (!input.events.is_empty(), input.pointer.any_down()));
    session.is_untouched &= session.frame.is_none()
        || !ui.input(|input| {
            input.pointer.any_pressed() || !input.keys_down.is_empty() || input.is_scrolling()
        });
    session.speak(has_input, is_held || ui.ctx().text_edit_focused());
    overlay::paint(ui, area, session);
}

/// Dark, with text that is brighter and larger than egui's own.
pub fn set_style(context: &egui::Context) {
    context.set_theme(egui::Theme::Dark);
    context.all_styles_mut(|style| {
        style.visuals.widgets.noninteractive.fg_stroke.color = egui::Color32::from_gray(190);
        style.visuals.widgets.inactive.fg_stroke.color = egui::Color32::from_gray(215);
        style.visuals.panel_fill = egui::Color32::TRANSPARENT;
        style.visuals.text_cursor.blink = false;
        style.spacing.item_spacing = egui::vec2(6.0, 4.0);
        style.interaction.tooltip_delay = 0.3;
    });
}
