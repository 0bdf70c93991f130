//! The camera that a scene opens with, and its bookmarks.

use super::declare::{Inline, Visitor, Walk, settings};
use super::entries::Datum;
use crate::names::choice;

choice! {
    /// What the picture shows.
    pub enum Layer: "layer" {
        /// Materials, sea and sky.
        #[default]
        Color = "color",
        /// Lit, but untextured and without water.
        Clay = "clay",
        /// Triangle edges.
        Wireframe = "wireframe",
        /// A colour for each level of detail.
        Lod = "lod",
        /// Normals, with east, north and up as red, green and blue.
        Normals = "normals",
        /// The slope mask, from blue at 0 to amber at 1.
        Mask = "mask",
        /// Red faces downward; blue is steeper than 45 degrees.
        Overhang = "overhang",
        /// A checker in the materials' projection.
        UvChecker = "uv-checker",
        /// Triangle stretch: blue at 1, amber at 4, red at 16.
        Stretch = "stretch",
        /// Amber has a fold buried behind it; red is the inside of one.
        Folds = "folds",
        /// The area that drains through each point: grey under 0.01 km², blue at 10, and amber from 10,000.
        Flow = "flow",
        /// Where masks and edits lie: regions blue, cliffs amber, roads white, strokes green, and protected ground red.
        Edits = "edits",
    }
}

impl Layer {
    /// Whether it has shadows, air and anti-aliasing.
    pub(crate) fn is_lit(self) -> bool {
        matches!(self, Self::Color | Self::Clay)
    }
}

settings! {
    #[derive(Copy)]
    struct Pose {
        /// Latitude and longitude of the eye. Without it, a scene opens at the `cliff` view.
        at: Option<[f64; 2]>, in [-90.0..=90.0, -360.0..=360.0];
        /// Height of the eye.
        altitude_m: f64 = 100.0, in -1e8..=1.5e9;
        /// What that height is measured from.
        above: Datum;
        /// 0 looks north, and 90 east.
        heading_deg: f64 = 0.0, in -360.0..=360.0;
        /// 0 is level, and -90 looks down.
        pitch_deg: f64 = 0.0, in -90.0..=90.0;
        /// The field of view, from the bottom of the picture to its top.
        fov_deg: f64 = 60.0, in 1.0..=160.0;
        /// The sun's heading and height from there, unless `sun.time_h` is set.
        sun_deg: Option<[f64; 2]>, in [-360.0..=360.0, -90.0..=90.0];
    }

    #[derive(Copy)]
    struct Camera {
        pose: Inline<Pose>;
        /// What the picture shows.
        layer: Layer;
    }

    struct Bookmark {
        /// What `--view` and the panel call it.
        name: String;
        pose: Inline<Pose>;
    }
}

impl Bookmark {
    /// What no single key can say.
    pub fn check(&self) -> Result<(), String> {
        match (self.name.trim(), self.pose.0.at) {
            ("", _) | (_, None) => {
                Err("a bookmark needs a `name` and `at = [LAT, LON]`".to_owned())
            }
            _ => Ok(()),
        }
    }
}
