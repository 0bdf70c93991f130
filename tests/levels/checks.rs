use super::Tile;
use super::glb::Model;
use overhang::glam::{DMat2, DMat3, DVec2, DVec3};
use rustc_hash::{FxHashMap, FxHashSet};

type Face = [DVec3; 3];
/// A position, to the bit.
type Corner = [u64; 3];

fn corner(at: DVec3) -> Corner {
    (at + 0.0).to_array().map(f64::to_bits)
}

fn edges([a, b, c]: Face) -> [[Corner; 2]; 3] {
    [[a, b], [b, c], [c, a]].map(|ends| ends.map(corner))
}

pub fn open_edges(faces: impl Iterator<Item = Face>) -> FxHashSet<[Corner; 2]> {
    let all: FxHashSet<_> = faces.flat_map(edges).collect();
    all.iter().copied().filter(|&[a, b]| !all.contains(&[b, a])).collect()
}

/// All that must hold of a level's meshes.
pub fn assert_sound(tile: &Tile) {
    let pieces = tile.pieces();
    for meshes in &pieces {
        let border = open_edges(meshes[0].faces());
        assert!(
            meshes.len() >= 4 && meshes.iter().all(|mesh| open_edges(mesh.faces()) == border),
            "a seam can open"
        );
        meshes[..meshes.len() - 1].iter().for_each(assert_charts_are_apart_and_even);
    }
    for lod in 0..pieces[0].len() {
        let faces: Vec<_> = pieces.iter().flat_map(|meshes| meshes[lod].faces()).collect();
        assert_eq!(crossings(&faces), 0, "level {lod} passes through itself");
        assert_meets_the_ground_at_its_rim_alone(tile, &faces);
    }
}

/// Of an edge through a face that has neither of its ends.
pub fn crossings(faces: &[Face]) -> usize {
    let bounds = |[a, b, c]: Face| [a.min(b).min(c), a.max(b).max(c)];
    let cell_m =
        2.0 * faces.iter().map(|face| face[0].distance(face[1])).sum::<f64>() / faces.len() as f64;
    let mut cells = FxHashMap::<_, Vec<_>>::default();
    for face in faces {
        let [low, high] = bounds(*face).map(|at| (at / cell_m).floor().as_ivec3());
        for (x, y) in (low.x..=high.x).flat_map(|x| (low.y..=high.y).map(move |y| (x, y))) {
            (low.z..=high.z).for_each(|z| cells.entry([x, y, z]).or_default().push(*face));
        }
    }
    let pierces = |[from, to]: [DVec3; 2], face @ [a, b, c]: Face| {
        let is_apart = !face.contains(&from) && !face.contains(&to);
        let at = DMat3::from_cols(b - a, c - a, from - to)
            .try_inverse()
            .map(|inverse| inverse * (from - a));
        is_apart
            && at.is_some_and(|at| at.min_element() > 1e-9 && (at.x + at.y).max(at.z) < 1.0 - 1e-9)
    };
    let cross = |(own @ [a, b, c], other): (Face, Face)| {
        let [p, q] = [own, other].map(bounds);
        (p[0].cmple(q[1]) & q[0].cmple(p[1])).all()
            && [[a, b], [b, c], [c, a]].iter().any(|&edge| pierces(edge, other))
    };
    let pairs = cells
        .values()
        .flat_map(|near| near.iter().flat_map(|&a| near.iter().map(move |&b| (a, b))));
    pairs.filter(|&pair| cross(pair)).count()
}

/// No texel is in two triangles, none is mirrored, and each has about the mean density.
pub fn assert_charts_are_apart_and_even(model: &Model) {
    let size = model.texture_size.unwrap();
    let charted =
        || model.triangles.iter().map(|corners| corners.map(|index| model.uvs[index] * size));
    let mut is_taken = vec![false; size.element_product() as usize];
    for [a, b, c] in charted() {
        let (low, high) = (a.min(b).min(c), a.max(b).max(c));
        assert!(
            low.min_element() >= 2.0
                && (size - high).min_element() >= 2.0
                && (b - a).perp_dot(c - a) < 0.0
        );
        let weights = DMat2::from_cols(b - a, c - a).inverse();
        for (x, y) in (low.y as u32..=high.y as u32)
            .flat_map(|y| (low.x as u32..=high.x as u32).map(move |x| (x, y)))
        {
            let at = weights * (DVec2::new(x.into(), y.into()) + 0.5 - a);
            if at.min_element() > 1e-6 && at.element_sum() < 1.0 - 1e-6 {
                assert!(
                    !std::mem::replace(&mut is_taken[(y * size.x as u32 + x) as usize], true),
                    "charts overlap"
                );
            }
        }
    }
    let lengths = || {
        charted().zip(model.faces()).map(|(uv, at)| [uv[0].distance(uv[1]), at[0].distance(at[1])])
    };
    let [texels, metres] = lengths().fold([0.0; 2], |[a, b], [texels, m]| [a + texels, b + m]);
    let uneven =
        lengths().filter(|[own, m]| !(0.55..1.8).contains(&(own / m * metres / texels))).count();
    assert!(
        uneven * 500 <= model.triangles.len(),
        "{uneven} of {} are stretched",
        model.triangles.len()
    );
}

/// The rim is buried, and the heightmap comes through nowhere else: all that it covers is joined to the rim.
fn assert_meets_the_ground_at_its_rim_alone(tile: &Tile, faces: &[Face]) {
    let (ground, rim) = (tile.ground(), open_edges(faces.iter().copied()));
    let position = |corner: Corner| DVec3::from_array(corner.map(f64::from_bits));
    let leaves_the_tile =
        |edge: &[Corner; 2]| edge.iter().all(|&end| tile.is_near_border(position(end)));
    for [from, to] in
        rim.iter().filter(|edge| !leaves_the_tile(edge)).map(|edge| edge.map(position))
    {
        for at in [0.0, 0.25, 0.5, 0.75].map(|share| from.lerp(to, share)) {
            assert!(ground(at).is_none_or(|[least_m, _]| at.z < least_m), "the rim shows at {at}");
        }
    }
    let is_buried = |at: DVec3| ground(at).is_some_and(|[_, most_m]| at.z < most_m);
    let touches = |&[a, b, c]: &Face| [a, b, c, (a + b + c) / 3.0].into_iter().any(is_buried);
    let mut left: Vec<_> = faces.iter().copied().filter(touches).collect();
    assert!(left.len() * 4 < faces.len() * 3, "{} of {} are buried", left.len(), faces.len());
    let mut reached: FxHashSet<_> = rim.into_iter().flatten().collect();
    while let joined @ [_, ..] = &left
        .extract_if(.., |face| face.iter().any(|&at| reached.contains(&corner(at))))
        .collect::<Vec<_>>()[..]
    {
        reached.extend(joined.as_flattened().iter().copied().map(corner));
    }
    assert!(left.is_empty(), "the ground pokes through {} faces, as at {}", left.len(), left[0][0]);
}
