//! Lowering the heightmap until no level of the mesh touches it.

use super::field::Field;
use super::outline::Outline;
use crate::export::area::GridWindow;
use crate::meshing::Sheet;
use arrayvec::ArrayVec;
use glam::{IVec2, Vec3, Vec3Swizzles};

/// The room that is left between them, in steps of the outline. It covers the rounding to 16 bits.
const GAP_STEPS: f32 = 0.1;

/// A triangle that has been cut by up to four lines.
type Polygon = ArrayVec<Vec3, 7>;

pub fn lowered<'a>(outline: &Outline, meshes: impl Iterator<Item = &'a Sheet>) -> Field {
    let sunk = outline.sunk_ground();
    let mut drops = sunk.with(|_| 0.0);
    let nodes = |cell: IVec2| [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|step| cell + step);
    for corners in
        meshes.flat_map(|sheet| sheet.triangles.iter().map(|&triangle| sheet.corners(triangle)))
    {
        let cells = corners.map(|corner| sunk.cell_of(corner.xy()));
        let (first, last) =
            (cells[0].min(cells[1]).min(cells[2]), cells[0].max(cells[1]).max(cells[2]));
        let in_cells = corners.map(|corner| sunk.locate(corner.xy()).extend(corner.z));
        let under = GridWindow { first, cells: last - first }.vertices().map(|cell| first + cell);
        for cell in
            under.filter(|&cell| nodes(cell).into_iter().all(|node| outline.is_covered(node)))
        {
            let over_cell = in_cells.map(|corner| corner - cell.as_vec2().extend(0.0));
            let drop_m = most_over_m(sunk.corners(cell), over_cell) + GAP_STEPS * outline.step_m;
            for index in nodes(cell).map(|node| sunk.grid.index(node)) {
                drops.values[index] = drops.values[index].max(drop_m);
            }
        }
    }
    sunk.with(|at| sunk.node(at) - drops.node(at))
}

/// How far a cell can stand over a triangle, along whichever diagonal an engine cuts it. The cell runs from 0 to 1.
fn most_over_m([a, b, c, d]: [f32; 4], triangle: [Vec3; 3]) -> f32 {
    let sides = [Vec3::X, Vec3::Y, Vec3::new(-1.0, 0.0, 1.0), Vec3::new(0.0, -1.0, 1.0)];
    let inside = sides.into_iter().fold(triangle.into_iter().collect(), clipped);
    // The plane that fits the corners best, raised by its greatest miss.
    let middle = (a + b + c + d + (a + d - b - c).abs()) / 4.0;
    let over = |at: &Vec3| {
        middle + (at.x - 0.5) * (b + d - a - c) / 2.0 + (at.y - 0.5) * (c + d - a - b) / 2.0 - at.z
    };
    inside.iter().map(over).fold(f32::MIN, f32::max)
}

/// What is left on the side of a line where its x, y and constant give 0 or more.
fn clipped(polygon: Polygon, line: Vec3) -> Polygon {
    let mut kept = Polygon::new();
    for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let [start, end] = [from, to].map(|at| line.dot(at.with_z(1.0)));
        let crossing = (start * end < 0.0).then(|| from.lerp(to, start / (start - end)));
        let room = kept.remaining_capacity();
        kept.extend((start >= 0.0).then_some(from).into_iter().chain(crossing).take(room));
    }
    kept
}
