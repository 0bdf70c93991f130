//! The steps that can be undone and redone, each with a name.

use super::labels::differences;
use crate::Scene;

const MOST_STEPS: usize = 500;

pub struct History {
    /// As of the last finished edit.
    present: Scene,
    past: Vec<Step>,
    future: Vec<Step>,
}

/// An edit, and the scene on its far side.
struct Step {
    name: String,
    scene: Scene,
}

impl History {
    pub fn new(present: Scene) -> Self {
        Self { present, past: Vec::new(), future: Vec::new() }
    }

    /// Returns whether anything had changed.
    pub fn commit(&mut self, scene: &Scene) -> bool {
        if *scene == self.present {
            return false;
        }
        let name = name_of_edit(&self.present, scene);
        self.past.push(Step { name, scene: std::mem::replace(&mut self.present, scene.clone()) });
        self.past.drain(..self.past.len().saturating_sub(MOST_STEPS));
        self.future.clear();
        true
    }

    /// Of the step back or else forward, from a scene that may have an unfinished edit.
    pub fn next_name(&self, back: bool, scene: &Scene) -> Option<String> {
        match back {
            true if *scene != self.present => Some(name_of_edit(&self.present, scene)),
            true => self.past.last().map(|step| step.name.clone()),
            false => self.future.last().map(|step| step.name.clone()),
        }
    }

    pub fn travel(&mut self, back: bool) -> &Scene {
        let (from, to) = if back {
            (&mut self.past, &mut self.future)
        } else {
            (&mut self.future, &mut self.past)
        };
        if let Some(Step { name, scene }) = from.pop() {
            to.push(Step { name, scene: std::mem::replace(&mut self.present, scene) });
        }
        &self.present
    }
}

fn name_of_edit(old: &Scene, new: &Scene) -> String {
    fn of_list<T: PartialEq>(noun: &str, old: &[T], new: &[T]) -> Option<String> {
        let verb = match new.len().cmp(&old.len()) {
            std::cmp::Ordering::Greater => "add",
            std::cmp::Ordering::Less => "remove",
            std::cmp::Ordering::Equal => "change",
        };
        (old != new).then(|| format!("{verb} {noun}"))
    }
    let lists = [
        of_list("an elevation file", &old.elevation, &new.elevation),
        of_list("a billboard", &old.billboards, &new.billboards),
        of_list("a bookmark", &old.bookmarks, &new.bookmarks),
        of_list("a species", &old.species, &new.species),
        of_list("a region", &old.edits.regions, &new.edits.regions),
        of_list("a cliff", &old.edits.cliffs, &new.edits.cliffs),
        of_list("a road", &old.edits.roads, &new.edits.roads),
        match &new.edits.strokes[old.edits.strokes.len().min(new.edits.strokes.len())..] {
            [stroke] => Some(format!("a stroke of {}", stroke.brush)),
            _ => of_list("strokes", &old.edits.strokes, &new.edits.strokes),
        },
    ];
    let all: Vec<_> = lists.into_iter().flatten().chain(differences(new, old)).collect();
    match &all[..] {
        [] => "an edit".to_owned(),
        [one] => one.clone(),
        [first, rest @ ..] => format!("{first}, and {} more", rest.len()),
    }
}
