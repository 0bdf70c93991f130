//! Terrain behind the wall stays coarse, and none that is in sight does.

use crate::gpu::test_gpu;
use crate::matrix::cases;
use crate::render::{Layer, Raster, RenderOptions, Renderer};
use crate::{Place, Planet, View, wall};

fn renderer(raster: Raster) -> Renderer {
    let options =
        RenderOptions { size: [640, 360], layer: Layer::Normals, raster, ..Default::default() };
    Renderer::new(test_gpu(), options).unwrap()
}

/// From the talus, with the mesa over most of the picture and its side in profile.
fn under_the_wall() -> View {
    View::new(Place::new(19.9962, 30.0).unwrap(), 6_371_130.0, 20.0, 10.0)
}

fn come_to_rest(renderer: &mut Renderer, planet: &Planet, view: &View) {
    let mut is_settled = || {
        let stats = renderer.draw(planet, view).unwrap();
        test_gpu().wait().unwrap();
        stats.settled
    };
    assert!((0..100).any(|_| is_settled()));
}

/// The share of pixels that are over a thousandth nearer or farther in one than in the other.
fn differing(one: &mut Renderer, other: &mut Renderer) -> f64 {
    let [one, other] = [one, other].map(|renderer| renderer.read_depth().unwrap());
    let differs = |&(a, b): &(&f32, &f32)| a != b && !(0.999..1.001).contains(&(a / b));
    one.iter().zip(&other).filter(differs).count() as f64 / one.len() as f64
}

#[test]
fn a_jump_settles_on_the_picture_of_a_still_with_fewer_chunks() {
    let (planet, view) = (wall::planet(test_gpu(), ""), under_the_wall());
    for raster in cases(1, [Raster::Compute, Raster::Hardware]) {
        let [mut jumped, mut still] = [raster; 2].map(renderer);
        come_to_rest(&mut jumped, &planet, &view);
        still.draw_still(&planet, &view).unwrap();
        let [few, all] = [&jumped, &still].map(Renderer::chunks_in_tree);
        let differing = differing(&mut jumped, &mut still);
        println!("{raster}: {few} of {all} chunks; {differing}");
        assert!(few * 20 < all * 19 && differing < 1e-3);

        jumped.draw_still(&planet, &view).unwrap();
        assert_eq!(jumped.chunks_in_tree(), all, "a still does not depend on earlier frames");
    }
}

/// Against a renderer that is made to forget every test.
#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn what_comes_out_from_behind_a_wall_has_its_detail_already() {
    let (planet, start) = (wall::planet(test_gpu(), ""), under_the_wall());
    let up = start.eye.normalize();
    // At a run, and from rest to 300 m/s, which outruns every test.
    for (step, frames, least_spared) in
        [(up.cross(start.forward).normalize() * 0.15, 100, 90), (up * 5.0, 50, 0)]
    {
        let [mut hiding, mut plain] = [Raster::Auto; 2].map(renderer);
        come_to_rest(&mut hiding, &planet, &start);
        plain.draw_still(&planet, &start).unwrap();
        let (mut worst, mut frames_spared) = (0_f64, 0);
        for frame in 1..=frames {
            let view = View { eye: start.eye + step * f64::from(frame), ..start };
            plain.hiding.forget(&mut plain.chunks);
            for renderer in [&mut hiding, &mut plain] {
                renderer.draw(&planet, &view).unwrap();
                test_gpu().wait().unwrap();
            }
            frames_spared += usize::from(hiding.chunks_in_tree() < plain.chunks_in_tree());
            worst = worst.max(differing(&mut hiding, &mut plain));
        }
        println!("{step:.1}: {worst}, with fewer chunks in {frames_spared} frames");
        assert!(worst < 5e-3 && frames_spared >= least_spared);
    }
}
