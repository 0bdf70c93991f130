//! Recording passes. Unless they are being timed, dispatches share one, since each costs the CPU
//! more than all that is in it.

use super::{Gpu, Timer};
use crate::Result;
use wgpu::{CommandEncoder, ComputePass, RenderPass, RenderPassDescriptor};

pub struct Commands<'a> {
    gpu: &'a Gpu,
    timer: &'a mut Timer,
    open: Option<ComputePass<'static>>,
    encoder: CommandEncoder,
}

impl<'a> Commands<'a> {
    pub fn new(gpu: &'a Gpu, timer: &'a mut Timer) -> Self {
        Self { gpu, timer, open: None, encoder: gpu.encoder() }
    }

    pub fn compute(&mut self, name: &'static str) -> &mut ComputePass<'static> {
        self.open.take_if(|_| self.timer.is_on());
        self.open.get_or_insert_with(|| {
            self.timer.compute_pass(&mut self.encoder, name).forget_lifetime()
        })
    }

    pub fn render(
        &mut self,
        name: &'static str,
        descriptor: RenderPassDescriptor,
    ) -> RenderPass<'_> {
        self.open = None;
        self.timer.render_pass(&mut self.encoder, name, descriptor)
    }

    /// For copies and clears.
    pub fn encoder(&mut self) -> &mut CommandEncoder {
        self.open = None;
        &mut self.encoder
    }

    pub fn submit(mut self) -> Result<()> {
        self.open = None;
        self.gpu.submit(self.encoder)
    }

    /// Submits what has been recorded so far.
    pub fn flush(&mut self) -> Result<()> {
        let next = self.gpu.encoder();
        self.gpu.submit(std::mem::replace(self.encoder(), next))
    }
}
