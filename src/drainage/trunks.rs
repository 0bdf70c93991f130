//! The streams that a coarser level has settled, laid through the cells of the next.
//!
//! A trunk passes only through the children of its own nodes, or of one that has no trunk, so no two
//! ever meet where they did not before. In each parent it has a hub, where its tributaries join, and
//! may enter and leave by others.

use super::maths::{Random, fade, mix};
use super::node::Node;
use super::recipe::Recipe;
use super::slopes::Hillside;
use super::window::Window;
use arrayvec::ArrayVec;
use glam::{DVec3, IVec2};
use std::hint::select_unpredictable;

/// A stream is kept once it drains this many cells. Smaller ones are grown again, in finer cells.
pub const TRUNK_CELLS: f32 = 3.5;
/// How far a reach bends to one side, as a share of its length: any reach, and one of a meander's size.
const WANDER: f32 = 0.26;
const MEANDER: f32 = 0.5;
/// A reach meanders if it is between these many half-widths of its river long. A shorter one is only smoothed.
const MEANDER_FROM: [f32; 2] = [14.0, 20.0];
const MEANDER_TO: [f32; 2] = [60.0, 40.0];
/// Meanders need two more levels to round them, so smaller cells have none.
const MEANDER_CELL_M: [f32; 2] = [150.0, 300.0];
/// The slope over which a river stops meandering.
const MEANDER_SLOPE: [f32; 2] = [0.02, 0.004];
/// How far a hub moves toward the middle of its neighbours, which rounds its corner: at the least, and in a wide river.
const ROUNDING: [f32; 2] = [0.14, 0.3];
/// How far from its cell's centre a node may lie, in cells.
const STRAY: f64 = 0.46;
/// A step passes through a cell if its middle is this near the centre.
const DETOUR_CELLS: f64 = 0.6;
/// Against a hillside, the share of its fall that a stream takes in crossing a larger valley's floor.
const FLOOR_FALL: f32 = 0.12;

/// Each moves a step in a tributary one cell upstream. More would reach past a tile's margin.
const SETTLING_PASSES: u32 = 3;

/// Two hubs, a way out, a way in, and a detour between those.
const MOST_STOPS: usize = 5;

/// A parent's stream, from its hub to that of its receiver.
pub struct Reach {
    pub parent: usize,
    pub receiver: Option<usize>,
    /// The children that it passes through, from hub to hub.
    pub course: ArrayVec<usize, MOST_STOPS>,
    is_main_stem: bool,
}

const QUADRANTS: [IVec2; 4] = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE];

/// The trunks among some parents, and the children that they are laid through.
struct Layout<'a> {
    recipe: &'a Recipe,
    parents: &'a Window,
    children: &'a Window,
    /// For each parent that is a trunk, its receiver and its largest donor.
    receivers: Vec<Option<usize>>,
    stems: Vec<Option<usize>>,
}

