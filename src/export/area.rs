//! The grid that `export` and `bake` work on, and the surface over it in the grid's own axes.

use super::paint::Painter;
use crate::elevation::Georeference;
use crate::formats::mesh::{Mesh, Notes};
use crate::progress::Progress;
use crate::sphere::{CHUNK_CELLS, cell_triangles};
use crate::terrain::{Detail, Grid, GridVertices};
use crate::{Error, Place, Planet, Result};
use glam::{DMat3, DVec2, DVec3, IVec2, Vec3};
use rayon::prelude::*;
use serde_json::json;

/// 4,097 a side, which is 33.6 million triangles.
pub const MAX_VERTICES: f64 = 4097.0 * 4097.0;
const MAX_SIDE_CELLS: f64 = 131_072.0;
/// Grids that are generated and painted together.
const BAND_GRIDS: usize = 256;
const CELLS: i32 = CHUNK_CELLS as i32;

/// A grid of vertices on a planet. Columns run east and rows north, or as near to that as a file's own grid does.
#[derive(Clone)]
pub struct Area {
    pub(crate) centre: Place,
    pub(crate) cells: IVec2,
    pub(crate) spacing_m: DVec2,
    /// The altitude that positions are measured from.
    pub(crate) origin_m: f64,
    /// The file whose pixels it follows. It is then laid out flat; a patch curves with the planet.
    pub(crate) footprint: Option<Georeference>,
    /// The way that a patch's rows run, by east and north.
    pub(crate) along: DVec2,
    radius_m: f64,
}

/// A rectangle of an area's cells.
#[derive(Clone, Copy)]
pub struct GridWindow {
    pub first: IVec2,
    pub cells: IVec2,
}

impl GridWindow {
    pub fn index(self, at: IVec2) -> usize {
        at.y as usize * (self.cells.x as usize + 1) + at.x as usize
    }

    pub fn vertex_count(self) -> usize {
        self.index(self.cells) + 1
    }

    /// Row by row, counted from its own corner.
    pub fn vertices(self) -> impl Iterator<Item = IVec2> {
        (0..=self.cells.y).flat_map(move |y| (0..=self.cells.x).map(move |x| IVec2::new(x, y)))
    }

    pub fn each_cell(self) -> impl Iterator<Item = IVec2> {
        Self { cells: self.cells - 1, ..self }.vertices()
    }

    pub fn triangles(self, cell: IVec2) -> [[u32; 3]; 2] {
        let index = |(i, j)| self.index(IVec2::new(i as i32, j as i32)) as u32;
        cell_triangles(cell.x as usize, cell.y as usize).map(|corners| corners.map(index))
    }
}

/// Fails unless a grid of this many cells, cut into `tiles` along each side, is within the limits.
pub fn check_cells(cells: DVec2, spacing_m: f64, tiles: u32) -> Result<IVec2> {
    let vertices = ((cells / f64::from(tiles)).ceil() + 1.0).element_product();
    let fault = if !(1e-3..f64::INFINITY).contains(&spacing_m) {
        "the spacing must be 1 mm or more".to_owned()
    } else if !cells.cmpge(DVec2::splat(tiles.into())).all() {
        "the extent must be at least the spacing, in each tile".to_owned()
    } else if cells.max_element() > MAX_SIDE_CELLS {
        format!("the limit is {MAX_SIDE_CELLS} cells a side, over all tiles; raise --spacing")
    } else if vertices > MAX_VERTICES {
        format!(
            "the limit is {MAX_VERTICES} vertices to a file; raise --spacing, or export --tiles"
        )
    } else {
        return Ok(cells.as_ivec2());
    };
    Err(Error::Invalid(format!(
        "cannot make a grid of {} x {} cells of {spacing_m} m: {fault}",
        cells.x, cells.y
    )))
}

impl Area {
    /// The place at its middle.
    pub fn centre(&self) -> Place {
        self.centre
    }

    /// The altitude that its positions are measured from.
    pub fn origin_altitude_m(&self) -> f64 {
        self.origin_m
    }

    /// Vertices along a row and along a column.
    pub fn size(&self) -> [u32; 2] {
        (self.cells + 1).as_uvec2().into()
    }

    /// The displaced surface over it, with the colours of its materials. Vertices are in rows from
    /// the south.
    ///
    /// # Errors
    /// If the GPU fails.
    pub fn mesh(&self, planet: &Planet) -> Result<Mesh> {
        self.mesh_of(planet, self.whole(), &mut self.painter(planet)?)
    }

    pub(super) fn painter(&self, planet: &Planet) -> Result<Painter> {
        Painter::new(planet, self.centre, self.spacing_m.max_element())
    }

    pub(super) fn mesh_of(
        &self,
        planet: &Planet,
        window: GridWindow,
        painter: &mut Painter,
    ) -> Result<Mesh> {
        let triangles = window.each_cell().flat_map(|cell| window.triangles(cell)).collect();
        Ok(Mesh { triangles, ..self.sample(planet, window, Detail::Spacing, Some(painter))? })
    }

