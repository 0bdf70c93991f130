//! The `overhang` program.

fn main() -> std::process::ExitCode {
    overhang::cli::run()
}
