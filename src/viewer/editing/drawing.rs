//! A new region, cliff or road, from clicks on the ground.

use super::drawn::Drawn;
use crate::scene::Point;
use crate::scene::edits::{Cliff, Region, Road};
use crate::viewer::render_thread::PickedPoint;
use glam::DVec3;

/// A click is on an earlier point within this share of its distance from the eye: some ten pixels.
const SAME_POINT_SHARE: f64 = 0.014;
/// A new disc's radius against its distance from the eye, and its feather against its radius.
const DISC_SHARE: f64 = 0.15;
const FEATHER_SHARE: f64 = 0.4;
/// A road that is clicked onto steeper ground is pinned at that height, as a ledge.
const WALL_DEG: f64 = 55.0;

/// The points that have been clicked so far.
#[derive(Default)]
pub struct Sketch {
    pub clicks: Vec<PickedPoint>,
    pub is_closed: bool,
}

impl Sketch {
    /// Returns whether it ends the line: on its last point, as a double click does, or on its first.
    pub fn add(&mut self, click: PickedPoint, eye: DVec3) -> bool {
        let is_on = |other: &PickedPoint| {
            (other.position - eye).angle_between(click.position - eye) < SAME_POINT_SHARE
        };
        self.is_closed = self.clicks.len() > 2 && is_on(&self.clicks[0]);
        let ends = self.is_closed || self.clicks.last().is_some_and(is_on);
        self.clicks.extend((!ends).then_some(click));
        ends
    }

    fn path(&self, point: impl Fn(&PickedPoint) -> Point) -> Vec<Point> {
        self.clicks
            .iter()
            .chain(self.clicks.first().filter(|_| self.is_closed))
            .map(point)
            .collect()
    }

    pub fn outline(&self) -> Drawn {
        let outline = self.clicks.iter().map(|click| Point::under(click.position)).collect();
        Drawn::Region(Region { outline, ..Region::default() })
    }

    pub fn cliff(&self) -> Drawn {
        Drawn::Cliff(Cliff {
            path: self.path(|click| Point::under(click.position)),
            ..Cliff::default()
        })
    }

    pub fn road(&self, radius_m: f64) -> Drawn {
        let point = |click: &PickedPoint| {
            let altitude_m = ((click.position.length() - radius_m) * 10.0).round() / 10.0;
            let is_on_wall = click.slope_deg.is_some_and(|deg| deg > WALL_DEG);
            Point { altitude_m: is_on_wall.then_some(altitude_m), ..Point::under(click.position) }
        };
        Drawn::Road(Road { path: self.path(point), ..Road::default() })
    }
}

pub fn disc(click: PickedPoint) -> Drawn {
    let radius_m = (DISC_SHARE * click.distance_m).ceil().min(20_000.0);
    let mut region = Region {
        radius_m: Some(radius_m),
        feather_m: (FEATHER_SHARE * radius_m).ceil(),
        ..Region::default()
    };
    region.tile.0.at = Some(Point::under(click.position).at);
    Drawn::Region(region)
}
