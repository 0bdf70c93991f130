//! What a scene of an earlier format meant by the keys that it leaves out.
//!
//! The rest of the program knows only today's scene.

use super::Scene;
use super::look::Materials;
use super::rock::RockType;
use super::settings::{Displacement, SeparateAxis};
use std::sync::Once;

impl Scene {
    /// `has` says whether the file gives a key.
    pub(super) fn migrate(&mut self, version: Option<i64>, has: impl Fn(&str) -> bool) {
        // Version 1 as released had no `auto`.
        let vector_map = &mut self.settings.displacement.vector.map;
        if version == Some(1) && vector_map.is_named() && !has("displacement.vector.map.axes") {
            vector_map.axes = "xyz".to_owned();
        }
        if version.unwrap_or(1) != 1 {
            return;
        }
        self.settings.displacement.small_walls &= has("displacement.small_walls");
        if !has("displacement.sliding") {
            self.settings.displacement.sliding = 1.0;
        }
        self.lay_images_along_the_axes(&has);
        self.settings.plants.enabled &= has("plants.enabled");
        self.settings.boulders.enabled &= has("boulders.enabled");
        self.settings.clouds.enabled &= has("clouds.enabled");
        self.settings.sea.moving &= has("sea.moving");
        if !has("rock.type") {
            self.settings.rock.r#type = RockType::Sandstone;
            if !has("rock.sandstone.weathering") {
                self.settings.rock.sandstone.weathering = 0.0;
            }
        }
        if !has("terrain.drainage.enabled") {
            self.settings.terrain.drainage.enabled = false;
            static SAID: Once = Once::new();
            SAID.call_once(|| {
                log::info!("this scene keeps the land of version 1; `terrain.drainage.enabled = true` gives it valleys and rivers, and `displacement.small_walls = true` relief on low walls");
            });
        }
    }

    fn lay_images_along_the_axes(&mut self, has: impl Fn(&str) -> bool) {
        let Displacement {
            vertical,
            separate_axis: SeparateAxis { x, y, z },
            vector,
            surface_aligned,
            ..
        } = &mut self.settings.displacement;
        let names = [
            "vertical",
            "separate_axis.x",
            "separate_axis.y",
            "separate_axis.z",
            "vector",
            "surface_aligned",
        ];
        for (name, layer) in names.into_iter().zip([vertical, x, y, z, vector, surface_aligned]) {
            layer.map.upright &=
                !layer.map.is_named() || has(&format!("displacement.{name}.map.upright"));
        }
        let Materials { rock, scree, soil, grass, sand, snow, .. } = &mut self.settings.materials;
        let names = ["rock", "scree", "soil", "grass", "sand", "snow"];
        for (name, material) in names.into_iter().zip([rock, scree, soil, grass, sand, snow]) {
            let is_plain = material.images().iter().all(|file| file.as_os_str().is_empty());
            material.map_upright &= is_plain || has(&format!("materials.{name}.map_upright"));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::RockType;
    use crate::scene::read::parse;
    use std::path::Path;

    #[test]
    fn version_1_keeps_its_fresh_sandstone_unless_it_names_a_rock() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
        for (text, rock, weathering) in [
            ("", RockType::Sandstone, 0.0),
            ("version = 1\nrock.sandstone.weathering = 0.5\n", RockType::Sandstone, 0.5),
            ("version = 1\nrock.type = 'granite'\n", RockType::Granite, 1.0),
            ("version = 2\n", RockType::Auto, 1.0),
        ] {
            let scene = parse(text, folder).unwrap();
            let rocks = scene.settings.rock;
            assert_eq!((rocks.r#type, rocks.sandstone.weathering), (rock, weathering), "{text}");
            assert_eq!(parse(&scene.written_over(text, folder).unwrap(), folder).unwrap(), scene);
        }
    }

    #[test]
    fn version_1_keeps_its_bare_low_walls_and_the_way_that_its_images_lie() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
        let images = "displacement.separate_axis.y.map.file = 'a.png'\nmaterials.sand.normal_map = 'b.png'\n";
        let asked = "displacement.small_walls = true\ndisplacement.separate_axis.y.map.upright = true\nmaterials.sand.map_upright = true\n";
        for (more, expected) in
            [("", false), ("version = 1\n", false), (asked, true), ("version = 2\n", true)]
        {
            let text = format!("{more}{images}");
            let scene = parse(&text, folder).unwrap();
            let (displacement, sand) =
                (&scene.settings.displacement, &scene.settings.materials.sand);
            let found = [
                displacement.small_walls,
                displacement.separate_axis.y.map.upright,
                sand.map_upright,
            ];
            assert_eq!(found, [expected; 3], "{text}");
            assert_eq!(displacement.sliding, f64::from(!more.contains('2')), "{text}");
            assert_eq!(parse(&scene.written_over(&text, folder).unwrap(), folder).unwrap(), scene);
        }
    }

    #[test]
    fn only_version_2_or_the_key_itself_gives_land_that_drains_and_saving_changes_nothing() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
        for (text, drains) in [
            ("", false),
            ("# Mine\nversion = 1\n[planet]\nseed = 3\n", false),
            ("VERSION = 1.0\n[displacement.vector.map]\nfile = 'a.exr'\n", false),
            ("[terrain.drainage]\nrain = 0.5\n", false),
            ("version = 1\nterrain.drainage.enabled = true\n", true),
            ("version = 2\n", true),
        ] {
            let scene = parse(text, folder).unwrap();
            assert_eq!(scene.settings.terrain.drainage.enabled, drains, "{text}");
            for saved in [scene.written_over(text, folder).unwrap(), scene.to_toml()] {
                assert!(saved.to_lowercase().contains("version = 2\n"), "{saved}");
                assert_eq!(parse(&saved, folder).unwrap(), scene, "{text}");
            }
        }
    }
}
