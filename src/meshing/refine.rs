//! Halving the edges that displacement has stretched, so that a sheer wall is meshed as finely as a flat.

use super::sheet::{Sheet, SheetVertex, Triangle, edges};
use crate::Result;
use glam::Vec2;
use rustc_hash::FxHashMap;

/// Halves each edge that is over `longest_m` long, unless it is under `shortest_base_m` on the base. `vertices_at`
/// gives the surface over points of the base. Returns whether there were any.
///
/// An edge's ends alone decide, so sheets that share a border still do afterwards.
pub fn split_long_edges(
    sheet: &mut Sheet,
    [longest_m, shortest_base_m]: [f32; 2],
    vertices_at: impl FnOnce(&[Vec2]) -> Result<Vec<SheetVertex>>,
) -> Result<bool> {
    let (mut middles, mut bases) = (FxHashMap::default(), Vec::new());
    let mut middle_of = |[a, b]: [u32; 2]| {
        let [from, to] = [a, b].map(|index| sheet.vertices[index as usize]);
        let is_long = from.position.distance(to.position) * from.importance.max(to.importance)
            > longest_m
            && from.base.distance(to.base) > shortest_base_m;
        is_long.then(|| {
            *middles.entry([a.min(b), a.max(b)]).or_insert_with(|| {
                bases.push(from.base.midpoint(to.base));
                (sheet.vertices.len() + bases.len() - 1) as u32
            })
        })
    };
    let splits: Vec<_> = sheet.triangles.iter().map(|&t| edges(t).map(&mut middle_of)).collect();
    if bases.is_empty() {
        return Ok(false);
    }
    sheet.vertices.extend(vertices_at(&bases)?);
    let (mut triangles, mut pieces) = (Vec::new(), Vec::new());
    for ((&triangle, middles), &piece) in sheet.triangles.iter().zip(splits).zip(&sheet.pieces) {
        cut(sheet, triangle, middles, &mut triangles);
        pieces.resize(triangles.len(), piece);
    }
    (sheet.triangles, sheet.pieces) = (triangles, pieces);
    Ok(true)
}

/// Across its longest edge first, as in Rivara's bisection, which keeps triangles from growing thin.
fn cut(sheet: &Sheet, triangle: Triangle, middles: [Option<u32>; 3], into: &mut Vec<Triangle>) {
    let at = sheet.corners(triangle);
    let length = |edge: usize| at[edge].distance_squared(at[(edge + 1) % 3]);
    let split = (0..3).filter_map(|edge| Some((edge, middles[edge]?)));
    let Some((edge, middle)) = split.max_by(|a, b| length(a.0).total_cmp(&length(b.0))) else {
        return into.push(triangle);
    };
    let [a, b, c] = [0, 1, 2].map(|step| triangle[(edge + step) % 3]);
    cut(sheet, [a, middle, c], [None, None, middles[(edge + 2) % 3]], into);
    cut(sheet, [middle, b, c], [None, middles[(edge + 1) % 3], None], into);
}
