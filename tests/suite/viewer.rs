//! The viewer in a real window, on an X server of its own, with real key and mouse events.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

/// Left, top, width and height of the picture in a window of 720 x 480.
const PICTURE: [u32; 4] = [320, 25, 400, 430];

struct Killed(Child);

impl Drop for Killed {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

struct Desktop {
    _server: Killed,
    display: String,
    folder: tempfile::TempDir,
}

impl Desktop {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        // Without `-noreset` it turns programs away for a moment after each xdotool leaves.
        let mut server = Command::new("Xvfb");
        server
            .args("-displayfd 1 -noreset -nolisten tcp -screen 0 720x480x24 -fbdir".split(' '))
            .arg(folder.path());
        let server = server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut server = Killed(server.expect("this test needs Xvfb; scripts/test installs it"));
        let mut number = String::new();
        BufReader::new(server.0.stdout.take().unwrap()).read_line(&mut number).unwrap();
        Self { _server: server, display: format!(":{}", number.trim()), folder }
    }

    fn xdotool(&self, arguments: &str) -> String {
        let output = Command::new("xdotool")
            .args(arguments.split(' '))
            .env("DISPLAY", &self.display)
            .output();
        String::from_utf8(output.expect("this test needs xdotool; scripts/test installs it").stdout)
            .unwrap()
    }

    fn start(&self, arguments: &[&str]) -> Killed {
        let mut program = Command::new(env!("CARGO_BIN_EXE_overhang"));
        program.args(arguments).current_dir(self.folder.path()).env("DISPLAY", &self.display);
        Killed(
            program
                .env_remove("WAYLAND_DISPLAY")
                .env("WINIT_X11_SCALE_FACTOR", "1")
                .env("XDG_STATE_HOME", self.folder.path())
                .spawn()
                .unwrap(),
        )
    }

    /// The red channel of the screen, right of the panel.
    fn picture(&self) -> Vec<u8> {
        let dump = std::fs::read(self.folder.path().join("Xvfb_screen0")).unwrap();
        let pixels = &dump[dump.len() - 720 * 480 * 4..];
        pixels
            .chunks(720 * 4)
            .flat_map(|row| row[400 * 4 + 2..].iter().step_by(4))
            .copied()
            .collect()
    }

    fn title(&self) -> String {
        self.xdotool("search --name ^Overhang getwindowname").trim().to_owned()
    }

    fn wait_until(&self, what: &str, mut done: impl FnMut(&str) -> bool) {
        let start = Instant::now();
        while !done(&self.title()) {
            assert!(
                start.elapsed() < Duration::from_secs(180),
                "no {what}; the title is `{}`",
                self.title()
            );
            std::thread::sleep(Duration::from_millis(100));
        }
    }

    /// Waits for a settled picture that is plainly not the old one, and returns it.
    fn new_picture(&self, title_start: &str, old: &[u8]) -> Vec<u8> {
        self.wait_until(title_start, |title| {
            title.starts_with(title_start)
                && title.ends_with(" m")
                && crate::support::mean_difference(&self.picture(), old) > 3.0
        });
        self.picture()
    }
}

/// Hundredths of a second that a process has computed for.
fn cpu_ticks(process: &Killed) -> u64 {
    let stat = std::fs::read_to_string(format!("/proc/{}/stat", process.0.id())).unwrap();
    stat.split(' ').skip(13).take(2).map(|ticks| ticks.parse::<u64>().unwrap()).sum()
}

