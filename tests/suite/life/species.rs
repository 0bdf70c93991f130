//! A user's glTF as a species. A plain box also shows what the rasteriser and the impostors make of a known shape.

use super::*;
use serde_json::{Value, json};

/// A red box, 2 m wide and 4 m tall, whose node scales it up from a mesh of half that size.
fn red_box(files: &Files) -> Value {
    let corner = |n: u8| [f32::from(n & 1) - 0.5, f32::from(n & 2), f32::from(n >> 2) - 0.5];
    let faces =
        [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
    let indices = faces.into_iter().flat_map(|[a, b, c, d]: [u16; 4]| [a, b, c, a, c, d]);
    let bytes = (0..8)
        .flat_map(corner)
        .flat_map(f32::to_le_bytes)
        .chain(indices.flat_map(u16::to_le_bytes));
    files.write("a box.bin", Vec::from_iter(bytes));
    json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0, "scale": [2, 2, 2]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [0.8, 0, 0, 1]}}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 8, "type": "VEC3", "min": [-0.5, 0, -0.5], "max": [0.5, 2, 0.5]},
            {"bufferView": 1, "componentType": 5123, "count": 36, "type": "SCALAR"},
        ],
        "bufferViews": [{"buffer": 0, "byteLength": 96}, {"buffer": 0, "byteOffset": 96, "byteLength": 72}],
        "buffers": [{"uri": "a%20box.bin", "byteLength": 168}],
    })
}

/// The same box with four vertices of its own to each side, which makes those cards.
fn box_of_cards(files: &Files) -> Value {
    let (mut model, shared) = (red_box(files), std::fs::read(files.path("a box.bin")).unwrap());
    let sides =
        shared[96..].chunks(12).flat_map(|side| [0, 2, 4, 10].map(|at| usize::from(side[at])));
    let positions = sides.flat_map(|corner| shared[12 * corner..][..12].to_vec());
    let indices = (0..6).flat_map(|side: u16| [0, 1, 2, 0, 2, 3].map(|n| 4 * side + n));
    files.write("a box.bin", Vec::from_iter(positions.chain(indices.flat_map(u16::to_le_bytes))));
    model["accessors"][0]["count"] = json!(24);
    (model["bufferViews"][0]["byteLength"], model["bufferViews"][1]["byteOffset"]) =
        (json!(288), json!(288));
    model["buffers"][0]["byteLength"] = json!(360);
    model
}

fn with_species(files: &Files, model: &Value, keys: &str) {
    wall::copy_to(files.0.path());
    let scene = std::fs::read_to_string(files.path("scene.toml")).unwrap();
    files.write("scene.toml", format!("{scene}\n[[species]]\nfile = 'box.gltf'\n{keys}\n"));
    // As some editors save it.
    files.write("box.gltf", format!("\u{feff}{model:#}"));
}

fn open(files: &Files, settings: &str) -> overhang::Result<Planet> {
    Planet::new(
        &GPU,
        &wall::with_settings(overhang::Scene::open(files.path("scene.toml"))?, settings),
    )
}

#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn a_listed_model_is_drawn_in_its_place_and_at_its_size_as_a_mesh_and_as_an_impostor() {
    const SIZE: [u32; 2] = [96, 96];
    let files = Files::new();
    with_species(&files, &box_of_cards(&files), "like = 'boulder'\nname = 'crate'");
    let settings = "boulders.enabled=true atmosphere.enabled=false";
    let all = instances(&files, plain(), 300.0, settings);
    assert!(
        all.iter().all(|one| one.kind == "crate" && (one.height_m - 4.0 * one.scale).abs() < 1e-3)
    );
    let room_m = |one: &Instance| {
        let others = all.iter().filter(|other| *other != one);
        others.map(|other| other.position.distance(one.position)).fold(f64::MAX, f64::min)
            / one.scale
    };
    let inner = all
        .iter()
        .filter(|one| one.position.normalize().distance(plain().up()) < 100.0 / EARTH_RADIUS_M);
    let lonely = inner.max_by(|a, b| room_m(a).total_cmp(&room_m(b))).unwrap();

    // Rays meet the same triangles on the CPU, in f64.
    let (planet, mut renderer) = (open(&files, settings).unwrap(), colour_renderer(SIZE));
    let middle = lonely.position + lonely.position.normalize() * 2.0 * lonely.scale;
    for (heights, tolerance) in [(2.0, 0.03), (5.0, 0.25)] {
        let mut view = View::new(Place::under(middle), 1.0, 30.0, -55.0);
        (view.eye, view.sun) = (middle - view.forward * heights * lonely.height_m, -view.forward);
        let shown = colours(&picture(&mut renderer, &planet, &view));
        let rays = pixel_rays(&view, SIZE);
        let near = |pixel: &usize| {
            (middle - view.eye).reject_from(rays[*pixel].direction).length()
                < 0.75 * lonely.height_m
        };
        let pixels = Vec::from_iter((0..shown.len()).filter(near).step_by(if heights < 3.0 {
            23
        } else {
            4
        }));
        let hits =
            planet.cast_rays(&Vec::from_iter(pixels.iter().map(|&pixel| rays[pixel]))).unwrap();
        let on_box = Vec::from_iter(
            hits.iter().map(|hit| hit.unwrap().position.length() > lonely.position.length() + 0.02),
        );
        let wrong = pixels
            .iter()
            .zip(&on_box)
            .filter(|&(&pixel, &on_box)| (shown[pixel].x > 3.0 * shown[pixel].y) != on_box);
        let (wrong, covered) = (wrong.count(), on_box.iter().filter(|&&is| is).count());
        assert!(
            covered > 30 && wrong as f64 <= tolerance * covered as f64,
            "{heights}: {wrong} of {covered}"
        );
    }
}

