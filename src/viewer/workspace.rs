//! What the window holds: the planet and the sprite editor, as two tabs, or the editor alone.

use super::benchmark::Benchmark;
use super::menus::{self, MenuChoice};
use super::session::Session;
use super::sprite_tab::{self, SpriteTab};
use super::widgets::dropped_files;
use crate::gpu::DeviceError;
use crate::{Error, Gpu, Result};
use egui::{Key, Modifiers, Ui};

pub struct Workspace {
    pub planet: Option<Session>,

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
    pub fn recover(&mut self, gpu: &Gpu, device_error: DeviceError) -> Result<()> {
        self.sprites.move_to(gpu)?;

        let shared = Some(gpu).filter(|gpu| !gpu.is_software());
        self.planet.iter_mut().try_for_each(|session| session.recover(shared, device_error))
    }

    /// If a map is unsaved, or edits cannot be kept, it takes a second request.
    pub fn request_quit(&mut self) {
        let mut is_safe = self.sprites.is_saved();
        if !is_safe {
            self.on_sprite_tab = true;
            self.sprites.status = Err(Error::Invalid(
                "the map has unsaved edits; quit again, and they are offered when it is next opened".to_owned(),
            ));
            self.sprites.autosave();
        }
        if let Some(session) = &mut self.planet {
            let kept = session.document.autosave(session.camera());
            is_safe &= kept.is_ok();
            session.notices.report(kept);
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
            session.poll();
            let failure = match session.renderer.device_error() {
                Some(device_error) if session.renderer.setup.has_own_device => {
                    session.recover(None, device_error).err()
                }
                // The window will bring a new device.
                Some(_) => None,
                None => session.renderer.output.failure.take(),
            };
            self.ending = failure.map(Err).or(self.ending.take());
            if let Some((file, state)) = session.map_to_edit.take() {
                self.sprites.open_map(&file, &state);
                self.on_sprite_tab = true;
            }
            egui::Panel::top("menus").show(ui, |ui| {
                egui::MenuBar::new().ui(ui, |ui| {
                    match menus::show(ui, session, !self.on_sprite_tab) {
                        Some(MenuChoice::Do(command)) => session.execute([command]),
                        Some(MenuChoice::Quit) => wants_quit = true,
                        None => {}
                    }
                    ui.separator();
                    ui.selectable_value(&mut self.on_sprite_tab, false, "Terrain");
                    ui.selectable_value(&mut self.on_sprite_tab, true, "Sprite");
                    if !self.on_sprite_tab {
                        ui.separator();
                        session.execute(super::panel::toolbar(ui, session.editor.tool()));
                    }
                });
            });
        }
        if wants_quit {
            self.request_quit();
        }
        match self.planet.as_mut().filter(|_| !self.on_sprite_tab) {
            Some(session) => {
                session.show(ui);
                let figures =
                    self.benchmark.as_mut().and_then(|benchmark| benchmark.step(ui, session));
                self.ending = self.ending.take().or(figures.map(|figures| Ok(Some(figures))));
            }
            None => {
                if let Some(session) = &mut self.planet {
                    session.viewport.set_thrust(glam::DVec3::ZERO, &session.renderer);
                }
                dropped_files(ui).iter().for_each(|file| self.sprites.open_map(file, ""));
                egui::Panel::left("sprite panel").default_size(330.0).show(ui, |ui| {
                    ui.add_space(4.0);
                    egui::ScrollArea::vertical()
                        .show(ui, |ui| sprite_tab::show_controls(ui, &mut self.sprites));
                });
                self.sprites.show(ui);
            }
        }
    }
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
        // A floating bar would lie over the reset arrows.
        style.spacing.scroll = egui::style::ScrollStyle::solid();
        style.spacing.indent = 14.0;
        style.interaction.tooltip_delay = 0.3;
    });
}
