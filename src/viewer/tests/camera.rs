use super::*;
use crate::camera::Recording;
use crate::{Place, Ray};
use glam::DVec3;

/// What is under the pointer there.
fn hover(desk: &mut Desk, at: Pos2) -> render_thread::PickedPoint {
    desk.window.remove_cursor();
    desk.settle();
    desk.window.state_mut().planet.as_mut().unwrap().renderer.output.hovered = None;
    desk.window.hover_at(at);
    desk.until("a spot", |desk| desk.session().renderer.output.hovered.is_some());
    desk.session().renderer.output.hovered.unwrap()
}

fn gesture(desk: &mut Desk, make: impl FnOnce(&mut Desk)) {
    let before = desk.view();
    make(desk);
    desk.until("motion", |desk| desk.view() != before);
    desk.settle();
}

#[test]
fn the_mouse_reads_grabs_orbits_and_zooms_the_point_under_it() {
    let mut desk = Desk::new("displacement.strength = 0");
    let (spot, start) = (hover(&mut desk, WALL), desk.view());
    let ray = Ray { origin: start.eye, direction: spot.position - start.eye };
    let hit = Planet::new(test_gpu(), desk.scene()).unwrap().cast_rays(&[ray]).unwrap()[0].unwrap();
    let slope_deg = hit.normal.angle_between(hit.position).to_degrees();
    assert!(
        (hit.distance_m / spot.distance_m - 1.0).abs() < 0.05
            && (spot.slope_deg.unwrap() - slope_deg).abs() < 15.0,
        "{spot:?} {slope_deg}"
    );
    desk.window.step();
    assert!(desk.shows("slope ") && desk.shows("altitude "));

    let to = WALL + egui::vec2(120.0, 0.0);
    gesture(&mut desk, |desk| desk.drag(PointerButton::Primary, &[WALL, WALL.lerp(to, 0.5), to]));
    assert!(
        desk.view().eye.distance(start.eye) > 20.0
            && hover(&mut desk, to).position.distance(spot.position) < 20.0
    );

    let before = desk.view();
    gesture(&mut desk, |desk| {
        desk.drag(
            PointerButton::Middle,
            &[to, to + egui::vec2(20.0, 20.0), to + egui::vec2(40.0, 40.0)],
        )
    });
    let distance_m = |view: View| view.eye.distance(spot.position);
    assert!(
        desk.view().eye.distance(before.eye) > 20.0
            && (distance_m(desk.view()) / distance_m(before) - 1.0).abs() < 0.03
    );

    desk.window.hover_at(to);
    gesture(&mut desk, |desk| desk.window.event(egui::Event::Zoom(2.0)));
    assert!((distance_m(desk.view()) / distance_m(before) - 0.5).abs() < 0.06);

    let before = desk.view();
    gesture(&mut desk, |desk| desk.drag(PointerButton::Secondary, &[WALL, to]));
    assert!(desk.view().eye == before.eye && desk.view().forward.distance(before.forward) > 0.1);
}

#[test]
fn typing_moves_nothing_and_a_recorded_trip_to_a_place_and_back_to_a_bookmark_replays() {
    let mut desk = Desk::new("");
    let (start, scene) = (desk.view(), desk.scene().clone());
    desk.window.get_by_label("place").focus();
    desk.window.run_steps(2);
    for key in [Key::W, Key::E, Key::Num1, Key::N, Key::B] {
        desk.press(Modifiers::NONE, key);
    }
    // As in a slow frame.
    for (key, pressed) in
        [(Key::A, true), (Key::A, false), (Key::Escape, true), (Key::Escape, false)]
    {
        let event = egui::Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers: Modifiers::NONE,
        };
        desk.window.input_mut().events.push(event);
    }
    desk.settle();
    assert!(desk.view() == start && *desk.scene() == scene);

    desk.press(Modifiers::NONE, Key::Escape);
    desk.press(Modifiers::NONE, Key::B);
    desk.press(Modifiers::NONE, Key::R);
    let near = Place::under(start.eye - start.forward * 3000.0);
    desk.enter(Role::TextInput, "place", &format!("{}, {}", near.lat_deg(), near.lon_deg()));
    let looks_at = |view: View, up: DVec3| {
        view.forward
            .distance((up * (view.eye + view.forward * 2500.0).length() - view.eye).normalize())
            < 1e-6
    };
    desk.until("arrival", |desk| looks_at(desk.view(), near.up()));
    let far = desk.view();
    desk.click("Fly there");
    desk.until("return", |desk| {
        desk.view().eye.distance(start.eye) < 1e-3
            && desk.view().forward.distance(start.forward) < 1e-6
    });
    desk.press(Modifiers::NONE, Key::R);
    desk.until("the flight's file", |desk| desk.path("flight-0001.json").exists());

    let views = Recording::read(&desk.path("flight-0001.json"), 6_371_000.0)
        .unwrap()
        .views(&scene, None)
        .unwrap();
    assert!([0, views.len() - 1].iter().all(|&end| views[end].eye.distance(start.eye) < 1e-3));
    assert!(views.iter().any(|view| view.eye.distance(far.eye) < 30.0));
}

#[test]
fn frozen_chunks_stay_as_they_are_while_the_camera_turns_away() {
    let mut desk = Desk::new("");
    let chunks = |desk: &Desk| {
        desk.session()
            .renderer
            .output
            .frame
            .as_ref()
            .map(|frame| (frame.stats.chunks, frame.stats.resident))
    };
    let before = chunks(&desk);
    desk.press(Modifiers::NONE, Key::F);
    desk.settle();
    gesture(&mut desk, |desk| {
        desk.drag(PointerButton::Secondary, &[pos2(400.0, 300.0), pos2(1200.0, 300.0)])
    });
    let frozen = desk.pictures().remove(0);
    assert_eq!(chunks(&desk), before);
    desk.press(Modifiers::NONE, Key::F);
    desk.settle();
    assert!(chunks(&desk) != before && difference(&desk.pictures()[0], &frozen) > 5.0);
}
