//! A scene, with its files read and its settings turned into what the surface shader needs.

mod displacement;
mod drainage;
mod landforms;

use super::scale::{cliff_scale, ground_cell_log2, guide_cell_log2, relief_scale};
use super::scene_files::SceneFiles;
use super::shared::{FIRST_ELEVATION, Overlay, PROTECTION, SCALE_RATIO_LOG2, SurfaceParams};
use crate::drainage::Drainage;
use crate::edits::{Ball, EditSet, Sources, Stray};
use crate::elevation::Georeference;
use crate::gpu::Override;
use crate::scene::{ROCK_TYPES, Toggle};
use crate::sphere::{ChunkId, FixedVec};
use crate::{Gpu, Scene};
use displacement::DisplacementSetup;
use glam::DVec3;
use std::sync::Arc;

/// A lattice's spline reads nodes two cells away along each axis. At a corner of the cube that is this far on the ground.
pub(super) const SPLINE_CELLS: f64 = 5.0;

/// It never changes: an edit makes another, and `Invalidation::between` says what that outdates.
pub struct Surface {
    pub gpu: Gpu,
    pub scene: Scene,
    pub files: SceneFiles,
    pub drainage: Option<Arc<Drainage>>,
    /// Both are empty until `Terrain` has laid the edits on it.
    pub edits: Arc<EditSet>,
    pub edit_sources: Sources,
    pub params: SurfaceParams,
    pub overlays: Vec<Overlay>,
    pub radius_m: f64,
    pub has_sea: bool,
    /// Whether a file has detail that the ground's lattice would blur.
    pub has_rough_files: bool,
    /// How far landforms and the air shrink on a small planet.
    pub relief_scale: f64,
    /// How far cliffs and displacement do.
    pub cliff_scale: f64,
    /// No point is displaced farther than this.
    pub reach_m: f64,
    /// The longest wavelength of displacement: a coarser mesh has none.
    pub longest_wavelength_m: f64,
    pub ground_cell_log2: i32,
    pub guide_cell_log2: i32,
    pub landform_overrides: Vec<Override>,
    base_overrides: Vec<Override>,
    technique_overrides: Vec<Override>,
}

impl Surface {
    pub fn new(gpu: &Gpu, scene: &Scene, files: SceneFiles) -> Self {
        let (settings, radius_m, dems) =
            (&scene.settings, scene.radius_m(), &files.elevation.overlays);
        let has_sea = match settings.sea.enabled {
            Toggle::Auto => !files.elevation.is_alien,
            given => given == Toggle::On,
        };
        let mut params = SurfaceParams {
            has_sea: has_sea.into(),
            elevation_files: dems.len() as u32,
            ..landforms::base_params(settings)
        };

        let protection = files.maps.protection.as_ref().map(|(overlay, _)| *overlay);
        let mut overlays = vec![Overlay::default(); PROTECTION as usize];
        overlays.push(protection.unwrap_or_default());
        // A sea that was asked for is everywhere.
        let may_be_dry = u32::from(settings.sea.enabled == Toggle::Auto);
        overlays
            .extend(dems.iter().map(|&file| Overlay { is_dry: file.is_dry & may_be_dry, ..file }));

        let DisplacementSetup { reach_m, longest_wavelength_m, overrides, .. } =
            DisplacementSetup::new(settings, &files, &mut params, &mut overlays);
        let drainage = drainage::network(settings, &files.elevation.surveys);
        if let Some(Drainage { recipe, .. }) = drainage.as_deref() {
            params.finest_drainage_level = recipe.finest().0.into();
            for (overlay, survey) in
                overlays[FIRST_ELEVATION as usize..].iter_mut().zip(&*recipe.surveys.0)
            {
                overlay.drainage_level = survey.level(recipe).map_or(0, |level| level.0.into());
            }
        }
        let cell_m = 2_f32.powi(ground_cell_log2(radius_m));
        let has_rough_files =
            dems.iter().any(|file| file.is_fine == 1 && file.pixel_m.max_element() < cell_m);
        let fine = ("FINE_FILES", dems.iter().any(|file| file.is_fine == 1).into());
        let rough = ("ROUGH_FILES", has_rough_files.into());
        let protected = ("PROTECTED", protection.is_some().into());
        Self {
            gpu: gpu.clone(),
            scene: scene.clone(),
            edits: Arc::default(),
            edit_sources: Sources::default(),
            params,
            overlays,
            radius_m,
            has_sea,
            has_rough_files,
            relief_scale: relief_scale(radius_m),
            cliff_scale: cliff_scale(radius_m),
            reach_m,
            longest_wavelength_m,
            ground_cell_log2: ground_cell_log2(radius_m),
            guide_cell_log2: guide_cell_log2(radius_m),
            landform_overrides: vec![
                ("DRAINED", drainage.is_some().into()),
                ("HAS_DEMS", (!dems.is_empty()).into()),
                ("HAS_LANDFORMS", (!dems.is_empty() || landforms::has_any(settings)).into()),
                ("CRATERED", (settings.terrain.craters.density > 0.0).into()),
                ("USER_HEIGHT", files.shader.user_hooks[0].into()),
                fine,
                rough,
                protected,
            ],
            base_overrides: vec![("HAS_RIVERS", drainage.is_some().into()), fine, rough, protected],
            technique_overrides: overrides,
            drainage,
            files,
        }
    }

    /// Where the last regional elevation file lies, unless one of the whole planet covers it.
    pub fn region(&self) -> Option<Georeference> {
        self.files.elevation.places.last().filter(|last| !last.covers_planet()).cloned()
    }

    /// Whether ground that the slope mask leaves out stays where it is.
    pub fn obeys_mask(&self) -> bool {
        [("PLACED_MAPS", 1), ("USER_DISPLACEMENT", 1), ("MODEL_CHANNELS", 3)]
            .iter()
            .all(|one| !self.technique_overrides.contains(one))
    }

