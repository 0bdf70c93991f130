//! Ctrl-C, and a farm's request to stop: both leave no half-written file behind.

use crate::formats::abandon_unfinished;

/// Where no handler can be set, a signal still stops the program.
#[cfg(unix)]
pub fn clean_up_when_stopped() {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
    use std::io::IsTerminal;
    // `nohup` takes the terminal away, and must go on ignoring its loss.
    let hang_up = std::io::stderr().is_terminal().then_some(SIGHUP);
    // With a handler, a file over `ulimit -f` fails to be written, as on a full disk.
    let Ok(mut signals) =
        signal_hook::iterator::Signals::new([SIGINT, SIGTERM, SIGXFSZ].into_iter().chain(hang_up))
    else {
        return;
    };
    std::thread::spawn(move || {
        for signal in signals.forever().filter(|&signal| signal != SIGXFSZ) {
            abandon_unfinished();
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    });
}

#[cfg(windows)]
pub fn clean_up_when_stopped() {
    /// What shells report for Ctrl-C.
    const INTERRUPTED: i32 = 130;
    let _ = ctrlc::set_handler(|| {
        abandon_unfinished();
        std::process::exit(INTERRUPTED);
    });
}
