//! Cameras: where they stand, how they move, the named views, and flights.

mod cliff_search;
#[cfg(feature = "viewer")]
pub mod collision;
mod composition;
#[cfg(feature = "cli")]
mod easing;
mod flight;
#[cfg(feature = "cli")]
mod flight_file;
mod forest;
mod framing;
#[cfg(feature = "viewer")]
pub mod glide;
mod ground;
mod heightfield;
mod horizon_search;
mod probes;
#[cfg(feature = "cli")]
mod recording;
mod scenery;
#[cfg(feature = "export")]
mod steep_places;
#[cfg(feature = "viewer")]
pub mod steer;
mod sun;
mod thumbnail;
mod view;
mod viewpoint;
mod views;

pub use flight::Flight;
#[cfg(feature = "cli")]
pub use flight::{MAX_FRAMES, USUAL_FPS, at_60_a_second};
pub use ground::base_altitude_m;
#[cfg(feature = "cli")]
pub use recording::Recording;
#[cfg(feature = "export")]
pub use steep_places::steep_places;
#[cfg(feature = "viewer")]
pub use sun::at_time_of_day;
pub use view::View;
pub use viewpoint::Viewpoint;
pub use views::{FoundViews, NamedView};
