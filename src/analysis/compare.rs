//! A fair trial of the four techniques: one place, one camera and equal RMS displacement.

use super::contact_sheet::ContactSheet;
use crate::gpu::Timer;
use crate::meshing::figures::{MeshFigures, rms_displacement_m};
use crate::sphere::CHUNK_VERTICES;
use crate::terrain::Detail;
use crate::terrain::{patch_grids, patch_of};
use crate::{Error, Patch, Place, Planet, RenderOptions, Renderer, Result, Scene, Technique, View};
use serde::Serialize;
use std::time::{Duration, Instant};

/// The usual patch is 400 m at a spacing of 1 m, on a full-size planet.
pub const PATCH_CELLS: usize = 400;
const STRENGTHS: [f64; 4] = [0.5, 1.0, 2.0, 4.0];
/// A GPU slows its clock while the CPU measures meshes, and needs a while to speed up again.
const TIMING: Duration = Duration::from_millis(600);

/// The JSON of `overhang compare`.
#[derive(Serialize)]
pub struct Report {
    adapter: String,
    lat: f64,
    lon: f64,
    extent_m: f64,
    spacing_m: f64,
    triangles: usize,
    /// The patch without displacement.
    base: MeshFigures,
    trials: Vec<Trial>,
}

/// One technique, with the fold guard on or off.
#[derive(Serialize)]
struct Trial {
    technique: String,
    fold_guard: bool,
    /// What the strength is multiplied by, to give the RMS displacement of the others.
    equaliser: f64,
    generate_ns_per_vertex: f64,
    sweep: Vec<Step>,
}

#[derive(Serialize)]
struct Step {
    strength: f64,
    #[serde(flatten)]
    figures: MeshFigures,
}

/// The patch on which techniques are tried.
struct Bench {
    planet: Planet,
    scene: Scene,
    place: Place,
    cells: usize,
}

/// Measures a patch of `cells` a side at `place`, and draws `view` on a sheet of the size in `options`.
pub fn compare(
    planet: &Planet,
    view: &View,
    (place, cells): (Place, usize),
    options: RenderOptions,
) -> Result<(Report, ContactSheet)> {
    let panel_options = RenderOptions { size: ContactSheet::panel_size(options.size), ..options };
    let mut renderer = Renderer::new(planet.gpu(), panel_options)?;
    let mut sheet = ContactSheet::new(options.size);
    let mut bench = Bench { scene: planet.scene().clone(), planet: planet.clone(), place, cells };
    let base = bench.patch(Technique::Vertical, false, 0.0)?;
    let target_m = rms_displacement_m(&bench.patch(Technique::SurfaceAligned, true, 1.0)?, &base);

    let mut trials = Vec::new();
    for (panel, &technique) in (0..).zip(Technique::ALL) {
        for fold_guard in [true, false] {
            log::info!("measuring {technique}, fold guard {}", on_or_off(fold_guard));
            let trial = bench.trial(technique, fold_guard, target_m, &base)?;
            if fold_guard == bench.scene.settings.displacement.fold_guard {
                bench.set(technique, fold_guard, trial.equaliser)?;
                renderer.draw_still(&bench.planet, view)?;
                sheet.place(panel, renderer.read_picture()?, &trial.technique, &trial.caption());
            }
            trials.push(trial);
        }
    }
    bench.planet.set_scene(&bench.scene)?;

    let report = Report {
        adapter: bench.planet.gpu().description(),
        lat: place.lat_deg(),
        lon: place.lon_deg(),
        extent_m: cells as f64 * bench.spacing_m(),
        spacing_m: bench.spacing_m(),
        triangles: base.triangles().count(),
        base: MeshFigures::measure(&base, &base),
        trials,
    };
    Ok((report, sheet))
}

impl Bench {
    fn spacing_m(&self) -> f64 {
        self.planet.surface().cliff_scale
    }

    /// `strength` multiplies the scene's own.
    fn set(&mut self, technique: Technique, fold_guard: bool, strength: f64) -> Result<()> {
        let mut scene = self.scene.clone();
        let displacement = &mut scene.settings.displacement;
        (displacement.technique, displacement.fold_guard) = (technique, fold_guard);
        displacement.strength *= strength;
        let settings = &mut scene.settings;
        (settings.billboards.enabled, settings.clouds.enabled, settings.sea.moving) =
            (false, false, false);
        (settings.plants.enabled, settings.boulders.enabled) = (false, false);
        self.planet.set_scene(&scene)
    }

