//! Where a level has a mesh, and how that meets its heightmap.
//!
//! One smooth field says how far each place is inside the mesh's rim. Going in from the rim, the mesh
//! rises from under the heightmap, and the heightmap then sinks under the mesh. So the two cross once,
//! along a line that follows the wall. Distances across that band are in steps: a cell of the heightmap,
//! or a triangle of the mesh if that is larger.

use super::field::Field;
use crate::drainage::fade;
use crate::export::area::Area;
use crate::export::points::points_at;
use crate::progress::Progress;
use crate::terrain::Detail;
use crate::{Planet, Result};
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

/// Rock that moves by less than this share of a cell is left to the heightmap.
const LEAST_MOVE_CELLS: f32 = 0.15;
/// So is a wall that fills less than this share of the few cells around it.
const LEAST_WALL_SHARE: f32 = 0.3;
/// From the rim: where the mesh has come up to the ground, and how deep it starts.
const SURFACED_STEPS: f32 = 2.0;
const RIM_DEPTH_STEPS: f32 = 0.3;
/// Where the heightmap starts and stops sinking, and by how much it does.
const SINKING_STEPS: [f32; 2] = [1.5, 3.5];
const SUNK_STEPS: f32 = 0.6;
/// From here in it is lowered further wherever any mesh would touch it.
const COVERED_STEPS: f32 = 2.75;
/// Over this range the mesh goes from the heightmap's shape to the true surface, and here the walls begin.
const TRUE_STEPS: [f32; 2] = [1.0, 3.0];
const WALL_STEPS: f32 = 4.0;
/// Gaps between walls that are narrower than twice this are meshed too.
const CLOSING_STEPS: f32 = 3.0;
/// The rim keeps this far from protected ground.
const PROTECTED_STEPS: f32 = 1.5;
/// What errors count for at the rim, which is hidden.
const RIM_IMPORTANCE: f32 = 0.5;
/// A step is at least this share of the side of a square with a triangle's area.
const STEP_TRIANGLES: f32 = 0.9;
/// Nodes that are surveyed together.
const BAND_NODES: i32 = 1 << 18;

/// The undisplaced ground, and the nodes that walls start from or hang over.
pub struct Survey {
    pub ground: Field,
    walls: Field,
}

impl Survey {
    pub fn new(planet: &Planet, area: &Area) -> Result<Self> {
        let (grid, cell_m) = (area.whole(), area.spacing_m.as_vec2());
        let mut ground = Field { grid, cell_m, values: Vec::new() };
        let mut walls = ground.with(|_| 0.0);
        let (nodes, spacing_m) = (grid.vertex_count(), area.spacing_m.max_element());
        let progress = Progress::new("surveying", nodes);
        let mut all = grid.vertices();
        while ground.values.len() < nodes {
            let band = all.by_ref().take(BAND_NODES as usize);
            let bases: Vec<_> = band.map(|node| ground.base_of(node)).collect();
            let rest = points_at((planet, area), &bases, spacing_m, Detail::Base)?;
            let moved = points_at((planet, area), &bases, spacing_m, Detail::Spacing)?;
            for (rest, moved) in rest.iter().zip(moved).map(|(a, b)| (a.position, b.position)) {
                ground.values.push(rest.z);
                if rest.distance(moved) > LEAST_MOVE_CELLS * cell_m.max_element() {
                    let steps =
                        ((moved - rest).xy() / cell_m).abs().max_element().ceil().clamp(1.0, 1e3);
                    for at in (0..=steps as u32).map(|step| rest.lerp(moved, step as f32 / steps)) {
                        let node =
                            walls.locate(at.xy()).round().as_ivec2().clamp(IVec2::ZERO, grid.cells);
                        walls.values[grid.index(node)] = 1.0;
                    }
                }
            }
            progress.step(bases.len())?;
        }
        Ok(Self { walls: walls.blurred().blurred(), ground })
    }