/// Places the children that trunks pass through, and gives them their receivers and flows.
pub fn lay(recipe: &Recipe, parents: &Window, children: &mut Window) -> Vec<Reach> {
    let layout = Layout::new(recipe, parents, children);
    let trunks: Vec<_> =
        (0..parents.nodes.len()).filter(|&parent| layout.is_trunk(parent)).collect();
    let mut hubs = vec![None; parents.nodes.len()];
    trunks.iter().for_each(|&parent| hubs[parent] = layout.hub(parent));
    let crossing = |parent: usize| {
        let receiver = layout.receivers[parent]?;
        layout.crossing([parent, receiver], [hubs[parent]?, hubs[receiver]?])
    };
    let crossings: Vec<_> = (0..hubs.len()).map(crossing).collect();
    for &parent in &trunks {
        // At a hairpin the stream leaves by the child that it entered by, so the hub moves there.
        let entry = layout.stems[parent].and_then(|stem| crossings[stem]).map(|[_, entry]| entry);
        if let Some(entry) =
            entry.filter(|entry| crossings[parent].is_some_and(|[exit, _]| exit.0 == entry.0))
        {
            hubs[parent] = Some(entry);
        }
    }

    let mut reaches = Vec::with_capacity(trunks.len());
    let mut placed = Vec::with_capacity(3 * trunks.len());
    for &parent in &trunks {
        let Some(hub) = hubs[parent] else { continue };
        let receiver = layout.receivers[parent].filter(|_| crossings[parent].is_some());
        let mut course = ArrayVec::<Stop, MOST_STOPS>::new();
        let mut pass = |stop: Option<Stop>| {
            if let Some(stop) =
                stop.filter(|stop| course.last().is_none_or(|last| last.0 != stop.0))
            {
                course.push(stop);
            }
        };
        pass(Some(hub));
        if let Some((receiver, [exit, entry])) = receiver.zip(crossings[parent]) {
            pass(Some(exit));
            pass(layout.detour([exit, entry]));
            pass(Some(entry));
            // A tributary that meets the way out has joined already.
            let leaves_there = crossings[receiver].is_some_and(|[exit, _]| exit.0 == entry.0);
            pass(hubs[receiver].filter(|_| !leaves_there));
        }
        let owned = course.len() - usize::from(receiver.is_some());
        placed
            .extend((0..owned).map(|n| (course[n], course.get(n + 1).map(|next| next.0), parent)));
        let is_main_stem = receiver.is_some_and(|receiver| layout.stems[receiver] == Some(parent));
        reaches.push(Reach {
            parent,
            receiver,
            course: course.iter().map(|stop| stop.0).collect(),
            is_main_stem,
        });
    }
    for ((child, position), next, parent) in placed {
        let (from, node) = (&parents.nodes[parent], &mut children.nodes[child]);
        if !children.settled[child] || from.flow.area_km2 > node.flow.area_km2 {
            (node.position, node.flow, node.height_m) = (position, from.flow, from.height_m);
            node.receiver = next.and_then(|next| children.cells[next]);
            children.settled[child] = true;
        }
    }
    reaches
}

/// Shares each reach's fall out along its course, once the valleys' floors are known.
pub fn grade(reaches: &[Reach], parents: &Window, children: &mut Window) {
    let nodes = &mut children.nodes;
    // First the hubs and the ways out, since a tributary may end on one of those.
    for is_second_pass in [false, true] {
        for reach in
            reaches.iter().filter(|reach| reach.receiver.is_some() && reach.course.len() > 2)
        {
            let (top_m, course) = (parents.nodes[reach.parent].height_m, &reach.course);
            let end_m = nodes[course[course.len() - 1]].height_m;
            let weight = |pair: &[usize]| {
                let [a, b] = [&nodes[pair[0]], &nodes[pair[1]]];
                let (length_m, is_on_floor) =
                    (a.distance_m(b), a.floor_m.min(b.floor_m) < 0.0 && !reach.is_main_stem);
                mix(
                    FLOOR_FALL * length_m,
                    length_m,
                    if is_on_floor { (a.floor_m / length_m).clamp(0.0, 1.0) } else { 1.0 },
                )
            };
            let mut weights = [0.0; MOST_STOPS - 1];
            weights.iter_mut().zip(course.windows(2)).for_each(|(own, pair)| *own = weight(pair));
            let bottom_m = match reach.receiver {
                Some(receiver) if !is_second_pass => parents.nodes[receiver].height_m,
                _ => end_m,
            };
            let (total, mut left) = (weights.iter().sum::<f32>(), weights.iter().sum::<f32>());
            for (&child, weight) in course[1..course.len() - 1].iter().zip(&weights) {
                left -= weight;
                let height_m = mix(bottom_m, top_m.max(bottom_m), left / total);
                nodes[child].height_m = nodes[child].height_m.min(height_m);
            }
        }
    }
}

