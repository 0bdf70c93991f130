//! Stills of any size, and parts of them, drawn a tile at a time.

use super::options::{MOST_WHOLE_PIXELS, PictureTile, WhenFull};
use super::shared::{OCCLUSION_REACH_PERCENT, OCCLUSION_REACH_PX};
use crate::progress::Progress;
use crate::{Error, FrameStats, Gpu, Layer, Planet, Raster, RenderOptions, Renderer, Result, View};
use glam::UVec2;

/// With its margins it still fits WebGPU's default limit of 8,192.
const TILE_SIDE: u32 = 3072;
/// A picture whose mesh no cache can hold is cut into this many parts each way, with a mesh each.
const OWN_MESH_PARTS: u32 = 4;
const MAX_SIDE: u32 = 65_535;
/// 32,768 x 16,384, which takes 2 GiB to hold.
const MAX_PIXELS: u64 = 1 << 29;

/// Any layer fills the visibility buffer, and this is the cheapest.
pub const DEPTH_LAYER: Layer = Layer::Normals;

/// Pixels from the first up to, but not including, the second.
pub type Region = [UVec2; 2];

/// Draws stills of any size, exactly as `overhang render` does, and keeps its chunks from one to the next.
///
/// Where a [`Renderer`] would fail for a picture's size or its mesh, this draws it in tiles. It never coarsens.
pub struct StillRenderer {
    gpu: Gpu,
    /// The options, with the whole picture's size.
    options: RenderOptions,
    renderer: Option<Renderer>,
}

impl StillRenderer {
    /// Refuses a size at once, before any view is searched for.
    ///
    /// # Errors
    /// If it has no pixel, or over 65,535 a side or 2^29 in all.
    pub fn check_size([width, height]: [u32; 2]) -> Result<()> {
        if width.min(height) == 0
            || width.max(height) > MAX_SIDE
            || u64::from(width) * u64::from(height) > MAX_PIXELS
        {
            return Err(Error::Invalid(format!(
                "cannot draw at {width}x{height}: the limit is {MAX_SIDE} pixels a side, and {MAX_PIXELS} in all, and the least is 1"
            )));
        }
        Ok(())
    }

    /// It takes no memory before the first picture.
    pub fn new(gpu: &Gpu, options: RenderOptions) -> Self {
        let options = RenderOptions { when_full: WhenFull::Fail, ..options };
        Self { gpu: gpu.clone(), options, renderer: None }
    }

    /// For later pictures.
    pub fn set_options(&mut self, options: RenderOptions) {
        self.options = RenderOptions { when_full: WhenFull::Fail, ..options };
    }

    /// As [`Renderer::read_picture`] has it. Blocks.
    ///
    /// # Errors
    /// As [`Renderer::draw_still`], and as [`check_size`](Self::check_size).
    pub fn picture(&mut self, planet: &Planet, view: &View) -> Result<Vec<u8>> {
        self.draw_whole(planet, view, |from| from.read_pixels()).map(Vec::into_flattened)
    }

    /// As [`Renderer::read_depth`] has it. Blocks.
    ///
    /// # Errors
    /// As [`picture`](Self::picture).
    pub fn depth(&mut self, planet: &Planet, view: &View) -> Result<Vec<f32>> {
        let layer = std::mem::replace(&mut self.options.layer, DEPTH_LAYER);
        let depths_m = self.draw_whole(planet, view, Renderer::read_depth);
        self.options.layer = layer;
        depths_m
    }

    fn draw_whole<T: Copy + Default>(
        &mut self,
        planet: &Planet,
        view: &View,
        read: fn(&mut Renderer) -> Result<Vec<T>>,
    ) -> Result<Vec<T>> {
        Self::check_size(self.options.size)?;
        Ok(self.draw(planet, view, [UVec2::ZERO, self.options.size.into()], read)?.0)
    }

    /// The region in rows from the top, of whatever `read` takes from the renderer for each pixel.
    pub(crate) fn draw<T: Copy + Default>(
        &mut self,
        planet: &Planet,
        view: &View,
        region: Region,
        read: fn(&mut Renderer) -> Result<Vec<T>>,
    ) -> Result<(Vec<T>, FrameStats)> {
        let drawn = self.draw_in_tiles(planet, view, (region, None), read);
        let is_overfull = |renderer: &mut Renderer| renderer.is_overfull;
        if self.renderer.take_if(is_overfull).is_none() {
            return drawn;
        }
        self.draw_in_tiles(planet, view, (region, Some(OWN_MESH_PARTS)), read)
    }