    /// Of the ground at the nodes whose values pass a test.
    pub fn area_m2(&self, field: &Field, is_counted: impl Fn(f32) -> bool) -> f32 {
        let Field { grid, cell_m, .. } = self.ground;
        let stretch = |at: IVec2| {
            let rise = |step: IVec2| self.ground.node(at + step) - self.ground.node(at - step);
            f64::from(
                (Vec2::new(rise(IVec2::X), rise(IVec2::Y)) / (2.0 * cell_m)).extend(1.0).length(),
            )
        };
        let counted = grid.vertices().filter(|&at| is_counted(field.node(at)));
        counted.map(stretch).sum::<f64>() as f32 * cell_m.element_product()
    }

    pub fn wall_area_m2(&self) -> f32 {
        self.area_m2(&self.walls, |share| share >= LEAST_WALL_SHARE)
    }
}

pub struct Outline {
    /// The heightmap as it would be with no mesh.
    pub ground: Field,
    /// How far inside the rim each node is, in steps. It is negative outside.
    pub inside: Field,
    pub step_m: f32,
    /// Of the ground inside the rim.
    pub area_m2: f32,
}

impl Outline {
    pub fn new(planet: &Planet, area: &Area, survey: Survey, triangles: usize) -> Self {
        let triangle_m = (survey.wall_area_m2() / triangles as f32).sqrt();
        let step_m = survey.ground.cell_m.max_element().max(STEP_TRIANGLES * triangle_m);
        let reach_m = (WALL_STEPS + CLOSING_STEPS) * step_m;
        let from_walls = survey.walls.distances_m(|share| share >= LEAST_WALL_SHARE, reach_m);
        let within = from_walls.distances_m(|m| m >= reach_m, reach_m + step_m).blurred().blurred();
        let mut inside = within.with(|at| within.node(at) / step_m - CLOSING_STEPS);
        if let Some((_, mask)) = &planet.surface().files.maps.protection {
            let near = area
                .whole()
                .each_cell()
                .filter(|&cell| inside.node(cell) > -CLOSING_STEPS)
                .collect();
            let mut painted = inside.with(|_| 0.0);
            for cell in crate::export::protected::painted_cells(area, area.whole(), near, mask) {
                for step in [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE] {
                    painted.values[painted.grid.index(cell + step)] = 1.0;
                }
            }
            let clear = painted.distances_m(|paint| paint > 0.0, reach_m);
            inside =
                inside.with(|at| inside.node(at).min(clear.node(at) / step_m - PROTECTED_STEPS));
        }
        let area_m2 = survey.area_m2(&inside, |steps| steps > 0.0);
        Self { ground: survey.ground, inside, step_m, area_m2 }
    }

    /// Where the mesh goes for a point of the true surface, and what its errors count for there.
    pub fn meshed(&self, base: Vec2, surface: Vec3) -> (Vec3, f32) {
        let steps = self.inside.at(base);
        let under_m = RIM_DEPTH_STEPS * self.step_m * (1.0 - steps / SURFACED_STEPS).max(0.0);
        let position = base.extend(self.ground.at(base)).lerp(surface, fade(TRUE_STEPS, steps));
        let importance =
            RIM_IMPORTANCE + (1.0 - RIM_IMPORTANCE) * fade([0.0, SINKING_STEPS[0]], steps);
        (position - Vec3::Z * under_m, importance)
    }

    pub fn is_true_at(&self, base: Vec2) -> bool {
        self.inside.at(base) >= TRUE_STEPS[1]
    }

    /// Whether the mesh lies over all the cells around a node.
    pub fn is_covered(&self, node: IVec2) -> bool {
        self.inside.node(node) >= COVERED_STEPS
    }

    /// The heightmap, sunk inside the rim.
    pub fn sunk_ground(&self) -> Field {
        let [from, to] = SINKING_STEPS;
        let share = |at: IVec2| ((self.inside.node(at) - from) / (to - from)).clamp(0.0, 1.0);
        self.ground.with(|at| self.ground.node(at) - SUNK_STEPS * self.step_m * share(at))
    }
}
