//! Derives a map from sprites as they were and as an artist redrew them.
//!
//! Pixel art has few colours, so each pixel could have come from dozens of places, and picking any
//! one gives a map that shreds every other garment. This picks them all together: as few wrong
//! pixels as can be, and then neighbours' offsets as alike as can be. That is a Markov random
//! field, solved by Kolmogorov's sequential tree-reweighted message passing (2006), with the
//! distance transform of Felzenszwalb and Huttenlocher (2006) for the messages.

use super::NEUTRAL;
use crate::formats::sheet::{Cell, Sheet};
use crate::{Error, Result};

/// The cost of one wrong pixel, which is more than its four neighbours could ever gain by it.
const WRONG: f32 = 100.0;
/// A step between neighbours' offsets costs 1 for each pixel, up to this: a limb may move alone.
const TEAR: f32 = 4.0;
/// For each pixel of offset, so that ground with nothing on it comes to rest.
const STRAY: f32 = 0.01;
/// Cutting a pixel out hides it in every other garment too, so it is better read from a blank.
const CUT: f32 = 0.5;
const ROUNDS: usize = 16;
/// Pixels in a frame times offsets to choose from. Each takes 20 bytes.
const MAX_CHOICES: usize = 1 << 25;

/// A map of size 127 whose offsets are at most `reach` pixels each way.
pub fn fit(pairs: &[[Sheet; 2]], reach: u32) -> Result<Sheet> {
    let shape = |sheet: &Sheet| (sheet.frame_size(), sheet.direction_count());
    let first =
        pairs.first().ok_or_else(|| Error::Invalid("there is no pair to fit".to_owned()))?;
    let (size @ [width, height], directions) = shape(&first[0]);
    if let Some(odd) = pairs.iter().flatten().position(|sheet| shape(sheet) != (size, directions)) {
        let pair = odd / 2 + 1;
        return Err(Error::Invalid(format!(
            "pair {pair} differs from the first sprite, which has {directions} direction(s) of {width}x{height}"
        )));
    }
    let side = 2 * reach.min(127) as usize + 1;
    if (width * height) as usize * side * side > MAX_CHOICES {
        return Err(Error::Invalid(format!(
            "frames of {width}x{height} are too large to fit with a reach of {reach}; lower --reach"
        )));
    }

    let mut map = Sheet::filled(size, directions, NEUTRAL)?;
    for cell in map.cells().collect::<Vec<_>>() {
        let frames = pairs.iter().flat_map(|[before, after]| {
            let cells = after.animation(cell.direction).0.iter();
            cells.map(move |&redrawn| {
                [(before, before.cell_at(cell.direction, redrawn.start_s)), (after, redrawn)]
            })
        });
        let problem = Problem { frames: frames.collect(), size, side };
        for (at, choice) in map.frame_pixels().zip(problem.solve()) {
            let [red, green] = problem.offset(choice).map(|offset| (128 + offset) as u8);
            let is_cut = problem.cut_cost(at) < problem.read_cost(at, choice);
            map.set(cell, at, [red, green, 0, if is_cut { 0 } else { 255 }]);
        }
    }
    Ok(map)
}

/// The share of the pixels that show in either sheet which are the same in both.
pub fn agreement(a: &Sheet, b: &Sheet) -> f64 {
    let pixels = a.cells().flat_map(|cell| {
        let other = b.cell_at(cell.direction, cell.start_s);
        a.frame_pixels().map(move |at| [a.get(cell, at), b.get(other, at)])
    });
    let shown: Vec<_> = pixels.filter(|[a, b]| a[3] > 0 || b[3] > 0).collect();
    1.0 - shown.iter().filter(|[a, b]| a != b).count() as f64 / shown.len().max(1) as f64
}

/// 0 for the same colour; among wrong ones, the nearer costs a little less.
fn mismatch(a: [u8; 4], b: [u8; 4]) -> f32 {
    if a == b || (a[3], b[3]) == (0, 0) {
        return 0.0;
    }
    WRONG + a.iter().zip(b).map(|(a, b)| f32::from(a.abs_diff(b))).sum::<f32>() / 64.0
}

