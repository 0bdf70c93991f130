//! The plot of a cut through the clicked point.

use super::jobs::{Job, Jobs, Outcome};
use super::render_thread::Frame;
use super::widgets::number;
use crate::analysis::section::{Profile, Section};
use crate::scene::Settings;
use crate::{Scene, Technique};
use egui::{Color32, Ui};
use egui_plot::{Line, LineStyle, Plot, PlotPoints};
use glam::DVec3;

const DOING: &str = "cutting the section";
/// Okabe and Ito's, which colour-blind eyes tell apart too. In the order of [`Technique::ALL`].
pub const COLOURS: [Color32; 4] = [
    Color32::from_rgb(86, 180, 233),
    Color32::from_rgb(0, 178, 125),
    Color32::from_rgb(214, 131, 177),
    Color32::from_rgb(240, 170, 20),
];
const BASE_COLOUR: Color32 = Color32::from_gray(170);

pub struct CrossSection {
    pub is_open: bool,
    /// The section's width, on a full-size planet.
    width_m: f64,
    /// Whether each technique's profile is drawn, and then the base's.
    shown: [bool; 5],
    pub section: Option<Section>,
    /// What the last one was asked for.
    asked: Option<(DVec3, f64, Scene)>,
}

impl Default for CrossSection {
    fn default() -> Self {
        Self { is_open: false, width_m: 240.0, shown: [true; 5], section: None, asked: None }
    }
}

impl CrossSection {
    /// Makes it cut again.
    pub fn forget(&mut self) {
        self.asked = None;
    }

    /// A new cut through the marker, if the last is out of date and has finished.
    pub fn next_job(
        &mut self,
        marker: Option<DVec3>,
        frame: Option<&Frame>,
        jobs: &Jobs,
    ) -> Option<Job> {
        let (Some(point), Some(frame), true) = (marker, frame, self.is_open) else {
            (self.section, self.asked) = (None, None);
            return None;
        };
        let Scene { settings, elevation, .. } = frame.planet.scene().clone();
        let Settings { planet, terrain, mut displacement, protect, shader, noise, sea, .. } =
            settings;
        displacement.technique = Technique::default();
        let settings = Settings {
            planet,
            terrain,
            displacement,
            protect,
            shader,
            noise,
            sea,
            ..Settings::default()
        };
        let (width_m, level) = (self.width_m, frame.view.forward);
        let wanted = Some((point, width_m, Scene { settings, elevation, ..Scene::default() }));
        if wanted == self.asked || jobs.doing().any(|doing| doing == DOING) {
            return None;
        }
        self.asked = wanted;
        Some(Job::new(DOING, move |planet| {
            Ok(Outcome::Cut(Box::new(Section::through(&planet, point, level, width_m)?)))
        }))
    }

    pub fn show(&mut self, ui: &Ui, picture: egui::Rect, live: Technique, has_marker: bool) {
        let mut is_open = self.is_open;
        let window = egui::Window::new("Cross-section")
            .open(&mut is_open)
            .collapsible(false)
            .pivot(egui::Align2::RIGHT_BOTTOM);
        window
            .default_pos(picture.right_bottom() - egui::vec2(8.0, 8.0))
            .default_size([340.0, 480.0])
            .show(ui.ctx(), |ui| {
                let Some(section) = &self.section else {
                    ui.label(if has_marker {
                        "Cutting…"
                    } else {
                        "Click a cliff, to cut down its slope."
                    });
                    return;
                };
                let names =
                    Technique::ALL.iter().map(Technique::to_string).chain(["base".to_owned()]);
                let profiles = section.techniques.iter().chain([&section.base]);
                let all: Vec<_> =
                    names.zip(profiles).zip(COLOURS.into_iter().chain([BASE_COLOUR])).collect();
                egui::Grid::new("overhangs").show(ui, |ui| {
                    for (((name, profile), colour), shown) in all.iter().zip(&mut self.shown) {
                        ui.checkbox(shown, egui::RichText::new(name).color(*colour));
                        let depth = if profile.overhang_m() < 0.05 {
                            "no overhang".to_owned()
                        } else {
                            format!("overhangs by {:.1} m", profile.overhang_m())
                        };
                        ui.label(depth).on_hover_text(
                            "From the lip to the back of the deepest hollow, measured level.",
                        );
                        ui.end_row();
                    }
                });
                ui.horizontal(|ui| {
                    let label = ui.label("width");
                    number(ui, label.id, &mut self.width_m, 10.0..=2000.0, " m");
                });
                let plot = Plot::new("section")
                    .data_aspect(1.0)
                    .x_axis_label("m from the point")
                    .y_axis_label("altitude, m");
                plot.show(ui, |plot| {
                    for (index, ((name, profile), colour)) in
                        all.iter().enumerate().rev().filter(|(index, _)| self.shown[*index])
                    {
                        lines(name, profile, index == live as usize)
                            .for_each(|line| plot.line(line.color(*colour)));
                    }
                });
            });
        self.is_open = is_open;
    }
}

/// The live technique's is bold, and has its overhang measured.
fn lines<'a>(
    name: &'a str,
    profile: &'a Profile,
    is_live: bool,
) -> impl Iterator<Item = Line<'static>> + 'a {
    let line = move |points: &[glam::DVec2]| {
        Line::new(name, points.iter().map(|point| point.to_array()).collect::<PlotPoints>())
    };
    let ruler = profile
        .overhang
        .filter(|_| is_live)
        .map(|[lip, back]| line(&[lip, lip.with_y(back.y), back]).style(LineStyle::dashed_dense()));
    profile
        .lines
        .iter()
        .map(move |points| line(points).width(if is_live { 2.2 } else { 1.1 }))
        .chain(ruler)
}
