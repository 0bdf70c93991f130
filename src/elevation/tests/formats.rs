use super::*;
use exr::prelude::{
    AnyChannel, AnyChannels, Encoding, FlatSamples, Image, ImageAttributes, IntegerBounds, Layer,
    LayerAttributes, WritableImage,
};
use image::{Luma, Rgb};
use std::io::Write;

#[test]
fn pictures_of_every_everyday_format_are_grey_even_if_dithered() {
    let folder = Folder::new();
    let dithered = picture(SIZE, |x, y| {
        Rgb([0, 1, 2].map(|channel| hill(x, y) as u8 + u8::from((x + y) % 3 == channel)))
    });
    for (name, within_m) in [
        ("a.png", 1.0),
        ("a.bmp", 1.0),
        ("a.TGA", 1.0),
        ("a.webp", 1.0),
        ("a.ppm", 1.0),
        ("a.jpg", 5.0),
    ] {
        dithered.save(folder.path(name)).unwrap();
        assert_heights(&folder.read(name, TILE), SIZE, within_m, hill);
    }
    folder.write(
        "a.pgm",
        [
            b"P5\n# a remark\n24 16\n65535\n",
            &bytes(SIZE, |x, y| (hill(x, y) as u16 * 3).to_be_bytes())[..],
        ]
        .concat(),
    );
    assert_heights(&folder.read("a.pgm", TILE), SIZE, 0.0, |x, y| 3.0 * hill(x, y));

    folder.write(
        "a.pgm",
        format!("P2 24 16 2000 {}", pixels(SIZE, |x, y| hill(x, y).to_string()).join(" ")),
    );
    assert_heights(
        &folder.read("a.pgm", &format!("{TILE}\nheight_m = 4000")),
        SIZE,
        0.0,
        |x, y| 2.0 * hill(x, y),
    );

    picture(SIZE, |x, y| Rgb([hill(x, y) as u8, hill(x, y) as u8 - 15, 20]))
        .save(folder.path("a.png"))
        .unwrap();
    folder.assert_refused("a.png", TILE, "is in colour");
}

#[test]
fn an_exr_gives_the_part_or_channel_that_is_named_for_heights_or_asks() {
    let folder = Folder::new();
    let write = |parts: &[(&str, &[&str])], right: &str| {
        let part = |&(part, names): &(&str, &[&str])| {
            let channel =
                |name: &&str| {
                    let values = pixels(SIZE, |x, y| {
                        if right == part || right == *name { hill(x, y) } else { 0.5 }
                    });
                    AnyChannel::new(*name, FlatSamples::F32(values))
                };
            let attributes = if part.is_empty() {
                LayerAttributes::default()
            } else {
                LayerAttributes::named(part)
            };
            Layer::new(
                (24, 16),
                attributes,
                Encoding::FAST_LOSSLESS,
                AnyChannels::sort(names.iter().map(channel).collect()),
            )
        };
        let attributes = ImageAttributes::new(IntegerBounds::from_dimensions((24, 16)));
        Image::from_layers(attributes, parts.iter().map(part).collect::<Vec<_>>())
            .write()
            .to_file(folder.path("a.exr"))
            .unwrap();
    };
    type Part<'a> = (&'a str, &'a [&'a str]);
    let cases: [(&[Part], _, _); 5] = [
        (&[("flow", &["Y"]), ("Height", &["R", "G", "B"])], "Height", ""),
        (&[("", &["debris", "height", "mask"])], "height", ""),
        (&[("", &["R", "G", "B", "elevation.Z"])], "elevation.Z", ""),
        (&[("", &["Y", "Z"])], "Y", ""),
        (&[("", &["bedrock", "sediment"])], "sediment", "channel = 'sediment'"),
    ];
    for (parts, right, keys) in cases {
        write(parts, right);
        assert_heights(&folder.read("a.exr", &format!("{TILE}\n{keys}")), SIZE, 0.0, hill);
    }
    folder.assert_refused("a.exr", TILE, "(bedrock, sediment); set `channel`");
}

