//! What a scene of an earlier format meant by the keys that it leaves out.
//!
//! The rest of the program knows only today's scene.

use super::Scene;
use super::rock::RockType;
use std::sync::Once;

impl Scene {
    /// `has` says whether the file gives a key.
    pub(super) fn migrate(&mut self, version: Option<i64>, has: impl Fn(&str) -> bool) {
        // Version 1 as released had no `auto`.
        let vector_map = &mut self.settings.displacement.vector.map;
        if version == Some(1) && vector_map.is_named() && !has("displacement.vector.map.axes") {
            vector_map.axes = "xyz".to_owned();
        }
        if version.unwrap_or(1) == 1 && !has("rock.type") {
            self.settings.rock.r#type = RockType::Sandstone;
            if !has("rock.sandstone.weathering") {
                self.settings.rock.sandstone.weathering = 0.0;
            }
        }
        if version.unwrap_or(1) == 1 && !has("terrain.drainage.enabled") {
            self.settings.terrain.drainage.enabled = false;
            static SAID: Once = Once::new();
            SAID.call_once(|| {
                log::info!("this scene keeps the land of version 1; `terrain.drainage.enabled = true` gives it valleys and rivers");
            });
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
