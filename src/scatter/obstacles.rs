//! Boulders as things that rays and the camera meet.

use super::boulders::boulder_at;
use super::lattice::{Stratum, TileId};
use super::prop::Prop;
use super::sites::sites_of;
use crate::Result;
use crate::terrain::{self, Hit, Ray, Surface, Terrain, ray_meets_triangle};
use glam::DVec3;
use rustc_hash::{FxHashMap, FxHashSet};

/// Pebbles are left out.
const STRATA: [Stratum; 2] = [Stratum::Trees, Stratum::Brush];
/// Tiles that are generated together.
const BATCH_TILES: usize = 256;

/// The boulders of the tiles that have been looked at.
#[derive(Default)]
pub struct Obstacles(FxHashMap<TileId, Vec<Prop>>);

/// No boulder reaches farther from its site.
pub fn boulder_reach_m(surface: &Surface) -> f64 {
    let models = &surface.files.models;
    let rocks = (0..models.count()).filter(|&index| models.kind(index).is_rock());
    let largest = super::boulders::GREATEST_SIZE * super::prop::planet_scale(surface);
    rocks.map(|index| f64::from(models.get(index).reach_m() * largest)).fold(0.0, f64::max)
}

fn tiles_near(surface: &Surface, point: DVec3, reach_m: f64) -> impl Iterator<Item = TileId> {
    STRATA.into_iter().flat_map(move |stratum| stratum.tiles_near(surface, point, reach_m))
}

impl Obstacles {
    /// Generates those of the tiles that it lacks, and lends the boulders of all. Blocks.
    fn within(&mut self, terrain: &Terrain, tiles: &FxHashSet<TileId>) -> Result<Vec<&Prop>> {
        let missing: Vec<_> =
            tiles.iter().copied().filter(|tile| !self.0.contains_key(tile)).collect();
        for batch in missing.chunks(BATCH_TILES) {
            for (&tile, mut sites) in batch.iter().zip(sites_of(terrain, batch)?) {
                let boulders = sites
                    .iter_mut()
                    .filter_map(|site| boulder_at(&terrain.surface, tile.stratum, site));
                self.0.insert(tile, boulders.collect());
            }
        }
        Ok(tiles.iter().flat_map(|tile| &self.0[tile]).collect())
    }

    /// The top of a boulder that holds the point, straight over it. Blocks.
    ///
    /// Boulders overlap each other and the ground, so their nearest face does not tell, and may be no way out.
    #[cfg(feature = "viewer")]
    pub fn way_out(&mut self, terrain: &Terrain, point: DVec3) -> Result<Option<DVec3>> {
        let (surface, up) = (&*terrain.surface, point.normalize());
        let tiles = tiles_near(surface, point, boulder_reach_m(surface)).collect();
        let exit = |prop: &Prop| {
            let crossing = |corners| Some(ray_meets_triangle(point, up, corners)?.distance_m);
            let crossings_m: Vec<_> = prop.triangles(surface).filter_map(crossing).collect();
            let is_inside = crossings_m.len() % 2 == 1;
            crossings_m.into_iter().reduce(f64::max).filter(|_| is_inside)
        };
        let boulders = self.within(terrain, &tiles)?.into_iter();
        let near = boulders.filter(|prop| prop.position.distance(point) < prop.reach_m(surface));
        Ok(near.filter_map(exit).reduce(f64::max).map(|rise_m| point + up * rise_m))
    }

    /// The nearest point of any boulder and the normal there, if that is within `limit_m`. Blocks.
    #[cfg(feature = "viewer")]
    pub fn nearest(
        &mut self,
        terrain: &Terrain,
        point: DVec3,
        limit_m: f64,
    ) -> Result<Option<[DVec3; 2]>> {
        /// Those of a few minutes' walk.
        const KEPT_TILES: usize = 2000;
        let surface = &*terrain.surface;
        if self.0.len() > KEPT_TILES {
            self.0.clear();
        }
        let tiles = tiles_near(surface, point, limit_m + boulder_reach_m(surface)).collect();
        let mut boulders = self.within(terrain, &tiles)?;
        let gap_m = |prop: &Prop| prop.position.distance(point) - prop.reach_m(surface);
        boulders.sort_by(|a, b| gap_m(a).total_cmp(&gap_m(b)));
        let (mut best, mut best_m) = (None, limit_m);
        for prop in boulders {
            if gap_m(prop) >= best_m {
                break;
            }
            for corners @ [a, b, c] in prop.triangles(surface) {
                let position = nearest_on_triangle(corners, point);
                if position.distance(point) < best_m {
                    (best, best_m) = (
                        Some([position, (b - a).cross(c - a).normalize_or_zero()]),
                        position.distance(point),
                    );
                }
            }
        }
        Ok(best)
    }
}

#[cfg(feature = "viewer")]
fn nearest_on_triangle([a, b, c]: [DVec3; 3], point: DVec3) -> DVec3 {
    let (normal, edges) = ((b - a).cross(c - a), [(a, b), (b, c), (c, a)]);
    if edges.iter().all(|&(from, to)| (to - from).cross(point - from).dot(normal) > 0.0) {
        return point - (point - a).project_onto(normal);
    }
    let on_edge = |(from, to): (DVec3, DVec3)| {
        from.lerp(
            to,
            ((point - from).dot(to - from) / from.distance_squared(to).max(1e-18)).clamp(0.0, 1.0),
        )
    };
    let nearer = |a: DVec3, b: DVec3| if a.distance(point) < b.distance(point) { a } else { b };
    edges.map(on_edge).into_iter().fold(a, nearer)
}

/// The first hit of each ray on the terrain or a boulder. Blocks.
pub fn cast_rays(terrain: &Terrain, rays: &[Ray]) -> Result<Vec<Option<Hit>>> {
    let (surface, mut hits) = (&*terrain.surface, terrain::cast_rays(terrain, rays)?);
    let boulders = surface.scene.settings.boulders;
    if !boulders.enabled || boulders.density == 0.0 {
        return Ok(hits);
    }
    let (reach_m, mut obstacles) = (boulder_reach_m(surface), Obstacles::default());
    let limits_m: Vec<_> =
        hits.iter().map(|hit| hit.map_or(f64::INFINITY, |hit| hit.distance_m)).collect();
    let stretches = terrain::stretches_near_ground(terrain, rays, &limits_m, reach_m)?;
    for ((ray, hit), stretches_m) in rays.iter().zip(&mut hits).zip(stretches) {
        let (origin, direction) = (ray.origin, ray.direction.normalize());
        // Every point of a stretch is within half the reach of one of these.
        let points = |[from_m, to_m]: [f64; 2]| {
            (0..=((to_m - from_m) / reach_m).ceil() as usize)
                .map(move |step| origin + direction * (from_m + step as f64 * reach_m))
        };
        let tiles = stretches_m
            .into_iter()
            .flat_map(points)
            .flat_map(|point| tiles_near(surface, point, 1.5 * reach_m));
        for prop in obstacles.within(terrain, &tiles.collect())? {
            if (prop.position - origin).reject_from_normalized(direction).length()
                > prop.reach_m(surface)
            {
                continue;
            }
            let met = prop
                .triangles(surface)
                .filter_map(|corners| ray_meets_triangle(origin, direction, corners));
            *hit = met.chain(*hit).min_by(|a, b| a.distance_m.total_cmp(&b.distance_m));
        }
    }
    Ok(hits)
}