/// One direction. A choice is an index into the square of offsets.
struct Problem<'a> {
    frames: Vec<[(&'a Sheet, Cell); 2]>,
    size: [u32; 2],
    side: usize,
}

impl Problem<'_> {
    fn offset(&self, choice: usize) -> [i32; 2] {
        [choice % self.side, choice / self.side].map(|along| along as i32 - self.side as i32 / 2)
    }

    fn read_cost(&self, at: [u32; 2], choice: usize) -> f32 {
        let from = [0, 1].map(|axis| at[axis].wrapping_add_signed(self.offset(choice)[axis]));
        if from[0] >= self.size[0] || from[1] >= self.size[1] {
            return f32::INFINITY;
        }
        self.frames
            .iter()
            .map(|[(before, old), (after, new)]| {
                mismatch(before.get(*old, from), after.get(*new, at))
            })
            .sum()
    }

    fn cut_cost(&self, at: [u32; 2]) -> f32 {
        CUT + self
            .frames
            .iter()
            .map(|[_, (after, cell)]| mismatch([0; 4], after.get(*cell, at)))
            .sum::<f32>()
    }

    /// Each pixel's choice, in rows from the top.
    fn solve(&self) -> Vec<usize> {
        let ([width, height], choices) =
            (self.size.map(|side| side as usize), self.side * self.side);
        let own_costs = |pixel: usize| -> Vec<f32> {
            let at = [pixel % width, pixel / width].map(|along| along as u32);
            let (cut, stray) =
                (self.cut_cost(at), |choice| self.offset(choice).map(i32::abs).iter().sum::<i32>());
            (0..choices)
                .map(|choice| self.read_cost(at, choice).min(cut) + STRAY * stray(choice) as f32)
                .collect()
        };
        let own: Vec<_> = (0..width * height).map(own_costs).collect();
        // Left, above, right and below; the opposite of a side is two further on.
        let neighbour = |pixel: usize, side: usize| match side {
            0 => (!pixel.is_multiple_of(width)).then(|| pixel - 1),
            1 => pixel.checked_sub(width),
            2 => (pixel % width + 1 < width).then_some(pixel + 1),
            _ => (pixel + width < width * height).then_some(pixel + width),
        };

        // What each pixel has heard from each side.
        let mut heard = vec![[(); 4].map(|()| vec![0.0; choices]); own.len()];
        let forward = (0..own.len()).map(|pixel| (pixel, [2, 3]));
        let backward = (0..own.len()).rev().map(|pixel| (pixel, [0, 1]));
        for (pixel, sides) in forward.chain(backward).cycle().take(2 * ROUNDS * own.len()) {
            let belief: Vec<f32> = (0..choices)
                .map(|c| own[pixel][c] + heard[pixel].iter().map(|from| from[c]).sum::<f32>())
                .collect();
            for (side, other) in
                sides.into_iter().filter_map(|side| Some((side, neighbour(pixel, side)?)))
            {
                // Each pixel lies on two chains, its row and its column.
                let told = belief
                    .iter()
                    .zip(&heard[pixel][side])
                    .map(|(belief, echo)| belief / 2.0 - echo);
                heard[other][(side + 2) % 4] = self.spread(told.collect());
            }
        }

        // Each pixel chooses in turn, given the choices already made.
        let mut chosen: Vec<usize> = Vec::new();
        for pixel in 0..own.len() {
            let cost = |c: usize| {
                let earlier = [0, 1].into_iter().filter_map(|side| neighbour(pixel, side));
                let tears: f32 = earlier.map(|other| self.tear(c, chosen[other])).sum();
                own[pixel][c] + heard[pixel][2][c] + heard[pixel][3][c] + tears
            };
            chosen.push((0..choices).min_by(|&a, &b| cost(a).total_cmp(&cost(b))).unwrap_or(0));
        }
        chosen
    }

    fn tear(&self, a: usize, b: usize) -> f32 {
        let [a, b] = [a, b].map(|choice| self.offset(choice));
        ((a[0].abs_diff(b[0]) + a[1].abs_diff(b[1])) as f32).min(TEAR)
    }

    /// For each choice, the least of any other's cost plus the tear between them, down to 0.
    fn spread(&self, mut costs: Vec<f32>) -> Vec<f32> {
        let (side, least) = (self.side, costs.iter().copied().fold(f32::MAX, f32::min));
        // The second sweep runs over the reversed square, and so the other way.
        for _ in 0..2 {
            for c in 0..costs.len() {
                let left = if c % side > 0 { costs[c - 1] } else { f32::MAX };
                let above = if c >= side { costs[c - side] } else { f32::MAX };
                costs[c] = costs[c].min(left.min(above) + 1.0);
            }
            costs.reverse();
        }
        costs.into_iter().map(|cost| (cost - least).min(TEAR)).collect()
    }
}
