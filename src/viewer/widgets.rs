//! Widgets made from the settings' declarations: each a label, a value with its unit, and a reset.

use super::idle::Idle;
use super::labels::{label_of, suffix};
use crate::names::Choice;
use crate::scene::changes::entries;
use crate::scene::{Group, Setting, Value};
use egui::{Response, Ui};
use std::ops::RangeInclusive;

const LABEL_WIDTH: f32 = 96.0;
const NUMBER_WIDTH: f32 = 72.0;
const RESET_WIDTH: f32 = 22.0;
/// With less room, a number has only its field.
const LEAST_SLIDER_WIDTH: f32 = 24.0;

/// The controls of one group of settings.
pub struct Form<'a, G> {
    group: &'a mut G,
    /// Every key, with what it resets to.
    usual: Vec<(String, Option<toml_edit::Value>)>,
    pub idle: Vec<Idle>,
    /// The key of a file that the user wants to choose.
    pub browsed: Option<String>,
}

impl<'a, G: Group + Clone> Form<'a, G> {
    pub fn new(group: &'a mut G, usual: &G) -> Self {
        Self { group, usual: entries(usual), idle: Vec::new(), browsed: None }
    }

    pub fn group(&mut self) -> &mut G {
        self.group
    }

    /// One key's control, under another label than its own name.
    pub fn row(&mut self, ui: &mut Ui, key: &str, label: &str) {
        let usual =
            self.usual.iter().find(|entry| entry.0 == key).and_then(|entry| entry.1.as_ref());
        let idle = self.idle.iter().find(|idle| idle.key == key).map(|idle| idle.reason.as_str());
        self.group.each(&mut |setting| {
            if setting.key == key {
                let shown = ui
                    .push_id(key, |ui| {
                        ui.add_enabled_ui(idle.is_none(), |ui| row(ui, label, setting, usual))
                    })
                    .inner;
                if let Some(reason) = idle {
                    ui.interact(
                        shown.response.rect,
                        ui.scope_id().with((key, "idle")),
                        egui::Sense::hover(),
                    )
                    .on_hover_text(reason);
                }
                self.browsed = shown.inner.then(|| key.to_owned()).or(self.browsed.take());
            }
        });
    }

    /// A table, folded and indented under a title.
    pub fn section(&mut self, ui: &mut Ui, title: &str, table: &str, skipped: &[&str]) {
        egui::CollapsingHeader::new(title)
            .id_salt(table)
            .show(ui, |ui| self.table(ui, table, skipped));
    }

    /// The keys of a table but those in `skipped`, and then its own tables, folded.
    pub fn table(&mut self, ui: &mut Ui, table: &str, skipped: &[&str]) {
        let prefix = if table.is_empty() { String::new() } else { format!("{table}.") };
        let names = self.usual.iter().filter_map(|(key, _)| key.strip_prefix(&prefix));
        let mut parts: Vec<_> = names
            .map(|name| (name.contains('.'), name.split('.').next().unwrap_or(name).to_owned()))
            .collect();
        parts.dedup();
        parts.sort_by_key(|&(is_table, _)| is_table);
        for (is_table, name) in
            parts.into_iter().filter(|(_, name)| !skipped.contains(&name.as_str()))
        {
            let key = format!("{prefix}{name}");
            if is_table {
                self.section(ui, &label_of(&name), &key, skipped);
            } else {
                self.row(ui, &key, &label_of(&name));
            }
        }
    }
}

/// A label of the usual width, and then `body`.
pub fn labelled<R>(
    ui: &mut Ui,
    label: &str,
    help: &str,
    body: impl FnOnce(&mut Ui, egui::Id) -> R,
) -> R {
    let row = ui.horizontal(|ui| {
        let size = egui::vec2(LABEL_WIDTH, ui.spacing().interact_size.y);
        let cell = ui.allocate_ui_with_layout(
            size,
            egui::Layout::left_to_right(egui::Align::Center),
            |ui| {
                ui.set_min_size(size);
                ui.add(egui::Label::new(label).truncate().selectable(false)).on_hover_text(help).id
            },
        );
        ui.spacing_mut().slider_width =
            ui.available_width() - NUMBER_WIDTH - RESET_WIDTH - 2.0 * ui.spacing().item_spacing.x;
        body(ui, cell.inner)
    });
    row.inner
}

