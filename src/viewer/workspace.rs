//! What the window holds: the planet and the sprite editor, as two tabs, or the editor alone.

use super::panel;
use super::session::Session;
use super::sprite_tab::SpriteTab;
use crate::{Error, Result};
use egui::{Key, Modifiers};
use std::time::Duration;

pub struct Workspace {
    pub planet: Option<Session>,
    sprites: SpriteTab,
    on_sprite_tab: bool,
    /// The user has been told of unsaved edits, and has not saved since.
    warned: bool,
    pub quit: bool,
}

impl Workspace {
    pub fn new(planet: Option<Session>, sprites: SpriteTab) -> Self {
        Self { on_sprite_tab: planet.is_none(), planet, sprites, warned: false, quit: false }
    }

    fn shown_planet(&mut self) -> Option<&mut Session> {
        self.planet.as_mut().filter(|_| !self.on_sprite_tab)
    }

    pub fn title(&mut self) -> String {
        self.shown_planet().map(|planet| planet.title()).unwrap_or_else(|| self.sprites.title())
    }

    /// With unsaved edits to a map, it takes a second request.
    pub fn request_quit(&mut self) {
        self.quit = self.sprites.is_saved() || self.warned;
        (self.warned, self.on_sprite_tab) = (true, true);
        if !self.quit {
            self.sprites.status = Err(Error::Invalid(
                "the map has unsaved edits; quit again to lose them".to_owned(),
            ));
        }
    }

    /// `picture` is the planet's, if there is one.
    pub fn show(&mut self, ui: &mut egui::Ui, picture: Option<egui::TextureId>) {
        self.warned &= !self.sprites.is_saved();
        let quits = |input: &mut egui::InputState| {
            [Modifiers::CTRL, Modifiers::COMMAND]
                .map(|held| input.count_and_consume_key(held, Key::Q))
        };
        (0..ui.input_mut(quits).iter().sum()).for_each(|_: usize| self.request_quit());

        egui::Panel::left("panel").default_size(330.0).show(ui, |ui| {
            ui.add_space(4.0);
            if self.planet.is_some() {
                ui.horizontal(|ui| {
                    ui.selectable_value(&mut self.on_sprite_tab, false, "Planet");
                    ui.selectable_value(&mut self.on_sprite_tab, true, "Sprite");
                });
                ui.separator();
            }
            egui::ScrollArea::vertical().show(ui, |ui| match self.shown_planet() {
                Some(planet) => panel::show(ui, planet),
                None => self.sprites.show_controls(ui),
            });
        });
        match self.shown_planet().zip(picture) {
            Some((planet, picture)) => planet.show(ui, picture),
            None => self.sprites.show(ui),
        }
    }

    /// Draws the planet if it is shown, and returns how long until it is due again.
    pub fn draw(&mut self) -> Result<Duration> {
        self.shown_planet().map_or(Ok(Duration::MAX), Session::draw)
    }
}
