use super::*;

#[test]
fn walls_have_buried_rims_and_a_heightmap_that_stays_under_them_and_is_untouched_elsewhere() {
    let files = mesa();
    let area = "mesa.toml --footprint --spacing 2 --from-sea-level";
    let (whole, walls) = (export(&files, area), export(&files, &format!("{area} --cliffs-only")));
    let lowered = read::exr(&files.path("mesh_height.exr")).remove(0);
    assert_eq!(read::json(&files.path("mesh_height.json"))["size"], serde_json::json!([41, 33]));
    let node_m = |at: DVec2| f64::from(lowered[at.y as usize * 41 + at.x as usize]);
    // The least and the greatest that an engine could make of it, by either diagonal.
    let ground_m = |at: DVec3| {
        let pixel = DVec2::new(at.x / 8.0 + 20.0, 16.0 - at.y / 8.0)
            .clamp(DVec2::ZERO, DVec2::new(39.999, 31.999));
        let [a, b, c, d] =
            [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE].map(|step| node_m(pixel + step));
        let (DVec2 { x, y }, twist) = (pixel.fract(), a - b - c + d);
        let [one, other] = [x.min(y), (x + y - 1.0).max(0.0)]
            .map(|share| a + (b - a) * x + (c - a) * y + twist * share);
        [one.min(other), one.max(other)]
    };

    assert!(walls.triangles.len() * 3 < whole.triangles.len() * 2);
    let rim = walls.open_edges();
    assert!(rim.len() > 200);
    for at in rim.iter().map(|edge| walls.positions[edge[0] as usize]) {
        assert!(at.z < ground_m(at)[0] - 1.0, "{at}");
    }
    let base = export(&files, &format!("{area} --set displacement.strength=0")).positions;
    let displaced: Vec<_> =
        whole.positions.iter().zip(base).filter(|(at, base)| at.distance(*base) > 0.02).collect();
    assert!(displaced.len() > 2000);
    for (at, _) in displaced {
        assert!(at.z > ground_m(*at)[1], "{at}");
        assert!(walls.positions.contains(at), "{at}");
    }
    let drops_m: Vec<_> =
        crate::own_terrain::pixels([41, 33], |x, y| mesa_m(x, y) - node_m(DVec2::new(x, y)))
            .collect();
    assert!(drops_m.iter().filter(|m| m.abs() < 2e-3).count() > 700);
    assert!(drops_m.iter().all(|&m| m > -2e-3) && drops_m.iter().any(|&m| m > 10.0));
}

#[test]
fn a_protected_road_keeps_its_heights_and_has_no_mesh_on_it_or_over_it() {
    let files = mesa();
    // 4 m wide, along the foot of the wall and between two columns of pixels.
    let road = |x: u32, _| image::Luma([if (119..121).contains(&x) { 255_u8 } else { 0 }]);
    image::GrayImage::from_fn(164, 132, road).save(files.path("road.png")).unwrap();
    let area = "mesa.toml --footprint --spacing 2 --from-sea-level --cliffs-only";
    let protect =
        "--set protect.file=road.png --set protect.feather_m=2 --set displacement.strength=1";
    let east_m = 74.0..78.0;
    let on_road = |mesh: &Mesh| {
        let spans = mesh.triangles.iter().map(|triangle| mesh.corners(triangle).map(|at| at.x));
        spans
            .filter(|xs| xs.iter().any(|x| *x > east_m.start) && xs.iter().any(|x| *x < east_m.end))
            .count()
    };
    assert!(on_road(&export(&files, area)) > 100);
    let walls = export(&files, &format!("{area} {protect}"));
    assert!(walls.triangles.len() > 5000 && on_road(&walls) == 0);
    let lowered = read::exr(&files.path("mesh_height.exr")).remove(0);
    for (x, y) in [29, 30].into_iter().flat_map(|x| (0..33).map(move |y| (x, y))) {
        assert!(
            (f64::from(lowered[y * 41 + x]) - mesa_m(x as f64, y as f64)).abs() < 1e-3,
            "{x}, {y}"
        );
    }
}

#[test]
fn a_16_bit_heightmap_keeps_its_scale_and_every_level_that_is_not_under_a_wall() {
    let files = Files::new();
    // The second has its floor at level 0, so the lowered ground needs levels under that.
    for floor in [9000.0, 0.0] {
        let level = |x: f64, y: f64| {
            floor + 5000.0 * (4.0 - (x - 16.0).hypot(y - 16.0) / 2.0).clamp(0.0, 1.0)
        };
        let own: Vec<_> =
            crate::own_terrain::pixels([33, 33], level).map(|level| level as u16).collect();
        files.write("tile.r16", bytemuck::cast_slice(&own));
        export(
            &files,
            "--elevation tile.r16 --width-m 256 --height-m 600 --footprint --spacing 4 --cliffs-only",
        );

        let notes = read::json(&files.path("mesh_height.json"))["files"]["mesh_height.r16"].clone();
        let [scale_m, offset_m] = ["scale_m", "offset_m"].map(|key| notes[key].as_f64().unwrap());
        assert!(
            (scale_m - 600.0 / 65535.0).abs() < 1e-12 && (offset_m == 0.0) == (floor > 0.0),
            "{notes}"
        );
        let lowered: Vec<u16> =
            bytemuck::pod_collect_to_vec(&std::fs::read(files.path("mesh_height.r16")).unwrap());
        let drops: Vec<_> = own
            .iter()
            .zip(lowered)
            .map(|(&old, new)| {
                i32::from(old) - i32::from(new) - (offset_m / scale_m).round() as i32
            })
            .collect();
        assert!(drops.iter().all(|&drop| drop >= 0) && drops.iter().any(|&drop| drop > 100));
        assert!(drops[..4 * 33].iter().all(|&drop| drop == 0));
    }
}
