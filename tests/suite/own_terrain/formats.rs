//! `tests/other_programs` has the formats that GDAL writes.

use super::*;

const SIZE: [u32; 2] = [21, 13];
const PLACED: &str = "at = [40, -100]\npixel_m = 30";

/// Whole numbers that fit every encoding, and differ in every pixel.
fn formula(x: f64, y: f64) -> f64 {
    (900.0 + 31.0 * x + 7.0 * y + 90.0 * (0.6 * x + 0.9 * y).sin()).round()
}

fn assert_true_to_pixels(files: &Files, name: &str, keys: &str, at: impl Fn(f64, f64) -> Place) {
    let planet = files.planet(&format!("[[elevation]]\nfile = '{name}'\n{keys}"), PLAIN);
    for (x, y) in [(0.0, 0.0), (20.0, 0.0), (0.0, 12.0), (20.0, 12.0), (7.0, 4.0)] {
        let found_m = height_m(&planet, at(x, y));
        assert!((found_m - formula(x, y)).abs() < 0.005, "{name} at {x}, {y}: {found_m}");
    }
}

fn on_tile(x: f64, y: f64) -> Place {
    beside(place(40.0, -100.0), [(x - 10.0) * 30.0, (6.0 - y) * 30.0])
}

fn bytes<const N: usize>(encode: impl Fn(f64) -> [u8; N]) -> Vec<u8> {
    pixels(SIZE, formula).flat_map(encode).collect()
}

#[test]
fn raw_files_are_read_in_every_encoding() {
    let files = Files::new();
    for (encoding, bytes, offset_m) in [
        ("u16le", bytes(|v| (v as u16 + 40_000).to_le_bytes()), -40_000),
        ("u16be", bytes(|v| (v as u16 + 40_000).to_be_bytes()), -40_000),
        ("i16le", bytes(|v| (v as i16 - 1200).to_le_bytes()), 1200),
        ("i16be", bytes(|v| (v as i16 - 1200).to_be_bytes()), 1200),
        ("f32le", bytes(|v| (v as f32).to_le_bytes()), 0),
        ("f32be", bytes(|v| (v as f32).to_be_bytes()), 0),
    ] {
        files.write("a.RAW", bytes);
        let keys =
            format!("{PLACED}\nencoding = '{encoding}'\nsize = [21, 13]\noffset_m = {offset_m}");
        assert_true_to_pixels(&files, "a.RAW", &keys, on_tile);
    }
}

#[test]
fn the_byte_order_of_floats_is_found_whether_or_not_they_are_whole() {
    let files = Files::new();
    for (scale, encode) in [1.0, 1.0 / 3.0]
        .into_iter()
        .flat_map(|scale| [f32::to_le_bytes, f32::to_be_bytes].map(|encode| (scale, encode)))
    {
        files.write("a.r32", bytes(|v| encode((v * scale) as f32)));
        assert_true_to_pixels(
            &files,
            "a.r32",
            &format!("{PLACED}\nsize = [21, 13]\nscale_m = {}", 1.0 / scale),
            on_tile,
        );
    }
}

#[test]
fn images_are_read_grey_packed_or_float() {
    let files = Files::new();
    let colours = |name: &str, pack: fn(f64) -> f64| {
        let rgb =
            bytes(|v| <[u8; 3]>::try_from(&(pack(v).round() as u32).to_be_bytes()[1..]).unwrap());
        image::save_buffer(files.path(name), &rgb, 21, 13, image::ColorType::Rgb8).unwrap();
    };
    colours("terrarium.png", |m| (m + 32768.0) * 256.0);
    colours("terrain-rgb.png", |m| (m + 10_000.0) * 10.0);
    for encoding in ["terrarium", "terrain-rgb"] {
        let keys = format!("{PLACED}\nencoding = '{encoding}'");
        assert_true_to_pixels(&files, &format!("{encoding}.png"), &keys, on_tile);
    }
    let grey = bytes(|v| (v as u16 * 15).to_ne_bytes());
    image::save_buffer(files.path("a.png"), &grey, 21, 13, image::ColorType::L16).unwrap();
    assert_true_to_pixels(
        &files,
        "a.png",
        "at = [40, -100]\nwidth_m = 600\nheight_m = 4369",
        on_tile,
    );
    let unit = |x, y| <(f32, f32, f32)>::from([formula(x as f64, y as f64) as f32 / 2048.0; 3]);
    exr::prelude::write_rgb_file(files.path("a.exr"), 21, 13, unit).unwrap();
    assert_true_to_pixels(&files, "a.exr", &format!("{PLACED}\nheight_m = 2048"), on_tile);
}

