//! The settings that do nothing as a scene stands. The panel greys them out, and says why.

use crate::Technique;
use crate::scene::Settings;
use crate::scene::changes::entries;
use std::path::Path;

pub struct Idle {
    pub key: String,
    pub reason: String,
}

pub fn layer_table(technique: Technique) -> String {
    format!("displacement.{technique}").replace('-', "_")
}

/// The tables of a technique's layers.
pub fn layer_tables(technique: Technique) -> Vec<String> {
    let table = layer_table(technique);
    match technique {
        Technique::SeparateAxis => ["x", "y", "z"].map(|axis| format!("{table}.{axis}")).into(),
        _ => vec![table],
    }
}

pub fn file_name(file: &Path) -> String {
    file.file_name().unwrap_or_default().display().to_string()
}

/// Of displacement and protection, under the chosen technique.
pub fn idle_settings(settings: &Settings) -> Vec<Idle> {
    let (displacement, mut idle) = (&settings.displacement, Vec::new());
    let mut add = |prefix: &str, names: &[&str], reason: &str| {
        idle.extend(
            names
                .iter()
                .map(|name| Idle { key: format!("{prefix}{name}"), reason: reason.to_owned() }),
        );
    };
    let (sprite_map, technique) = (&displacement.sprite_map.file, displacement.technique);
    let mut tables_with_files = vec![
        ("displacement.sprite_map".to_owned(), sprite_map),
        ("displacement.model".to_owned(), &displacement.model.file),
        ("protect".to_owned(), &settings.protect.file),
    ];
    for (table, layer) in layer_tables(technique).iter().zip(displacement.layers()) {
        tables_with_files.push((format!("{table}.map"), &layer.map.file));
        // A placed map leaves the layer as it was outside its own square.
        let is_tiled = layer.map.is_named() && !layer.map.is_placed();
        let source = if is_tiled { &layer.map.file } else { sprite_map };
        if source.as_os_str().is_empty() {
            continue;
        }
        let reason = format!("{} takes its place.", file_name(source));
        add(table, &["_source", ".octaves", ".roughness", ".ledges"], &reason);
        if is_tiled {
            add(table, &[".strata", ".seed"], &reason);
        }
        if is_tiled && layer.map.tile.0.width_m.is_some() {
            add(table, &[".wavelength_m"], "The map's own width takes its place.");
        }
        // The fold guard gives a stronger layer more room.
        let sets_room = technique == Technique::SurfaceAligned && displacement.fold_guard;
        if !sets_room && (!is_tiled || layer.map.scale_m.is_some()) {
            add(table, &[".amplitude_m"], "The map's own scale takes its place.");
        }
    }
    if !displacement.mask.enabled {
        add("displacement.mask.", &["start_deg", "full_deg"], "The slope mask is off.");
    }
    let keys = entries(settings);
    for (table, _) in tables_with_files.iter().filter(|(_, file)| file.as_os_str().is_empty()) {
        let names = keys.iter().filter_map(|(key, _)| key.strip_prefix(table.as_str()));
        add(table, &Vec::from_iter(names.filter(|&name| name != ".file")), "Choose a file first.");
    }
    idle
}