    fn patch(&mut self, technique: Technique, fold_guard: bool, strength: f64) -> Result<Patch> {
        self.set(technique, fold_guard, strength)?;
        patch_of(&self.planet.terrain, self.place, self.cells, self.spacing_m(), Detail::Spacing)
    }

    fn trial(
        &mut self,
        technique: Technique,
        fold_guard: bool,
        target_m: f64,
        base: &Patch,
    ) -> Result<Trial> {
        // A guarded field does not grow in proportion to its strength, so this takes a few rounds.
        let mut equaliser = 1.0;
        for _ in 0..5 {
            let rms_m = rms_displacement_m(&self.patch(technique, fold_guard, equaliser)?, base);
            if (rms_m - target_m).abs() <= 0.002 * target_m {
                break;
            }
            equaliser = (equaliser * target_m / rms_m.max(1e-9)).clamp(0.125, 8.0);
        }
        self.set(technique, fold_guard, equaliser)?;
        let generate_ns_per_vertex = self.generate_ns_per_vertex()?;

        let patches = STRENGTHS
            .iter()
            .map(|strength| self.patch(technique, fold_guard, strength * equaliser));
        let patches = patches.collect::<Result<Vec<_>>>()?;
        let sweep = std::thread::scope(|scope| {
            let measure = |patch| scope.spawn(move || MeshFigures::measure(patch, base));
            let threads: Vec<_> = patches.iter().map(measure).collect();
            let steps = threads.into_iter().zip(STRENGTHS);
            steps
                .map(|(thread, strength)| Some(Step { strength, figures: thread.join().ok()? }))
                .collect::<Option<_>>()
        });
        let sweep =
            sweep.ok_or_else(|| Error::Invalid(format!("cannot measure the {technique} patch")))?;
        Ok(Trial {
            technique: technique.to_string(),
            fold_guard,
            equaliser,
            generate_ns_per_vertex,
            sweep,
        })
    }

    /// All that a chunk costs, base surface and normals included: the best of many runs.
    fn generate_ns_per_vertex(&mut self) -> Result<f64> {
        let gpu = self.planet.gpu().clone();
        // One patch alone would leave a large GPU mostly idle, and at a low clock.
        let (copies, timing) = if gpu.is_software() { (1, Duration::ZERO) } else { (60, TIMING) };
        let grids =
            vec![
                patch_grids(self.planet.surface(), self.place, self.cells, self.spacing_m());
                copies
            ]
            .concat();
        let scratch = crate::terrain::VertexCache::new(&gpu, 1);
        let mut timer = Timer::new(&gpu);
        let mut best_ms = f64::MAX;
        let began = Instant::now();
        for _ in (0..).take_while(|&run| run < 2 || began.elapsed() < timing) {
            timer.reset();
            let start = Instant::now();
            self.planet
                .terrain
                .generate_chunks(&grids, &scratch, &mut timer)?
                .wait(&gpu, |_| {})?;
            let wall_ms = start.elapsed().as_secs_f64() * 1e3;
            best_ms =
                best_ms.min(timer.read_ms(&gpu)?.map_or(wall_ms, |passes| passes.values().sum()));
        }
        Ok(best_ms * 1e6 / (grids.len() as f64 * f64::from(CHUNK_VERTICES.pow(2))))
    }
}

fn on_or_off(on: bool) -> &'static str {
    if on { "on" } else { "off" }
}

impl Trial {
    fn caption(&self) -> String {
        let figures =
            self.sweep.iter().filter(|step| step.strength == 1.0).map(|step| step.figures);
        let describe =
            |MeshFigures { rms_displacement_m: rms, overhang_share, folded_triangles, .. }| {
                format!(
                    "RMS {rms:.1} m   {:.0}% of steep area overhangs   {folded_triangles} folded",
                    overhang_share * 100.0
                )
            };
        figures.map(describe).collect()
    }
}

