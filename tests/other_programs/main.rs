//! Files that other programs write, and other programs reading ours.
//!
//! `scripts/install-missing others` installs them: GDAL, Blender, ffmpeg, the Khronos glTF validator and Weston.

mod film;
mod gdal;
mod levels;
mod meshes;
#[cfg(all(feature = "viewer", target_os = "linux"))]
mod wayland;

use std::path::Path;
use std::process::Command;

/// What the command prints. It must succeed.
fn run<'a>(folder: &Path, program: &str, arguments: impl IntoIterator<Item = &'a str>) -> String {
    let mut command = Command::new(program);
    let output = command.args(arguments).current_dir(folder).output();
    let output = output.unwrap_or_else(|cause| panic!("cannot run {program}: {cause}"));
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    assert!(output.status.success(), "{command:?}\n{stdout}\n{stderr}");
    stdout
}

fn overhang(folder: &Path, arguments: &str) {
    run(folder, env!("CARGO_BIN_EXE_overhang"), arguments.split(' '));
}
