//! `overhang export`

use super::area::{AreaArgs, length};
use super::context::Context;
use super::options::{ForceArg, SceneArgs};
use super::parts::PartArgs;
use crate::Result;
use crate::export::{Engine, Export, ExportOptions, Level, LevelOptions, Pieces};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// A .glb, .ply or .obj; or with --engine, a folder
    #[arg(short, long, value_name = "FILE|DIR")]
    output: PathBuf,
    #[command(flatten)]
    force: ForceArg,
    /// Write a level for unity, unreal, godot or blender: heightmap, textured walls, plants and an import script
    #[arg(long, value_name = "NAME", conflicts_with_all = ["simplify", "cliffs_only", "instances", "planet", "range", "resume"])]
    engine: Option<Engine>,
    /// Drop triangles until all files together have no more than this; of a level, at its finest
    #[arg(long, value_name = "N", conflicts_with_all = ["simplify", "planet"])]
    triangles: Option<u32>,
    /// Unwrap it, and bake colour, normals, occlusion and roughness into textures of N x N pixels
    #[arg(long, value_name = "N", conflicts_with = "planet")]
    textures: Option<u32>,
    /// Also write the materials' weights as pictures in the same UVs
    #[arg(long)]
    weights: bool,
    /// Drop triangles while the surface stays within this many metres
    #[arg(long, value_name = "M", allow_hyphen_values = true, value_parser = length)]
    simplify: Option<f64>,
    /// Cut it into N x N files with identical borders: NAME_x0_y0.glb and so on; or a level into folders
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=64))]
    tiles: u32,
    /// Just the displaced walls, with a lowered heightmap to go under them
    #[arg(long, conflicts_with = "tiles")]
    cliffs_only: bool,
    /// Also list the area's trees, shrubs and boulders in a .json
    #[arg(long, value_name = "FILE", conflicts_with = "planet")]
    instances: Option<PathBuf>,
    /// The whole planet as one closed mesh
    #[arg(long, conflicts_with_all = ["at", "view", "extent", "size", "footprint", "tiles", "cliffs_only"])]
    planet: bool,
    #[command(flatten)]
    area: AreaArgs,
    #[command(flatten)]
    scene: SceneArgs,
    #[command(flatten)]
    parts: PartArgs,
}

pub fn run(args: &Args, context: &mut Context) -> Result<()> {
    let scene = args.scene.load()?;
    let pieces = match (args.planet, args.cliffs_only) {
        (true, _) => Pieces::Planet,
        (_, true) => Pieces::Walls,
        _ => Pieces::Tiles(args.tiles),
    };
    let (area, output) = (args.area.options(), args.parts.options(&args.force, &args.scene));
    let Args { triangles, textures, weights, .. } = *args;
    if let Some(engine) = args.engine {
        let options = LevelOptions {
            engine,
            area,
            triangles,
            textures,
            weights,
            tiles: Some(args.tiles),
            output,
        };
        return Level::new(&args.output, &scene, &options)?.write(&context.planet(&scene)?);
    }
    let options = ExportOptions {
        area,
        triangles,
        textures,
        weights,
        pieces,
        simplify_m: args.simplify,
        instances: args.instances.clone(),
        output,
    };
    Export::new(&args.output, &scene, &options)?.write(&context.planet(&scene)?)
}
