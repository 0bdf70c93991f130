//! The mesh that a frame draws, vertex by vertex. `tests/` checks the pictures.

mod atmosphere;
mod drawn_mesh;
mod hiding;
mod pipelines;
mod props;

use super::*;
use crate::gpu::test_gpu;
use crate::matrix::{cases, is_wide, techniques};
use crate::{Gpu, NamedView, Place, Planet, Scene, Technique, View, wall};
use drawn_mesh::DrawnMesh;

fn planet(technique: Technique) -> Planet {
    wall::planet(test_gpu(), &format!("displacement.technique={technique}"))
}

/// Without culling, so that the whole planet is drawn.
fn whole_planet(chunks_per_frame: u32) -> Renderer {
    let options = RenderOptions {
        size: [64, 48],
        layer: Layer::Normals,
        culling: false,
        chunks_per_frame,
        ..Default::default()
    };
    Renderer::new(test_gpu(), options).unwrap()
}

#[test]
fn the_drawn_mesh_is_closed_in_every_frame_while_chunks_arrive() {
    let corner = Place::under(glam::DVec3::new(1.0, -1.0, 1.0));
    let places = [corner, Place::new(0.0, 135.0).unwrap(), Place::new(-90.0, 0.0).unwrap(), corner];
    for (technique, place) in techniques().zip(places) {
        let settings = format!("[displacement]\ntechnique = '{technique}'\nmask.enabled = false");
        let planet =
            Planet::new(test_gpu(), &Scene::from_text(&settings, "".as_ref()).unwrap()).unwrap();
        let mut renderer = whole_planet(20);
        renderer.set_options(RenderOptions { size: [128, 96], ..renderer.options() }).unwrap();
        let start = planet.view_above(place, 400.0, 20.0, -50.0).unwrap();
        renderer.draw_still(&planet, &start).unwrap();
        let mut morphing = 0;
        for frame in 0..45 {
            let view = View { eye: start.eye - place.up() * 9.0 * f64::from(frame), ..start };
            renderer.draw(&planet, &view).unwrap();
            test_gpu().wait().unwrap();
            morphing +=
                renderer.chunks.tree.leaves().iter().filter(|leaf| leaf.morph[0] < 1.0).count();
            if is_wide() || frame % 6 == 0 {
                assert_eq!(
                    DrawnMesh::read(&renderer).open_edges(),
                    0,
                    "{technique}, frame {frame}"
                );
            }
        }
        assert!(morphing > 500, "{technique}: {morphing}");
    }
}

#[test]
fn the_drawn_mesh_stays_closed_when_the_technique_changes() {
    let mut planet = planet(Technique::Vertical);
    let mut renderer = whole_planet(20);
    let view = wall::view();
    let before = renderer.draw_still(&planet, &view).unwrap();
    planet.set_scene(&wall::scene("")).unwrap();
    let after = renderer.draw(&planet, &view).unwrap();
    assert!(after.generated > before.chunks && after.chunks * 10 > before.chunks * 9);
    assert_eq!(DrawnMesh::read(&renderer).open_edges(), 0);
}

#[test]
fn a_change_of_displacement_generates_only_walls_and_gives_what_generating_all_would() {
    let mut planet = planet(Technique::SurfaceAligned);
    let mut renderer = whole_planet(20);
    let view = wall::view();
    renderer.draw_still(&planet, &view).unwrap();
    let all = renderer.chunks.tree.chunks().count();
    let mut scene = planet.scene().clone();
    for (key, value, spares_some) in cases(
        2,
        [
            ("displacement.strength", 0.9, true),
            ("displacement.mask.start_deg", 10.0, false),
            ("displacement.strength", 8.0, true),
            ("displacement.surface_aligned.wavelength_m", 400.0, true),
            ("planet.seed", 2.0, false),
        ],
    ) {
        scene.set(key, value).unwrap();
        planet.set_scene(&scene).unwrap();
        let [(few, partly), (every, wholly)] = [(); 2].map(|()| {
            let generated = renderer.chunks.follow(&planet.terrain, &mut renderer.timer).unwrap();
            renderer.discard_chunks();
            let cache = &renderer.chunks.vertex_cache;
            (generated, test_gpu().read_texture::<[u32; 4]>(&cache.vertices).unwrap())
        });
        assert!(partly == wholly, "{key}");
        assert_eq!((every, few * 4 < all * 3), (all, spares_some), "{key}: {few} of {all}");
        renderer.chunks.follow(&planet.terrain, &mut renderer.timer).unwrap();
    }
}

