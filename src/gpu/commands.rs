//! Recording passes. Unless they are being timed, dispatches share one, since each costs the CPU
//! more than all that is in it.

use super::{Gpu, Timer};
use crate::Result;
use wgpu::{CommandEncoder, ComputePass, RenderPass, RenderPassDescriptor};

pub struct Commands<'a> {
    gpu: &'a Gpu,
    timer: &'a mut Timer,
    open: Option<ComputePass<'static>>,
    encoder: Encoder<'a>,
}

enum Encoder<'a> {
    Own(CommandEncoder),
    /// Only the host submits it.
    Host(&'a mut CommandEncoder),
}

impl Encoder<'_> {
    fn get(&mut self) -> &mut CommandEncoder {
        match self {
            Self::Own(encoder) => encoder,
            Self::Host(encoder) => encoder,
        }
    }
}

impl<'a> Commands<'a> {
    /// Records into the `host`'s encoder, or with none into its own. A host's must not be timed.
    pub fn new(gpu: &'a Gpu, timer: &'a mut Timer, host: Option<&'a mut CommandEncoder>) -> Self {
        let encoder = host.map_or_else(|| Encoder::Own(gpu.encoder()), Encoder::Host);
        Self { gpu, timer, open: None, encoder }
    }

    pub fn compute(&mut self, name: &'static str) -> &mut ComputePass<'static> {
        self.open.take_if(|_| self.timer.is_on());
        self.open.get_or_insert_with(|| {
            self.timer.compute_pass(self.encoder.get(), name).forget_lifetime()
        })
    }

    pub fn render(
        &mut self,
        name: &'static str,
        descriptor: RenderPassDescriptor,
    ) -> RenderPass<'_> {
        self.open = None;
        self.timer.render_pass(self.encoder.get(), name, descriptor)
    }

    /// What earlier dispatches wrote is then made ready at the start of the next pass, and not within it.
    pub fn end_pass(&mut self) {
        self.open = None;
    }

    /// The encoder itself, for copies and clears.
    pub fn encoder(&mut self) -> &mut CommandEncoder {
        self.open = None;
        self.encoder.get()
    }

    /// Ends the last pass, and submits everything unless the encoder is the host's.
    pub fn finish(mut self) -> Result<()> {
        self.open = None;
        match self.encoder {
            Encoder::Own(encoder) => self.gpu.submit(encoder),
            Encoder::Host(_) => self.gpu.check(),
        }
    }

    /// Lets the GPU start on what has been recorded so far, unless the encoder is the host's.
    pub fn flush(&mut self) -> Result<()> {
        let Encoder::Own(encoder) = &mut self.encoder else { return Ok(()) };
        self.open = None;
        self.gpu.submit(std::mem::replace(encoder, self.gpu.encoder()))
    }
}