impl std::fmt::Display for Report {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { adapter, lat, lon, extent_m, spacing_m, triangles, .. } = self;
        writeln!(
            f,
            "{adapter}\n{extent_m} m at {lat:.5}, {lon:.5}: {triangles} triangles, {spacing_m} m apart\n"
        )?;
        writeln!(f, "{:>76}", "------- stretch -------")?;
        writeln!(
            f,
            "technique        guard strength RMS m overhang folded triangle    UV triplanar ns/vertex"
        )?;
        let mut row = |name: &str, guard: &str, strength: f64, mesh: &MeshFigures, cost: &str| {
            let [triangle, uv, triplanar] =
                [mesh.triangle_stretch, mesh.texture_stretch_uv, mesh.texture_stretch_triplanar]
                    .map(|stretch| {
                        stretch.map_or("-".to_owned(), |stretch| format!("{stretch:.2}"))
                    });
            let (rms, share, folded) =
                (mesh.rms_displacement_m, mesh.overhang_share * 100.0, mesh.folded_triangles);
            let figures = format!(
                "{rms:>6.2}{share:>8.1}%{folded:>7}{triangle:>9}{uv:>6}{triplanar:>10}{cost:>10}"
            );
            writeln!(f, "{name:17}{guard:5}{strength:>9}{}", figures.trim_end())
        };
        row("none", "", 0.0, &self.base, "")?;
        for trial in &self.trials {
            for Step { strength, figures } in &trial.sweep {
                let cost = if *strength == 1.0 {
                    format!("{:.2}", trial.generate_ns_per_vertex)
                } else {
                    String::new()
                };
                row(&trial.technique, on_or_off(trial.fold_guard), *strength, figures, &cost)?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Layer, matrix, wall};
    use serde_json::Value;

    #[test]
    #[ignore = "slow: OVERHANG_WIDE=1 runs it"]
    fn compare_is_a_fair_trial_of_all_four_techniques() {
        let gpu = crate::gpu::test_gpu();
        // The analytic wall's bays are too wide for straight normals to cross, and a real cliff's are not.
        let (planet, view, patch) = if matrix::is_wide() {
            let scene = Scene::from_text("version = 1\nplanet.seed = 3", "".as_ref()).unwrap();
            let planet = Planet::new(gpu, &scene).unwrap();
            let target = crate::camera::steep_places(&planet.terrain, 1, 400.0).unwrap()[0];
            let view = planet.view(crate::NamedView::Orbit).unwrap();
            (planet, view, (target, PATCH_CELLS))
        } else {
            (wall::planet(gpu, ""), wall::view(), (Place::new(19.9978, 29.9992).unwrap(), 100))
        };
        let options = RenderOptions { size: [64, 48], layer: Layer::Normals, ..Default::default() };
        let (report, _) = compare(&planet, &view, patch, options).unwrap();
        let report = serde_json::to_value(report).unwrap();
        let trials = report["trials"].as_array().unwrap();
        assert_eq!(trials.len(), 8);
        let at_strength_1 = |trial: &Value, key: &str| trial["sweep"][1][key].as_f64().unwrap();
        for trial in trials {
            let strengths: Vec<_> = trial["sweep"]
                .as_array()
                .unwrap()
                .iter()
                .map(|step| step["strength"].as_f64().unwrap())
                .collect();
            assert_eq!(strengths, [0.5, 1.0, 2.0, 4.0]);
            assert!(
                (at_strength_1(trial, "rms_displacement_m")
                    / at_strength_1(&trials[0], "rms_displacement_m")
                    - 1.0)
                    .abs()
                    < 0.01
            );
            assert_eq!(
                at_strength_1(trial, "overhang_share") > 0.15,
                trial["technique"] != "vertical"
            );
            assert!(
                at_strength_1(trial, "texture_stretch_triplanar")
                    < at_strength_1(trial, "texture_stretch_uv")
            );
        }
        for [guarded, unguarded] in trials.as_chunks().0.iter().skip(1) {
            let folded = |trial: &Value| trial["sweep"][2]["folded_triangles"].as_u64().unwrap();
            let (guarded, unguarded) = (folded(guarded), folded(unguarded));

            assert!(
                guarded * 2 < unguarded || !matrix::is_wide() && guarded == 0,
                "{guarded} and {unguarded}"
            );
        }
    }
}
