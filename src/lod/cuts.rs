//! Reading the tree: the chunks that a camera or a light sees.

use super::family::{SUPPORTS, lanes};
use super::lod_view::Horizon;
use super::tree::Tree;
use super::{CacheSlot, LodView, Motion};
use crate::sphere::{ChunkId, Face};
use glam::{DVec3, Vec3, Vec4};

/// A chunk to draw.
#[derive(Clone, Copy, Debug)]
pub struct Leaf {
    pub id: ChunkId,
    pub slot: CacheSlot,
    /// A root is its own parent.
    pub parent: CacheSlot,
    /// Inside, on the parent's border column, on its border row, and at the corner where they meet.
    pub morph: [f32; 4],
    /// It would not split however near the camera came.
    pub finest: bool,
}

/// Of all that a camera may see, none is nearer than this, and no edge takes up a wider angle.
#[derive(Clone, Copy, Default)]
pub struct Limits {
    pub nearest_m: f32,
    pub widest_edge_rad: f32,
}

/// A box at any angle.
pub struct Region {
    pub centre: DVec3,
    /// Each axis, and how far the box reaches each way along it.
    pub sides: [(Vec3, f32); 3],
}

impl Tree {
    /// All the chunks that are not split, finest first, which is roughly nearest first.
    #[cfg(test)]
    pub fn leaves(&self) -> Vec<Leaf> {
        self.leaves_from(|_| true)
    }

    /// Those of them that are drawn from a chosen slot: their own, or their parent's.
    pub fn leaves_from(&self, is_chosen: impl Fn(CacheSlot) -> bool) -> Vec<Leaf> {
        let mut all = Vec::new();
        for index in self.order.iter().rev().map(|&index| index as usize) {
            let family = &self.families[index];
            let chosen = family.slots.map(|slot| is_chosen(slot) || is_chosen(family.parent_slot));
            let mask = glam::BVec4A::from(chosen).bitmask() & self.unsplit(index);
            if mask != 0 {
                self.hand_over(index, mask, &mut |leaf| all.push(leaf));
            }
        }
        all
    }

    /// Hands over those of the leaves that the LOD view may see, or any other within its leeway.
    pub fn visible(
        &self,
        lod_view: &LodView,
        leeway: Motion,
        mut each: impl FnMut(Leaf),
    ) -> Limits {
        let (mut in_frustum, mut floor_m) = (Vec::with_capacity(self.order.len()), Vec4::MAX);
        for index in self.order.iter().rev().map(|&index| index as usize) {
            let (shape, unsplit) = (&self.shapes[index], self.unsplit(index));
            let boxes = shape.boxes_from(lod_view.eye);
            let distances_m = boxes.distances_m();
            let margins_m = (distances_m + boxes.sizes_m() + leeway.moved_m) * leeway.turned_rad
                + leeway.moved_m;
            let shown = lod_view.outside_m(&boxes).cmple(margins_m).bitmask() & unsplit;
            if shown != 0 {
                floor_m = floor_m.min(only(shown, shape.floor_m, f32::MAX));
                in_frustum.push((index, shown, (distances_m - leeway.moved_m).max(Vec4::ZERO)));
            }
        }

        let highest_m = lod_view.eye.length() + f64::from(leeway.moved_m);
        let horizon = Horizon::new(highest_m, self.radius_m, floor_m.min_element());
        let (mut nearest_m, mut widest_rad) = (Vec4::MAX, Vec4::ZERO);
        for (index, shown, distances_m) in in_frustum {
            let shape = &self.shapes[index];
            let shown = shown & !distances_m.cmpgt(horizon.reach_m(shape)).bitmask();
            let morphing = self.hand_over(index, shown, &mut each);
            let [own_m, longest_m] = shape.longest_edges_m;
            let edges_m = own_m.max(only(morphing, longest_m, 0.0));
            nearest_m = nearest_m.min(only(shown, distances_m, f32::MAX));
            widest_rad = widest_rad.max(only(shown, edges_m / distances_m, 0.0));
        }
        Limits { nearest_m: nearest_m.min_element(), widest_edge_rad: widest_rad.max_element() }
    }

