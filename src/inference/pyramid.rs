//! An image and its mipmaps in a file, as pages that each hold all that a cubic reads within them.
//!
//! The file has each level's pages in rows, then the length of the longest value. It is only ever a cache on one machine.

use crate::sync::lock;
use glam::{DVec2, UVec2};
use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::Mutex;

pub const PAGE_CELLS: u32 = 32;
/// With one sample before its cells and two after.
pub const PAGE_SIDE: u32 = PAGE_CELLS + 3;
const SIDE: usize = PAGE_SIDE as usize;

/// They sort as they lie in the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PageId {
    pub level: u32,
    pub row: u32,
    pub column: u32,
}

#[derive(Clone, Copy)]
struct Level {
    size: UVec2,
    pages: UVec2,
    first_page: u32,
}

pub struct Pyramid {
    file: Mutex<File>,
    levels: Vec<Level>,
    pub channels: usize,
    /// The length of its longest value.
    pub greatest: f32,
}

impl Pyramid {
    fn new(file: File, size: UVec2, channels: usize) -> Self {
        let level = |size: UVec2, first_page| Level {
            size,
            pages: size.map(|side| side.div_ceil(PAGE_CELLS)),
            first_page,
        };
        let halved = |last: &Level| {
            let end = last.first_page + last.pages.element_product();
            (last.size != UVec2::ONE).then(|| level((last.size + 1) / 2, end))
        };
        let levels = std::iter::successors(Some(level(size, 0)), halved).collect();
        Self { file: Mutex::new(file), levels, channels, greatest: 0.0 }
    }

    /// Fails if the file is not whole.
    pub fn open(file: File, size: UVec2, channels: usize) -> io::Result<Self> {
        let (mut pyramid, mut greatest) = (Self::new(file, size, channels), [0.0]);
        pyramid.read_at(pyramid.page_count(), &mut greatest)?;
        [pyramid.greatest] = greatest;
        Ok(pyramid)
    }

    pub fn coarsest_level(&self) -> u32 {
        self.levels.len() as u32 - 1
    }

    pub fn page_values(&self) -> usize {
        self.channels * SIDE * SIDE
    }

    /// The pages that are read anywhere between these columns and rows of the finest level.
    pub fn pages_within(
        &self,
        level: u32,
        corners: [DVec2; 2],
    ) -> impl Iterator<Item = PageId> + use<> {
        let last = self.levels[level as usize].pages - 1;
        let [low, high] = corners.map(|at| {
            let on_level = (at + 0.5) / f64::from(1 << level) - 0.5;
            (on_level.as_uvec2() / PAGE_CELLS).min(last)
        });
        (low.y..=high.y)
            .flat_map(move |row| (low.x..=high.x).map(move |column| PageId { level, row, column }))
    }

    /// Each channel in turn, in rows.
    pub fn read(&self, page: PageId, values: &mut [f32]) -> io::Result<()> {
        let Level { pages, first_page, .. } = self.levels[page.level as usize];
        self.read_at(first_page + page.row * pages.x + page.column, values)
    }

    fn page_count(&self) -> u32 {
        self.levels.iter().map(|level| level.pages.element_product()).sum()
    }

    fn start_of(&self, page: u32) -> SeekFrom {
        SeekFrom::Start(u64::from(page) * (self.page_values() * size_of::<f32>()) as u64)
    }

    fn read_at(&self, page: u32, values: &mut [f32]) -> io::Result<()> {
        let mut file = lock(&self.file);
        file.seek(self.start_of(page))?;
        file.read_exact(bytemuck::cast_slice_mut(values))
    }

    fn write_at(&self, page: u32, values: &[f32]) -> io::Result<()> {
        let mut file = lock(&self.file);
        file.seek(self.start_of(page))?;
        file.write_all(bytemuck::cast_slice(values))
    }
}

/// Fills a file from the rows of the finest level, and holds one row of pages of each.
pub struct PyramidWriter {
    pyramid: Pyramid,
    bands: Vec<Band>,
}

#[derive(Clone, Default)]
struct Band {
    rows: VecDeque<Vec<f32>>,
    /// Of its level so far.
    rows_taken: u32,
    pages_written: u32,
}

impl PyramidWriter {
    pub fn new(file: File, size: UVec2, channels: usize) -> Self {
        let pyramid = Pyramid::new(file, size, channels);
        Self { bands: vec![Band::default(); pyramid.levels.len()], pyramid }
    }

    /// The row has each sample's channels together.
    pub fn push(&mut self, row: &[f32]) -> io::Result<()> {
        let squares =
            row.chunks(self.pyramid.channels).map(|value| value.iter().map(|one| one * one).sum());
        self.pyramid.greatest = self.pyramid.greatest.max(squares.fold(0.0, f32::max).sqrt());
        let mut next = Some(row.to_vec());
        for level in 0..self.bands.len() {
            let Some(row) = next else { break };
            next = self.push_to(level, row)?;
        }
        Ok(())
    }

    pub fn finish(self) -> io::Result<Pyramid> {
        self.pyramid.write_at(self.pyramid.page_count(), &[self.pyramid.greatest])?;
        Ok(self.pyramid)
    }

    /// Returns a row of the next level, if this one completes it. Past the edges, the last samples repeat.
    fn push_to(&mut self, level: usize, row: Vec<f32>) -> io::Result<Option<Vec<f32>>> {
        let (Level { size, pages, first_page }, band) =
            (self.pyramid.levels[level], &mut self.bands[level]);
        let channels = self.pyramid.channels;
        let at = |row: &[f32], column: usize, channel| {
            row[column.min(size.x as usize - 1) * channels + channel]
        };
        band.rows_taken += 1;
        let (is_second, is_last) = (band.rows_taken % 2 == 0, band.rows_taken == size.y);
        let above = band.rows.back().filter(|_| is_second).unwrap_or(&row);
        let mean = |index: usize| {
            let (column, channel) = (2 * (index / channels), index % channels);
            [above, &row]
                .iter()
                .map(|row| at(row, column, channel) + at(row, column + 1, channel))
                .sum::<f32>()
                / 4.0
        };
        let halved = (is_second || is_last)
            .then(|| (0..size.x.div_ceil(2) as usize * channels).map(mean).collect());

        let copies = 1 + usize::from(band.rows_taken == 1) + if is_last { SIDE } else { 0 };
        band.rows.extend(std::iter::repeat_n(row, copies));
        while band.rows.len() >= SIDE && band.pages_written < pages.element_product() {
            let mut values = Vec::new();
            for first in (0..pages.x).map(|page| (page * PAGE_CELLS) as usize) {
                for (channel, row) in
                    (0..channels).flat_map(|one| band.rows.range(..SIDE).map(move |row| (one, row)))
                {
                    values.extend(
                        (first..first + SIDE)
                            .map(|column| at(row, column.saturating_sub(1), channel)),
                    );
                }
            }
            self.pyramid.write_at(first_page + band.pages_written, &values)?;
            band.pages_written += pages.x;
            band.rows.drain(..PAGE_CELLS as usize);
        }
        Ok(halved)
    }
}
