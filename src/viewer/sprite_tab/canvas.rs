//! The sprite tab's three zoomed pictures.

use crate::Result;
use crate::sprite::displacer::{Displaced, FramePair};
use crate::sprite::document::Document;
use crate::sprite::preview::stack;
use crate::sprite::{Displacer, Effect};
use egui::{Color32, Pos2, Rect, Stroke, StrokeKind, TextureHandle, Ui, Vec2, vec2};
use image::RgbaImage;

const TITLES: [&str; 3] = ["sprite", "map", "result"];
const BACKGROUND: Color32 = Color32::from_rgb(104, 110, 122);
const OUTSIDE: Color32 = Color32::from_rgb(255, 40, 40);
/// Arrows are drawn only where a pixel has this many points of room.
const LEAST_ARROW_ZOOM: f32 = 5.0;

#[derive(Default)]
pub struct Canvases {
    shown: Option<Shown>,
}

struct Shown {
    /// The garment's frame, the map's, the body's and the effect that the pictures were made from.
    from: (Vec<RgbaImage>, Effect),
    textures: [TextureHandle; 3],
    traced: Displaced,
}

impl Canvases {
    /// Makes the pictures anew if what they show has changed.
    pub fn update(
        &mut self,
        context: &egui::Context,
        displacer: &Displacer,
        document: &Document,
        effect: Effect,
        (facing, time_s): (usize, f64),
    ) -> Result<()> {
        let (map, garment) = (&document.map, document.sheet(1).unwrap_or(&document.map));
        let sheets = [garment, map].into_iter().chain(document.sheet(2));
        let from = (
            sheets.map(|sheet| sheet.frame(sheet.cell_at(facing, time_s))).collect::<Vec<_>>(),
            effect,
        );
        if self.shown.as_ref().is_some_and(|shown| shown.from == from) {
            return Ok(());
        }
        let displace = |sprite| {
            displacer.displace(
                sprite,
                Some(map),
                &effect,
                &[FramePair::at(sprite, Some(map), facing, time_s)],
            )
        };
        let (Some(result), Some(traced)) = (displace(garment)?.pop(), displace(map)?.pop()) else {
            return Ok(());
        };

        let on_body =
            |top: &RgbaImage| stack(garment.frame_size(), from.0[2..].iter().chain([top]).cloned());
        let pictures = [on_body(&from.0[0]), visible_map(&from.0[1]), on_body(&result.image)];
        let textures = pictures.map(|picture| {
            let size = [picture.width(), picture.height()].map(|side| side as usize);
            let image = egui::ColorImage::from_rgba_unmultiplied(size, &picture);
            context.load_texture("sprite", image, egui::TextureOptions::NEAREST)
        });
        self.shown = Some(Shown { from, textures, traced });
        Ok(())
    }

    /// Dragging on any of the pictures changes the selection, which is in the map's pixels.
    pub fn show(&self, ui: &mut Ui, selection: &mut Option<[u32; 4]>, arrows: bool) {
        let Some(shown) = &self.shown else { return };
        let (map, frame) = (&shown.from.0[1], shown.textures[1].resolution_vec2());
        let room = vec2(ui.available_width() / 3.0 - 8.0, ui.available_height() - 70.0) / frame;
        let zoom = if room.min_elem() >= 1.0 {
            room.min_elem().floor()
        } else {
            room.min_elem().max(0.01)
        };

        let mut hovered = None;
        ui.horizontal_top(|ui| {
            for (title, texture) in TITLES.into_iter().zip(&shown.textures) {
                ui.vertical(|ui| {
                    ui.label(title);
                    let (area, response) =
                        ui.allocate_exact_size(frame * zoom, egui::Sense::drag());
                    let grid = Grid { area, zoom, size: map.dimensions().into() };
                    let painter = ui.painter_at(area.expand(2.0));
                    painter.rect_filled(area, 0.0, BACKGROUND);
                    painter.image(
                        texture.id(),
                        area,
                        Rect::from_min_size(Pos2::ZERO, Vec2::ONE),
                        Color32::WHITE,
                    );
                    if title != "sprite" {
                        shown.annotate(&painter, &grid, arrows && title == "map");
                    }
                    let start = ui.input(|input| input.pointer.press_origin());
                    if let (Some(start), Some(end)) = (start, response.interact_pointer_pos()) {
                        *selection = Some(grid.between(start, end));
                    }
                    if let Some(rect) = *selection {
                        painter.rect_stroke(
                            grid.rect(rect),
                            0.0,
                            Stroke::new(1.5, Color32::YELLOW),
                            StrokeKind::Outside,
                        );
                    }
                    hovered = hovered.or(response.hover_pos().map(|at| grid.pixel(at)));
                });
            }
        });

        let outside = shown.reads_outside().count();
        if outside > 0 {
            ui.colored_label(OUTSIDE, format!("{outside} pixel(s) read outside the frame"));
        }
        if let Some(at @ [x, y]) = hovered {
            let [dx, dy] = shown.traced.offset(at);
            ui.label(format!(
                "pixel {x},{y} is {:?} and reads from {dx:+},{dy:+}",
                map.get_pixel(x, y).0
            ));
        }
    }
}

