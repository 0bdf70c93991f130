//! The planets that are on screen together, each with its renderer.

use super::messages::{PickedPoint, Picture, Pointer};
use crate::terrain::{Invalidation, needs_inference};
use crate::{FrameStats, Planet, RenderOptions, Renderer, Result, Scene, View};
use std::path::PathBuf;

#[derive(Default)]
pub struct Panes {
    pub planets: Vec<Planet>,
    pub renderers: Vec<Renderer>,
}

impl Panes {
    /// There must be a first planet already; the others share its files where they can.
    pub fn set_scenes(&mut self, scenes: &[Scene], changed: &[PathBuf]) -> Result<()> {
        let files = self.planets[0].surface().files.revision;
        self.planets[0].reload(&scenes[0], changed)?;
        let first = self.planets[0].clone();
        if first.surface().files.revision != files {
            self.planets.truncate(1);
        }
        self.planets.resize(scenes.len(), first.clone());
        for (planet, scene) in self.planets.iter_mut().zip(scenes).skip(1) {
            planet.set_scene(scene)?;
            if !Invalidation::between(first.surface(), planet.surface()).views {
                planet.views = first.views.clone();
            }
        }
        Ok(())
    }

    /// Whether `set_scenes` would take as long as a model does.
    pub fn would_run_model(&self, scenes: &[Scene], changed: &[PathBuf]) -> bool {
        let planets = self.planets.iter().chain(std::iter::repeat(&self.planets[0]));
        planets.zip(scenes).any(|(planet, scene)| needs_inference(planet.surface(), scene, changed))
    }

    /// Also gives each planet a renderer.
    pub fn set_options(&mut self, options: RenderOptions) -> Result<()> {
        self.renderers.truncate(self.planets.len());
        for planet in &self.planets[self.renderers.len()..] {
            self.renderers.push(Renderer::new(planet.gpu(), options)?);
        }
        let mut outdated =
            self.renderers.iter_mut().filter(|renderer| renderer.options() != options);
        outdated.try_for_each(|renderer| renderer.set_options(options))
    }

    pub fn each(&mut self) -> impl Iterator<Item = (&mut Renderer, &Planet)> {
        self.renderers.iter_mut().zip(&self.planets)
    }

    /// The figures of all panes together.
    pub fn draw(&mut self, view: &View, as_still: bool) -> Result<FrameStats> {
        let mut sum = FrameStats { settled: true, ..FrameStats::default() };
        for (renderer, planet) in self.each() {
            // A new renderer would begin with the bare cube.
            let stats = match as_still || !renderer.has_drawn() {
                true => renderer.draw_still(planet, view)?,
                false => renderer.draw(planet, view)?,
            };
            sum = FrameStats {
                chunks: sum.chunks + stats.chunks,
                triangles: sum.triangles + stats.triangles,
                generated: sum.generated + stats.generated,
                resident: sum.resident + stats.resident,
                settled: sum.settled && stats.settled,
                animated: sum.animated
                    || if planet.gpu().is_software() {
                        renderer.has_moving_billboards()
                    } else {
                        stats.animated
                    },
                provisional: sum.provisional || stats.provisional,
            };
        }
        Ok(sum)
    }

    pub fn animate(&mut self, view: &View) -> Result<()> {
        self.each().try_for_each(|(renderer, planet)| {
            renderer.record_billboards(planet.surface(), view, None)
        })
    }

    /// Copies, which later frames leave alone.
    pub fn pictures(&self, for_another_device: bool) -> Result<Vec<Picture>> {
        let picture = |(renderer, planet): (&Renderer, &Planet)| match for_another_device {
            true => Ok(Picture::Pixels(renderer.options().size, renderer.read_picture()?)),
            false => {
                planet.gpu().copy_of(renderer.picture()).map(|copy| Picture::Texture(copy.into()))
            }
        };
        self.renderers.iter().zip(&self.planets).map(picture).collect()
    }

    /// What the last frame, of this view, shows at a pointer.
    pub fn pick(&self, view: &View, Pointer { pane, at }: Pointer) -> Result<Option<PickedPoint>> {
        let Some((renderer, planet)) = self.renderers.get(pane).zip(self.planets.get(pane)) else {
            return Ok(None);
        };
        let options = renderer.options();
        let pixel = at * glam::UVec2::from(options.size).as_dvec2();
        let ray = view.direction_through(pixel.into(), options.size);
        let slope_deg =
            |m: f64, normal: glam::DVec3| normal.angle_between(view.eye + ray * m).to_degrees();
        let land = renderer.probe(&[pixel])?[0].map(|(m, normal)| (m, Some(slope_deg(m, normal))));

        let along_m = -view.eye.dot(ray);
        let sea_m = along_m
            - (along_m * along_m + planet.surface().radius_m.powi(2) - view.eye.length_squared())
                .sqrt();
        let has_sea = planet.surface().has_sea && options.layer == crate::Layer::Color;
        let sea = (has_sea && sea_m > 0.0).then_some((sea_m, None));
        let nearest = land.into_iter().chain(sea).min_by(|a, b| a.0.total_cmp(&b.0));
        Ok(nearest.map(|(distance_m, slope_deg)| PickedPoint {
            position: view.eye + ray * distance_m,
            distance_m,
            slope_deg,
        }))
    }
}
