//! How a picture is drawn, as opposed to what is in it.

use crate::names::choice;
pub use crate::scene::viewpoints::Layer;
use glam::{DVec2, UVec2};

/// The cache of any adapter is about full at this size, so a picture in tiles is meshed no finer.
pub const MOST_WHOLE_PIXELS: f64 = 4096.0 * 3072.0;

choice! {
    /// How finely terrain is meshed.
    pub enum Quality: "quality" {
        /// Edges of about 10 pixels.
        Low = "low",
        /// Edges of about 6 pixels.
        Medium = "medium",
        /// Edges of under 4 pixels.
        #[default]
        High = "high",
    }
}

impl Quality {
    #[cfg(feature = "viewer")]
    pub(crate) fn lower(self) -> Option<Self> {
        Self::ALL[..self as usize].last().copied()
    }

    /// A chunk splits when its typical edge would be this long, seen square on.
    pub(crate) fn split_px(self) -> f64 {
        match self {
            Self::Low => 16.0,
            Self::Medium => 9.0,
            Self::High => 4.75,
        }
    }
}

choice! {
    /// What turns triangles into pixels.
    pub enum Raster: "rasteriser" {
        /// Compute where the adapter can, else hardware.
        #[default]
        Auto = "auto",
        /// A compute shader, with the hardware for large triangles. Needs 64-bit atomics.
        Compute = "compute",
        /// The hardware alone.
        Hardware = "hardware",
    }
}

/// A [`Renderer`](super::Renderer)'s choices. Start from the default and change what you need.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RenderOptions {
    /// Width and height in pixels.
    pub size: [u32; 2],
    /// How finely terrain is meshed.
    pub quality: Quality,
    /// What turns triangles into pixels.
    pub raster: Raster,
    /// What the picture shows.
    pub layer: Layer,
    /// Samples of anti-aliasing in a still, from 1 to 256. Each costs about one frame.
    pub samples: u32,
    /// Anti-aliases a flight by blending each frame with those before it.
    pub temporal: bool,
    /// Skips chunks that are outside the picture or behind the horizon. The picture is the same.
    pub culling: bool,
    /// Chunks in the cache, at 25 KiB each; `None` picks by size and quality, and lets a still
    /// grow it as far as it needs. In a flight, or a cache of a given size, terrain that does not
    /// fit is drawn coarser.
    pub cache_chunks: Option<u32>,
    /// The most chunks generated in one frame, apart from those right around the eye after a jump.
    pub chunks_per_frame: u32,
    /// Coarser than `Low`, and shaded in one plain pass.
    pub(crate) sketch: bool,
    pub(crate) tile: Option<PictureTile>,
    pub(crate) when_full: WhenFull,
    /// The picture's pixels in each of the points that billboards' sizes on screen are given in.
    pub(crate) pixels_per_point: f32,
}

/// What a still does when its terrain does not fit the cache, and that cannot grow.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WhenFull {
    Fail,
    /// Coarsens only if `cache_chunks` has fixed the cache's size.
    CoarsenIfSized,
    /// And the cache grows only to twice its usual size.
    Coarsen,
}

/// Where the picture lies in a larger one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PictureTile {
    pub whole: UVec2,
    pub corner: UVec2,
    /// Whether what lies outside the tile may be coarse, as if it were outside the picture.
    pub own_mesh: bool,
}

impl RenderOptions {
    pub(crate) fn may_coarsen(&self) -> bool {
        self.when_full == WhenFull::Coarsen
            || self.when_full == WhenFull::CoarsenIfSized && self.cache_chunks.is_some()
    }

    /// Whether it has shadows, air and anti-aliasing.
    pub(crate) fn is_lit(&self) -> bool {
        self.layer.is_lit() && !self.sketch
    }

    /// The other layers are for judging the terrain.
    pub(crate) fn shows_billboards(&self, scene: &crate::Scene) -> bool {
        self.layer == Layer::Color && !self.sketch && scene.settings.billboards.enabled
    }

    pub(crate) fn shows_props(&self, surface: &crate::terrain::Surface) -> bool {
        let settings = &surface.scene.settings;
        let has_any = settings.plants.enabled || settings.boulders.enabled;
        self.layer == Layer::Color && !self.sketch && has_any
    }

    pub(crate) fn shows_clouds(&self, surface: &crate::terrain::Surface) -> bool {
        let settings = &surface.scene.settings;
        let has_any =
            settings.clouds.enabled && settings.clouds.cover > 0.0 && settings.atmosphere.enabled;
        self.layer == Layer::Color && !self.sketch && has_any
    }

    /// Whether the picture, but for its billboards, may change with the time.
    pub(crate) fn shows_motion(&self, surface: &crate::terrain::Surface) -> bool {
        let settings = &surface.scene.settings;
        let is_stirred = settings.plants.enabled && settings.plants.wind > 0.0
            || surface.has_sea && settings.sea.moving;
        self.layer == Layer::Color && !self.sketch && is_stirred
            || self.shows_clouds(surface) && settings.clouds.drift > 0.0
    }

    pub(crate) fn split_px(&self) -> f64 {
        let excess = self
            .tile
            .map_or(0.0, |tile| tile.whole.as_dvec2().element_product() / MOST_WHOLE_PIXELS);
        let own_px = self.quality.split_px() * if self.sketch { 2.0 } else { 1.0 };
        own_px.max(Quality::High.split_px() * excess.sqrt())
    }

    pub(crate) fn whole_size(&self) -> [u32; 2] {
        self.tile.map_or(self.size, |tile| tile.whole.into())
    }

    /// The offset from a tile's middle to the whole picture's.
    pub(crate) fn shift_px(&self) -> DVec2 {
        let size = UVec2::from(self.size).as_dvec2();
        self.tile.map_or(DVec2::ZERO, |tile| {
            (tile.whole.as_dvec2() - size) / 2.0 - tile.corner.as_dvec2()
        })
    }
}

impl Default for RenderOptions {
    fn default() -> Self {
        Self {
            size: [1920, 1080],
            quality: Quality::default(),
            raster: Raster::default(),
            layer: Layer::default(),
            samples: 1,
            temporal: false,
            culling: true,
            cache_chunks: None,
            chunks_per_frame: 4096,
            sketch: false,
            tile: None,
            when_full: WhenFull::CoarsenIfSized,
            pixels_per_point: 1.0,
        }
    }
}