#[test]
fn lines_of_x_y_and_z_make_a_grid_in_any_order_and_spelling() {
    let folder = Folder::new();
    let spellings = [
        ("", " ", '.'),
        ("X,Y,Z\n", ",", '.'),
        ("Ost;Nord;H\n", ";", ','),
        ("", ", ", '.'),
        ("", "\t", ','),
    ];
    for (heading, between, mark) in spellings {
        // By columns, from the south.
        let line = |y: usize, x: usize| {
            let numbers =
                [10.0 + x as f64 / 1200.0, 46.0 + y as f64 / 1200.0, hill(x, 15 - y).into()];
            numbers
                .map(|number| format!("{number:.6}").replace('.', &mark.to_string()))
                .join(between)
        };
        folder.write("a.xyz", heading.to_owned() + &pixels([16, 24], line).join("\r\n"));
        let file = folder.read("a.xyz", "");
        assert_heights(&file, SIZE, 0.0, hill);
        assert_starts_at(&file, [46.0125, 10.0]);
    }
    folder.write(
        "a.xyz",
        pixels([50, 1], |n, _| format!("{} {} 5", n * n % 97, n * 31 % 89)).join("\n"),
    );
    folder.assert_refused("a.xyz", TILE, "gdal_grid");

    let line = |x, y| format!("\"{}\",\"7\",\"{}\",\"{}\"", hill(x, y), 900 - 30 * y, 30 * x);
    folder.write("a.csv", format!("Height,id,Northing,Easting\n{}", pixels(SIZE, line).join("\n")));
    assert_heights(&folder.read("a.csv", TILE), SIZE, 0.0, hill);
}

#[test]
fn an_srtm_tile_is_read_zipped_or_gzipped_and_refused_if_cut_short() {
    let folder = Folder::new();
    let tile = bytes([21, 21], |x, y| (hill(x, y) as i16).to_be_bytes());
    let mut zip = zip::ZipWriter::new(std::fs::File::create(folder.path("download.zip")).unwrap());
    for (name, contents) in [
        ("readme.txt", &b"hello"[..]),
        ("tiles/N46W122.hgt", &tile),
        ("__MACOSX/._N46W122.hgt", b""),
    ] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(contents).unwrap();
    }
    zip.finish().unwrap();
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    gzip.write_all(&tile).unwrap();
    folder.write("N46W122.hgt.gz", gzip.finish().unwrap());
    for name in ["download.zip", "N46W122.hgt.gz"] {
        assert_heights(&folder.read(name, ""), [21, 21], 0.0, hill);
        assert_starts_at(&folder.read(name, ""), [47.0, -122.0]);
    }
    folder.write("N46W122.hgt", vec![1; 2 << 20]);
    folder.assert_refused("N46W122.hgt", "", "truncated");
}

#[test]
fn a_sculpting_tools_tiles_are_one_terrain_whichever_way_they_are_cut() {
    let folder = Folder::new();
    let whole = |x, y| 7.0 * hill(x, y);
    let names = ["b_x1_y0", "b_x0_y0", "b_x2_y0", "b_x0_y1", "b_x2_y1", "b_x1_y1"];
    let entries = |names: &[&str]| {
        names.iter().map(|name| format!("[[elevation]]\nfile = '{name}.png'\n")).collect::<String>()
    };
    for (shared, from_south) in [(1, false), (0, false), (1, true), (0, true)] {
        for (column, row) in pixels([3, 2], |column, row| (column, row)) {
            let top = 8 * if from_south { 1 - row } else { row };
            let tile =
                picture([8 + shared; 2], |x, y| Luma([whole(8 * column + x, top + y) as u16]));
            tile.save(folder.path(&format!("b_x{column}_y{row}.png"))).unwrap();
        }
        let file =
            folder.read_scene(&(entries(&names) + "at = [40, -100]\nwidth_m = 900")).unwrap();
        assert_heights(&file, SIZE.map(|side| side + shared), 0.0, whole);
        assert!((file.georeference.pixel_m.x - 900.0 / (23 + shared) as f64).abs() < 1e-3);
    }
    assert!(
        folder
            .read_scene(&entries(&names[..5]))
            .err()
            .unwrap()
            .to_string()
            .contains("lacks `_x1_y1`")
    );
    // Tiles that were each given a place stay apart.
    let apart = format!(
        "{}{TILE}\n{}at = [41, -100]\npixel_m = 30",
        entries(&names[..1]),
        entries(&names[1..2])
    );
    assert_eq!(folder.read_scene(&apart).unwrap().metres.size, [8, 8]);
}

