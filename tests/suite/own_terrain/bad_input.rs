use super::*;
use crate::program::*;

fn samples() -> Files {
    let files = Files::new();
    let hill = |x: f64, y: f64| 2000.0 + 900.0 * (0.1 * x).sin() * (0.13 * y).cos();
    let bytes = |encode: fn(u16) -> [u8; 2]| {
        pixels([64; 2], hill).flat_map(|v| encode(v as u16)).collect::<Vec<_>>()
    };
    files.write("a.r16", bytes(u16::to_le_bytes));
    files.write("swapped.r16", bytes(u16::to_be_bytes));
    let tile: Vec<_> = pixels([61; 2], hill).flat_map(|v| (v as u16).to_be_bytes()).collect();
    files.write("N10E020.hgt", &tile);
    files.write("unnamed.hgt", &tile);
    files.floats("holes.r32", [8, 8], |x, y| if x == y { -9999.0 } else { x });
    files.exr("a.exr", 64, |x, y| DVec3::splat(hill(x, y)));
    files.exr("vector.exr", 4, |x, y| DVec3::new(x, y, 1.0));
    image::save_buffer(
        files.path("a.png"),
        &bytes(u16::to_ne_bytes),
        64,
        64,
        image::ColorType::L16,
    )
    .unwrap();
    image::GrayImage::new(4, 4).save(files.path("eight.png")).unwrap();
    image::RgbImage::from_pixel(4, 4, image::Rgb([9, 200, 9]))
        .save(files.path("photo.png"))
        .unwrap();
    let tiff = std::fs::File::create(files.path("a.tif")).unwrap();
    let values: Vec<_> = pixels([64; 2], hill).map(|v| v as f32).collect();
    let mut encoder = tiff::encoder::TiffEncoder::new(tiff).unwrap();
    encoder.write_image::<tiff::encoder::colortype::Gray32Float>(64, 64, &values).unwrap();
    files.write(
        "a.asc",
        "ncols 2\nnrows 2\nxllcorner 500000\nyllcorner 4000000\ncellsize 30\n".to_owned()
            + &"100.00000000000000000000 ".repeat(4),
    );
    let header = "{'descr': '<u2', 'fortran_order': False, 'shape': (64, 64), }";
    files.write(
        "a.npy",
        [
            b"\x93NUMPY\x01\x00\x76\x00",
            format!("{header:117}\n").as_bytes(),
            &bytes(u16::to_le_bytes),
        ]
        .concat(),
    );
    files
}

#[test]
fn a_truncated_file_of_any_format_is_an_error_that_says_so() {
    let files = samples();
    for name in ["a.png", "a.tif", "a.exr", "a.npy", "a.asc", "a.r16", "N10E020.hgt"] {
        let whole = std::fs::read(files.path(name)).unwrap();
        for kept in [1, 9, 40, whole.len() / 2, whole.len() * 4 / 5 - 1] {
            files.write(name, &whole[..kept]);
            let expected = if kept > 40 { "truncated" } else { name };
            refuse(files.0.path(), &format!("info {name}"), 1, expected);
        }
    }
}

#[test]
fn an_error_names_the_key_that_would_settle_it() {
    let files = samples();
    files.write("wide.raw", [0; 600]);
    files.write("a.jp2", [7; 600]);
    files.write("huge.asc", "ncols 100000\nnrows 100000\nxllcorner 0\nyllcorner 0\ncellsize 1\n0");
    for (arguments, code, expected) in [
        ("info wide.raw", 1, "ambiguous; set `size = [COLUMNS, ROWS]`"),
        ("info wide.raw --set elevation.size=20,20", 1, "`size` or `encoding` is wrong"),
        ("info a.jp2", 1, "set `encoding` and `size`"),
        ("info photo.png", 1, "set `encoding` to terrarium or terrain-rgb"),
        ("info a.png --set elevation.encoding=terrarium", 1, "not an 8-bit colour image"),
        ("info a.asc", 1, "projection is unknown, and is not degrees; set `crs`"),
        ("info a.asc --set elevation.crs=EPSG:99999", 1, "`EPSG:99999` is unknown"),
        ("info a.asc --set elevation.crs=+proj=made_up", 1, "set `crs`"),
        ("info a.asc --set elevation.crs=4326", 1, "check `crs` and `bounds`"),
        ("info a.png --set elevation.crs=EPSG:3857", 1, "set `bounds`"),
        ("info a.png --set elevation.at=1,2", 1, "needs `width_m`"),
        ("info a.png --set elevation.scale_m=1000", 1, "check `scale_m`"),
        ("info a.png --width-m 9e7", 1, "lower `width_m`"),
        ("info a.png --height-m 5 --set elevation.scale_m=1", 2, "not both"),
        ("info a.png --set elevation.bounds=0,10,5,0", 2, "west, south, east, north"),
        ("info unnamed.hgt", 1, "as N46W122.hgt does"),
        ("info eight.png --set elevation.nodata=0", 1, "nothing but voids"),
        ("info huge.asc", 1, "100000 x 100000"),
        ("info none.tif", 1, "none.tif: cannot read"),
        ("info --width-m 4000", 2, "0 elevation file"),
        (
            "query --at 0,0 --set displacement.surface_aligned.map.file=vector.exr",
            1,
            "takes a grey map",
        ),
        (
            "query --at 0,0 --technique vector --set displacement.vector.map.file=a.png",
            1,
            "needs three",
        ),
        ("query --at 0,0 --set protect.file=eight.png", 1, "set `protect.at`"),
    ] {
        refuse(files.0.path(), arguments, code, expected);
    }
}

#[test]
fn every_guess_is_announced_and_info_shows_what_was_understood() {
    let files = samples();
    for (arguments, warning, shown) in [
        ("a.png", "covers the whole planet", "place: the whole planet"),
        ("a.tif", "no height scale", "TIFF, float"),
        ("a.r16 --width-m 630 --height-m 65535", "taken to be u16le", "pixel: 10.000 x 10.000 m"),
        ("swapped.r16", "byte order or sign is taken to be u16be", "to 2899.00 m"),
        (
            "swapped.r16 --set elevation.encoding=u16le",
            "try `encoding = \"u16be\"`",
            "64 x 64 pixels",
        ),
        ("eight.png --height-m 1200", "only 8 bits, in steps of 4.71 m", "8-bit unsigned"),
        ("holes.r32", "-9999 is taken to mark voids", "voids: 8 filled"),
        ("N10E020.hgt", "", "around 10.50000, 20.50000"),
        ("a.asc --set elevation.crs=EPSG:32612", "", "around 36.14499, -110.99967"),
    ] {
        let Output { stdout, stderr, .. } = succeed(files.0.path(), &format!("info {arguments}"));
        assert!(
            stderr.is_empty() && stdout.contains("assumed") != warning.is_empty(),
            "{arguments}: {stderr}"
        );
        assert!(stdout.contains(shown) && stdout.contains(warning), "{arguments}: {stdout}");
    }
    let said = succeed(files.0.path(), "query --at 0,0 --elevation holes.r32").stderr;
    assert!(said.contains("warning: holes.r32: -9999 is taken to mark voids"));
}