/// Halves the step across a change of the tree until the camera is as good as still.
#[test]
fn a_split_or_merge_moves_no_vertex_by_half_a_pixel_and_changes_no_shading() {
    for technique in techniques() {
        let planet = planet(technique);
        let mut renderer = whole_planet(512);
        let cliff = wall::view();
        let at = |metres: f64| View { eye: cliff.eye + cliff.forward * metres, ..cliff };
        renderer.set_options(RenderOptions { culling: true, ..renderer.options() }).unwrap();
        for start_m in cases(2, [-200.0, 60.0, -900.0, 0.0]) {
            let mut leaves_at = |metres| {
                renderer.draw_still(&planet, &at(metres)).unwrap();
                renderer.chunks.tree.leaves().iter().map(|leaf| leaf.id).collect::<Vec<_>>()
            };
            let (mut far_m, mut near_m) = (start_m, start_m + 40.0);
            let far_leaves = leaves_at(far_m);
            while leaves_at(near_m) == far_leaves {
                near_m += 40.0;
            }
            while near_m - far_m > 1e-4 {
                let middle_m = (far_m + near_m) / 2.0;
                *(if leaves_at(middle_m) == far_leaves { &mut far_m } else { &mut near_m }) =
                    middle_m;
            }

            let [(merged, before), (split, after)] = [far_m, near_m].map(|metres| {
                renderer.draw_still(&planet, &at(metres)).unwrap();
                let picture = renderer.read_picture().unwrap();
                (DrawnMesh::read(&renderer), picture)
            });
            assert_ne!(merged.leaves.len(), split.leaves.len());
            let moved_rad = split
                .greatest_angle_from(&merged, at(far_m).eye)
                .max(merged.greatest_angle_from(&split, at(far_m).eye));
            // Half a pixel even of a picture 4,320 rows high.
            assert!(moved_rad * cliff.focal_px([7680, 4320]) < 0.5, "{technique}: {moved_rad}");
            let changed = before.iter().zip(&after).filter(|(a, b)| a.abs_diff(**b) > 2).count();
            assert!(changed <= 6, "{technique}: {changed} channels");
        }
    }
}

#[test]
fn chunks_that_arrive_late_morph_in_over_several_frames() {
    let planet = planet(Technique::SurfaceAligned);
    let mut renderer = whole_planet(12);
    let far = wall::view();
    renderer.draw_still(&planet, &far).unwrap();
    let near = View { eye: far.eye + far.forward * 70.0, ..far };
    let mut known: Vec<_> = renderer.chunks.tree.leaves().iter().map(|leaf| leaf.id).collect();
    let mut arrivals = 0;
    for _ in 0..30 {
        renderer.draw(&planet, &near).unwrap();
        test_gpu().wait().unwrap();
        let leaves = renderer.chunks.tree.leaves();
        let is_new_child =
            |leaf: &&crate::lod::Leaf| known.iter().any(|id| id.children().contains(&leaf.id));
        for leaf in leaves.iter().filter(is_new_child) {
            assert!(leaf.morph[0] <= 0.125, "{leaf:?}");
            arrivals += 1;
        }
        known = leaves.iter().map(|leaf| leaf.id).collect();
    }
    assert!(arrivals > 20, "{arrivals}");
}

