//! What a command may replace, and what is left when it is stopped.

use crate::matrix::cases;
use crate::program::*;
use std::collections::BTreeMap;
use std::fs::{read, write};
use std::path::{Path, PathBuf};

const AREA: &str = "--at 18.228,15.338 --extent 32 --spacing 2";
const PICTURE: &str = "--camera 0,0,2e7,0,-90 --size 16x8 --layer normals";

/// Every file under a folder, hidden ones too.
pub fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let entries = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let each = |path: PathBuf| {
        if path.is_dir() { contents(&path) } else { [(path.clone(), read(path).unwrap())].into() }
    };
    entries.flat_map(each).collect()
}

/// With no adapter to be had, so that it must come before any work.
fn assert_refused_untouched(folder: &Path, arguments: &str, cause: &str) {
    let (before, mut refused) = (contents(folder), command(folder, arguments));
    refused.env("WGPU_ADAPTER_NAME", "none such");
    assert_one_error(refused, 1, cause);
    assert!(contents(folder) == before, "{arguments}");
}

#[test]
fn a_file_that_was_not_named_is_replaced_only_if_it_is_overhangs_own_or_by_force() {
    for (arguments, unnamed) in [
        (format!("bake -o . {AREA}"), &["scene.toml", "height.png", "height.r16"][..]),
        (format!("export -o w.glb --cliffs-only {AREA}"), &["w_height.png", "w_height.exr"]),
        (format!("export -o w.obj --tiles 2 {AREA}"), &["w_x1_y1.obj"]),
        (format!("render -o a.png --tiles 2 {PICTURE}"), &["a_x1_y0.png"]),
        (
            format!("render -o a.exr --tiles 2 {}", PICTURE.replace("normals", "depth")),
            &["a_x0_y1.exr"],
        ),
        (
            "sprite apply builtin --state jacket --noise 2 -o a.rsi".to_owned(),
            &["a.rsi/meta.json", "a.rsi/jacket.png"],
        ),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        succeed(folder, &arguments);
        let own = contents(folder);
        for name in unnamed {
            let file = folder.join(name);
            write(&file, [&own[&file][..], b" "].concat()).unwrap();
            let name = file.file_name().unwrap().display();
            assert_refused_untouched(
                folder,
                &arguments,
                &format!("{name}: was not made by Overhang"),
            );
            write(&file, &own[&file]).unwrap();
        }
        succeed(folder, &arguments);

        let file = folder.join(unnamed[unnamed.len() - 1]);
        write(&file, "mine").unwrap();
        succeed(folder, &format!("{arguments} --force"));
        assert!(contents(folder) == own, "{arguments}");

        let mut permissions = file.metadata().unwrap().permissions();
        permissions.set_readonly(true);
        std::fs::set_permissions(&file, permissions).unwrap();
        assert_refused_untouched(folder, &format!("{arguments} --force"), "is read-only");
    }
}

#[test]
fn a_named_file_is_replaced_unless_it_is_read_only_or_part_of_an_rsi() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    succeed(folder, "sprite new art.rsi --state icon --directions 1");
    let apply = "sprite apply builtin --state flag --noise 2 -o";
    assert_refused_untouched(
        folder,
        &format!("{apply} art.rsi/icon.png"),
        "was not made by Overhang",
    );

    write(folder.join("a.png"), "mine").unwrap();
    succeed(folder, &format!("{apply} a.png"));
    assert!(image::open(folder.join("a.png")).is_ok());
    for name in ["a.png", "art.rsi/icon.png"] {
        let mut permissions = folder.join(name).metadata().unwrap().permissions();
        permissions.set_readonly(true);
        std::fs::set_permissions(folder.join(name), permissions).unwrap();
    }
    for arguments in
        ["render -o a.png --force", "compare -o a.png", "sprite nudge art.rsi --by 1,0"]
    {
        assert_refused_untouched(folder, arguments, "is read-only");
    }
}

#[test]
fn a_resumed_job_keeps_only_its_own_files() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let tile = |level: u8| write(folder.join("t.r16"), [level; 512]).unwrap();
    let ground = "--elevation t.r16 --width-m 500 --set elevation.at=18.228,15.338";
    for job in cases(
        1,
        [
            format!("export -o a.glb --tiles 2 {AREA}"),
            format!("render -o a.png --tiles 2 {PICTURE}"),
            format!("bake -o a {AREA}"),
        ],
    ) {
        let written = |rest: &str| {
            succeed(folder, &format!("{job} {ground} {rest}")).stderr.matches("wrote").count()
        };
        tile(1);
        let all = written("");
        assert_eq!(written("--resume"), 0, "{job}");
        assert_eq!(written("--resume --seed 2 --range 1"), 1, "{job}");
        assert_eq!(written("--resume"), 1, "{job}");
        tile(2);
        assert_eq!(written("--resume"), all, "{job}");
    }
}

#[cfg(unix)]
#[test]
fn a_failed_write_or_a_signal_leaves_the_old_set_and_nothing_else() {
    use std::process::{Command, Stdio};
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    succeed(folder, &format!("export -o w.obj --cliffs-only {AREA}"));
    let (before, larger) = (
        contents(folder),
        "--at 18.228,15.338 --set terrain.drainage.enabled=false --extent 120 --spacing 0.5",
    );

    // The heightmaps fit in 400 kB, and neither the mesh nor a bake's displacement does.
    for job in cases(1, ["bake -o new/maps", "export -o w.obj --cliffs-only"]) {
        let mut limited = Command::new("sh");
        limited
            .current_dir(folder)
            .args(["-c", &format!("ulimit -f 800; exec \"$0\" {job} {larger}")]);
        // The recent lavapipe that `.ci/run` names keeps its memory in a file, which that would limit too.
        limited.arg(env!("CARGO_BIN_EXE_overhang")).env_remove("VK_DRIVER_FILES");
        assert_one_error(limited, 1, "cannot write");
        assert!(contents(folder) == before && !folder.join("new").exists(), "{job}");
    }

    let mut export = command(folder, &format!("export -o w.obj --cliffs-only {larger}"));
    let mut export = export.stderr(Stdio::null()).spawn().unwrap();
    // Until the heightmaps are staged.
    while folder.read_dir().unwrap().count() < before.len() + 4 {
        assert!(export.try_wait().unwrap().is_none());
    }
    Command::new("sh").args(["-c", &format!("kill -INT {}", export.id())]).status().unwrap();
    export.wait().unwrap();
    let after = contents(folder);
    let replaced = before.iter().filter(|&(file, old)| after[file] != *old).count();
    assert!(
        after.len() == before.len() && [0, before.len()].contains(&replaced),
        "{:?}",
        after.keys()
    );
}
