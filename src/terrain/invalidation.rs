//! What a change from one surface to another makes out of date.

use super::shared::SurfaceParams;
use super::surface::Surface;
use crate::edits::{Ball, Changes, Chunk};
use crate::lod::Measurement;
use crate::sphere::ChunkId;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum StaleChunks {
    #[default]
    None,
    /// Those that are [`Touched`].
    Edited,
    /// Those that the slope mask touches, and those of the levels that fail [`meshes_flats_alike`].
    Masked,
    All,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Invalidation {
    pub chunks: StaleChunks,
    /// The named views, which go by the base surface, the type of rock and `small_walls`. Edits do not count here.
    pub views: bool,
    /// The list of billboards, and their art. Where they stand goes by the chunks.
    pub billboards: bool,
}

impl Invalidation {
    pub const ALL: Self = Self { chunks: StaleChunks::All, views: true, billboards: true };

    pub fn between(old: &Surface, new: &Surface) -> Self {
        if std::ptr::eq(old, new) {
            return Self::default();
        }
        let (a, b) = (&old.scene.settings, &new.scene.settings);
        let same_rock = (a.rock.r#type, a.displacement.small_walls)
            == (b.rock.r#type, b.displacement.small_walls);
        let same_billboards = old.files.revision == new.files.revision
            && old.scene.billboards == new.scene.billboards
            && a.billboards.viewpoints == b.billboards.viewpoints;
        Self {
            chunks: stale_chunks(old, new),
            views: !(have_one_base(old, new) && same_rock),
            billboards: !same_billboards,
        }
    }
}

/// Whether their unedited, undisplaced ground is the same.
pub(super) fn have_one_base(old: &Surface, new: &Surface) -> bool {
    let (a, b) = (&old.scene.settings, &new.scene.settings);
    Arc::ptr_eq(&old.files.shader, &new.files.shader)
        && Arc::ptr_eq(&old.files.elevation, &new.files.elevation)
        && a.shapes_ground_as(b)
        && old.files.protection_changes == new.files.protection_changes
}

/// Of two surfaces that differ only in their edits, the chunks of the old one that may differ in the new.
pub struct Touched<'a> {
    changes: Changes,
    old: &'a Surface,
    new: &'a Surface,
    /// For each level, its guide's reach, and a ball that rules most of its chunks out at once.
    levels: Vec<(f64, Ball)>,
}

impl<'a> Touched<'a> {
    pub fn between(old: &'a Surface, new: &'a Surface) -> Self {
        let changes = Changes::between(&old.edits, &new.edits);
        let all = changes.bounds(new.radius_m).grown(old.edits.carry_m(old.reach_m));
        let guide_m = |level: u8| new.guide_reach_m(new.spacing_m(level));
        let levels =
            (0..u32::BITS as u8).map(|level| (guide_m(level), all.grown(guide_m(level)))).collect();
        Self { changes, old, new, levels }
    }

    pub fn has(&self, id: ChunkId, measured: &Measurement) -> bool {
        let (ball, (guide_m, all)) =
            (Ball::of_chunk(id, self.new.radius_m), self.levels[usize::from(id.level)]);
        let spacing_m = self.new.spacing_m(id.level);
        let is_cleared =
            self.new.is_up_close(spacing_m) && (measured.is_masked || !self.new.obeys_mask());
        let (chunk, sets) = (Chunk { ball, spacing_m, measured, is_cleared }, [self.old, self.new]);
        all.touches(&ball) && self.changes.touch(sets.map(|of| &*of.edits), &chunk, guide_m)
    }
}

fn stale_chunks(old: &Surface, new: &Surface) -> StaleChunks {
    // Another pipeline may round differently, and chunks of the two would then crack.
    let network = |of: &Surface| of.drainage.as_ref().map(Arc::as_ptr);
    let inferred = |of: &Surface| of.files.inferred.as_ref().map(Arc::as_ptr);
    let same_pipelines = old.landform_overrides == new.landform_overrides
        && old.vertex_overrides(true) == new.vertex_overrides(true);
    let displacement = |of: &Surface| (of.params, of.reach_m, of.longest_wavelength_m);
    let unmasked = |of: &Surface| SurfaceParams {
        layers: Default::default(),
        rocks: Default::default(),
        guard_steps: 0,
        held_from_sliding: 0.0,
        guide_reach_m: 0.0,
        sprite_map_size_m: 0.0,
        ..of.params
    };
    let same_edits =
        Arc::ptr_eq(&old.edits, &new.edits) || old.edits.is_empty() && new.edits.is_empty();
    if !(same_pipelines
        && network(old) == network(new)
        && old.files.are_those_of(&new.files)
        && inferred(old) == inferred(new)
        && old.overlays == new.overlays)
    {
        StaleChunks::All
    } else if displacement(old) == displacement(new) {
        if same_edits { StaleChunks::None } else { StaleChunks::Edited }
    } else if same_edits && new.obeys_mask() && unmasked(old) == unmasked(new) {
        StaleChunks::Masked
    } else {
        StaleChunks::All
    }
}

/// Of two surfaces that differ only under the mask, whether an unmasked chunk of this level has the
/// very same vertices in both.
pub fn meshes_flats_alike(old: &Surface, new: &Surface, level: u8) -> bool {
    let spacing_m = new.spacing_m(level);
    old.quantum_log2(spacing_m) == new.quantum_log2(spacing_m)
        && old.is_displaced_at(spacing_m) == new.is_displaced_at(spacing_m)
}
