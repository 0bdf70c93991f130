//! Turns billboards into cards: rectangles of the screen, each with one frame to show.
//!
//! This is done in f64 and ends in whole pixels, so billboards hold still at any radius.

use super::anchors::Anchor;
use super::art::{Art, BillboardArt};
use crate::View;
use crate::render::shared::NEAR_M;
use crate::scene::{Billboard, Stand};
use crate::sphere::LocalFrame;
use crate::sprite::Effect;
use crate::sprite::shared::SpriteJob;
use glam::{DMat3, DVec2, DVec3, IVec4, UVec2};

/// The eye is all but inside a larger billboard, and the shader's f32 could not place its texels.
const LARGEST_PX: f64 = 32_768.0;
/// Terrain must be this much nearer to hide a billboard, which covers the error of a coarse mesh.
const DEPTH_SLACK: f64 = 0.005;
/// Sheet directions by eighths of a turn, clockwise on screen from facing away.
const FACING_BY_EIGHTH: [usize; 8] = [1, 6, 2, 4, 0, 5, 3, 7];

#[derive(Default)]
pub struct Cards {
    /// Left, top, right and bottom.
    pub rects: Vec<IVec4>,
    pub jobs: Vec<SpriteJob>,
    /// Some card will look different later.
    pub animated: bool,
    /// The centre and the size of the label before, which the next keeps clear of.
    last_label_px: [DVec2; 2],
    /// Drawing order, and the billboard, for each one in view. Kept only for its room.
    in_view: Vec<(u64, Spot)>,
}

/// Where one billboard is on screen.
#[derive(Clone, Copy)]
struct Spot {
    foot_px: DVec2,
    /// Screen pixels for each of the sprite's.
    scale: f64,
    depth: f32,
    /// The billboard's heading, to the right and away on screen.
    heading: glam::Vec2,
}

pub struct Lens {
    view: View,
    view_from_planet: DMat3,
    focal_px: f64,
    size: DVec2,
    pixels_per_point: f64,
    /// The whole picture's size, and where its middle lies in this one.
    whole: DVec2,
    middle_px: DVec2,
    /// The planet's own bulk hides what is behind this ball, even where a card would poke out past it.
    solid_radius_m: f64,
}

impl Lens {
    pub fn new(view: &View, options: &crate::RenderOptions, solid_radius_m: f64) -> Self {
        let [size, whole] =
            [options.size, options.whole_size()].map(|size| UVec2::from(size).as_dvec2());
        let view_from_planet = view.planet_from_view().transpose();
        Self {
            view: *view,
            view_from_planet,
            focal_px: view.focal_px(options.whole_size()),
            size,
            pixels_per_point: options.pixels_per_point.into(),
            whole,
            middle_px: size / 2.0 + options.shift_px(),
            solid_radius_m,
        }
    }

    /// The spot, and the depth in metres along the view.
    fn spot(
        &self,
        stand: &Stand,
        anchor: Anchor,
        frame_px: f64,
        directional: bool,
    ) -> Option<(Spot, f64)> {
        let fixed_scale = if stand.size_px > 0 { f64::from(stand.size_px) / frame_px } else { 2.0 };
        let fixed_scale = fixed_scale * self.pixels_per_point;
        let (position, up, heading) = match anchor {
            Anchor::Planet { position, up, heading } => (position, up, heading),
            Anchor::Screen(share) => {
                let frame = LocalFrame::under(self.view.eye);
                let heading = self.on_screen(
                    frame.direction(stand.heading_deg, 0.0),
                    frame.up,
                    self.view_from_planet.row(2),
                );
                let foot_px = self.middle_px + (DVec2::from(share) - 0.5) * self.whole;
                return Some((Spot { foot_px, scale: fixed_scale, depth: f32::MAX, heading }, 0.0));
            }
        };
        let from_eye = position - self.view.eye;
        let (in_view, distance_m) = (self.view_from_planet * from_eye, from_eye.length());
        let toward = from_eye / distance_m;
        let lowest = self.view.eye - toward * toward.dot(self.view.eye).clamp(-distance_m, 0.0);
        let behind_planet = lowest.length_squared() < self.solid_radius_m.powi(2) && !stand.on_top;
        if in_view.z <= f64::from(NEAR_M)
            || behind_planet
            || (stand.range_m > 0.0 && distance_m > stand.range_m)
        {
            return None;
        }

        let px_per_m = self.focal_px / in_view.z;
        let scale =
            if stand.size_m > 0.0 { stand.size_m * px_per_m / frame_px } else { fixed_scale };
        // Seen from above, an upright card's top is nearer than its foot.
        let nearer_m =
            scale * frame_px / px_per_m * (-toward.dot(up)).max(0.0) + in_view.z * DEPTH_SLACK;
        let depth =
            if stand.on_top { f32::MAX } else { NEAR_M / (in_view.z - nearer_m).max(1e-9) as f32 };
        let heading =
            if directional { self.on_screen(heading, up, toward) } else { glam::Vec2::ZERO };
        Some((
            Spot { foot_px: in_view.truncate() * px_per_m + self.middle_px, scale, depth, heading },
            in_view.z,
        ))
    }