/// The one test at the focal length of 1080p, since that is where the limits are set.
#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn walls_are_as_finely_meshed_as_flats() {
    let (planet, view, size) = if is_wide() {
        let planet = Planet::new(test_gpu(), &Scene::default()).unwrap();
        (planet.clone(), planet.view(NamedView::Cliff).unwrap(), [960, 540])
    } else {
        // The middle sixth of such a picture.
        let fov_deg = 2.0 * (30_f64.to_radians().tan() / 6.0).atan().to_degrees();
        (planet(Technique::SurfaceAligned), View { fov_deg, ..wall::view() }, [320, 180])
    };
    let options = RenderOptions { size, layer: Layer::Normals, ..Default::default() };
    let mut renderer = Renderer::new(test_gpu(), options).unwrap();
    renderer.draw_still(&planet, &view).unwrap();
    let counts = renderer.read_counts(false).unwrap();
    let [p50, p99] =
        [0.5, 0.99].map(|share| statistics::percentile(counts.edge_px.bins(), share).unwrap());
    assert!(counts.steep * 3 > counts.terrain, "the picture is largely wall");
    assert!(p50 <= 4.0 && p99 <= 12.0, "{p50} and {p99} pixels");
}

#[test]
fn the_fold_figure_finds_folds_only_where_the_guard_is_off() {
    let mut renderer = Renderer::new(
        test_gpu(),
        RenderOptions { size: [240, 135], layer: Layer::Normals, ..Default::default() },
    )
    .unwrap();
    let mut folded_share = |technique: Technique, guard: bool| {
        let settings = format!(
            "displacement.technique={technique} displacement.fold_guard={guard} displacement.strength=2"
        );
        renderer.draw_still(&wall::planet(test_gpu(), &settings), &wall::view()).unwrap();
        let counts = renderer.read_counts(true).unwrap();
        f64::from(counts.folded) / f64::from(counts.terrain)
    };
    assert!(folded_share(Technique::Vertical, false) < 1e-3);
    assert!(folded_share(Technique::SurfaceAligned, true) < 1e-3);
    assert!(folded_share(Technique::SeparateAxis, false) > 1e-2);
}

#[test]
fn an_adapter_without_64_bit_atomics_draws_with_the_hardware() {
    let plain = Gpu::open(&Gpu::instance(), None, wgpu::Features::empty()).unwrap();
    let options = RenderOptions { size: [96, 54], ..Default::default() };
    let refusal =
        Renderer::new(&plain, RenderOptions { raster: Raster::Compute, ..options }).err().unwrap();
    assert!(refusal.to_string().contains("no 64-bit atomics"));

    let [on_plain, on_full] =
        [(&plain, Raster::Auto), (test_gpu(), Raster::Hardware)].map(|(gpu, raster)| {
            let (planet, view) = (wall::planet(gpu, ""), wall::view());
            let mut renderer = Renderer::new(gpu, RenderOptions { raster, ..options }).unwrap();
            renderer.draw_still(&planet, &view).unwrap();
            renderer.read_picture().unwrap()
        });
    assert!(on_plain == on_full);
}

#[test]
fn culling_hidden_clusters_changes_no_pixel_of_a_flight() {
    let planet = planet(Technique::SurfaceAligned);
    let cliff = wall::view();
    let options = RenderOptions {
        size: [160, 90],
        layer: Layer::Normals,
        raster: Raster::Hardware,
        ..Default::default()
    };
    let mut renderer = Renderer::new(test_gpu(), options).unwrap();
    renderer.draw_still(&planet, &cliff).unwrap();
    // Frozen, so that both ways draw the same chunks.
    renderer.freeze(true);
    let aside = cliff.forward.cross(cliff.eye).normalize();
    for step in 0..5 {
        let view = View {
            eye: cliff.eye + (aside + cliff.eye.normalize()) * 15.0 * f64::from(step),
            ..cliff
        };
        renderer.draw(&planet, &view).unwrap();
        let culled = renderer.read_picture().unwrap();
        let drawn: u32 = renderer.passes.raster.clusters_drawn(test_gpu());
        let all = renderer.draw_still(&planet, &view).unwrap().chunks as u32 * 16;
        assert!(culled == renderer.read_picture().unwrap(), "step {step}");
        // The first frame draws all, and the second finds which of those showed.
        assert!(drawn > 0 && drawn * 2 < all || step < 2, "{drawn} of {all} clusters");
    }
}

