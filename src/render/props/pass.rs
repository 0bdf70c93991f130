//! The passes that draw props into the G-buffer and the shadow maps.

use super::crowns::under_crowns;
use super::jobs::JobList;
use super::library::{Fragments, MeshKernels, ModelLibrary, PICTURE, SHADOW_MAP};
use super::listing::{Target, list};
use super::planting::Planter;
use super::reach::PropView;
use super::shared;
use super::store::{Patience, PropStore};
use super::tiles::TileRasteriser;
use crate::Result;
use crate::gpu::{Binding, Buffer, Gpu, Kernel, Override, Variant};
use crate::lod::Motion;
use crate::render::context::FrameContext;
use crate::render::material_textures::MaterialTextures;
use crate::render::shared::ShadowMap;
use crate::render::targets::Targets;
use crate::scatter::Stratum;
use crate::terrain::{Surface, Terrain};
use glam::Vec3;
use std::sync::Arc;

/// Listing takes the CPU longer than anything else in a forest, so a list is made to last this many frames where
/// that adds little: it then takes in no more than this around the picture.
const LISTED_FRAMES: f32 = 4.0;
const SPARE_LEEWAY: Motion = Motion { moved_m: 1.5, turned_rad: 0.015 };

/// What the picture's lists hold for.
#[derive(Clone, Copy)]
struct Listed {
    view: PropView,
    leeway: Motion,
    version: u64,
}

pub struct PropPass {
    mesh_kernels: MeshKernels,
    draw_impostors: Kernel,
    begin: Kernel,
    merge: Kernel,
    store: PropStore,
    library: Option<ModelLibrary>,
    /// The view of the frame that is being drawn.
    view: Option<PropView>,
    /// Whether it has all the props that it shows.
    pub has_all: bool,
    listed: Option<Listed>,
    fragments: Fragments,
    pub meshes: TileRasteriser,
    impostors: JobList,
    casting_meshes: JobList,
    casting_impostors: JobList,
}

impl PropPass {
    pub fn new(gpu: &Gpu, materials: Arc<MaterialTextures>) -> Result<Self> {
        let merging = shared::shader(gpu, "props/merge.wgsl")?;
        Ok(Self {
            draw_impostors: shared::shader(gpu, "props/impostors.wgsl")?.kernel("draw_impostors"),
            mesh_kernels: MeshKernels::new(gpu)?,
            begin: merging.kernel("begin_props"),
            merge: merging.kernel("merge_props"),
            store: PropStore::new(gpu, Planter::new(gpu, materials)?),
            library: None,
            view: None,
            has_all: true,
            listed: None,
            fragments: Fragments::new(gpu, 1),
            meshes: TileRasteriser::new(gpu)?,
            impostors: JobList::of_impostors(gpu),
            casting_meshes: JobList::of_faces(gpu),
            casting_impostors: JobList::of_impostors(gpu),
        })
    }

    pub fn variants(&self, surface: &Surface) -> Vec<Variant> {
        let into = |kernel: &Kernel, target| kernel.variant(&[target, team(&surface.gpu)]);
        let mut all = vec![self.store.planter.variant(surface)];
        all.extend(self.mesh_kernels.variants().into_iter().chain(self.meshes.variants()));
        all.push(into(&self.draw_impostors, PICTURE));
        all.extend([&self.begin, &self.merge].map(|kernel| kernel.variant(&[])));
        if surface.scene.settings.light.shadows {
            all.extend(
                [&self.mesh_kernels.draw, &self.draw_impostors].map(|of| into(of, SHADOW_MAP)),
            );
        }
        all
    }

    /// The terrain's version, changed whenever the props that cast shadows do.
    pub fn version_with(&self, terrain: u64) -> u64 {
        terrain.wrapping_add(self.view.map_or(0, |_| (self.store.version + 1) << 32))
    }

    /// Moves on to a view from `clearance_m` off the terrain. Returns whether it has them all.
    pub fn follow(
        &mut self,
        terrain: &Terrain,
        targets: &Targets,
        (view, clearance_m): (PropView, f64),
        patience: Patience,
    ) -> Result<bool> {
        let (gpu, is_whole) =
            (&terrain.surface.gpu, self.store.follow(terrain, (&view, clearance_m), patience)?);
        (self.view, self.has_all) = (None, is_whole);
        let shown = self.store.tiles.values().filter(|tile| tile.is_shown);
        let models = shown.fold(0, |bits, tile| bits | tile.models);
        if models == 0 {
            return Ok(is_whole);
        }
        let meshes = &terrain.surface.files.models;
        let outdated = self.library.take_if(|library| {
            library.side != view.impostor_side || !Arc::ptr_eq(&library.meshes, meshes)
        });
        self.listed.take_if(|_| outdated.is_some() || patience == Patience::Still);
        let library = self.library.get_or_insert_with(|| {
            ModelLibrary::new(
                gpu,
                self.mesh_kernels.clone(),
                Arc::clone(meshes),
                view.impostor_side,
            )
        });
        let unread =
            [("frame", targets.frame.binding()), ("instances", self.store.instances.binding())];
        library.add(gpu, models, &unread)?;
        self.view = Some(view);
        Ok(is_whole)
    }

    /// Moves on to a view with the tiles that it has, if that is a small step which it has listed them for.
    /// Returns whether it was.
    pub fn coast(&mut self, terrain: &Terrain, view: PropView) -> bool {
        let may = self.view.is_some_and(|last| last != view)
            && self.store.is_of(&terrain.surface)
            && self.is_listed_for(&view, Motion::default());
        self.view = if may { Some(view) } else { self.view };
        may
    }

