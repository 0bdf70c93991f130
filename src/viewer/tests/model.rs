use super::files::drop_file;
use super::*;
use crate::onnx::Convolution;
use std::fs::write;

#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn a_model_runs_while_the_camera_moves_reloads_and_leaves_its_last_good_ground_if_it_breaks() {
    let mut desk = Desk::new("displacement.model.width_m = 1200");
    let opening = desk.pictures().remove(0);
    let model = |south_m: f32| {
        Convolution::new(16, &[[fastrand::f32() / 1e3, 0.0, 0.0], [-south_m, 0.0, 0.0], [0.0; 3]])
    };
    write(desk.path("rock.onnx"), model(0.0).bytes()).unwrap();
    drop_file(&mut desk, "rock.onnx");
    let stage = |desk: &Desk| desk.session().renderer.wait().and_then(|(_, stage)| stage);
    desk.until("progress", |desk| stage(desk).is_some_and(|(stage, _)| stage.contains("model")));
    let frames = desk.session().renderer.output.frame_count;
    desk.session().renderer.steer(render_thread::Gesture::Lens(60.001));
    desk.until("a frame", |desk| desk.session().renderer.output.frame_count > frames);
    let has_model = |desk: &Desk| {
        desk.session().renderer.frame().unwrap().planet.surface().files.inferred.is_some()
    };
    assert!(!has_model(&desk) && !desk.session().renderer.is_finished());
    desk.settle();
    let smooth = desk.pictures().remove(0);
    assert!(has_model(&desk) && difference(&smooth, &opening) > 3.0 && desk.shows("rock.onnx"));

    write(desk.path("rock.onnx"), Convolution { then: "Sqrt", ..model(1.0) }.bytes()).unwrap();
    desk.until("the model's error", |desk| desk.shows("its output has NaN"));
    desk.settle();
    assert!(difference(&desk.pictures()[0], &smooth) < 1.0);
    write(desk.path("rock.onnx"), model(25.0).bytes()).unwrap();
    desk.until("the mended model", |desk| {
        !desk.shows("NaN") && difference(&desk.pictures()[0], &smooth) > 2.0
    });
}
