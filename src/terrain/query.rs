//! Where rays and verticals meet the displaced surface.
//!
//! There is no height to look up, since rock may have come from anywhere nearby. So a ray descends
//! the quadtree: each round generates the chunks that it may touch, and keeps those blocks of cells
//! whose padded bounds it crosses, down to triangles of a centimetre or so.

use super::vertical::ShortCut;
use super::{Detail, Grid, GridVertices, Surface, Terrain};
use crate::edits::Stray;
use crate::sphere::{CHUNK_CELLS, ChunkId, Face, Place, cell_triangles};
use crate::{Error, Result};
use glam::{DMat3, DVec3};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// Levels in one step of the descent, so that a chunk is 8 x 8 blocks.
const STRIDE: u8 = 3;
/// Chunks that each search opens in a round. More would waste work behind the first hit.
const CHUNKS_PER_ROUND: usize = 12;
/// One search gives up past this. A vertical on a wall takes about a hundred.
const MAX_CHUNKS: usize = 40_000;
/// Searches that start within a district share the river network's tiles. It keeps enough for so many
/// districts; with more, every round would grow them all again.
const DISTRICT_M: f64 = 2000.0;
const DISTRICTS_AT_ONCE: usize = 16;
/// A ray through a shared edge hits the triangles on both sides.
const SAME_HIT_M: f64 = 1e-5;

/// A half-line in the planet's axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    /// Metres from the planet's centre.
    pub origin: DVec3,
    /// The ray's direction, of any length but 0.
    pub direction: DVec3,
}

/// Where a ray meets the terrain.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// Metres from the ray's origin.
    pub distance_m: f64,
    /// Metres from the planet's centre.
    pub position: DVec3,
    /// The unit normal, pointing out of the rock.
    pub normal: DVec3,
}

/// The first hit of each ray.
pub fn cast_rays(terrain: &Terrain, rays: &[Ray]) -> Result<Vec<Option<Hit>>> {
    let searches = rays.iter().map(|&ray| Search::new(ray, f64::INFINITY, true));
    let hits = search(terrain, searches.collect::<Result<_>>()?)?;
    Ok(hits.into_iter().map(|hits| hits.first().copied()).collect())
}

/// For each ray, stretches of it up to its limit, outside which it is nowhere within `reach_m` of the ground.
pub fn stretches_near_ground(
    terrain: &Terrain,
    rays: &[Ray],
    limits_m: &[f64],
    reach_m: f64,
) -> Result<Vec<Vec<[f64; 2]>>> {
    let surface = &*terrain.surface;
    // Blocks of the last level are about six times that reach wide.
    let last_level =
        (surface.spacing_m(0) * f64::from(CHUNK_CELLS) / (6.0 * reach_m)).log2().ceil().max(1.0)
            as u8;
    let searches =
        rays.iter().zip(limits_m).map(|(&ray, &limit_m)| Search::new(ray, limit_m, false));
    let (mut searches, mut stretches) =
        (searches.collect::<Result<Vec<_>>>()?, vec![Vec::new(); rays.len()]);
    while let Some((askers, grids)) = next_round(surface, searches.iter_mut())? {
        terrain.generate_grids(&grids, Detail::Full, |index, tile| {
            let (id, askers) = &askers[index];
            let stray = surface.stray_from(*id);
            let margin = Stray { sideways_m: stray.sideways_m + reach_m, ..stray };
            let levels = (last_level - id.level).min(STRIDE);
            for &asker in askers {
                let search = &mut searches[asker];
                if id.level + levels < last_level {
                    search.open_blocks(*id, &tile, levels, margin);
                    continue;
                }
                let met = search.blocks_met(*id, &tile, levels, margin).into_iter();
                let cut = met.map(|([from_m, to_m], _)| [from_m, to_m.min(search.limit_m)]);
                stretches[asker].extend(cut.filter(|[from_m, to_m]| from_m <= to_m));
            }
        })?;
    }
    Ok(stretches)
}

