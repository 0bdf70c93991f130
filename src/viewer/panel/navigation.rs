//! Places to fly to.

use crate::camera::Viewpoint;
use crate::scene::Bookmark;
use crate::viewer::actions::Action;
use crate::viewer::command::Command;
use crate::{Error, NamedView, Place, Result};
use egui::Ui;

pub fn show(ui: &mut Ui, bookmarks: &mut Vec<Bookmark>) -> Option<Command> {
    let mut command = None;
    ui.horizontal_wrapped(|ui| {
        let helps = [
            "The whole planet.",
            "The most rugged country, from the air.",
            "The best wall.",
            "That wall from eye height.",
        ];
        for (&name, help) in NamedView::ALL.iter().zip(helps) {
            if ui.button(name.to_string()).on_hover_text(help).clicked() {
                command = Some(Command::FlyTo(Viewpoint::Named(name)));
            }
        }
        if ui.button("next cliff").on_hover_text("Finds another wall.").clicked() {
            command = Some(Command::Act(Action::NextCliff));
        }
    });
    ui.horizontal(|ui| {
        let id = ui.scope_id().with("place");
        let mut text: String = ui.data(|data| data.get_temp(id)).unwrap_or_default();
        let field = ui.add(
            egui::TextEdit::singleline(&mut text)
                .hint_text("latitude, longitude")
                .desired_width(150.0),
        );
        field.widget_info(|| egui::WidgetInfo::labeled(egui::Role::TextInput, true, "place"));
        let entered = field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
        if ui.button("Go").on_hover_text("As in 36.1, -112.2 or 36.1N 112.2W.").clicked() || entered
        {
            let fly = |place| Command::FlyTo(Viewpoint::Toward(place));
            command = Some(place(&text).map_or_else(Command::Report, fly));
        }
        ui.data_mut(|data| data.insert_temp(id, text));
        if ui
            .button("Bookmark")
            .on_hover_text("Keeps this view in the scene, for here and for --view.")
            .clicked()
        {
            command = Some(Command::Act(Action::Bookmark));
        }
    });
    bookmark_rows(ui, bookmarks).or(command)
}

fn bookmark_rows(ui: &mut Ui, bookmarks: &mut Vec<Bookmark>) -> Option<Command> {
    let (mut chosen, mut removed) = (None, None);
    for (index, bookmark) in bookmarks.iter_mut().enumerate() {
        ui.horizontal(|ui| {
            let field = ui.add(
                egui::TextEdit::singleline(&mut bookmark.name).char_limit(60).desired_width(150.0),
            );
            field.widget_info(|| egui::WidgetInfo::labeled(egui::Role::TextInput, true, "name"));
            if !field.has_focus() && bookmark.name.trim().is_empty() {
                bookmark.name = format!("view {}", index + 1);
            }
            chosen = chosen.or(ui.button("Fly there").clicked().then_some(bookmark.pose.0));
            removed = removed.or(ui.button("Remove").clicked().then_some(index));
        });
    }
    removed.map(|index| bookmarks.remove(index));
    chosen.map(|pose| Command::FlyTo(Viewpoint::Posed(pose)))
}

/// Decimal degrees, as maps and search engines give them.
fn place(text: &str) -> Result<Place> {
    let spaced = text.to_uppercase().replace('−', "-").replace(['°', ',', ';', '(', ')'], " ");
    let spaced =
        "NSEW".chars().fold(spaced, |text, letter| text.replace(letter, &format!(" {letter} ")));
    let mut numbers: Vec<f64> = Vec::new();
    let unclear = || {
        Error::Invalid(format!(
            "`{text}` is no place; write latitude and longitude, as in 36.1, -112.2"
        ))
    };
    for word in spaced.split_whitespace() {
        match (word, &mut numbers[..]) {
            ("N", [_]) | ("E", [_, _]) => {}
            ("S", [last]) | ("W", [_, last]) => *last = -*last,
            _ => numbers.push(word.parse().map_err(|_| unclear())?),
        }
    }
    let [lat, lon] = numbers[..] else { return Err(unclear()) };
    Place::new(lat, lon)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn places_are_read_as_people_paste_them() {
        for text in ["-36.1, -112.2", "(−36.1; −112.2)", "36.1° S, 112.2° W", "36.1s 112.2w"]
        {
            assert_eq!(place(text).unwrap(), Place::new(-36.1, -112.2).unwrap(), "{text}");
        }
        for text in ["", "36.1", "112.2W 36.1N", "91, 0", "1, 2, 3", "nan, 0"] {
            assert!(place(text).is_err(), "{text}");
        }
    }
}
