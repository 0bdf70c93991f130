//! Displacement from a trained model.

use super::*;
use crate::onnx::Convolution;
use crate::program::{refuse, succeed};
use overhang::{Error, View, Watch};

const MODEL: &str = "displacement.model.file = 'rock.onnx'\n";
/// Each is a constant, and a multiple of the slope to the east and to the north.
const LEANING: [[f32; 3]; 3] = [[1.0, -3.0, 0.0], [-2.0, 0.0, -2.0], [0.5, 1.0, 0.5]];

/// By metres east and north. Its slopes are up to 1.6.
fn hills_m(at: DVec2) -> f64 {
    700.0 + 30.0 * (at.x / 19.0).sin() * (at.y / 27.0 + 1.0).cos()
}

/// A tile of those, 300 m wide and 200 m long, and the scene that puts it at a place.
fn hills(centre: Place, model: &Convolution) -> (Files, String) {
    let files = Files::new();
    files.floats("hills.r32", [301, 201], |x, y| hills_m(DVec2::new(x - 150.0, 100.0 - y)));
    files.write("rock.onnx", model.bytes());
    let (lat, lon) = (centre.lat_deg(), centre.lon_deg());
    let tile = format!(
        "file = 'hills.r32'\nsize = [301, 201]\nat = [{lat}, {lon}]\npixel_m = 1\nscale_m = 1"
    );
    (files, format!("{MODEL}terrain.detail = 0\n[[elevation]]\n{tile}\n"))
}

fn with(planet: &Planet, settings: &str) -> Planet {
    let mut other = planet.clone();
    other.set_scene(&wall::with_settings(planet.scene().clone(), settings)).unwrap();
    other
}

/// For each vertex of a patch: where it lies, and how far it has moved east, north and up.
fn moves_m(planet: &Planet, centre: Place, extent_m: f64, spacing_m: f64) -> Vec<(DVec2, DVec3)> {
    let [moved, base] = [planet, &with(planet, "displacement.strength=0")]
        .map(|planet| planet.patch(centre, extent_m, spacing_m).unwrap());
    let local = centre.axes().transpose();
    let pair = |(moved, base): (&DVec3, &DVec3)| {
        ((local * base.normalize()).truncate() * EARTH_RADIUS_M, local * (moved - base))
    };
    moved.positions().iter().zip(base.positions()).map(pair).collect()
}

#[test]
fn a_vector_model_moves_the_ground_by_its_formula_across_tiles_and_pages_anywhere_on_the_planet() {
    let [corner, edge, north, south, ordinary] = awkward_places();
    let all = [
        (corner, 48),
        (north, 0),
        (edge, 37),
        (south, 64),
        (ordinary, 512),
        (place(3.0, 180.0), 16),
    ];
    for (centre, side) in cases(2, all) {
        let (files, toml) = hills(centre, &Convolution::new(side, &LEANING));
        let planet = files.planet(&toml, "displacement.strength=1.5");
        let expected_m = |at: DVec2| {
            let rises_m = [DVec2::X, DVec2::Y].map(|way| hills_m(at + way) - hills_m(at - way));
            let channel = |one: [f32; 3]| {
                DVec3::from(one.map(f64::from)).dot(DVec3::new(1.0, rises_m[0], rises_m[1]))
            };
            1.5 * DVec3::from(LEANING.map(channel))
        };
        // A coarse mesh gets the mean of 4 x 4 samples.
        for (spacing_m, allowed_m) in [(1.0, 0.01), (0.7, 0.01), (5.0, 0.08)] {
            let moves_m = moves_m(&planet, centre, 180.0, spacing_m).into_iter();
            let worst_m =
                moves_m.map(|(at, move_m)| move_m.distance(expected_m(at))).fold(0.0, f64::max);
            assert!(worst_m < allowed_m, "{worst_m} m at {centre:?}, {spacing_m} m apart");
        }
    }
}

