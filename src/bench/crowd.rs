//! Billboards to time.

use crate::scene::{Billboard, Datum, SpriteLayer, Stand};
use crate::{Place, View};

/// Climbers under an animated map, each with its own heading and clock, spread evenly over a view.
pub fn crowd(view: &View, size: [u32; 2], radius_m: f64, count: u32) -> Vec<Billboard> {
    let billboard = |index: u32| {
        let spread = |irrational: f64| (f64::from(index) * irrational).fract();
        let pixel =
            [spread(0.754_877_7) * f64::from(size[0]), spread(0.569_840_3) * f64::from(size[1])];
        let position =
            view.eye + view.direction_through(pixel, size) * (5.0 + 20.0 * spread(0.414_213_6));
        let place = Place::under(position);
        let stand = Stand {
            at: Some([place.lat_deg(), place.lon_deg()]),
            altitude_m: position.length() - radius_m,
            above: Datum::Radius,
            heading_deg: 360.0 * spread(0.732_050_8),
            phase_s: spread(0.236_068),
            ..Stand::default()
        };
        Billboard { stand, layers: vec![SpriteLayer::builtin("climber", Some("wave"), [255; 4])] }
    };
    (0..count).map(billboard).collect()
}
