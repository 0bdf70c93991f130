//! The atmosphere's tables, which every lighting pass reads.

use super::shared::{self, Air, Frame};
use super::targets::Recording;
use crate::Result;
use crate::gpu::{Gpu, Kernel, Texture};
use wgpu::BindingResource;

/// Each is filled from those before it.
const TABLES: [(&str, [u32; 2]); 3] = [
    ("fill_optical_depths", [256, 128]),
    ("fill_multiple_scattering", [48, 16]),
    ("fill_sky_light", [64, 4 * 8]),
];

pub struct AirTables {
    tables: [(Kernel, Texture); 3],
    /// Bilinear, and clamped at the edges.
    pub sampler: wgpu::Sampler,
    /// The air and the radius that the tables are for.
    holds: Option<(Air, f32)>,
}

impl AirTables {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let module = shared::declarations().pass(gpu, "air_tables")?;
        let (format, usage) =
            (wgpu::TextureFormat::Rgba16Float, wgpu::TextureUsages::STORAGE_BINDING);
        Ok(Self {
            tables: TABLES.map(|(name, size)| {
                (Kernel::new(&module, name), gpu.target(name, size, format, usage))
            }),
            sampler: gpu.linear_sampler(wgpu::AddressMode::ClampToEdge),
            holds: None,
        })
    }

    /// The sampler and these tables: 0 is optical depth, 1 multiple scattering and 2 sky light.
    pub fn bindings(&self, tables: &[usize]) -> Vec<(u32, BindingResource<'_>)> {
        let tables =
            tables.iter().map(|&table| (17 + table as u32, self.tables[table].1.binding()));
        tables.chain([(16, BindingResource::Sampler(&self.sampler))]).collect()
    }

    /// Fills the tables again if the air has changed.
    pub fn record(&mut self, recording: &mut Recording, frame: &Frame) {
        let wanted = Some((frame.air, frame.radius_m));
        if std::mem::replace(&mut self.holds, wanted) == wanted {
            return;
        }
        let pass = recording.commands.compute("atmosphere");
        let mut earlier = vec![(0, recording.targets.frame.binding())];
        for (index, (kernel, table)) in (0..).zip(&self.tables) {
            let bindings = [&earlier[..], &[(5, table.binding())]].concat();
            kernel.set(recording.gpu, pass, &Vec::new(), &bindings);
            // One thread fills all four faces of the sky light.
            let rows = table.raw.height() / if index == 2 { 4 } else { 1 };
            pass.dispatch_workgroups(table.raw.width() / 8, rows / 8, 1);
            earlier.extend((index == 0).then_some((16, BindingResource::Sampler(&self.sampler))));
            earlier.push((17 + index, table.binding()));
        }
    }
}