    /// From overhead, "away" is toward the top of the picture.
    fn on_screen(&self, heading: DVec3, up: DVec3, toward: DVec3) -> glam::Vec2 {
        let away = toward + self.view_from_planet.row(1) * toward.dot(up).min(0.0);
        DVec2::new(heading.dot(away.cross(up)), heading.dot(away)).as_vec2()
    }
}

/// The sheet direction for a heading. Four directions change over on the diagonals.
fn facing(heading: glam::Vec2, directions: usize) -> usize {
    if directions == 1 {
        return 0;
    }
    let steps = (heading.x.atan2(heading.y) / std::f32::consts::TAU * directions as f32).round();
    FACING_BY_EIGHTH[(steps as i32 * (8 / directions) as i32).rem_euclid(8) as usize]
}

impl Cards {
    /// Back to front, then those that are on top, then those on the screen.
    pub fn lay_out(
        &mut self,
        billboards: &[Billboard],
        anchors: &[Anchor],
        art: &Art,
        lens: &Lens,
        displace: bool,
    ) {
        let mut in_view = std::mem::take(&mut self.in_view);
        for (index, ((billboard, &anchor), own)) in
            billboards.iter().zip(anchors).zip(&art.billboards).enumerate()
        {
            let frame_px =
                own.layers.first().map_or(0, |layer| art.sheet(layer.sprite).frame_size()[1]);
            if let Some((spot, depth_m)) =
                lens.spot(&billboard.stand, anchor, frame_px.max(1).into(), own.directional)
            {
                let in_front = u64::from(billboard.stand.on_top || depth_m == 0.0);
                in_view.push((
                    in_front << 63 | u64::from(!(depth_m as f32).to_bits()) << 16 | index as u64,
                    spot,
                ));
            }
        }
        in_view.sort_unstable_by_key(|&(order, _)| order);

        self.rects.clear();
        self.jobs.clear();
        (self.animated, self.last_label_px) = (false, [DVec2::NEG_INFINITY, DVec2::ZERO]);
        for (order, spot) in in_view.drain(..) {
            let (index, before) = (usize::from(order as u16), self.jobs.len());
            let time_s = lens.view.time_s + billboards[index].stand.phase_s;
            self.add_billboard(art, &art.billboards[index], spot, time_s, lens, displace);
            self.animated |= art.billboards[index].animated && self.jobs.len() > before;
        }
        self.in_view = in_view;
    }

    /// Layers share the bottom one's centre and scale.
    fn add_billboard(
        &mut self,
        art: &Art,
        own: &BillboardArt,
        spot: Spot,
        time_s: f64,
        lens: &Lens,
        displace: bool,
    ) {
        let size_px = |id| UVec2::from(art.sheet(id).frame_size()).as_dvec2();
        let height_px =
            own.layers.first().map_or(0.0, |layer| size_px(layer.sprite).y * spot.scale);
        let mut add = |centre_px: DVec2, size_px: DVec2, job: SpriteJob| {
            let size_px = (size_px + 0.5).floor().max(DVec2::ONE);
            let low = (centre_px - size_px / 2.0 + 0.5).floor();
            if low.cmplt(lens.size).all()
                && (low + size_px).min_element() > 0.0
                && size_px.max_element() <= LARGEST_PX
            {
                self.rects.push((low.as_ivec2(), (low + size_px).as_ivec2()).into());
                self.jobs.push(SpriteJob { depth: spot.depth, ..job });
            }
        };
        for layer in &own.layers {
            let frame =
                |id| art.frame(id, facing(spot.heading, art.sheet(id).direction_count()), time_s);
            let mut job = layer.effect.job(
                frame(layer.sprite),
                layer.map.filter(|_| displace).map(frame),
                time_s,
            );
            job.noise_px *= f32::from(displace);
            add(spot.foot_px - DVec2::Y * height_px / 2.0, size_px(layer.sprite) * spot.scale, job);
        }
        if let Some(label) = own.label {
            let job = Effect::of_size(0).job(art.frame(label, 0, 0.0), None, 0.0);
            let label_px = size_px(label) * lens.pixels_per_point;
            let mut centre_px = spot.foot_px - DVec2::Y * (height_px + label_px.y / 2.0);
            let [last_px, last_size_px] = self.last_label_px;
            let apart_px = (label_px + last_size_px) / 2.0;
            if (centre_px - last_px).abs().cmplt(apart_px).all() {
                centre_px.y = last_px.y - apart_px.y;
            }
            self.last_label_px = [centre_px, label_px];
            add(centre_px, label_px, job);
        }
    }
}
