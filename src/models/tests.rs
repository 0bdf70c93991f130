use super::*;
use crate::scene::Kind;
use glam::{DVec4, Vec3};
use std::collections::HashSet;

#[test]
fn every_kind_has_models_of_its_natural_size_that_are_rooted_in_the_ground() {
    let models = Models::default();
    assert_eq!(
        Kind::ALL.iter().map(|&kind| variants_of(kind).len()).sum::<usize>(),
        models.count()
    );
    for model in (0..models.count()).map(|index| models.get(index)) {
        let heights_m = match model.kind {
            Kind::Conifer | Kind::Pine | Kind::Broadleaf | Kind::Birch | Kind::DeadTree => {
                11.0..26.0
            }
            Kind::DryShrub | Kind::Bush => 0.8..3.0,
            Kind::Gravel => 0.01..0.05,
            _ => 0.05..1.0,
        };
        let [foot_m, top_m] = model.heights_m;
        assert!(foot_m < 0.0 && heights_m.contains(&top_m), "{}: {foot_m} to {top_m}", model.kind);
        let is_sound = |one: &ModelVertex| {
            one.position.is_finite()
                && one.normal.is_normalized()
                && (0.0..=1.0).contains(&one.openness)
        };
        assert!(model.vertices.iter().all(is_sound), "{}", model.kind);
    }
}

#[test]
fn a_model_has_the_area_and_the_middle_of_its_triangles_in_its_faces() {
    let models = Models::default();
    for model in (0..models.count()).map(|index| models.get(index)) {
        let moments = |corners: [u32; 3], is_card: bool| {
            let [a, b, c] = corners.map(|n| model.vertices[n as usize].position.as_dvec3());
            let (middle, share) =
                if is_card { ((b + c) / 2.0, 1.0) } else { ((a + b + c) / 3.0, 0.5) };
            middle.extend(1.0) * (b - a).cross(c - a).length() * share
        };
        let expected: DVec4 = model.triangles.iter().map(|&corners| moments(corners, false)).sum();
        let parts = model.parts.iter().flat_map(|part| part.faces.clone());
        let faces = parts.map(|index| model.faces[index as usize]);
        let found: DVec4 = faces.map(|face| moments(face.corners, face.is_card)).sum();
        assert!(found.distance(expected) < 1e-5 * expected.length(), "{}", model.kind);
    }
    let oak = models.get(variants_of(Kind::Broadleaf).start);
    assert!(oak.faces.iter().filter(|face| face.is_card).count() > 1000);
}

#[test]
fn a_far_tree_loses_many_twigs_but_no_leaf_and_little_of_its_area() {
    let models = Models::default();
    let area = |model: &Model, end: u32| -> f32 {
        let of = |face: &Face| {
            let [a, b, c] = face.corners.map(|index| model.vertices[index as usize].position);
            (b - a).cross(c - a).length() * if face.is_card { 1.0 } else { 0.5 }
        };
        model.faces[..end as usize].iter().map(of).sum()
    };
    for kind in [Kind::Conifer, Kind::Pine, Kind::Broadleaf, Kind::Birch, Kind::DeadTree] {
        let model = models.get(variants_of(kind).start);
        let [far, near] = [100.0, 1000.0]
            .map(|tall_px| model.parts_at(tall_px / model.heights_m[1]).last().unwrap().faces.end);
        println!("{kind:?}: {far} of {near}");
        assert_eq!(near as usize, model.faces.len());
        assert_eq!(far == near, kind == Kind::DeadTree);
        let is_leaf =
            |face: &Face| model.vertices[face.corners[0] as usize].stuff == vertex::Stuff::Leaf;
        assert!(!model.faces[far as usize..].iter().any(is_leaf));
        assert!(area(model, far) > 0.97 * area(model, near), "{kind:?}");
    }
}

#[test]
fn a_boulder_is_closed_faces_outward_and_overhangs_its_foot() {
    let models = Models::default();
    for model in variants_of(Kind::Boulder)
        .chain(variants_of(Kind::RiverBoulder))
        .map(|index| models.get(index))
    {
        let edges: HashSet<_> =
            model.triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]).collect();
        assert!(
            edges.len() == 3 * model.triangles.len()
                && edges.iter().all(|&(a, b)| edges.contains(&(b, a)))
        );
        let corners = || {
            model
                .triangles
                .iter()
                .map(|corners| corners.map(|n| model.vertices[n as usize].position))
        };
        let volume_m3: f32 = corners().map(|[a, b, c]| a.cross(b).dot(c) / 6.0).sum();
        let is_roof =
            |[a, b, c]: &[Vec3; 3]| a.z > 0.02 && (b - a).cross(c - a).normalize().z < -0.3;
        assert!(volume_m3 > 0.1 && corners().filter(is_roof).count() > 50, "{volume_m3}");
    }
}