/// The chunks that searches ask for next, each with the numbers of those that do; and their grids.
type Round = (Vec<(ChunkId, Vec<usize>)>, Vec<Grid>);

fn next_round<'a>(
    surface: &Surface,
    searches: impl Iterator<Item = &'a mut Search>,
) -> Result<Option<Round>> {
    let mut askers: FxHashMap<ChunkId, Vec<usize>> = FxHashMap::default();
    for (index, search) in searches.enumerate() {
        search.next_chunks()?.for_each(|id| askers.entry(id).or_default().push(index));
    }
    let askers: Vec<_> = askers.into_iter().collect();
    let grids: Vec<_> = askers.iter().map(|(id, _)| Grid::of_chunk(surface, *id)).collect();
    Ok((!grids.is_empty()).then_some((askers, grids)))
}

/// For each place, every height at which its vertical crosses the terrain, highest first.
pub fn crossings(terrain: &Terrain, places: &[Place]) -> Result<Vec<Vec<f64>>> {
    verticals(terrain, places, false)
}

/// The highest crossing at each place, which takes less searching than all of them.
pub fn ground_heights_m(terrain: &Terrain, places: &[Place]) -> Result<Vec<f64>> {
    let highest = |hits_m: Vec<f64>| hits_m.first().copied().unwrap_or(0.0);
    Ok(verticals(terrain, places, true)?.into_iter().map(highest).collect())
}

fn verticals(terrain: &Terrain, places: &[Place], first_only: bool) -> Result<Vec<Vec<f64>>> {
    let radius_m = terrain.surface.radius_m;
    let top_m = 2.0 * radius_m + 200_000.0;
    let down = |place: &Place| Ray { origin: place.up() * top_m, direction: -place.up() };
    let levels = search_levels(&terrain.surface);
    let searches = places.iter().map(|place| {
        let short_cut = ShortCut::new(&terrain.surface, place.up(), levels);
        Ok(Search { short_cut, ..Search::new(down(place), top_m, first_only)? })
    });
    let hits = search(terrain, searches.collect::<Result<_>>()?)?;
    let heights =
        |hits: Vec<Hit>| hits.iter().map(|hit| hit.position.length() - radius_m).collect();
    Ok(hits.into_iter().map(heights).collect())
}

/// The descent stops at the first level that holds the largest walls' displacement, because until then it
/// must open everything within the displacement's reach. It ends at the second of these.
fn search_levels(surface: &Surface) -> [u8; 2] {
    let level_of = |spacing_m: f64| (surface.spacing_m(0) / spacing_m).log2().ceil() as u8;
    [surface.guided_spacing_m(), surface.finest_spacing_m() / 2.0].map(level_of)
}

fn search(terrain: &Terrain, mut searches: Vec<Search>) -> Result<Vec<Vec<Hit>>> {
    let across = terrain.surface.radius_m / (DISTRICT_M * terrain.surface.relief_scale);
    let mut districts = BTreeMap::<_, Vec<_>>::new();
    for search in &mut searches {
        let district = (search.origin.normalize_or_zero() * across).as_ivec3().to_array();
        districts.entry(district).or_default().push(search);
    }
    for some in districts.into_values().collect::<Vec<_>>().chunks_mut(DISTRICTS_AT_ONCE) {
        descend(terrain, some.iter_mut().flat_map(std::mem::take).collect())?;
    }
    Ok(searches.into_iter().map(Search::finish).collect())
}

