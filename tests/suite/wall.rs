//! The analytic wall of `tests/wall`. The unit tests use this file too.

use overhang::{Gpu, Place, Planet, Scene, View};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/wall");

/// As `scene.toml` and `wall.wgsl`.
pub fn copy_to(folder: &std::path::Path) {
    for name in ["scene.toml", "wall.wgsl"] {
        std::fs::copy(format!("{FOLDER}/{name}"), folder.join(name)).unwrap();
    }
}

pub fn scene(settings: &str) -> Scene {
    with_settings(Scene::open(format!("{FOLDER}/scene.toml")).unwrap(), settings)
}

/// Takes `key=value` pairs separated by spaces.
pub fn with_settings(mut scene: Scene, settings: &str) -> Scene {
    for (key, value) in settings.split_whitespace().map(|pair| pair.split_once('=').unwrap()) {
        scene.set(key, value).unwrap();
    }
    scene
}

pub fn planet(gpu: &Gpu, settings: &str) -> Planet {
    Planet::new(gpu, &scene(settings)).unwrap()
}

/// The scene's camera, half way up the wall, which it sees in profile and in the sun.
pub fn view() -> View {
    let mut view = View::new(Place::new(19.99615, 29.9986).unwrap(), 6_371_225.0, 42.0, 3.0);
    view.sun = target().axes() * overhang::glam::DVec3::new(0.0, -0.8, 0.6);
    view
}

/// On the talus, 11 m out from the wall's foot.
pub fn foot() -> Place {
    Place::new(19.9972, 30.0).unwrap()
}

/// The middle of the wall's south side.
pub fn target() -> Place {
    Place::new(19.9975, 30.0).unwrap()
}
