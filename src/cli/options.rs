//! The options that several subcommands share.

use crate::camera::{Recording, Viewpoint};
use crate::formats::Guard;
use crate::render::WhenFull;
use crate::scene::Pose;
use crate::{
    Error, Flight, Gpu, Place, Planet, Quality, Raster, RenderOptions, Result, Scene, SceneSource,
    Technique, View,
};
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(next_help_heading = "Scene")]
pub struct SceneArgs {
    /// A TOML scene file, or a preset's name [default: earth]
    #[arg(help_heading = None::<&str>)]
    pub scene: Option<PathBuf>,
    /// vertical, separate-axis, vector or surface-aligned
    #[arg(long, value_name = "NAME")]
    technique: Option<Technique>,
    /// Picks the planet
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    seed: Option<String>,
    /// The planet's radius in metres
    #[arg(long, value_name = "M", allow_hyphen_values = true)]
    radius: Option<String>,
    /// Solar time at the camera in hours, with noon at 12 [default: a sun that shows the relief]
    #[arg(long, value_name = "H", allow_hyphen_values = true)]
    time_of_day: Option<String>,
    /// Adds an elevation file: GeoTIFF, .hgt, .asc, .bil, PDS, PNG, EXR, raw and more; repeatable
    #[arg(long, value_name = "FILE")]
    elevation: Vec<PathBuf>,
    /// For a tile from a sculpting tool, as the last elevation file: its side in metres
    #[arg(long, value_name = "M", allow_hyphen_values = true)]
    width_m: Option<String>,
    /// The height of that file's whole range of values, in metres
    #[arg(long, value_name = "M", allow_hyphen_values = true)]
    height_m: Option<String>,
    /// Overrides a scene key; repeatable. `elevation.KEY` is one of the last elevation file
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
}

impl SceneArgs {
    pub fn load(&self) -> Result<Scene> {
        self.source()?.load()
    }

    /// The scene's own file and all that it names.
    pub fn inputs(&self, scene: &Scene) -> Vec<PathBuf> {
        scene.files().into_iter().chain(self.scene.clone()).collect()
    }

    pub fn source(&self) -> Result<SceneSource> {
        let technique = self.technique.map(|technique| technique.to_string());
        let shortcuts = [
            ("displacement.technique", &technique),
            ("planet.seed", &self.seed),
            ("planet.radius_m", &self.radius),
            ("sun.time_h", &self.time_of_day),
            ("elevation.width_m", &self.width_m),
            ("elevation.height_m", &self.height_m),
        ];
        let shortcuts =
            shortcuts.into_iter().filter_map(|(key, to)| Some(Ok((key, to.as_deref()?))));
        let assignments = self.set.iter().map(|assignment| {
            assignment.split_once('=').ok_or_else(|| {
                Error::Invalid(format!("`--set {assignment}` has no value; write KEY=VALUE"))
            })
        });
        let owned = |(key, value): (&str, &str)| (key.to_owned(), value.to_owned());
        Ok(SceneSource {
            scene: self.scene.clone(),
            elevation: self.elevation.clone(),
            heights: None,
            settings: shortcuts
                .chain(assignments)
                .map(|pair| pair.map(owned))
                .collect::<Result<_>>()?,
        })
    }
}

#[derive(clap::Args)]
pub struct ForceArg {
    /// Also replace files that Overhang did not make, or that have been changed since
    #[arg(long)]
    pub force: bool,
}

