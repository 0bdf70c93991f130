//! GPU time per pass.

#![cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the program turns it on"))]

use super::{Buffer, Gpu, Readback};
use crate::Result;
use std::collections::BTreeMap;
use std::time::{Duration, Instant};
use wgpu::{Backend, CommandEncoder, QuerySet};

/// Passes after this many in one frame get no timestamps. Only a full rebuild has so many.
const MAX_PASSES: u32 = 256;

#[derive(Default)]
enum Clock {
    #[default]
    Off,
    Timestamps(QuerySet, Buffer),
    /// Waits for the GPU before each pass, and notes the time.
    Wall(Gpu, Vec<Instant>),
}

/// Times the passes of one frame. The default does nothing.
#[derive(Default)]
pub struct Timer {
    clock: Clock,
    names: Vec<&'static str>,
    /// How long the wall clock has held up this frame's recording.
    pub waited: Duration,
}

impl Timer {
    pub fn new(gpu: &Gpu) -> Self {
        // Lavapipe may take both of a compute pass's timestamps after it, and Metal may give zeros.
        let trusted = !gpu.is_software() && gpu.adapter.get_info().backend != Backend::Metal;
        let clock = if trusted && gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY) {
            let (ty, count) = (wgpu::QueryType::Timestamp, 2 * MAX_PASSES);
            let set =
                gpu.device.create_query_set(&wgpu::QuerySetDescriptor { label: None, ty, count });
            let usage = wgpu::BufferUsages::QUERY_RESOLVE;
            Clock::Timestamps(set, gpu.buffer::<u64>("timestamps", count as usize, usage))
        } else {
            Clock::Wall(gpu.clone(), Vec::new())
        };
        Self { clock, ..Self::default() }
    }

    pub fn is_on(&self) -> bool {
        !matches!(self.clock, Clock::Off)
    }

    pub fn clock_name(&self) -> &'static str {
        match self.clock {
            Clock::Off => "none",
            Clock::Timestamps(..) => "timestamp",
            Clock::Wall(..) => "wall",
        }
    }

    /// Forgets the passes so far.
    pub fn reset(&mut self) {
        self.names.clear();
        self.waited = Duration::ZERO;
        if let Clock::Wall(_, starts) = &mut self.clock {
            starts.clear();
        }
    }

    /// Starts timing a pass. If it should write timestamps, returns where the first goes.
    fn start(
        &mut self,
        encoder: &mut CommandEncoder,
        name: &'static str,
    ) -> Option<(&QuerySet, u32)> {
        let index = self.names.len() as u32;
        match &mut self.clock {
            Clock::Timestamps(set, _) if index < MAX_PASSES => {
                self.names.push(name);
                Some((set, 2 * index))
            }
            Clock::Wall(gpu, starts) => {
                let before = Instant::now();
                // The device remembers a failure, and the frame's own submission reports it.
                let _ =
                    gpu.submit(std::mem::replace(encoder, gpu.encoder())).and_then(|()| gpu.wait());
                self.waited += before.elapsed();
                self.names.push(name);
                starts.push(Instant::now());
                None
            }
            _ => None,
        }
    }

    pub fn compute_pass<'e>(
        &mut self,
        encoder: &'e mut CommandEncoder,
        name: &'static str,
    ) -> wgpu::ComputePass<'e> {
        let timestamp_writes =
            self.start(encoder, name).map(|(query_set, first)| wgpu::ComputePassTimestampWrites {
                query_set,
                beginning_of_pass_write_index: Some(first),
                end_of_pass_write_index: Some(first + 1),
            });
        encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
            label: Some(name),
            timestamp_writes,
        })
    }

    pub fn render_pass<'e>(
        &mut self,
        encoder: &'e mut CommandEncoder,
        name: &'static str,
        descriptor: wgpu::RenderPassDescriptor,
    ) -> wgpu::RenderPass<'e> {
        let timestamp_writes =
            self.start(encoder, name).map(|(query_set, first)| wgpu::RenderPassTimestampWrites {
                query_set,
                beginning_of_pass_write_index: Some(first),
                end_of_pass_write_index: Some(first + 1),
            });
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(name),
            timestamp_writes,
            ..descriptor
        })
    }

    /// Milliseconds by pass name since the last reset, or `None` if the clock cannot tell. Call it
    /// as soon as the frame is submitted or finished. Blocks.
    pub fn read_ms(&self, gpu: &Gpu) -> Result<Option<BTreeMap<&'static str, f64>>> {
        let durations_ms: Vec<f64> = match &self.clock {
            Clock::Timestamps(set, resolved) if !self.names.is_empty() => {
                let mut encoder = gpu.encoder();
                encoder.resolve_query_set(set, 0..2 * self.names.len() as u32, &resolved.raw, 0);
                let ticks = Readback::<[u64; 2]>::of(gpu, &mut encoder, resolved, self.names.len());
                gpu.submit(encoder)?;
                let tick_ms = f64::from(gpu.queue.get_timestamp_period()) / 1e6;
                let duration_ms =
                    |[start, end]: [u64; 2]| end.saturating_sub(start) as f64 * tick_ms;
                ticks.wait(gpu)?.into_iter().map(duration_ms).collect()
            }
            Clock::Wall(_, starts) => {
                gpu.wait()?;
                let ends = starts.iter().copied().skip(1).chain([Instant::now()]);
                starts
                    .iter()
                    .zip(ends)
                    .map(|(&start, end)| (end - start).as_secs_f64() * 1e3)
                    .collect()
            }
            _ => Vec::new(),
        };
        let mut passes = BTreeMap::new();
        for (&name, ms) in self.names.iter().zip(durations_ms) {
            *passes.entry(name).or_default() += ms;
        }
        Ok(passes.values().any(|&ms| ms > 0.0).then_some(passes))
    }
}