/// Returns whether the user wants to choose its file.
fn row(ui: &mut Ui, label: &str, mut setting: Setting, usual: Option<&toml_edit::Value>) -> bool {
    let help = format!("{}\n{}: {}", setting.help, setting.key, setting.allowed());
    labelled(ui, label, &help, |ui, label_id| {
        let response = widget(ui, label_id, &mut setting).on_hover_text(&help);
        let is_browsed = matches!(setting.value, Value::Path(_)) && response.clicked();
        let text = |value: Option<&toml_edit::Value>| {
            value.map_or("none".to_owned(), |value| value.to_string().replace("\"\"", "none"))
        };
        let differs = text(setting.to_toml().as_ref()) != text(usual);
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            let reset = ui.add_enabled(
                differs,
                egui::Button::new("").frame(differs).min_size(egui::Vec2::splat(RESET_WIDTH - 4.0)),
            );
            paint_reset(ui, &reset);
            reset.widget_info(|| {
                egui::WidgetInfo::labeled(egui::Role::Button, differs, format!("reset {label}"))
            });
            if reset.on_hover_text(format!("Reset to {}", text(usual))).clicked() {
                setting.restore(usual);
            }
        });
        is_browsed
    })
}

/// An arrow that circles back, which the font lacks.
fn paint_reset(ui: &Ui, button: &Response) {
    let colour = if button.enabled() {
        ui.visuals().strong_text_color()
    } else {
        ui.visuals().weak_text_color().gamma_multiply(0.5)
    };
    let at =
        |step: u8| button.rect.center() + 4.5 * egui::Vec2::angled(-2.4 + 0.42 * f32::from(step));
    ui.painter().line((0..13).map(at).collect(), (1.3, colour));
    ui.painter().line(
        vec![
            at(0) + egui::vec2(-0.5, -3.0),
            at(0) + egui::vec2(-0.5, 1.0),
            at(0) + egui::vec2(3.5, 1.0),
        ],
        (1.3, colour),
    );
}

fn widget(ui: &mut Ui, label: egui::Id, setting: &mut Setting) -> Response {
    let suffix = suffix(setting);
    let response = match &mut setting.value {
        Value::Number(value, range) => return number(ui, label, *value, range.clone(), &suffix),
        Value::Count(value, range) => return number(ui, label, *value, range.clone(), &suffix),
        Value::Optional(value, range) => {
            let mut auto = value.is_none();
            let start = if range.contains(&1000.0) {
                1000.0_f64.min(range.end() / 100.0)
            } else {
                range.start().midpoint(*range.end())
            };
            let mut shown = value.unwrap_or(start);
            let mut response = ui.checkbox(&mut auto, "auto");
            ui.spacing_mut().slider_width -= 56.0;
            // A number beside `auto` would not be the one in force.
            if !auto {
                response = number(ui, label, &mut shown, range.clone(), &suffix);
            }
            **value = (!auto).then_some(shown);
            return response;
        }
        Value::Switch(value) => ui.checkbox(value, ""),
        Value::Choice(value) => menu(ui, *value),
        Value::Colour(colour) => {
            let [r, g, b, alpha] = colour.0;
            let mut rgb = [r, g, b];
            let response = ui.color_edit_button_srgb(&mut rgb);
            colour.0 = [rgb[0], rgb[1], rgb[2], alpha];
            response
        }
        Value::Path(path) => {
            let name = path.file_name().map_or("choose…".into(), |name| name.to_string_lossy());
            ui.add_sized(
                [wide(ui), ui.spacing().interact_size.y],
                egui::Button::new(name).truncate(),
            )
        }
        Value::Points(points) => ui.label(format!("{} points", points.len())),
        Value::Numbers(..) | Value::Text(..) => typed(ui, setting),
    };
    response.labelled_by(label)
}

fn wide(ui: &Ui) -> f32 {
    ui.spacing().slider_width + ui.spacing().item_spacing.x + NUMBER_WIDTH
}

/// A slider and a field; or for a range that no slider could span, the field alone.
pub fn number<N: egui::emath::Numeric>(
    ui: &mut Ui,
    label: egui::Id,
    value: &mut N,
    range: RangeInclusive<N>,
    suffix: &str,
) -> Response {
    let [low, high] = [range.start(), range.end()].map(|end| end.to_f64());
    let has_slider = low > 0.0 || high - low <= 40_000.0;
    if has_slider && ui.spacing().slider_width >= LEAST_SLIDER_WIDTH {
        // Left to clamp, a slider would round the values of a scene file just by showing them.
        let slider = egui::Slider::new(value, range.clone()).clamping(egui::SliderClamping::Edits);
        ui.add(
            slider
                .logarithmic(low > 0.0 && high / low > 50.0)
                .show_value(false)
                .trailing_fill(true),
        )
        .labelled_by(label);
    }
    let speed = match has_slider {
        true => ((high - low) / 400.0).min(value.to_f64().abs().max(low) / 50.0).max(1e-3),
        false if N::INTEGRAL => 0.05,
        false => (value.to_f64().abs() / 200.0).max(0.01),
    };
    let field = egui::DragValue::new(value)
        .range(range)
        .clamp_existing_to_range(false)
        .update_while_editing(false);
    ui.add_sized(
        [NUMBER_WIDTH, ui.spacing().interact_size.y],
        field
            .speed(speed)
            .max_decimals(if N::INTEGRAL { 0 } else { 4 })
            .suffix(suffix)
            .custom_parser(|text| typed_number(text, suffix)),
    )
    .labelled_by(label)
}

