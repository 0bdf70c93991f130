//! The whole workspace with no window, driven as a user would. `tests/suite/viewer.rs` has the window.

mod camera;
mod editing;
mod export;
mod files;
#[cfg(feature = "onnx")]
mod model;
mod panel;
mod recovery;
mod truth;

use super::render_thread::Picture;
use super::*;
use crate::camera::Viewpoint;
use crate::gpu::test_gpu;
use crate::{Layer, Planet, Quality, RenderOptions, Scene, View};
use egui::accesskit::Role;
use egui::{Key, Modifiers, PointerButton, Pos2, pos2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// So that a window of 1280 x 720 points has a small picture.
const PIXELS_PER_POINT: f32 = 0.125;
/// On the wall.
const WALL: Pos2 = pos2(700.0, 360.0);

struct Desk {
    window: Harness<'static, Workspace>,
    folder: Arc<tempfile::TempDir>,
}

impl Desk {
    fn new(text: &str) -> Self {
        Self::reopen(Self::folder_with(text))
    }

    /// With `scene.toml`, which has this text, and then the analytic wall and its camera.
    fn folder_with(text: &str) -> Arc<tempfile::TempDir> {
        let folder = tempfile::tempdir().unwrap();
        crate::wall::copy_to(folder.path());
        let file = folder.path().join("scene.toml");
        let wall = std::fs::read_to_string(&file).unwrap();
        let tables = &wall[wall.find("[terrain]").unwrap()..];
        let text = format!("{text}\n[shader]\nfile = 'wall.wgsl'\n{tables}layer = 'normals'\n");
        std::fs::write(file, text).unwrap();
        Arc::new(folder)
    }

    fn reopen(folder: Arc<tempfile::TempDir>) -> Self {
        Self::open(folder, Some(test_gpu()))
    }

    fn open(folder: Arc<tempfile::TempDir>, gpu: Option<&Gpu>) -> Self {
        let source = folder.path().join("scene.toml");
        let scene = Scene::open(&source).unwrap();
        let start = Start {
            source,
            viewpoint: Viewpoint::in_scene(&scene, None).unwrap(),
            scene,
            options: RenderOptions {
                layer: Layer::Normals,
                quality: Quality::Low,
                ..RenderOptions::default()
            },
            fov_deg: None,
            autosave_folder: Some(folder.path().join("unsaved")),
            native_dialogs: false,
        };
        let wake = &(Arc::new(|| {}) as mailbox::Wake);
        let example = Document::open(Default::default()).unwrap();
        let sprites =
            SpriteTab::new(test_gpu(), example, start.autosave_folder.clone(), wake).unwrap();
        let workspace = Workspace::new(Some(Session::new(gpu, start, wake).unwrap()), sprites);
        let window =
            Harness::builder().with_size([1280.0, 720.0]).with_pixels_per_point(PIXELS_PER_POINT);
        let window =
            window.build_ui_state(|ui, workspace: &mut Workspace| workspace.show(ui), workspace);
        workspace::set_style(&window.ctx);
        let mut desk = Self { window, folder };
        desk.settle();
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn session(&self) -> &Session {
        self.window.state().planet.as_ref().unwrap()
    }

    fn scene(&self) -> &Scene {
        &self.session().document.scene
    }

    fn view(&self) -> View {
        self.session().renderer.output.frame.as_ref().unwrap().view
    }

    fn until(&mut self, what: &str, done: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        loop {
            self.window.step();
            assert!(self.window.state().ending.is_none(), "{:?}", self.window.state().ending);
            if done(self) {
                return;
            }
            let notice = self.session().notices.latest.as_ref().map(|notice| &notice.text);
            assert!(
                start.elapsed() < Duration::from_secs(240),
                "no {what}: {notice:?} {:?}",
                self.session().renderer.output.fault
            );
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    fn settle(&mut self) {
        self.window.run_steps(3);
        self.until("finished picture", |desk| {
            desk.session().renderer.is_finished() && desk.session().jobs.doing().count() == 0
        });
    }

    fn pictures(&self) -> Vec<Vec<u8>> {
        let read = |picture: &Picture| match picture {
            Picture::Texture(texture) => {
                test_gpu().read_texture::<[u8; 4]>(texture).unwrap().into_flattened()
            }
            Picture::Pixels(_, pixels) => pixels.clone(),
        };
        self.session().renderer.output.pictures.iter().map(read).collect()
    }

    fn click(&mut self, label: &str) {
        self.window.get_by_label(label).click_accesskit();
        self.window.run_steps(3);
    }

    fn shows(&self, text: &str) -> bool {
        self.window.query_all_by_label_contains(text).next().is_some()
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.window.key_press_modifiers(modifiers, key);
        self.window.run_steps(3);
    }

    /// Replaces a field's text, and presses Enter.
    fn enter(&mut self, role: Role, label: &str, text: &str) {
        self.window.get_by_role_and_label(role, label).focus();
        self.window.run_steps(2);
        self.press(Modifiers::COMMAND, Key::A);
        self.window.event(egui::Event::Text(text.to_owned()));
        self.press(Modifiers::NONE, Key::Enter);
    }

    /// With one point, it is a click.
    fn drag(&mut self, button: PointerButton, path: &[Pos2]) {
        let press = |pos, pressed| egui::Event::PointerButton {
            pos,
            button,
            pressed,
            modifiers: Modifiers::NONE,
        };
        self.window.hover_at(path[0]);
        self.window.event(press(path[0], true));
        path[1..].iter().for_each(|&at| self.window.hover_at(at));
        self.window.event(press(path[path.len() - 1], false));
        self.window.step();
    }
}

fn difference(a: &[u8], b: &[u8]) -> f64 {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| f64::from(a.abs_diff(*b))).sum::<f64>() / a.len() as f64
}
