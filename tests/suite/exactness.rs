//! Precision at Earth's radius.

use crate::support::*;
use overhang::glam::DVec3;
use overhang::{Layer, Planet, Renderer, Technique, View};

#[test]
fn depth_from_2_m_up_is_within_1_mm_of_the_sphere_out_to_100_m() {
    const SIZE: [u32; 2] = [240, 180];
    let planet = planet(SPHERE);
    let mut renderer = renderer(SIZE, |_| ());
    let mut worst_m: f64 = 0.0;
    for (place, pitch_deg) in cases(2, awkward_places()).zip([-20.0, -5.0, 0.0, -28.0, -12.0]) {
        let view = View::new(place, EARTH_RADIUS_M + 2.0, 33.0, pitch_deg);
        for raster in RASTERS {
            change(&mut renderer, |options| options.raster = raster);
            renderer.draw_still(&planet, &view).unwrap();
            let mut farthest_m: f64 = 0.0;
            for (ray, depth_m) in
                pixel_rays(&view, SIZE).into_iter().zip(renderer.read_depth().unwrap())
            {
                let (middle_m, product) =
                    (-ray.origin.dot(ray.direction), 2.0 * (2.0 * EARTH_RADIUS_M + 2.0));
                let expected_m = product / (middle_m + (middle_m * middle_m - product).sqrt());
                if (0.0..=100.0).contains(&expected_m) {
                    worst_m = worst_m.max((f64::from(depth_m) - expected_m).abs());
                    farthest_m = farthest_m.max(expected_m);
                }
            }
            assert!(farthest_m > 70.0, "{farthest_m}");
        }
    }
    println!("{:.3} mm", worst_m * 1e3);
    assert!(worst_m < 1e-3, "{worst_m} m");
}

/// Draws a view, then slides the eye a millimetre at a time along the middle ray. That ray must go
/// on hitting the same point, in the same colour.
fn assert_steady(planet: &Planet, renderer: &mut Renderer, view: View) {
    let [width, height] = renderer.options().size;
    let middle = (height / 2 * width + width / 2) as usize;
    let mut frames = (0..6).map(|step| {
        let mut moved = view;
        moved.eye += view.forward * f64::from(step) * 1e-3;
        let colour = picture(renderer, planet, &moved)[middle * 4..][..3].to_vec();
        (f64::from(renderer.read_depth().unwrap()[middle]) + f64::from(step) * 1e-3, colour)
    });
    let (first_m, first_colour) = frames.next().unwrap();
    for (depth_m, colour) in frames {
        assert!((depth_m - first_m).abs() < 5e-5, "{depth_m} m after {first_m} m");
        assert!(
            mean_difference(&colour, &first_colour) <= 2.0,
            "{colour:?} after {first_colour:?}"
        );
    }
}

#[test]
fn nothing_jitters_in_steps_of_1_mm_with_the_eye_at_2_m() {
    let mut renderer = renderer([101, 75], |options| options.layer = Layer::Color);
    for (place, settings) in cases(1, awkward_places()).zip(["", LIFE].into_iter().cycle()) {
        let planet = planet(&format!("sea.enabled=false {settings}"));
        let view = planet.view_above(place, 2.0, 70.0, -50.0).unwrap();
        assert_steady(&planet, &mut renderer, view);
    }
}

/// The sharpest bend between neighbouring pixels' depths, in the median of the rows.
fn typical_kink_m(renderer: &mut Renderer) -> f32 {
    let depth = renderer.read_depth().unwrap();
    let kink =
        |row: &[f32]| row.windows(3).map(|d| (d[0] - 2.0 * d[1] + d[2]).abs()).fold(0.0, f32::max);
    let mut kinks: Vec<_> = depth.chunks(renderer.options().size[0] as usize).map(kink).collect();
    kinks.sort_by(f32::total_cmp);
    kinks[kinks.len() / 2]
}

#[test]
fn rock_is_steady_and_has_no_stair_steps_at_30_cm_unless_tiling_is_off() {
    let mut renderer = renderer([161, 121], |options| options.layer = Layer::Color);
    for technique in techniques() {
        let planet = wall(&format!("displacement.technique={technique}"));
        // At the flat face of a block, since a crease is a kink too.
        let mut view = wall::view();
        view.forward = (view.forward - view.up * 0.2).normalize();
        view = square_on(&planet, view, 0.3);
        assert_steady(&planet, &mut renderer, view);
        let kink_m = typical_kink_m(&mut renderer);
        assert!(kink_m < 1e-3, "{technique}: {kink_m} m");

        if technique == Technique::SurfaceAligned {
            let planet = wall("noise.tiling=false");
            view.eye -= view.forward;
            renderer.draw_still(&planet, &view).unwrap();
            assert!(typical_kink_m(&mut renderer) > 1e-2);
        }
    }
}

/// A step of four pixels must shift the picture by four, and clearly not by three or five, which
/// takes a texture that stays on the ground and has detail as fine as a pixel.
#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn triplanar_texture_is_sharp_and_still_at_a_cube_corner() {
    const SIDE: usize = 121;
    // Bumps and chips would shift by more than the hollows between them.
    let planet = planet(
        "displacement.mask.enabled=false sea.enabled=false terrain.bumps.height_m=0 terrain.stones.density=0 \
 rock.type=sandstone rock.sandstone.weathering=0",
    );
    let mut renderer = renderer([SIDE as u32; 2], |options| options.layer = Layer::Color);
    let mut view = planet.view_above(awkward_places()[0], 0.3, 0.0, -90.0).unwrap();
    view = square_on(&planet, view, 0.3);
    assert_steady(&planet, &mut renderer, view);

    let red = |picture: &[u8], x: usize, y: usize| f64::from(picture[(y * SIDE + x) * 4]);
    let before = picture(&mut renderer, &planet, &view);
    // Sideways by what is four pixels on the ground under the middle.
    let mut moved = view;
    let right: DVec3 = view.forward.cross(view.up).normalize();
    moved.eye += right * 4.0 * 0.3 * 2.0 * 30_f64.to_radians().tan() / SIDE as f64;
    let after = picture(&mut renderer, &planet, &moved);
    let mismatch = |shift: usize| {
        let middle = (45..75).flat_map(|y| (45..75).map(move |x| (x, y)));
        middle.map(|(x, y)| (red(&before, x + shift, y) - red(&after, x, y)).abs()).sum::<f64>()
            / 900.0
    };
    assert!(
        mismatch(4) < 1.0 && mismatch(3).min(mismatch(5)) > 1.5 * mismatch(4),
        "{:?}",
        [3, 4, 5].map(mismatch)
    );
}
