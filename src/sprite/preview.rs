//! Pictures for judging a map: a sheet of garments on a body, and an animation.

use super::displacer::FramePair;
use super::{Displacer, Effect};
#[cfg(feature = "cli")]
use crate::formats::font::label;
use crate::formats::sheet::{Sheet, check_size};
use crate::{Error, Result};
use image::imageops::{self, FilterType};
use image::{Rgba, RgbaImage};

const BACKGROUND: Rgba<u8> = Rgba([58, 62, 72, 255]);
const TILE: Rgba<u8> = Rgba([104, 110, 122, 255]);
const GAP: u32 = 4;
#[cfg(feature = "cli")]
const LABEL_HEIGHT: u32 = 22;
/// A longer animation is refused.
const MAX_FRAMES: usize = 600;
/// Noise changes all the time, so it is shown at this interval.
const NOISE_FRAME_S: f64 = 0.08;

/// What every preview needs.
pub struct Preview<'a> {
    pub displacer: &'a Displacer,
    pub map: Option<&'a Sheet>,
    pub effect: Effect,
    /// Drawn under each sprite, undisplaced, in this order.
    pub body: &'a [Sheet],
    pub zoom: u32,
}

/// Layers over one another, centred as the game centres them, on nothing.
pub fn stack(size: [u32; 2], layers: impl IntoIterator<Item = RgbaImage>) -> RgbaImage {
    let mut stacked = RgbaImage::new(size[0], size[1]);
    for layer in layers {
        let [x, y] = [(size[0], layer.width()), (size[1], layer.height())]
            .map(|(outer, inner)| (i64::from(outer) - i64::from(inner)) / 2);
        imageops::overlay(&mut stacked, &layer, x, y);
    }
    stacked
}

fn canvas(width: u32, height: u32) -> Result<RgbaImage> {
    check_size(width, height)
        .map_err(|cause| Error::Invalid(format!("{cause}; try a smaller --zoom")))?;
    Ok(RgbaImage::from_pixel(width, height, BACKGROUND))
}

