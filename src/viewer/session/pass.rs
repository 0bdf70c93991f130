//! One pass of the terrain tab: events in, the panels, their commands, and the view state out.

use super::state::Session;
use crate::viewer::actions::{self, Action};
use crate::viewer::command::{Command, Purpose};
use crate::viewer::dialogs::Dialog;
use crate::viewer::editing::Tool;
use crate::viewer::exporting::Outline;
use crate::viewer::jobs::Outcome;
use crate::viewer::overlay::Overlay;
use crate::viewer::panel::Panel;
use crate::viewer::placing::add_billboard;
use crate::viewer::projector::Projector;
use crate::viewer::render_thread::{Gesture, Notification};
use crate::viewer::status_bar;
use crate::viewer::widgets::dropped_files;
use egui::Ui;

const PANEL_WIDTH: f32 = 320.0;

impl Session {
    /// Takes in all that other threads have sent.
    pub fn poll(&mut self) {
        for notification in self.renderer.poll() {
            match (notification, self.renderer.view()) {
                (Notification::Clicked(Some(point)), Some(view)) if self.tools.placing => {
                    add_billboard(&mut self.document.scene, point.position, view.eye, None)
                }
                (Notification::Clicked(Some(point)), Some(view)) if self.editor.takes_clicks() => {
                    self.notices.report(self.editor.clicked(
                        point,
                        view.eye,
                        &mut self.document.scene,
                    ));
                }
                (Notification::Touched(touch), _) => {
                    self.notices.report(self.editor.touched(touch, &mut self.document.scene))
                }
                (Notification::Lifted, _) => {
                    self.notices.report(self.editor.lifted(&mut self.document.scene));
                    self.notices.report(self.document.commit(self.camera()));
                }
                (Notification::Draped(altitudes_m), _) => self.editor.outlines.take(altitudes_m),
                (Notification::Clicked(point), _) => {
                    self.tools.marker = point.map(|point| point.position)
                }
                (Notification::Recorded(flight), _) => {
                    self.tools.recording = false;
                    let outcome = self.save_flight(&flight);
                    self.notices.report(outcome);
                }
            }
        }
        while let Some(outcome) = self.jobs.next_outcome() {
            match outcome {
                Ok(Outcome::Found(view)) => self.renderer.steer(Gesture::Glide(view)),
                Ok(Outcome::Cut(section)) => self.cross_section.section = Some(*section),
                Ok(Outcome::Outlined { centre, lines }) => {
                    self.export.outline = Some(Outline { centre, lines })
                }
                Err(crate::Error::Cancelled) => self.notices.tell("Cancelled.".to_owned()),
                Ok(Outcome::Wrote(file)) => self.notices.tell(format!("Wrote {}", file.display())),
                Err(error) => self.notices.report(Err(error)),
            }
        }
        if self.renderer.is_finished() {
            self.recoveries = 0;
        }
        let mut changed = self.watcher.changed();
        if changed.extract_if(.., |file| self.document.own_files().contains(file)).count() > 0 {
            self.document.reload().into_iter().for_each(|camera| self.cut_to(camera));
        }
        if !changed.is_empty() {
            self.cross_section.forget();
            self.renderer.flags.changed.extend(changed);
        }
    }

    pub fn show(&mut self, ui: &mut Ui) {
        self.execute(
            dropped_files(ui).into_iter().map(|file| Command::UseFile(Purpose::Add, file)),
        );
        for action in actions::pressed(ui) {
            match (&self.dialogs.open, action) {
                (None, _) => self.execute([Command::Act(action)]),
                (Some(Dialog::Help), Action::Help) => self.dialogs.open = None,
                _ => {}
            }
        }
        let quality = self.display.options.quality;
        egui::Panel::bottom("status")
            .show(ui, |ui| status_bar::show(ui, &self.renderer, &self.jobs, quality));
        let panel = Panel {
            document: &mut self.document,
            display: &mut self.display,
            editor: &mut self.editor,
            is_placing: &mut self.tools.placing,
            shows_cross_section: &mut self.cross_section.is_open,
            renderer: &self.renderer,
        };
        let side = egui::Panel::left("panel").default_size(PANEL_WIDTH).size_range(280.0..=560.0);
        let commands = side.show(ui, |ui| panel.show(ui)).inner;
        self.execute(commands);

        let (marker, has_dialog) = (self.tools.marker, self.dialogs.open.is_some());
        self.viewport.leaves_drags = self.editor.tool() == Some(Tool::Brush);
        let picture =
            self.viewport.take_input(ui, &mut self.display, &self.renderer, marker, has_dialog);
        let area = picture.rect;
        self.editor.take_brush(&picture, &self.display.layout, &self.renderer);
        if self.viewport.has_keys {
            self.editor.take_keys(ui, &self.renderer, &mut self.document.scene);
        }
        let cut = self.cross_section.next_job(marker, self.renderer.frame(), &self.jobs);
        cut.into_iter().for_each(|job| self.start_job(job));
        let technique = self.document.scene.settings.displacement.technique;
        self.cross_section.show(ui, area, technique, marker.is_some());
        let outline = self.export.next_job(marker, self.renderer.frame(), &self.jobs);
        outline.into_iter().for_each(|job| self.start_job(job));
        let export = self.export.show(ui, area, &self.document.scene, &self.jobs);
        let command = self.dialogs.show(ui, technique);
        self.execute(export.into_iter().chain(command));

        let overlay = Overlay {
            scene: &self.document.scene,
            display: &self.display,
            tools: &self.tools,
            section: self.cross_section.section.as_ref(),
            outline: self.export.outline.as_ref(),
            notice: self.notices.latest.as_ref(),
            tool_hint: self.editor.hint(),
            shows_hint: !self.viewport.has_been_used,
        };
        overlay.paint(ui, area, self.renderer.frame());
        if let Some(view) = self.renderer.view() {
            let whole = self.display.layout.frame_of(0, area);
            let projector = Projector { view, whole, painter: &ui.painter_at(whole) };
            self.notices.report(self.editor.show(
                ui,
                &projector,
                &self.renderer,
                &mut self.document.scene,
            ));
        }
        self.publish(ui);
    }

    /// Passes this pass's edits on to the history, the watcher and the render thread.
    fn publish(&mut self, ui: &Ui) {
        // An edit goes on while a slider is held, a field is typed in or a stroke is under way.
        if !ui.input(|input| input.pointer.any_down())
            && !ui.ctx().text_edit_focused()
            && !self.editor.is_stroking()
        {
            let outcome = self.document.commit(self.camera());
            self.notices.report(outcome);
        }
        let scene = &self.document.scene;
        self.watcher.watch(scene.files().into_iter().chain(self.document.own_files()).collect());
        self.renderer.update(self.display.view_state(scene, self.viewport.is_user_active()));
    }
}
