//! How far from the eye props are drawn, and how finely.

use super::planting::has_plants;
use crate::View;
use crate::lod::Motion;
use crate::render::{Quality, RenderOptions, lod_view};
use crate::scatter::Stratum;
use crate::terrain::Surface;
use glam::{DVec3, Vec3};

/// For each stratum, its reach in cells for each row of the picture. At 1080 rows that is 2,600 m for trees,
/// which are 7 pixels tall there, 380 m for brush and 55 m for herbs.
const REACH_CELLS_PER_ROW: [f64; 3] = [0.6, 0.25, 0.17];
/// A taller picture reaches no farther than the second, since props go as the square of that.
const ROWS: [f64; 2] = [180.0, 1080.0];
const LOW_QUALITY_REACH: f64 = 0.6;

/// A camera, as props need it.
#[derive(Clone, Copy, PartialEq)]
pub struct PropView {
    pub eye: DVec3,
    /// The inward normals of the planes that bound the whole picture, and the tile of it that is drawn.
    pub whole: [Vec3; 4],
    pub drawn: [Vec3; 4],

    pub focal_px: f32,
    /// For each stratum. It is 0 for one that has nothing.
    pub reach_m: [f32; 3],
    /// Of a tree's impostor.
    pub impostor_side: u32,
}

impl PropView {
    /// `None` if the picture has no props.
    pub fn new(surface: &Surface, view: &View, options: &RenderOptions) -> Option<Self> {
        let rows = f64::from(options.whole_size()[1]).clamp(ROWS[0], ROWS[1])
            * if options.quality == Quality::Low { LOW_QUALITY_REACH } else { 1.0 };
        let reach_m = std::array::from_fn(|index| {
            let stratum = Stratum::ALL[index];
            let is_filled = has_plants(surface, stratum) || surface.scene.settings.boulders.enabled;
            (f64::from(is_filled) * rows * REACH_CELLS_PER_ROW[index] * stratum.cell_m(surface))
                as f32
        });
        let whole = lod_view::of_whole(surface, view, options);
        options.shows_props(surface).then(|| Self {
            eye: view.eye,
            whole: whole.planes,
            drawn: lod_view::of_tile(whole, view, options).planes,

            focal_px: view.focal_px(options.whole_size()) as f32,
            reach_m,
            impostor_side: match rows as u32 {
                ..=200 => 24,
                201..=500 => 48,
                _ => 96,
            },
        })
    }

    /// `None` if it differs in more than where it is and which way it looks.
    pub fn motion_since(&self, earlier: &Self) -> Option<Motion> {
        let moved = Self { eye: self.eye, whole: self.whole, drawn: self.drawn, ..*earlier };
        (moved == *self)
            .then(|| Motion::between((earlier.eye, earlier.drawn), (self.eye, self.drawn)))
    }
}