impl ForceArg {
    pub fn guard(&self, inputs: impl IntoIterator<Item = PathBuf>) -> Guard {
        Guard::new(inputs, self.force)
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Camera")]
pub struct CameraArgs {
    /// orbit, horizon, cliff, ground or a bookmark [default: the scene's camera, or cliff]
    #[arg(long, value_name = "NAME")]
    view: Option<String>,
    /// ALT is metres above the ground; heading 0 is north, 90 east; pitch -90 looks down
    #[arg(long, value_name = "LAT,LON,ALT,HEADING,PITCH", conflicts_with = "view")]
    #[arg(allow_hyphen_values = true, value_parser = numbers::<f64, 5>)]
    camera: Option<[f64; 5]>,
    /// The vertical field of view [default: 60, or a saved camera's]
    #[arg(long, value_name = "DEG", allow_hyphen_values = true)]
    pub fov: Option<f64>,
}

impl CameraArgs {
    pub fn is_placed(&self) -> bool {
        self.view.is_some() || self.camera.is_some()
    }

    pub fn viewpoint(&self, scene: &Scene) -> Result<Viewpoint> {
        let Some([lat, lon, altitude_m, heading_deg, pitch_deg]) = self.camera else {
            return Viewpoint::in_scene(scene, self.view.as_deref());
        };
        Place::new(lat, lon)?;
        Ok(Viewpoint::Posed(Pose {
            at: Some([lat, lon]),
            altitude_m,
            heading_deg,
            pitch_deg,
            ..Pose::default()
        }))
    }

    pub fn find(&self, planet: &Planet) -> Result<View> {
        planet.view_from(self.viewpoint(planet.scene())?).map(|view| self.with_fov(view))
    }

    pub fn with_fov(&self, view: View) -> View {
        View { fov_deg: self.fov.unwrap_or(view.fov_deg), ..view }
    }
}

/// What `--path` names.
#[derive(Clone)]
pub enum Route {
    BuiltIn(Flight),
    Recorded(PathBuf),
}

impl Route {
    pub fn parse(text: &str) -> Result<Self, String> {
        let file = PathBuf::from(text);
        match text.parse() {
            Ok(flight) => Ok(Self::BuiltIn(flight)),
            Err(_) if file.extension().is_some() || file.exists() => Ok(Self::Recorded(file)),
            Err(error) => Err(format!("{error}, or name a recorded flight's file")),
        }
    }

    /// Without `frames`, a recorded flight keeps its own pace and a built-in one has the `usual`.
    pub fn views(&self, planet: &Planet, frames: Option<usize>, usual: usize) -> Result<Vec<View>> {
        match self {
            Self::BuiltIn(flight) => planet.flight(*flight, frames.unwrap_or(usual)),
            Self::Recorded(file) => {
                Recording::read(file, planet.scene().radius_m())?.views(planet.scene(), frames)
            }
        }
    }

    /// As asked for, or else what a recorded flight lasts at `fps`, or the `usual`.
    pub fn frames(
        &self,
        scene: &Scene,
        (asked, usual): (Option<usize>, usize),
        fps: u32,
    ) -> Result<usize> {
        match self {
            Self::BuiltIn(_) => Ok(asked.unwrap_or(usual)),
            Self::Recorded(file) => Recording::read(file, scene.radius_m())?.frames(asked, fps),
        }
    }

    pub fn name(&self) -> String {
        match self {
            Self::BuiltIn(flight) => flight.to_string(),
            Self::Recorded(file) => file.display().to_string(),
        }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Picture")]
pub struct PictureArgs {
    /// In pixels [default: 1920x1080; the viewer's window is 1280x720]
    #[arg(long, value_name = "WxH", value_parser = size)]
    pub size: Option<[u32; 2]>,
    /// low, medium or high [default: high; while it moves, the viewer picks by adapter]
    #[arg(long, value_name = "NAME")]
    pub quality: Option<Quality>,
    /// auto, compute or hardware
    #[arg(long, value_name = "NAME", default_value = "auto")]
    raster: Raster,
    /// Chunks in the cache, at 25 KiB each [default: by size and quality]
    #[arg(long, value_name = "N")]
    cache_chunks: Option<u32>,
}

impl PictureArgs {
    pub fn options(&self) -> RenderOptions {
        let default = RenderOptions::default();
        RenderOptions {
            size: self.size.unwrap_or(default.size),
            quality: self.quality.unwrap_or_default(),
            raster: self.raster,
            cache_chunks: self.cache_chunks,
            ..default
        }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Picture")]
pub struct StillArgs {
    /// Samples of anti-aliasing, from 1 to 256 [default: 8, or 1 on a software adapter]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=256))]
    samples: Option<u32>,
    #[command(flatten)]
    pub picture: PictureArgs,
}

impl StillArgs {
    pub fn options(&self, gpu: &Gpu) -> RenderOptions {
        let samples = self.samples.unwrap_or(gpu.usual_samples());
        RenderOptions { samples, when_full: WhenFull::Fail, ..self.picture.options() }
    }
}

pub fn numbers<T: std::str::FromStr, const N: usize>(text: &str) -> Result<[T; N], String> {
    let number = |part: &str| {
        part.trim().parse().map_err(|_| format!("`{part}` is not a number that fits here"))
    };
    let all: Vec<T> = text.split(',').map(number).collect::<Result<_, _>>()?;
    all.try_into()
        .map_err(|all: Vec<_>| format!("needs {N} numbers with commas between, not {}", all.len()))
}

pub fn place(text: &str) -> Result<Place, String> {
    let [lat, lon] = numbers(text)?;
    Place::new(lat, lon).map_err(|error| error.to_string())
}

pub fn size(text: &str) -> Result<[u32; 2], String> {
    let side = |part: &str| part.trim().parse().ok().filter(|&pixels| pixels > 0);
    let size = text.split_once(['x', 'X', '×']).and_then(|(w, h)| Some([side(w)?, side(h)?]));
    size.ok_or_else(|| "write it as WIDTHxHEIGHT, as in 1920x1080".to_owned())
}
