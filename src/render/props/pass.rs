//! The passes that draw props into the G-buffer and the shadow maps.

use super::library::{Fragments, ModelLibrary, PICTURE, SHADOW_MAP};
use super::listing::{Jobs, Target};
use super::planting::Planter;
use super::reach::PropView;
use super::shared;
use super::store::{Patience, PropStore};
use crate::Result;
use crate::gpu::{Binding, Buffer, Gpu, Kernel, Override};
use crate::render::context::FrameContext;
use crate::render::material_textures::MaterialTextures;
use crate::render::shared::ShadowMap;
use crate::render::targets::Targets;
use crate::terrain::Terrain;
use std::sync::Arc;

pub struct PropPass {
    draw_impostors: Kernel,
    begin: Kernel,
    merge: Kernel,
    store: PropStore,
    library: Option<ModelLibrary>,
    /// The view of the frame that is being drawn.
    view: Option<PropView>,
    fragments: Fragments,
    in_picture: Jobs,
    in_shadow_maps: Jobs,
}

impl PropPass {
    pub fn new(gpu: &Gpu, materials: Arc<MaterialTextures>) -> Result<Self> {
        let merging = shared::shader(gpu, "props/merge.wgsl")?;
        Ok(Self {
            draw_impostors: shared::shader(gpu, "props/impostors.wgsl")?
                .kernel("draw_impostors")?,
            begin: merging.kernel("begin_props")?,
            merge: merging.kernel("merge_props")?,
            store: PropStore::new(gpu, Planter::new(gpu, materials)?),
            library: None,
            view: None,
            fragments: Fragments::new(gpu, 1),
            in_picture: Jobs::new(gpu),
            in_shadow_maps: Jobs::new(gpu),
        })
    }

    /// The terrain's version, changed whenever the props that cast shadows do.
    pub fn version_with(&self, terrain: u64) -> u64 {
        terrain.wrapping_add(self.view.map_or(0, |_| (self.store.version + 1) << 32))
    }

    /// Whether the picture has any.
    pub fn is_showing(&self) -> bool {
        !self.in_picture.impostors.is_empty()
    }

    /// Lists the props for a view from `clearance_m` off the terrain. Returns whether it has them all.
    pub fn follow(
        &mut self,
        terrain: &Terrain,
        targets: &Targets,
        (view, clearance_m): (PropView, f64),
        patience: Patience,
    ) -> Result<bool> {
        let (gpu, is_whole) =
            (&terrain.surface.gpu, self.store.follow(terrain, (&view, clearance_m), patience)?);
        self.rest();
        let shown = self.store.tiles.values().filter(|tile| tile.is_shown);
        let models = shown.fold(0, |bits, tile| bits | tile.models);
        if models == 0 {
            return Ok(is_whole);
        }
        let meshes = &terrain.surface.files.models;
        self.library.take_if(|library| {
            library.side != view.impostor_side || !Arc::ptr_eq(&library.meshes, meshes)
        });
        let library = match &mut self.library {
            Some(library) => library,
            none => none.insert(ModelLibrary::new(gpu, Arc::clone(meshes), view.impostor_side)?),
        };
        let unread =
            [("frame", targets.frame.binding()), ("instances", self.store.instances.binding())];
        library.add(gpu, models, &unread)?;
        self.in_picture.add(&self.store, library, &view, &Target::Picture);
        self.view = Some(view);
        Ok(is_whole)
    }

    /// For a frame with none.
    pub fn rest(&mut self) {
        self.view = None;
        self.in_picture.clear();
    }

    /// Draws them over the terrain in the G-buffer.
    pub fn record(&mut self, context: &mut FrameContext) -> Result<()> {
        let Some(library) = self.library.as_ref().filter(|_| self.is_showing()) else {
            return Ok(());
        };
        let pixels = context.targets.size.iter().map(|&side| side as usize).product();
        self.fragments.0.iter_mut().for_each(|words| context.gpu.make_room::<u32>(words, pixels));
        let instances = [("instances", self.store.instances.binding())];
        let own = [&Fragments::bindings(self.fragments.0.each_ref())[..], &instances].concat();
        context.for_each_pixel("props", &self.begin, &[], &own)?;
        draw(
            context,
            ("props", PICTURE),
            (library, &self.draw_impostors),
            &mut self.in_picture,
            &own,
        )?;
        context.for_each_pixel("props", &self.merge, &[], &own)
    }

    /// Draws them into those of the frame's maps that are `due`.
    pub fn record_shadows(
        &mut self,
        context: &mut FrameContext,
        (maps, due): (&[ShadowMap], &[usize]),
        texels: &Buffer,
    ) -> Result<()> {
        let (Some(library), Some(view)) = (&self.library, &self.view) else { return Ok(()) };
        self.in_shadow_maps.clear();
        for &index in due {
            self.in_shadow_maps.add(
                &self.store,
                library,
                view,
                &Target::Shadows(index as u32, &maps[index]),
            );
        }
        let [_, second, third] = &self.fragments.0;
        let instances = [("instances", self.store.instances.binding())];
        let own = [&Fragments::bindings([texels, second, third])[..], &instances].concat();
        draw(
            context,
            ("prop_shadows", SHADOW_MAP),
            (library, &self.draw_impostors),
            &mut self.in_shadow_maps,
            &own,
        )
    }
}

fn draw(
    context: &mut FrameContext,
    (pass, target): (&'static str, Override),
    (library, draw_impostors): (&ModelLibrary, &Kernel),
    jobs: &mut Jobs,
    own: &[Binding],
) -> Result<()> {
    for (kernel, list) in
        [(&library.draw_meshes, &mut jobs.meshes), (draw_impostors, &mut jobs.impostors)]
    {
        if let Some((jobs, workgroups)) = list.upload(context.gpu) {
            let own = [&[jobs], own, &library.bindings()].concat();
            context.dispatch(pass, kernel, &[target], &own, workgroups)?;
        }
    }
    Ok(())
}
