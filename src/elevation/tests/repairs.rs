use super::sea::SEA_MARK_M;
use super::*;
use image::{Luma, LumaA, Rgba};

const SURVEY: &str = "size = [24, 16]\nbounds = [10, 46, 10.008, 46.005]";

fn is_erased(x: usize, y: usize) -> bool {
    (9..13).contains(&x) && (5..9).contains(&y)
}

#[test]
fn clear_pixels_are_voids_whatever_they_hold() {
    let folder = Folder::new();
    let grey =
        |x, y| LumaA(if is_erased(x, y) { [60_000, 0] } else { [hill(x, y) as u16, 40_000] });
    picture(SIZE, grey).save(folder.path("a.png")).unwrap();
    assert_heights(&folder.read("a.png", TILE), SIZE, 1.0, hill);

    let packed =
        |x, y| Rgba(if is_erased(x, y) { [0; 4] } else { [128, hill(x, y) as u8, 0, 255] });
    picture(SIZE, packed).save(folder.path("a.webp")).unwrap();
    assert_heights(
        &folder.read("a.webp", &format!("{TILE}\nencoding = 'terrarium'")),
        SIZE,
        1.0,
        hill,
    );

    // Premultiplied, as EXR has it, with a soft edge.
    let alpha = |x, y| {
        if is_erased(x, y) {
            0.0
        } else if is_erased(x + 1, y) {
            0.25
        } else {
            1.0
        }
    };
    let channels =
        vec![("Y", pixels(SIZE, |x, y| alpha(x, y) * hill(x, y))), ("A", pixels(SIZE, alpha))];
    folder.write("a.exr", crate::formats::exr::encode([24, 16], channels, None).unwrap());
    assert_heights(&folder.read("a.exr", TILE), SIZE, 1.0, hill);

    picture(SIZE, |x, y| LumaA([hill(x, y) as u16, 0])).save(folder.path("a.png")).unwrap();
    assert_heights(&folder.read("a.png", TILE), SIZE, 0.0, hill);
}

#[test]
fn a_void_is_sea_only_if_it_runs_off_the_edge_from_a_shore_at_sea_level() {
    let folder = Folder::new();
    let land = |x: usize| 2.0 + 9.0 * x.saturating_sub(6) as f32;
    for (level_m, is_sea) in [(0.0, true), (300.0, false), (-2000.0, false)] {
        let value = |x, y| if x < 6 || is_erased(x, y) { f32::NAN } else { level_m + land(x) };
        folder.write("a.r32", bytes(SIZE, |x, y| value(x, y).to_le_bytes()));
        let file = folder.read("a.r32", SURVEY);
        assert!((file.metres.get(10, 6) - level_m - land(10)).abs() < 0.5);
        assert_eq!(file.metres.get(2, 8) == SEA_MARK_M, is_sea, "{level_m}");
        assert!(is_sea || (file.metres.get(2, 8) - level_m - 2.0).abs() < 5.0);
    }
}

#[test]
fn ground_at_0_m_is_sea_only_in_a_survey_and_only_from_its_edge() {
    let folder = Folder::new();
    let value = |coast: usize| {
        move |x, y| if x < coast || is_erased(x, y) { 0.0 } else { hill(x, y) }.to_le_bytes()
    };
    folder.write("coast.r32", bytes(SIZE, value(4)));
    folder.write("basin.r32", bytes(SIZE, value(0)));
    let coast = folder.read("coast.r32", SURVEY);
    assert_eq!(
        (coast.is_dry, coast.metres.get(2, 6), coast.metres.get(10, 6)),
        (false, SEA_MARK_M, 0.0)
    );
    assert!(folder.read("basin.r32", SURVEY).is_dry);
    for place in ["at = [40, -100]", ""] {
        let tile = folder.read("coast.r32", &format!("size = [24, 16]\npixel_m = 30\n{place}"));
        assert!(tile.is_dry && tile.range_m[0] == 0.0, "{place}");
    }
    assert!(!folder.read("coast.r32", &format!("size = [24, 16]\n{TILE}\noffset_m = -30")).is_dry);
}

#[test]
fn eight_bits_that_were_widened_are_smoothed_as_eight_bits_are() {
    let (folder, size) = (Folder::new(), [64, 64]);
    let level = |x: usize, y: usize| (100 + (2 * x + y) / 11) as u8;
    let keys = format!("{TILE}\nheight_m = 1000");
    picture(size, |x, y| Luma([level(x, y)])).save(folder.path("8.png")).unwrap();
    picture(size, |x, y| Luma([u16::from(level(x, y)) * 257])).save(folder.path("16.png")).unwrap();
    folder.write("32.r32", bytes(size, |x, y| (f32::from(level(x, y)) / 255.0).to_le_bytes()));
    let smooth = folder.read("8.png", &keys).metres;
    let steps_m = smooth.values[32 * 64..][8..56].windows(2).map(|pair| pair[1] - pair[0]);
    assert!(steps_m.fold(0.0, f32::max) < 1.5, "a terrace has steps of 3.9 m");
    for name in ["16.png", "32.r32"] {
        assert_heights(&folder.read(name, &keys), size, 1e-3, |x, y| smooth.get(x, y));
    }

    folder.write("shifted.r16", bytes(size, |x, y| [0, level(x, y)]));
    assert_heights(&folder.read("shifted.r16", &keys), size, 1e-3, |x, y| {
        smooth.get(x, y) * 256.0 / 257.0
    });
    picture(size, |x, y| Luma([(2 * x + y) as u16 / 5 * 428]))
        .save(folder.path("levelled.png"))
        .unwrap();
    let ramp = folder.read("levelled.png", TILE).metres;
    assert!(ramp.values[32 * 64..][8..56].windows(2).all(|pair| pair[1] - pair[0] < 250.0));

    let mesa = |x: usize, _| if x < 30 { 0 } else { u16::MAX };
    picture(size, |x, y| Luma([mesa(x, y)])).save(folder.path("mesa.png")).unwrap();
    assert_heights(&folder.read("mesa.png", &keys), size, 1e-4, |x, y| {
        f32::from(mesa(x, y)) / 65.535
    });
}

#[test]
fn a_surveys_undeclared_voids_are_found_above_its_ground_too() {
    let folder = Folder::new();
    for void in [-999.0, 9999.0, 65535.0] {
        let value = |x, y| if is_erased(x, y) { void } else { hill(x, y) }.to_string();
        folder.write("a.asc", ascii_grid("xllcorner 10\nyllcorner 46\ncellsize 0.001", value));
        assert_heights(&folder.read("a.asc", ""), SIZE, 1.0, hill);
    }
}
