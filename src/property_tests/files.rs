use super::*;
use crate::camera::Recording;
use crate::elevation::read_elevation;
use crate::formats::rsi::Source;
use crate::formats::{exr, png, sheet};
use crate::scene::ElevationFile;
use crate::{Result, Scene};
use std::io::Cursor;
use std::path::Path;

use tiff::encoder::{Compression, TiffEncoder, colortype};
use tiff::tags::Tag;

/// Cut short, or with a few bytes or numbers changed.
fn altered(clean: &[u8]) -> impl Strategy<Value = Vec<u8>> {
    const WORDS: [&[u8]; 10] = [
        b"\xff\xff\xff\x7f",
        b"\0\0\0\0",
        b"\xff\xff",
        b"\0",
        b"-1",
        b"0",
        b"99999",
        b"1e308",
        b"nan",
        b"\"",
    ];
    let word =
        prop_oneof![any::<u8>().prop_map(|byte| vec![byte]), select(&WORDS).prop_map(Vec::from)];
    let changed = prop::collection::vec((0..clean.len(), word), 1..4).prop_map(|changes| {
        let mut bytes = clean.to_vec();
        for (at, word) in changes {
            let replaced = if clean.is_ascii() { 1 } else { word.len() };
            bytes.splice(at..bytes.len().min(at + replaced), word);
        }
        bytes
    });
    prop_oneof![1 => (0..clean.len()).prop_map(|kept| clean[..kept].to_vec()), 4 => changed]
}

fn assert_survives(folder: &Path, name: &str, clean: &[u8], read: impl Fn(&Path) -> Result<()>) {
    let file = folder.join(name);
    std::fs::write(&file, clean).unwrap();
    read(&file).unwrap();
    println!("{name}");
    let mut refused = 0;
    check(150, altered(clean), |bytes| {
        std::fs::write(&file, bytes).unwrap();
        let start = std::time::Instant::now();
        refused += usize::from(read(&file).is_err());
        assert!(start.elapsed().as_secs() < 5, "{:?}", start.elapsed());
    });
    assert!(refused > 0);
}

fn geotiff(heights: &[f32], compression: Compression) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let mut file = TiffEncoder::new(&mut bytes).unwrap().with_compression(compression);
    let mut image = file.new_image::<colortype::Gray32Float>(6, 6).unwrap();
    let tags = image.encoder();
    tags.write_tag(Tag::ModelPixelScaleTag, &[30.0, 30.0, 0.0][..]).unwrap();
    tags.write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, 5e5, 4e6, 0.0][..]).unwrap();
    tags.write_tag(
        Tag::GeoKeyDirectoryTag,
        &[1_u16, 1, 0, 2, 1024, 0, 1, 1, 3072, 0, 1, 32612][..],
    )
    .unwrap();
    image.write_data(heights).unwrap();
    bytes.into_inner()
}

#[test]
fn a_damaged_elevation_file_gives_finite_heights_or_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let steps: Vec<u16> = (0..36).map(|n| 900 + n * n % 50).collect();
    let heights: Vec<f32> = steps.iter().copied().map(f32::from).collect();
    let raw: &[u8] = bytemuck::cast_slice(&steps);
    let header = format!("{:117}\n", "{'descr': '<u2', 'fortran_order': False, 'shape': (6, 6), }");
    let grid = "ncols 2\nnrows 2\nxllcorner 10\nyllcorner 40\ncellsize 0.001\nnodata_value -9\n1 2\n3 -9\n";
    let tif = geotiff(&heights, Compression::Lzw);
    for (name, clean) in [
        ("a.tif", &geotiff(&heights, Compression::Uncompressed)[..]),
        ("lzw.tif", &tif),
        ("a.png", &png::encode_16([6, 6], &steps).unwrap()),
        ("a.exr", &exr::encode([6, 6], vec![("Y", heights.clone())], None).unwrap()),
        ("a.npy", &[b"\x93NUMPY\x01\x00\x76\x00", header.as_bytes(), raw].concat()),
        ("a.asc", grid.as_bytes()),
        ("a.r16", raw),
        ("a.r32", bytemuck::cast_slice(&heights)),
        ("N10E020.hgt", raw),
    ] {
        assert_survives(folder.path(), name, clean, |file| {
            let (heights, _) = read_elevation(&[ElevationFile::new(file)], 6_371_000.0)?.remove(0);
            assert!(heights.metres.values.iter().all(|m| m.is_finite()));
            Ok(())
        });
    }
}

#[test]
fn a_damaged_scene_flight_shader_or_sprite_is_read_or_refused() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let scene = "version = 1\n[planet]\nseed = 7\n[[elevation]]\nfile = \"a\\\\b.r16\"\nsize = [6, 6]\n\
                 [[billboard]]\nat = [1, 2]\nsprite = 'builtin'\ntint = '#102030'\n";
    assert_survives(folder, "a.toml", scene.as_bytes(), |file| {
        Scene::open(file).map(|scene| drop(scene.to_toml()))
    });

    let key = r#""at": [1, 2], "altitude_m": 5, "heading_deg": 0, "pitch_deg": 0, "fov_deg": 9}"#;
    let flight =
        format!(r#"{{"version": 1, "keys": [{{"time_s": 0, {key}, {{"time_s": 2, {key}]}}"#);
    assert_survives(folder, "a.json", flight.as_bytes(), |file| {
        Recording::read(file, 1000.0).map(|flight| assert!(flight.view_at(1.0).eye.is_finite()))
    });

    let shader = b"fn height(at: Point) -> f32 { return at.height_m + noise_at(at, 9.0, 1u); }";
    assert_survives(folder, "a.wgsl", shader, |file| {
        crate::terrain::UserShader::read(file).map(drop)
    });

    let picture = image::RgbaImage::from_fn(8, 8, |x, y| image::Rgba([x as u8, y as u8, 0, 255]));
    for name in ["a.png", "a.gif", "a.webp", "a.jpg"] {
        image::DynamicImage::from(picture.clone()).save(folder.join(name)).unwrap();
        let clean = std::fs::read(folder.join(name)).unwrap();
        assert_survives(folder, name, &clean, |file| sheet::read_image(file).map(drop));
    }

    picture.save(folder.join("a.png")).unwrap();
    let meta = br#"{"size": {"x": 4, "y": 4}, "states": [{"name": "a", "directions": 1, "delays": [[0.1, 2]]}]}"#;
    assert_survives(folder, "meta.json", meta, |_| {
        Source::open(folder, None)
            .map(|source| source.sheet.cells().for_each(|cell| drop(source.sheet.frame(cell))))
    });
}
