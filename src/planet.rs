//! The library's handle on a terrain: its queries, and the views found on it.

use crate::camera::{FoundViews, Viewpoint};
use crate::scene::Pose;
use crate::sync::{JobQueue, Pending};
use crate::terrain::{self, Invalidation, Surface, Terrain};
use crate::{Flight, Gpu, Hit, NamedView, Patch, Place, Ray, Result, Scene, View};
use std::path::PathBuf;
use std::sync::Arc;

/// The terrain of a scene: draw it with a [`Renderer`](crate::Renderer), or ask it for meshes and
/// hits. Positions are in metres from its centre, with +Z north and +X through longitude 0.
///
/// Any number of threads may use one at once. A clone is a cheap snapshot: it shares the files as
/// they were read, and keeps its scene when the original is given another.
#[derive(Clone)]
pub struct Planet {
    pub(crate) terrain: Terrain,
    pub(crate) views: FoundViews,
    background: Arc<JobQueue>,
}

impl Planet {
    /// Reads the scene's files, prepares its shaders, and runs any model that it has.
    ///
    /// # Errors
    /// If a file cannot be read, or the GPU fails.
    pub fn new(gpu: &Gpu, scene: &Scene) -> Result<Self> {
        let terrain = Terrain::new(gpu, scene)?;
        Ok(Self { terrain, views: FoundViews::default(), background: Arc::default() })
    }

    /// The scene that the planet now shows.
    pub fn scene(&self) -> &Scene {
        &self.surface().scene
    }

    /// Switches to another scene, and reads those of its files that are new. Renderers rebuild their
    /// chunks only if the surface differs.
    ///
    /// # Errors
    /// If a file cannot be read. The planet is then unchanged.
    pub fn set_scene(&mut self, scene: &Scene) -> Result<()> {
        let edits = Arc::clone(&self.surface().edits);
        self.reload(scene, &[])?;
        if !Arc::ptr_eq(&edits, &self.surface().edits) {
            self.views = FoundViews::default();
        }
        Ok(())
    }

    /// The same, and reads these files again, since they have changed on disk. The named views stay where they are under new edits.
    pub(crate) fn reload(&mut self, scene: &Scene, changed: &[PathBuf]) -> Result<()> {
        let terrain = self.terrain.with_scene(scene, changed)?;
        if Invalidation::between(self.surface(), &terrain.surface).views {
            self.views = FoundViews::default();
        }
        self.terrain = terrain;
        Ok(())
    }

    /// Runs any query, or anything else that would block, on the planet as it is now, and returns
    /// at once. Work is done in order on one thread; dropping the last clone of the planet waits for it.
    ///
    /// ```no_run
    /// # fn each_frame(planet: &overhang::Planet, ray: overhang::Ray) -> overhang::Result<()> {
    /// let hits = planet.in_background(move |planet| planet.cast_rays(&[ray]));
    /// // In a later frame:
    /// if hits.is_ready() {
    ///     println!("{:?}", hits.wait()?);
    /// }
    /// # Ok(()) }
    /// ```
    pub fn in_background<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Self) -> Result<T> + Send + 'static,
    ) -> Pending<T> {
        let snapshot = Self { background: Arc::default(), ..self.clone() };
        self.background.push(move || work(&snapshot))
    }

    /// The first hit of each ray on the terrain or a boulder, in order. Water and plants do not count.
    ///
    /// # Errors
    /// If a ray is not finite or has no direction, the terrain is too rough to search, or the GPU fails.
    pub fn cast_rays(&self, rays: &[Ray]) -> Result<Vec<Option<Hit>>> {
        crate::scatter::cast_rays(&self.terrain, rays)
    }

    /// For each place, every height above the radius at which its vertical crosses the terrain,
    /// highest first: one on open ground, and three or more at an overhang.
    ///
    /// # Errors
    /// If the terrain is too rough to search, or the GPU fails.
    pub fn crossings(&self, places: &[Place]) -> Result<Vec<Vec<f64>>> {
        terrain::crossings(&self.terrain, places)
    }

    /// For each place, the height above the radius of the sea, lake or river there, or `None` where it is dry.
    ///
    /// # Errors
    /// If the GPU fails.
    pub fn water_levels(&self, places: &[Place]) -> Result<Vec<Option<f64>>> {
        terrain::water_levels(&self.terrain, places)
    }

    /// The surface over a square of the plane that touches the sphere at `centre`, without detail
    /// finer than the spacing. The extent is rounded to whole cells.
    ///
    /// # Errors
    /// If the spacing is under 1 mm, the extent is over the radius, or a side would have no cell or
    /// more than 4,096.
    pub fn patch(&self, centre: Place, extent_m: f64, spacing_m: f64) -> Result<Patch> {
        terrain::patch(&self.terrain, centre, extent_m, spacing_m)
    }

    /// Finds a named view.
    ///
    /// # Errors
    /// If the GPU fails.
    pub fn view(&self, name: NamedView) -> Result<View> {
        self.view_from(Viewpoint::Named(name))
    }

    /// A named view or one of the scene's bookmarks. With no name, the scene's camera, or else `cliff`.
    ///
    /// # Errors
    /// If there is none of that name, or the GPU fails.
    pub fn view_named(&self, name: Option<&str>) -> Result<View> {
        self.view_from(Viewpoint::in_scene(self.scene(), name)?)
    }

    /// The place that a named view looks at.
    ///
    /// # Errors
    /// If the GPU fails.
    pub fn view_target(&self, name: NamedView) -> Result<Place> {
        self.place_seen_from(Viewpoint::Named(name))
    }

    /// The same for any name that [`view_named`](Self::view_named) takes.
    ///
    /// # Errors
    /// If there is none of that name, or the GPU fails.
    pub fn target_named(&self, name: Option<&str>) -> Result<Place> {
        self.place_seen_from(Viewpoint::in_scene(self.scene(), name)?)
    }

    /// A level camera `altitude_m` above the highest ground at a place.
    ///
    /// # Errors
    /// If a number is not finite or the pitch is past 90 degrees, or the GPU fails.
    pub fn view_above(
        &self,
        place: Place,
        altitude_m: f64,
        heading_deg: f64,
        pitch_deg: f64,
    ) -> Result<View> {
        let at = Some([place.lat_deg(), place.lon_deg()]);
        self.view_from(Viewpoint::Posed(Pose {
            at,
            altitude_m,
            heading_deg,
            pitch_deg,
            ..Pose::default()
        }))
    }

    /// One view for each frame of a flight, at 60 frames a second.
    ///
    /// # Errors
    /// If `frames` is not from 1 to 100,000, or the GPU fails.
    pub fn flight(&self, flight: Flight, frames: usize) -> Result<Vec<View>> {
        flight.views(&self.terrain, &self.views, frames)
    }

    pub(crate) fn view_from(&self, viewpoint: Viewpoint) -> Result<View> {
        viewpoint.view(&self.terrain, &self.views)
    }

    pub(crate) fn place_seen_from(&self, viewpoint: Viewpoint) -> Result<Place> {
        viewpoint.target(&self.terrain, &self.views)
    }

    pub(crate) fn surface(&self) -> &Surface {
        &self.terrain.surface
    }

    pub(crate) fn gpu(&self) -> &Gpu {
        &self.surface().gpu
    }
}