#[test]
fn numpy_arrays_are_read_in_either_order_with_a_models_extra_axes() {
    let files = Files::new();
    let by_columns = pixels([13, 21], |y, x| formula(x, y)).flat_map(f64::to_be_bytes).collect();
    for (descr, fortran, shape, data) in [
        ("<f4", "False", "1, 1, 13, 21", bytes(|v| (v as f32).to_le_bytes())),
        ("<u2", "False", "13, 21, 1", bytes(|v| (v as u16).to_le_bytes())),
        (">f8", "True", "13, 21", by_columns),
    ] {
        let header =
            format!("{{'descr': '{descr}', 'fortran_order': {fortran}, 'shape': ({shape}), }}");
        files.write(
            "a.npy",
            [b"\x93NUMPY\x01\x00\x76\x00", format!("{header:117}\n").as_bytes(), &data].concat(),
        );
        assert_true_to_pixels(&files, "a.npy", PLACED, on_tile);
    }
}

#[test]
fn srtm_tiles_lie_by_their_name_and_ascii_grids_by_their_header() {
    let files = Files::new();
    let square = pixels([21, 21], formula).flat_map(|v| (v as i16).to_be_bytes());
    files.write("s14w060.SRTMGL1.hgt", square.collect::<Vec<_>>());
    let on_grid = |x: f64, y: f64| place(-13.0 - y / 20.0, -60.0 + x / 20.0);
    assert_true_to_pixels(&files, "s14w060.SRTMGL1.hgt", "", on_grid);

    let values: Vec<_> = pixels(SIZE, formula).map(|v| format!("{v},0")).collect();
    let header =
        "\u{feff}NCOLS 21\r\nnrows 13\r\nxllcenter -60\r\nyllcorner -13.625\r\ncellsize 0.05\r\n";
    files.write("a.asc", header.to_owned() + &values.join(" "));
    assert_true_to_pixels(&files, "a.asc", "", on_grid);
}

#[test]
fn voids_of_every_spelling_are_filled_with_no_pit_or_spike() {
    let files = Files::new();
    let ramp = |x: f64, y: f64| 1000.0 + 6.0 * x - 4.0 * y;
    for (void, keys) in
        [(-9999.0, ""), (-32768.0, ""), (-3.4e38, ""), (f64::NAN, ""), (0.0, "nodata = 0")]
    {
        let hole = |x: f64, y: f64| {
            (x - 20.0).hypot(y - 20.0) < 9.0 || (x, y) == (3.0, 5.0) || x + y > 78.0
        };
        files.floats("a.r32", [41, 41], |x, y| if hole(x, y) { void } else { ramp(x, y) });
        let planet =
            files.planet(&format!("[[elevation]]\nfile = 'a.r32'\n{PLACED}\n{keys}"), PLAIN);
        let patch = planet.patch(place(40.0, -100.0), 1200.0, 30.0).unwrap();
        for (index, point) in patch.positions().iter().enumerate() {
            let (x, y) = ((index % 41) as f64, (40 - index / 41) as f64);
            let error_m = (point.length() - EARTH_RADIUS_M - ramp(x, y)).abs();
            // A corner has nothing beyond it to lean on.
            assert!(
                error_m < if x + y > 78.0 { 10.0 } else { 0.5 },
                "{void} at {x}, {y}: {error_m}"
            );
        }
    }
}

#[test]
fn eight_bits_and_swapped_bytes_make_no_cliffs() {
    let files = Files::new();
    // A slope of 0.1, which 8 bits turn into steps of 4.7 m between pixels 2 m apart.
    let share = |x: f64, y: f64| 0.3 + (0.8 * x + 0.6 * y) * 0.2 / 1200.0;
    let eight: Vec<_> = pixels([257; 2], share).map(|v| (v * 255.0).round() as u8).collect();
    image::save_buffer(files.path("a.png"), &eight, 257, 257, image::ColorType::L8).unwrap();
    let swapped = pixels([257; 2], share).flat_map(|v| ((v * 65535.0) as u16).to_be_bytes());
    files.write("a.r16", swapped.collect::<Vec<_>>());
    for name in ["a.png", "a.r16"] {
        let toml = format!(
            "[[elevation]]\nfile = '{name}'\nat = [40, -100]\nwidth_m = 512\nheight_m = 1200"
        );
        let planet = files.planet(&toml, PLAIN);
        let slope = steepest(&planet, place(40.0, -100.0), 400.0, 2.0);
        assert!((0.07..0.2).contains(&slope), "{name}: {slope}");
        assert!(
            (height_m(&planet, place(40.0, -100.0)) - 1200.0 * share(128.0, 128.0)).abs() < 2.4
        );
    }
}
