//! Which edits' points the GPU holds, and where. They stay from batch to batch, so a dab uploads only its own stroke.

use super::lists::EditLists;
use super::set::EditSet;
use super::shape::{BLOCK, Shape, ball_point};
use super::shared::{Edit, EditPoint};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// A mebibyte, which many dabs take to fill with the earlier states of their stroke.
const LEAST_CAPACITY: usize = 1 << 15;

#[derive(Default)]
pub struct ResidentPoints {
    /// By each shape's address, which no other can have while it is kept here. Its blocks come first, and then its points.
    starts: FxHashMap<usize, (Arc<Shape>, usize)>,
    len: usize,
    capacity: usize,
}

/// What must be written before a batch runs.
pub struct Upload {
    pub edits: Vec<Edit>,
    /// How many points there must be room for. It grows only when all of them are written anew.
    pub capacity: usize,
    pub first_point: usize,
    pub points: Vec<EditPoint>,
}

impl ResidentPoints {
    pub fn take_in(&mut self, set: &EditSet, lists: &EditLists) -> Upload {
        let upload = self.appending(set, lists);
        if self.len <= self.capacity {
            return upload;
        }
        *self = Self { capacity: self.capacity, ..Self::default() };
        let upload = self.appending(set, lists);
        self.capacity = self.capacity.max(self.len * 3 / 2).max(LEAST_CAPACITY);
        Upload { capacity: self.capacity, ..upload }
    }

    fn appending(&mut self, set: &EditSet, lists: &EditLists) -> Upload {
        let (first_point, mut points) = (self.len, Vec::new());
        let edits = lists.entries.iter().map(|(index, blocks)| {
            let shape = &set.shapes[*index];
            let (_, start) = self.starts.entry(Arc::as_ptr(shape).addr()).or_insert_with(|| {
                let start = first_point + points.len();
                points.extend(shape.blocks.iter().copied().map(ball_point));
                points.extend_from_slice(&shape.points);
                (Arc::clone(shape), start)
            });
            let own = *start + shape.blocks.len();
            Edit {
                first_block: (*start + blocks.start) as u32,
                end_block: (*start + blocks.end) as u32,
                first_point: (own + BLOCK * blocks.start) as u32,
                end_point: (own + shape.points.len()) as u32,
                ..shape.record
            }
        });
        let edits = edits.collect();
        self.len += points.len();
        Upload { edits, capacity: self.capacity, first_point, points }
    }
}

#[cfg(test)]
mod tests {
    use super::super::ball::Ball;
    use super::super::shape::Bounds;
    use super::*;
    use glam::{DVec3, Vec4};

    #[test]
    fn every_batch_finds_its_points_however_often_the_room_runs_out() {
        let shape = |count: usize, tag: f32| {
            let point = |n| EditPoint::new(DVec3::new(n as f64, 0.0, 6e6), Vec4::splat(tag));
            Arc::new(Shape::new(
                Edit::default(),
                (0..count).map(point).collect(),
                Bounds::default(),
            ))
        };
        let (mut resident, mut held, mut uploaded) = (ResidentPoints::default(), Vec::new(), 0);
        let kept = shape(20_000, -1.0);
        for dabs in 1..=600 {
            let set = EditSet::of_regions(vec![Arc::clone(&kept), shape(dabs, dabs as f32)]);
            let mut lists = EditLists::default();
            lists.add(&set, Ball { centre: DVec3::Z * 6e6, radius_m: 1e5 }, 0.0, 0.0);
            let upload = resident.take_in(&set, &lists);
            if upload.capacity > held.len() {
                held = vec![EditPoint::default(); upload.capacity];
            }
            held[upload.first_point..][..upload.points.len()].copy_from_slice(&upload.points);
            uploaded += upload.points.len();
            assert_eq!(upload.edits.len(), 2);
            for (edit, shape) in upload.edits.iter().zip(&set.shapes) {
                assert!(held[edit.first_point as usize..edit.end_point as usize] == shape.points);
            }
        }
        assert!(uploaded < 600 * 20_000 / 10, "{uploaded}");
    }
}