/// A tributary was graded before the floor that it crosses was known, and may stand high over that.
/// Each pass lowers it to the hillside's own profile, and moves the step that this leaves a cell upstream.
pub fn settle_onto_floors(window: &mut Window) {
    let is_near_floor = |&index: &usize| {
        window.settled[index]
            && window.nodes[index].floor_m
                < window.nodes[index].footslope_m() + window.cells_m[index]
    };
    let step = |index: usize| {
        let (node, receiver) = (&window.nodes[index], window.receiver(index)?);
        let hillside = Hillside::of(node).draining(0.0);
        (!node.is_in_water()).then(|| {
            (index, receiver, hillside.steepest_rise_m(node.distance_m(&window.nodes[receiver])))
        })
    };
    let steps: Vec<_> = (0..window.nodes.len()).filter(is_near_floor).filter_map(step).collect();
    for _ in 0..SETTLING_PASSES {
        let limits_m: Vec<_> = steps
            .iter()
            .map(|&(_, receiver, rise_m)| window.nodes[receiver].height_m + rise_m)
            .collect();
        for (&(index, ..), limit_m) in steps.iter().zip(limits_m) {
            window.nodes[index].height_m = window.nodes[index].height_m.min(limit_m);
        }
    }
}

/// A child, and where in it the stream is.
type Stop = (usize, DVec3);

impl<'a> Layout<'a> {
    fn new(recipe: &'a Recipe, parents: &'a Window, children: &'a Window) -> Self {
        let count = parents.nodes.len();
        let mut layout = Self {
            recipe,
            parents,
            children,
            receivers: vec![None; count],
            stems: vec![None; count],
        };
        for parent in 0..count {
            let node = &parents.nodes[parent];
            if node.flow.area_km2 < TRUNK_CELLS * parents.cell_km2(parent) && !node.is_ponded {
                continue;
            }
            // A lake with no outlet is its own receiver, which marks it as a trunk.
            let receiver = parents.receiver(parent).unwrap_or(parent);
            layout.receivers[parent] = Some(receiver);
            let area_km2 = |donor: usize| parents.nodes[donor].flow.area_km2;
            if receiver != parent
                && layout.stems[receiver].is_none_or(|other| area_km2(other) < area_km2(parent))
            {
                layout.stems[receiver] = Some(parent);
            }
        }
        layout
    }

    fn is_trunk(&self, parent: usize) -> bool {
        self.receivers[parent].is_some() || self.stems[parent].is_some()
    }

    /// The column and row of a parent's first child.
    fn first_child(&self, parent: usize) -> IVec2 {
        2 * (self.parents.rect.first + self.parents.place(parent)) - self.children.rect.first
    }

    /// A parent's children, each with the square of its distance from a point. That is infinite for
    /// one that is not in the window.
    fn children_near(&self, parent: usize, point: DVec3) -> [(usize, f64); 4] {
        let (first, mut all) = (self.first_child(parent), [(0, f64::INFINITY); 4]);
        for (slot, quadrant) in all.iter_mut().zip(QUADRANTS) {
            if let Some(child) = self.children.at(first + quadrant) {
                *slot = (child, self.children.centres[child].distance_squared(point));
            }
        }
        all
    }

    /// The point of a child's cell that is nearest to another.
    fn stop(&self, child: usize, wanted: DVec3) -> Stop {
        let centre = self.children.centres[child];
        (
            child,
            centre
                + (wanted - centre)
                    .clamp_length_max(STRAY * f64::from(self.children.cells_m[child])),
        )
    }

    fn hub(&self, parent: usize) -> Option<Stop> {
        let node = &self.parents.nodes[parent];
        let mut wanted = node.position;
        if let Some((stem, receiver)) = self.stems[parent].zip(self.receivers[parent]) {
            let middle =
                self.parents.nodes[stem].position.midpoint(self.parents.nodes[receiver].position);
            let narrow =
                fade(MEANDER_FROM, self.parents.cells_m[parent] / node.flow.half_width_m());
            wanted = wanted.lerp(middle, mix(ROUNDING[1], ROUNDING[0], narrow).into());
        }
        let nearer = |a: (usize, f64), b: (usize, f64)| select_unpredictable(b.1 < a.1, b, a);
        let [a, b, c, d] = self.children_near(parent, wanted);
        let (child, miss) = nearer(nearer(a, b), nearer(c, d));
        miss.is_finite().then(|| self.stop(child, wanted))
    }