impl Shown {
    fn uncut(&self) -> impl Iterator<Item = [u32; 2]> {
        self.from.0[1]
            .enumerate_pixels()
            .filter(|(_, _, pixel)| pixel[3] > 0)
            .map(|(x, y, _)| [x, y])
    }

    fn reads_outside(&self) -> impl Iterator<Item = [u32; 2]> {
        self.uncut().filter(|&at| self.traced.read_outside(at).is_some())
    }

    /// An arrow points the way that the picture moves, and is longer for a longer move.
    fn annotate(&self, painter: &egui::Painter, grid: &Grid, arrows: bool) {
        for [x, y] in self.reads_outside() {
            painter.rect_filled(grid.rect([x, y, 1, 1]), 0.0, OUTSIDE.gamma_multiply(0.8));
        }
        for at @ [x, y] in self.uncut().filter(|_| arrows && grid.zoom >= LEAST_ARROW_ZOOM) {
            let moved = -Vec2::from(self.traced.offset(at).map(|pixels| pixels as f32));
            if moved != Vec2::ZERO {
                let arrow =
                    moved.normalized() * grid.zoom * (0.45 + 0.15 * moved.length()).min(0.95);
                let (tip, stroke) = (
                    grid.rect([x, y, 1, 1]).center() + arrow / 2.0,
                    Stroke::new(1.0, Color32::WHITE),
                );
                let barb = moved.normalized() * grid.zoom * 0.25;
                for back in [arrow, barb + barb.rot90(), barb - barb.rot90()] {
                    painter.line_segment([tip - back, tip], stroke);
                }
            }
        }
    }
}

/// One step from 128 cannot be seen, so each is shown as twenty-four.
fn visible_map(map: &RgbaImage) -> RgbaImage {
    let mut shown = map.clone();
    for pixel in shown.pixels_mut() {
        for channel in &mut pixel.0[..2] {
            *channel = (96 + (i32::from(*channel) - 128) * 24).clamp(0, 220) as u8;
        }
    }
    shown
}

/// The map's pixels on screen.
struct Grid {
    area: Rect,
    zoom: f32,
    size: [u32; 2],
}

impl Grid {
    fn pixel(&self, at: Pos2) -> [u32; 2] {
        let within = (at - self.area.min) / self.zoom;
        [0, 1].map(|axis| (within[axis] as u32).min(self.size[axis] - 1))
    }

    fn between(&self, start: Pos2, end: Pos2) -> [u32; 4] {
        let ([left, top], [right, bottom]) =
            (self.pixel(start.min(end)), self.pixel(start.max(end)));
        [left, top, right - left + 1, bottom - top + 1]
    }

    fn rect(&self, rect: [u32; 4]) -> Rect {
        let [x, y, width, height] = rect.map(|pixels| pixels as f32 * self.zoom);
        Rect::from_min_size(self.area.min + vec2(x, y), vec2(width, height))
    }
}
