//! How the picture is drawn, and what that costs.

use crate::View;
use crate::render::statistics::{PixelCounts, percentile};
use crate::viewer::command::Command;
use crate::viewer::display::Display;
use crate::viewer::render_thread::{Gesture, RenderClient};
use crate::viewer::widgets::{labelled, menu, number};
use egui::Ui;
use egui_plot::{Line, Plot, PlotPoints};

pub fn controls(ui: &mut Ui, display: &mut Display, view: Option<View>) -> Option<Command> {
    let (options, mut command) = (&mut display.options, None);
    labelled(ui, "quality", "How finely the terrain is meshed at rest.", |ui, id| {
        menu(ui, &mut options.quality).labelled_by(id)
    });
    labelled(ui, "rasteriser", "Compute needs 64-bit atomics.", |ui, id| {
        menu(ui, &mut options.raster).labelled_by(id)
    });
    if let Some(mut fov_deg) = view.map(|view| view.fov_deg) {
        let before = fov_deg;
        labelled(ui, "field of view", "From the bottom of the picture to its top.", |ui, id| {
            number(ui, id, &mut fov_deg, 10.0..=120.0, "°")
        });
        if fov_deg != before {
            command = Some(Command::Steer(Gesture::Lens(fov_deg)));
        }
    }
    for (value, label, help) in [
        (
            &mut display.adapt,
            "adapt while moving",
            "Lowers quality and resolution when frames are slow.",
        ),
        (
            &mut options.temporal,
            "temporal anti-aliasing",
            "Blends each frame with those before it.",
        ),
        (&mut options.culling, "frustum and horizon culling", "Skips chunks that cannot be seen."),
        (
            &mut display.frozen,
            "freeze LOD and culling",
            "Keeps the chunks of this view, so that you can fly out and look at them.",
        ),
    ] {
        ui.checkbox(value, label).on_hover_text(help);
    }

    command
}

pub fn figures(ui: &mut Ui, renderer: &RenderClient) {
    let Some(frame) = renderer.frame() else { return };
    let times: PlotPoints =
        (0..).zip(&renderer.output.frames_ms).map(|(index, &ms)| [f64::from(index), ms]).collect();
    let plot = Plot::new("frame time")
        .height(80.0)
        .include_y(0.0)
        .include_x(240.0)
        .show_axes([false, true]);
    plot.sense(egui::Sense::hover())
        .allow_scroll(false)
        .allow_zoom(false)
        .y_axis_label("ms")
        .show(ui, |plot| plot.line(Line::new("frame, ms", times)));

    let (stats, [width, height]) = (frame.stats, frame.options.size);
    let mut rows = vec![("frame", format!("{:.2} ms", frame.frame_ms))];
    rows.extend(frame.passes_ms.iter().map(|(&name, ms)| (name, format!("{ms:.2} ms"))));
    rows.extend([
        ("drawn at", format!("{width} x {height}, {}, {}", frame.options.quality, frame.raster)),
        ("triangles", format!("{:.2} million", stats.triangles as f64 / 1e6)),
        ("chunks", format!("{} drawn, {} cached", stats.chunks, stats.resident)),
        (
            "GPU memory",
            format!("{:.0} MiB", frame.memory_mib + renderer.setup.background.own_memory_mib()),
        ),
    ]);
    rows.extend(frame.counts.iter().flat_map(|counts| on_screen(counts)));
    egui::Grid::new("figures").striped(true).min_col_width(96.0).show(ui, |ui| {
        for (name, value) in rows {
            ui.label(name);
            ui.label(value);
            ui.end_row();
        }
    });
}

fn on_screen(counts: &PixelCounts) -> [(&'static str, String); 4] {
    let share = |part: u32, whole: u32| 100.0 * f64::from(part) / f64::from(whole.max(1));
    let median = |bins| percentile(bins, 0.5).map_or("-".to_owned(), |value| format!("{value:.1}"));
    [
        (
            "overhang",
            format!("{:.0}% of the steep pixels", share(counts.overhanging, counts.steep)),
        ),
        ("folds", format!("{:.2}% of the pixels", share(counts.folded, counts.terrain))),
        ("median stretch", median(counts.steep_stretch.bins())),
        ("median edge", format!("{} px", median(counts.edge_px.bins()))),
    ]
}