    /// Of the discs that the sea stays out of, the one nearest a point: its centre and its radius.
    pub fn dry_land_near(&self, point: DVec3) -> Option<(DVec3, f64)> {
        // By the skirt's end the land around is well over the sea.
        let disc = |file: &Overlay| {
            (FixedVec::from(file.centre).to_f64(), f64::from(file.reach_m + file.skirt_m))
        };
        let discs = self.overlays.iter().filter(|file| file.is_dry == 1).map(disc);
        let gap_m = |&(centre, radius_m): &(DVec3, f64)| centre.distance(point) - radius_m;
        discs.min_by(|a, b| gap_m(a).total_cmp(&gap_m(b)))
    }

    pub fn has_sea_under(&self, point: DVec3) -> bool {
        let foot = point.normalize_or_zero() * self.radius_m;
        self.has_sea
            && self
                .dry_land_near(foot)
                .is_none_or(|(centre, radius_m)| centre.distance(foot) > radius_m)
    }

    /// For `terrain/generate.wgsl`. The base surface has one pipeline whatever the technique, so that
    /// what is found on it does not vary with the technique, but for the rounding of its vertices.
    pub fn vertex_overrides(&self, displaced: bool) -> Vec<Override> {
        let own = if displaced { &self.technique_overrides[..] } else { &[("DISPLACED", 0)] };
        [&self.base_overrides, own].concat()
    }

    /// The same for the vertices that an edit touches, which may be of any rock.
    pub fn edited_overrides(&self, displaced: bool) -> Vec<Override> {
        let any_rock = |(name, value): Override| match name {
            "ROCKS" if value != 0 => (name, (1 << ROCK_TYPES) - 1),
            _ => (name, value),
        };
        self.vertex_overrides(displaced).into_iter().map(any_rock).chain([("EDITED", 1)]).collect()
    }

    /// For the passes over vertices in `terrain/apply_edits.wgsl`.
    pub fn edited_base_overrides(&self) -> Vec<Override> {
        self.base_overrides.iter().copied().filter(|&(name, _)| name != "HAS_RIVERS").collect()
    }

    /// How far from a vertex its rock reads the edited ground, in a grid with this spacing.
    pub fn guide_reach_m(&self, spacing_m: f64) -> f64 {
        f64::from(self.params.guide_reach_m)
            + SPLINE_CELLS * 2_f64.powi(self.guide_cell_log2_at(spacing_m))
    }

    /// Past an edit's reach by this much, nothing has moved and no rock has come from it.
    pub fn edit_margin_m(&self) -> f64 {
        self.guide_reach_m(0.0) + self.edits.carry_m(self.reach_m)
    }

    /// Whether any vertex has markings, as in `common/markings.wgsl`.
    pub fn is_marked(&self) -> bool {
        !self.edits.is_empty() || self.files.maps.protection.is_some()
    }

    /// How far the surface in full detail may be from a chunk's mesh, besides what lies between its vertices.
    pub fn stray_from(&self, id: ChunkId) -> Stray {
        let (ball, spacing_m) = (Ball::of_chunk(id, self.radius_m), self.spacing_m(id.level));
        let uncleared_m = if self.is_up_close(spacing_m) { 0.0 } else { self.reach_m };
        self.edits.stray(ball, spacing_m, [self.missing_m(spacing_m), uncleared_m, self.reach_m])
    }

    /// The distance between vertices at the middle of a cube face, where it is greatest.
    pub fn spacing_m(&self, level: u8) -> f64 {
        self.radius_m * ChunkId::cell_side(level)
    }

    /// Every grid this fine, or finer, has the very same normals and mask.
    pub fn guided_spacing_m(&self) -> f64 {
        2_f64.powi(self.guide_cell_log2) / 0.75
    }

    /// A grid too coarse to see the guide's cells takes larger ones, as it drops octaves.
    pub fn guide_cell_log2_at(&self, spacing_m: f64) -> i32 {
        self.guide_cell_log2 + (spacing_m / self.guided_spacing_m()).log2().ceil().max(0.0) as i32
    }

    /// Whether a grid with this spacing reads the ground's lattice, and so has the small walls.
    pub fn is_up_close(&self, spacing_m: f64) -> bool {
        spacing_m <= 2_f64.powi(self.ground_cell_log2)
    }

    /// How far displacement may go that a grid with this spacing lacks, even in full detail.
    fn missing_m(&self, spacing_m: f64) -> f64 {
        if spacing_m > self.guided_spacing_m() {
            self.reach_m
        } else if self.params.wall_scales > 1 && !self.is_up_close(spacing_m) {
            self.reach_m / f64::from(1 << SCALE_RATIO_LOG2)
        } else {
            0.0
        }
    }

    /// Whether a grid with this spacing holds any displacement.
    pub fn is_displaced_at(&self, spacing_m: f64) -> bool {
        // Cells shrink to 0.44 of the spacing at a cube's corner, and an octave needs 1.5 of them.
        self.is_up_close(spacing_m) || spacing_m * 0.66 < self.longest_wavelength_m
    }

    /// Flat ground is meshed no finer than this.
    pub fn finest_spacing_m(&self) -> f64 {
        0.02 * self.cliff_scale.max(0.1)
    }

    /// Vertices are rounded to 2^this metres: fine enough for a grazing ray, and coarse enough
    /// that 32 bits span a grid and its displacement.
    pub fn quantum_log2(&self, spacing_m: f64) -> i32 {
        let for_reach = (self.reach_m.max(0.25).log2().ceil() as i32) - 28;
        (spacing_m.log2().floor() as i32 - 16).max(for_reach)
    }
}
