use super::read::parse;
use super::*;

fn open(bytes: impl AsRef<[u8]>) -> Result<Scene> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("canyon.toml"), bytes).unwrap();
    Scene::open(folder.path().join("canyon.toml"))
}

fn error_of(text: &str) -> String {
    open(text).unwrap_err().to_string()
}

#[test]
fn the_keys_that_scripts_use_are_read() {
    let text = "version = 1\n[planet]\nradius_m = 3396000\nseed = 7\n\
                [terrain]\nrelief = 0.5\ndetail = 0\n\
                [displacement]\ntechnique = \"separate-axis\"\nstrength = 2\n\
                [[elevation]]\nfile = 'maps\\mars.png'\nscale_m = 2\noffset_m = -9674\n";
    let Scene { settings, elevation, .. } = parse(text, Path::new("scenes")).unwrap();
    assert_eq!((settings.planet.radius_m, settings.planet.seed), (3_396_000.0, 7));
    assert_eq!((settings.terrain.relief, settings.terrain.detail), (0.5, 0.0));
    assert_eq!(settings.displacement.technique, Technique::SeparateAxis);
    assert_eq!(settings.displacement.strength, 2.0);
    let file = PathBuf::from("scenes/maps/mars.png");
    assert_eq!(
        elevation,
        [ElevationFile { scale_m: Some(2.0), offset_m: Some(-9674.0), ..ElevationFile::new(file) }]
    );
}

#[test]
fn a_written_scene_reads_back_the_same() {
    let mut scene = Scene::default();
    scene.set("displacement.separate_axis.y.amplitude_m", 0.1 + 0.2).unwrap();
    scene.set("planet.seed", u32::MAX).unwrap();
    scene.set("materials.projection", "uv").unwrap();
    scene.add_elevation(std::env::temp_dir().join("a \"quoted\" é.png"));
    scene.set("elevation.scale_m", 1e-7).unwrap();
    scene.set("elevation.1.bounds", "0,-90,360,90").unwrap();
    scene.set("displacement.vector.map.at", "[1, 2]").unwrap();
    let stand =
        Stand { at: Some([-13.9, 200.0]), label: "\"é\" # \\".to_owned(), ..Stand::default() };
    scene.billboards.push(Billboard::flag(stand, [1, 2, 3, 4]));
    assert_eq!(parse(&scene.to_toml(), Path::new("")).unwrap(), scene);
}

#[test]
fn every_setting_has_help_and_a_default_within_its_range() {
    let mut count = 0;
    Settings::default().each(&mut |mut setting| {
        assert!(setting.help.ends_with('.'), "{}", setting.key);
        setting.to_toml().iter().for_each(|value| setting.assign(value).unwrap());
        count += 1;
    });
    assert!(count > 60);
}

#[test]
fn an_unknown_key_names_its_file_line_and_the_nearest_key() {
    let error = error_of("[planet]\nseed = 2\n\n[displacement]\nstrenght = 1\n");
    let expected = "canyon.toml:5: unknown key `displacement.strenght`; \
                    did you mean `displacement.strength`?";
    assert!(error.ends_with(expected), "{error}");
    assert!(error_of("seed = 2").contains("did you mean `planet.seed`?"));
    assert!(error_of("[[elevation]]\nfile='a'\noffset=1").contains(":3: unknown key"));
}

