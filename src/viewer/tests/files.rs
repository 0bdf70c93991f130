use super::*;
use crate::Renderer;
use std::fs::{read_to_string, write};
use std::path::Path;

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|cause| cause.to_string())
    }
}

pub fn drop_file(desk: &mut Desk, name: &str) {
    let file = Arc::new(Dropped(desk.path(name)));
    desk.window.input_mut().dropped_files.push(file);
    desk.window.run_steps(3);
}

#[test]
fn a_saved_scene_keeps_its_comments_and_gives_the_screenshot_and_the_patch_in_view_exports() {
    let mut desk = Desk::new("# Mine\n\n[displacement]\nstrength = 0.5  # gently");
    desk.enter(Role::SpinButton, "strength", "1.25");
    let before = desk.view();
    desk.drag(PointerButton::Secondary, &[WALL, WALL + egui::vec2(40.0, 20.0)]);
    desk.until("a turn", |desk| desk.view() != before);
    desk.settle();
    desk.press(Modifiers::COMMAND, Key::S);
    desk.press(Modifiers::NONE, Key::F12);
    desk.settle();
    let saved = read_to_string(desk.path("scene.toml")).unwrap();
    assert!(saved.starts_with("# Mine\n\n"), "{saved}");
    assert!(saved.contains("\n[displacement]\nstrength = 1.25  # gently\n"), "{saved}");

    let scene = Scene::open(desk.path("scene.toml")).unwrap();
    let planet = Planet::new(test_gpu(), &scene).unwrap();
    let view = planet.view_from(Viewpoint::in_scene(&scene, None).unwrap()).unwrap();
    let mut renderer = Renderer::new(
        test_gpu(),
        RenderOptions { layer: scene.settings.camera.layer, ..desk.session().display.options },
    )
    .unwrap();
    renderer.draw_still(&planet, &view).unwrap();
    let screenshot = image::open(desk.path("screenshot-0001.png")).unwrap().into_rgba8();
    assert!(
        difference(&screenshot, &renderer.read_picture().unwrap()) < 0.01
            && difference(&screenshot, &desk.pictures()[0]) < 1.0
    );

    desk.press(Modifiers::COMMAND, Key::E);
    desk.enter(Role::SpinButton, "extent", "20");
    desk.settle();
    desk.click("Export…");
    desk.enter(Role::TextInput, "Name, or a whole path", "wall.obj");
    desk.settle();
    assert_eq!(
        read_to_string(desk.path("wall.obj"))
            .unwrap()
            .lines()
            .filter(|line| line.starts_with("v "))
            .count(),
        21 * 21
    );
}

#[test]
fn files_reload_and_a_broken_one_shows_its_error_while_the_last_good_state_draws() {
    let mut desk = Desk::new("");
    let (opening, text) =
        (desk.pictures().remove(0), read_to_string(desk.path("scene.toml")).unwrap());
    desk.enter(Role::SpinButton, "wavelength", "129");
    write(desk.path("scene.toml"), format!("sea.wave = 0\n{text}")).unwrap();
    desk.until("the scene's error", |desk| desk.shows("scene.toml:1: unknown key `sea.wave`"));
    desk.press(Modifiers::COMMAND, Key::S);
    assert!(read_to_string(desk.path("scene.toml")).unwrap().starts_with("sea.wave"));

    let wall = read_to_string(desk.path("wall.wgsl")).unwrap();
    let shader = |metres: &str| {
        format!("\nfn displacement(at: Point) -> vec3f {{ return at.up * {metres}; }}\n{wall}")
    };
    write(desk.path("a.wgsl"), shader("0.0")).unwrap();
    write(desk.path("scene.toml"), text.replace("wall.wgsl", "a.wgsl")).unwrap();
    desk.until("the mended scene", |desk| !desk.shows("unknown key"));
    desk.settle();
    let smooth = desk.pictures().remove(0);
    assert!(
        difference(&smooth, &opening) > 3.0
            && desk.scene().settings.displacement.surface_aligned.wavelength_m == 129.0
    );

    write(desk.path("a.wgsl"), shader("oops")).unwrap();
    desk.until("the shader's error", |desk| desk.shows("a.wgsl:2:"));
    desk.enter(Role::SpinButton, "wavelength", "130");
    desk.settle();
    assert!(desk.shows("a.wgsl:2:") && difference(&desk.pictures()[0], &smooth) < 1.0);
    write(desk.path("a.wgsl"), shader("20.0")).unwrap();
    desk.until("the mended shader", |desk| {
        !desk.shows("a.wgsl:2:") && difference(&desk.pictures()[0], &smooth) > 2.0
    });
}