#[test]
fn the_viewer_answers_keys_and_the_mouse_saves_what_it_shows_rests_and_survives_any_size() {
    let desktop = Desktop::new();
    let blank = desktop.picture();
    crate::wall::copy_to(desktop.folder.path());
    let layer = if crate::matrix::is_wide() { "color" } else { "normals" };
    let file = desktop.folder.path().join("scene.toml");
    std::fs::write(&file, std::fs::read_to_string(&file).unwrap() + &format!("layer = '{layer}'"))
        .unwrap();
    let mut viewer = desktop.start(&["scene.toml", "--size", "720x480", "--quality", "medium"]);

    let opening =
        desktop.new_picture(&format!("Overhang: scene.toml, surface-aligned, {layer}"), &blank);
    desktop.xdotool("search --name ^Overhang windowfocus mousemove 550 240 key 1 sleep 0.3");
    desktop.xdotool("mousedown 3 sleep 0.3 mousemove 570 240 sleep 0.3 mousemove 600 250 sleep 0.3 mouseup 3 click 4 sleep 1");
    desktop.new_picture(&format!("Overhang: scene.toml*, vertical, {layer}"), &opening);
    desktop.xdotool("key ctrl+s");
    desktop.wait_until("save", |title| title.starts_with("Overhang: scene.toml, vertical"));

    desktop.xdotool("key ctrl+shift+g");
    desktop.wait_until("reset", |title| title.ends_with("refining"));
    desktop.wait_until("recovery", |title| title.ends_with(" m"));

    let [left, top, width, height] = PICTURE;
    let render = format!("render scene.toml -o a.png --quality medium --size {width}x{height}");
    crate::program::succeed(desktop.folder.path(), &render);
    let rendered = image::open(desktop.folder.path().join("a.png")).unwrap().into_rgb8();
    let red: Vec<_> = rendered
        .enumerate_pixels()
        .filter(|(x, ..)| x + left >= 400)
        .map(|(.., rgb)| rgb[0])
        .collect();
    // Once the notice of the recovery has gone.
    desktop.wait_until("rendered picture", |_| {
        crate::support::mean_difference(&desktop.picture()[320 * top as usize..][..red.len()], &red)
            < 0.1
    });
    desktop.wait_until("rest", |_| {
        let before = cpu_ticks(&viewer);
        std::thread::sleep(Duration::from_secs(2));
        cpu_ticks(&viewer) - before <= 2
    });

    // gfx-rs/wgpu#3781.
    for change in [
        "windowunmap",
        "windowmap",
        "windowsize %1 1 1",
        "windowsize %1 17000 40",
        "windowsize %1 500 200",
    ] {
        desktop.xdotool(&format!("search --name ^Overhang {change} sleep 0.7"));
    }
    desktop
        .xdotool("search --name ^Overhang windowfocus mousemove 450 100 keydown shift keydown e");
    let altitude_m =
        |title: &str| title.split(", ").nth(3)?.strip_suffix(" m")?.parse::<f64>().ok();
    desktop.wait_until("orbit", |title| altitude_m(title) > Some(5e6));
    desktop.xdotool("keyup e keyup shift key ctrl+q");
    desktop.wait_until("exit", |_| viewer.0.try_wait().unwrap().is_some());
    assert!(viewer.0.wait().unwrap().success());
}

#[test]
fn the_sprite_editor_selects_nudges_undoes_and_saves() {
    let desktop = Desktop::new();
    assert!(desktop.start(&["sprite", "new", "maps.rsi"]).0.wait().unwrap().success());
    let mut editor = desktop.start(&["sprite", "edit", "maps.rsi"]);
    desktop.wait_until("editor", |title| title.ends_with("map.png"));

    // In the first picture a pixel is 9 wide, so this is 2 x 2 of them.
    desktop.xdotool("search --name ^Overhang windowfocus mousemove 468 157 sleep 0.3 mousedown 1 sleep 0.3 mousemove 477 166 sleep 0.3 mouseup 1");
    desktop.xdotool("sleep 0.3 key Right sleep 0.3 key Up sleep 0.3 key ctrl+z");
    desktop.wait_until("edit", |title| title.ends_with("unsaved"));
    desktop.xdotool("key ctrl+q sleep 0.5");
    assert!(editor.0.try_wait().unwrap().is_none(), "unsaved edits hold back the first quit");
    desktop.xdotool("key ctrl+s");
    desktop.wait_until("save", |title| title.ends_with("map.png"));
    desktop.xdotool("key ctrl+q");
    desktop.wait_until("exit", |_| editor.0.try_wait().unwrap().is_some());

    let map = image::open(desktop.folder.path().join("maps.rsi/map.png")).unwrap().into_rgba8();
    let changed: Vec<_> =
        map.pixels().map(|pixel| pixel.0).filter(|&pixel| pixel != [128, 128, 0, 255]).collect();
    assert_eq!(changed, [[127, 128, 0, 255]; 4]);
}
