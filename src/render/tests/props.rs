//! However props are listed and batched, the picture is the same.

use crate::gpu::test_gpu;
use crate::render::{RenderOptions, Renderer};
use crate::{Place, Planet, View, wall};

fn in_a_forest() -> (Planet, View, Renderer) {
    let settings = "plants.enabled=true materials.moisture=0.7 plants.forest=1 light.shadows=false";
    let planet = wall::planet(test_gpu(), settings);
    let view = planet.view_above(Place::new(20.02, 30.0).unwrap(), 1.7, 40.0, 0.0).unwrap();
    let options =
        RenderOptions { size: [96, 54], samples: 1, temporal: false, ..Default::default() };
    (planet, view, Renderer::new(test_gpu(), options).unwrap())
}

fn differing(one: &[u8], other: &[u8]) -> f64 {
    one.iter().zip(other).filter(|(a, b)| a.abs_diff(**b) > 8).count() as f64 / one.len() as f64
}

#[test]
fn a_forest_is_the_same_in_many_batches_and_from_a_list_that_was_made_ahead() {
    let (planet, start, mut renderer) = in_a_forest();
    let still = |renderer: &mut Renderer, view: &View| {
        renderer.draw_still(&planet, view).unwrap();
        renderer.read_picture().unwrap()
    };
    let first = still(&mut renderer, &start);
    let at = |step: f64| View { eye: start.eye + start.forward * 0.1 * step, ..start };
    for step in [1.0, 2.0, 3.0] {
        renderer.draw(&planet, &at(step)).unwrap();
    }
    let from_m = renderer.frame.plants.listed_from_m.length();
    assert!((from_m - 0.2).abs() < 1e-3, "it was listed {from_m} m back");
    let coasted = renderer.read_picture().unwrap();

    renderer.passes.props.meshes.batch_clusters = 500;
    assert!(differing(&still(&mut renderer, &start), &first) < 1e-3);
    let listed_there = still(&mut renderer, &at(3.0));
    let [moved, wrong] = [&first, &coasted].map(|other| differing(&listed_there, other));
    assert!(moved > 0.1 && wrong < 0.005, "{moved} and {wrong}");
}