/// With or without its unit, and with a decimal point or a comma.
fn typed_number(text: &str, unit: &str) -> Option<f64> {
    let text = text.trim().trim_end_matches(unit.trim()).replace(' ', "").replace('\u{2212}', "-");
    // In 1,200 the comma may well part thousands.
    let is_decimal = text
        .split_once(',')
        .is_none_or(|(whole, rest)| rest.len() != 3 || whole.ends_with('0') && whole.len() == 1);
    text.replace(',', if is_decimal { "." } else { "" })
        .parse()
        .ok()
        .filter(|value: &f64| value.is_finite())
}

pub fn menu(ui: &mut Ui, value: &mut dyn Choice) -> Response {
    let (names, mut index) = (value.names(), value.index());
    let menu = egui::ComboBox::from_id_salt(names).width(wide(ui)).height(400.0);
    let response = menu.show_index(ui, &mut index, names.len(), |index| names[index]);
    value.choose(index);
    response
}

/// Text that takes effect once it is entered, and turns red while it does not fit.
fn typed(ui: &mut Ui, setting: &mut Setting) -> Response {
    let (id, current) = (ui.scope_id().with("text"), setting.to_toml());
    let is_list = matches!(setting.value, Value::Numbers(..));
    let shown = current.as_ref().map(|value| {
        value.as_str().map_or_else(|| value.to_string().replace(['[', ']'], ""), str::to_owned)
    });
    let mut text = ui.data(|data| data.get_temp(id)).unwrap_or_else(|| shown.unwrap_or_default());
    let mut take = |text: &str| match is_list {
        true if text.trim().is_empty() => {
            setting.restore(None);
            true
        }
        true => format!("[{text}]").parse().is_ok_and(|list| setting.assign(&list).is_ok()),
        false => setting.assign(&text.into()).is_ok(),
    };
    let colour = (!take(&text)).then(|| ui.visuals().error_fg_color);
    let response = ui.add(
        egui::TextEdit::singleline(&mut text).text_color_opt(colour).desired_width(wide(ui) - 8.0),
    );
    if !(response.lost_focus() && take(&text)) {
        setting.restore(current.as_ref());
    }
    match response.has_focus() {
        true => ui.data_mut(|data| _ = data.insert_temp(id, text)),
        false => ui.data_mut(|data| data.remove::<String>(id)),
    }
    response
}

/// The last row of a dialog. Returns whether it was accepted; either button closes it.
pub fn dialog_buttons(ui: &mut Ui, accept: &str, enabled: bool) -> bool {
    ui.add_space(6.0);
    let row = ui.horizontal(|ui| {
        [
            ui.add_enabled(enabled, egui::Button::new(accept).selected(true)).clicked(),
            ui.button("Cancel").clicked(),
        ]
    });
    if row.inner.contains(&true) {
        ui.close();
    }
    row.inner[0]
}

pub fn dropped_files(ui: &Ui) -> Vec<std::path::PathBuf> {
    ui.input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect())
}

pub fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(6.0);
    ui.label(egui::RichText::new(text).strong().size(14.0));
}

/// A section that can be folded away. Returns whether it is open.
pub fn fold(ui: &mut Ui, title: &str, body: impl FnOnce(&mut Ui)) -> bool {
    egui::CollapsingHeader::new(egui::RichText::new(title).strong())
        .show_unindented(ui, body)
        .body_returned
        .is_some()
}

#[test]
fn numbers_are_taken_as_people_type_them_and_nonsense_is_not() {
    for (text, expected) in
        [("50 m", 50.0), ("12,5", 12.5), ("0,125", 0.125), ("1,200", 1200.0), (" -3e2m", -300.0)]
    {
        assert_eq!(typed_number(text, " m"), Some(expected), "{text}");
    }
    assert_eq!(
        ["nan", "inf", "banana", "5 km", ""].map(|text| typed_number(text, " m")),
        [None; 5]
    );
}