#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn a_texture_colours_a_model_and_a_mask_cuts_it_out() {
    let files = Files::new();
    let mut model = red_box(&files);
    // A position's x and y serve as UVs, so the picture is drawn twice up each side: blue, and clear.
    let stripes = |_, y| [0, 0, 255, if y < 8 { 255 } else { 0 }].into();
    overhang::image::RgbaImage::from_fn(16, 16, stripes).save(files.path("stripes.png")).unwrap();
    let uvs = json!({"bufferView": 0, "componentType": 5126, "count": 8, "type": "VEC2"});
    model["accessors"].as_array_mut().unwrap().push(uvs);
    model["bufferViews"][0]["byteStride"] = json!(12);
    model["meshes"][0]["primitives"][0]["attributes"]["TEXCOORD_0"] = json!(2);
    (model["images"], model["textures"]) =
        (json!([{"uri": "stripes.png"}]), json!([{"source": 0}]));
    let [whole, cut] = ["OPAQUE", "MASK"].map(|mode| {
        let colour = json!({"baseColorTexture": {"index": 0}});
        model["materials"][0] = json!({"pbrMetallicRoughness": colour, "alphaMode": mode});
        with_species(&files, &model, "like = 'boulder'");
        let settings = "boulders.enabled=true atmosphere.enabled=false";
        let all = instances(&files, plain(), 150.0, settings);
        let largest = all.iter().max_by(|a, b| a.scale.total_cmp(&b.scale)).unwrap();
        let middle = largest.position + largest.position.normalize() * 2.0 * largest.scale;
        let mut view = View::new(Place::under(middle), 1.0, 30.0, 0.0);
        (view.eye, view.fov_deg) = (middle - view.forward * 30.0 * largest.scale, 9.0);
        let (planet, view) = (open(&files, settings).unwrap(), with_sun_at(view, 40.0));
        let shown = colours(&picture(&mut colour_renderer([64, 64]), &planet, &view));
        shown.iter().filter(|colour| colour.z > 2.0 * colour.x + 10.0).count() as f64
    });
    assert!(whole > 800.0 && (0.4..0.7).contains(&(cut / whole)), "{cut} of {whole}");
}

#[test]
fn a_species_takes_its_share_of_a_kind_within_its_heights() {
    let files = Files::new();
    let share = |keys: &str| {
        with_species(
            &files,
            &red_box(&files),
            &format!("like = 'broadleaf'\nheight_m = 12\n{keys}"),
        );
        let all = instances(&files, plain(), 150.0, &format!("{WOODED} plants.shrubs=0"));
        let [own, built_in] =
            ["box", "broadleaf"].map(|kind| all.iter().filter(move |one| one.kind == kind));
        assert!(own.clone().all(|one| (one.height_m - 12.0 * one.scale).abs() < 0.01));
        own.clone().count() as f64 / (own.count() + built_in.count()) as f64
    };
    assert!((share("share = 0.3\naltitude_m = [50, 150]") - 0.3).abs() < 0.08);
    assert_eq!(share("altitude_m = [150, 900]"), 0.0);
    assert_eq!(share("slope_deg = [10, 40]"), 0.0);
}

#[test]
fn a_bad_model_is_refused_with_its_name_and_the_cause() {
    let files = Files::new();
    for (pointer, value, expected) in [
        ("/buffers/0/uri", json!("missing.bin"), "cannot use it"),
        ("/buffers/0/uri", json!("file:///etc/hostname"), "relative path"),
        ("/buffers/0/uri", json!("\\\\server\\share\\a.bin"), "relative path"),
        ("/accessors/0/count", json!(5), "missing or not finite"),
        ("/accessors/0/count", json!(900), "outside its buffer"),
        ("/accessors/1/count", json!(900_000), "decimate"),
        ("/accessors/0/type", json!("VEC2"), "cannot use it"),
        ("/nodes/0", json!({"children": [0]}), "within itself"),
        ("/nodes/0/scale", json!([500, 500, 500]), "set its `height_m`"),
        ("/nodes/0/scale", json!([1, -1, 1]), "nothing above its origin"),
        ("/scenes/0/nodes", json!([]), "no triangles"),
    ] {
        let mut model = red_box(&files);
        *model.pointer_mut(pointer).unwrap() = value;
        with_species(&files, &model, "");
        let said = open(&files, "").err().unwrap().to_string();
        assert!(said.contains("box.gltf") && said.contains(expected), "{pointer}: {said}");
    }
    with_species(&files, &red_box(&files), "altitude_m = [900, 100]");
    assert!(open(&files, "").err().unwrap().to_string().contains("[100, 900]"));
}