#[test]
fn a_value_that_does_not_fit_names_what_would() {
    for (text, expected) in [
        ("planet.radius_m = 5", "a number from 100 to 100000000, not 5"),
        ("planet.radius_m = nan", "a number from 100 to 100000000, not nan"),
        ("planet.seed = 1.5", "a whole number from 0 to 4294967295"),
        ("noise.tiling = 'yes'", "true or false"),
        ("displacement.technique = 'up'", "vertical, separate-axis, vector, surface-aligned"),
        ("version = 3\nnew_key = 1", ":1: scene version 3 is from a newer Overhang"),
        ("\n[planet\nseed = 1", "canyon.toml:2:"),
        ("planet.seed\u{a0}= 1", "no-break"),
        ("```toml\nplanet.seed = 1", "remove the ```"),
        ("[[elevation]]\nscale_m = 2", "needs a `file`"),
        ("\n[[billboard]]\nlabel = 'a'", ":2: a billboard needs either `at"),
        ("[[billboard]]\nat = [91, 0]", "`billboard.at` must be [-90 to 90, -360 to 360]"),
        ("[[billboard]]\nat = [0, 0]\nstate = 'a'", "needs a `sprite`"),
        (
            "[[billboard]]\n[[billboard.layer]]\ntint = 'red'",
            ":3: `billboard.layer.tint` must be #rrggbb",
        ),
    ] {
        assert!(error_of(text).contains(expected), "{}", error_of(text));
    }
}

#[test]
fn a_refused_value_leaves_the_scene_as_it_was() {
    let mut scene = Scene::default();
    for (key, value) in [("planet.seed", "-1"), ("terrain.relief", "inf"), ("planet", "1")] {
        assert!(scene.set(key, value).is_err());
    }
    assert_eq!(scene, Scene::default());
}

#[test]
fn files_as_windows_saves_them_give_the_same_scene() {
    let clean = open("[displacement]\ntechnique = \"separate-axis\"\nstrength = 2.0\n").unwrap();
    let typed = "\u{feff}[Displacement]\r\nTechnique = \"Separate_Axis\"\r\nstrength = 2\r\n";
    assert_eq!(open(typed).unwrap(), clean);
    for unit in [u16::to_le_bytes, u16::to_be_bytes] {
        assert_eq!(open(typed.encode_utf16().flat_map(unit).collect::<Vec<_>>()).unwrap(), clean);
    }
}

