use super::read::parse;
use super::*;

const EDITS: &str = "[[region]]\nat = [1, 2]\nradius_m = 30\nstrength = 0\nrock = 'Basalt'\n\
    [[region]]\nname = 'a \"pad\" # 1'\noutline = [[0, 0], [0, 0.01], [0.01, 0]]\nflatten = 1\n\
    [[cliff]]\npath = [[0, 179.999], [0, -179.999]]\n\
    [[road]]\npath = [[0, 0], [0, 0], [0.001, 0.001, 12.5], [0.002, 0]]\n\
    [[stroke]]\nbrush = 'push'\ndabs = [[0, 0, 5, 90, 0]]\n";

#[test]
fn edits_read_back_as_they_were_written_with_a_line_for_each_point() {
    let mut scene = Scene::default();
    scene.add_edits(EDITS).unwrap();
    let text = scene.to_toml();
    assert_eq!(parse(&text, Path::new("")).unwrap(), scene);
    assert!(
        text.contains("outline = [\n  [0.0, 0.0],\n  [0.0, 0.01],\n  [0.01, 0.0],\n]\n"),
        "{text}"
    );
    assert!(!text[text.find("[[region]]").unwrap()..].contains("auto"));
}

#[cfg(feature = "viewer")]
#[test]
fn a_save_touches_only_the_edit_that_has_changed() {
    let (text, folder) = (EDITS.replace("[[cliff]]", "# The rim\n[[cliff]]"), std::env::temp_dir());
    let mut scene = parse(&text, &folder).unwrap();
    let saved = scene.written_over(&text, &folder).unwrap();
    scene.edits.cliffs[0].height_m = 75.0;
    assert_eq!(
        scene.written_over(&saved, &folder).unwrap(),
        saved.replace("\nheight_m = 60.0\noverhang", "\nheight_m = 75.0\noverhang")
    );
    assert!(
        saved.contains("# The rim\n[[cliff]]\npath = [[0, 179.999], [0, -179.999]]\n"),
        "{saved}"
    );
}

#[test]
fn a_path_that_is_wrong_or_past_a_limit_is_refused_on_its_line_and_the_scene_stays_as_it_was() {
    let zigzag = |count: usize| {
        Vec::from_iter((0..count).map(|n| format!("[{}e-5, {n}e-5]", n % 2))).join(",")
    };
    let many = "[[road]]\npath = [[0, 0], [0, 0.8]]\n".repeat(23);
    for (text, expected) in [
        ("[[road]]\npath = [[1, 2]]", ":2: a road has one point, and needs at least 2 that differ"),
        (
            "[[cliff]]\nname = 'Rim'\npath = [[1, 2], [1, 2], [1, 2]]",
            "the cliff \"Rim\" has one point",
        ),
        (
            "[[cliff]]\npath = [[0, 0], [0.01, 0.01], [0.01, 0], [0, 0.01]]",
            "crosses itself: from point 1 to 2, and from point 3 to 4",
        ),
        (
            "[[road]]\npath = [[0, 179.99], [0, -179.99], [0.01, 180], [-0.01, 180]]",
            "crosses itself",
        ),
        (
            "[[road]]\npath = [[89.99, 0], [89.99, 180], [89.99, 90], [89.99, -90]]",
            "crosses itself",
        ),
        ("[[road]]\npath = [[0, 0], [0, 0.02], [0, 0.01]]", "crosses itself"),
        (
            "[[region]]\noutline = [[0, 0], [0.01, 0.01], [0.01, 0], [0, 0.01]]",
            "a region crosses itself",
        ),
        ("[[region]]\noutline = [[0, 0], [0.01, 0.01]]", "has 2 points, and needs at least 3"),
        ("[[road]]\npath = [[0, 0], [0, 1]]", "is 111.2 km long, and the limit is 100 km"),
        (&format!("[[road]]\npath = [{}]", zigzag(4097)), "has 4097 points, and the limit is 4096"),
        (&many, "at most 2000 km of paths"),
        (
            "[[road]]\npath = [[0, 0], [-112.2, 36.1]]",
            ":3: point 2 of `road.path` has a latitude of -112.2, which is not from -90 to 90; latitude comes first",
        ),
        ("[[road]]\npath = [[0, 0], [0, nan]]", "has a longitude of NaN"),
        ("[[road]]\npath = [0, 0]", "must be a list of points"),
        ("[[road]]\npath = 'a.geojson'", "a GeoJSON file goes in `file`"),
        ("[[cliff]]\npath = [[0, 0, 5], [0, 0.01]]", "too many numbers in point 1"),
        (
            "[[cliff]]\npath = [[0, 0], [0, 0.01]]\nback_m = 10",
            "needs a `back_m` of at least its `height_m`",
        ),
        (
            "[[road]]\npath = [[0, 0, 540], [0, 0.001, 5400]]",
            "more than 45 degrees from point 1 to 2",
        ),
        ("[[road]]\npath = [[0, 0, 1e6], [0, 0.001]]", "the limit on this planet is 100000 m"),
        ("[[cliff]]\nheight_m = 5", "needs a `path`"),
        ("[[cliff]]\npath = [[0, 0], [0, 0.01]]\nheigth_m = 5", "did you mean `cliff.height_m`?"),
        ("[[region]]\nat = [0, 0]", "takes `radius_m` if it is a disc"),
        ("[[region]]\nraise_m = 5", "needs just one of"),
        ("[[region]]\nat = [0, 0]\nradius_m = 5\nlevel_m = 3", "but no `flatten`"),
        ("[planet]\nseed = 2", "`planet` is none of region, cliff, road, stroke"),
    ] {
        let mut scene = Scene::default();
        let error = scene.add_edits(&format!("\n{text}")).unwrap_err().to_string();
        assert!(error.contains(expected) && scene == Scene::default(), "{error}");
    }
    assert!(Scene::default().add_edits(&format!("[[road]]\npath = [{}]", zigzag(4096))).is_ok());
    let far = "[[road]]\npath = [[0, 0], [0, 1]]\n[planet]\nradius_m = 1e6";
    assert!(parse(far, Path::new("")).is_ok(), "lengths go by the scene's own radius");
}
