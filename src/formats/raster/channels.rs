//! Colour and alpha channels: taking them apart, and finding the grey in them.

use super::RasterFile;

/// Dithering and JPEG's chroma leave a grey picture's channels this far apart, on average and at
/// worst, as shares of its brightest value.
const GREY_SPREAD: [f32; 2] = [2.0 / 255.0, 16.0 / 255.0];

/// Three planes for colour, and one for grey, with or without alpha.
pub fn planes_of(channels: usize) -> usize {
    if channels >= 3 { 3 } else { 1 }
}

/// Anything that is not wholly clear stays over 0.
pub fn opacity(share: f32) -> u8 {
    (share * 255.0).ceil() as u8
}

impl RasterFile {
    /// Adds pixels of grey or RGB, each with alpha last if `channels` is even.
    pub(super) fn push_pixels<T: Copy>(
        &mut self,
        samples: &[T],
        channels: usize,
        value: fn(T) -> f32,
    ) {
        let channel = |index: usize| samples[index..].iter().step_by(channels).copied().map(value);
        self.planes.iter_mut().enumerate().for_each(|(index, plane)| plane.extend(channel(index)));
        if channels.is_multiple_of(2) {
            let span = self.stored.span() as f32;
            self.alpha.extend(channel(channels - 1).map(|alpha| opacity(alpha / span)));
        }
    }

    /// Takes alpha that the values have been multiplied by, as shares.
    pub(super) fn unpremultiply(&mut self, alpha: &[f32]) {
        for plane in &mut self.planes {
            let partly_clear = plane.iter_mut().zip(alpha).filter(|(_, a)| **a > 0.0 && **a < 1.0);
            partly_clear.for_each(|(value, alpha)| *value /= alpha);
        }
        self.alpha = alpha.iter().copied().map(opacity).collect();
    }

    /// Turns the values of clear pixels into NaN.
    pub fn void_clear_pixels(&mut self) {
        for plane in &mut self.planes {
            let clear = plane.iter_mut().zip(&self.alpha).filter(|(_, alpha)| **alpha == 0);
            clear.for_each(|(value, _)| *value = f32::NAN);
        }
    }

    /// Leaves one plane if the picture is grey, or red alone as float heights often are. Says
    /// whether there is then one.
    pub fn merge_grey(&mut self) -> bool {
        let [red, green, blue] = &mut self.planes[..] else { return true };
        let (mut count, mut sum, mut worst, mut brightest, mut beside_red) =
            (0, 0.0, 0_f32, 0_f32, 0_f32);
        for ((&r, &g), &b) in
            red.iter().zip(&*green).zip(&*blue).filter(|((r, _), _)| r.is_finite())
        {
            let spread = r.max(g).max(b) - r.min(g).min(b);
            (count, sum, worst) = (count + 1, sum + f64::from(spread), worst.max(spread));
            (brightest, beside_red) = (brightest.max(r), beside_red.max(g.abs()).max(b.abs()));
        }
        if worst > 0.0 && beside_red > 0.0 {
            let mean = (sum / f64::from(count)) as f32;
            if mean > GREY_SPREAD[0] * brightest || worst > GREY_SPREAD[1] * brightest {
                return false;
            }
            red.iter_mut().zip(&*green).zip(&*blue).for_each(|((r, g), b)| *r = (*r + g + b) / 3.0);
        }
        self.planes.truncate(1);
        true
    }
}
