//! Tests on other people's files, which are not part of this repository.
//!
//! `OVERHANG_TEST_DATA=<folder> cargo test --test real_data`; `docs/architecture.md` says what the
//! folder holds.

mod elevation;
mod sprites;

fn data(folder: &str) -> std::path::PathBuf {
    let root = std::env::var_os("OVERHANG_TEST_DATA").expect("set OVERHANG_TEST_DATA");
    std::path::absolute(root).unwrap().join(folder)
}
