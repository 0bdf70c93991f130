//! Choosing a file: in the system's dialog, or in one of our own where the system has none.

use super::{Dialog, buttons};
use crate::formats::has_extension;
use crate::viewer::post::Post;
use crate::viewer::session::Session;
use egui::Ui;
use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

/// Nobody cancels a dialog this fast, so none was shown.
const NEVER_SHOWN: Duration = Duration::from_millis(400);

#[derive(Clone, PartialEq)]
pub enum Purpose {
    Open,
    Add,
    Save,
    Export,
    /// For this key.
    Setting(String),
}

impl Purpose {
    /// The dialog's title, the extensions that it shows if not all, and the name that it suggests.
    fn wants(&self, session: &Session) -> (&'static str, &'static [&'static str], Option<String>) {
        let name = Path::new(&session.document.name()).with_extension("toml").display().to_string();
        match self {
            Self::Open => ("Open a scene", &["toml"], None),
            Self::Add | Self::Setting(_) => ("Choose a file", &[], None),
            Self::Save => ("Save the scene", &["toml"], Some(name)),
            Self::Export => {
                ("Export a mesh", &["glb", "ply", "obj"], Some("terrain.glb".to_owned()))
            }
        }
    }
}

impl Session {
    pub fn pick(&mut self, purpose: Purpose) {
        self.dialog = Some(match self.native_dialogs {
            true => Dialog::System(SystemPicker::open(purpose, self)),
            false => Dialog::Browser(Browser::open(purpose, self)),
        });
    }
}

/// A name that was typed with no extension gets the usual one.
fn completed(file: PathBuf, extensions: &[&str]) -> PathBuf {
    match extensions.first() {
        Some(usual) if file.extension().is_none() && !file.exists() => file.with_extension(usual),
        _ => file,
    }
}

pub struct SystemPicker {
    purpose: Purpose,
    /// The file, and how long choosing it took.
    answer: Receiver<(Option<PathBuf>, Duration)>,
    /// Whether anything has taken the focus from the window, as a dialog would.
    has_lost_focus: bool,
}

impl SystemPicker {
    fn open(purpose: Purpose, session: &Session) -> Self {
        let (title, extensions, name) = purpose.wants(session);
        let mut dialog =
            rfd::AsyncFileDialog::new().set_title(title).set_directory(session.document.folder());
        if !extensions.is_empty() {
            dialog = dialog.add_filter(extensions.join(", "), extensions);
        }
        // Begun on this thread, as macOS needs, and waited for on another.
        let choice: Pin<Box<dyn Future<Output = _> + Send>> = match name {
            Some(name) => Box::pin(dialog.set_file_name(name).save_file()),
            None => Box::pin(dialog.pick_file()),
        };
        let ((post, answer), opened) = (Post::new(&session.wake), Instant::now());
        std::thread::spawn(move || {
            let file = pollster::block_on(choice)
                .map(|file| completed(file.path().to_owned(), extensions));
            post.send((file, opened.elapsed()));
        });
        Self { purpose, answer, has_lost_focus: false }
    }

    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        self.has_lost_focus |= !ui.input(|input| input.focused);
        // Only Linux may have no dialog, and a busy machine can take long to find that out.
        let may_have_shown = self.has_lost_focus || !cfg!(target_os = "linux");
        ui.label("Choose in the system's dialog.");
        let is_missing = ui.button("Use the built-in one instead").clicked();
        match self.answer.try_recv() {
            Ok((Some(file), _)) => {
                let outcome = session.use_file(&self.purpose, &file);
                session.report(outcome);
            }
            Ok((None, took)) if took > NEVER_SHOWN && may_have_shown => {}
            Err(_) if !is_missing => return,
            _ => {
                session.native_dialogs = false;
                session.pick(self.purpose.clone());
            }
        }
        ui.close();
    }
}

pub struct Browser {
    purpose: Purpose,
    folder: PathBuf,
    /// Folders first: whether each is a file, and its name.
    listing: Option<Vec<(bool, String)>>,
    name: String,
    is_new: bool,
    refusal: Option<String>,
}

