//! Widgets made from the settings' declarations.

use crate::scene::{Choice, Group, Setting, Settings, Value};
use egui::Ui;

/// A widget for each setting under a table such as `displacement.mask`, or for one key.
pub fn settings(ui: &mut Ui, all: &mut Settings, table: &str) {
    all.each(&mut |setting| {
        let Some(rest) = setting.key.strip_prefix(table) else { return };
        if rest.is_empty() {
            control(ui, table.rsplit('.').next().unwrap_or(table), setting);
        } else if let Some(name) = rest.strip_prefix('.').map(str::to_owned) {
            // A layer's map comes from the scene file.
            if name.starts_with("map.") {
                return;
            }
            control(ui, &name, setting);
        }
    });
}

fn control(ui: &mut Ui, name: &str, setting: Setting) {
    let unit = setting.unit();
    let label = name.strip_suffix(&format!("_{unit}")).unwrap_or(name).replace(['_', '.'], " ");
    let suffix = if unit.is_empty() { String::new() } else { format!(" {unit}") };
    let response = match setting.value {
        Value::Number(value, range) => {
            let wide = *range.start() > 0.0 && range.end() / range.start() > 50.0;
            // Left to clamp, a slider would round the values of a scene file just by showing them.
            let slider = egui::Slider::new(value, range).clamping(egui::SliderClamping::Edits);
            ui.add(slider.logarithmic(wide).suffix(suffix).text(label))
        }
        Value::Optional(value, range) => {
            let mut number = value.unwrap_or((range.start() + range.end()) / 2.0);
            let mut auto = value.is_none();
            let slider =
                egui::Slider::new(&mut number, range).clamping(egui::SliderClamping::Edits);
            let response = ui.add(slider.suffix(suffix).text(label));
            auto &= !response.changed();
            ui.checkbox(&mut auto, "auto");
            *value = (!auto).then_some(number);
            response
        }
        Value::Colour(colour) => {
            let [r, g, b, alpha] = colour.0;
            let mut rgb = [r, g, b];
            let row = ui.horizontal(|ui| ui.color_edit_button_srgb(&mut rgb) | ui.label(label));
            colour.0 = [rgb[0], rgb[1], rgb[2], alpha];
            row.inner
        }
        Value::Count(value, range) if *range.end() == u32::MAX => {
            ui.horizontal(|ui| ui.add(egui::DragValue::new(value).speed(0.05)) | ui.label(label))
                .inner
        }
        Value::Count(value, range) => {
            let wide = *range.end() > 1000;
            ui.add(egui::Slider::new(value, range).logarithmic(wide).suffix(suffix).text(label))
        }
        Value::Switch(value) => ui.checkbox(value, label),
        Value::Choice(value) => choice(ui, &label, value),
        // These belong to billboards and files, which the scene file sets.
        Value::Numbers(..) | Value::Text(_) | Value::Path(_) => return,
    };
    response.on_hover_text(format!("{}\n{}", setting.help, setting.key));
}

/// A label, and a button for each value.
pub fn choice(ui: &mut Ui, label: &str, value: &mut dyn Choice) -> egui::Response {
    let row = ui.horizontal_wrapped(|ui| {
        let response = ui.label(label);
        for (index, name) in value.names().iter().enumerate() {
            if ui.selectable_label(value.index() == index, *name).clicked() {
                value.choose(index);
            }
        }
        response
    });
    row.inner
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_setting_gets_a_legible_control_that_leaves_its_value_alone() {
        let mut all = Settings::default();
        all.displacement.vector.amplitude_m = 12.345_678;
        let before = all.clone();
        let context = egui::Context::default();
        let mut output = context.run_ui(Default::default(), |ui| {
            for table in [
                "planet",
                "terrain",
                "displacement",
                "noise",
                "materials",
                "sun",
                "light",
                "atmosphere",
                "sea",
            ] {
                settings(ui, &mut all, table);
            }
            assert!(ui.fonts_mut(|fonts| fonts.has_glyphs(&egui::FontId::default(), "amplitude")));
        });
        output.textures_delta.clear();
        assert_eq!(all, before);
        assert!(output.shapes.len() > 200);
    }
}
