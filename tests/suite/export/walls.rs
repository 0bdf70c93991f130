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
    let displaced: Vec<_> =
        whole.positions.iter().zip(&whole.masks).filter(|vertex| *vertex.1 > 0.1).collect();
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
