use super::*;
use crate::scene::edits::Brush;

/// On the ground before the wall, from left to right.
const GROUND: [Pos2; 3] = [pos2(820.0, 660.0), pos2(1000.0, 640.0), pos2(1180.0, 620.0)];

impl Desk {
    fn clicks(&mut self, points: &[Pos2]) {
        points.iter().for_each(|&at| self.drag(PointerButton::Primary, &[at]));
    }

    fn stroke(&mut self, path: &[Pos2]) {
        self.drag(PointerButton::Primary, path);
        self.until("end of the stroke", |desk| !desk.session().editor.is_stroking());
        self.settle();
    }

    fn undo_name(&self) -> String {
        self.session().document.next_step(true).unwrap_or_default()
    }

    fn has_said(&self, text: &str) -> bool {
        self.session().notices.latest.as_ref().is_some_and(|said| said.text.contains(text))
    }
}

#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn a_stroke_lands_on_the_displaced_rock_is_one_step_and_outlives_a_crash_and_a_save() {
    let mut desk = Desk::new("");
    let (view, before) = (desk.view(), desk.pictures());
    desk.click("Brush");
    desk.click("push");
    desk.enter(Role::SpinButton, "radius", "12");
    desk.stroke(&[WALL, WALL + egui::vec2(0.0, 40.0), WALL + egui::vec2(0.0, 80.0)]);
    let strokes = desk.scene().edits.strokes.clone();
    assert!(
        strokes.len() == 1 && strokes[0].brush == Brush::Push && strokes[0].dabs.len() > 4,
        "{strokes:?}"
    );
    assert!(desk.view() == view && desk.pictures() != before);
    let first = strokes[0].dabs[0];
    let touched = first.up() * (desk.scene().radius_m() + first.altitude_m.unwrap());
    let unedited = crate::wall::planet(test_gpu(), "");
    let nearest =
        crate::terrain::NearestSearch::new(&unedited.terrain).nearest(touched, 1.0).unwrap();
    assert!(
        nearest.distance_m < 5.0 && first.facing_deg.unwrap()[1] < 45.0,
        "{first:?} {nearest:?}"
    );

    assert_eq!(desk.undo_name(), "a stroke of push");
    desk.press(Modifiers::COMMAND, Key::Z);
    desk.settle();
    assert!(desk.scene().edits.strokes.is_empty() && desk.undo_name().is_empty());
    desk.press(Modifiers::COMMAND, Key::Y);

    // No window is closed.
    let mut desk = Desk::reopen(Arc::clone(&desk.folder));
    desk.click("Restore them");
    assert_eq!(desk.scene().edits.strokes, strokes);
    std::fs::write(desk.path("scene.strokes.toml"), "another scene's").unwrap();
    desk.press(Modifiers::COMMAND, Key::S);
    let read = |name: &str| std::fs::read_to_string(desk.path(name)).unwrap();
    assert!(
        read("scene.toml").contains("file = \"scene.2.strokes.toml\"")
            && !read("scene.toml").contains("[[stroke]]")
    );
    assert_eq!(read("scene.strokes.toml"), "another scene's");
    let text = read("scene.2.strokes.toml");
    assert!(text.starts_with("version = 1\n") && text.lines().count() > strokes[0].dabs.len());

    let mut desk = Desk::reopen(Arc::clone(&desk.folder));
    assert!(desk.scene().edits.strokes == strokes && desk.session().document.is_saved());
    desk.click("Brush");
    desk.stroke(&GROUND[..2]);
    std::fs::write(desk.path("scene.2.strokes.toml"), text.replace("\"push\"", "\"carve\""))
        .unwrap();
    desk.until("reload", |desk| desk.scene().edits.strokes[0].brush == Brush::Carve);
    assert_eq!(
        Vec::from_iter(desk.scene().edits.strokes.iter().map(|one| one.brush)),
        [Brush::Carve, Brush::Raise]
    );

    // A file that the scene has stopped naming is no longer its own.
    let [scene, stored] = ["scene.toml", "scene.2.strokes.toml"]
        .map(|name| std::fs::read_to_string(desk.path(name)).unwrap());
    std::fs::write(desk.path("scene.toml"), scene.replace("scene.2.strokes.toml", "")).unwrap();
    desk.until("reload", |desk| desk.scene().edits.strokes.len() == 1);
    desk.press(Modifiers::COMMAND, Key::S);
    assert!(
        std::fs::read_to_string(desk.path("scene.2.strokes.toml")).unwrap() == stored
            && desk.path("scene.3.strokes.toml").exists()
    );
}

