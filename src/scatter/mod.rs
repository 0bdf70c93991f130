//! Where plants and boulders can stand. Sites are fixed to the planet and lie on the displaced surface,
//! so a place has the same tree from any distance, and in an export.

mod boulders;
mod lattice;
mod obstacles;
mod prop;
mod roofs;
mod sites;

pub use boulders::boulder_at;
pub use lattice::{Stratum, TileId};
pub use obstacles::cast_rays;
#[cfg(feature = "viewer")]
pub use obstacles::{Obstacles, boulder_reach_m};
pub use prop::Prop;
pub use sites::{PropSite, sites_of};
