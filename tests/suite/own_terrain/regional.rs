use super::*;
use overhang::NamedView;

/// A cone of 45 degrees on a plain at 2,000 m, in 101 pixels of 30 m.
fn cone_m(x: f64, y: f64) -> f64 {
    2000.0 + (1000.0 - 30.0 * (x - 50.0).hypot(y - 50.0)).max(0.0)
}

/// The default planet has deep ocean here.
const CONE: &str = "[[elevation]]\nfile = 'cone.r32'\nat = [-30, -140]\npixel_m = 30";

fn cone() -> (Files, Place) {
    let files = Files::new();
    files.floats("cone.r32", [101, 101], cone_m);
    (files, place(-30.0, -140.0))
}

#[test]
fn a_file_finer_than_the_lattice_is_true_to_its_pixels_on_a_cube_corner_and_a_pole() {
    let files = Files::new();
    let rough_m = |x: f64, y: f64| 3000.0 + (x * 12.9898 + y * 78.233).sin();
    files.floats("lidar.r32", [65, 65], rough_m);
    for centre in awkward_places() {
        let at = format!("at = [{}, {}]", centre.lat_deg(), centre.lon_deg());
        let planet =
            files.planet(&format!("[[elevation]]\nfile = 'lidar.r32'\npixel_m = 0.5\n{at}"), PLAIN);
        for (index, point) in
            planet.patch(centre, 32.0, 0.5).unwrap().positions().iter().enumerate()
        {
            let error_m = point.length()
                - EARTH_RADIUS_M
                - rough_m((index % 65) as f64, (64 - index / 65) as f64);
            assert!(error_m.abs() < 0.002, "{centre:?}, pixel {index}: {error_m}");
        }
    }
}

#[test]
fn a_regional_file_stands_on_no_pedestal_and_its_rim_is_no_cliff() {
    let (files, centre) = cone();
    assert!(height_m(&planet(NOISE), centre) < -2000.0);
    let planet = files.planet(CONE, PLAIN);
    for way in [DVec2::X, DVec2::NEG_Y, DVec2::NEG_ONE] {
        assert!(steepest(&planet, beside(centre, way * 1515.0), 128.0, 2.0) < 0.05);
        for distance_m in [2500.0, 6000.0, 20_000.0, 50_000.0] {
            let outside_m = height_m(&planet, beside(centre, way * distance_m));
            assert!((outside_m - 2000.0).abs() < 900.0, "{outside_m} m at {distance_m} m");
        }
    }
    let far = beside(centre, [400_000.0, 0.0]);
    assert!(
        (height_m(&planet, far)
            - height_m(&crate::support::planet(&format!("{NOISE} {PLAIN}")), far))
        .abs()
            < 0.01
    );
}

#[test]
fn a_stray_pixel_at_the_edge_grows_no_taller_outside_it() {
    let (files, centre) = cone();
    files.floats("cone.r32", [101, 101], |x, y| if x + y == 0.0 { 2300.0 } else { 2000.0 });
    let patch =
        files.planet(CONE, PLAIN).patch(beside(centre, [-1500.0, 1500.0]), 240.0, 5.0).unwrap();
    assert!(patch.positions().iter().all(|at| at.length() < EARTH_RADIUS_M + 2360.0));
}

