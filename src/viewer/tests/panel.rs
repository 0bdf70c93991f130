use super::*;
use crate::Technique;

#[test]
fn a_slider_reshapes_the_terrain_as_it_moves_and_is_one_step_to_undo_or_reset() {
    let mut desk = Desk::new("");
    let (opening, chunks) = (
        desk.pictures().remove(0),
        desk.session().renderer.output.frame.as_ref().unwrap().stats.chunks,
    );
    let rail = desk.window.query_all_by_role(Role::Slider).next().unwrap().rect();
    desk.window.drag_at(rail.center());
    desk.window.hover_at(rail.left_center());
    desk.until("a frame with no displacement", |desk| {
        desk.session()
            .renderer
            .output
            .frame
            .as_ref()
            .unwrap()
            .planet
            .scene()
            .settings
            .displacement
            .strength
            == 0.0
    });
    // That very first frame is whole, while the slider is still held.
    assert!(desk.session().renderer.output.frame.as_ref().unwrap().stats.chunks * 10 > chunks * 7);
    assert!(difference(&desk.pictures()[0], &opening) > 3.0);
    desk.window.drop_at(rail.left_center());
    desk.window.run_steps(2);

    let strength = |desk: &Desk| desk.scene().settings.displacement.strength;
    desk.press(Modifiers::COMMAND, Key::Z);
    assert!(strength(&desk) == 1.0 && desk.session().document.is_saved());
    desk.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    assert_eq!(strength(&desk), 0.0);
    desk.click("reset strength");
    assert_eq!(strength(&desk), 1.0);
    desk.enter(Role::SpinButton, "amplitude", "12.5");
    assert_eq!(desk.scene().settings.displacement.surface_aligned.amplitude_m, 12.5);
}

#[test]
fn the_main_controls_fit_1280_x_720_and_showing_the_rest_changes_nothing() {
    let mut desk =
        Desk::new("materials.banding = 1.000012345\n[displacement.surface_aligned]\noctaves = 3");
    let before = desk.scene().clone();
    let folds = [
        "More displacement",
        "Planet",
        "Your own terrain",
        "Light",
        "Materials",
        "Atmosphere",
        "Plants, clouds and sea",
        "Billboards",
        "Performance",
    ];
    for label in
        folds.into_iter().chain(["reset strength", "cross-section", "next cliff", "Bookmark"])
    {
        let rect = desk.window.get_by_label(label).rect();
        assert!(rect.right() < 340.0 && rect.bottom() < 696.0, "{label} is at {rect}");
    }
    folds.into_iter().for_each(|label| desk.click(label));
    desk.until("figures", |desk| {
        desk.shows("of the steep pixels") && desk.shows("MiB") && desk.shows("raster")
    });
    assert!(desk.window.query_all_by_label_contains("reset ").count() > 35);
    assert_eq!(*desk.scene(), before);
    desk.press(Modifiers::NONE, Key::F1);
    assert!(desk.shows("Orbit the clicked point") && desk.shows("Next cliff"));
    desk.press(Modifiers::NONE, Key::F1);
    assert!(!desk.shows("Orbit the clicked point"));
}

#[test]
fn a_wipe_and_four_up_draw_each_technique_and_a_click_measures_the_overhang() {
    let mut desk = Desk::new("");
    let alone = desk.pictures().remove(0);
    desk.click("wipe");
    desk.settle();
    let [right, left] = <[_; 2]>::try_from(desk.pictures()).unwrap();
    assert!(difference(&right, &alone) < 0.5 && difference(&left, &alone) > 3.0);
    let (view, handle) = (desk.view(), desk.window.get_by_label("wipe handle").rect().center());
    desk.drag(
        PointerButton::Primary,
        &[handle, handle + egui::vec2(100.0, 0.0), handle + egui::vec2(240.0, 0.0)],
    );
    assert!((desk.session().display.layout.wipe - 0.75).abs() < 0.02 && desk.view() == view);

    desk.click("Pin these settings");
    desk.press(Modifiers::NONE, Key::Num1);
    desk.settle();
    assert_eq!(desk.scene().settings.displacement.technique, Technique::Vertical);
    assert!(
        difference(&desk.pictures()[0], &left) < 1.5
            && difference(&desk.pictures()[1], &right) < 1.5
    );

    let mut edited = desk.scene().clone();
    edited.set("displacement.mask.start_deg", 41.5).unwrap();
    let captions = desk.session().display.layout.captions(&edited, &[Technique::Vertical; 2]);
    assert_eq!(captions[0], "now\ntechnique: vertical\nmask start: 41.5°");

    desk.click("four-up");
    desk.settle();
    let four = desk.pictures();
    assert!(four.len() == 4 && four.windows(2).all(|pair| difference(&pair[0], &pair[1]) > 2.0));

    desk.click("off");
    desk.click("cross-section");
    desk.settle();
    desk.drag(PointerButton::Primary, &[WALL]);
    desk.until("a section", |desk| desk.shows("overhangs by") && desk.shows("no overhang"));
}
