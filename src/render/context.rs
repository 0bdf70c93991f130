//! What every pass of a frame is recorded with.

use super::draws::DrawList;
use super::targets::Targets;
use crate::Result;
use crate::gpu::{Binding, Commands, Gpu, Kernel, Override};
use crate::terrain::VertexCache;

/// Pixels along a side of the workgroups that run over the picture.
const WORKGROUP_PX: u32 = 8;

pub struct FrameContext<'a> {
    pub gpu: &'a Gpu,
    pub commands: Commands<'a>,
    pub targets: &'a Targets,
    pub vertex_cache: &'a VertexCache,
    pub draws: &'a DrawList,
}

impl<'a> FrameContext<'a> {
    /// What any pass's shader may use, without the pass binding it.
    pub fn bindings(&self) -> Vec<Binding<'a>> {
        [&self.targets.bindings()[..], &self.vertex_cache.bindings(), &self.draws.bindings()]
            .concat()
    }

    /// Its time goes to the pass that is named. Its `own` bindings come before the frame's.
    pub fn dispatch(
        &mut self,
        pass: &'static str,
        kernel: &Kernel,
        overrides: &[Override],
        own: &[Binding],
        workgroups: [u32; 3],
    ) -> Result<()> {
        let shared = self.bindings();
        kernel.dispatch(self.commands.compute(pass), overrides, &[own, &shared], workgroups)
    }

    /// The same, with a thread for each pixel.
    pub fn for_each_pixel(
        &mut self,
        pass: &'static str,
        kernel: &Kernel,
        overrides: &[Override],
        own: &[Binding],
    ) -> Result<()> {
        let [across, down] = self.targets.size.map(|side| side.div_ceil(WORKGROUP_PX));
        self.dispatch(pass, kernel, overrides, own, [across, down, 1])
    }
}
