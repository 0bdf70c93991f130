//! A value that clones of a scene share.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

/// The viewer clones and compares its scene in every frame, and keeps one for each step to undo. With
/// thousands of edits behind these, that costs no more than with none. Changing one copies it.
#[derive(Clone, Debug, Default)]
pub struct Shared<T>(Arc<T>);

/// Entries that are each shared, so that changing one copies only the list.
pub type SharedList<T> = Shared<Vec<Shared<T>>>;

impl<T> From<T> for Shared<T> {
    fn from(value: T) -> Self {
        Self(Arc::new(value))
    }
}

impl<T: PartialEq> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0 == other.0
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: Clone> DerefMut for Shared<T> {
    fn deref_mut(&mut self) -> &mut T {
        Arc::make_mut(&mut self.0)
    }
}
