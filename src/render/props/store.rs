//! The tiles of props around the eye. They are planted on another thread, and kept in pages of one buffer.

use super::planted_tile::{PAGE_PROPS, Tile};
use super::planting::Planter;
use super::reach::PropView;
use super::shared::PropInstance;
use crate::Result;
use crate::edits::{Ball, Changes};
use crate::gpu::{Buffer, Gpu};
use crate::scatter::{Stratum, TileId};
use crate::sync::{JobQueue, Pending};
use crate::terrain::{Invalidation, StaleChunks, Surface, Terrain};
use glam::{DVec3, Vec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// The buffer grows by 2 MiB at a time. A forest fills about 45.
const GROWTH_PAGES: usize = 256;
/// Tiles that are planted together. More would keep the nearest waiting, and fewer would leave a GPU's host with idle cores.
const BATCH_TILES: usize = 96;
const BATCH_TILES_ON_GPU: usize = 192;
/// Tiles are listed this many of their own widths past their reach, and listed anew when the eye has gone half that.
const LEAD_TILES: f64 = 1.0;
/// Planting takes four trips to the GPU however few its tiles are, and each delays a frame. So in flight, tiles that
/// are past this share of their reach, where props fade in, wait until this long after the last were started.
const DISTANT_SHARE: f32 = 0.8;
const GATHERING: Duration = Duration::from_millis(50);
/// Props this many cells outside the picture can still throw their shadows into it.
const SHADOW_CELLS: f64 = 20.0;

/// How long a frame waits for tiles that it lacks.
#[derive(Clone, Copy, PartialEq)]
pub enum Patience {
    /// It starts on none, since the ground that they stand on is still on its way.
    Later,
    None,
    /// For one batch, if the camera is at rest and the adapter is a software one, whose frames would starve the planting.
    AtRest,
    /// For all, and it shows no others.
    Still,
}

/// A stratum's tiles around a point, nearest first, each with the way up at its middle.
#[derive(Default)]
struct Neighbourhood {
    around: Option<(DVec3, f32)>,
    tiles: Vec<(TileId, DVec3)>,
}

/// The tiles around a view that are yet to be planted.
#[derive(Default)]
struct Lacking {
    /// Those that it may see, and the rest.
    seen: Vec<TileId>,
    spare: Vec<TileId>,
    /// Whether it may see one that is not distant.
    is_urgent: bool,
}

pub struct PropStore {
    pub planter: Arc<Planter>,
    surface: Option<Arc<Surface>>,
    near: [Neighbourhood; 3],
    pub tiles: FxHashMap<TileId, Tile>,
    pending: Option<Pending<Vec<(TileId, Tile)>>>,
    last_started: Instant,
    queue: JobQueue,
    pub instances: Buffer,
    free_pages: Vec<u32>,
    last_view: Option<PropView>,
    /// Whether that view was missing a tile.
    is_lacking: bool,
    /// Goes up whenever the shown tiles change.
    pub version: u64,
}

impl PropStore {
    pub fn new(gpu: &Gpu, planter: Planter) -> Self {
        Self {
            planter: Arc::new(planter),
            surface: None,
            near: Default::default(),
            tiles: FxHashMap::default(),
            pending: None,
            last_started: Instant::now(),
            queue: JobQueue::default(),
            instances: gpu.buffer::<PropInstance>("props", 1, wgpu::BufferUsages::STORAGE),
            free_pages: Vec::new(),
            last_view: None,
            is_lacking: false,
            version: 0,
        }
    }

    /// Moves on to a view from `clearance_m` off the terrain. Returns whether it has all the tiles that it shows.
    pub fn follow(
        &mut self,
        terrain: &Terrain,
        (view, clearance_m): (&PropView, f64),
        patience: Patience,
    ) -> Result<bool> {
        let surface = &terrain.surface;
        let old = self.surface.replace(Arc::clone(surface));
        let is_edited = old.is_some_and(|old| self.outdate(&old, surface));
        // The next dab may come in the next frame.
        let patience =
            if is_edited && patience != Patience::Still { Patience::Later } else { patience };
        self.list_near(surface, view, clearance_m);
        let is_resting = self.last_view.replace(*view) == Some(*view);
        let waits = patience == Patience::Still
            || patience == Patience::AtRest
                && surface.gpu.is_software()
                && is_resting
                && self.is_lacking;
        loop {
            if let Some(done) = self.pending.take_if(|pending| waits || pending.is_ready()) {
                for (id, tile) in done.wait()? {
                    self.insert(&surface.gpu, id, tile)?;
                }
            }
            let Lacking { seen, spare, is_urgent } =
                self.show(surface, (view, clearance_m), patience == Patience::Still);
            self.is_lacking = !seen.is_empty();
            // A GPU also plants what is behind the camera, which may turn.
            let has_time = patience != Patience::Still && !surface.gpu.is_software();
            let gathers =
                has_time && !is_resting && !is_urgent && self.last_started.elapsed() < GATHERING;
            let mut next = if seen.is_empty() && has_time { spare } else { seen };
            next.truncate(if surface.gpu.is_software() { BATCH_TILES } else { BATCH_TILES_ON_GPU });
            if self.pending.is_none() && patience != Patience::Later && !gathers && !next.is_empty()
            {
                self.start(terrain, next);
            }
            if !self.is_lacking || patience != Patience::Still {
                return Ok(!self.is_lacking);
            }
        }
    }

    /// Tiles near an edit stay until they are planted anew, or the forest would blink at each dab. Returns whether there is one.
    fn outdate(&mut self, old: &Surface, new: &Surface) -> bool {
        match Invalidation::between(old, new).chunks {
            StaleChunks::None if grows_alike(old, new) => false,
            StaleChunks::Edited if grows_alike(old, new) => {
                let changes = Changes::between(&old.edits, &new.edits);
                self.pending = None;
                for (id, tile) in &mut self.tiles {
                    let ball = Ball {
                        centre: id.up(new) * new.radius_m,
                        radius_m: id.stratum.tile_m(new),
                    };
                    tile.is_outdated |= changes.are_near(&ball, 0.0, new.edit_margin_m());
                }
                true
            }
            _ => {
                (self.pending, self.near) = Default::default();
                self.keep_only(|_| false);
                false
            }
        }
    }

    /// Whether its tiles are of this very surface.
    pub fn is_of(&self, surface: &Arc<Surface>) -> bool {
        self.surface.as_ref().is_some_and(|own| Arc::ptr_eq(own, surface))
    }

    fn list_near(&mut self, surface: &Surface, view: &PropView, clearance_m: f64) {
        for &stratum in Stratum::ALL {
            let (near, lead_m) =
                (&mut self.near[stratum as usize], LEAD_TILES * stratum.tile_m(surface));
            let reach_m = view.reach_m[stratum as usize];
            let wanted = (reach_m > 0.0 && clearance_m < f64::from(reach_m) + lead_m)
                .then_some((view.eye, reach_m));
            let is_current = match (near.around, wanted) {
                (Some(old), Some(new)) => old.1 == new.1 && old.0.distance(new.0) < lead_m / 2.0,
                (old, new) => old == new,
            };
            if is_current {
                continue;
            }
            let within =
                |(eye, reach_m)| stratum.tiles_near(surface, eye, f64::from(reach_m) + lead_m);
            let ids = wanted.map(within).unwrap_or_default();
            let mut tiles: Vec<_> = ids.iter().map(|&id| (id, id.up(surface))).collect();
            let up = view.eye.normalize();
            tiles.sort_by(|a, b| b.1.dot(up).total_cmp(&a.1.dot(up)));
            *near = Neighbourhood { around: wanted, tiles };
            let ids = rustc_hash::FxHashSet::from_iter(ids);
            self.keep_only(|id| id.stratum != stratum || ids.contains(id));
        }
    }

    /// Shows the tiles that the view may see.
    fn show(
        &mut self,
        surface: &Surface,
        (view, clearance_m): (&PropView, f64),
        hides_others: bool,
    ) -> Lacking {
        let (mut lacking, eye_m) = (Lacking::default(), view.eye.length());
        for (near, &stratum) in self.near.iter().zip(Stratum::ALL) {
            let (reach_m, tile_m) = (view.reach_m[stratum as usize], stratum.tile_m(surface));
            let margin_m = (0.75 * tile_m + SHADOW_CELLS * stratum.cell_m(surface)) as f32;
            for &(id, up) in &near.tiles {
                // Its altitude is not known before it is planted, but it is within reach of the eye's.
                let (level_m, rise_m) = ((up * eye_m - view.eye).as_vec3(), up.as_vec3() * reach_m);
                let is_inside =
                    |plane: &Vec3| plane.dot(level_m) + plane.dot(rise_m).abs() > -margin_m;
                let nearest_m = level_m.length() - 0.75 * tile_m as f32;
                let is_wanted = nearest_m < reach_m && view.whole.iter().all(is_inside);
                let tile = self.tiles.get_mut(&id);
                if tile.as_ref().is_none_or(|tile| tile.is_outdated) {
                    let is_near = nearest_m.max(clearance_m as f32) < DISTANT_SHARE * reach_m;
                    lacking.is_urgent |= is_wanted && is_near;
                    if is_wanted { &mut lacking.seen } else { &mut lacking.spare }.push(id);
                }
                match tile {
                    Some(tile) if tile.is_shown != is_wanted && (is_wanted || hides_others) => {
                        tile.is_shown = is_wanted;
                        self.version += u64::from(!tile.instances.is_empty());
                    }
                    _ => {}
                }
            }
        }
        lacking
    }

    fn start(&mut self, terrain: &Terrain, ids: Vec<TileId>) {
        let (planter, terrain) = (Arc::clone(&self.planter), terrain.clone());
        self.last_started = Instant::now();
        self.pending = Some(self.queue.push(move || {
            let planted = planter.plant(&terrain, &ids)?;
            Ok(ids
                .into_par_iter()
                .zip(planted)
                .map(|(id, props)| (id, Tile::of(&terrain.surface.files.models, id.stratum, props)))
                .collect())
        }));
    }

    fn keep_only(&mut self, is_kept: impl Fn(&TileId) -> bool) {
        for (_, tile) in self.tiles.extract_if(|id, _| !is_kept(id)) {
            self.version += u64::from(tile.is_shown && !tile.instances.is_empty());
            self.free_pages.extend(tile.pages);
        }
    }

    fn insert(&mut self, gpu: &Gpu, id: TileId, mut tile: Tile) -> Result<()> {
        let count = tile.instances.len().div_ceil(PAGE_PROPS);
        if self.free_pages.len() < count {
            let held = self.instances.raw.size() as usize / size_of::<[PropInstance; PAGE_PROPS]>();
            let pages = held + GROWTH_PAGES;
            gpu.grow::<PropInstance>(&mut self.instances, pages * PAGE_PROPS)?;
            self.free_pages.extend(held as u32..pages as u32);
        }
        tile.pages = self.free_pages.split_off(self.free_pages.len() - count);
        tile.upload(gpu, &self.instances);
        if let Some(old) = self.tiles.insert(id, tile) {
            self.version += u64::from(old.is_shown);
            self.free_pages.extend(old.pages);
        }
        Ok(())
    }
}

/// On the same ground.
fn grows_alike(old: &Surface, new: &Surface) -> bool {
    let (a, b) = (&old.scene.settings, &new.scene.settings);
    std::ptr::eq(old, new)
        || Arc::ptr_eq(&old.files.models, &new.files.models)
            && (a.boulders, &a.materials) == (b.boulders, &b.materials)
            && crate::scene::Plants { wind: b.plants.wind, ..a.plants } == b.plants
}
