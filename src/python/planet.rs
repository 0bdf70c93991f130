//! `overhang.Planet`. Its comments are Python's help.

use super::arrays::{self, Numbers, array, north_up, rows};
use super::calls::{gpu, is_forked, run};
use super::keywords::{self, Keywords, argument, invalid};
use super::pictures::{self, Camera};
use super::recipe::Recipe;
use crate::bake::Maps;
use crate::export::{Area, MeshFigures};
use crate::glam::DVec3;
use crate::training::{Sampler, TrainingPatch};
use crate::{Error, Place, Planet, Ray, Result, StillRenderer};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyType};
use std::path::PathBuf;

/// Their directions take 1.5 GiB.
const MAX_RAYS: u64 = 1 << 26;

type Any<'py> = Bound<'py, PyAny>;
type Dict<'py> = Bound<'py, PyDict>;

/// The terrain of a preset or a scene file. It never changes, and threads may share it.
#[pyclass(name = "Planet", module = "overhang", frozen)]
pub struct PyPlanet {
    planet: Planet,
    recipe: Recipe,
    /// Of its scene and files, as they were read.
    fingerprint: u64,
}

impl PyPlanet {
    /// It shares the files of an `earlier` one, unless any of those has changed since.
    fn load(recipe: Recipe, earlier: Option<(&Planet, u64)>) -> Result<Self> {
        let scene = recipe.scene()?;
        let fingerprint = scene.fingerprint();
        let planet = match earlier.filter(|(planet, then)| planet.scene().fingerprint() == *then) {
            Some((planet, _)) => {
                let mut planet = planet.clone();
                planet.set_scene(&scene).map(|()| planet)?
            }
            None => Planet::new(&gpu()?, &scene)?,
        };
        Ok(Self { planet, recipe: recipe.anchored(&scene), fingerprint })
    }

    fn run<T: Send + 'static>(
        &self,
        py: Python,
        work: impl FnOnce(&Planet) -> Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let planet = self.planet.clone();
        run(py, move || work(&planet))
    }

    fn in_area<T: Send + 'static>(
        &self,
        py: Python,
        area: Option<Dict>,
        work: fn(&Planet, &Area) -> Result<T>,
    ) -> PyResult<(T, Area)> {
        let mut keywords = Keywords::new(area);
        let options = keywords.area()?;
        keywords.finish()?;
        self.run(py, move |planet| {
            Area::new(planet, &options).and_then(|area| Ok((work(planet, &area)?, area)))
        })
    }
}

#[pymethods]
impl PyPlanet {
    #[new]
    #[pyo3(signature = (scene = None, **options))]
    fn new(py: Python, scene: Option<PathBuf>, options: Option<Dict>) -> PyResult<Self> {
        let recipe = Recipe::new(scene, Keywords::new(options))?;
        run(py, move || Self::load(recipe, None))
    }

