use super::crossings::cross;
use super::*;
use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};

/// 40 m square, in two pieces that meet at y = 0.
fn sheet_of(surface: impl Fn(Vec2) -> Vec3) -> Sheet {
    let base = |index: u32| Vec2::new((index % 41) as f32, (index / 41) as f32) - 20.0;
    let cells = || (0..40 * 41).filter(|index| index % 41 < 40);
    Sheet {
        vertices: (0..41 * 41)
            .map(base)
            .map(|base| SheetVertex { position: surface(base), base, importance: 1.0 })
            .collect(),
        triangles: cells().flat_map(|n| [[n, n + 1, n + 42], [n, n + 42, n + 41]]).collect(),
        pieces: cells().flat_map(|n| [n / (20 * 41); 2]).collect(),
    }
}

/// A wall whose top hangs out over its foot.
fn overhang(base: Vec2) -> Vec3 {
    let rise = (base.x / 4.0).tanh();
    Vec3::new(base.x - 7.0 * rise + (base.y / 3.0).sin() * (1.0 - rise * rise), base.y, 10.0 * rise)
}

fn crossings(sheet: &Sheet) -> usize {
    let near = |a: Triangle, b: Triangle| sheet.corners(a)[0].distance(sheet.corners(b)[0]) < 6.0;
    let pairs = sheet.triangles.iter().flat_map(|&a| sheet.triangles.iter().map(move |&b| (a, b)));
    pairs.filter(|&(a, b)| a < b && near(a, b) && cross(sheet, a, b)).count()
}

fn base_areas_m2(sheet: &Sheet) -> impl Iterator<Item = f32> {
    let bases = sheet.triangles.iter().map(|t| t.map(|n| sheet.vertices[n as usize].base));
    bases.map(|[a, b, c]| (b - a).perp_dot(c - a) / 2.0)
}

#[test]
fn decimating_keeps_the_base_covered_once_the_seam_on_its_line_and_the_overhang() {
    let whole = sheet_of(overhang);
    let mut decimator = Decimator::new(whole.clone());
    decimator.keep_apart();
    decimator.reduce_to(400, Edges::Sliding(0.01, &|_, _| true));
    let few = decimator.sheet().0;
    assert!((399..=400).contains(&few.triangles.len()));
    assert!(base_areas_m2(&few).all(|m2| m2 > 0.0));
    let south = base_areas_m2(&few).zip(&few.pieces).filter(|pair| *pair.1 == 0);
    assert_eq!([base_areas_m2(&few).sum(), south.map(|pair| pair.0).sum::<f32>()], [1600.0, 800.0]);
    let solid = Solid::of(&few);
    assert!(whole.vertices.iter().all(|vertex| solid.distance_m(vertex.position) < 0.5));
    assert!(few.normals().iter().any(|normal| normal.z < -0.2));
}

#[test]
fn halving_edges_meshes_a_wall_as_finely_as_a_flat_and_leaves_no_crack() {
    let mut sheet = sheet_of(overhang);
    let vertex = |&base: &Vec2| SheetVertex { position: overhang(base), base, importance: 1.0 };
    while split_long_edges(&mut sheet, [1.5, 0.0], |bases| Ok(bases.iter().map(vertex).collect()))
        .unwrap()
    {}
    assert!(sheet.triangles.len() > 3600);
    for (&triangle, across) in sheet.triangles.iter().zip(sheet.neighbours()) {
        for (ends, other) in super::sheet::edges(triangle).into_iter().zip(across) {
            let [a, b] = ends.map(|index| sheet.vertices[index as usize]);
            assert!(a.position.distance(b.position) <= 1.5);
            assert!(other.is_some() || a.base.midpoint(b.base).abs().max_element() == 20.0);
        }
    }
}

#[test]
fn a_loop_is_untangled_and_what_is_far_from_it_stays() {
    // A trochoid, which passes through itself once.
    let looped = |base: Vec2| {
        let turn = (base.x / 2.0).clamp(-std::f32::consts::PI, std::f32::consts::PI);
        Vec3::new(
            base.x - 4.0 * turn.sin() + 0.01 * base.y,
            1.013 * base.y + 0.02 * base.x,
            4.0 * turn.cos() + 0.03 * base.x,
        )
    };
    let mut sheet = sheet_of(looped);
    assert!(crossings(&sheet) > 40);
    assert!(untangle(&mut sheet, |at| at));
    assert_eq!(crossings(&sheet), 0);
    let mut far = sheet.vertices.iter().filter(|vertex| vertex.base.x.abs() > 10.0);
    assert!(far.all(|vertex| vertex.position == looped(vertex.base)));
}

#[test]
fn an_atlas_keeps_areas_fills_half_its_picture_and_has_tangents_along_its_rows() {
    let sheet = sheet_of(overhang);
    let atlas = Atlas::new(&sheet, UVec2::splat(512)).unwrap();
    let tangents = tangents(&sheet, &sheet.normals(), &atlas);
    let mut filled = 0.0;
    for triangle in &atlas.triangles {
        let ([a, b, c], own) = (
            triangle.map(|n| atlas.texels[n as usize]),
            triangle.map(|n| atlas.sources[n as usize]),
        );
        let texels = (b - a).perp_dot(c - a) / 2.0;
        assert!((0.7..1.4).contains(&(texels / atlas.texels_per_m.powi(2) / sheet.area_m2(own))));
        let [p, q, r] = sheet.corners(own);
        let along_row = ((q - p) * (c - a).y - (r - p) * (b - a).y).normalize();
        assert!(tangents[triangle[0] as usize].dot(along_row) > 0.85);
        filled += texels / 512.0 / 512.0;
    }
    assert!(filled > 0.5 && atlas.triangles.len() == sheet.triangles.len(), "{filled}");
}

#[test]
fn ground_near_a_tall_wall_sees_the_sky_that_the_integral_gives_and_open_ground_all() {
    let corner = |base: Vec2| Vec3::new(base.x.min(0.0), base.y, base.x.max(0.0));
    let sheet = sheet_of(corner);
    let shares = openness(&sheet, &Solid::of(&sheet), 15.0);
    let mean_at = |x: f32| {
        let row = sheet
            .vertices
            .iter()
            .zip(&shares)
            .filter(|(own, _)| own.base.x == x && own.position.xy().y.abs() < 10.0);
        row.map(|(_, share)| share.ambient).sum::<f32>() / 19.0
    };
    // Rays spread by the cosine have a density of 2 / pi * sqrt(1 - x^2) in their part x toward the wall.
    let hidden = |x: f32| {
        std::f32::consts::FRAC_2_PI
            * (1.0 - x * x).sqrt()
            * (1.0 - (4.0 / x / 15.0).powi(2)).max(0.0)
    };
    let expected = 1.0 - (1..1000).map(|n| hidden(n as f32 / 1e3) / 1e3).sum::<f32>();
    assert!((mean_at(-4.0) - expected).abs() < 0.03, "{} for {expected}", mean_at(-4.0));
    assert_eq!(mean_at(-19.0), 1.0);
}
