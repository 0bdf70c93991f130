//! The panel says what is so.

use super::files::drop_file;
use super::*;
use crate::Technique;
use crate::scene::{Group, Value};
use crate::viewer::layout::CompareMode;
use egui_kittest::kittest::NodeT;

fn checker(file: &std::path::Path, is_vector: bool) {
    let colours =
        image::RgbImage::from_fn(4, 4, |x, y| [(x ^ y) as u8 * 85, 40 * y as u8, 200].into());
    let picture = image::DynamicImage::from(colours);
    if is_vector { picture } else { picture.grayscale() }.save(file).unwrap();
}

#[test]
fn a_scrolled_panels_reset_arrows_take_clicks_and_its_sections_are_indented() {
    let mut desk = Desk::new("displacement.strength = 2");
    ["More displacement", "slope mask", "Light"].into_iter().for_each(|label| desk.click(label));
    desk.window.run_steps(20);
    let left = |label| desk.window.get_by_role_and_label(Role::Label, label).rect().left();
    assert!(left("full") > left("fold guard") + 10.0);
    let arrow = desk.window.get_by_label("reset strength").rect();
    let at = arrow.right_center() - egui::vec2(2.0, 0.0);
    desk.window.hover_at(at);
    desk.window.run_steps(20);
    desk.drag(PointerButton::Primary, &[at]);
    assert_eq!(desk.scene().settings.displacement.strength, 1.0);
}

#[test]
fn a_loaded_map_is_listed_greys_out_what_it_replaces_and_is_a_named_step() {
    let mut desk = Desk::new("");
    let is_live = |desk: &Desk, label| {
        !desk.window.get_by_role_and_label(Role::SpinButton, label).accesskit_node().is_disabled()
    };
    checker(&desk.path("ribs.png"), false);
    drop_file(&mut desk, "ribs.png");
    desk.click("the displacement map of surface-aligned");
    desk.click("Add");
    assert!(desk.shows("ribs.png") && !is_live(&desk, "roughness") && is_live(&desk, "wavelength"));
    ["More displacement", "map", "rock", "sandstone"]
        .into_iter()
        .for_each(|label| desk.click(label));
    desk.window.run_steps(20);
    let row = |desk: &Desk| desk.window.get_by_role_and_label(Role::Label, "roughness").rect();
    let before = row(&desk);
    desk.window.hover_at(before.center());
    desk.window.run_steps(5);
    let (unit, phase) = (egui::MouseWheelUnit::Point, egui::TouchPhase::Move);
    desk.window.event(egui::Event::MouseWheel {
        unit,
        source: egui::MouseWheelSource::Unknown,
        delta: egui::vec2(0.0, -40.0),
        phase,
        modifiers: Modifiers::NONE,
    });
    desk.window.run_steps(10);
    assert!(row(&desk).top() < before.top() - 30.0, "a greyed-out row holds the wheel");
    let arrows = desk.window.query_all_by_label_contains("reset ");
    let rights: Vec<_> = arrows.map(|arrow| arrow.rect().right()).collect();
    assert!(rights.iter().all(|&x| x == rights[0] && x < 320.0), "rows overflow: {rights:?}");
    desk.enter(Role::TextInput, "axes", "xzy");
    assert_eq!(desk.scene().settings.displacement.surface_aligned.map.axes, "xzy");
    desk.click("remove tiled map");
    assert!(!desk.shows("ribs.png") && is_live(&desk, "roughness"));

    desk.enter(Role::SpinButton, "strength", "1.5");
    desk.press(Modifiers::COMMAND, Key::Z);
    desk.click("Edit");
    assert!(
        desk.shows("Undo surface aligned map file: none") && desk.shows("Redo strength: 1.5 ×")
    );
}

