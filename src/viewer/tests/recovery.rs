use super::*;

#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn a_lost_device_keeps_the_edits_and_the_picture_and_a_full_one_lowers_the_quality() {
    let mut desk = Desk::open(Desk::folder_with(""), None);
    desk.enter(Role::SpinButton, "strength", "1.5");
    desk.settle();
    let (scene, view, picture) = (desk.scene().clone(), desk.view(), desk.pictures().remove(0));
    let says = |desk: &Desk, text| {
        desk.session().notices.latest.as_ref().is_some_and(|said| said.text.contains(text))
    };

    // Unannounced, so that the next frame finds it out.
    desk.session().renderer.setup.gpu.device.destroy();
    desk.press(Modifiers::NONE, Key::F);
    desk.until("recovery", |desk| says(desk, "was reset"));
    desk.settle();
    assert!(*desk.scene() == scene && desk.view().eye.distance(view.eye) < 1e-3);
    assert!(difference(&desk.pictures()[0], &picture) < 1.0);
    desk.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(desk.scene().settings.displacement.strength, 1.0);

    desk.settle();
    desk.window.state_mut().planet.as_mut().unwrap().display.options.quality = Quality::Medium;
    desk.session().renderer.setup.gpu.limit_memory(1);
    desk.click("wipe");
    desk.until("lower quality", |desk| says(desk, "lowered to low"));
    desk.settle();
    assert_eq!((desk.session().display.options.quality, desk.pictures().len()), (Quality::Low, 2));
}
