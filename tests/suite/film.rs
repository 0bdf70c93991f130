//! Films and HDR frames. `tests/other_programs` has `ffmpeg` encode one.

use crate::export::read;
use crate::program::*;
use crate::support::wall;

#[test]
fn a_film_that_cannot_be_made_is_refused_before_any_drawing() {
    let folder = tempfile::tempdir().unwrap();
    let film = "render -o film.mp4 --path descent";
    let mut without = command(folder.path(), film);
    // Were it to draw first, it would fail for want of an adapter.
    without.env("PATH", folder.path()).env("WGPU_ADAPTER_NAME", "none");
    assert_one_error(without, 1, "a film needs ffmpeg");
    refuse(folder.path(), &format!("{film} --size 65x64"), 2, "must be even");
    refuse(folder.path(), &format!("{film} --range 1-2"), 2, "no --range");
    refuse(folder.path(), "render -o film.mp4", 2, "needs --path");
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn an_exr_holds_linear_light_that_the_picture_is_a_rising_curve_of() {
    let folder = tempfile::tempdir().unwrap();
    wall::copy_to(folder.path());
    let render = |name: &str, stops: f32| {
        let view = format!("--size 48x27 --quality low --set light.exposure={stops}");
        succeed(folder.path(), &format!("render scene.toml -o {name} {view}"));
        folder.path().join(name)
    };
    let [own, brighter] = [0.0, 3.0].map(|stops| read::exr(&render("light.exr", stops)).remove(1));
    assert!(own.iter().zip(&brighter).all(|(own, brighter)| (brighter / own - 8.0).abs() < 0.2));
    assert!(brighter.iter().any(|&green| green > 2.0));

    let picture = image::open(render("picture.png", 0.0)).unwrap().into_rgb8();
    let pairs: Vec<_> = own.iter().zip(picture.pixels().map(|pixel| pixel[1])).collect();
    assert!(pairs.iter().all(|a| pairs.iter().all(|b| *a.0 < 1.5 * b.0 || a.1 >= b.1)));
}
