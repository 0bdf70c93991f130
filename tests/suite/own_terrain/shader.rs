use super::*;

const SCENE: &str = "[terrain]\nrelief = 0\nmountains.share = 0\ncanyons.share = 0\n\
    cliffs = { mesa_share = 0, coast_share = 0 }\n[shader]\nfile = 'own.wgsl'\nreach_m = 10";

#[test]
fn a_users_functions_shape_the_ground_even_with_names_that_overhang_uses() {
    let files = Files::new();
    files.write(
        "own.wgsl",
        "struct Site { height: f32 } // fn displacement
        const planet = 300.0;
        fn noise(x: f32) -> Site { return Site(planet + 0.25 * x); }
        fn height(at: Point) -> f32 { return at.height_m + noise(metres_from(at, 45.5, -120.25).x).height; }
        fn displacement(at: Point) -> vec3f {
            let north_m = metres_from(at, 45.5, -120.25).y;
            return select(at.north * north_m * 0.1, vec3f(sqrt(-north_m)), north_m > 900.0);
        }",
    );
    let (planet, centre) = (files.planet(SCENE, "displacement.strength=2"), place(45.5, -120.25));
    // The third is held to its reach, and the last is no number.
    for ([east_m, north_m], moved_m) in
        [([0.0, 0.0], 0.0), ([400.0, -30.0], -6.0), ([0.0, 500.0], 20.0), ([0.0, 1000.0], 0.0)]
    {
        let at = beside(centre, [east_m, north_m]);
        let expected = at.axes() * DVec3::new(0.0, moved_m, EARTH_RADIUS_M + 300.0 + 0.25 * east_m);
        let error_m = point(&planet, at).distance(expected);
        assert!(error_m < 0.02, "{east_m}, {north_m}: {error_m}");
    }
}

#[test]
fn the_example_shader_works() {
    let own =
        planet(concat!("shader.file=", env!("CARGO_MANIFEST_DIR"), "/examples/terraces.wgsl"));
    let (plain, cliff) = (planet(""), planet("").view_target(overhang::NamedView::Cliff).unwrap());
    assert!(point(&own, cliff).distance(point(&plain, cliff)) > 0.5);
}

#[test]
fn a_shaders_errors_show_its_own_file_and_line() {
    let files = Files::new();
    for (wgsl, expected) in [
        (
            "\n\nfn height(at: Point) -> f32 {\n  return hieght;\n}",
            "own.wgsl:4: no definition in scope for identifier: `hieght`",
        ),
        (
            "fn height(at: Point) -> f32 {\n  let a = 1.0\n  return a;\n}",
            "own.wgsl:3: expected `;`",
        ),
        ("fn height(at: Point) -> f32 {\n\n  return at.up;\n}", "own.wgsl:3:"),
        ("fn height(at: Point) -> f32 {\n  return at.altitude;\n}", "own.wgsl:2:"),
        (
            "\nfn height(at: vec3f) -> f32 { return 0.0; }",
            "own.wgsl:2: expected `fn height(at: Point) -> f32`",
        ),
        (
            "\nfn displacement(at: Point) -> f32 { return 0.0; }",
            "own.wgsl:2: expected `fn displacement(at: Point) -> vec3f`",
        ),
        ("fn height(at: Point) -> f32 {\n  return 0.0;", "own.wgsl:2:"),
        ("fn other() {}", "has neither `fn height"),
        (
            "\n@group(1) @binding(0) var<uniform> own: f32;\nfn height(at: Point) -> f32 { return own; }",
            "own.wgsl:2: a terrain shader cannot have bindings",
        ),
    ] {
        files.write("own.wgsl", wgsl);
        let error = files.try_planet(SCENE, "").err().unwrap().to_string();
        assert!(error.contains(expected) && !error.contains("user_"), "{wgsl}: {error}");
    }
}
