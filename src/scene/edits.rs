//! What an artist puts in one place: regions, cliffs, roads and the strokes of brushes.

use super::declare::{Group, Inline, Visitor, Walk, settings};
use super::files::TileExtent;
use super::points::Point;
use super::polyline::{MAX_OUTLINE_M, MAX_PATH_M, Polyline};
use super::rock::RockType;
use super::shared::SharedList;
use crate::names::choice;
use std::path::{Path, PathBuf};

/// Of regions, cliffs and roads together, and of their points. So many fit the largest scene file.
pub const MAX_SHAPES: usize = 5000;
pub const MAX_POINTS: usize = 100_000;
/// Paths are cut into steps of a few metres, and these are 32 MB of them at most.
pub const MAX_TOTAL_PATH_M: f64 = 2_000_000.0;
pub const MAX_MASKS: usize = 16;
const MAX_HEIGHT_M: f64 = 100_000.0;
/// So many fit the largest file of strokes.
pub const MAX_STROKES: usize = 10_000;
pub const MAX_DABS: usize = 50_000;

choice! {
    /// What a stroke does.
    pub enum Brush: "brush" {
        /// Lifts the ground.
        #[default]
        Raise = "raise",
        /// Sinks it.
        Lower = "lower",
        /// Draws it toward the plane of each dab.
        Smooth = "smooth",
        /// Draws it toward the level of the first dab.
        Flatten = "flatten",
        /// Moves rock out along the normal.
        Push = "push",
        /// Moves it in.
        Carve = "carve",
        /// Paints what multiplies displacement.
        Strength = "strength",
        /// Paints a type of rock.
        Rock = "rock",
        /// Paints what multiplies the density of plants.
        Plants = "plants",
    }
}

settings! {
    struct Region {
        /// What the panel and errors call it.
        name: String;
        /// With `at`, it is a disc of this radius.
        radius_m: Option<f64>, in 0.0..=1e6;
        /// Or it lies within these points.
        outline: Vec<Point>;
        /// Or within each polygon of this GeoJSON file.
        file: PathBuf;
        /// Or where this image is white: over the last elevation file, unless it has its own place or `width_m`.
        mask: PathBuf;
        tile: Inline<TileExtent>;
        /// It fades out over this distance, and nothing changes past that.
        feather_m: f64 = 40.0, in 0.0..=10_000.0;
        /// Multiplies displacement.
        strength: Option<f64>, in 0.0..=4.0;
        /// What its walls are made of.
        rock: RockType;
        /// Multiplies the density of plants.
        plants: Option<f64>, in 0.0..=2.0;
        /// Lifts the ground, or under 0 lowers it.
        raise_m: f64 = 0.0, in -5000.0..=5000.0;
        /// The share of the ground's relief that it takes away, before any raise.
        flatten: f64 = 0.0, in 0.0..=1.0;
        /// The altitude that it flattens to; `auto` is the mean of the ground, with earlier regions.
        level_m: Option<f64>, in -100_000.0..=100_000.0;
    }

    struct Cliff {
        /// What the panel and errors call it.
        name: String;
        /// The foot of its wall. The ground rises on the left; closed, it is a butte, or clockwise a pit.
        path: Vec<Point>;
        /// Or each line and polygon of this GeoJSON file.
        file: PathBuf;
        /// From the ground in front of its talus to its top.
        height_m: f64 = 60.0, in 1.0..=1000.0;
        /// How far its top leans out, besides what its rock adds.
        overhang_m: f64 = 10.0, in 0.0..=100.0;
        /// How far behind an open path the ground is back to what it was; at least its height, and `auto` is eight of those.
        back_m: Option<f64>, in 10.0..=10_000.0;
    }

    struct Road {
        /// What the panel and errors call it.
        name: String;
        /// Its middle. A point with a third number pins the bed to that altitude.
        path: Vec<Point>;
        /// Or each line of this GeoJSON file.
        file: PathBuf;
        /// Of its bed.
        width_m: f64 = 8.0, in 0.5..=100.0;
        /// It cuts and fills to climb no more steeply, unless it is pinned.
        steepest_deg: f64 = 12.0, in 0.0..=45.0;
    }

    struct Stroke {
        /// What it does.
        brush: Brush;
        /// Of each dab.
        radius_m: f64 = 20.0, in 0.25..=5000.0;
        /// How much each dab does: at 1, it moves the ground by an eighth of its radius, or paints in full.
        amount: f64 = 0.5, in 0.0..=1.0;
        /// What `strength` and `plants` paint; at most 2 for plants.
        value: f64 = 0.0, in 0.0..=4.0;
        /// What `rock` paints; `auto` is what was there at first.
        rock: RockType;
        /// Each is [LAT, LON, ALTITUDE, HEADING, PITCH]: where it touched, and the way that the surface faced.
        dabs: Vec<Point>;
    }

    struct StrokesFile {
        /// A file of `[[stroke]]` entries, which come before the scene's own.
        file: PathBuf;
    }
}

