//! Fitting charts into a picture, as large as they will go.
//!
//! They are dropped one by one onto the skyline of those before, as in Lévy, Petitjean, Ray and Maillot,
//! "Least Squares Conformal Maps for Automatic Texture Atlas Generation" (2002).

use super::sheet::{Triangle, edges};
use glam::{UVec2, Vec2};

/// The skyline has at most this many columns.
const COLUMNS: u32 = 256;
/// Each halves the doubt about the scale.
const TRIES: usize = 9;
const TURNS: usize = 16;

pub struct Chart {
    pub layout: Vec<Vec2>,
    pub triangles: Vec<Triangle>,
}

impl Chart {
    /// Turns it to fill its box best, lying flat, with the box's corner at 0. Returns the box's size.
    fn square_up(&mut self) -> Vec2 {
        let turn =
            |step: usize| Vec2::from_angle(std::f32::consts::PI * step as f32 / TURNS as f32);
        let bounds = |turn: Vec2| {
            let turned = self.layout.iter().map(|&at| turn.rotate(at));
            turned.fold([Vec2::MAX, Vec2::MIN], |[low, high], at| [low.min(at), high.max(at)])
        };
        let cost =
            |[low, high]: [Vec2; 2]| (high - low).element_product() * (high.y - low.y).powf(0.1);
        let turns = (0..TURNS).map(turn).map(|turn| (turn, bounds(turn)));
        let (turn, [low, high]) =
            turns.min_by(|a, b| cost(a.1).total_cmp(&cost(b.1))).unwrap_or_default();
        self.layout.iter_mut().for_each(|at| *at = turn.rotate(*at) - low);
        high - low
    }

    /// For each column of texels, the least and the greatest y of what is within `margin` of it.
    fn profile(&self, scale: f32, width: f32, [margin, column]: [f32; 2]) -> Vec<[f32; 2]> {
        let mut spans =
            vec![[f32::MAX, f32::MIN]; ((width * scale + 2.0 * margin) / column) as usize + 1];
        for edge in self.triangles.iter().flat_map(|&triangle| edges(triangle)) {
            let [a, b] = edge.map(|index| self.layout[index as usize] * scale + margin);
            let (left, right) = (a.x.min(b.x), a.x.max(b.x));
            let last = (((right + margin) / column) as usize).min(spans.len() - 1);
            let first = ((left - margin) / column) as usize;
            for (index, span) in spans.iter_mut().enumerate().take(last + 1).skip(first) {
                let ends = [index as f32 * column - margin, (index + 1) as f32 * column + margin];
                let shares = ends.map(|x| ((x - a.x) / (b.x - a.x + 1e-9)).clamp(0.0, 1.0));
                let [p, q] = shares.map(|share| a.y + (b.y - a.y) * share);
                *span = [span[0].min(p.min(q) - margin), span[1].max(p.max(q) + margin)];
            }
        }
        spans
    }
}

/// Moves and scales their layouts into texels, with `margin` clear around each. Returns the texels in a metre,
/// or `None` if the margins alone would not fit.
pub fn pack(charts: &mut [Chart], size: UVec2, margin: f32) -> Option<f32> {
    let boxes: Vec<_> = charts.iter_mut().map(Chart::square_up).collect();
    let mut order: Vec<_> = (0..charts.len()).collect();
    order.sort_by(|&a, &b| boxes[b].element_product().total_cmp(&boxes[a].element_product()));
    let column = size.x.div_ceil(COLUMNS);
    let corners_at = |scale: f32| {
        let mut skyline = vec![0.0_f32; (size.x / column) as usize];
        let mut corners = vec![Vec2::ZERO; charts.len()];
        for &index in &order {
            let spans = charts[index].profile(scale, boxes[index].x, [margin, column as f32]);
            let rest = |under: &[f32]| {
                under.iter().zip(&spans).map(|(top, span)| top - span[0]).fold(0.0, f32::max)
            };
            let rests = skyline.windows(spans.len()).map(rest).enumerate();
            let (first, y) = rests.min_by(|a, b| a.1.total_cmp(&b.1))?;
            (y + boxes[index].y * scale + 2.0 * margin <= size.y as f32).then_some(())?;
            skyline[first..]
                .iter_mut()
                .zip(&spans)
                .for_each(|(top, span)| *top = top.max(y + span[1]));
            corners[index] = Vec2::new((first as u32 * column) as f32, y) + margin;
        }
        Some(corners)
    };
    let boxed_m2: f32 = boxes.iter().map(|size| size.element_product()).sum();
    let (mut range, mut best) =
        ([0.0, 1.5 * (size.as_vec2().element_product() / boxed_m2).sqrt()], None);
    for _ in 0..TRIES {
        let scale = range[0].midpoint(range[1]);
        let corners = corners_at(scale);
        range[usize::from(corners.is_none())] = scale;
        best = corners.or(best);
    }
    for (chart, corner) in charts.iter_mut().zip(best?) {
        chart.layout.iter_mut().for_each(|at| *at = corner + *at * range[0]);
    }
    Some(range[0])
}
