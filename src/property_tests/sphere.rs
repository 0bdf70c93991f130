use super::*;
use crate::sphere::{ChunkId, Face};

#[test]
fn any_chunk_shares_its_corners_with_its_children_and_two_with_each_side() {
    check(2000, (select(&Face::ALL), 0..28_u8, [share(), share()]), |(face, level, shares)| {
        let [x, y] = shares.map(|share| (share * f64::from((1 << level) - 1)) as u32);
        let id = ChunkId { face, level, x, y };
        let corners = |id: ChunkId| {
            [(0.0, 0.0), (32.0, 0.0), (0.0, 32.0), (32.0, 32.0)].map(|(i, j)| id.cube_point(i, j))
        };
        for (quadrant, child) in id.children().into_iter().enumerate() {
            assert_eq!(
                (child.quadrant(), corners(child)[quadrant]),
                (quadrant, corners(id)[quadrant])
            );
        }
        let sides = [(1, 0), (-1, 0), (0, 1), (0, -1)];
        for other in sides.map(|(i, j)| id.neighbour(i, j).unwrap()) {
            assert_eq!(corners(other).iter().filter(|at| corners(id).contains(at)).count(), 2);
            assert!(sides.iter().any(|&(i, j)| other.neighbour(i, j) == Some(id)));
        }
    });
}