    /// A square on the plane that touches the base surface at `centre`.
    pub(crate) fn patch(
        planet: &Planet,
        centre: Place,
        cells: IVec2,
        spacing_m: f64,
    ) -> Result<Self> {
        let (radius_m, spacing_m) = (planet.surface().radius_m, DVec2::splat(spacing_m));
        let area = Self {
            centre,
            cells,
            spacing_m,
            origin_m: 0.0,
            footprint: None,
            along: DVec2::X,
            radius_m,
        };
        if area.extent_m().x > radius_m {
            return Err(Error::Invalid(format!(
                "a patch is at most as wide as the planet's radius, {radius_m} m; `export --planet` writes all of it"
            )));
        }
        // Twice, since the plane's altitude decides the spacing, and that what detail there is.
        area.standing_on(planet)?.standing_on(planet)
    }

    /// From the centre of a file's first pixel to that of its last.
    pub(crate) fn footprint(planet: &Planet, file: Georeference, cells: IVec2) -> Result<Self> {
        let spacing_m = file.nominal_pixel_m() * (file.size - 1.0) / cells.as_dvec2();
        let (centre, radius_m) = (file.centre, file.radius_m);
        Self {
            centre,
            cells,
            spacing_m,
            origin_m: 0.0,
            footprint: Some(file),
            along: DVec2::X,
            radius_m,
        }
        .standing_on(planet)
    }

    /// With its origin on the base surface, as this very grid has it.
    fn standing_on(self, planet: &Planet) -> Result<Self> {
        let middle = GridWindow { first: self.cells / 2, cells: self.cells % 2 };
        let corners = self.sample(planet, middle, Detail::Base, None)?.positions;
        let over_m = f64::from(corners[0].z).midpoint(corners[corners.len() - 1].z.into());
        Ok(Self { origin_m: self.origin_m + over_m, ..self })
    }

    pub(crate) fn whole(&self) -> GridWindow {
        GridWindow { first: IVec2::ZERO, cells: self.cells }
    }

    /// The area's width and length.
    pub fn extent_m(&self) -> DVec2 {
        self.cells.as_dvec2() * self.spacing_m
    }

    /// Where a vertex lies on the flat, undisplaced grid.
    pub(crate) fn flat_m(&self, at: IVec2) -> DVec2 {
        (at.as_dvec2() - self.cells.as_dvec2() / 2.0) * self.spacing_m
    }

    /// The place under a point of the grid, given from 0 to 1 along its columns and its rows.
    pub(crate) fn place(&self, share: DVec2) -> Place {
        match &self.footprint {
            Some(file) => file.place(file.pixel_at(share)).unwrap_or(file.centre),
            None => {
                let on_plane =
                    ((share - 0.5) * self.extent_m()).extend(self.radius_m + self.origin_m);
                Place::under(self.axes() * on_plane)
            }
        }
    }

    /// A point of the planet in the area's axes, and the turn into them there, if it lies over the area.
    pub(crate) fn locate(&self, point: DVec3) -> Option<(DVec3, DMat3)> {
        let (position, axes) = match &self.footprint {
            None => (
                self.axes().transpose() * point - DVec3::Z * (self.radius_m + self.origin_m),
                self.axes(),
            ),
            Some(file) => {
                let [first, last] = [DVec2::ZERO, DVec2::ONE].map(|share| file.pixel_at(share));
                let share = (file.pixel(Place::under(point))? - first) / (last - first);
                let (up, step) = (point.normalize(), DVec2::X / f64::from(self.cells.x));
                let along_row = self.place(share + step).up() - self.place(share - step).up();
                let right =
                    along_row.reject_from_normalized(up).normalize_or(up.any_orthonormal_vector());
                let height_m = point.length() - self.radius_m - self.origin_m;
                (
                    ((share - 0.5) * self.extent_m()).extend(height_m),
                    DMat3::from_cols(right, up.cross(right), up),
                )
            }
        };
        position
            .truncate()
            .abs()
            .cmple(self.extent_m() / 2.0)
            .all()
            .then_some((position, axes.transpose()))
    }

    /// A position's height above the planet's radius.
    pub(crate) fn altitude_m(&self, position: Vec3) -> f64 {
        let over_sea = position.as_dvec3() + DVec3::Z * self.origin_m;
        match self.footprint {
            Some(_) => over_sea.z,
            None => (over_sea + DVec3::Z * self.radius_m).length() - self.radius_m,
        }
    }

    /// How much smaller it is at sea level, where files are placed.
    pub(crate) fn sea_level_scale(&self) -> f64 {
        if self.footprint.is_some() { 1.0 } else { self.radius_m / (self.radius_m + self.origin_m) }
    }

    /// The area's place on the planet, for a file's header.
    pub(crate) fn notes(&self) -> Notes {
        let notes = [
            ("units", json!("metres")),
            ("lat_deg", json!(self.centre.lat_deg())),
            ("lon_deg", json!(self.centre.lon_deg())),
            ("origin_altitude_m", json!(self.origin_m)),
            ("planet_radius_m", json!(self.radius_m)),
            ("flat", json!(self.footprint.is_some())),
            ("extent_m", json!(self.extent_m().to_array())),
            ("spacing_m", json!(self.spacing_m.to_array())),
        ];
        notes.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
    }