#[test]
fn a_headerless_file_that_fits_another_shape_or_type_better_asks_for_the_key() {
    let folder = Folder::new();
    let wave = |x: usize, y: usize| {
        0.5 + 0.2 * (x as f32 / 9.0).sin() + 0.2 * (y as f32 / 7.0 + x as f32 / 31.0).cos()
    };
    let sixteen = |size| bytes(size, |x, y| ((wave(x, y) * 65535.0) as u16).to_le_bytes());
    for (contents, cause) in [
        (sixteen([64, 36]), "`size = [64, 36]`"),
        (sixteen([65, 65])[..8192].to_vec(), "65 wide, and truncated"),
        (bytes([48, 48], |x, y| f64::from(wave(x, y)).sqrt().to_le_bytes()), "64-bit floats"),
        (sixteen([24, 96]), "`size = [24, 96]`"),
        (bytes([72, 36], |x, y| [(wave(x, y) * 255.0) as u8]), "`encoding = \"u8\"`"),
        (bytes([72, 36], |x, y| wave(x, y).to_le_bytes()), "`encoding = \"f32le\"`"),
    ] {
        folder.write("a.raw", contents);
        folder.assert_refused("a.raw", TILE, cause);
    }
    let ramp = bytes([64, 64], |_, y| (100 * y as u16).to_le_bytes());
    let widened = bytes([64, 64], |x, y| [(wave(x, y) * 255.0) as u8; 2]);
    for square in [sixteen([64, 64]), ramp, widened, vec![0; 8192]] {
        folder.write("a.raw", square);
        assert_eq!(folder.read("a.raw", TILE).metres.size, [64, 64]);
    }
}

#[test]
fn an_ascii_grid_is_read_in_any_spelling_or_told_what_is_ambiguous() {
    let folder = Folder::new();
    let header = "xllcorner 10\nyllcorner 46\ncellsize 0.001";
    let holed = ascii_grid(&format!("{header}\nNODATA -999"), |x, y| {
        if (x, y) == (5, 5) { -999.0 } else { hill(x, y) }.to_string()
    });
    let utf16: Vec<u8> =
        format!("\u{feff}{holed}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let commas = ascii_grid(header, |x, y| format!("{},000", hill(x, y)));
    for contents in [holed.into_bytes(), utf16, commas.into_bytes()] {
        folder.write("a.asc", contents);
        assert_heights(&folder.read("a.asc", ""), SIZE, 0.5, hill);
    }
    for (contents, cause) in [
        (
            ascii_grid(header, |x, _| if x < 9 { "950" } else { "1,200" }.to_owned()),
            "`1,200` could mark decimals or thousands",
        ),
        (ascii_grid(header, |_, _| "1,200.5".to_owned()), "commas"),
        (ascii_grid(header, |_, _| "7".to_owned()).replace("7 ", "7,"), "commas"),
        (ascii_grid(header, |_, _| "7".to_owned()).replace(' ', ","), "commas"),
        (
            ascii_grid(&format!("{header}\nzscale 10"), |_, _| "7".to_owned()),
            "line 6: `zscale` is no key",
        ),
    ] {
        folder.write("a.asc", contents);
        folder.assert_refused("a.asc", "", cause);
    }
}

#[test]
fn a_rare_format_is_refused_with_the_line_that_converts_it() {
    let folder = Folder::new();
    for (name, start) in
        [("a.img", "EHFA_HEADER_TAG"), ("a.nc", "CDF\x01"), ("a.dt1", "UHL1"), ("a.sdat", "1234")]
    {
        // Sized as a square of 16 bits.
        folder.write(name, format!("{start:\0<512}"));
        folder.assert_refused(name, "", "gdal_translate");
    }
}