#[test]
fn tiles_side_by_side_stay_true_and_a_later_file_lies_over_them() {
    let files = Files::new();
    let hills_m = |x: f64, y: f64| 800.0 + 200.0 * (0.3 * x).sin() * (0.2 * y).cos();
    files.floats("west.r32", [40, 40], hills_m);
    files.floats("east.r32", [40, 40], |x, y| hills_m(x + 40.0, y));
    files.floats("pad.r32", [9, 9], |_, _| 900.0);
    let tiles = "[[elevation]]\nfile = 'west.r32'\nbounds = [179.96, 10, 180, 10.04]
                 [[elevation]]\nfile = 'east.r32'\nbounds = [-180, 10, -179.96, 10.04]";
    let at = |x: f64, y: f64| place(10.04 - (y + 0.5) / 1000.0, 179.96 + (x + 0.5) / 1000.0);
    let planet = files.planet(tiles, PLAIN);
    for (x, y) in [(0.0, 0.0), (38.0, 7.0), (39.0, 7.0), (39.0, 39.0), (40.0, 7.0), (79.0, 20.0)] {
        assert!((height_m(&planet, at(x, y)) - hills_m(x, y)).abs() < 0.02, "{x}, {y}");
    }
    assert!(steepest(&planet, at(39.5, 16.0), 256.0, 4.0) < 0.7);

    let pad =
        format!("{tiles}\n[[elevation]]\nfile = 'pad.r32'\nat = [10.02, 179.98]\npixel_m = 5");
    let (planet, centre) = (files.planet(&pad, PLAIN), place(10.02, 179.98));
    assert!((height_m(&planet, beside(centre, [20.0, -20.0])) - 900.0).abs() < 0.01);
    // Ground that is level at the pad must be steeper than the hills, to meet them again.
    let hills = steepest(&files.planet(tiles, PLAIN), centre, 1024.0, 8.0);
    assert!(steepest(&planet, centre, 1024.0, 8.0) < 2.0 * hills);
    assert!((height_m(&planet, at(60.0, 20.0)) - hills_m(60.0, 20.0)).abs() < 0.02);
}

#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn an_even_slope_in_a_30_m_survey_gets_walls_that_overhang_and_the_views_go_there() {
    let (files, centre) = cone();
    let planet = files.planet(CONE, "");
    for &name in NamedView::ALL {
        let target = planet.view_target(name).unwrap();
        assert!(target.up().distance(centre.up()) * EARTH_RADIUS_M < 1100.0, "{name}: {target:?}");
    }
    let target = planet.view_target(NamedView::Cliff).unwrap();
    let patch = planet.patch(target, 200.0, 1.0).unwrap();
    let facing_down = |corners: &[usize; 3]| {
        let [a, b, c] = corners.map(|index| patch.positions()[index]);
        (b - a).cross(c - a).dot(a) < 0.0
    };
    assert!(patch.triangles().filter(facing_down).count() > 1000);

    // The detail stays within about a pixel of the survey, and leaves its plain alone.
    let base = files.planet(CONE, "displacement.strength=0");
    for (index, point) in base.patch(centre, 3000.0, 15.0).unwrap().positions().iter().enumerate() {
        let (x, y) = ((index % 201) as f64 / 2.0, (index / 201) as f64 / 2.0);
        let limit_m = if (x - 50.0).hypot(y - 50.0) > 38.0 { 1.0 } else { 45.0 };
        assert!((point.length() - EARTH_RADIUS_M - cone_m(x, y)).abs() < limit_m, "{x}, {y}");
    }
}

#[test]
fn a_sculpted_tile_needs_only_its_width_and_height_and_stands_on_dry_land() {
    let files = Files::new();
    let steps =
        pixels([65; 2], |x, y| ((x - 32.0).hypot(y - 32.0) / -20.0 + 1.0).max(0.0) * 65535.0);
    files.write("tile.r16", steps.flat_map(|v| (v as u16).to_le_bytes()).collect::<Vec<_>>());
    let planet =
        files.planet("[[elevation]]\nfile = 'tile.r16'\nwidth_m = 4000\nheight_m = 1200", PLAIN);
    let centre = planet.view_target(NamedView::Orbit).unwrap();
    let [top_m, foot_m, corner_m] = [[0.0, 0.0], [1250.0, 0.0], [2000.0, 2000.0]]
        .map(|at| height_m(&planet, beside(centre, at)));
    assert!(
        (top_m - corner_m - 1200.0).abs() < 0.01
            && (foot_m - corner_m).abs() < 0.01
            && corner_m.abs() < 0.01
    );
    let around = planet.patch(centre, 40_000.0, 500.0).unwrap();
    let is_outside = |at: &&DVec3| at.reject_from(centre.up()).length() > 2900.0;
    assert!(around.positions().iter().filter(is_outside).all(|at| at.length() > EARTH_RADIUS_M));
}
