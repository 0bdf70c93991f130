//! Carrying out commands.

use super::state::Session;
use crate::Result;
use crate::camera::Viewpoint;
use crate::viewer::actions::Action;
use crate::viewer::command::{Command, Purpose};
use crate::viewer::dialogs::{Dialog, FilePicker};
use crate::viewer::jobs::{Job, Outcome};
use crate::viewer::layout::CompareMode;
use crate::viewer::render_thread::{Gesture, RenderCommand};
use crate::viewer::{placing, screenshot};

impl Session {
    pub fn can(&self, action: Action) -> bool {
        match action {
            Action::Undo | Action::Redo => self.step_of(action).is_some(),
            Action::Help | Action::Use(_) | Action::Open => true,
            _ => self.renderer.frame().is_some(),
        }
    }

    /// The name of the edit that an action would undo or redo.
    pub fn step_of(&self, action: Action) -> Option<String> {
        let is_history = matches!(action, Action::Undo | Action::Redo);
        is_history.then(|| self.document.next_step(action == Action::Undo)).flatten()
    }

    /// A failure is shown to the user.
    pub fn execute(&mut self, commands: impl IntoIterator<Item = Command>) {
        for command in commands {
            let outcome = self.carry_out(command);
            self.notices.report(outcome);
        }
    }

    fn carry_out(&mut self, command: Command) -> Result<()> {
        match command {
            Command::Act(action) if self.can(action) => self.act(action)?,
            Command::Act(_) => {}
            Command::FlyTo(viewpoint) => self.fly_to(viewpoint),
            Command::CutTo(camera) => self.cut_to(camera),
            Command::TakeTool(tool) => {
                self.editor.change_tool(tool, &mut self.document.scene)?;
                self.tools.placing = false;
                self.renderer.send(RenderCommand::PrepareForEdits);
            }
            Command::Steer(gesture) => self.renderer.steer(gesture),
            Command::RestoreUnsaved => self
                .document
                .restore_leftovers()?
                .into_iter()
                .for_each(|camera| self.cut_to(camera)),
            Command::PickFile(purpose) => self.pick_file(purpose),
            Command::UseFile(purpose, file) => {
                let picker =
                    self.dialogs.open.take_if(|dialog| matches!(dialog, Dialog::Picker(_)));
                match (self.use_file(&purpose, &file), picker) {
                    (Err(error), Some(Dialog::Picker(mut picker))) => {
                        picker.refusal = Some(error.to_string());
                        self.dialogs.open = Some(Dialog::Picker(picker));
                    }
                    (outcome, _) => outcome?,
                }
            }
            Command::Import(import) => self.import(&import)?,
            Command::Report(error) => return Err(error),
        }
        Ok(())
    }

    fn act(&mut self, action: Action) -> Result<()> {
        let camera = self.camera();
        let Self { document, display, tools, renderer, dialogs, .. } = self;
        match (action, document.file().map(std::path::Path::to_owned)) {
            (Action::Open, _) => self.pick_file(Purpose::Open),
            (Action::Add, _) => self.pick_file(Purpose::Add),
            (Action::Save, Some(file)) => self.use_file(&Purpose::Save, &file)?,
            (Action::Save | Action::SaveAs, _) => self.pick_file(Purpose::Save),
            (Action::Screenshot, _) => {
                let file = self.free_name("screenshot", "png");
                let job = |view| screenshot::job(file, &self.document.scene, &self.display, view);
                let shown = self
                    .renderer
                    .frame()
                    .map(|frame| crate::View { time_s: frame.time_s, ..frame.view });
                shown.map(job).into_iter().for_each(|job| self.start_job(job));
            }
            (Action::Export, _) => {
                // A click then moves the area.
                self.editor.change_tool(None, &mut self.document.scene)?;
                self.export.opened_at = Some(Viewpoint::of_camera(&camera));
            }
            (Action::Record, _) => {
                tools.recording = !tools.recording;
                renderer.send(RenderCommand::Record(tools.recording));
            }
            (Action::Undo | Action::Redo, _) => {
                let back = action == Action::Undo;
                let name = document.next_step(back).unwrap_or_default();
                document.travel(back, camera)?;
                self.notices.tell(format!("{} {name}", if back { "Undid" } else { "Redid" }));
            }
            (Action::Use(technique), _) => {
                document.scene.settings.displacement.technique = technique
            }
            (Action::Compare, _) => {
                let next =
                    CompareMode::ALL[(display.layout.mode as usize + 1) % CompareMode::ALL.len()];
                display.layout.choose(next, &document.scene);
            }
            (Action::NextCliff, _) => {
                let next = Viewpoint::OtherCliff(tools.cliffs_seen);
                tools.cliffs_seen += 1;
                self.fly_to(next);
            }
            (Action::Bookmark, _) => placing::add_bookmark(&mut document.scene, camera),
            (Action::FaceNorth, _) => renderer.steer(Gesture::FaceNorth),
            (Action::BringSun, _) => {
                document.scene.settings.sun.time_h = None;
                renderer.steer(Gesture::BringSun);
            }
            (Action::Freeze, _) => display.frozen = !display.frozen,
            (Action::Unmark, _) if self.editor.tool().is_some() => self.editor.escape(),
            (Action::Unmark, _) => (tools.marker, tools.placing) = (None, false),
            (Action::Help, _) => dialogs.open = Some(Dialog::Help),
        }
        Ok(())
    }

    fn fly_to(&mut self, viewpoint: Viewpoint) {
        let find = move |planet: crate::Planet| planet.view_from(viewpoint).map(Outcome::Found);
        self.start_job(Job::new("finding the view", find));
    }

    fn pick_file(&mut self, purpose: Purpose) {
        let mut picker = FilePicker::new(purpose, &self.document);
        if self.dialogs.native {
            picker.open_system_dialog(&self.wake);
        }
        self.dialogs.open = Some(Dialog::Picker(picker));
    }
}