/// Regions shape the ground first, then cliffs, strokes and roads. Within a list, later ones lie over earlier ones.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Edits {
    pub regions: SharedList<Region>,
    pub cliffs: SharedList<Cliff>,
    pub roads: SharedList<Road>,
    pub strokes: SharedList<Stroke>,
}

/// An entry of one of those lists.
pub trait Edit: Group + Clone + Default + PartialEq {
    /// The list's name in a scene file.
    const LIST: &str;

    fn points(&self) -> &[Point];

    /// Of a GeoJSON file that stands in for its points.
    fn file(&self) -> Option<&Path>;

    /// What no single key can say. The error goes on from the entry's name.
    fn fault(&self, radius_m: f64) -> Result<(), String>;

    fn name(&self) -> &str;

    fn check(&self, radius_m: f64) -> Result<(), String> {
        self.fault(radius_m).map_err(|cause| match self.name() {
            "" => format!("a {} {cause}", Self::LIST),
            name => format!("the {} {name:?} {cause}", Self::LIST),
        })
    }
}

pub fn named(file: &Path) -> Option<&Path> {
    (!file.as_os_str().is_empty()).then_some(file)
}

/// Points may have so many numbers past their place.
fn check_numbers(points: &[Point], most: usize) -> Result<(), String> {
    let count = |point: &Point| point.altitude_m.iter().len() + 2 * point.facing_deg.iter().len();
    let wrong = points.iter().position(|point| count(point) > most);
    wrong.map_or(Ok(()), |index| Err(format!("has too many numbers in point {}", index + 1)))
}

fn check_heights(heights_m: impl IntoIterator<Item = f64>, radius_m: f64) -> Result<(), String> {
    let most_m = (radius_m / 4.0).min(MAX_HEIGHT_M);
    let wrong = heights_m.into_iter().find(|m| m.abs() > most_m);
    wrong.map_or(Ok(()), |m| {
        Err(format!("has a height of {m} m, and the limit on this planet is {most_m} m"))
    })
}

fn check_path(edit: &impl Edit, radius_m: f64) -> Result<(), String> {
    match (edit.points(), edit.file()) {
        ([], Some(_)) => Ok(()),
        ([], None) => Err("needs a `path`, or a GeoJSON `file`".to_owned()),
        (_, Some(_)) => Err("takes a `path` or a `file`, not both".to_owned()),
        (points, None) => Polyline::new(points).check(radius_m, MAX_PATH_M),
    }
}

macro_rules! edit_with_a_line {
    ($list:literal, $points:ident) => {
        const LIST: &str = $list;

        fn points(&self) -> &[Point] {
            &self.$points
        }

        fn file(&self) -> Option<&Path> {
            named(&self.file)
        }

        fn name(&self) -> &str {
            &self.name
        }
    };
}

impl Edit for Region {
    edit_with_a_line!("region", outline);

    fn fault(&self, radius_m: f64) -> Result<(), String> {
        check_heights(self.level_m.into_iter().chain([self.raise_m]), radius_m)?;
        let (tile, has_mask) = (self.tile.0, named(&self.mask).is_some());
        let is_disc = tile.at.is_some() && !has_mask;
        let ways = [is_disc, !self.outline.is_empty(), self.file().is_some(), has_mask];
        let fault = if ways.iter().filter(|&&is_given| is_given).count() != 1 {
            "needs just one of `at` with `radius_m`, `outline`, `file` and `mask`"
        } else if self.file().is_none() && is_disc != self.radius_m.is_some() {
            "takes `radius_m` if it is a disc, and only then"
        } else if !has_mask && tile != (TileExtent { at: tile.at, ..TileExtent::default() }) {
            "takes `width_m`, `length_m` and `heading_deg` only with a `mask`"
        } else if self.level_m.is_some() && self.flatten == 0.0 {
            "has a `level_m`, but no `flatten`; 1 makes it level"
        } else if self.outline.is_empty() {
            return Ok(());
        } else {
            check_numbers(&self.outline, 0)?;
            return Polyline::closed(&self.outline).check(radius_m, MAX_OUTLINE_M);
        };
        Err(fault.to_owned())
    }
}

impl Edit for Cliff {
    edit_with_a_line!("cliff", path);

