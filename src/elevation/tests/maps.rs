use super::*;
use crate::formats::exr;
use image::{Luma, Rgba};

fn ripple(x: usize, y: usize) -> f32 {
    (x as f32 * 0.7).sin() * (y as f32 * 0.4).cos()
}

fn vector_map(folder: &Folder, toml: &str) -> Result<DisplacementMap> {
    DisplacementMap::read(&folder.scene(toml).settings.displacement.vector.map, true, RADIUS_M)
}

#[test]
fn a_float_texture_from_0_to_1_is_the_same_map_as_its_png() {
    let folder = Folder::new();
    let shade = |x, y| 0.5 + 0.4 * ripple(x, y);
    picture(SIZE, |x, y| Luma([(shade(x, y) * 65535.0).round() as u16]))
        .save(folder.path("a.png"))
        .unwrap();
    folder.write("a.exr", exr::encode([24, 16], vec![("Y", pixels(SIZE, shade))], None).unwrap());
    let read = |keys: &str| {
        let scene = folder.scene(&format!("[displacement.vertical.map]\n{keys}"));
        DisplacementMap::read(&scene.settings.displacement.vertical.map, false, RADIUS_M).unwrap()
    };
    let [png, float] = ["file = 'a.png'", "file = 'a.exr'"].map(read);
    assert_eq!((png.is_metric, float.is_metric), (false, false));
    assert!(
        png.channels[0]
            .values
            .iter()
            .zip(&float.channels[0].values)
            .all(|(a, b)| (a - b).abs() < 1e-4)
    );
    for keys in ["scale_m = 3", "at = [0, 0]\nwidth_m = 9"] {
        let lengths = read(&format!("file = 'a.exr'\n{keys}"));
        assert!(lengths.is_metric && lengths.channels[0].values == pixels(SIZE, shade), "{keys}");
    }
}

#[test]
fn a_vector_map_whose_blue_does_not_run_out_of_the_wall_asks_for_its_axes() {
    let folder = Folder::new();
    let write = |green: f32, blue: f32| {
        let channels = [("R", 0.5), ("G", green), ("B", blue)]
            .map(|(name, m)| (name, pixels(SIZE, |x, y| m * ripple(x, y))));
        folder.write("a.exr", exr::encode([24, 16], channels.into(), None).unwrap());
    };
    let outward_m =
        |toml: &str| vector_map(&folder, toml).unwrap().channels[2].get(2, 0) / ripple(2, 0);
    let map = "[displacement.vector.map]\nfile = 'a.exr'\n";
    write(1.0, 4.0);
    assert_eq!(outward_m(map), 4.0);
    for blue in [1.0, 4.0] {
        write(4.0, blue);
        assert!(
            vector_map(&folder, map).err().unwrap().to_string().contains("set `axes = \"xzy\"`")
        );
        assert_eq!(outward_m(&format!("{map}axes = 'xzy'")), 4.0);
        assert_eq!(
            outward_m(&format!("version = 1\n{map}")),
            blue,
            "a saved scene keeps its meaning"
        );
    }
}

#[test]
fn a_clear_pixel_of_a_map_does_not_move() {
    let folder = Folder::new();
    picture(SIZE, |x, _| Rgba([255_u8, 255, 255, if x < 5 { 0 } else { 255 }]))
        .save(folder.path("a.png"))
        .unwrap();
    let map =
        vector_map(&folder, "[displacement.vector.map]\nfile = 'a.png'\naxes = 'xyz'").unwrap();
    assert_eq!([map.channels[2].get(4, 0), map.channels[2].get(5, 0)], [0.0, 0.5]);
}

#[test]
fn a_mask_protects_only_what_is_painted_and_keeps_its_shape_and_place() {
    let folder = Folder::new();
    folder.write(
        "a.asc",
        ascii_grid("xllcorner 1000\nyllcorner 2000\ncellsize 30", |x, y| hill(x, y).to_string()),
    );
    let ground = folder.read("a.asc", "at = [40, -100]").georeference;
    let read = || {
        Protection::read(
            "protect",
            &folder.scene("protect.file = 'road.png'").settings.protect,
            Some(&ground),
            RADIUS_M,
        )
    };
    let painted_columns = || {
        let mask = read().unwrap();
        (0..24)
            .filter(|&x| {
                mask.is_white_at(ground.place(DVec2::new(f64::from(x) + 0.6, 8.0)).unwrap())
            })
            .collect::<Vec<_>>()
    };
    let [white, green, black] = [[255_u8; 4], [0, 255, 0, 255], [0, 0, 0, 255]];
    for (paint, paper) in
        [(white, [255, 255, 255, 0]), (white, black), (green, black), (black, [0; 4])]
    {
        picture([48, 32], |x, _| Rgba(if x / 2 == 7 { paint } else { paper }))
            .save(folder.path("road.png"))
            .unwrap();
        assert_eq!(painted_columns(), [7], "{paint:?} on {paper:?}");
    }

    picture([16, 16], |x, _| Luma([if x == 2 { 255_u8 } else { 0 }]))
        .save(folder.path("road.png"))
        .unwrap();
    assert!(read().err().unwrap().to_string().contains("not the shape of its elevation file"));
    // In the grid's own coordinates, from its tenth column.
    folder.write("road.pgw", "30 0 0 -30 1315 2465");
    assert_eq!(painted_columns(), [12]);
}
