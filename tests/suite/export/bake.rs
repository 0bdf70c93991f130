use super::*;
use crate::program::*;

#[test]
fn baked_images_rebuild_the_exported_vertices_by_their_formula_and_in_overhang() {
    let files = mesa();
    // The second is wide on a small planet, so that its curve is tens of metres.
    for (scene, area, planet) in cases(
        2,
        [
            ("scene.toml", format!("{} --extent 64 --spacing 1", at_wall()), ""),
            (
                "canyon --technique vertical",
                "--at 20,30 --extent 2000 --size 50".to_owned(),
                "--radius 20000",
            ),
            ("mesa.toml", "--footprint".to_owned(), ""),
        ],
    ) {
        let mesh = export(&files, &format!("{scene} {area} {planet}"));
        succeed(files.0.path(), &format!("bake -o out {scene} {area} {planet}"));
        let notes = read::json(&files.path("out/bake.json"));
        let pair = |key: &str| DVec2::from([0, 1].map(|axis| notes[key][axis].as_f64().unwrap()));
        let ([height], [blue, green, red]) = (
            <[_; 1]>::try_from(read::exr(&files.path("out/height.exr"))).unwrap(),
            <[_; 3]>::try_from(read::exr(&files.path("out/displacement.exr"))).unwrap(),
        );
        let (size, origin_m) =
            (pair("size").as_usizevec2(), notes["origin_altitude_m"].as_f64().unwrap());
        let pixel = |vertex: usize| (size.y - 1 - vertex / size.x) * size.x + vertex % size.x;
        let offset = |vertex| {
            DVec3::from([&red, &green, &blue].map(|channel| f64::from(channel[pixel(vertex)])))
        };
        let vertex = |index: usize| {
            let flat = DVec2::new((index % size.x) as f64, (index / size.x) as f64)
                * pair("spacing_m")
                - pair("extent_m") / 2.0;
            flat.extend(f64::from(height[pixel(index)]) - origin_m) + offset(index)
        };
        let by_formula: Vec<_> = (0..size.x * size.y).map(vertex).collect();
        assert!(greatest_distance_m(&by_formula, &mesh.positions) < 1e-3, "{area}");
        assert!((0..size.x * size.y).any(|index| offset(index).length() > 2.0));

        let rebuilt = export(&files, &format!("out/scene.toml {area}"));
        let error_m = greatest_distance_m(&rebuilt.positions, &mesh.positions);
        assert!(error_m < 0.01, "{area}: {error_m}");

        let png =
            |name: &str| image::open(files.path("out").join(name)).unwrap().to_rgb32f().into_raw();
        let [heights, offsets, normals, masks] =
            ["height.png", "displacement.png", "normal.png", "mask.png"].map(png);
        let number = |file: &str, key: &str| notes["files"][file][key].as_f64().unwrap();
        for index in 0..size.x * size.y {
            let rgb =
                |all: &[f32]| overhang::glam::Vec3::from_slice(&all[3 * pixel(index)..]).as_dvec3();
            let height_m = rgb(&heights).x * 65535.0 * number("height.png", "scale_m")
                + number("height.png", "offset_m");
            assert!((height_m - f64::from(height[pixel(index)])).abs() < 0.01);
            assert!(
                ((rgb(&offsets) - 0.5) * number("displacement.png", "scale_m"))
                    .distance(offset(index))
                    < 0.01
            );
            assert!((rgb(&normals) * 2.0 - 1.0).distance(mesh.normals[index]) < 1e-3);
            assert!((rgb(&masks).x - f64::from(mesh.masks[index])).abs() < 1e-4);
        }
    }
    refuse(files.0.path(), "bake out/scene.toml -o out --at 20,30", 1, "is one of the inputs");
}

#[test]
fn a_count_bakes_that_many_steep_patches_apart() {
    let files = Files::new();
    succeed(files.0.path(), "bake -o set --count 3 --size 33 --spacing 4");
    let mut places = Vec::new();
    for folder in ["0001", "0002", "0003"].map(|name| files.path("set").join(name)) {
        let mask = image::open(folder.join("mask.png")).unwrap().into_luma8();
        assert!(
            mask.dimensions() == (33, 33) && mask.iter().filter(|&&grey| grey > 200).count() > 100
        );
        let notes = read::json(&folder.join("bake.json"));
        let up = place(notes["lat_deg"].as_f64().unwrap(), notes["lon_deg"].as_f64().unwrap()).up();
        assert!(places.iter().all(|other| up.distance(*other) * EARTH_RADIUS_M > 181.0));
        places.push(up);
    }
    assert_eq!(files.path("set").read_dir().unwrap().count(), 3);
}

#[test]
fn the_library_gives_the_mesh_and_the_maps_that_the_program_writes() {
    use overhang::bake::{Bake, BakeOptions, Maps};
    use overhang::export::{Area, Export, ExportOptions, Site};
    let (files, planet, mut options) = (wall_files(), wall(""), ExportOptions::default());
    (options.area.site, options.area.size) = (Site::At(wall::foot()), Some(33));
    let area = Area::new(&planet, &options.area).unwrap();
    let (mesh, maps) = (area.mesh(&planet).unwrap(), Maps::new(&planet, &area).unwrap());
    let written = export(&files, &format!("scene.toml {} --size 33", at_wall()));
    assert!(
        mesh.triangles == written.triangles
            && mesh.positions.iter().map(|at| at.as_dvec3()).eq(written.positions)
    );

    Export::new(files.path("own.glb"), planet.scene(), &options).unwrap().write(&planet).unwrap();
    assert_eq!(read::glb(&files.path("own.glb")).colours, written.colours);
    let mut baking = BakeOptions::default();
    baking.area = options.area;
    Bake::new(files.path("maps"), planet.scene(), &baking).unwrap().write(&planet).unwrap();
    let from_the_north: Vec<_> = maps.altitudes_m.rchunks(33).flatten().copied().collect();
    assert_eq!(read::exr(&files.path("maps/height.exr"))[0], from_the_north);
}