impl Preview<'_> {
    /// One row for each garment: each direction as it was drawn, then each displaced.
    #[cfg(feature = "cli")]
    pub fn garment_sheet(&self, garments: &[(String, Sheet)]) -> Result<RgbaImage> {
        let sheets: Vec<_> = garments.iter().map(|(_, sheet)| sheet).collect();
        let (facings, frame_size) = (self.facings(&sheets), self.frame_size(&sheets));
        let [across, down] = frame_size.map(|side| side * self.zoom + GAP);
        let half_width = facings as u32 * across + 3 * GAP;
        let mut picture = canvas(
            2 * half_width - GAP,
            (garments.len() as u32).saturating_mul(down + LABEL_HEIGHT),
        )?;

        for (row, (name, garment)) in (0..).zip(garments) {
            let top = i64::from(row * (down + LABEL_HEIGHT));
            let pairs: Vec<_> =
                (0..facings).map(|facing| FramePair::at(garment, self.map, facing, 0.0)).collect();
            let displaced = self.displacer.displace(garment, self.map, &self.effect, &pairs)?;
            let halves: [(&str, Vec<_>); 2] = [
                (name, pairs.iter().map(|pair| garment.frame(pair.sprite)).collect()),
                ("displaced", displaced.into_iter().map(|frame| frame.image).collect()),
            ];
            for (left, (title, frames)) in [GAP, GAP + half_width].into_iter().zip(halves) {
                let title: String = title.chars().take(half_width as usize / 8).collect();
                imageops::overlay(&mut picture, &label(&title, 15.0), left.into(), top + 2);
                for (facing, frame) in frames.into_iter().enumerate() {
                    let tile = self.tile(frame_size, frame, facing, 0.0);
                    imageops::replace(
                        &mut picture,
                        &tile,
                        (left + facing as u32 * across).into(),
                        top + i64::from(LABEL_HEIGHT),
                    );
                }
            }
        }
        Ok(picture)
    }

    /// The directions side by side, with a picture for each moment at which any of them changes.
    pub fn animation(&self, sprite: &Sheet) -> Result<Vec<(RgbaImage, f64)>> {
        let (facings, frame_size) = (self.facings(&[sprite]), self.frame_size(&[sprite]));
        let [across, down] = frame_size.map(|side| side * self.zoom + GAP);
        let blank = canvas(facings as u32 * across + GAP, down + GAP)?;
        let times_s = self.timeline(sprite, facings);
        // A gibibyte of pictures at most.
        let most = MAX_FRAMES.min((1 << 30) / blank.len());
        if times_s.len() > most + 1 {
            let way_out = if most < MAX_FRAMES { "lower --zoom, or " } else { "" };
            return Err(Error::Invalid(format!(
                "the animation has more than {most} frames, the limit for a GIF of this size; {way_out}write a .png or an .rsi"
            )));
        }

        let mut pictures = Vec::new();
        for span_s in times_s.windows(2) {
            let pairs: Vec<_> = (0..facings)
                .map(|facing| FramePair::at(sprite, self.map, facing, span_s[0]))
                .collect();
            let mut picture = blank.clone();
            for (facing, frame) in self
                .displacer
                .displace(sprite, self.map, &self.effect, &pairs)?
                .into_iter()
                .enumerate()
            {
                let tile = self.tile(frame_size, frame.image, facing, span_s[0]);
                imageops::replace(
                    &mut picture,
                    &tile,
                    (GAP + facing as u32 * across).into(),
                    GAP.into(),
                );
            }
            pictures.push((picture, span_s[1] - span_s[0]));
        }
        Ok(pictures)
    }

    /// When each picture starts, and then when the last one ends: the longest of the loops.
    fn timeline(&self, sprite: &Sheet, facings: usize) -> Vec<f64> {
        let sheets = [sprite].into_iter().chain(self.map).chain(self.body);
        let mut loops: Vec<(Vec<f64>, f64)> = sheets
            .flat_map(|sheet| (0..facings).map(|facing| sheet.animation(facing)))
            .filter(|&(cells, loop_s)| cells.len() > 1 && loop_s > 0.0)
            .map(|(cells, loop_s)| (cells.iter().map(|cell| cell.start_s).collect(), loop_s))
            .collect();
        let mut end_s = loops.iter().map(|&(_, loop_s)| loop_s).fold(0.0, f64::max);
        if self.effect.noise.amplitude_px > 0.0 {
            loops.push((vec![0.0], NOISE_FRAME_S));
            end_s = end_s.max(self.effect.noise.loop_s);
        }
        let mut times_s = vec![0.0, if end_s > 0.0 { end_s } else { 1.0 }];
        for (starts_s, loop_s) in &loops {
            let repeats = (0..).flat_map(|lap| {
                starts_s.iter().map(move |start_s| f64::from(lap) * loop_s + start_s)
            });
            times_s.extend(repeats.take(MAX_FRAMES + 1).take_while(|&time_s| time_s < end_s));
        }
        times_s.sort_by(f64::total_cmp);
        times_s.dedup_by(|later, earlier| *later - *earlier < 1e-9);

        times_s
    }

    fn facings(&self, sprites: &[&Sheet]) -> usize {
        sprites.iter().copied().chain(self.map).map(Sheet::direction_count).max().unwrap_or(1)
    }

    fn frame_size(&self, sprites: &[&Sheet]) -> [u32; 2] {
        let sizes = || sprites.iter().copied().chain(self.body).map(Sheet::frame_size);
        [0, 1].map(|axis| sizes().map(|size| size[axis]).max().unwrap_or(1))
    }

    fn tile(&self, size: [u32; 2], top: RgbaImage, facing: usize, time_s: f64) -> RgbaImage {
        let body = self.body.iter().map(|part| part.frame(part.cell_at(facing, time_s)));
        let layers =
            [RgbaImage::from_pixel(size[0], size[1], TILE)].into_iter().chain(body).chain([top]);
        imageops::resize(
            &stack(size, layers),
            size[0] * self.zoom,
            size[1] * self.zoom,
            FilterType::Nearest,
        )
    }
}