    /// A planet with a tile of heights in metres on it, with north at the top. NaN marks a void.
    #[classmethod]
    #[pyo3(signature = (heights, *, width_m, at = None, scene = None, **options))]
    fn from_heights<'py>(
        class: &Bound<'py, PyType>,
        heights: Any<'py>,
        width_m: f64,
        at: Option<[f64; 2]>,
        scene: Option<PathBuf>,
        options: Option<Dict<'py>>,
    ) -> PyResult<Any<'py>> {
        let options = options.unwrap_or_else(|| PyDict::new(class.py()));
        let settings = [("elevation.width_m", width_m)].into_py_dict(class.py())?;
        at.map(|at| settings.set_item("elevation.at", at)).transpose()?;
        let own = options.get_item("settings")?.filter(|own| !own.is_none());
        own.map(|own| settings.call_method1("update", (own,))).transpose()?;
        options.set_item("settings", settings)?;
        options.set_item("heights", heights)?;
        class.call((scene,), Some(&options))
    }

    /// Another planet with these settings too. It shares this one's files, unless they have changed on disk.
    fn with_settings(&self, py: Python, settings: Any) -> PyResult<Self> {
        let (mut recipe, more) = (self.recipe.clone(), keywords::settings(&settings)?);
        recipe.source.settings.retain(|(key, _)| more.iter().all(|(new, _)| new != key));
        recipe.source.settings.extend(more);
        let fingerprint = self.fingerprint;
        self.run(py, move |planet| Self::load(recipe, Some((planet, fingerprint))))
    }

    fn __getstate__(&self) -> u64 {
        self.fingerprint
    }

    /// Or a `DataLoader`'s workers could give other patches than their parent.
    fn __setstate__(&self, state: u64) -> PyResult<()> {
        let cause =
            "its scene or one of its files has changed since the planet was made; make it again";
        let path = self.recipe.source.scene.clone().unwrap_or("the planet".into());
        if state == self.fingerprint {
            Ok(())
        } else {
            Err(Error::File { path, cause: cause.into() }.into())
        }
    }

    fn __getnewargs_ex__<'py>(&self, py: Python<'py>) -> PyResult<((Option<PathBuf>,), Dict<'py>)> {
        Ok(((self.recipe.source.scene.clone(),), self.recipe.keywords(py)?))
    }

    /// Of the sphere at sea level.
    #[getter]
    fn radius_m(&self) -> f64 {
        self.planet.scene().radius_m()
    }

    /// A picture, as sRGB uint8 [rows, columns, 4]. The size is its width and height, or else 1920 x 1080.
    #[pyo3(signature = (view = None, size = None, **options))]
    fn render<'py>(
        &self,
        py: Python<'py>,
        view: Option<Any>,
        size: Option<Any>,
        options: Option<Dict>,
    ) -> PyResult<Any<'py>> {
        let (bytes, [rows, columns]) =
            pictures::draw(py, self.planet.clone(), (view, size, options), StillRenderer::picture)?;
        array(py, bytes, &[rows, columns, 4])
    }

    /// Metres from the eye to the terrain through each pixel, as float32 [rows, columns]. The sky is infinite.
    #[pyo3(signature = (view = None, size = None, **options))]
    fn depth<'py>(
        &self,
        py: Python<'py>,
        view: Option<Any>,
        size: Option<Any>,
        options: Option<Dict>,
    ) -> PyResult<Any<'py>> {
        let (depths_m, shape) =
            pictures::draw(py, self.planet.clone(), (view, size, options), StillRenderer::depth)?;
        array(py, depths_m, &shape)
    }

    /// A picture's eye [3], and the unit direction through each of its pixels [rows, columns, 3].
    #[pyo3(signature = (view = None, size = None, **options))]
    fn camera_rays<'py>(
        &self,
        py: Python<'py>,
        view: Option<Any>,
        size: Option<Any>,
        options: Option<Dict>,
    ) -> PyResult<(Any<'py>, Any<'py>)> {
        let (camera, keywords) = Camera::new((view, size, options))?;
        let size @ [columns, rows] = camera.size;
        keywords.finish()?;
        if u64::from(columns) * u64::from(rows) > MAX_RAYS {
            return Err(invalid(&format!("the limit is {MAX_RAYS} rays")));
        }
        let (eye, directions) = self.run(py, move |planet| {
            let view = camera.find(planet)?;
            let pixels = (0..rows)
                .flat_map(|y| (0..columns).map(move |x| [x, y].map(|n| f64::from(n) + 0.5)));
            Ok((
                view.eye,
                pixels.flat_map(|pixel| view.direction_through(pixel, size).to_array()).collect(),
            ))
        })?;
        Ok((
            array(py, eye.to_array().into(), &[3])?,
            array(py, directions, &[rows as usize, columns as usize, 3])?,
        ))
    }

    /// The latitude and longitude that a view looks at.
    #[pyo3(signature = (view = None))]
    fn target(&self, py: Python, view: Option<String>) -> PyResult<(f64, f64)> {
        let centre = self.run(py, move |planet| planet.target_named(view.as_deref()))?;
        Ok((centre.lat_deg(), centre.lon_deg()))
    }

    /// For each latitude and longitude, every height at which its vertical crosses the terrain, highest first.
    fn query(&self, py: Python, places: Numbers) -> PyResult<Vec<Vec<f64>>> {
        let places = arrays::places(&places)?;
        self.run(py, move |planet| planet.crossings(&places))
    }

    /// For each, the height of the sea, lake or river there, or None.
    fn water_levels(&self, py: Python, places: Numbers) -> PyResult<Vec<Option<f64>>> {
        let places = arrays::places(&places)?;
        self.run(py, move |planet| planet.water_levels(&places))
    }

    /// The point over a latitude and longitude, in metres from the planet's centre: +Z is north, and +X is at longitude 0.
    #[pyo3(signature = (at, altitude_m = 0.0))]
    fn position<'py>(&self, py: Python<'py>, at: [f64; 2], altitude_m: f64) -> PyResult<Any<'py>> {
        if !altitude_m.is_finite() {
            return Err(invalid("the altitude must be a number"));
        }
        let point = Place::new(at[0], at[1])?.up() * (self.radius_m() + altitude_m);
        array(py, point.to_array().into(), &[3])
    }

    /// The first hit of each ray: its `distance`, `position` and `normal`. A miss is infinitely far, and the rest of it is NaN.
    fn cast_rays<'py>(
        &self,
        py: Python<'py>,
        origins: Numbers,
        directions: Numbers,
    ) -> PyResult<Dict<'py>> {
        let (origins, directions) =
            (rows::<3>("origins", &origins)?, rows::<3>("directions", &directions)?);
        if ![1, directions.len()].contains(&origins.len()) {
            return Err(invalid("there must be one origin, or one for each direction"));
        }
        let ray = |(&origin, direction): (&[f64; 3], [f64; 3])| Ray {
            origin: origin.into(),
            direction: direction.into(),
        };
        let rays = Vec::from_iter(origins.iter().cycle().zip(directions).map(ray));
        let hits = self.run(py, move |planet| planet.cast_rays(&rays))?;
        let vectors = |of: fn(&crate::Hit) -> DVec3| {
            array(
                py,
                hits.iter()
                    .flat_map(|hit| hit.as_ref().map_or(DVec3::NAN, of).to_array())
                    .collect(),
                &[hits.len(), 3],
            )
        };
        let distances_m =
            hits.iter().map(|hit| hit.map_or(f64::INFINITY, |hit| hit.distance_m)).collect();
        [
            ("distance", array(py, distances_m, &[hits.len()])?),
            ("position", vectors(|hit| hit.position)?),
            ("normal", vectors(|hit| hit.normal)?),
        ]
        .into_py_dict(py)
    }

    /// A square of displaced vertices, with north at the top: each one's `position` from the planet's centre, `mask` and `water`.
    #[pyo3(signature = (at, extent_m = 400.0, spacing_m = 1.0))]
    fn patch<'py>(
        &self,
        py: Python<'py>,
        at: [f64; 2],
        extent_m: f64,
        spacing_m: f64,
    ) -> PyResult<Dict<'py>> {
        let patch = self
            .run(py, move |planet| planet.patch(Place::new(at[0], at[1])?, extent_m, spacing_m))?;
        [
            ("position", north_up(py, (patch.positions(), patch.side()), <[f64; 3]>::from)?),
            ("mask", north_up(py, (patch.masks(), patch.side()), |value| [value])?),
            ("water", north_up(py, (patch.water_depths_m(), patch.side()), |value| [value])?),
        ]
        .into_py_dict(py)
    }

    /// The figures that `overhang compare` gives of such a square, with its `overhang_share` and `folded_triangles`.
    #[pyo3(signature = (at, extent_m = 400.0, spacing_m = 1.0))]
    fn measure<'py>(
        &self,
        py: Python<'py>,
        at: [f64; 2],
        extent_m: f64,
        spacing_m: f64,
    ) -> PyResult<Any<'py>> {
        let figures = self.run(py, move |planet| {
            let (centre, mut plain, mut scene) =
                (Place::new(at[0], at[1])?, planet.clone(), planet.scene().clone());
            scene.set("displacement.strength", 0).and_then(|()| plain.set_scene(&scene))?;
            Ok(MeshFigures::measure(
                &planet.patch(centre, extent_m, spacing_m)?,
                &plain.patch(centre, extent_m, spacing_m)?,
            ))
        })?;
        py.import("json")?.call_method1("loads", (serde_json::json!(figures).to_string(),))
    }

    /// The images of `overhang bake` as float32, with north at the top: `height`, `displacement`, `normal`, `mask`, `water` and `flow`.
    #[pyo3(signature = (**area))]
    fn bake<'py>(&self, py: Python<'py>, area: Option<Dict>) -> PyResult<Dict<'py>> {
        let (maps, area) = self.in_area(py, area, Maps::new)?;
        let columns = area.size()[0] as usize;
        let scalars = |values| north_up(py, (values, columns), |value: f32| [value]);
        let vectors = |values| north_up(py, (values, columns), <[f32; 3]>::from);
        [
            ("height", scalars(&maps.altitudes_m)?),
            ("displacement", vectors(&maps.displacements_m)?),
            ("normal", vectors(&maps.normals)?),
            ("mask", scalars(&maps.masks)?),
            ("water", scalars(&maps.water_depths_m)?),
            ("flow", scalars(&maps.flows_km2)?),
        ]
        .into_py_dict(py)
    }

    /// An area's mesh, with +X east, +Y north and +Z up: each vertex's `position`, `normal` and linear `colour`, and the `triangles`.
    #[pyo3(signature = (**area))]
    fn mesh<'py>(&self, py: Python<'py>, area: Option<Dict>) -> PyResult<Dict<'py>> {
        let (mesh, _) = self.in_area(py, area, |planet, area| area.mesh(planet))?;
        let (vertices, triangles) = (mesh.positions.len(), mesh.triangles.len());
        [
            ("position", array::<f32>(py, bytemuck::cast_vec(mesh.positions), &[vertices, 3])?),
            ("normal", array::<f32>(py, bytemuck::cast_vec(mesh.normals), &[vertices, 3])?),
            ("colour", array(py, mesh.colours.into_flattened(), &[vertices, 4])?),
            ("triangles", array(py, mesh.triangles.into_flattened(), &[triangles, 3])?),
        ]
        .into_py_dict(py)
    }

    /// Writes a .glb, a .ply or an .obj as `overhang export` does, or with `engine` a level's folder.
    #[pyo3(signature = (path, **options))]
    fn export(&self, py: Python, path: PathBuf, options: Option<Dict>) -> PyResult<()> {
        let paths = (path, self.recipe.source.scene.clone());
        super::exports::export(py, self.planet.clone(), paths, Keywords::new(options))
    }

    fn _training_places<'py>(
        &self,
        py: Python<'py>,
        count: Any,
        size: Any,
        spacing_m: Any,
        seed: Any,
    ) -> PyResult<Any<'py>> {
        let sampler = Sampler::new(argument("size", &size)?, argument("spacing_m", &spacing_m)?)?;
        let (count, seed) = (argument("count", &count)?, argument("seed", &seed)?);
        let places = self.run(py, move |planet| sampler.places(planet, count, seed))?;
        array(
            py,
            places.iter().flat_map(|place| [place.lat_deg(), place.lon_deg()]).collect(),
            &[count, 2],
        )
    }

    fn _training_patches<'py>(
        &self,
        py: Python<'py>,
        places: Numbers,
        size: u32,
        spacing_m: f64,
    ) -> PyResult<Vec<Dict<'py>>> {
        let (places, side) = (arrays::places(&places)?, size as usize);
        let patches =
            self.run(py, move |planet| Sampler::new(size, spacing_m)?.patches(planet, &places))?;
        let arrays = |patch: TrainingPatch| {
            [
                ("height", array(py, patch.heights_m, &[1, side, side])?),
                ("mask", array(py, patch.masks, &[1, side, side])?),
                ("displacement", array(py, patch.displacements_m, &[3, side, side])?),
            ]
            .into_py_dict(py)
        };
        patches.into_iter().map(arrays).collect()
    }
}

impl Drop for PyPlanet {
    /// A fork must not free what belongs to its parent's device.
    fn drop(&mut self) {
        if is_forked() {
            std::mem::forget(self.planet.clone());
        }
    }
}