#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn no_greyed_out_number_moves_the_ground() {
    let folder = Desk::folder_with("");
    let map = folder.path().join("map.png");
    for (technique, file_key, more) in [
        (
            "surface-aligned",
            "surface_aligned.map.file",
            "displacement.surface_aligned.map.width_m=40",
        ),
        ("vector", "vector.map.file", "displacement.vector.map.scale_m=4"),
        ("vertical", "sprite_map.file", "displacement.mask.enabled=false"),
    ] {
        checker(&map, file_key != "surface_aligned.map.file");
        let mut scene = Scene::open(folder.path().join("scene.toml")).unwrap();
        scene.set("displacement.technique", technique).unwrap();
        scene.set("displacement.vector.map.axes", "xyz").unwrap();
        import::set_file(&mut scene, &format!("displacement.{file_key}"), &map).unwrap();
        let (key, value) = more.split_once('=').unwrap();
        scene.set(key, value).unwrap();
        let (idle, mut changed, mut count) =
            (idle::idle_settings(&scene.settings), scene.clone(), 0);
        changed.settings.each(&mut |setting| match setting.value {
            _ if idle.iter().all(|idle| idle.key != setting.key) => {}
            Value::Number(value, range) => {
                (*value, count) = ((*value * 0.8).max(*range.start()), count + 1)
            }
            Value::Count(value, _) => *value += 1,
            _ => {}
        });
        let mut live = scene.clone();
        live.set("displacement.strength", 0.8).unwrap();
        let mut planet = Planet::new(test_gpu(), &scene).unwrap();
        let view = planet.view_from(Viewpoint::in_scene(&scene, None).unwrap()).unwrap();
        let [own, idle, live] = [scene, changed, live].map(|scene| {
            planet.set_scene(&scene).unwrap();
            [20.0, 50.0, 80.0].map(|x| {
                planet
                    .cast_rays(&[crate::Ray {
                        origin: view.eye,
                        direction: view.direction_through([x, 30.0], [100, 60]),
                    }])
                    .unwrap()[0]
                    .map(|hit| hit.distance_m)
            })
        });
        assert!(count > 4 && own == idle && own != live, "{technique}: {own:?} {idle:?} {live:?}");
    }
}

#[test]
fn until_a_new_layout_is_drawn_no_pane_has_anothers_picture_or_name() {
    let (scene, mut layout) = (Scene::default(), layout::PaneLayout::default());
    let drawn = [Technique::SurfaceAligned];
    layout.choose(CompareMode::FourUp, &scene);
    assert_eq!(
        [0, 1, 2, 3].map(|pane| layout.picture_of(pane, &scene, &drawn)),
        [None, None, None, Some(0)]
    );
    assert_eq!(layout.captions(&scene, &drawn)[2..], ["drawing vector…", "surface-aligned"]);
    layout.choose(CompareMode::Wipe, &scene);
    assert_eq!(
        layout.captions(&scene, &[Technique::Vector, Technique::Vertical]),
        ["vector", "vertical"]
    );
    layout.choose(CompareMode::Off, &scene);
    assert_eq!(layout.picture_of(0, &scene, Technique::ALL), Some(3));
}

#[test]
fn a_save_ends_the_offer_of_older_edits_but_leaves_them_on_disk() {
    let folder = tempfile::tempdir().unwrap();
    let (file, unsaved) = (folder.path().join("scene.toml"), folder.path().join("unsaved"));
    std::fs::write(&file, "").unwrap();
    let open = || document::Document::open(&file, Some(unsaved.clone())).unwrap();
    let (mut crashed, camera) = open();
    crashed.scene.set("sea.waves", 0.125).unwrap();
    crashed.commit(camera).unwrap();

    let mut later = open().0;
    assert!(later.has_leftovers());
    later.save_as(&file, camera).unwrap();
    assert!(!later.has_leftovers() && !open().0.has_leftovers());
    let kept = unsaved.read_dir().unwrap().next().unwrap().unwrap().path();
    assert!(std::fs::read_to_string(kept).unwrap().contains("waves = 0.125"));
}

#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn a_slow_load_shows_a_bar_and_a_scene_opens_again_from_the_recent_files() {
    let mut desk = Desk::new("");
    let has_bar = |desk: &Desk| desk.window.query_by_role(Role::ProgressIndicator).is_some();
    assert!(!has_bar(&desk));
    image::GrayImage::from_fn(8192, 8192, |x, _| [x as u8].into())
        .save(desk.path("vast.png"))
        .unwrap();
    std::fs::write(desk.path("other.toml"), "displacement.vertical.map.file = 'vast.png'\n[terrain]\nrelief = 0\n[camera]\nat = [1, 2]\naltitude_m = 9e6\npitch_deg = -90\nlayer = 'lod'").unwrap();
    drop_file(&mut desk, "other.toml");
    desk.until("a bar", has_bar);
    desk.settle();
    assert_eq!(
        desk.session().recent.all(),
        ["other.toml", "scene.toml"].map(|name| desk.path(name))
    );

    desk.click("File");
    for label in ["Open recent", "scene.toml"] {
        desk.window.get_by_label_contains(label).click_accesskit();
        desk.window.run_steps(3);
    }
    desk.settle();
    assert!(!has_bar(&desk) && desk.session().title().starts_with("Overhang: scene.toml"));
}
