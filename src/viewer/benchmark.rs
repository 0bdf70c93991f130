//! Times the viewer itself: it flies along the cliff as the keys would, and then lets it sharpen.

use super::render_thread::Gesture;
use super::session::Session;
use crate::bench::Spread;
use glam::DVec3;
use serde_json::{Value, json};
use std::time::{Duration, Instant};

const FLIGHT: Duration = Duration::from_secs(20);
/// What holding D and W gives; then back again with A and S.
const THRUST: DVec3 = DVec3::new(0.9, 0.9, 0.0);
/// The panel is asked to draw this often, to see how late it is.
const PULSE: Duration = Duration::from_millis(100);

#[derive(Default)]
pub struct Benchmark {
    began: Option<Instant>,
    last_pass: Option<Instant>,
    panel_gaps_ms: Vec<f64>,
    /// When each frame of the flight came, with its number.
    arrivals: Vec<(Instant, u64)>,
    least_size: Option<[u32; 2]>,
}

impl Benchmark {
    /// Call it in every pass of the window. Returns the figures once it is over.
    pub fn step(&mut self, ui: &egui::Ui, session: &Session) -> Option<Value> {
        let (now, frame) = (Instant::now(), session.renderer.frame()?);
        if self.began.is_none() && !session.renderer.is_finished() {
            return None;
        }
        let flown = now - *self.began.get_or_insert(now);
        self.panel_gaps_ms
            .extend(self.last_pass.replace(now).map(|last| (now - last).as_secs_f64() * 1e3));
        let leg = (4.0 * flown.div_duration_f64(FLIGHT)) as usize;
        let thrust = [
            THRUST,
            -THRUST,
            THRUST * DVec3::new(-1.0, 1.0, 1.0),
            THRUST * DVec3::new(1.0, -1.0, 1.0),
        ];
        session.renderer.steer(Gesture::Thrust(thrust.get(leg).copied().unwrap_or_default(), now));
        if flown < FLIGHT {
            if self.arrivals.last().is_none_or(|last| last.1 != session.renderer.output.frame_count)
            {
                self.arrivals.push((now, session.renderer.output.frame_count));
                self.least_size = self.least_size.into_iter().chain([frame.options.size]).min();
            }
        } else if session.renderer.is_finished() {
            let gaps_ms =
                self.arrivals.windows(2).map(|pair| (pair[1].0 - pair[0].0).as_secs_f64() * 1e3);
            let window = ui.ctx().content_rect().size() * ui.pixels_per_point();
            return Some(json!({
                "adapter": frame.planet.gpu().description(),
                "window": [window.x as u32, window.y as u32],
                "least_size": self.least_size,
                "frames_per_second": (self.arrivals.len() - 1) as f64 / FLIGHT.as_secs_f64(),
                "frame_ms": Spread::of(gaps_ms),
                "panel_gap_ms": Spread::of(self.panel_gaps_ms.iter().copied()),
                "sharp_size": session.display.options.size,
                "sharp_quality": session.display.options.quality.to_string(),
                "sharpen_ms": (flown - FLIGHT).as_secs_f64() * 1e3,
            }));
        }
        ui.request_repaint_after(PULSE);
        None
    }
}