fn descend(terrain: &Terrain, mut searches: Vec<&mut Search>) -> Result<()> {
    let (surface, [displaced_level, final_level]) =
        (&terrain.surface, search_levels(&terrain.surface));
    while let Some((askers, grids)) =
        next_round(surface, searches.iter_mut().map(|search| &mut **search))?
    {
        terrain.generate_grids(&grids, Detail::Full, |index, tile| {
            let (id, askers) = &askers[index];
            let margin = surface.stray_from(*id);
            let next_stop = if id.level < displaced_level { displaced_level } else { final_level };
            for &asker in askers {
                searches[asker].short_cut.take_if(|cut| !cut.holds(surface, *id, &tile));
                match (next_stop - id.level).min(STRIDE) {
                    0 => searches[asker].hit_triangles(&tile),
                    levels => searches[asker].open_blocks(*id, &tile, levels, margin),
                }
            }
        })?;
    }
    Ok(())
}

/// One ray's progress.
struct Search {
    origin: DVec3,
    /// Into a frame where the ray runs along +Z from the origin.
    ray_from_planet: DMat3,
    limit_m: f64,
    first_only: bool,
    /// Chunks still to look at, each with the least distance at which the ray could meet it.
    open: Vec<(f64, ChunkId)>,
    /// A vertical's, while no displacement is seen near it.
    short_cut: Option<ShortCut>,
    /// What the short cut has put aside, in case it finds nothing.
    put_aside: Vec<(f64, ChunkId)>,
    opened: usize,
    hits: Vec<Hit>,
}

impl Search {
    fn new(ray: Ray, limit_m: f64, first_only: bool) -> Result<Self> {
        let direction = ray.direction.try_normalize().filter(|_| ray.origin.is_finite());
        let direction = direction.ok_or_else(|| {
            let Ray { origin, direction } = ray;
            Error::Invalid(format!(
                "a ray needs a finite origin, and a direction that is finite and not zero, not {origin} and {direction}"
            ))
        })?;
        Ok(Self {
            origin: ray.origin,
            ray_from_planet: ray_frame(direction),
            limit_m,
            first_only,
            open: Face::ALL.map(|face| (0.0, ChunkId::root(face))).to_vec(),
            short_cut: None,
            put_aside: Vec::new(),
            opened: 0,
            hits: Vec::new(),
        })
    }

    fn next_chunks(&mut self) -> Result<impl Iterator<Item = ChunkId>> {
        if let Some(chunks) = self.short_cut.as_mut().and_then(ShortCut::next_round) {
            let chunks = chunks.into_iter().map(|id| (0.0, id)).collect();
            self.put_aside = std::mem::replace(&mut self.open, chunks);
        } else if self.open.is_empty() && self.hits.is_empty() {
            self.open = std::mem::take(&mut self.put_aside);
        }
        self.open.retain(|&(distance_m, _)| distance_m <= self.limit_m);
        self.open.sort_by(|a, b| b.0.total_cmp(&a.0));
        // Wider while much is open, so that a ray which skims the ground takes fewer rounds.
        let count = if self.first_only && self.opened > 0 && self.short_cut.is_none() {
            CHUNKS_PER_ROUND.max(self.open.len() / 8)
        } else {
            usize::MAX
        };
        let next = self.open.split_off(self.open.len().saturating_sub(count));
        self.opened += next.len();
        if self.opened > MAX_CHUNKS {
            return Err(Error::Invalid(format!(
                "the terrain is too rough to query: one ray would cross more than {MAX_CHUNKS} chunks; \
                 lower its height or its displacement"
            )));
        }
        Ok(next.into_iter().map(|(_, id)| id))
    }

    fn in_ray_frame(&self, position: DVec3) -> DVec3 {
        self.ray_from_planet * (position - self.origin)
    }

    /// Opens each descendant `levels` down that the ray may meet.
    fn open_blocks(&mut self, id: ChunkId, tile: &GridVertices, levels: u8, margin: Stray) {
        let met = self.blocks_met(id, tile, levels, margin);
        self.open.extend(met.into_iter().map(|([from_m, _], block)| (from_m, block)));
    }