#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn a_road_is_clicked_out_and_its_handles_move_add_and_remove_points_but_never_cross_it() {
    let mut desk = Desk::new("");
    desk.click("Road");
    desk.clicks(&GROUND[..1]);
    desk.press(Modifiers::NONE, Key::Enter);
    desk.until("refusal", |desk| desk.has_said("has one point"));
    desk.clicks(&GROUND[1..]);
    desk.press(Modifiers::NONE, Key::Enter);
    desk.until("handles", |desk| desk.shows("point 3"));
    desk.settle();
    let path = |desk: &Desk| desk.scene().edits.roads[0].path.clone();
    let handle = |desk: &Desk, label: &str| desk.window.get_by_label(label).rect().center();
    assert!(path(&desk).len() == 3 && desk.undo_name() == "add a road");
    assert!(handle(&desk, "point 2").distance(GROUND[1]) < 25.0, "{:?}", handle(&desk, "point 2"));

    let (view, drawn) = (desk.view(), path(&desk));
    let drag = |desk: &mut Desk, label: &str, by: egui::Vec2| {
        let from = handle(desk, label);
        desk.drag(PointerButton::Primary, &[from, from + by / 2.0, from + by, from + by]);
        desk.settle();
    };
    drag(&mut desk, "point 3", egui::vec2(0.0, 40.0));
    assert!(path(&desk)[..2] == drawn[..2] && path(&desk)[2] != drawn[2] && desk.view() == view);
    assert_eq!(desk.undo_name(), "change a road");
    drag(&mut desk, "after point 2", egui::vec2(0.0, -40.0));
    assert_eq!(path(&desk).len(), 4);
    let [first, second, third, last] =
        [1, 2, 3, 4].map(|number| handle(&desk, &format!("point {number}")));
    let (middle, aside) = (first.lerp(second, 0.5), egui::vec2(0.0, 45.0));
    drag(&mut desk, "point 3", middle - aside - third);
    drag(&mut desk, "point 4", middle + aside - last);
    assert!(desk.has_said("crosses itself"));
    assert!(
        crate::scene::edits::Edit::check(&*desk.scene().edits.roads[0], desk.scene().radius_m())
            .is_ok()
    );
    desk.drag(PointerButton::Secondary, &[handle(&desk, "point 1")]);
    desk.enter(Role::SpinButton, "width", "5");
    assert!(path(&desk).len() == 3 && desk.scene().edits.roads[0].width_m == 5.0);
    desk.press(Modifiers::NONE, Key::Delete);
    assert!(desk.scene().edits.roads.is_empty() && desk.undo_name() == "remove a road");
}

#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn a_click_on_its_first_point_closes_a_cliff_and_geojson_comes_in_as_points() {
    let mut desk = Desk::new("");
    desk.click("Cliff");
    desk.clicks(&[GROUND[0], GROUND[2], pos2(1000.0, 590.0), GROUND[0]]);
    desk.until("cliff", |desk| desk.scene().edits.cliffs.len() == 1);
    let path = &desk.scene().edits.cliffs[0].path;
    assert!(path.len() == 4 && path[0] == path[3]);

    let text = r#"{"type": "LineString", "coordinates": [[30.001, 19.99], [30.002, 19.99]]}"#;
    std::fs::write(desk.path("lane.json"), text).unwrap();
    let added = command::Command::UseFile(command::Purpose::Add, desk.path("lane.json"));
    desk.window.state_mut().planet.as_mut().unwrap().execute([added]);
    desk.window.run_steps(3);
    desk.click("Add");
    assert_eq!(desk.scene().edits.roads[0].path[1].at, [19.99, 30.002]);
}

#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn taking_another_tool_ends_the_line_that_is_being_drawn() {
    let mut desk = Desk::new("");
    desk.click("Cliff");
    desk.clicks(&GROUND);
    desk.until("the clicks", |desk| desk.session().editor.clicks() == 3);
    desk.click("Road");
    assert_eq!(desk.scene().edits.cliffs[0].path.len(), 3);
}
