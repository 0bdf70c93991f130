//! The sprite tab: a map editor, with the garment, the map and the result side by side.

mod canvas;
mod controls;
mod unsaved;

use crate::sprite::document::{Choice, Document};
use crate::sprite::edit::{Edit, Selection};
use crate::sprite::{Displacer, Effect};
use crate::{Gpu, Result};
use canvas::Canvases;
use egui::{Key, Modifiers, Ui};
use std::path::PathBuf;
use std::time::Duration;
use unsaved::Unsaved;

/// How often the files are looked at for changes, and an animation moves on.
const WATCH_INTERVAL: Duration = Duration::from_millis(400);
const ANIMATION_INTERVAL: Duration = Duration::from_millis(50);

pub struct SpriteTab {
    document: Document,
    unsaved: Unsaved,
    displacer: Displacer,
    canvases: Canvases,
    facing: usize,
    all_facings: bool,
    rect: Option<[u32; 4]>,
    map_size: u32,
    mark: bool,
    arrows: bool,
    /// The three path fields, and the one for "save as".
    paths: [String; 4],
    /// What came of the last action.
    pub status: Result<String>,
}

impl SpriteTab {
    pub fn new(gpu: &Gpu, document: Document, recovery_folder: Option<PathBuf>) -> Result<Self> {
        let path = |file: usize| {
            document.files.get(file)?.as_ref().map(|file| file.name().0.display().to_string())
        };
        Ok(Self {
            paths: [0, 1, 2, 3].map(|file| path(file).unwrap_or_default()),
            unsaved: Unsaved::new(recovery_folder, &document),
            document,
            displacer: Displacer::new(gpu)?,
            canvases: Canvases::default(),
            facing: 0,
            all_facings: false,
            rect: None,
            map_size: 127,
            mark: false,
            arrows: true,
            status: Ok(String::new()),
        })
    }

    pub fn with_example(gpu: &Gpu, recovery_folder: Option<PathBuf>) -> Result<Self> {
        Self::new(gpu, Document::open([Choice::default(); 3])?, recovery_folder)
    }

    /// For a window with a new device, which has lost the pictures too.
    pub fn move_to(&mut self, gpu: &Gpu) -> Result<()> {
        (self.displacer, self.canvases) = (Displacer::new(gpu)?, Canvases::default());
        Ok(())
    }

    pub fn open_map(&mut self, path: &std::path::Path, state: &str) {
        self.paths[0] = path.display().to_string();
        self.status =
            self.document.replace(0, path, crate::scene::state_name(state)).map(|()| String::new());
    }

    pub fn is_saved(&self) -> bool {
        self.document.is_saved()
    }

    pub fn title(&self) -> String {
        let file = self.document.map_file().display();
        format!("Overhang: {file}{}", if self.is_saved() { "" } else { ", unsaved" })
    }

    /// Writes unsaved edits where the next run will find them.
    pub fn keep_safe(&mut self) {
        if let Err(error) = self.unsaved.follow(&self.document) {
            self.status = Err(error);
        }
    }

    pub fn show_controls(&mut self, ui: &mut Ui) {
        controls::show(ui, self);
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let had_edits = !self.document.is_saved();
        match self.document.refresh() {
            Ok(false) => {}
            Ok(true) if had_edits && self.document.is_saved() => {
                self.status = Ok("reloaded from disk; undo brings back your edits".to_owned())
            }
            outcome => self.status = outcome.map(|_| "reloaded from disk".to_owned()),
        }
        if !ui.egui_wants_keyboard_input() {
            self.take_keys(ui);
        }
        self.keep_safe();
        let [width, height] = self.document.map.frame_size();
        self.rect = self.rect.filter(|[x, y, w, h]| x + w <= width && y + h <= height);
        self.facing = self.facing.min(self.facings() - 1);

        let moment = (self.facing, ui.input(|input| input.time));
        let effect = Effect::of_size(self.map_size);
        if let Err(error) =
            self.canvases.update(ui.ctx(), &mut self.displacer, &self.document, effect, moment)
        {
            self.status = Err(error);
        }
        egui::CentralPanel::default()
            .show(ui, |ui| self.canvases.show(ui, &mut self.rect, self.arrows));

        let sheets = [1, 2].into_iter().filter_map(|file| self.document.sheet(file));
        let animated = sheets.chain([&self.document.map]).any(|sheet| sheet.is_animated());
        ui.request_repaint_after(if animated { ANIMATION_INTERVAL } else { WATCH_INTERVAL });
    }

    fn facings(&self) -> usize {
        self.document
            .map
            .direction_count()
            .max(self.document.sheet(1).map_or(1, |garment| garment.direction_count()))
    }

    fn take_keys(&mut self, ui: &Ui) {
        let pressed =
            |modifiers, key| ui.input_mut(|input| input.count_and_consume_key(modifiers, key));
        for (key, by) in controls::NUDGES.map(|(_, key, by)| (key, by)) {
            (0..pressed(Modifiers::NONE, key)).for_each(|_| self.edit(Edit::Nudge(by)));
        }
        let redos = pressed(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z)
            + pressed(Modifiers::COMMAND, Key::Y);
        (0..redos).for_each(|_| self.document.redo());
        (0..pressed(Modifiers::COMMAND, Key::Z)).for_each(|_| self.document.undo());
        if pressed(Modifiers::COMMAND, Key::S) > 0 {
            self.save();
        }
        if pressed(Modifiers::NONE, Key::Escape) > 0 {
            self.rect = None;
        }
    }

    fn edit(&mut self, change: Edit) {
        let facing =
            (!self.all_facings).then(|| self.document.map.cell_at(self.facing, 0.0).direction);
        let outcome = self.document.edit(Selection { facing, rect: self.rect }, change, self.mark);
        self.status = outcome.map(|()| String::new());
    }

    fn save(&mut self) {
        self.status = self.document.save().map(|()| "saved".to_owned());
    }
}