    /// A window's vertices, with no triangles, and with colours if there is a painter. A vertex is
    /// the same to the bit in every window that has it.
    pub(crate) fn sample(
        &self,
        planet: &Planet,
        window: GridWindow,
        detail: Detail,
        painter: Option<&mut Painter>,
    ) -> Result<Mesh> {
        self.sample_each(planet, (window, detail), painter, |_, _, _| {})
    }

    /// The same, and lends each vertex's index, with its grid and its place in that.
    pub(crate) fn sample_each(
        &self,
        planet: &Planet,
        (window, detail): (GridWindow, Detail),
        mut painter: Option<&mut Painter>,
        mut each: impl FnMut(usize, &GridVertices, (usize, usize)),
    ) -> Result<Mesh> {
        let count = window.vertex_count();
        let mut mesh = Mesh {
            positions: vec![Vec3::ZERO; count],
            normals: vec![Vec3::ZERO; count],
            masks: vec![0.0; count],
            colours: vec![[0; 4]; if painter.is_some() { count } else { 0 }],
            triangles: Vec::new(),
        };
        let grids = GridWindow { cells: (window.cells - 1).max(IVec2::ZERO) / CELLS, ..window };
        let starts: Vec<_> = grids.vertices().map(|grid| grid * CELLS).collect();
        let progress = Progress::new("generating", starts.len());
        let local_from_planet = self.axes().transpose();
        for band in starts.chunks(BAND_GRIDS) {
            let grids: Vec<_> =
                band.par_iter().map(|&start| self.grid(window.first + start)).collect();
            let mut painted = Vec::new();
            planet.terrain.generate_grids(&grids, detail, |grid, tile| {
                let left = window.cells - band[grid];
                // A border vertex belongs to the next grid, if there is one.
                let own = GridWindow {
                    cells: IVec2::select(
                        left.cmpgt(IVec2::splat(CELLS)),
                        IVec2::splat(CELLS - 1),
                        left,
                    ),
                    ..window
                };
                for at in own.vertices() {
                    let (index, corner) =
                        (window.index(band[grid] + at), (at.x as usize, at.y as usize));
                    let (position, axes) = match self.footprint {
                        Some(_) => {
                            self.flattened(&grids[grid], &tile, at, window.first + band[grid])
                        }
                        None => (
                            local_from_planet * tile.position(corner) - DVec3::Z * self.radius_m,
                            local_from_planet,
                        ),
                    };
                    let normal = tile.normal(corner);
                    mesh.positions[index] = (position - DVec3::Z * self.origin_m).as_vec3();
                    mesh.normals[index] = (axes * normal).as_vec3();
                    mesh.masks[index] = tile.mask(corner);
                    each(index, &tile, corner);
                    if let Some(painter) = &mut painter {
                        painter.add(&tile, corner, normal);
                        painted.push(index);
                    }
                }
            })?;
            if let Some(painter) = &mut painter {
                let colours = painted.into_iter().zip(painter.take_colours(planet)?);
                colours.for_each(|(index, colour)| mesh.colours[index] = colour);
            }
            progress.advance(band.len());
        }
        Ok(mesh)
    }

    fn axes(&self) -> DMat3 {
        self.centre.axes()
            * DMat3::from_cols(self.along.extend(0.0), self.along.perp().extend(0.0), DVec3::Z)
    }

    fn grid(&self, first: IVec2) -> Grid {
        let Some(file) = &self.footprint else {
            let axes = self.axes();
            let steps = [axes.x_axis, axes.y_axis]
                .map(|axis| axis * self.spacing_m.x * self.sea_level_scale());
            let half = self.cells.as_dvec2() / 2.0;
            return Grid::on_plane(
                axes.z_axis * self.radius_m - steps[0] * half.x - steps[1] * half.y,
                steps,
                first,
            );
        };
        let step_px = (file.size - 1.0) / self.cells.as_dvec2();
        let point = |at: IVec2| {
            let share = (first + at).min(self.cells + 1).as_dvec2() / self.cells.as_dvec2();
            self.place(share).up() * self.radius_m
        };
        Grid::through((step_px * file.pixel_m).max_element(), point)
    }

    /// A vertex over its place on the flat grid, and the turn from the planet's axes to the grid's there.
    fn flattened(
        &self,
        grid: &Grid,
        tile: &GridVertices,
        at: IVec2,
        first: IVec2,
    ) -> (DVec3, DMat3) {
        let up = grid.point(at).normalize();
        let along_row =
            (grid.point(at + IVec2::X) - grid.point(at - IVec2::X)).reject_from_normalized(up);
        let right = along_row.normalize_or(up.any_orthonormal_vector());
        let local_from_planet = DMat3::from_cols(right, up.cross(right), up).transpose();
        let offset =
            local_from_planet * (tile.position((at.x as usize, at.y as usize)) - grid.point(at));
        (self.flat_m(first + at).extend(0.0) + offset, local_from_planet)
    }
}