impl Browser {
    fn open(purpose: Purpose, session: &Session) -> Self {
        let name = purpose.wants(session).2.unwrap_or_default();
        Self {
            purpose,
            folder: session.document.folder(),
            listing: None,
            name,
            is_new: true,
            refusal: None,
        }
    }

    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        let (title, extensions, suggested) = self.purpose.wants(session);
        ui.heading(title);
        ui.horizontal(|ui| {
            if ui.button("Up").clicked() && self.folder.pop() {
                self.listing = None;
            }
            ui.add(egui::Label::new(self.folder.display().to_string()).truncate());
        });
        let chosen = self.list(ui, extensions);
        let label = ui.label("Name, or a whole path");
        let mut field =
            egui::TextEdit::singleline(&mut self.name).desired_width(f32::INFINITY).show(ui);
        let response = field.response.response.labelled_by(label.id);
        if self.is_new {
            response.request_focus();
            let stem = self.name.split('.').next().unwrap_or_default().chars().count();
            field.state.cursor.set_char_range(Some(egui::text::CCursorRange::two(
                egui::text::CCursor::new(0),
                egui::text::CCursor::new(stem),
            )));
            field.state.store(ui.ctx(), response.id);
            // A modal's first pass only measures it.
            self.is_new = ui.is_sizing_pass();
        }
        self.refusal
            .iter()
            .for_each(|refusal| _ = ui.colored_label(ui.visuals().error_fg_color, refusal));

        let file = completed(self.folder.join(self.name.trim().trim_matches('"')), extensions);
        let replaces =
            suggested.is_some() && file.is_file() && session.document.file() != Some(&file);
        let verb = if replaces {
            "Replace that file"
        } else if suggested.is_some() {
            "Save"
        } else {
            "Open"
        };
        // Replacing a file takes the button.
        let entered = !replaces
            && (chosen
                || response.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter)));
        if !(buttons(ui, verb, !self.name.trim().is_empty()) || entered) {
            return;
        }
        let outcome = match file.is_dir() && !has_extension(&file, "rsi") {
            true => Err((file, String::new(), None)),
            false => session
                .use_file(&self.purpose, &file)
                .map_err(|error| (self.folder.clone(), self.name.clone(), Some(error.to_string()))),
        };
        if let Err((folder, name, refusal)) = outcome {
            session.dialog = Some(Dialog::Browser(Self {
                folder,
                name,
                refusal,
                ..Self::open(self.purpose.clone(), session)
            }));
        }
        ui.close();
    }

    /// Returns whether a file was double-clicked.
    fn list(&mut self, ui: &mut Ui, extensions: &[&str]) -> bool {
        let listing = self.listing.get_or_insert_with(|| {
            let paths =
                self.folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
            let fits = |path: &PathBuf| {
                path.is_dir()
                    || extensions.is_empty()
                    || extensions.iter().any(|one| has_extension(path, one))
            };
            let entry = |path: PathBuf| {
                (
                    !path.is_dir() || has_extension(&path, "rsi"),
                    path.file_name().unwrap_or_default().display().to_string(),
                )
            };
            let mut all: Vec<_> =
                paths.filter(fits).map(entry).filter(|(_, name)| !name.starts_with('.')).collect();
            all.sort_by_key(|(is_file, name)| (*is_file, name.to_lowercase()));
            all
        });
        let (mut entered, mut chosen) = (None, false);
        egui::Frame::group(ui.style()).show(ui, |ui| {
            let area = egui::ScrollArea::vertical()
                .auto_shrink(false)
                .min_scrolled_height(240.0)
                .max_height(240.0);
            area.show_rows(ui, ui.spacing().interact_size.y, listing.len(), |ui, rows| {
                for (is_file, name) in &listing[rows] {
                    let row = ui.selectable_label(
                        *name == self.name,
                        format!("{name}{}", if *is_file { "" } else { "/" }),
                    );
                    match (row.clicked(), is_file) {
                        (true, true) => (self.name, chosen) = (name.clone(), row.double_clicked()),
                        (true, false) => entered = Some(self.folder.join(name)),
                        (false, _) => {}
                    }
                }
            });
        });
        if let Some(folder) = entered {
            (self.folder, self.listing) = (folder, None);
        }
        chosen
    }
}
