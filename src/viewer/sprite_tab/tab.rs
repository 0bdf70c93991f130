//! The sprite tab's state, its keys and its pictures.

use super::canvas::Canvases;
use super::unsaved::Unsaved;
use crate::sprite::document::Document;
use crate::sprite::edit::{Edit, Selection};
use crate::sprite::{Displacer, Effect};
use crate::viewer::mailbox::Wake;
use crate::viewer::watcher::Watcher;
use crate::{Gpu, Result};
use egui::{Key, Modifiers, Ui};
use std::path::PathBuf;
use std::time::Duration;

const ANIMATION_INTERVAL: Duration = Duration::from_millis(50);

pub const NUDGES: [(&str, Key, [i32; 2]); 4] = [
    ("left", Key::ArrowLeft, [-1, 0]),
    ("right", Key::ArrowRight, [1, 0]),
    ("up", Key::ArrowUp, [0, -1]),
    ("down", Key::ArrowDown, [0, 1]),
];

pub struct SpriteTab {
    pub(super) document: Document,
    pub(super) unsaved: Unsaved,
    watcher: Watcher,
    displacer: Displacer,
    canvases: Canvases,
    pub(super) facing: usize,
    pub(super) all_facings: bool,
    rect: Option<[u32; 4]>,
    pub(super) map_size: u32,
    pub(super) mark: bool,
    pub(super) arrows: bool,
    /// The three path fields, and the one for "save as".
    pub(super) paths: [String; 4],
    /// What came of the last action.
    pub status: Result<String>,
}

impl SpriteTab {
    pub fn new(
        gpu: &Gpu,
        document: Document,
        autosave_folder: Option<PathBuf>,
        wake: &Wake,
    ) -> Result<Self> {
        let path = |file: usize| {
            document.files.get(file)?.as_ref().map(|file| file.name().0.display().to_string())
        };
        Ok(Self {
            paths: [0, 1, 2, 3].map(|file| path(file).unwrap_or_default()),
            unsaved: Unsaved::new(autosave_folder, &document),
            document,
            watcher: Watcher::start(wake)?,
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
    pub fn autosave(&mut self) {
        if let Err(error) = self.unsaved.follow(&self.document) {
            self.status = Err(error);
        }
    }

    pub fn show(&mut self, ui: &mut Ui) {
        self.watcher.watch(self.document.paths());
        let had_edits = !self.document.is_saved();
        let has_changes = !self.watcher.changed().is_empty();
        match if has_changes { self.document.refresh() } else { Ok(false) } {
            Ok(false) => {}
            Ok(true) if had_edits && self.document.is_saved() => {
                self.status = Ok("reloaded from disk; undo brings back your edits".to_owned())
            }
            outcome => self.status = outcome.map(|_| "reloaded from disk".to_owned()),
        }
        if !ui.egui_wants_keyboard_input() {
            self.take_keys(ui);
        }
        self.autosave();
        let [width, height] = self.document.map.frame_size();
        self.rect = self.rect.filter(|[x, y, w, h]| x + w <= width && y + h <= height);
        self.facing = self.facing.min(self.facings() - 1);

        let moment = (self.facing, ui.input(|input| input.time));
        let effect = Effect::of_size(self.map_size);
        if let Err(error) =
            self.canvases.update(ui.ctx(), &self.displacer, &self.document, effect, moment)
        {
            self.status = Err(error);
        }
        egui::CentralPanel::default()
            .show(ui, |ui| self.canvases.show(ui, &mut self.rect, self.arrows));

        let sheets = [1, 2].into_iter().filter_map(|file| self.document.sheet(file));
        let animated = sheets.chain([&self.document.map]).any(|sheet| sheet.is_animated());
        if animated {
            ui.request_repaint_after(ANIMATION_INTERVAL);
        }
    }

    pub(super) fn facings(&self) -> usize {
        self.document
            .map
            .direction_count()
            .max(self.document.sheet(1).map_or(1, |garment| garment.direction_count()))
    }

    fn take_keys(&mut self, ui: &Ui) {
        let pressed =
            |modifiers, key| ui.input_mut(|input| input.count_and_consume_key(modifiers, key));
        for (key, by) in NUDGES.map(|(_, key, by)| (key, by)) {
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

    pub(super) fn edit(&mut self, change: Edit) {
        let facing =
            (!self.all_facings).then(|| self.document.map.cell_at(self.facing, 0.0).direction);
        let outcome = self.document.edit(Selection { facing, rect: self.rect }, change, self.mark);
        self.status = outcome.map(|()| String::new());
    }

    pub(super) fn save(&mut self) {
        let outcome = self.document.save();
        self.end_save(outcome);
    }

    pub(super) fn end_save(&mut self, outcome: Result<()>) {
        self.status = outcome
            .and_then(|()| self.unsaved.set_aside(&self.document))
            .map(|()| "saved".to_owned());
    }
}
