//! Where the camera is, what is under the cursor, and what is going on.

use super::jobs::Jobs;
use super::render_thread::{PickedPoint, RenderClient};
use crate::progress::Watch;
use crate::{Place, Quality, RenderOptions};
use egui::Ui;
use glam::DVec3;
use std::time::Duration;

/// A shorter wait shows no bar, and a bar moves this often.
const PATIENCE: Duration = Duration::from_millis(250);

pub fn show(ui: &mut Ui, renderer: &RenderClient, jobs: &Jobs, quality: Quality) {
    let wait = renderer.wait().inspect(|_| ui.request_repaint_after(PATIENCE));
    let loading = wait.filter(|(waited, _)| *waited > PATIENCE).map(|(_, stage)| match stage {
        Some((stage, share)) if share < 1.0 => bar(stage, share),
        _ => bar("updating the picture".to_owned(), 1.0),
    });
    let Some(frame) = renderer.frame() else {
        return drop(egui::Sides::new().show(ui, |_| (), |ui| loading.map(|bar| ui.add(bar))));
    };
    let position = |point: DVec3| {
        let (place, altitude_m) =
            (Place::under(point), point.length() - frame.planet.scene().radius_m());
        format!("{:.5}, {:.5}, altitude {}", place.lat_deg(), place.lon_deg(), length(altitude_m))
    };
    let under = |spot: PickedPoint| {
        let slope = match spot.slope_deg {
            Some(deg) if deg > 90.0 => format!("slope {deg:.0}°, overhanging"),
            Some(deg) => format!("slope {deg:.0}°"),
            None => "sea".to_owned(),
        };
        format!("{}, {slope}, {} away", position(spot.position), length(spot.distance_m))
    };
    let state = match jobs.doing().next() {
        Some(doing) => format!("{doing}…"),
        None if renderer.is_finished() => match frame.options {
            _ if frame.is_draft => format!("{quality} quality"),
            RenderOptions { sketch: true, .. } => "sketch".to_owned(),
            RenderOptions { quality, .. } => format!("{quality} quality"),
        },
        None if frame.is_draft && frame.stats.settled => "sharpening…".to_owned(),
        None => format!("{:.0} ms a frame", frame.frame_ms.max(1.0)),
    };
    let places = |ui: &mut Ui| {
        ui.weak("Camera");
        ui.label(position(frame.view.eye)).on_hover_text(format!(
            "{} from the nearest ground or sea.",
            length(frame.clearance_m)
        ));
        if let Some(spot) = renderer.output.hovered {
            ui.separator();
            ui.weak("Cursor");
            ui.label(under(spot));
        }
    };
    egui::Sides::new().shrink_left().truncate().show(ui, places, |ui| {
        match (jobs.watch(), loading) {
            (Some(watch), _) => progress(ui, watch),
            (None, Some(bar)) => drop(ui.add(bar)),
            (None, None) => drop(ui.label(state)),
        }
    });
}

fn progress(ui: &mut Ui, watch: &Watch) {
    let is_going_on = !watch.is_cancelled();
    if ui.add_enabled(is_going_on, egui::Button::new("Cancel export").small()).clicked() {
        watch.cancel();
    }
    let (stage, share) = watch.stage().unwrap_or_default();
    ui.add(bar(stage, share));
    ui.request_repaint_after(PATIENCE);
}

fn bar(stage: String, share: f32) -> egui::ProgressBar {
    egui::ProgressBar::new(share).desired_width(260.0).text(stage)
}

fn length(metres: f64) -> String {
    match metres.abs() {
        ..100.0 => format!("{metres:.1} m"),
        ..30_000.0 => format!("{metres:.0} m"),
        _ => format!("{:.0} km", metres / 1000.0),
    }
}
