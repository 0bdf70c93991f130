//! Copying results back to the CPU.

use super::{Buffer, Gpu, Texture};
use crate::{Error, Result};
use bytemuck::Pod;
use std::marker::PhantomData;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

const LONGEST_SPIN: Duration = Duration::from_millis(2);

/// Values on their way back. They arrive some time after the encoder is submitted.
pub struct Readback<T> {
    staging: wgpu::Buffer,
    mapped: Arc<OnceLock<bool>>,
    values: PhantomData<T>,
}

impl<T: Pod> Readback<T> {
    /// The first `count` values of a buffer.
    pub fn of(gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, from: &Buffer, count: usize) -> Self {
        let readback = Self::staging(gpu, encoder, count);
        encoder.copy_buffer_to_buffer(&from.raw, 0, &readback.staging, 0, readback.staging.size());
        readback
    }

    fn staging(gpu: &Gpu, encoder: &wgpu::CommandEncoder, count: usize) -> Self {
        let staging = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("readback"),
            size: (count * size_of::<T>()) as u64,
            usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let mapped = Arc::new(OnceLock::new());
        let outcome = Arc::clone(&mapped);
        encoder.map_buffer_on_submit(&staging, wgpu::MapMode::Read, .., move |result| {
            outcome.get_or_init(|| result.is_ok());
        });
        Self { staging, mapped, values: PhantomData }
    }

    /// Whether `wait` would return at once, as of the device's last poll.
    pub fn is_ready(&self) -> bool {
        self.mapped.get().is_some()
    }

    pub fn wait(self, gpu: &Gpu) -> Result<Vec<T>> {
        self.wait_for_bytes(gpu, bytemuck::pod_collect_to_vec)
    }

    /// As `wait`, without a copy.
    pub fn wait_for_bytes<U>(self, gpu: &Gpu, read: impl FnOnce(&[u8]) -> U) -> Result<U> {
        // Waiting for the device would also wait for all that was submitted later.
        let started = Instant::now();
        while !self.is_ready() {
            if gpu.is_software() || started.elapsed() > LONGEST_SPIN {
                gpu.wait()?;
            } else {
                gpu.poll(wgpu::PollType::Poll)?;
            }
            // Another thread's poll may be the one that runs the callback, a moment later.
            std::thread::yield_now();
        }
        let bytes = self.staging.get_mapped_range(..);
        let bytes =
            bytes.map_err(|cause| Error::Gpu(format!("cannot read from the GPU: {cause}")))?;
        Ok(read(&bytes))
    }
}

impl Gpu {
    /// The first `count` values of a buffer. Blocks.
    pub(crate) fn read_buffer<T: Pod>(&self, buffer: &Buffer, count: usize) -> Result<Vec<T>> {
        let mut encoder = self.encoder();
        let readback = Readback::of(self, &mut encoder, buffer, count);
        self.submit(encoder)?;
        readback.wait(self)
    }

    /// All of a texture, in rows from the top. `T` is one texel. Blocks.
    pub(crate) fn read_texture<T: Pod>(&self, texture: &Texture) -> Result<Vec<T>> {
        let size = texture.raw.size();
        let row_bytes = size.width * size_of::<T>() as u32;
        let row_bytes = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let padded_width = row_bytes as usize / size_of::<T>();

        let mut encoder = self.encoder();
        let readback = Readback::<T>::staging(self, &encoder, padded_width * size.height as usize);
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes), ..Default::default() };
        let to = wgpu::TexelCopyBufferInfo { buffer: &readback.staging, layout };
        encoder.copy_texture_to_buffer(texture.raw.as_image_copy(), to, size);
        self.submit(encoder)?;

        let padded = readback.wait(self)?;
        Ok(padded
            .chunks(padded_width)
            .flat_map(|row| &row[..size.width as usize])
            .copied()
            .collect())
    }
}
