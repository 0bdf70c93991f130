//! The command line: one file for each subcommand.

mod area;
mod bake;
mod bench;
mod compare;
mod console;
mod export;
mod info;
mod init;
mod options;
mod query;
mod render;
mod sprite;
mod view;

pub use crate::tools::bench::workloads;

use crate::Error;
use clap::{Parser, Subcommand};
use std::process::ExitCode;

const EXAMPLES: &str = "\
Examples:
  overhang                                   fly the viewer, starting at a cliff
  overhang render -o cliff.png --technique vector
  overhang render -o globe.png --view orbit --seed 7
  overhang compare -o techniques.png
  overhang query --at -13.9,-59.2
  overhang --elevation tile.r16 --width-m 4000 --height-m 1200
  overhang export -o cliff.glb --extent 400 --spacing 0.5
  overhang sprite apply jumpsuit.rsi --state worn --map vox.rsi -o out.png
  overhang init -o my.toml && overhang my.toml";

/// A procedural planet whose cliffs really overhang.
#[derive(Parser)]
#[command(name = "overhang", version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    view: view::Args,
}

#[derive(Subcommand)]
enum Command {
    /// Open the interactive viewer (the default)
    View(view::Args),
    /// Draw a still, or the numbered frames of a flight
    Render(render::Args),
    /// Draw the four techniques side by side, and measure them
    Compare(compare::Args),
    /// Fly a path without a window, and time it
    Bench(bench::Args),
    /// List every height at which a vertical crosses the terrain
    Query(query::Args),
    /// Write the displaced surface as a mesh
    Export(export::Args),
    /// Write height, displacement, normal and mask images that rebuild it
    Bake(bake::Args),
    /// Displace 2D sprites, and make and check their maps
    #[command(subcommand)]
    Sprite(sprite::Command),
    /// Write a commented scene file to start from
    Init(init::Args),
    /// Describe the adapter, or what a file holds
    Info(info::Args),
}

/// Runs the program. Exits 0 on success, 2 for bad usage and 1 for any other failure.
pub fn run() -> ExitCode {
    let cli = Cli::parse();
    console::start_logging();
    console::quieten_mesa();
    crate::progress::show_progress();
    let outcome = match cli.command.unwrap_or(Command::View(cli.view)) {
        Command::View(args) => view::run(&args),
        Command::Render(args) => render::run(&args),
        Command::Compare(args) => compare::run(&args),
        Command::Bench(args) => bench::run(&args),
        Command::Query(args) => query::run(&args),
        Command::Export(args) => export::run(&args),
        Command::Bake(args) => bake::run(&args),
        Command::Sprite(command) => sprite::run(&command),
        Command::Init(args) => init::run(&args),
        Command::Info(args) => info::run(&args),
    };
    outcome.map_or_else(
        |error| {
            log::error!("{error}");
            ExitCode::from(if matches!(error, Error::Invalid(_)) { 2 } else { 1 })
        },
        |()| ExitCode::SUCCESS,
    )
}
