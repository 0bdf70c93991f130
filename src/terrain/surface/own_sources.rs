//! Displacement that comes from the user's files: a sprite's map, the layers' maps and a shader.

use super::{Files, Surface, cells_in_tile};
use crate::scene::{Layer, Settings};
use crate::terrain::overlays::LoadedMap;
use crate::terrain::shared::PLACED_MAP;
use glam::{UVec2, Vec2};

/// How far a cubic can pass the greatest of its texels.
const OVERSHOOT: f64 = 1.6;

impl Surface {
    /// Whether ground that the slope mask leaves out stays where it is.
    pub fn obeys_mask(&self) -> bool {
        ["PLACED_MAPS", "USER_DISPLACEMENT"]
            .iter()
            .all(|&name| !self.technique_constants.contains(&(name, 1)))
    }

    pub(super) fn set_sources(&mut self, settings: &Settings, files: &Files) {
        let displacement = &settings.displacement;
        if let Some(steps) = files.sprite_map_steps {
            let step_m = displacement.sprite_map.step_m * displacement.strength * self.cliff_scale;
            self.params.sprite_map_size_m = (127.0 * step_m) as f32;
            self.technique_constants.push(("FROM_SPRITE_MAP", 1));
            // Along as many as three axes at once.
            self.set_reach(f64::from(steps) * step_m * 3_f64.sqrt());
        }

        let mut reach_squared = 0.0;
        for (index, (layer, map)) in displacement.layers().into_iter().zip(files.maps).enumerate() {
            reach_squared +=
                map.map_or(0.0, |map| self.set_map(settings, index, layer, map).powi(2));
        }
        let maps = self.params.layers.map(|layer| layer.map);
        let used = &maps[..displacement.layers().len()];
        self.technique_constants.extend([
            ("TILED_MAPS", used.iter().any(|&map| map < PLACED_MAP).into()),
            ("PLACED_MAPS", used.contains(&PLACED_MAP).into()),
            ("USER_DISPLACEMENT", files.user_hooks[1].into()),
        ]);
        self.set_reach(self.reach_m.hypot(reach_squared.sqrt()));

        if files.user_hooks[1] {
            let reach_m = settings.shader.reach_m;
            self.params.strength = displacement.strength as f32;
            self.params.user_reach_m = reach_m as f32;
            self.longest_wavelength_m = self.longest_wavelength_m.max(4.0 * reach_m);
            self.set_reach(self.reach_m.max(reach_m * displacement.strength));
        }
    }

    /// Returns the farthest that it moves the ground.
    fn set_map(&mut self, settings: &Settings, index: usize, layer: &Layer, map: LoadedMap) -> f64 {
        let (tile, strength) = (layer.map.tile.0, settings.displacement.strength);
        let mut scale_m =
            layer.map.scale_m.unwrap_or(if map.is_metric { 1.0 } else { 2.0 * layer.amplitude_m });
        let (mut overlay, params) = (map.overlay, &mut self.params.layers[index]);
        let pixels = overlay.image.size.as_dvec2();
        if layer.map.is_placed() {
            params.map = PLACED_MAP;
        } else {
            let width_m = tile.width_m.unwrap_or(layer.wavelength_m);
            let sides_m = [width_m, tile.length_m.unwrap_or(width_m * pixels.y / pixels.x)];
            overlay.repeats = UVec2::from(
                sides_m.map(|side_m| cells_in_tile(settings, side_m * self.cliff_scale)),
            );
            overlay.pixel_m = Vec2::splat((width_m * self.cliff_scale / pixels.x) as f32);
            overlay.upright = layer.map.upright.into();
            scale_m *= self.cliff_scale;
            // An image keeps its proportions on a wall.
            (params.map, params.strata) = (index as u32, 1.0);
        }
        overlay.scale_m = (scale_m * strength) as f32;
        overlay.strength = strength as f32;
        overlay.space = layer.map.space as u32;
        overlay.level_m = layer.map.altitude_m as f32;
        self.overlays[index] = overlay;

        let reach_m = OVERSHOOT * map.greatest * (scale_m * strength).abs();
        self.longest_wavelength_m =
            self.longest_wavelength_m.max(4.0 * reach_m).max(f64::from(overlay.pixel_m.x));
        reach_m
    }
}
