//! Faces and chunks of the cube, and their neighbours.
//!
//! The cube is projected straight onto the sphere. An equal-angle warp would even out cell sizes,
//! but chunks split by their measured size anyway, and without one a chunk is a plain affine grid,
//! as a patch is, so one shader generates both.

use glam::{DVec3, I64Vec3};

/// Cells along a chunk's side.
pub const CHUNK_CELLS: u32 = 32;
/// Vertices along a chunk's side.
pub const CHUNK_VERTICES: u32 = CHUNK_CELLS + 1;

/// The two triangles of the cell at column `i` and row `j`, anticlockwise seen from outside.
pub fn cell_triangles(i: usize, j: usize) -> [[(usize, usize); 3]; 2] {
    [[(i, j), (i + 1, j), (i + 1, j + 1)], [(i, j), (i + 1, j + 1), (i, j + 1)]]
}

/// One of the six faces, in the order +X, -X, +Y, -Y, +Z, -Z.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Face(u8);

impl Face {
    pub const ALL: [Self; 6] = [Self(0), Self(1), Self(2), Self(3), Self(4), Self(5)];

    fn new(axis: usize, negative: bool) -> Self {
        Self(axis as u8 * 2 + u8::from(negative))
    }

    /// The face that a direction passes through.
    pub fn under(direction: DVec3) -> Self {
        let axis = direction.abs().max_position();
        Self::new(axis, direction[axis] < 0.0)
    }

    pub fn index(self) -> usize {
        usize::from(self.0)
    }

    pub fn axis(self) -> usize {
        self.index() / 2
    }

    pub fn sign(self) -> i64 {
        1 - 2 * i64::from(self.0 & 1)
    }

    /// The planet axes that columns and rows run along. Both run the positive way on every face,
    /// so two faces agree on the direction of the edge they share; on the negative faces they
    /// swap, which keeps every face anticlockwise from outside.
    pub fn grid_axes(self) -> [usize; 2] {
        let [next, last] = [(self.axis() + 1) % 3, (self.axis() + 2) % 3];
        if self.sign() > 0 { [next, last] } else { [last, next] }
    }

    /// The vector with these components along the face's columns, rows and outward normal.
    pub fn compose(self, column: f64, row: f64, outward: f64) -> DVec3 {
        let [u, v] = self.grid_axes();
        DVec3::AXES[u] * column
            + DVec3::AXES[v] * row
            + DVec3::AXES[self.axis()] * (outward * self.sign() as f64)
    }
}

/// A node of one of the six quadtrees. Level 0 is a whole face.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ChunkId {
    pub level: u8,
    pub face: Face,
    pub x: u32,
    pub y: u32,
}

impl ChunkId {
    pub fn root(face: Face) -> Self {
        Self { level: 0, face, x: 0, y: 0 }
    }

    /// The chunk of a level that lies under a direction from the planet's centre.
    pub fn under(direction: DVec3, level: u8) -> Self {
        let (face, side) = (Face::under(direction), 1_u32 << level);
        let across = |axis: usize| 0.5 + 0.5 * direction[axis] / direction[face.axis()].abs();
        let [x, y] =
            face.grid_axes().map(|axis| ((across(axis) * f64::from(side)) as u32).min(side - 1));
        Self { level, face, x, y }
    }

    /// Level by level, and within each along Morton's curve, which keeps neighbours together.
    pub fn cmp_in_tree(self, other: Self) -> std::cmp::Ordering {
        let rows_decide = (self.y ^ other.y).leading_zeros() <= (self.x ^ other.x).leading_zeros();
        let key = |id: Self| (id.level, id.face, if rows_decide { id.y } else { id.x }, id.x);
        key(self).cmp(&key(other))
    }

    pub fn parent(self) -> Option<Self> {
        Some(Self { level: self.level.checked_sub(1)?, x: self.x / 2, y: self.y / 2, ..self })
    }

    /// The descendant `levels` down, at column `x` and row `y` of this chunk.
    pub fn descendant(self, levels: u8, x: u32, y: u32) -> Self {
        let (x, y) = ((self.x << levels) + x, (self.y << levels) + y);
        Self { level: self.level + levels, face: self.face, x, y }
    }

    /// The four children, in the order of their `quadrant`.
    pub fn children(self) -> [Self; 4] {
        [0, 1, 2, 3].map(|quadrant| self.descendant(1, quadrant & 1, quadrant >> 1))
    }

    /// Which quarter of its parent this is: bit 0 is the column, bit 1 the row.
    pub fn quadrant(self) -> usize {
        ((self.x & 1) | (self.y & 1) << 1) as usize
    }

    /// The side of one cell, on a cube that spans -1 to 1.
    pub fn cell_side(level: u8) -> f64 {
        2.0 / f64::from(CHUNK_CELLS) / (1_u64 << level) as f64
    }

