//! The command line: one file for each subcommand.

mod area;
mod bake;
mod bench;
mod compare;
mod console;
mod context;
mod export;
mod info;
mod init;
mod options;
mod parts;
mod points;
mod query;
mod render;
mod signals;
mod sprite;
mod view;

pub use crate::bench::workloads;
pub use console::message_line;

use crate::{Error, Gpu};
use clap::{Parser, Subcommand};
use context::Context;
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
    #[command(
        after_help = "Examples:\n  overhang render -o cliff.png --view ground --technique vector\n  \
        overhang render -o poster.png --size 20000x10000\n  \
        overhang render -o shot.png --path descent --frames 300 --range 1-100 --resume"
    )]
    Render(render::Args),
    /// Draw the four techniques side by side, and measure them
    #[command(after_help = "Example:\n  overhang compare -o techniques.png --seed 3")]
    Compare(compare::Args),
    /// Fly a path without a window, and time it
    #[command(
        after_help = "Examples:\n  overhang bench --path skim -o before.json --plot skim.svg\n  \
        overhang bench --path skim --baseline before.json"
    )]
    Bench(bench::Args),
    /// List every height at which a vertical crosses the terrain
    #[command(
        after_help = "Examples:\n  overhang query --at -13.9,-59.2 --at 46.2,-122.2 --json\n  overhang query --points places.csv"
    )]
    Query(query::Args),
    /// Write the displaced surface as a mesh
    #[command(
        after_help = "Examples:\n  overhang export -o cliff.glb --extent 400 --spacing 0.5 --simplify 0.05\n  \
        overhang export -o cliff.glb --textures 2048 --triangles 50000\n  \
        overhang export -o level --engine godot --elevation survey.tif --footprint"
    )]
    Export(export::Args),
    /// Write height, displacement, normal and mask images that rebuild it
    #[command(after_help = "Examples:\n  overhang bake -o maps --size 1025\n  \
        overhang bake -o pairs --size 257 --count 100")]
    Bake(bake::Args),
    /// Displace 2D sprites, and make and check their maps
    #[command(subcommand)]
    Sprite(sprite::Command),
    /// Write a commented scene file to start from
    #[command(after_help = "Example:\n  overhang init canyon --seed 7 -o my.toml")]
    Init(init::Args),
    /// Describe the adapter, or what a file holds
    #[command(after_help = "Example:\n  overhang info survey.tif")]
    Info(info::Args),
}

/// Runs the program. Exits 0 on success, 2 for bad usage and 1 for any other failure.
pub fn run() -> ExitCode {
    let cli = Cli::parse();
    console::start_logging();
    console::quieten_mesa();
    signals::clean_up_when_stopped();
    let command = cli.command.unwrap_or(Command::View(cli.view));
    if !matches!(command, Command::View(_)) {
        crate::progress::show_progress();
    }
    ExitCode::from(execute(command, &mut Context { gpu: None, stdout: &mut std::io::stdout() }))
}

/// Runs a command line in this process, on a device that has its shaders already. Returns the
/// program's exit status. Messages go to the `log` crate.
pub fn run_with(arguments: &[&str], gpu: &Gpu, stdout: &mut dyn std::io::Write) -> u8 {
    match Cli::try_parse_from([&["overhang"], arguments].concat()) {
        Ok(cli) => execute(
            cli.command.unwrap_or(Command::View(cli.view)),
            &mut Context { gpu: Some(gpu), stdout },
        ),
        Err(usage) => {
            log::error!("{}", usage.to_string().trim_start_matches("error: "));
            usage.exit_code() as u8
        }
    }
}

fn execute(command: Command, context: &mut Context) -> u8 {
    let outcome = match command {
        Command::View(args) => view::run(&args, context),
        Command::Render(args) => render::run(&args, context),
        Command::Compare(args) => compare::run(&args, context),
        Command::Bench(args) => bench::run(&args, context),
        Command::Query(args) => query::run(&args, context),
        Command::Export(args) => export::run(&args, context),
        Command::Bake(args) => bake::run(&args, context),
        Command::Sprite(command) => sprite::run(&command, context),
        Command::Init(args) => init::run(&args),
        Command::Info(args) => info::run(&args, context),
    };
    let Err(error) = outcome else { return 0 };
    log::error!("{error}");
    if matches!(error, Error::Invalid(_)) { 2 } else { 1 }
}
