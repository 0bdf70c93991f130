use super::*;
use crate::own_terrain::height_m;
use crate::program::*;
use parry3d_f64::query::PointQuery;

#[test]
fn a_patch_is_the_librarys_surface_around_an_origin_on_the_base_in_all_three_formats() {
    let (files, area) = (wall_files(), format!("scene.toml {} --extent 70 --spacing 1", at_wall()));
    let mesh = export(&files, &area);
    let origin_m = mesh.notes["origin_altitude_m"].as_f64().unwrap();
    assert!((origin_m - height_m(&wall("displacement.strength=0"), wall::foot())).abs() < 0.3);
    assert_eq!(mesh.notes["lat_deg"], wall::foot().lat_deg());
    let scale = EARTH_RADIUS_M / (EARTH_RADIUS_M + origin_m);
    let patch = wall("").patch(wall::foot(), 70.0 * scale, scale).unwrap();
    let local =
        |at: &DVec3| wall::foot().axes().transpose() * *at - DVec3::Z * (EARTH_RADIUS_M + origin_m);
    assert!(
        greatest_distance_m(
            &mesh.positions,
            &patch.positions().iter().map(local).collect::<Vec<_>>()
        ) < 1e-3
    );
    assert_eq!(mesh.masks, patch.masks());

    let agreement = |triangle: &[u32; 3]| {
        let [a, b, c] = mesh.corners(triangle);
        (b - a).cross(c - a).normalize().dot(mesh.normals[triangle[0] as usize])
    };
    let agreement = mesh.triangles.iter().map(agreement).sum::<f64>() / 9800.0;
    assert!(agreement > 0.9, "{agreement}");
    assert!(mesh.normals.iter().filter(|normal| normal.z < -0.1).count() > 50);
    let reddish = |&&[r, g, b, _]: &&[u16; 4]| r > g && g > b && (2000..50_000).contains(&r);
    assert!(mesh.colours.iter().filter(reddish).count() > 4000);

    succeed(files.0.path(), &format!("export -o a.PLY {area}"));
    let ply = std::fs::read(files.path("a.PLY")).unwrap();
    let body = &ply[ply.windows(11).position(|bytes| bytes == b"end_header\n").unwrap() + 11..];
    assert_eq!(body.len(), 71 * 71 * 31 + 9800 * 13);
    let position = |vertex: &[u8]| {
        bytemuck::pod_read_unaligned::<overhang::glam::Vec3>(&vertex[..12]).as_dvec3()
    };
    assert_eq!(body.chunks(31).take(71 * 71).map(position).collect::<Vec<_>>(), mesh.positions);

    succeed(files.0.path(), &format!("export -o a.obj {area}"));
    let obj = std::fs::read_to_string(files.path("a.obj")).unwrap();
    let numbers =
        |line: &str| line.split(' ').map(|word| word.parse().unwrap()).collect::<Vec<f64>>();
    let vertices = obj.lines().filter_map(|line| line.strip_prefix("v ")).map(numbers);
    assert!(
        greatest_distance_m(
            &vertices.map(|v| DVec3::new(v[0], -v[2], v[1])).collect::<Vec<_>>(),
            &mesh.positions
        ) < 1e-4
    );
    assert_eq!(obj.lines().filter(|line| line.starts_with("f ")).count(), 9800);

    let base = export(&files, &format!("{area} --technique vector --set displacement.strength=0"));
    assert!(base.triangles == mesh.triangles && base.positions[71 * 35 + 35].length() < 1e-3);
    assert!(base.positions[0].truncate().distance(DVec2::splat(-35.0)) < 2e-3);
}