#[test]
fn backslashes_in_any_path_part_folders_and_in_other_text_escape() {
    let read = |path: &str| {
        let text = format!(
            "shader.File = {path}\n[[billboard]]\nat = [0, 0]\nlabel = \"\\\"a\\\\b\"\nsprite={path}"
        );
        parse(&text, Path::new("")).unwrap()
    };
    let clean = read("'C:/Users/top/new é/a.b'");
    assert_eq!(clean.billboards[0].stand.label, "\"a\\b");
    assert_eq!(read(r#""C:\Users\top\new é\a.b""#), clean);
    assert_eq!(read(r#""C:\\Users\\top\\new \u00e9\\a.b""#), clean);

    let mut scene = clean;
    scene.add_elevation("a");
    scene.each_setting(&mut |setting| {
        let is_path = matches!(setting.value, Value::Path(_));
        let is_text = is_path || matches!(setting.value, Value::Text(..));
        assert_eq!(
            is_text && windows_paths::opens_path(&format!("{} = ", setting.key)),
            is_path,
            "{}",
            setting.key
        );
    });
}

/// Run with `UPDATE_DOCS=1` to rewrite the table.
#[test]
fn the_reference_page_lists_every_setting_as_declared() {
    const HEADER: &str = "| Key | Default | Allowed | Meaning |\n|---|---|---|---|\n";
    let mut table = HEADER.to_owned();
    let groups: [(&str, &mut dyn Group); 10] = [
        ("", &mut Settings::default()),
        ("[[elevation]] ", &mut ElevationFile::default()),
        ("[[region]] ", &mut edits::Region::default()),
        ("[[cliff]] ", &mut edits::Cliff::default()),
        ("[[road]] ", &mut edits::Road::default()),
        ("[[stroke]] ", &mut edits::Stroke::default()),
        ("[[species]] ", &mut super::Species::default()),
        ("[[billboard]] ", &mut Stand::default()),
        ("[[billboard.layer]] ", &mut SpriteLayer::default()),
        ("[[bookmark]] ", &mut Bookmark::default()),
    ];
    for (list, group) in groups {
        group.each(&mut |setting| {
            let default = setting.to_toml().map_or(String::new(), |value| format!("`{value}`"));
            let (key, allowed, help) = (&setting.key, setting.allowed(), setting.help);
            table += &format!("| `{list}{key}` | {default} | {allowed} | {help} |\n");
        });
    }
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/scene.md");
    let page = std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    let expected = format!("{}{table}", page.split(HEADER).next().unwrap());
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, &expected).unwrap();
    } else {
        assert!(page == expected, "docs/scene.md is out of date: run with UPDATE_DOCS=1");
    }
}

fn typed(text: &str) -> Result<Scene> {
    Scene::from_text(text, Path::new("a.toml"))
}

#[test]
fn a_scene_that_names_no_technique_uses_that_of_its_only_map() {
    let technique = |scene: &Scene| scene.settings.displacement.technique;
    let map = "displacement.separate_axis.y.map.file = 'a.png'\n";
    assert_eq!(technique(&typed(map).unwrap()), Technique::SeparateAxis);
    assert_eq!(
        technique(&typed(&format!("{map}Displacement.Technique = 'vector'")).unwrap()),
        Technique::Vector
    );

    let mut scene = Scene::default();
    scene.set("displacement.vector.map.file", "a.exr").unwrap();
    assert_eq!(technique(&scene), Technique::Vector);
    for mut named in [typed(&Scene::default().to_toml()).unwrap(), Scene::default()] {
        named.set("displacement.technique", "surface-aligned").unwrap();
        named.set("displacement.vector.map.file", "a.exr").unwrap();
        assert_eq!(technique(&named), Technique::SurfaceAligned);
    }
}

#[test]
fn spellings_of_one_key_are_one_key_and_a_refusal_names_the_real_cause() {
    assert_eq!(typed("Version = 2\n[planet]\nseed = 1\nSeed = 1").unwrap(), Scene::default());
    for (text, cause) in [
        ("VERSION = 9", "a.toml:1: scene version 9 is from a newer"),
        (
            "[planet]\nseed = 2\n[Planet]\nSeed = 3",
            "a.toml:4: `Planet.Seed` is the same key as `planet.seed`",
        ),
        (
            "[[elevation]]\nfile = 'a'\nwidth_m = 5\nwidth-m = 6",
            "a.toml:4: `elevation.width-m` is the same key",
        ),
        ("[displacement]\nstrength = 0,5 # half", "decimal comma"),
        ("shader.file = '\\\\host\\share\\a.wgsl'", "on another machine, `host`"),
        (
            "[[billboard]]\nat = [0, 0]\nsprite = \"\\\\host\\share\\a.rsi\"",
            "on another machine, `host`",
        ),
    ] {
        let refusal = typed(text).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
    assert!(
        Scene::default()
            .set("displacement.strength", "0,5")
            .unwrap_err()
            .to_string()
            .contains("decimal comma")
    );
}

#[test]
fn bookmarks_with_like_names_are_told_apart_by_their_spelling() {
    let scene =
        typed("[[bookmark]]\nname = 'a b'\nat = [1, 0]\n[[bookmark]]\nname = 'A-B'\nat = [2, 0]")
            .unwrap();
    let found = |name| match crate::camera::Viewpoint::in_scene(&scene, Some(name)) {
        Ok(crate::camera::Viewpoint::Posed(pose)) => pose.at,
        _ => None,
    };
    assert_eq!(["a b", "A-B", "a_b"].map(found), [Some([1.0, 0.0]), Some([2.0, 0.0]), None]);
}

#[test]
fn a_pasted_path_that_looks_like_an_escape_names_the_file_that_is_there() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("maps")).unwrap();
    for name in ["maps/u2024.asc", "maps\u{2024}.asc"] {
        std::fs::write(folder.path().join(name), "").unwrap();
        let scene =
            Scene::from_text(r#"elevation.file = "maps\u2024.asc""#, &folder.path().join("a.toml"));
        assert_eq!(scene.unwrap().files(), [folder.path().join(name)]);
    }
}
