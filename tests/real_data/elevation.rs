//! Real elevation files.

use overhang::{Gpu, NamedView, Place, Planet, RenderOptions, Renderer, Scene, View};
use std::path::PathBuf;
use std::sync::LazyLock;

const EARTH: &str = "earth_etopo2022_u16.toml";
static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::new().unwrap());

fn file(name: &str) -> PathBuf {
    crate::data("elevation").join(name)
}

fn planet(name: &str, detail: f64) -> Planet {
    let mut scene = Scene::open(file(name)).unwrap();
    scene.set("terrain.detail", detail).unwrap();
    scene.set("displacement.strength", detail).unwrap();
    Planet::new(&GPU, &scene).unwrap()
}

fn earth(detail: f64) -> Planet {
    planet(EARTH, detail)
}

fn renderer() -> Renderer {
    let mut options = RenderOptions::default();
    options.size = [241, 241];
    Renderer::new(&GPU, options).unwrap()
}

#[test]
fn every_file_has_the_heights_that_gdal_reads() {
    let cases = crate::cases("elevation");
    assert!(cases.len() >= 10);
    for case in cases {
        let (planet, points) =
            (planet(case["scene"].as_str().unwrap(), 0.0), case["points"].as_array().unwrap());
        assert!(points.len() > 10);
        for point in points {
            let [lat, lon, metres] =
                ["lat", "lon", "metres"].map(|key| point[key].as_f64().unwrap());
            let hits_m = planet.crossings(&[Place::new(lat, lon).unwrap()]).unwrap().concat();
            // The points are pixels' centres, so this can be far tighter than their own tolerances.
            assert!(
                hits_m.len() == 1 && (hits_m[0] - metres).abs() <= 0.02,
                "{} at {point}: {hits_m:?}",
                case["scene"]
            );
        }
    }
}

#[test]
fn the_cliffs_of_30_m_surveys_overhang() {
    for (name, lat, lon) in [
        ("grand_canyon_terrarium.toml", 36.1, -112.23),
        ("exploradores_aster_utm.toml", -46.56, -73.23),
    ] {
        let planet = planet(name, 1.0);
        let target = planet.view_target(NamedView::Cliff).unwrap();
        assert!(
            (target.lat_deg() - lat).abs() < 0.1 && (target.lon_deg() - lon).abs() < 0.13,
            "{name}: {target:?}"
        );
        let patch = planet.patch(target, 200.0, 1.0).unwrap();
        let faces_down = |corners: &[usize; 3]| {
            let [a, b, c] = corners.map(|index| patch.positions()[index]);
            (b - a).cross(c - a).dot(a) < 0.0
        };
        assert!(patch.triangles().filter(faces_down).count() > 2000, "{name}");
    }
}

#[test]
fn below_the_radius_of_mars_ground_and_sky_are_drawn() {
    let (planet, mut renderer) = (planet("mars_megt90n000cb.toml", 1.0), renderer());
    let place = Place::new(-13.9, -59.2).unwrap();
    let ground_m = planet.crossings(&[place]).unwrap()[0][0];
    assert!(ground_m < -2000.0);
    let view = View::new(place, planet.scene().radius_m() + ground_m + 400.0, 0.0, 0.0);
    renderer.draw_still(&planet, &view).unwrap();
    let (depths_m, picture) = (renderer.read_depth().unwrap(), renderer.read_picture().unwrap());
    let [sky, ground] = [10, 230].map(|row| row * 241 + 120);
    assert!(depths_m[sky].is_infinite() && depths_m[ground] < 5000.0);
    assert!([sky, ground].iter().all(|pixel| (40..250).contains(&picture[4 * pixel])));
}

#[test]
fn from_orbit_the_sahara_is_east_of_the_atlantic_and_north_of_the_gulf_of_guinea() {
    let (planet, mut renderer) = (earth(1.0), renderer());
    let view = View::new(Place::new(15.0, -5.0).unwrap(), 14e6, 0.0, -90.0);
    renderer.draw_still(&planet, &view).unwrap();
    let picture = renderer.read_picture().unwrap();
    let is_sea =
        |x: usize, y: usize| picture[(y * 241 + x) * 4 + 2] / 2 > picture[(y * 241 + x) * 4];
    assert_eq!([is_sea(160, 95), is_sea(60, 95), is_sea(130, 165)], [false, true, true]);
}

#[test]
fn the_horizon_view_shows_high_mountains_with_detail_finer_than_the_file() {
    let target = earth(1.0).view_target(NamedView::Horizon).unwrap();
    let [(plain_m, _), (detailed_m, highest_m)] = [0.0, 1.0].map(|detail| {
        let patch = earth(detail).patch(target, 6400.0, 200.0).unwrap();
        let altitudes_m: Vec<_> =
            patch.positions().iter().map(|at| at.length() - 6_371_000.0).collect();
        let bends = altitudes_m
            .chunks(33)
            .flat_map(|row| row.windows(3))
            .map(|m| (m[0] - 2.0 * m[1] + m[2]).abs());
        (bends.sum::<f64>() / (33.0 * 31.0), altitudes_m.iter().copied().fold(0.0, f64::max))
    });
    assert!(plain_m < 1.0 && detailed_m > 10.0, "{plain_m} and {detailed_m}");
    assert!((5000.0..9500.0).contains(&highest_m), "{highest_m}");
}