    /// With `own_meshes`, the picture's sides are cut into at least so many parts.
    fn draw_in_tiles<T: Copy + Default>(
        &mut self,
        planet: &Planet,
        view: &View,
        (region, own_meshes): (Region, Option<u32>),
        read: fn(&mut Renderer) -> Result<Vec<T>>,
    ) -> Result<(Vec<T>, FrameStats)> {
        let (whole, size) = (UVec2::from(self.options.size), region[1] - region[0]);
        let fits = whole.max_element() <= self.gpu.device.limits().max_texture_dimension_2d
            && whole.as_dvec2().element_product() <= MOST_WHOLE_PIXELS;
        if fits && size == whole && own_meshes.is_none() {
            let renderer = self.renderer_with(self.options)?;
            let stats = renderer.draw_still(planet, view)?;
            return Ok((read(renderer)?, stats));
        }

        let mut pixels = vec![T::default(); size.as_usizevec2().element_product()];
        let longest = whole.map(|side| side.div_ceil(own_meshes.unwrap_or(1)).min(TILE_SIDE));
        let tiles = cut(region, (size + longest - 1) / longest);
        let (progress, mut sum) =
            (Progress::new("drawing tiles", tiles.len()), FrameStats::default());
        for [first, end] in tiles {
            let [corner, far] = self.with_margin([first, end], view);
            let renderer = self.renderer_with(RenderOptions {
                size: (far - corner).into(),
                tile: Some(PictureTile { whole, corner, own_mesh: own_meshes.is_some() }),
                // The compute rasteriser's list could not hold so many large triangles.
                raster: Raster::Hardware,
                ..self.options
            })?;
            let stats = renderer.draw_still(planet, view)?;
            (sum.chunks, sum.triangles) =
                (sum.chunks + stats.chunks, sum.triangles + stats.triangles);
            let (drawn, width) = (read(renderer)?, (end.x - first.x) as usize);
            for row in first.y..end.y {
                let index = |[low, high]: Region| {
                    (row - low.y) as usize * (high.x - low.x) as usize + (first.x - low.x) as usize
                };
                pixels[index(region)..][..width]
                    .copy_from_slice(&drawn[index([corner, far])..][..width]);
            }
            progress.advance(1);
        }
        Ok((pixels, sum))
    }

    /// Occlusion looks at the pixels around each, in a pattern of 3 x 3.
    fn with_margin(&self, [first, end]: Region, view: &View) -> Region {
        let reach_px =
            view.focal_px(self.options.size) * f64::from(OCCLUSION_REACH_PERCENT) / 100.0;
        let margin = UVec2::splat((reach_px as u32).min(OCCLUSION_REACH_PX) + 6);
        [first.saturating_sub(margin) / 3 * 3, (end + margin).min(self.options.size.into())]
    }

    fn renderer_with(&mut self, options: RenderOptions) -> Result<&mut Renderer> {
        match &mut self.renderer {
            Some(renderer) => renderer.set_options(options).map(|()| renderer),
            none => Ok(none.insert(Renderer::new(&self.gpu, options)?)),
        }
    }
}

/// Into even parts, in rows from the top left.
pub fn cut([first, end]: Region, parts: UVec2) -> Vec<Region> {
    let corner = |at: UVec2| first + (end - first) * at / parts;
    let all = (0..parts.y).flat_map(|y| (0..parts.x).map(move |x| UVec2::new(x, y)));
    all.map(|at| [corner(at), corner(at + 1)]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::test_gpu;
    use crate::wall;

    #[test]
    fn tiles_with_meshes_of_their_own_show_the_same_rock() {
        let (planet, size) = (wall::planet(test_gpu(), ""), [160, 96]);
        let options = RenderOptions {
            size,
            layer: Layer::Normals,
            raster: Raster::Hardware,
            ..Default::default()
        };
        let mut still = StillRenderer::new(test_gpu(), options);
        let [whole, parts] = [None, Some(2)].map(|own| {
            let region = [UVec2::ZERO, size.into()];
            still
                .draw_in_tiles(&planet, &wall::view(), (region, own), Renderer::read_depth)
                .unwrap()
                .0
        });
        let is_same = |(a, b): (&f32, &f32)| a == b || (a / b - 1.0).abs() < 1e-3;
        let same = whole.iter().zip(&parts).filter(|&pair| is_same(pair)).count();
        assert!(same * 100 >= whole.len() * 99 && whole.iter().any(|m| m.is_finite()), "{same}");
    }
}