    /// Hands over the coarsest chunks in a region with edges of at most `edge_m`, or else leaves.
    pub fn cut(&self, edge_m: f32, region: &Region, mut each: impl FnMut(Leaf)) {
        let mut open: Vec<_> = self.roots().collect();
        while let Some(index) = open.pop() {
            let (family, shape) = (&self.families[index], &self.shapes[index]);
            let descends = shape.edge_m.cmpgt(Vec4::splat(edge_m)).bitmask() & family.split;
            // Descendants may reach this far past a chunk's box.
            let margin_m = only(descends, shape.edge_m, 0.0);
            let boxes = shape.boxes_from(region.centre);
            let touching = region.sides.iter().fold(family.members(), |mask, &(axis, reach_m)| {
                let (centre_m, half_m) = boxes.along(axis);
                mask & centre_m.abs().cmple(half_m + margin_m + reach_m).bitmask()
            });
            open.extend(lanes(touching & descends).map(|lane| family.children[lane] as usize));
            self.hand_over(index, touching & !descends, &mut each);
        }
    }

    /// No terrain is nearer to the point than about this.
    pub fn clearance_m(&self, from: DVec3) -> f64 {
        let mut open: Vec<_> = self.roots().map(|index| (0.0, index)).collect();
        let mut nearest_m = f32::MAX;
        while let Some((least_m, index)) = open.pop() {
            if least_m >= nearest_m {
                continue;
            }
            let (family, shape) = (&self.families[index], &self.shapes[index]);
            let distances_m = shape.boxes_from(from).distances_m();
            nearest_m =
                nearest_m.min(only(self.unsplit(index), distances_m, f32::MAX).min_element());
            let (first, least_m) = (open.len(), distances_m - shape.edge_m);
            open.extend(
                lanes(family.split).map(|lane| (least_m[lane], family.children[lane] as usize)),
            );
            open[first..].sort_by(|a, b| b.0.total_cmp(&a.0));
        }
        nearest_m.into()
    }

    /// No terrain that is farther from the point than this can be seen from it.
    pub fn farthest_m(&self, from: DVec3) -> f64 {
        let tangent_m = |m: f64| (m * m - self.extent.least_radius_m.powi(2)).max(0.0).sqrt();
        tangent_m(from.length()) + tangent_m(self.extent.greatest_radius_m)
    }

    fn roots(&self) -> impl Iterator<Item = usize> {
        self.order.iter().take(Face::ALL.len()).map(|&index| index as usize)
    }

    fn unsplit(&self, index: usize) -> u32 {
        self.families[index].members() & !self.families[index].split
    }

    /// Hands these lanes over as leaves, and returns those of them that are not fully morphed.
    fn hand_over(&self, index: usize, mask: u32, each: &mut impl FnMut(Leaf)) -> u32 {
        let (family, finest) = (&self.families[index], self.finest(index, 0.0).bitmask());
        let mut morphing = 0;
        for lane in lanes(mask) {
            let support = |which: usize| self.morph(family.ring[SUPPORTS[lane][which]]);
            let [own, column, row, corner] = [support(0), support(1), support(2), support(3)];
            let morph = Vec4::new(own, own, own, corner)
                .min(Vec4::splat(own))
                .min(Vec4::new(1.0, column, 1.0, column))
                .min(Vec4::new(1.0, 1.0, row, row));
            morphing |= u32::from(morph.w < 1.0) << lane;
            each(Leaf {
                id: family.id(lane),
                slot: family.slots[lane],
                parent: family.parent_slot,
                morph: morph.into(),
                finest: finest >> lane & 1 == 1,
            });
        }
        morphing
    }
}

/// The values in a mask's lanes, and `rest` in the others.
fn only(mask: u32, values: Vec4, rest: f32) -> Vec4 {
    let bits = glam::IVec4::splat(mask as i32) & glam::IVec4::new(1, 2, 4, 8);
    Vec4::select(bits.as_vec4().cmpgt(Vec4::ZERO), values, Vec4::splat(rest))
}
