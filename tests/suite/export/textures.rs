use super::*;
use crate::levels::checks::{assert_charts_are_apart_and_even, crossings};
use crate::levels::glb::Model;
use overhang::glam::{Vec2, Vec3, Vec4};
use parry3d_f64::query::PointQuery;
use parry3d_f64::shape::TriMesh;

fn z_up(DVec3 { x, y, z }: DVec3) -> DVec3 {
    DVec3::new(x, -z, y)
}

#[test]
fn a_budget_is_kept_and_the_error_that_it_prints_is_the_true_one() {
    let (files, area) = (wall_files(), format!("scene.toml {} --extent 96 --spacing 1", at_wall()));
    let whole = export(&files, &area);
    let said =
        succeed(files.0.path(), &format!("export -o few.glb {area} --triangles 1500")).stderr;
    let few = read::glb(&files.path("few.glb"));
    let solid = TriMesh::new(few.positions.clone(), few.triangles.clone()).unwrap();
    let worst_m = whole
        .positions
        .iter()
        .map(|&at| solid.distance_to_local_point(at, false).abs())
        .fold(0.0, f64::max);
    assert!(
        (1490..=1500).contains(&few.triangles.len())
            && said.contains(&format!("within {worst_m:.3} m")),
        "{worst_m}: {said}"
    );
    assert_eq!(
        crossings(&Vec::from_iter(few.triangles.iter().map(|triangle| few.corners(triangle)))),
        0
    );
    refuse(
        files.0.path(),
        &format!("export -o few.glb {area} --triangles 8 --tiles 2"),
        2,
        "raise --triangles",
    );
    refuse(
        files.0.path(),
        &format!("export -o few.obj {area} --textures 256"),
        2,
        "written as .glb",
    );
}

#[test]
fn a_light_mesh_shaded_as_gltf_says_has_the_normals_colours_and_mask_of_a_dense_one() {
    let (files, area) = (wall_files(), format!("scene.toml {} --extent 64", at_wall()));
    let dense = export(&files, &format!("{area} --spacing 0.25"));
    succeed(
        files.0.path(),
        &format!("export -o light.glb {area} --triangles 300 --textures 256 --weights"),
    );
    let model = Model::open(&files.path("light.glb"));
    assert_charts_are_apart_and_even(&model);
    assert_eq!(model.texture_size, Some(DVec2::splat(256.0)));

    let (file, buffers, images) = gltf::import(files.path("light.glb")).unwrap();
    let primitive = file.meshes().next().unwrap().primitives().next().unwrap();
    let (reader, material) =
        (primitive.reader(|buffer| Some(&buffers[buffer.index()])), primitive.material());
    let normals: Vec<_> = reader.read_normals().unwrap().map(Vec3::from).collect();
    let tangents: Vec<_> = reader.read_tangents().unwrap().map(Vec4::from).collect();
    let texel = |texture: gltf::Texture, uv: Vec2| {
        let at = (uv * 256.0).as_usizevec2();
        let pixel = &images[texture.source().index()].pixels[3 * (at.y * 256 + at.x)..];
        Vec3::new(pixel[0].into(), pixel[1].into(), pixel[2].into()) / 255.0
    };
    let (mut plain, mut mapped, mut masks, mut colours) = (0.0, 0.0, 0.0, [Vec3::ZERO; 2]);
    for (corners, face) in model.triangles.iter().zip(model.faces()) {
        let middle = z_up(face.iter().sum::<DVec3>() / 3.0);
        let apart = |index: &usize| dense.positions[*index].distance_squared(middle);
        let nearest =
            (0..dense.positions.len()).min_by(|a, b| apart(a).total_cmp(&apart(b))).unwrap();
        let uv = corners.iter().map(|&n| model.uvs[n].as_vec2()).sum::<Vec2>() / 3.0;
        let normal = corners.iter().map(|&n| normals[n]).sum::<Vec3>().normalize();
        let tangent = corners.iter().map(|&n| tangents[n].truncate()).sum::<Vec3>().normalize();
        let local = 2.0 * texel(material.normal_texture().unwrap().texture(), uv) - 1.0;
        let bumped = local.x * tangent
            + local.y * tangents[corners[0]].w * normal.cross(tangent)
            + local.z * normal;
        plain += z_up(normal.as_dvec3()).angle_between(dense.normals[nearest]);
        mapped += z_up(bumped.as_dvec3()).angle_between(dense.normals[nearest]);
        masks += (texel(material.occlusion_texture().unwrap().texture(), uv).z
            - dense.masks[nearest])
            .abs();
        colours[0] +=
            texel(material.pbr_metallic_roughness().base_color_texture().unwrap().texture(), uv)
                .powf(2.2);
        colours[1] += Vec4::from(dense.colours[nearest].map(f32::from)).truncate() / 65535.0;
    }
    assert!(mapped < 0.85 * plain, "{mapped} {plain}");
    assert!(
        masks < 0.03 * 300.0 && (colours[0] / colours[1] - 1.0).abs().max_element() < 0.1,
        "{masks} {colours:?}"
    );
    assert!(
        files.path("light_weights0.png").is_file() && files.path("light_weights1.png").is_file()
    );
}