    /// A diagonal step would pin the stream to the corner of four cells. If it passes well to one side
    /// of that, it takes in the child there, unless another trunk may want it.
    fn detour(&self, [exit, entry]: [Stop; 2]) -> Option<Stop> {
        let [from, to] = [exit.0, entry.0].map(|child| self.children.place(child));
        let middle = exit.1.midpoint(entry.1);
        let sides = [from.with_x(to.x), from.with_y(to.y)].map(|at| self.children.at(at));
        let [a, b] = [sides[0]?, sides[1]?];
        let nearness = |child: usize| self.children.centres[child].distance(middle);
        let side = if nearness(a) < nearness(b) { a } else { b };
        let parent = self.parents.at((self.children.rect.first + self.children.place(side))
            .div_euclid(IVec2::splat(2))
            - self.parents.rect.first)?;
        let is_aside = nearness(side) < DETOUR_CELLS * f64::from(self.children.cells_m[side]);
        (from.x != to.x && from.y != to.y && is_aside && !self.is_trunk(parent))
            .then(|| self.stop(side, middle))
    }

    /// How far a reach bends at a third of its length and at two thirds, as shares of that length.
    fn bends(&self, parent: usize, [from, to]: [&Node; 2]) -> [f32; 2] {
        let length_m = from.distance_m(to);
        let widths = length_m / from.flow.half_width_m();
        let meandering = fade(MEANDER_TO, widths)
            * fade(MEANDER_CELL_M, length_m)
            * fade(MEANDER_SLOPE, (from.height_m - to.height_m) / length_m);
        let mut random =
            Random::at(self.recipe.seed ^ 0xbe4d, self.parents.cells[parent].unwrap_or_default().0);
        let (bow, swing) =
            (WANDER * random.signed(), meandering * MEANDER * (0.4 + 0.6 * random.share()));
        [bow + swing, bow - swing]
            .map(|bend| (bend + 0.5 * WANDER * random.signed()) * fade(MEANDER_FROM, widths))
    }

    /// The two neighbouring children by which a reach leaves one parent and enters the next.
    fn crossing(&self, [parent, receiver]: [usize; 2], hubs: [Stop; 2]) -> Option<[Stop; 2]> {
        if parent == receiver {
            return None;
        }
        let along = hubs[1].1 - hubs[0].1;
        let aside = hubs[0].1.cross(along) / self.recipe.radius_m;
        let bends = self.bends(parent, [parent, receiver].map(|index| &self.parents.nodes[index]));
        // A cubic through the hubs, along the way that the stream runs at each.
        let tangent = |at: usize| {
            let ends = self.stems[at]
                .zip(self.receivers[at])
                .filter(|_| at == parent || self.stems[at] == Some(parent));
            let across = ends.map(|(stem, next)| {
                self.parents.nodes[next].position - self.parents.nodes[stem].position
            });
            across
                .and_then(DVec3::try_normalize)
                .map_or(DVec3::ZERO, |way| way * 1.1 * along.length() - along)
        };
        let [start, finish] = [parent, receiver].map(tangent);
        let curve = [
            along / 3.0 + (4.0 * start - 2.0 * finish) / 27.0,
            along / 1.5 + (2.0 * start - 4.0 * finish) / 27.0,
        ];
        let wanted = [0, 1].map(|end| hubs[0].1 + curve[end] + aside * f64::from(bends[end]));
        let (exits, entries) =
            (self.children_near(parent, wanted[0]), self.children_near(receiver, wanted[1]));
        let apart = 2 * (self.parents.place(receiver) - self.parents.place(parent));
        let mut best = (f64::INFINITY, 0, 0);
        for exit in 0..4 {
            for entry in 0..4 {
                let touch = (apart + QUADRANTS[entry] - QUADRANTS[exit]).abs().max_element() == 1;
                let miss = exits[exit].1 + entries[entry].1;
                best = select_unpredictable(touch & (miss < best.0), (miss, exit, entry), best);
            }
        }
        let stop = |end: usize, child: usize| {
            if child == hubs[end].0 { hubs[end] } else { self.stop(child, wanted[end]) }
        };
        best.0.is_finite().then(|| [stop(0, exits[best.1].0), stop(1, entries[best.2].0)])
    }
}