#[test]
fn a_billboard_of_a_size_on_screen_grows_with_the_displays_scale() {
    let text = "billboards.viewpoints = false\n[[billboard]]\nscreen = [0.5, 0.9]\nsprite = 'builtin'\nstate = 'flag'\nsize_px = 32\ntint = '#ff0000'";
    let scene = crate::Scene::from_text(text, "a.toml".as_ref()).unwrap();
    let planet = crate::Planet::new(crate::gpu::test_gpu(), &scene).unwrap();
    let into_space = crate::View::new(crate::Place::new(0.0, 0.0).unwrap(), 1e8, 0.0, 90.0);
    let [plain, doubled] = [1.0, 2.0].map(|pixels_per_point| {
        let options =
            RenderOptions { size: [96, 96], pixels_per_point, ..RenderOptions::default() };
        let mut renderer = Renderer::new(planet.gpu(), options).unwrap();
        renderer.draw_still(&planet, &into_space).unwrap();
        renderer.read_picture().unwrap().chunks(4).filter(|rgb| rgb[0] > 30 && rgb[1] == 0).count()
    });
    assert!(plain > 50 && doubled == 4 * plain, "{plain}, {doubled}");
}

#[test]
fn preparing_and_recording_never_wait_and_leave_files_to_another_thread() {
    let text = "billboards.viewpoints = false\n[[billboard]]\nat = [0, 0]\nsprite = 'missing.png'";
    let mut scene = Scene::from_text("billboards.viewpoints = false", "a.toml".as_ref()).unwrap();
    let mut planet = Planet::new(test_gpu(), &scene).unwrap();
    let options = RenderOptions {
        size: [32, 24],
        temporal: true,
        quality: Quality::Low,
        ..Default::default()
    };
    let mut renderer = Renderer::new(test_gpu(), options).unwrap();
    let colour = test_gpu().device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d::default(),
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8Unorm,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
    });
    let colour = colour.create_view(&Default::default());
    let mut frame = |planet: &Planet, view: &View| {
        let (mut encoder, waits) = (test_gpu().encoder(), crate::gpu::WAITS.get());
        renderer.prepare(planet, view)?;
        let stats = renderer.record(
            &mut encoder,
            FrameTarget { colour: &colour, output: Output::ToneMapped, depth: None },
        )?;
        assert_eq!(crate::gpu::WAITS.get(), waits);
        test_gpu().submit(encoder).and_then(|()| test_gpu().wait()).map(|()| stats)
    };
    // A first frame, a jump, and two kinds of edit.
    let [orbit, near] = [2e7, 6.38e6]
        .map(|radius_m| View::new(Place::new(0.0, 0.0).unwrap(), radius_m, 0.0, -90.0));
    for (view, key, value) in [
        (orbit, "planet.seed", 1),
        (near, "planet.seed", 1),
        (near, "displacement.strength", 2),
        (near, "planet.seed", 2),
    ] {
        scene.set(key, value).unwrap();
        planet.set_scene(&scene).unwrap();
        assert!((0..500).any(|_| {
            let stats = frame(&planet, &view).unwrap();
            stats.chunks > 0 && !stats.provisional
        }));
    }
    planet.set_scene(&Scene::from_text(text, "a.toml".as_ref()).unwrap()).unwrap();
    frame(&planet, &orbit).unwrap();
    let error = (0..5000).find_map(|_| frame(&planet, &orbit).err()).unwrap();
    assert!(error.to_string().contains("missing.png"), "{error}");
}
