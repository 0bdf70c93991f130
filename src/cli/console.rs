//! Progress, warnings and errors go to stderr.

use std::io::Write;

/// Shows this crate's notes and warnings. `RUST_LOG` can add those of its dependencies.
pub fn start_logging() {
    env_logger::Builder::from_env(env_logger::Env::new().default_filter_or("overhang=info"))
        .format(|out, record| out.write_all(message_line(record).as_bytes()))
        .init();
}

/// A message as the program prints it.
pub fn message_line(record: &log::Record) -> String {
    match record.level() {
        log::Level::Error => format!("error: {}\n", record.args()),
        log::Level::Warn => format!("warning: {}\n", record.args()),
        _ => format!("{}\n", record.args()),
    }
}

/// Mesa's device-select layer looks for a Wayland session, and prints a false "error:" where there
/// is none. Overhang picks its adapter itself, so the layer can stay out.
pub fn quieten_mesa() {
    if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: `run` calls this at the start of the program, before there is a second thread.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
}