    /// Whether the lists hold for any view within `leeway` of this one.
    fn is_listed_for(&self, view: &PropView, leeway: Motion) -> bool {
        self.listed.is_some_and(|listed| {
            let motion = view.motion_since(&listed.view);
            listed.version == self.store.version
                && motion.is_some_and(|motion| (motion + leeway).is_within(listed.leeway))
        })
    }

    /// Lists the picture's props, unless that has been done. Returns where they were listed from, seen from the eye.
    pub fn list_in_picture(&mut self, gpu: &Gpu) -> Vec3 {
        self.list_ahead(gpu, Motion::default());
        let both = self.listed.zip(self.view);
        both.map_or(Vec3::ZERO, |(listed, view)| (listed.view.eye - view.eye).as_vec3())
    }

    /// Lists them for any view within `leeway` of this frame's, whose commands must have been submitted.
    pub fn list_ahead(&mut self, gpu: &Gpu, leeway: Motion) {
        let (Some(library), Some(view)) = (&self.library, self.view) else { return };
        if self.is_listed_for(&view, leeway) {
            return;
        }
        let lasting = |own: f32, spare: f32| (own * LISTED_FRAMES).min(spare).max(own);
        let leeway = Motion {
            moved_m: lasting(leeway.moved_m, SPARE_LEEWAY.moved_m),
            turned_rad: lasting(leeway.turned_rad, SPARE_LEEWAY.turned_rad),
        };
        self.impostors.clear();
        let near =
            list((&self.store, library, &view), &Target::Picture(leeway), &mut self.impostors);
        self.impostors.upload(gpu);
        self.meshes.upload(gpu, near);
        self.listed = Some(Listed { view, leeway, version: self.store.version });
    }

    /// 1 if this frame's eye is under a closed canopy.
    pub fn under_crowns(&self, surface: &Surface) -> f32 {
        let cell_m = Stratum::Trees.cell_m(surface);
        let both = self.library.as_ref().zip(self.view);
        both.map_or(0.0, |(library, view)| {
            under_crowns(&self.store, &library.meshes, cell_m, view.eye)
        })
    }

    /// For a frame with none.
    pub fn rest(&mut self) {
        (self.view, self.has_all) = (None, true);
    }

    /// Draws them over the terrain in the G-buffer.
    pub fn record(&mut self, context: &mut FrameContext) -> Result<()> {
        let is_showing = self.view.is_some() && !self.impostors.is_empty();
        let Some(library) = self.library.as_ref().filter(|_| is_showing) else { return Ok(()) };
        let pixels = context.targets.size.iter().map(|&side| side as usize).product();
        self.fragments.0.iter_mut().for_each(|words| context.gpu.make_room::<u32>(words, pixels));
        let own = bindings(self.fragments.0.each_ref(), &self.store, library);
        context.for_each_pixel("props", &self.begin, &[], &own)?;
        self.meshes.record(context, &own)?;
        draw(context, ("props", PICTURE), (&self.draw_impostors, &self.impostors), &own)?;
        context.for_each_pixel("props", &self.merge, &[], &own)?;
        context.commands.flush()
    }

    /// Draws them into those of the frame's maps that are `due`.
    pub fn record_shadows(
        &mut self,
        context: &mut FrameContext,
        (maps, due): (&[ShadowMap], &[usize]),
        texels: &Buffer,
    ) -> Result<()> {
        let (Some(library), Some(view)) = (&self.library, &self.view) else { return Ok(()) };
        let (meshes, impostors) = (&mut self.casting_meshes, &mut self.casting_impostors);
        meshes.clear();
        impostors.clear();
        for &index in due {
            let target = Target::Shadows(index as u32, &maps[index]);
            for prop in list((&self.store, library, view), &target, impostors) {
                let model = library.meshes.get(prop.model);
                meshes.push_parts(prop.job, model, index as u32, prop.pixels_per_m);
            }
        }
        meshes.upload(context.gpu);
        impostors.upload(context.gpu);
        let [_, second, third] = &self.fragments.0;
        let own = bindings([texels, second, third], &self.store, library);
        draw(context, ("prop_shadows", SHADOW_MAP), (&self.mesh_kernels.draw, meshes), &own)?;
        draw(context, ("prop_shadows", SHADOW_MAP), (&self.draw_impostors, impostors), &own)
    }
}

fn bindings<'a>(
    words: [&'a Buffer; 3],
    store: &'a PropStore,
    library: &'a ModelLibrary,
) -> Vec<Binding<'a>> {
    let instances = [("instances", store.instances.binding())];
    [&Fragments::bindings(words)[..], &instances, &library.bindings()].concat()
}

fn draw(
    context: &mut FrameContext,
    (pass, target): (&'static str, Override),
    (kernel, list): (&Kernel, &JobList),
    own: &[Binding],
) -> Result<()> {
    let Some((jobs, workgroups)) = list.dispatch() else { return Ok(()) };
    let overrides = [target, team(context.gpu)];
    context.dispatch(pass, kernel, &overrides, &[&[jobs], own].concat(), workgroups)
}

fn team(gpu: &Gpu) -> Override {
    ("TEAM_THREADS", if gpu.is_software() { 8 } else { 32 })
}
