//! The terrain tab: it owns the small states, and carries out the commands that panels return.

mod commands;
mod files;
mod pass;
mod recovery;
mod state;

pub use state::{Session, Start};