#[test]
fn pictures_and_queries_meet_a_models_surface_and_past_its_skirt_the_technique_is_back() {
    let centre = place(36.1, -112.2);
    // At strength 3 it leans its slopes out past the vertical.
    let (files, toml) =
        hills(centre, &Convolution::new(64, &[[0.0, -2.0, 0.0], [0.0; 3], [0.0; 3]]));
    let planet = files.planet(&toml, "displacement.strength=3 displacement.model.width_m=120");
    let plain = with(&planet, "displacement.model.file=''");
    let [own, usual] = [&planet, &plain].map(|planet| moves_m(planet, centre, 200.0, 1.0));
    for ((at, own_m), (_, usual_m)) in own.iter().zip(&usual) {
        let out_m = at.abs().max_element();
        assert!(out_m > 60.5 || own_m.y.hypot(own_m.z) < 0.005, "{at}: {own_m}");
        assert!(out_m < 90.5 || own_m.distance(*usual_m) < 0.005, "{at}: {own_m} {usual_m}");
    }
    assert!(
        usual.iter().any(|(at, move_m)| at.abs().max_element() > 91.0 && move_m.length() > 0.5)
    );

    let view = View::new(beside(centre, [0.0, -70.0]), EARTH_RADIUS_M + 790.0, 10.0, -55.0);
    let mut renderer = renderer([64, 48], |_| {});
    renderer.draw_still(&planet, &view).unwrap();
    let rays = Vec::from_iter(pixel_rays(&view, [64, 48]).into_iter().step_by(97));
    let depths_m = renderer.read_depth().unwrap().into_iter().step_by(97);
    let hits = planet.cast_rays(&rays).unwrap().into_iter().zip(plain.cast_rays(&rays).unwrap());
    let (mut agreeing, mut differing) = (0, 0);
    for ((own, usual), depth_m) in hits.zip(depths_m) {
        agreeing += usize::from((own.unwrap().distance_m - f64::from(depth_m)).abs() < 1.0);
        differing += usize::from((own.unwrap().distance_m - usual.unwrap().distance_m).abs() > 1.0);
    }
    assert!(agreeing + 3 >= rays.len() && differing > rays.len() / 2, "{agreeing} {differing}");
}

#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn a_model_of_one_channel_gets_the_slope_mask_and_the_fold_guard_under_any_technique() {
    let (files, centre) = (Files::new(), wall::target());
    let planet = |distance_m: f32, settings: &str| {
        files.write("rock.onnx", Convolution::new(64, &[[distance_m, 0.0, 0.0]]).bytes());
        let area =
            format!("at={},{} displacement.model.width_m=400", centre.lat_deg(), centre.lon_deg());
        let model = format!(
            "displacement.model.file={} displacement.model.{area}",
            files.path("rock.onnx").display()
        );
        wall::planet(&GPU, &format!("terrain.detail=0 {model} {settings}"))
    };
    // As `wall.wgsl` has it on its wall, but for a constant.
    let wall_m = |at: DVec2| {
        let from_centre_m = at - DVec2::Y * 0.0025_f64.to_radians() * EARTH_RADIUS_M;
        3.75 * (22.0 * (5.0 * from_centre_m.to_angle()).cos() - from_centre_m.length())
    };
    for technique in ["surface-aligned", "vertical"] {
        let planet = planet(3.0, &format!("displacement.technique={technique}"));
        let (patch, moves_m) =
            (planet.patch(centre, 200.0, 2.0).unwrap(), moves_m(&planet, centre, 200.0, 2.0));
        let mut on_wall = 0;
        for (mask, (at, move_m)) in patch.masks().iter().zip(moves_m) {
            assert!(move_m.length() <= 3.0 * f64::from(*mask) + 0.005, "{at}: {move_m}");
            if at.length() < 8.0 {
                let rises_m = [DVec2::X, DVec2::Y].map(|way| wall_m(at + way) - wall_m(at - way));
                let normal = (-DVec2::from(rises_m)).extend(2.0).normalize();
                assert!(move_m.distance(3.0 * normal) < 0.4, "{at}: {move_m}");
                on_wall += 1;
            }
        }
        assert!(on_wall > 30 && patch.masks().contains(&0.0));
    }
    let folded = |settings: &str| {
        let patch = planet(-45.0, settings).patch(centre, 300.0, 1.5).unwrap();
        overhang::export::MeshFigures::measure(&patch, &patch).folded_triangles
    };
    assert!(folded("") == 0 && folded("displacement.fold_guard=false") > 0);
}

#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn edits_lie_over_a_model_and_ground_that_they_move_has_its_own_rock() {
    let centre = place(36.1, -112.2);
    let (files, toml) =
        hills(centre, &Convolution::new(64, &[[4.0, 0.0, 0.0], [0.0; 3], [0.0; 3]]));
    let region = "[[region]]\nat = [36.1, -112.2]\nradius_m = 30\nfeather_m = 20\n";
    for (change, east_m) in
        [("strength = 0.5", 2.0), ("strength = 2", 8.0), ("flatten = 1\nlevel_m = 800", 0.0)]
    {
        let moves_m =
            moves_m(&files.planet(&format!("{toml}{region}{change}"), ""), centre, 120.0, 2.0);
        for (at, move_m) in moves_m {
            assert!(
                at.length() > 5.0 || move_m.distance(DVec3::X * east_m) < 0.01,
                "{change}: {move_m}"
            );
            assert!(
                at.x > -56.0 || move_m.distance(DVec3::X * 4.0) < 0.01,
                "{change} at {at}: {move_m}"
            );
        }
    }
}

