//! The viewer in a window of Weston's, with no screen.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

#[test]
fn the_viewer_flies_and_quits_under_wayland() {
    let folder = tempfile::tempdir().unwrap();
    let mut weston = Command::new("weston");
    weston.args([
        "--backend=headless-backend.so",
        "--use-pixman",
        "--socket=test",
        "--no-config",
        "--idle-time=0",
    ]);
    let mut weston =
        weston.env("XDG_RUNTIME_DIR", folder.path()).stderr(Stdio::null()).spawn().unwrap();
    let start = Instant::now();
    while !folder.path().join("test").exists() && start.elapsed() < Duration::from_secs(20) {
        std::thread::sleep(Duration::from_millis(20));
    }

    let mut viewer = Command::new(env!("CARGO_BIN_EXE_overhang"));
    viewer.args([
        "--bench",
        "--size",
        "640x360",
        "--quality",
        "low",
        "--set",
        "billboards.enabled=false",
    ]);
    viewer.env_remove("DISPLAY").env("WAYLAND_DISPLAY", "test");
    let output =
        viewer.env("XDG_RUNTIME_DIR", folder.path()).env("XDG_STATE_HOME", folder.path()).output();
    weston.kill().and_then(|()| weston.wait()).unwrap();

    let output = output.unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let figures: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(figures["frames_per_second"].as_f64().unwrap() > 0.5, "{figures}");
}
