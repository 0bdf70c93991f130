//! From a scene's edits, and the files that they name, to drafts of their shapes. What has not changed is taken over from the last scene.

use super::changes::partners;
use super::laying::{Built, Drafts};
use super::region::PlacedMask;
use super::{cliff, region, road, stroke};
use crate::scene::edits::{Cliff, Edit, Edits, Region, Road, Stroke, named};
use crate::scene::{FromGeometry, Shared, SharedList, strokes_file};
use crate::{Error, Result, Scene};
use std::path::{Path, PathBuf};

/// A scene's edits with its files read, and what became of each.
#[derive(Default)]
pub struct Sources {
    /// What each entry that names a file has given.
    regions_of_files: Vec<(Shared<Region>, Vec<Shared<Region>>)>,
    cliffs_of_files: Vec<(Shared<Cliff>, Vec<Shared<Cliff>>)>,
    roads_of_files: Vec<(Shared<Road>, Vec<Shared<Road>>)>,
    strokes_of_file: (PathBuf, SharedList<Stroke>),
    /// With those in their places.
    all: Edits,
    pub drafts: Drafts,
}

impl Sources {
    /// `old` must be of a planet with the same radius. Its files are read again if they have `changed`.
    pub fn read(
        scene: &Scene,
        old: &Self,
        masks: &[PlacedMask],
        changed: &[PathBuf],
    ) -> Result<Self> {
        let (radius_m, own, file) = (scene.radius_m(), &scene.edits, &scene.settings.strokes.file);
        let is_fresh = |file: &Path| !changed.iter().any(|one| one == file);
        let mut new = Self::default();
        new.strokes_of_file = match named(file) {
            Some(file) if old.strokes_of_file.0 == file && is_fresh(file) => {
                old.strokes_of_file.clone()
            }
            Some(file) => (file.to_owned(), strokes_file::read(file)?),
            None => Default::default(),
        };
        new.all = Edits {
            regions: expanded(
                &own.regions,
                &old.regions_of_files,
                &mut new.regions_of_files,
                radius_m,
                is_fresh,
            )?,
            cliffs: expanded(
                &own.cliffs,
                &old.cliffs_of_files,
                &mut new.cliffs_of_files,
                radius_m,
                is_fresh,
            )?,
            roads: expanded(
                &own.roads,
                &old.roads_of_files,
                &mut new.roads_of_files,
                radius_m,
                is_fresh,
            )?,
            strokes: [&new.strokes_of_file.1[..], &own.strokes].concat().into(),
        };
        let (all, was) = (&new.all, &old.all);
        match (&all.regions, &all.cliffs, &all.roads) == (&was.regions, &was.cliffs, &was.roads) {
            true => all.check_stroke_totals(),
            false => all.check_totals(radius_m),
        }
        .map_err(Error::Invalid)?;

        new.drafts.cliffs =
            rebuilt(&all.cliffs, (&was.cliffs, &old.drafts.cliffs), radius_m, |one| {
                Built::new(cliff::draft(one, radius_m))
            })?;
        // Each goes by those before it.
        let same = all.strokes.iter().zip(was.strokes.iter()).take_while(|(a, b)| a == b).count();
        new.drafts.strokes = old.drafts.strokes[..same].to_vec();
        for one in &all.strokes[same..] {
            one.check(radius_m).map_err(Error::Invalid)?;
            let shape = stroke::over(&new.drafts.strokes, stroke::shape(one, radius_m));
            new.drafts.strokes.push(shape.into());
        }
        new.drafts.roads = rebuilt(&all.roads, (&was.roads, &old.drafts.roads), radius_m, |one| {
            Built::new(road::draft(one, radius_m))
        })?;
        let mut masks = masks.iter();
        for (one, kept) in
            all.regions.iter().zip(kept(&all.regions, &was.regions, &old.drafts.regions))
        {
            let mask = named(&one.mask).and_then(|_| masks.next());
            let revision = |kept: &&Built| kept.shape.as_ref().map(|shape| shape.revision);
            let kept =
                kept.filter(|kept| mask.is_none_or(|mask| revision(kept) == Some(mask.revision)));
            kept.map_or_else(|| one.check(radius_m), |_| Ok(())).map_err(Error::Invalid)?;
            new.drafts.regions.push(
                kept.cloned().unwrap_or_else(|| Built::new(region::draft(one, mask, radius_m))),
            );
        }
        Ok(new)
    }
}

/// A list with the features of each GeoJSON file in place of the entry that names it.
fn expanded<T: FromGeometry>(
    list: &SharedList<T>,
    known: &[(Shared<T>, Vec<Shared<T>>)],
    read: &mut Vec<(Shared<T>, Vec<Shared<T>>)>,
    radius_m: f64,
    is_fresh: impl Fn(&Path) -> bool,
) -> Result<SharedList<T>> {
    let mut all = Vec::with_capacity(list.len());
    for entry in list.iter() {
        let Some(file) = entry.file() else {
            all.push(entry.clone());
            continue;
        };
        let features = match known.iter().find(|known| known.0 == *entry && is_fresh(file)) {
            Some((_, features)) => features.clone(),
            None => entry.of_file(file, radius_m)?.into_iter().map(Shared::from).collect(),
        };
        all.extend_from_slice(&features);
        read.push((entry.clone(), features));
    }
    Ok(all.into())
}

/// For each entry, what was made of it before, if it is as it was.
fn kept<'a, T: PartialEq, M>(list: &[T], was: &[T], made: &'a [M]) -> Vec<Option<&'a M>> {
    let old: Vec<_> = was.iter().zip(made).collect();
    let pairs = partners(&old, list, |old, new| old.0 == new).into_iter().zip(list);
    pairs.map(|(old, new)| old.filter(|old| old.0 == new).map(|old| old.1)).collect()
}

fn rebuilt<T: Edit, M: Clone>(
    list: &[Shared<T>],
    (was, made): (&[Shared<T>], &[M]),
    radius_m: f64,
    make: impl Fn(&T) -> M,
) -> Result<Vec<M>> {
    let one = |(entry, kept): (&Shared<T>, Option<&M>)| match kept {
        Some(kept) => Ok(kept.clone()),
        None => entry.check(radius_m).map(|()| make(entry)).map_err(Error::Invalid),
    };
    list.iter().zip(kept(list, was, made)).map(one).collect()
}