    /// Each with the stretch of the ray that may be within the margin of it.
    fn blocks_met(
        &self,
        id: ChunkId,
        tile: &GridVertices,
        levels: u8,
        margin: Stray,
    ) -> Vec<([f64; 2], ChunkId)> {
        let mut met = Vec::new();
        let middle = CHUNK_CELLS as usize / 2;
        let up = self.ray_from_planet * tile.position((middle, middle)).normalize();
        // The way up turns across the chunk.
        let turn = ChunkId::cell_side(id.level) * f64::from(CHUNK_CELLS);
        let margin_m = margin.sideways_m + margin.rise_m * (up.abs() + turn);
        let (blocks, cells) = (1_usize << levels, CHUNK_CELLS as usize >> levels);
        for (x, y) in (0..blocks * blocks).map(|block| (block % blocks, block / blocks)) {
            let (mut low, mut high, mut edge_m) = (DVec3::INFINITY, DVec3::NEG_INFINITY, 0_f64);
            for (i, j) in (0..=cells).flat_map(|j| (0..=cells).map(move |i| (i, j))) {
                let at = |i, j| tile.position((x * cells + i, y * cells + j));
                let point = self.in_ray_frame(at(i, j));
                (low, high) = (low.min(point), high.max(point));
                let before = [at(i.saturating_sub(1), j), at(i, j.saturating_sub(1))];
                edge_m =
                    before.iter().fold(edge_m, |most, other| most.max(other.distance(at(i, j))));
            }
            // Between its vertices the surface strays by less than they are apart.
            let (low, high) = (low - edge_m - margin_m, high + edge_m + margin_m);
            if low.x <= 0.0 && low.y <= 0.0 && high.cmpge(DVec3::ZERO).all() {
                met.push(([low.z.max(0.0), high.z], id.descendant(levels, x as u32, y as u32)));
            }
        }
        met
    }

    fn hit_triangles(&mut self, tile: &GridVertices) {
        let cells = CHUNK_CELLS as usize;
        for corners in
            (0..cells * cells).flat_map(|cell| cell_triangles(cell % cells, cell / cells))
        {
            let positions = corners.map(|corner| tile.position(corner));
            let hit =
                hit_triangle(positions, positions.map(|position| self.in_ray_frame(position)));
            if let Some(hit) = hit.filter(|hit| hit.distance_m <= self.limit_m) {
                self.hits.push(hit);
                if self.first_only {
                    self.limit_m = hit.distance_m;
                }
            }
        }
    }

    fn finish(mut self) -> Vec<Hit> {
        self.hits.sort_by(|a, b| a.distance_m.total_cmp(&b.distance_m));
        self.hits.dedup_by(|later, earlier| later.distance_m - earlier.distance_m < SAME_HIT_M);
        self.hits
    }
}

/// `direction` is of unit length.
pub fn ray_meets_triangle(origin: DVec3, direction: DVec3, corners: [DVec3; 3]) -> Option<Hit> {
    hit_triangle(corners, corners.map(|corner| ray_frame(direction) * (corner - origin)))
}

fn ray_frame(direction: DVec3) -> DMat3 {
    let (across, up) = direction.any_orthonormal_pair();
    DMat3::from_cols(across, up, direction).transpose()
}

/// The test of Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection" (2013): both
/// triangles at an edge compute the same number for it, so no ray slips between them.
fn hit_triangle(positions: [DVec3; 3], [a, b, c]: [DVec3; 3]) -> Option<Hit> {
    let edge = |from: DVec3, to: DVec3| from.truncate().perp_dot(to.truncate());
    let weights = DVec3::new(edge(b, c), edge(c, a), edge(a, b));
    if (weights.min_element() < 0.0) == (weights.max_element() > 0.0) {
        return None;
    }
    let weights = weights / weights.element_sum();
    let distance_m = weights.dot(DVec3::new(a.z, b.z, c.z));
    let [start, to_b, to_c] =
        [positions[0], positions[1] - positions[0], positions[2] - positions[0]];
    let position = start + to_b * weights.y + to_c * weights.z;
    (distance_m >= 0.0).then(|| Hit { distance_m, position, normal: to_b.cross(to_c).normalize() })
}
