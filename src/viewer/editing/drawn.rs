//! The regions, cliffs and roads of a scene, as things to select and change.

use crate::scene::edits::{Cliff, Edit, Edits, Region, Road, named};
use crate::scene::polyline::Polyline;
use crate::scene::{Point, SharedList};
use crate::viewer::idle::file_name;
use crate::{Error, Result, Scene};

/// An index into one of the lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DrawnId {
    Region(usize),
    Cliff(usize),
    Road(usize),
}

/// A copy of one entry. It goes back into the scene only if it is sound.
#[derive(Clone, PartialEq)]
pub enum Drawn {
    Region(Region),
    Cliff(Cliff),
    Road(Road),
}

impl DrawnId {
    pub fn all(edits: &Edits) -> impl Iterator<Item = Self> + use<> {
        let regions = (0..edits.regions.len()).map(Self::Region);
        regions
            .chain((0..edits.cliffs.len()).map(Self::Cliff))
            .chain((0..edits.roads.len()).map(Self::Road))
    }

    pub fn get(self, edits: &Edits) -> Option<Drawn> {
        match self {
            Self::Region(index) => {
                edits.regions.get(index).map(|one| Drawn::Region(Region::clone(one)))
            }
            Self::Cliff(index) => {
                edits.cliffs.get(index).map(|one| Drawn::Cliff(Cliff::clone(one)))
            }
            Self::Road(index) => edits.roads.get(index).map(|one| Drawn::Road(Road::clone(one))),
        }
    }

    /// Its own name, or else its file's or its number.
    pub fn label(self, edits: &Edits) -> String {
        fn of<T: Edit>(
            list: &SharedList<T>,
            index: usize,
            mask: Option<&std::path::Path>,
        ) -> String {
            match list.get(index).map(|one| (one.name(), one.file().or(mask))) {
                Some(("", None)) | None => format!("{} {}", T::LIST, index + 1),
                Some(("", Some(file))) => format!("{}: {}", T::LIST, file_name(file)),
                Some((name, _)) => name.to_owned(),
            }
        }
        match self {
            Self::Region(index) => {
                of(&edits.regions, index, edits.regions.get(index).and_then(|one| named(&one.mask)))
            }
            Self::Cliff(index) => of(&edits.cliffs, index, None),
            Self::Road(index) => of(&edits.roads, index, None),
        }
    }

    pub fn remove(self, edits: &mut Edits) {
        match self {
            _ if self.get(edits).is_none() => {}
            Self::Region(index) => drop(edits.regions.remove(index)),
            Self::Cliff(index) => drop(edits.cliffs.remove(index)),
            Self::Road(index) => drop(edits.roads.remove(index)),
        }
    }
}

impl Drawn {
    /// In place of an entry, or else as a new one. If it is wrong or past a limit, the scene is unchanged.
    pub fn put(self, id: Option<DrawnId>, scene: &mut Scene) -> Result<DrawnId> {
        fn put<T: Edit>(
            list: &mut SharedList<T>,
            index: Option<usize>,
            entry: T,
            radius_m: f64,
        ) -> Result<usize, String> {
            entry.check(radius_m)?;
            let index = index.filter(|&index| index < list.len()).unwrap_or(list.len());
            let end = list.len().min(index + 1);
            list.splice(index..end, [entry.into()]);
            Ok(index)
        }
        let (mut edits, radius_m) = (scene.edits.clone(), scene.radius_m());
        let index =
            id.map(|(DrawnId::Region(index) | DrawnId::Cliff(index) | DrawnId::Road(index))| index);
        let id = match self {
            Self::Region(one) => put(&mut edits.regions, index, one, radius_m).map(DrawnId::Region),
            Self::Cliff(one) => put(&mut edits.cliffs, index, one, radius_m).map(DrawnId::Cliff),
            Self::Road(one) => put(&mut edits.roads, index, one, radius_m).map(DrawnId::Road),
        };
        let id =
            id.and_then(|id| edits.check_totals(radius_m).map(|()| id)).map_err(Error::Invalid)?;
        scene.edits = edits;
        Ok(id)
    }

    /// A disc's centre counts as its one point.
    pub fn line(&self) -> Polyline {
        match self {
            Self::Region(one) if one.outline.is_empty() => Polyline::new(&Vec::from_iter(
                one.tile.0.at.map(|at| Point { at, ..Point::default() }),
            )),
            Self::Region(one) => Polyline::closed(&one.outline),
            Self::Cliff(one) => Polyline::new(&one.path),
            Self::Road(one) => Polyline::new(&one.path),
        }
    }

    /// Changes the points that `line` gives. A closed path stays closed.
    pub fn change_points(&mut self, change: impl FnOnce(&mut Vec<Point>)) {
        let line = self.line();
        let mut points = Vec::from_iter(line.points.into_iter().map(|(_, point)| point));
        change(&mut points);
        let closing = points.first().copied().filter(|_| line.is_closed);
        match self {
            Self::Region(one) if one.outline.is_empty() => {
                one.tile.0.at = points.first().map(|point| point.at)
            }
            Self::Region(one) => one.outline = points,
            Self::Cliff(Cliff { path, .. }) | Self::Road(Road { path, .. }) => {
                *path = points.into_iter().chain(closing).collect();
            }
        }
    }

    pub fn disc_radius_m(&mut self) -> Option<&mut f64> {
        match self {
            Self::Region(one) if one.tile.0.at.is_some() => one.radius_m.as_mut(),
            _ => None,
        }
    }
}