#[test]
fn a_model_runs_again_only_if_it_or_its_ground_has_other_contents() {
    // No other test has this model.
    let model = |metres: f32| Convolution::new(64, &[[metres, 0.0, 0.123], [0.0; 3], [0.0; 3]]);
    let (files, toml) = hills(place(36.1, -112.2), &model(1.0));
    files.write("scene.toml", &toml);
    let runs = |more: &str| {
        let output = succeed(files.0.path(), &format!("query scene.toml --at 36.1,-112.2 {more}"));
        (output.stderr.contains("running "), output.stdout)
    };
    // Whatever an earlier run has left in the cache.
    let first = runs("").1;
    std::fs::copy(files.path("rock.onnx"), files.path("copy.onnx")).unwrap();
    assert_eq!(
        runs("--set displacement.model.file=copy.onnx --set sun.time_h=3"),
        (false, first.clone())
    );
    let unique_m = 5.0 + fastrand::f32();
    assert!(runs(&format!("--set elevation.scale_m={}", unique_m / 4.0)).0);
    files.write("rock.onnx", model(unique_m).bytes());
    let (has_run, second) = runs("");
    assert!(has_run && second != first);
}

#[test]
fn a_model_that_is_wrong_gets_an_error_that_names_the_file_and_the_cause() {
    let good = Convolution::new(32, &LEANING);
    let (files, toml) = hills(place(36.1, -112.2), &good);
    files.write("scene.toml", &toml);
    let fails = |more: &str, cause: &str| {
        refuse(files.0.path(), &format!("query scene.toml --at 0,0 {more}"), 1, cause)
    };
    fails("--set displacement.model.at=1,2", "rock.onnx: needs `displacement.model.width_m`");
    fails(
        "--set displacement.model.width_m=20000",
        "20000 x 20000 cells of 1 m, and the limit is 16384",
    );
    fails("--set displacement.model.file=none.onnx", "none.onnx: cannot read the model");
    refuse(
        files.0.path(),
        "query --at 0,0 --set displacement.model.file=rock.onnx",
        1,
        "no regional elevation file",
    );
    for (model, cause) in [
        (
            Convolution { input: vec![1, 3, 32, 32], ..good.clone() },
            "rock.onnx: its input has the shape [1, 3, 32, 32]",
        ),
        (Convolution { input: vec![1, 1, 32, 64], ..good.clone() }, "it must be [1, 1, N, N]"),
        (Convolution { input: vec![32, 32], ..good.clone() }, "it must be [1, 1, N, N]"),
        (Convolution::new(100_000, &LEANING), "with N from 16 to 2048"),
        (Convolution::new(32, &LEANING[..2]), "its output has the shape [1, 2, 32, 32]"),
        (Convolution { padding: 0, ..good.clone() }, "its output has the shape [1, 3, 30, 30]"),
        (Convolution { then: "Shape", ..good.clone() }, "its output must be f32"),
        (Convolution { then: "Erode", ..good.clone() }, "Erode"),
        (Convolution { then: "Sqrt", ..good.clone() }, "its output has NaN in the tile at 36.10"),
        (Convolution::new(32, &[[600.0, 0.0, 0.0]]), "its output has 600 "),
    ] {
        files.write("rock.onnx", model.bytes());
        fails("", cause);
    }
    for bytes in [&b""[..], b"PK\x03\x04 a checkpoint", &good.bytes()[..150]] {
        files.write("rock.onnx", bytes);
        fails("", "rock.onnx: cannot be loaded as an ONNX model");
    }
}

#[test]
fn a_run_shows_its_progress_and_can_be_cancelled() {
    let (files, toml) =
        hills(place(36.1, -112.2), &Convolution::new(16, &[[fastrand::f32(), 0.0, 0.0]]));
    let watch = Watch::default();
    let own = watch.clone();
    let loading = std::thread::spawn(move || {
        own.follow_this_thread();
        files.try_planet(&toml, "displacement.model.width_m=1200").map(drop)
    });
    while !watch.stage().is_some_and(|(stage, share)| stage == "running rock.onnx" && share > 0.0) {
        assert!(!loading.is_finished());
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    watch.cancel();
    assert!(matches!(loading.join().unwrap(), Err(Error::Cancelled)));
}
