//! Tests on other people's files, which are not part of this repository.
//!
//! `OVERHANG_TEST_DATA=<folder> cargo test --test real_data`; `docs/architecture.md` says what the
//! folder holds.

mod elevation;
mod level;
#[path = "../levels/mod.rs"]
mod levels;
mod odd_files;
#[path = "../released/check.rs"]
mod released;
mod sprites;
mod walls;

use std::path::{Path, PathBuf};
use std::process::Command;

fn data(folder: &str) -> PathBuf {
    let root = std::env::var_os("OVERHANG_TEST_DATA").expect("set OVERHANG_TEST_DATA");
    std::path::absolute(root).unwrap().join(folder)
}

fn cases(folder: &str) -> Vec<serde_json::Value> {
    serde_json::from_slice(&std::fs::read(data(folder).join("cases.json")).unwrap()).unwrap()
}

fn overhang(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_overhang"));
    command.current_dir(folder);
    command
}

#[test]
fn scenes_saved_by_a_release_keep_their_ground_and_walls() {
    let all = cases("released");
    assert!(all.len() >= 8);
    all.iter().for_each(|case| released::assert_unchanged(&data("released"), case));
}