#[test]
fn tiles_hold_the_very_vertices_of_the_whole_and_simplify_within_the_stated_error() {
    // The north tiles reach up the wall.
    let (files, area) = (wall_files(), "scene.toml --at 19.997,30 --extent 101 --spacing 1");
    let whole = export(&files, area);
    succeed(files.0.path(), &format!("export -o full.glb {area} --tiles 2"));
    succeed(files.0.path(), &format!("export -o less.glb {area} --tiles 2 --simplify 0.3"));
    for (name, [left, bottom], side) in [("x0_y1", [0, 0], 51), ("x1_y0", [50, 50], 52)] {
        let [tile, less] =
            ["full", "less"].map(|stem| read::glb(&files.path(&format!("{stem}_{name}.glb"))));
        assert_eq!(tile.positions.len(), side * side);
        for own in 0..side * side {
            let at = (bottom + own / side) * 102 + left + own % side;
            assert_eq!(
                (tile.positions[own], tile.normals[own], tile.colours[own]),
                (whole.positions[at], whole.normals[at], whole.colours[at])
            );
        }

        assert!(less.triangles.len() * 3 < tile.triangles.len() * 2, "{}", less.triangles.len());
        let border = |mesh: &Mesh| {
            let mut starts: Vec<_> = mesh
                .open_edges()
                .iter()
                .map(|edge| mesh.positions[edge[0] as usize].to_array().map(f64::to_bits))
                .collect();
            starts.sort();
            starts
        };
        assert_eq!(border(&less), border(&tile));
        let surface = parry3d_f64::shape::TriMesh::new(less.positions, less.triangles).unwrap();
        let worst_m = tile
            .positions
            .iter()
            .map(|&at| surface.distance_to_local_point(at, false))
            .fold(0.0, f64::max);
        // Smooth talus need not use the tolerance up.
        assert!(worst_m <= 0.3 && (worst_m >= 0.1 || name == "x0_y1"), "{worst_m}");
    }
}

#[test]
fn the_whole_planet_is_one_closed_mesh_that_faces_outward() {
    let mesh = export(&Files::new(), "--planet --radius 2000 --spacing 70");
    assert_eq!((mesh.positions.len(), mesh.triangles.len()), (6 * 64 * 64 + 2, 12 * 64 * 64));
    assert!(mesh.open_edges().is_empty());
    let volume: f64 = mesh
        .triangles
        .iter()
        .map(|one| mesh.corners(one))
        .map(|[a, b, c]| a.dot(b.cross(c)) / 6.0)
        .sum();
    assert!((volume / (4.0 / 3.0 * std::f64::consts::PI * 2000_f64.powi(3)) - 1.0).abs() < 0.1);
}

#[test]
fn a_footprint_is_the_files_own_pixels_laid_flat() {
    let plain = "mesa.toml --footprint --set terrain.detail=0 --set displacement.strength=0";
    let pixel = |index: usize| {
        let (x, y) = ((index % 41) as f64, (32 - index / 41) as f64);
        DVec3::new((x - 20.0) * 8.0, (16.0 - y) * 8.0, mesa_m(x, y) - mesa_m(20.0, 16.0))
    };
    let pixels: Vec<_> = (0..41 * 33).map(pixel).collect();
    assert!(greatest_distance_m(&export(&mesa(), plain).positions, &pixels) < 2e-3);
    let finer = export(&mesa(), &format!("{plain} --spacing 2 --from-sea-level")).positions;
    let own =
        (0..41 * 33).map(|n| finer[n / 41 * 4 * 161 + n % 41 * 4] - DVec3::Z * mesa_m(20.0, 16.0));
    assert!(greatest_distance_m(&own.collect::<Vec<_>>(), &pixels) < 2e-3);
}

#[test]
fn an_impossible_export_is_refused_and_writes_nothing() {
    let files = Files::new();
    for (arguments, code, expected) in [
        ("export -o a.fbx", 2, ".glb, .ply or .obj"),
        ("export -o nowhere/a.glb", 1, "cannot write"),
        ("export -o a.glb --extent 1000000 --spacing 0.001", 2, "the limit is"),
        ("export -o a.glb --extent 1 --spacing 5", 2, "at least the spacing"),
        ("export -o a.glb --extent nan", 2, "over 0"),
        ("export -o a.glb --footprint", 2, "needs an elevation file"),
        ("export -o a.glb --planet --spacing 10", 2, "12444 m or more"),
        ("export -o a.glb --at 0,0 --radius 100 --extent 300", 2, "--planet"),
        ("bake -o a --size 1025 --extent 400 --spacing 1", 2, "disagree"),
    ] {
        refuse(files.0.path(), arguments, code, expected);
    }
    assert_eq!(files.0.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_mesh_of_many_blocks_simplifies_with_no_crack_or_doubled_edge() {
    let (files, area) = (Files::new(), "alpine --at 33.83,55.46 --extent 260 --spacing 1");
    let (whole, less) = (export(&files, area), export(&files, &format!("{area} --simplify 0.05")));
    assert!(less.triangles.len() * 5 < whole.triangles.len() * 3, "{}", less.triangles.len());
    assert_eq!(less.open_edges().len(), 4 * 260);
    let surface = parry3d_f64::shape::TriMesh::new(less.positions, less.triangles).unwrap();
    assert!(whole.positions.iter().all(|&at| surface.distance_to_local_point(at, false) <= 0.05));
}