#[test]
fn undoing_past_a_save_is_an_edit_that_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    let (file, unsaved) = (folder.path().join("scene.toml"), folder.path().join("unsaved"));
    let open = |source| document::Document::open(source, Some(unsaved.clone())).unwrap();
    let (mut edited, camera) = open(std::path::Path::new("earth"));
    edited.scene.set("sea.waves", 0).unwrap();
    edited.commit(camera).unwrap();
    edited.save_as(&file, camera).unwrap();
    edited.travel(true, camera).unwrap();
    drop(edited);
    assert!(open(&file).0.has_leftovers());
}

#[test]
fn unsaved_edits_outlive_a_crash_and_another_run_that_ignores_them() {
    let mut desk = Desk::new("");
    desk.enter(Role::SpinButton, "from slope", "41");
    let (edited, folder) = (desk.scene().clone(), Arc::clone(&desk.folder));
    // Nothing is written when it is dropped.
    drop(desk);
    let (mut other, camera) = document::Document::open(
        &folder.path().join("scene.toml"),
        Some(folder.path().join("unsaved")),
    )
    .unwrap();
    other.scene.set("sea.waves", 0).unwrap();
    other.commit(camera).unwrap();

    let mut desk = Desk::reopen(folder);
    assert!(desk.session().document.is_saved());
    desk.click("Discard them");
    desk.click("Restore them");
    assert_eq!(*desk.scene(), edited);
    desk.press(Modifiers::COMMAND, Key::S);
    assert_eq!(desk.path("unsaved").read_dir().unwrap().count(), 0);
}

#[test]
fn a_dropped_map_sprite_tile_or_scene_is_taken_in_and_a_bad_one_loses_nothing() {
    let mut desk = Desk::new("");
    let opening = desk.pictures().remove(0);
    image::GrayImage::from_pixel(4, 4, [128].into()).save(desk.path("flat.png")).unwrap();
    drop_file(&mut desk, "flat.png");
    desk.click("the displacement map of surface-aligned");
    desk.click("Add");
    desk.settle();
    let flat = desk.pictures().remove(0);
    assert!(difference(&flat, &opening) > 3.0);
    image::GrayImage::from_fn(4, 4, |x, y| [(x ^ y) as u8 * 85].into())
        .save(desk.path("flat.png"))
        .unwrap();
    desk.until("the changed map", |desk| difference(&desk.pictures()[0], &flat) > 3.0);

    std::fs::create_dir(desk.path("a.rsi")).unwrap();
    write(
        desk.path("a.rsi/meta.json"),
        r#"{"version": 1, "size": {"x": 4, "y": 4}, "states": [{"name": "flat"}]}"#,
    )
    .unwrap();
    std::fs::copy(desk.path("flat.png"), desk.path("a.rsi/flat.png")).unwrap();
    drop_file(&mut desk, "a.rsi");
    desk.click("Add");
    assert_eq!(desk.scene().billboards[0].layers[0].state, "flat");

    write(desk.path("odd.r16"), [1; 14]).unwrap();
    drop_file(&mut desk, "odd.r16");
    desk.click("Add");
    desk.until("the tile's error", |desk| desk.shows("its size is ambiguous"));
    desk.press(Modifiers::COMMAND, Key::Z);
    desk.until("the undo", |desk| !desk.shows("ambiguous"));

    write(desk.path("other.toml"), "[terrain]\nrelief = 0\n[camera]\nat = [1, 2]\naltitude_m = 9e6\npitch_deg = -90\nlayer = 'lod'").unwrap();
    drop_file(&mut desk, "other.toml");
    desk.settle();
    assert!(
        desk.session().title().starts_with("Overhang: other.toml, surface-aligned, lod, 9000000 m")
    );
    drop_file(&mut desk, "scene.toml");
    assert!(desk.shows("unsaved edits from an earlier run"));
}

#[test]
fn a_maps_unsaved_edits_outlive_a_crash_and_the_menu_quits() {
    let mut desk = Desk::new("");
    desk.click("Sprite");
    desk.click("cut");
    let folder = Arc::clone(&desk.folder);
    drop(desk);

    let mut desk = Desk::reopen(folder);
    desk.click("Sprite");
    assert!(!desk.window.state().title().ends_with("unsaved"));
    desk.click("Restore them");
    assert!(desk.window.state().title().ends_with("unsaved"));
    let kept: Vec<_> =
        desk.path("unsaved").read_dir().unwrap().map(|file| file.unwrap().path()).collect();
    assert!(
        kept.len() == 1 && image::open(&kept[0]).unwrap().into_rgba8().get_pixel(16, 16)[3] == 0
    );
    desk.click("revert");
    assert_eq!(desk.path("unsaved").read_dir().unwrap().count(), 0);

    desk.click("File");
    desk.window.get_by_label_contains("Quit").click_accesskit();
    desk.window.run_steps(2);
    assert!(desk.window.state().ending.is_some());
}
