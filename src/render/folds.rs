//! The pass that finds where the surface passes through itself, also deep inside the rock.
//!
//! It draws the nearest back face into depth, then counts the front faces before that. Sound rock
//! has exactly one.

use super::context::FrameContext;
use super::hardware::{Attachments, Hardware, Keep};
use crate::Result;
use crate::gpu::{Gpu, PipelineSpec, RenderPipeline, Texture};
use wgpu::{Face, TextureFormat, TextureUsages};

const COUNT_FORMAT: TextureFormat = TextureFormat::R8Unorm;

pub struct FoldPass {
    /// Made on first use.
    pipelines: Option<[RenderPipeline; 2]>,
    /// One pixel wide while the pass is not run.
    pub front_faces: Texture,
}

impl FoldPass {
    pub fn new(gpu: &Gpu) -> Self {
        Self { pipelines: None, front_faces: count_target(gpu, [1, 1]) }
    }

    pub fn record(
        &mut self,
        context: &mut FrameContext,
        hardware: &Hardware,
        wanted: bool,
    ) -> Result<()> {
        let gpu = context.gpu;
        let size = if wanted { context.targets.size } else { [1, 1] };
        if [self.front_faces.raw.width(), self.front_faces.raw.height()] != size {
            self.front_faces = count_target(gpu, size);
        }
        if !wanted {
            return Ok(());
        }
        let [backs, fronts] = match &mut self.pipelines {
            Some(made) => made,
            none => none.insert(pipelines(hardware)?),
        };
        let (name, color) = ("folds", Some(&self.front_faces));
        hardware.draw_chunks(
            context,
            backs,
            Attachments { name, color: None, keep: Keep::Nothing },
        )?;
        hardware.draw_chunks(context, fronts, Attachments { name, color, keep: Keep::Depth })
    }
}

/// The pipelines for the back faces and for the front ones.
fn pipelines(hardware: &Hardware) -> Result<[RenderPipeline; 2]> {
    let add = wgpu::BlendComponent {
        dst_factor: wgpu::BlendFactor::One,
        ..wgpu::BlendComponent::REPLACE
    };
    let blend = Some(wgpu::BlendState { color: add, alpha: add });
    let count = Some(("count_one", wgpu::ColorTargetState { blend, ..COUNT_FORMAT.into() }));
    let spec = |fragment, culled| PipelineSpec {
        vertex: "chunk_corner",
        fragment,
        cull: Some(culled),
        ..Default::default()
    };
    Ok([
        hardware.pipeline(spec(None, Face::Front), true)?,
        hardware.pipeline(spec(count, Face::Back), false)?,
    ])
}

fn count_target(gpu: &Gpu, size: [u32; 2]) -> Texture {
    gpu.target("front faces", size, COUNT_FORMAT, TextureUsages::RENDER_ATTACHMENT)
}