    fn fault(&self, radius_m: f64) -> Result<(), String> {
        if self.back_m.is_some_and(|back_m| back_m < self.height_m) {
            return Err("needs a `back_m` of at least its `height_m`".to_owned());
        }
        check_heights([self.height_m], radius_m)?;
        check_numbers(&self.path, 0).and_then(|()| check_path(self, radius_m))
    }
}

impl Edit for Road {
    edit_with_a_line!("road", path);

    fn fault(&self, radius_m: f64) -> Result<(), String> {
        check_numbers(&self.path, 1).and_then(|()| check_path(self, radius_m))?;
        check_heights(self.path.iter().filter_map(|point| point.altitude_m), radius_m)?;
        let line = Polyline::new(&self.path);
        let ends = line.segments().map(|ends| ends.map(|index| line.points[index]));
        let is_sheer = |[(_, from), (_, to)]: &[(usize, Point); 2]| {
            let climb_m =
                from.altitude_m.zip(to.altitude_m).map_or(0.0, |(from_m, to_m)| to_m - from_m);
            climb_m.abs() > radius_m * from.up().distance(to.up())
        };
        ends.into_iter().find(is_sheer).map_or(Ok(()), |[(from, _), (to, _)]| {
            Err(format!("is pinned to climb by more than 45 degrees from point {from} to {to}"))
        })
    }
}

impl Edit for Stroke {
    const LIST: &str = "stroke";

    fn points(&self) -> &[Point] {
        &self.dabs
    }

    fn file(&self) -> Option<&Path> {
        None
    }

    fn name(&self) -> &str {
        ""
    }

    fn fault(&self, _: f64) -> Result<(), String> {
        let needs_all =
            matches!(self.brush, Brush::Smooth | Brush::Flatten | Brush::Push | Brush::Carve);
        let fault = if self.dabs.is_empty() {
            "needs `dabs`"
        } else if needs_all && self.dabs.iter().any(|dab| dab.facing_deg.is_none()) {
            "with this brush needs all of [LAT, LON, ALTITUDE, HEADING, PITCH] for each dab"
        } else if self.brush == Brush::Plants && self.value > 2.0 {
            "can paint plants with a `value` of 2 at most"
        } else {
            return Ok(());
        };
        Err(fault.to_owned())
    }
}

impl Edits {
    /// The limits on all of them together.
    pub fn check_totals(&self, radius_m: f64) -> Result<(), String> {
        fn lines<T: Edit>(list: &SharedList<T>) -> impl Iterator<Item = &[Point]> + Clone {
            list.iter().map(|entry| entry.points())
        }
        let paths = lines(&self.cliffs).chain(lines(&self.roads));
        let shapes = paths.clone().chain(lines(&self.regions));
        let masks = self.regions.iter().filter_map(|region| named(&region.mask));
        check_count(shapes.clone().count(), MAX_SHAPES, "regions, cliffs and roads")?;
        check_count(shapes.map(<[_]>::len).sum(), MAX_POINTS, "points in its paths and outlines")?;
        check_count(masks.count(), MAX_MASKS, "regions with a mask")?;
        let length_m: f64 = paths.map(|path| Polyline::new(path).length_m(radius_m)).sum();
        let [km, most_km] = [length_m, MAX_TOTAL_PATH_M].map(|m| (m / 1e3).ceil() as usize);
        check_count(km, most_km, "km of paths").and_then(|()| self.check_stroke_totals())
    }

    pub fn check_stroke_totals(&self) -> Result<(), String> {
        check_count(self.strokes.len(), MAX_STROKES, "strokes")?;
        check_count(self.strokes.iter().map(|stroke| stroke.dabs.len()).sum(), MAX_DABS, "dabs")
    }

    pub fn append(&mut self, more: &Self) {
        self.regions.extend_from_slice(&more.regions);
        self.cliffs.extend_from_slice(&more.cliffs);
        self.roads.extend_from_slice(&more.roads);
        self.strokes.extend_from_slice(&more.strokes);
    }

    /// Lends the settings of the entries that name a file. The others stay shared.
    pub(super) fn each_with_a_file(&mut self, visit: Visitor) {
        fn lend<T: Edit>(list: &mut SharedList<T>, has_file: fn(&T) -> bool, visit: Visitor) {
            for index in 0..list.len() {
                if has_file(&list[index]) {
                    list[index].each(visit);
                }
            }
        }
        lend(&mut self.regions, |one| one.file().or(named(&one.mask)).is_some(), visit);
        lend(&mut self.cliffs, |one| one.file().is_some(), visit);
        lend(&mut self.roads, |one| one.file().is_some(), visit);
    }
}

fn check_count(count: usize, most: usize, noun: &str) -> Result<(), String> {
    let refusal = || format!("a scene has at most {most} {noun}, and this would have {count}");
    (count <= most).then_some(()).ok_or_else(refusal)
}
