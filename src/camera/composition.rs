//! What makes a good picture of a cliff.

use super::thumbnail::{COLUMNS, ROWS, Shot, Thumbnail};

/// The cosine of the gentlest slope that counts as a wall.
const WALL_COSINE: f32 = 0.7;
/// Lengths are for the largest walls. Rock that is farther is background, and nearer is in the way.
const SUBJECT_M: f32 = 420.0;
const TOO_NEAR_M: f32 = 32.0;
/// What is seen beneath rock counts from the first of these multiples of that rock's distance, and in full at the
/// second. With one threshold a search would climb to its very edge, where the real mesh falls short.
const FAR_BEHIND: (f32, f32) = (3.0, 4.0);
/// Ground beneath rock counts for this much of sky, against which a profile reads better.
const GROUND_AS_SKY: f64 = 0.7;
/// Shares of the picture past which more gains little or nothing.
const ENOUGH_PROFILE: f64 = 0.02;
const ENOUGH_WALL: f64 = 0.36;
const ENOUGH_SKY: f64 = 0.25;
/// The side of the picture's middle, in pixels. An edge of the real mesh may lie three from where it is drawn here.
const MIDDLE_PX: usize = 8;

/// Shares of the picture.
#[derive(Debug, Default)]
pub struct Composition {
    sky: f64,
    wall: f64,
    floor: f64,
    too_near: f64,
    /// Sky or far ground with rock over it. Near the sides it counts for less.
    beneath_rock: f64,
    /// Of the top row, where it is not sky.
    cropped: f64,
    /// Whether the middle is all ground, so that a ray along the view meets some.
    pub is_aimed: bool,
}

impl Composition {
    /// `scale` multiplies all lengths.
    pub fn of(picture: &Thumbnail, shot: &Shot, scale: f64) -> Self {
        let (mut sums, each) = (Self::default(), ((COLUMNS * ROWS) as f64).recip());
        for (column, pixels) in picture.0.iter().enumerate() {
            let from_side = column.min(COLUMNS - 1 - column) as f64 / COLUMNS as f64;
            let mut roof_m = f32::INFINITY;
            for pixel in pixels {
                let depth_m = pixel.depth_m / scale as f32;
                let is_wall = depth_m < SUBJECT_M && pixel.normal.z < WALL_COSINE;
                let add = |sum: &mut f64, counts: bool| *sum += each * f64::from(counts);
                add(&mut sums.wall, is_wall);
                add(&mut sums.floor, depth_m.is_finite() && !is_wall);
                add(&mut sums.too_near, is_wall && depth_m < TOO_NEAR_M);
                if depth_m > FAR_BEHIND.0 * roof_m {
                    let farness = (depth_m / roof_m - FAR_BEHIND.0) / (FAR_BEHIND.1 - FAR_BEHIND.0);
                    sums.beneath_rock += each
                        * f64::from(farness.min(1.0))
                        * (4.0 * from_side).min(1.0)
                        * if depth_m.is_finite() { GROUND_AS_SKY } else { 1.0 };
                }
                if is_wall {
                    roof_m = roof_m.min(depth_m);
                }
            }
            let is_sky =
                |&row: &usize| pixels[row].depth_m.is_infinite() && shot.ray(column, row).z > 0.0;
            sums.sky += each * (0..ROWS).filter(is_sky).count() as f64;
            sums.cropped += f64::from(!is_sky(&0)) / COLUMNS as f64;
        }
        let middle = |count: usize| (count - MIDDLE_PX) / 2..(count + MIDDLE_PX) / 2;
        let mut pixels = picture.0[middle(COLUMNS)].iter().flat_map(|column| &column[middle(ROWS)]);
        Self { is_aimed: pixels.all(|pixel| pixel.depth_m.is_finite()), ..sums }
    }

    /// An overhang in profile, on a wall that has a top and a foot, with sky beside it.
    pub fn as_cliff_view(&self) -> f64 {
        let profile = self.beneath_rock / ENOUGH_PROFILE;
        (profile.min(1.0).powi(2) + 0.1 * profile.min(2.5) + 1e-3) * self.balance(1.0).powf(0.7)
    }

    /// The whole height of the wall, over open ground.
    pub fn as_ground_view(&self) -> f64 {
        (1.0 + (self.beneath_rock / ENOUGH_PROFILE).min(1.0)) * self.balance(4.0)
    }

    /// About 1 at best. `cropping` is how much it minds a top that is cut off.
    fn balance(&self, cropping: f64) -> f64 {
        let enough = |share: f64, wanted: f64| 0.02 + (share / wanted).min(1.0);
        let crowded = (self.wall - 1.5 * ENOUGH_WALL).max(0.0);
        enough(self.wall, ENOUGH_WALL).powi(2)
            * enough(self.sky, ENOUGH_SKY)
            * enough(self.floor + 0.06, 0.2)
            * (-cropping * self.cropped - 8.0 * self.too_near - 4.0 * crowded).exp()
    }
}
