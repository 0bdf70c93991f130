//! Results go to stdout; progress, warnings and errors go to stderr.

use crate::{Error, Result};
use std::io::{ErrorKind, Write};

/// Shows this crate's notes and warnings. `RUST_LOG` can add those of its dependencies.
pub fn start_logging() {
    env_logger::Builder::from_env(env_logger::Env::new().default_filter_or("overhang=info"))
        .format(|out, record| match record.level() {
            log::Level::Error => writeln!(out, "error: {}", record.args()),
            log::Level::Warn => writeln!(out, "warning: {}", record.args()),
            _ => writeln!(out, "{}", record.args()),
        })
        .init();
}

/// Prints a result. A reader that has closed the pipe has simply seen enough.
pub fn print(text: impl std::fmt::Display) -> Result<()> {
    print_line(text).map(drop)
}

/// The same, and says whether anybody is still reading.
pub fn print_line(text: impl std::fmt::Display) -> Result<bool> {
    match writeln!(std::io::stdout(), "{text}") {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
            Err(Error::file("stdout".as_ref(), cause))
        }
        outcome => Ok(outcome.is_ok()),
    }
}

pub fn print_json(value: &impl serde::Serialize) -> Result<()> {
    print(
        serde_json::to_string_pretty(value)
            .map_err(|cause| Error::file("stdout".as_ref(), cause))?,
    )
}

/// Mesa's device-select layer looks for a Wayland session, and prints a false "error:" where there
/// is none. Overhang picks its adapter itself, so the layer can stay out.
pub fn quieten_mesa() {
    if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: `run` calls this at the start of the program, before there is a second thread.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
}
