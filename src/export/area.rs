//! The grid that `export` and `bake` work on, and the surface over it in the grid's own axes.

use super::paint::{Painter, SurfacePoint};
use crate::elevation::Georeference;
use crate::formats::mesh::{Mesh, Notes};
use crate::progress::Progress;
use crate::sphere::{CHUNK_CELLS, cell_triangles};
use crate::terrain::{Detail, Grid, GridVertices};
use crate::{Error, Place, Planet, Result};
use glam::{DMat3, DVec2, DVec3, IVec2, Vec2, Vec3};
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
    /// The file whose pixels it follows.
    pub(crate) footprint: Option<Georeference>,
    /// A footprint and a level are laid out flat. Any other patch curves with the planet.
    is_flat: bool,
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
        self.mesh_of(planet, self.whole(), &Painter::new(planet, self.centre)?)
    }

    pub(super) fn mesh_of(
        &self,
        planet: &Planet,
        window: GridWindow,
        painter: &Painter,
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
            is_flat: false,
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
            is_flat: true,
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

    /// The same ground as a level has it: in other cells, flat, and with heights from sea level.
    pub(super) fn laid_flat(self, cells: IVec2) -> Self {
        let spacing_m = self.extent_m() / cells.as_dvec2();
        Self { cells, spacing_m, origin_m: 0.0, is_flat: true, ..self }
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

    /// From 0 to 1 along its columns and rows, for a point of the flat grid that is measured from its middle.
    pub(super) fn share_of(&self, base: Vec2) -> DVec2 {
        base.as_dvec2() / self.extent_m() + 0.5
    }

    /// The area's axes at a point of it, in the planet's.
    pub(super) fn axes_at(&self, share: DVec2) -> DMat3 {
        if self.is_flat { self.flat_axes(share, self.place(share).up()) } else { self.axes() }
    }

    fn flat_axes(&self, share: DVec2, up: DVec3) -> DMat3 {
        // Toward the middle, since a file may have no places past its edge.
        let step = 1e-4_f64.copysign(0.5 - share.x);
        let along_row = (self.place(share + DVec2::X * step).up() - up) / step;
        let right = along_row.reject_from_normalized(up).normalize_or(up.any_orthonormal_vector());
        DMat3::from_cols(right, up.cross(right), up)
    }

    /// In the area's axes, the `point` of the planet that displacement has made of the one `under` a base.
    pub(super) fn moved_to(&self, base: Vec2, under: DVec3, point: DVec3) -> Vec3 {
        let from_sea_level = match self.is_flat {
            true => {
                let axes = self.flat_axes(self.share_of(base), under.normalize());
                base.as_dvec2().extend(0.0) + axes.transpose() * (point - under)
            }
            false => self.axes().transpose() * point - DVec3::Z * self.radius_m,
        };
        (from_sea_level - DVec3::Z * self.origin_m).as_vec3()
    }

    /// A point of the planet in the area's axes, and the turn into them there, if it lies over the area.
    pub(crate) fn locate(&self, point: DVec3) -> Option<(DVec3, DMat3)> {
        let (local, level_m) = (self.axes().transpose() * point, self.radius_m + self.origin_m);
        let share = match &self.footprint {
            None => local.truncate() * (level_m / local.z) / self.extent_m() + 0.5,
            Some(file) => {
                let [first, last] = [DVec2::ZERO, DVec2::ONE].map(|share| file.pixel_at(share));
                (file.pixel(Place::under(point))? - first) / (last - first)
            }
        };
        let position = match self.is_flat {
            true => ((share - 0.5) * self.extent_m()).extend(point.length() - level_m),
            false => local - DVec3::Z * level_m,
        };
        let is_over = position.truncate().abs().cmple(self.extent_m() / 2.0).all();
        is_over.then(|| (position, self.axes_at(share).transpose()))
    }

    /// A position's height above the planet's radius.
    pub(crate) fn altitude_m(&self, position: Vec3) -> f64 {
        let over_sea = position.as_dvec3() + DVec3::Z * self.origin_m;
        match self.is_flat {
            true => over_sea.z,
            false => (over_sea + DVec3::Z * self.radius_m).length() - self.radius_m,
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
            ("flat", json!(self.is_flat)),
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
        painter: Option<&Painter>,
    ) -> Result<Mesh> {
        self.sample_each(planet, (window, detail), painter, |_, _, _| {})
    }

    /// The same, and lends each vertex's index, with its grid and its place in that.
    pub(crate) fn sample_each(
        &self,
        planet: &Planet,
        (window, detail): (GridWindow, Detail),
        painter: Option<&Painter>,
        mut each: impl FnMut(usize, &GridVertices, (usize, usize)),
    ) -> Result<Mesh> {
        let count = window.vertex_count();
        let mut mesh = Mesh {
            positions: vec![Vec3::ZERO; count],
            normals: vec![Vec3::ZERO; count],
            masks: vec![0.0; count],
            colours: vec![[0; 4]; if painter.is_some() { count } else { 0 }],
            bases: window.vertices().map(|at| self.flat_m(window.first + at).as_vec2()).collect(),
            triangles: Vec::new(),
        };
        let grids = GridWindow { cells: (window.cells - 1).max(IVec2::ZERO) / CELLS, ..window };
        let starts: Vec<_> = grids.vertices().map(|grid| grid * CELLS).collect();
        let progress = Progress::new("generating", starts.len());
        let local_from_planet = self.axes().transpose();
        for band in starts.chunks(BAND_GRIDS) {
            let grids: Vec<_> =
                band.par_iter().map(|&start| self.grid(window.first + start)).collect();
            let (mut painted, mut described) = (Vec::new(), Vec::new());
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
                    if let Some(painter) = painter {
                        let point = SurfacePoint::of(planet.surface(), &tile, corner);
                        described.push(painter.describe(
                            &point,
                            normal,
                            self.spacing_m.max_element(),
                        ));
                        painted.push(index);
                    }
                }
            })?;
            if let Some(painter) = painter {
                let paints = painted.into_iter().zip(painter.paint(planet, &described)?);
                paints.for_each(|(index, paint)| mesh.colours[index] = paint.colour());
            }
            progress.step(band.len())?;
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
