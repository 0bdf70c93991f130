//! Running the command line: in this process where that will do, since its shaders are compiled already.

use crate::support::GPU;
use std::cell::RefCell;
use std::path::Path;
use std::process::Command;
use std::sync::{Mutex, PoisonError};

#[derive(Debug, Default)]
pub struct Output {
    pub status: u8,
    pub stdout: String,
    pub stderr: String,
}

thread_local!(static MESSAGES: RefCell<String> = RefCell::default());

/// Keeps each thread's messages apart, in the program's own words.
struct Logger;

impl log::Log for Logger {
    fn enabled(&self, about: &log::Metadata) -> bool {
        about.target().starts_with("overhang")
    }

    fn log(&self, record: &log::Record) {
        if self.enabled(record.metadata()) {
            MESSAGES.with_borrow_mut(|all| *all += &overhang::cli::message_line(record));
        }
    }

    fn flush(&self) {}
}

pub fn run(folder: &Path, arguments: &str) -> Output {
    // A process has one working folder.
    static FOLDER: Mutex<()> = Mutex::new(());
    let _in_use = FOLDER.lock().unwrap_or_else(PoisonError::into_inner);
    if log::set_logger(&Logger).is_ok() {
        log::set_max_level(log::LevelFilter::Info);
    }
    std::env::set_current_dir(folder).unwrap();
    MESSAGES.take();
    let (arguments, mut stdout) = (Vec::from_iter(arguments.split_whitespace()), Vec::new());
    let status = overhang::cli::run_with(&arguments, &GPU, &mut stdout);
    std::env::set_current_dir(env!("CARGO_MANIFEST_DIR")).unwrap();
    Output { status, stdout: String::from_utf8(stdout).unwrap(), stderr: MESSAGES.take() }
}

pub fn succeed(folder: &Path, arguments: &str) -> Output {
    let output = run(folder, arguments);
    assert_eq!(output.status, 0, "{arguments}: {}", output.stderr);
    output
}

pub fn refuse(folder: &Path, arguments: &str, status: u8, expected: &str) {
    assert_is_one_error(&run(folder, arguments), status, expected);
}

/// The program itself, for tests of its environment, its pipes and its signals.
pub fn command(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_overhang"));
    command.current_dir(folder).args(arguments.split_whitespace());
    for name in ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET", "RUST_LOG"] {
        command.env_remove(name);
    }
    command
}

pub fn assert_one_error(mut command: Command, status: u8, expected: &str) {
    let output = command.output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    assert_is_one_error(
        &Output { status: output.status.code().unwrap() as u8, stdout, stderr },
        status,
        expected,
    );
}

fn assert_is_one_error(output: &Output, status: u8, expected: &str) {
    let Output { stdout, stderr, .. } = output;
    let is_clear = stderr.matches("error:").count() == 1
        && stderr.contains(expected)
        && !stderr.contains("panicked");
    assert!(
        output.status == status && is_clear && stdout.is_empty(),
        "not `{expected}`: {output:?}"
    );
}
