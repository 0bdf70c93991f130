//! Telling celestial bodies apart by their radii.

/// Whether a planet of this radius is taken for Earth.
pub fn is_earths(radius_m: f64) -> bool {
    (6.25e6..6.5e6).contains(&radius_m)
}

/// A body's mean and equatorial radii are within 2% of each other.
pub fn is_same_body(radius_m: f64, other_m: f64) -> bool {
    (radius_m / other_m - 1.0).abs() < 0.02
}
