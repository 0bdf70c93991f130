//! A renderer names its pipelines before it needs them.

use crate::gpu::compile_all;
use crate::render::{RenderOptions, Renderer};
use crate::{Gpu, Place, View, wall};

/// A device of its own tells what each step compiles.
#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn a_still_and_a_flight_through_a_forest_compile_only_what_was_begun_ahead() {
    let gpu = Gpu::new().unwrap();
    let settings = "plants.enabled=true materials.moisture=0.7 plants.forest=1 clouds.enabled=true";
    let planet = wall::planet(&gpu, settings);
    let start = planet.view_above(Place::new(20.02, 30.0).unwrap(), 1.7, 40.0, 0.0).unwrap();
    let options = RenderOptions { size: [96, 54], temporal: true, ..Default::default() };
    let mut renderer = Renderer::new(&gpu, options).unwrap();
    compile_all(planet.terrain.variants());
    let mut before = gpu.modules.pipelines();

    for is_still in [true, false] {
        compile_all(renderer.variants(planet.surface(), is_still));
        let ahead = gpu.modules.pipelines();
        assert!(ahead.len() > before.len() + 3, "{ahead:?}");
        if is_still {
            renderer.draw_still(&planet, &start).unwrap();
        } else {
            for step in 1..=10 {
                let view = View { eye: start.eye + start.forward * 0.1 * f64::from(step), ..start };
                renderer.draw(&planet, &view).unwrap();
            }
        }
        before = gpu.modules.pipelines();
        assert_eq!(Vec::from_iter(before.difference(&ahead)), Vec::<&_>::new(), "{is_still}");
    }
}
