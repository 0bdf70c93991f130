//! The pass that finds where the surface passes through itself, also deep inside the rock.
//!
//! It draws the nearest back face into depth, then counts the front faces before that. Sound rock
//! has exactly one.

use super::hardware::{Attachments, Hardware, Keep, Recipe};
use super::targets::Recording;
use crate::gpu::{Gpu, Texture};
use wgpu::{Face, RenderPipeline, TextureFormat, TextureUsages};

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

    pub fn record(&mut self, recording: &mut Recording, hardware: &Hardware, wanted: bool) {
        let gpu = recording.gpu;
        let size = if wanted { recording.targets.size } else { [1, 1] };
        if [self.front_faces.raw.width(), self.front_faces.raw.height()] != size {
            self.front_faces = count_target(gpu, size);
        }
        if !wanted {
            return;
        }
        let [backs, fronts] = self.pipelines.get_or_insert_with(|| {
            let add = wgpu::BlendComponent {
                dst_factor: wgpu::BlendFactor::One,
                ..wgpu::BlendComponent::REPLACE
            };
            let blend = Some(wgpu::BlendState { color: add, alpha: add });
            let count =
                Some(("count_one", wgpu::ColorTargetState { blend, ..COUNT_FORMAT.into() }));
            [(None, Face::Front, true), (count, Face::Back, false)].map(
                |(fragment, cull, write_depth)| {
                    hardware.pipeline(
                        gpu,
                        Recipe { vertex: "chunk_corner", fragment, cull: Some(cull), write_depth },
                    )
                },
            )
        });
        let name = "folds";
        hardware.draw_chunks(
            recording,
            backs,
            Attachments { name, color: None, keep: Keep::Nothing },
        );
        let color = Some(&self.front_faces);
        hardware.draw_chunks(recording, fronts, Attachments { name, color, keep: Keep::Depth });
    }
}

fn count_target(gpu: &Gpu, size: [u32; 2]) -> Texture {
    gpu.target("front faces", size, COUNT_FORMAT, TextureUsages::RENDER_ATTACHMENT)
}
