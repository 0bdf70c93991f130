use super::*;
use crate::Place;

fn export_to(desk: &mut Desk, name: &str) {
    desk.settle();
    desk.click("Export…");
    desk.enter(Role::TextInput, "Name, or a whole path", name);
}

#[test]
fn the_outlined_square_follows_a_click_and_is_the_one_that_is_baked() {
    let mut desk = Desk::new("");
    desk.press(Modifiers::COMMAND, Key::E);
    desk.click("Bake");
    desk.enter(Role::SpinButton, "extent", "32");
    desk.drag(PointerButton::Primary, &[WALL + egui::vec2(150.0, 60.0)]);
    desk.until("a marker", |desk| desk.session().tools.marker.is_some());
    desk.settle();
    let clicked = Place::under(desk.session().tools.marker.unwrap());
    let lines = desk.session().export.outline.as_ref().unwrap().lines.clone();
    assert_eq!(lines.len(), 4);
    for point in lines.concat() {
        let aside_m = (clicked.axes().transpose() * point).truncate().abs().max_element();
        assert!((aside_m - 16.0).abs() < 0.01, "{aside_m}");
    }

    export_to(&mut desk, "maps");
    desk.settle();
    let notes: serde_json::Value =
        serde_json::from_slice(&std::fs::read(desk.path("maps/bake.json")).unwrap()).unwrap();
    assert!(
        (notes["lat_deg"].as_f64().unwrap() - clicked.lat_deg()).abs() < 1e-9
            && notes["size"][0] == 33,
        "{notes}"
    );
    assert!(desk.session().export.outline.is_none());
}

#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn a_level_shows_its_progress_and_leaves_nothing_if_it_is_cancelled() {
    let mut desk = Desk::new("");
    desk.press(Modifiers::COMMAND, Key::E);
    desk.click("Level");
    export_to(&mut desk, "large");
    desk.until("progress", |desk| desk.shows("meshing the walls"));
    desk.click("Cancel export");
    desk.settle();
    assert!(
        desk.session().notices.latest.as_ref().unwrap().text == "Cancelled."
            && !desk.path("large").exists()
    );

    desk.press(Modifiers::COMMAND, Key::E);
    desk.enter(Role::SpinButton, "extent", "30");
    desk.enter(Role::SpinButton, "tiles", "2");
    export_to(&mut desk, "small");
    desk.settle();
    assert!(
        desk.path("small/tile_x1_y1/heightmap.raw").is_file()
            && desk.path("small/OverhangLevel.cs").is_file()
    );
}
