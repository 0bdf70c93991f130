//! `overhang bench`

use super::context::Context;
use super::options::{CameraArgs, PictureArgs, Route, SceneArgs};
use crate::bench::{Baseline, Report, bench, crowd, edits, noise_rates, plot, side_by_side};
use crate::camera::at_60_a_second;
use crate::formats::{Guard, check_extension};
use crate::scene::MAX_BILLBOARDS;
use crate::{Error, Place, RenderOptions, Result, Scene, Technique};
use serde_json::{Value, json};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// descent, skim, teleport, forest or a recorded flight. With --view or --camera, the camera holds still instead
    #[arg(long, value_name = "NAME|FILE", default_value = "descent", conflicts_with_all = ["view", "camera"])]
    #[arg(value_parser = Route::parse)]
    path: Route,
    /// Frames to time [default: 600, or 60 on a software adapter; all of a recorded flight]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    frames: Option<u32>,
    /// Adds this many animated billboards, spread over the last view
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u32).range(..=MAX_BILLBOARDS as i64))]
    billboards: u32,
    /// Adds this many roads and cliffs and ten times as many dabs, within 10 km around the last view, and times further dabs
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=i64::from(edits::MOST_PATHS)))]
    edits: Option<u32>,
    /// Leaves out temporal anti-aliasing
    #[arg(long)]
    no_temporal: bool,
    /// Flies the path with each of the four techniques; the JSON is then a list
    #[arg(long, conflicts_with = "technique")]
    all_techniques: bool,
    /// Times noise instead, on the GPU and in CPU libraries
    #[arg(long, conflicts_with_all = ["path", "all_techniques", "plot", "baseline"])]
    noise: bool,
    /// Print JSON, not a table
    #[arg(long)]
    json: bool,
    /// Also writes the JSON to a file
    #[arg(short, long, value_name = "FILE.json")]
    output: Option<PathBuf>,
    /// Draws each frame's time
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    /// Fails if a figure is worse than in this JSON of an earlier run
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// How much worse the median frame may be, in percent; figures that vary more get two or three times that
    #[arg(long, value_name = "PERCENT", default_value_t = 10, requires = "baseline")]
    tolerance: u32,
    #[command(flatten)]
    scene: SceneArgs,
    #[command(flatten)]
    camera: CameraArgs,
    #[command(flatten)]
    picture: PictureArgs,
}

pub fn run(args: &Args, context: &mut Context) -> Result<()> {
    let scene = args.scene.load()?;
    let mut inputs = args.scene.inputs(&scene);
    inputs.extend(args.baseline.clone());
    if let Route::Recorded(flight) = &args.path {
        inputs.push(flight.clone());
    }
    let guard = Guard::new(inputs, false);
    let checked = |path: &Option<PathBuf>, extension, what| {
        path.as_ref()
            .map(|path| check_extension(path, extension, what).and_then(|()| guard.named(path)))
            .transpose()
    };
    let json_file = checked(&args.output, "json", "the figures")?;
    let plot_file = checked(&args.plot, "svg", "the plot")?;
    crate::render::check_size(args.picture.options().size)?;
    let baseline = args.baseline.as_deref().map(Baseline::read).transpose()?;
    let show = |context: &mut Context, json: &Value, table: String| {
        if args.json {
            context.print_json(json)?
        } else {
            context.print(table)?
        }
        json_file.iter().try_for_each(|file| file.write(format!("{json:#}\n").as_bytes()))
    };
    if args.noise {
        let rates = noise_rates(&context.gpu()?)?;
        return show(context, &json!(rates), rates.to_string());
    }

    let reports = fly(args, scene, context)?;
    let mut tables: Vec<_> = reports.iter().map(Report::to_string).collect();
    tables.extend(args.all_techniques.then(|| side_by_side(&reports)));
    let json = if let [only] = &reports[..] { json!(only) } else { json!(reports) };
    show(context, &json, tables.join("\n\n"))?;
    plot_file.iter().try_for_each(|file| file.write(plot(&reports)?.as_bytes()))?;
    baseline.map_or(Ok(()), |baseline| baseline.check(json, f64::from(args.tolerance) / 100.0))
}

fn fly(args: &Args, mut scene: Scene, context: &Context) -> Result<Vec<Report>> {
    if scene.billboards.len() + args.billboards as usize > MAX_BILLBOARDS {
        let own = scene.billboards.len();
        return Err(Error::Invalid(format!(
            "the scene has {own} billboards already, and the limit is {MAX_BILLBOARDS}"
        )));
    }
    let mut planet = context.planet(&scene)?;
    let (frames, usual) =
        (args.frames.map(|n| n as usize), if planet.gpu().is_software() { 60 } else { 600 });
    let (path, views) = if args.camera.is_placed() {
        (
            "still".to_owned(),
            at_60_a_second(vec![args.camera.find(&planet)?; frames.unwrap_or(usual)]),
        )
    } else {
        let views = args.path.views(&planet, frames, usual)?.into_iter();
        (args.path.name(), views.map(|view| args.camera.with_fov(view)).collect())
    };
    let options = RenderOptions { temporal: !args.no_temporal, ..args.picture.options() };
    scene.billboards.extend(crowd(
        &views[views.len() - 1],
        options.size,
        scene.radius_m(),
        args.billboards,
    ));
    if let Some(count) = args.edits {
        scene.edits.append(&edits::strewn(
            &planet,
            Place::under(views[views.len() - 1].eye),
            count,
        )?);
    }
    let own = [scene.settings.displacement.technique];
    let techniques = if args.all_techniques { Technique::ALL } else { &own };
    let fly_with = |&technique: &Technique| {
        scene.settings.displacement.technique = technique;
        // The `cliff` view stays where it was without those.
        planet.reload(&scene, &[])?;
        bench(&planet, options, path.clone(), &views, args.edits.is_some())
    };
    techniques.iter().map(fly_with).collect()
}