    /// A point of the chunk's grid on a cube that spans -1 to 1. Exact for whole `i` and `j`.
    pub fn cube_point(self, i: f64, j: f64) -> DVec3 {
        let along = |chunk: u32, cell: f64| {
            (f64::from(chunk) * f64::from(CHUNK_CELLS) + cell) * Self::cell_side(self.level) - 1.0
        };
        self.face.compose(along(self.x, i), along(self.y, j), 1.0)
    }

    /// The chunk of the same level one step away, on the next face if need be.
    /// `None` for the diagonal across a corner of the cube, where only three chunks meet.
    pub fn neighbour(self, dx: i64, dy: i64) -> Option<Self> {
        // In half chunks, so that centres are odd numbers and faces lie at plus or minus `side`.
        let side = 1_i64 << self.level;
        let [u, v] = self.face.grid_axes();
        let mut centre = I64Vec3::ZERO;
        centre[self.face.axis()] = self.face.sign() * side;
        centre[u] = 2 * (i64::from(self.x) + dx) + 1 - side;
        centre[v] = 2 * (i64::from(self.y) + dy) + 1 - side;

        let face = match [u, v].map(|axis| centre[axis].abs() > side) {
            [false, false] => self.face,
            [true, true] => return None,
            [past_u, _] => {
                let axis = if past_u { u } else { v };
                centre[self.face.axis()] -= self.face.sign();
                Face::new(axis, centre[axis] < 0)
            }
        };
        let [x, y] = face.grid_axes().map(|axis| ((centre[axis] + side - 1) / 2) as u32);
        Some(Self { level: self.level, face, x, y })
    }

    /// The chunks one level up that hold it or touch it. A root has none.
    pub fn coarser_neighbours(self) -> impl Iterator<Item = Self> {
        let parent = (self.level.checked_sub(1)).map(|level| Self {
            level,
            x: self.x / 2,
            y: self.y / 2,
            ..self
        });
        let [dx, dy] = [self.x, self.y].map(|at| 2 * i64::from(at % 2) - 1);
        [(0, 0), (dx, 0), (0, dy), (dx, dy)]
            .into_iter()
            .filter_map(move |(x, y)| parent?.neighbour(x, y))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn corners(id: ChunkId) -> [DVec3; 4] {
        [(0.0, 0.0), (32.0, 0.0), (0.0, 32.0), (32.0, 32.0)].map(|(i, j)| id.cube_point(i, j))
    }

    #[test]
    fn faces_are_anticlockwise_from_outside() {
        for face in Face::ALL {
            let normal = face.compose(1.0, 0.0, 0.0).cross(face.compose(0.0, 1.0, 0.0));
            assert_eq!(normal, face.compose(0.0, 0.0, 1.0));
        }
    }

    #[test]
    fn the_order_in_the_tree_is_that_of_splitting_level_by_level() {
        let mut all = vec![ChunkId::root(Face::ALL[0])];
        for index in 0..1 + 4 + 16 {
            let children = all[index].children();
            assert!(children.iter().all(|child| child.parent() == Some(all[index])));
            all.extend(children);
        }
        assert!(all.is_sorted_by(|a, b| a.cmp_in_tree(*b).is_lt()));
    }

    #[test]
    fn neighbours_share_an_edge_or_a_corner_across_cube_faces() {
        for (face, level) in Face::ALL.into_iter().flat_map(|f| [0, 1, 3, 29].map(|l| (f, l))) {
            let last = (1_u32 << level) - 1;
            for (x, y) in [(0, 0), (last, 0), (0, last), (last, last), (last / 2, last)] {
                let id = ChunkId { level, face, x, y };
                for (dx, dy) in (0..9).filter(|&n| n != 4).map(|n| (n % 3 - 1, n / 3 - 1)) {
                    let outside = |at: u32, by: i64| !(0..=last.into()).contains(&(at as i64 + by));
                    let Some(other) = id.neighbour(dx, dy) else {
                        assert!(outside(x, dx) && outside(y, dy));
                        continue;
                    };
                    let shared = corners(id).iter().filter(|c| corners(other).contains(c)).count();
                    assert_eq!(shared, if dx * dy == 0 { 2 } else { 1 }, "{id:?} {dx} {dy}");
                }
            }
        }
    }

    #[test]
    fn a_chunk_is_under_its_own_points() {
        for face in Face::ALL {
            let id = ChunkId { level: 9, face, x: 511, y: 17 };
            for (i, j) in [(0.1, 0.1), (31.9, 16.0)] {
                assert_eq!(ChunkId::under(id.cube_point(i, j) * 6e6, 9), id);
            }
        }
    }

    #[test]
    fn children_tile_their_parent() {
        let parent = ChunkId { level: 7, face: Face::ALL[3], x: 90, y: 5 };
        for (quadrant, child) in parent.children().into_iter().enumerate() {
            assert_eq!(child.quadrant(), quadrant);
            assert_eq!(corners(child)[quadrant], corners(parent)[quadrant]);
            assert_eq!(corners(child)[3 - quadrant], parent.cube_point(16.0, 16.0));
        }
    }
}
