//! GPU time per pass, from timestamps.

use super::{Buffer, Gpu, Readback};
use crate::Result;
use std::collections::BTreeMap;

/// Passes after this many in one frame go untimed. Only a full rebuild has so many.
const MAX_PASSES: u32 = 256;

/// Times the passes of one frame. Does nothing when off, or on an adapter without timestamps.
#[derive(Default)]
pub struct Timer {
    queries: Option<(wgpu::QuerySet, Buffer)>,
    names: Vec<&'static str>,
}

impl Timer {
    pub fn new(gpu: &Gpu) -> Self {
        let supported = gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY);
        let queries = supported.then(|| {
            let count = 2 * MAX_PASSES;
            let ty = wgpu::QueryType::Timestamp;
            let set =
                gpu.device.create_query_set(&wgpu::QuerySetDescriptor { label: None, ty, count });
            let usage = wgpu::BufferUsages::QUERY_RESOLVE;
            (set, gpu.buffer::<u64>("timestamps", count as usize, usage))
        });
        Self { queries, names: Vec::new() }
    }

    /// Forgets the passes so far.
    pub fn reset(&mut self) {
        self.names.clear();
    }

    fn next(&mut self, name: &'static str) -> Option<(&wgpu::QuerySet, u32)> {
        let index = self.names.len() as u32;
        let (set, _) = self.queries.as_ref().filter(|_| index < MAX_PASSES)?;
        self.names.push(name);
        Some((set, 2 * index))
    }

    pub fn compute_pass<'e>(
        &mut self,
        encoder: &'e mut wgpu::CommandEncoder,
        name: &'static str,
    ) -> wgpu::ComputePass<'e> {
        let timestamp_writes =
            self.next(name).map(|(query_set, first)| wgpu::ComputePassTimestampWrites {
                query_set,
                beginning_of_pass_write_index: Some(first),
                end_of_pass_write_index: Some(first + 1),
            });
        encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
            label: Some(name),
            timestamp_writes,
        })
    }

    pub fn render_writes(
        &mut self,
        name: &'static str,
    ) -> Option<wgpu::RenderPassTimestampWrites<'_>> {
        self.next(name).map(|(query_set, first)| wgpu::RenderPassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: Some(first),
            end_of_pass_write_index: Some(first + 1),
        })
    }

    /// Milliseconds by pass name since the last reset, or `None` if the adapter cannot tell. Blocks.
    pub fn read_ms(&self, gpu: &Gpu) -> Result<Option<BTreeMap<&'static str, f64>>> {
        let Some((set, resolved)) = self.queries.as_ref().filter(|_| !self.names.is_empty()) else {
            return Ok(None);
        };
        let count = 2 * self.names.len();
        let mut encoder = gpu.encoder();
        encoder.resolve_query_set(set, 0..count as u32, &resolved.raw, 0);
        let readback = Readback::<[u64; 2]>::of(gpu, &mut encoder, resolved, self.names.len());
        gpu.submit(encoder)?;

        let tick_ms = f64::from(gpu.queue.get_timestamp_period()) / 1e6;
        let mut passes = BTreeMap::new();
        for (name, [start, end]) in self.names.iter().zip(readback.wait(gpu)?) {
            *passes.entry(*name).or_default() += end.saturating_sub(start) as f64 * tick_ms;
        }
        // Some Metal drivers report zeros.
        Ok(passes.values().any(|&ms| ms > 0.0).then_some(passes))
    }
}
