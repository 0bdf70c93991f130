//! Choosing a file: in the system's dialog, or by its name where the system has none.

use crate::viewer::command::{Command, Purpose};
use crate::viewer::document::Document;
use crate::viewer::mailbox::{Mailbox, Wake};
use crate::viewer::widgets::dialog_buttons;
use egui::Ui;
use egui::text::{CCursor, CCursorRange};
use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::sync::mpsc::Receiver;

pub struct FilePicker {
    purpose: Purpose,
    title: &'static str,
    /// The usual one first, and none for any file.
    extensions: &'static [&'static str],
    folder: PathBuf,
    /// The scene's own file, which saving may replace unasked.
    own_file: Option<PathBuf>,
    name: String,
    is_new: bool,
    system_choice: Option<Receiver<Option<PathBuf>>>,
    /// Whether anything has taken the focus from the window, as the system's dialog would.
    has_lost_focus: bool,
    /// Why the last file could not be used.
    pub refusal: Option<String>,
}

impl FilePicker {
    pub fn new(purpose: Purpose, document: &Document) -> Self {
        let scene_name = Path::new(&document.name()).with_extension("toml").display().to_string();
        let (title, extensions, name): (_, &[_], _) = match purpose {
            Purpose::Open => ("Open a scene", &["toml"], String::new()),
            Purpose::Add | Purpose::Setting(_) => ("Choose a file", &[], String::new()),
            Purpose::Save => ("Save the scene", &["toml"], scene_name),
            Purpose::Export(extensions) => ("Export a mesh", extensions, "terrain.glb".to_owned()),
            Purpose::ExportFolder(name) => ("Export to a folder", &[], name.to_owned()),
        };
        Self {
            purpose,
            title,
            extensions,
            name,
            folder: document.folder(),
            own_file: document.file().map(Into::into),
            is_new: true,
            system_choice: None,
            has_lost_focus: false,
            refusal: None,
        }
    }

    pub fn open_system_dialog(&mut self, wake: &Wake) {
        let mut dialog =
            rfd::AsyncFileDialog::new().set_title(self.title).set_directory(&self.folder);
        if !self.extensions.is_empty() {
            dialog = dialog.add_filter(self.extensions.join(", "), self.extensions);
        }
        // Begun on this thread, as macOS needs, and waited for on another.
        let choice: Pin<Box<dyn Future<Output = _> + Send>> = match self.writes() {
            _ if matches!(self.purpose, Purpose::ExportFolder(_)) => Box::pin(dialog.pick_folder()),
            true => Box::pin(dialog.set_file_name(&self.name).save_file()),
            false => Box::pin(dialog.pick_file()),
        };
        let (mailbox, answer) = Mailbox::new(wake);
        std::thread::spawn(move || {
            mailbox.send(pollster::block_on(choice).map(|file| file.path().to_owned()))
        });
        self.system_choice = Some(answer);
    }

    pub fn show(&mut self, ui: &mut Ui) -> Option<Command> {
        self.has_lost_focus |= !ui.input(|input| input.focused);
        let mut is_chosen = false;
        match self.system_choice.as_ref().and_then(|answer| answer.try_recv().ok()) {
            // The system has asked before replacing that very file, but not one whose name we complete.
            Some(Some(file)) => {
                self.name = file.display().to_string();
                if self.file() == file {
                    return Some(Command::UseFile(self.purpose.clone(), file));
                }
                is_chosen = true;
            }
            // Only Linux may have no dialog, and its absence looks like Cancel.
            Some(None) if self.has_lost_focus || !cfg!(target_os = "linux") => ui.close(),
            _ => {}
        }
        ui.heading(self.title);
        ui.add(egui::Label::new(format!("In {}", self.folder.display())).truncate());
        is_chosen |= self.name_field(ui);
        if let Some(refusal) = &self.refusal {
            ui.colored_label(ui.visuals().error_fg_color, refusal);
        }
        let file = self.file();
        let is_folder = matches!(self.purpose, Purpose::ExportFolder(_));
        let replaces =
            self.writes() && !is_folder && file.is_file() && self.own_file.as_ref() != Some(&file);
        let verb = match (replaces, self.writes()) {
            (true, _) => "Replace that file",
            (false, true) => "Save",
            (false, false) => "Open",
        };
        let has_name = !self.name.trim().is_empty();
        // Replacing a file takes the button.
        let is_accepted = dialog_buttons(ui, verb, has_name) || is_chosen && has_name && !replaces;
        is_accepted.then(|| Command::UseFile(self.purpose.clone(), file))
    }

    /// Returns whether Enter was pressed in it.
    fn name_field(&mut self, ui: &mut Ui) -> bool {
        let label = ui.label("Name, or a whole path");
        let mut field =
            egui::TextEdit::singleline(&mut self.name).desired_width(f32::INFINITY).show(ui);
        let response = field.response.response.labelled_by(label.id);
        if self.is_new {
            response.request_focus();
            let stem = self.name.split('.').next().unwrap_or_default().chars().count();
            field
                .state
                .cursor
                .set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(stem))));
            field.state.store(ui.ctx(), response.id);
            // A modal's first pass only measures it.
            self.is_new = ui.is_sizing_pass();
        }
        response.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter))
    }

    fn writes(&self) -> bool {
        matches!(self.purpose, Purpose::Save | Purpose::Export(_) | Purpose::ExportFolder(_))
    }

    /// A name that was typed with no extension gets the usual one.
    fn file(&self) -> PathBuf {
        let file = self.folder.join(self.name.trim().trim_matches('"'));
        match self.extensions.first() {
            Some(usual) if file.extension().is_none() && !file.exists() => {
                file.with_extension(usual)
            }
            _ => file,
        }
    }
}
