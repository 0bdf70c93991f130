//! The shader's arithmetic, and chunks bit by bit. `tests/` checks the surface as a whole.

use super::coverage::{Coverage, Reading};
use super::region::Lattice;
use super::*;
use crate::Scene;
use crate::gpu::{Fixed3, test_gpu, test_kernel};
use crate::sphere::{ChunkId, Face, FixedVec};
use glam::{DVec3, I64Vec3};
use rustc_hash::FxHashMap;

/// Evaluates a WGSL expression of the fixed-point vectors `a` and `b`, for each pair.
fn evaluate(settings: &[(&str, &str)], expression: &str, pairs: &[[FixedVec; 2]]) -> Vec<FixedVec> {
    let source = format!(
        "#import planet/planet.wgsl
        var<storage, read> pairs: array<array<Fixed3, 2>>;
        var<storage, read_write> results: array<Fixed3>;
        @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) {{
            let a = pairs[id.x][0];
            let b = pairs[id.x][1];
            results[id.x] = {expression};
        }}"
    );
    let gpu = test_gpu();
    let mut scene = Scene::default();
    settings.iter().for_each(|(key, value)| scene.set(key, value).unwrap());
    let params = gpu.buffer::<shared::SurfaceParams>("", 1, wgpu::BufferUsages::UNIFORM);
    let input = gpu.buffer::<[Fixed3; 2]>("", pairs.len(), wgpu::BufferUsages::STORAGE);
    let output = gpu.buffer::<Fixed3>("", pairs.len(), wgpu::BufferUsages::STORAGE);
    gpu.write(&params, &[Terrain::new(gpu, &scene).unwrap().surface.params]);
    gpu.write(&input, &pairs.iter().map(|pair| pair.map(Fixed3::from)).collect::<Vec<_>>());

    let overrides = [("TILING", u32::from(scene.settings.noise.tiling))];
    let bindings =
        [("planet", params.binding()), ("pairs", input.binding()), ("results", output.binding())];
    let kernel = test_kernel(&shared::declarations(), &source);
    kernel.submit(&overrides, &[&bindings], [pairs.len() as u32, 1, 1]).unwrap();
    gpu.read_buffer::<Fixed3>(&output, pairs.len())
        .unwrap()
        .into_iter()
        .map(FixedVec::from)
        .collect()
}

/// Pairs of vectors whose components are spread over plus and minus 2^`bits` of the last place.
fn random_pairs(count: usize, bits: u32) -> Vec<[FixedVec; 2]> {
    let mut state = 0x1234_5678_9abc_def1_u64;
    let mut next = move |_| {
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
        state as i64 >> (63 - bits)
    };
    (0..count)
        .map(|_| [0, 1].map(|_| FixedVec(I64Vec3::from(std::array::from_fn(&mut next)))))
        .collect()
}

#[test]
fn fixed_point_agrees_with_128_bit_integers() {
    type Expected = fn(i128, i128) -> i128;
    let pairs = [random_pairs(200, 63), random_pairs(200, 40), random_pairs(200, 20)].concat();
    for (expression, expected) in [
        ("fixed_mul(a, b)", (|a, b| (a * b) >> 32) as Expected),
        ("fixed_add(a, b)", |a, b| a + b),
        ("fixed_sub(a, b)", |a, b| a - b),
        ("fixed_ldexp(a, 0)", |a, _| a),
        ("fixed_ldexp(a, 29)", |a, _| a << 29),
        ("fixed_ldexp(a, -31)", |a, _| a >> 31),
    ] {
        for ([a, b], result) in pairs.iter().zip(evaluate(&[], expression, &pairs)) {
            let expected = [0, 1, 2].map(|k| expected(a.0[k].into(), b.0[k].into()) as i64);
            assert_eq!(result.0.to_array(), expected, "{expression} of {a:?} and {b:?}");
        }
    }
}

#[test]
fn points_land_on_the_sphere_within_microns_at_any_radius() {
    for (radius_m, tolerance_m) in [(100.0, 1e-6), (6_371_000.0, 1e-6), (1e8, 2e-5)] {
        let on_cube = |v: DVec3| FixedVec::from_f64(v / v.abs().max_element() * radius_m * 1.3);
        let pairs: Vec<_> =
            random_pairs(500, 50).iter().map(|[a, _]| [on_cube(a.to_f64()); 2]).collect();
        let results =
            evaluate(&[("planet.radius_m", &radius_m.to_string())], "project_to_sphere(a)", &pairs);
        for ([a, _], result) in pairs.iter().zip(results) {
            let error_m = result.to_f64().distance(a.to_f64().normalize() * radius_m);
            assert!(error_m < tolerance_m, "{error_m} m at a radius of {radius_m} m");
        }
    }
}

const NOISE_AT_A_AND_B: &str = "fixed_from_f32(vec3f(
    fractal(tiling_noise(a, 37u, 5u), 1.0, 12u, 0.7, 0.0),
    fractal(tiling_noise(b, 37u, 5u), 1.0, 12u, 0.7, 0.0), 0.0))";

#[test]
fn noise_repeats_exactly_at_its_tile_length_and_not_at_half_of_it() {
    for tile_m in [16, 1000, 8192, 262_143] {
        let repeats = |tiles: DVec3| {
            let shift = FixedVec::from_f64(tiles * f64::from(tile_m));
            let pairs: Vec<_> =
                random_pairs(200, 55).iter().map(|&[a, _]| [a, a - shift]).collect();
            let values =
                evaluate(&[("noise.tile_m", &tile_m.to_string())], NOISE_AT_A_AND_B, &pairs);
            values.iter().filter(|value| value.0.x == value.0.y).count()
        };
        assert_eq!(repeats(DVec3::new(1.0, -3.0, 40.0)), 200);
        assert_eq!(repeats(DVec3::X * 0.5), 0);
    }
}

#[test]
fn noise_has_no_seam_where_its_tile_wraps() {
    let across_seam = |[a, _]: [FixedVec; 2]| {
        [-1e-6, 1e-6].map(|x| FixedVec::from_f64(a.to_f64().with_x(5e6 + x)))
    };
    let pairs: Vec<_> = random_pairs(200, 54).into_iter().map(across_seam).collect();
    for value in evaluate(&[("noise.tile_m", "1000")], NOISE_AT_A_AND_B, &pairs) {
        assert!((value.to_f64().x - value.to_f64().y).abs() < 1e-3);
    }
}

#[test]
fn plain_f32_noise_cannot_tell_points_a_centimetre_apart_and_tiling_noise_can() {
    let far_out =
        |[a, _]: [FixedVec; 2]| [0.0, 0.01].map(|step| FixedVec::from_f64(a.to_f64() + 4e6 + step));
    let pairs: Vec<_> = random_pairs(200, 48).into_iter().map(far_out).collect();
    let same = |tiling| {
        let values = evaluate(&[("noise.tiling", tiling)], NOISE_AT_A_AND_B, &pairs);
        values.iter().filter(|value| value.0.x == value.0.y).count()
    };
    assert_eq!(same("true"), 0);
    assert!(same("false") > 150);
}

#[test]
fn noise_has_an_rms_of_one_and_its_gradient_is_its_slope() {
    let step = DVec3::new(2e-4, -3e-4, 1e-4);
    let pairs: Vec<_> =
        random_pairs(20_000, 55).iter().map(|&[a, _]| [a, a - FixedVec::from_f64(step)]).collect();
    let expression =
        "fixed_from_f32(vec3f(noise(first_octave(a, 0u, 9u)), noise(first_octave(b, 0u, 9u)),
        dot(noise_with_gradient(first_octave(a, 0u, 9u)).xyz
            + noise_with_gradient(first_octave(b, 0u, 9u)).xyz, vec3f(2e-4, -3e-4, 1e-4)) / 2.0))";
    let values: Vec<_> =
        evaluate(&[], expression, &pairs).into_iter().map(FixedVec::to_f64).collect();
    let rms =
        (values.iter().map(|value| value.x * value.x).sum::<f64>() / values.len() as f64).sqrt();
    assert!((rms - 1.0).abs() < 0.03, "{rms}");
    assert!(values.iter().all(|value| (value.x - value.y - value.z).abs() < 1e-5));
}

#[test]
fn chunks_share_edge_vertices_across_cube_faces() {
    for technique in crate::matrix::techniques() {
        let mut scene = Scene::default();
        scene.set("displacement.technique", technique).unwrap();
        scene.set("displacement.mask.enabled", false).unwrap();
        let terrain = Terrain::new(test_gpu(), &scene).unwrap();
        for level in [0, 6, 13, 15, 18, 25, 28] {
            // Each face's corners, the middles of its edges and its centre, which may be a pole.
            let last = (1_u32 << level) - 1;
            let stops = [0, last / 2, last.div_ceil(2), last];
            let on_face = |face| {
                stops.into_iter().flat_map(move |x| stops.map(|y| ChunkId { level, face, x, y }))
            };
            let ids: Vec<_> = Face::ALL.into_iter().flat_map(on_face).collect();
            let grids: Vec<_> =
                ids.iter().map(|&id| Grid::of_chunk(&terrain.surface, id)).collect();

            let (mut seen, mut across_faces) = (FxHashMap::default(), 0);
            let check = |index: usize, tile: GridVertices| {
                for (i, j) in (0..=32).flat_map(|n| [(n, 0), (n, 32), (0, n), (32, n)]) {
                    let key = (ids[index].cube_point(i as f64, j as f64) + 0.0)
                        .to_array()
                        .map(f64::to_bits);
                    let (face, position) =
                        *seen.entry(key).or_insert((ids[index].face, tile.position((i, j))));
                    assert_eq!(position, tile.position((i, j)), "{technique} {:?}", ids[index]);
                    across_faces += usize::from(face != ids[index].face);
                }
            };
            terrain.generate_grids(&grids, Detail::Spacing, check).unwrap();
            assert!(across_faces >= 12 * 4 * 33);
        }
    }
}

/// Five chunks of one level around a direction, which meet only at their corners.
fn scattered_chunks(direction: DVec3, level: u8) -> Vec<ChunkId> {
    let middle = ChunkId::under(direction, level);
    (0..9).filter_map(|n| middle.neighbour(n % 3 - 1, n / 3 - 1)).step_by(2).collect()
}

#[test]
fn chunks_need_no_more_tiles_together_than_alone_and_come_out_the_same() {
    let mut scene = Scene::default();
    // No other test shares this network.
    scene.set("planet.seed", 7_777_001).unwrap();
    let terrain = Terrain::new(test_gpu(), &scene).unwrap();
    let (surface, network) = (&terrain.surface, terrain.surface.drainage.as_ref().unwrap());
    let corners_of = |grids: &[Grid]| {
        let corners = |_, tile: GridVertices| {
            [(0, 0), (32, 0), (0, 32), (32, 32)].map(|at| tile.position(at))
        };
        terrain.map_grids(grids, Detail::Spacing, corners).unwrap()
    };
    // Near a corner of the cube, lattices lie most askew to the chunks.
    for level in [10, LookAhead::last_level(surface)] {
        let ids = scattered_chunks(DVec3::new(1.0, 0.97, -0.95), level);
        let grids: Vec<_> = ids.iter().map(|&id| Grid::of_chunk(surface, id)).collect();
        network.forget();
        assert_eq!(LookAhead::ready_first(surface, ids.clone(), 9), (Vec::new(), ids.clone()));
        let alone: Vec<_> = grids.chunks(1).flat_map(corners_of).collect();
        let grown = network.kept_tiles();
        assert_eq!(corners_of(&grids), alone);
        assert_eq!(network.kept_tiles(), grown);
    }
}

/// The points of the sphere under the outermost nodes that a spline reads at a point, on the face that it is over.
fn outermost_nodes(point: DVec3, cell_m: f64) -> [DVec3; 4] {
    let axis = point.abs().max_position();
    [(-1.0, -1.0), (2.0, -1.0), (-1.0, 2.0), (2.0, 2.0)].map(|(column, row)| {
        let mut node = DVec3::ZERO;
        for (along, step) in [((axis + 1) % 3, column), ((axis + 2) % 3, row)] {
            node[along] = ((point[along] / cell_m).floor() + step) * cell_m;
        }
        node[axis] = (point.length_squared() - node.length_squared()).sqrt().copysign(point[axis]);
        node
    })
}

#[test]
fn a_chunk_asks_for_the_cells_under_all_the_nodes_that_it_reads_and_few_more() {
    let terrain = Terrain::new(test_gpu(), &Scene::default()).unwrap();
    let (surface, network) = (&terrain.surface, terrain.surface.drainage.as_ref().unwrap());
    let ways = [(1.0, 1.0, 1.0), (1.0, -0.9999, 0.3), (0.96, -0.95, -1.0), (0.1, 1.0, 0.2)];
    for (way, level) in ways.into_iter().flat_map(|way| (11..21).map(move |level| (way, level))) {
        let grid = Grid::of_chunk(surface, ChunkId::under(way.into(), level));
        for lattice in
            Lattice::read_by(surface, grid.spacing_m, Detail::Spacing).into_iter().flatten()
        {
            let asked = Reading::of_nodes(surface, network, lattice).coverage(&grid.outline());
            let mut nodes = Vec::new();
            for up in grid.outline().into_iter().map(DVec3::normalize) {
                let (east, north) = up.any_orthonormal_pair();
                for (sine, cosine) in (0..32).map(|turn| (f64::from(turn) * 0.2).sin_cos()) {
                    let off_m = (east * cosine + north * sine) * lattice.reach_m;
                    let probe = (up * surface.radius_m + off_m).normalize() * surface.radius_m;
                    nodes.extend(outermost_nodes(probe, lattice.cell_m()));
                }
            }
            let read = Coverage::under(asked.level, &nodes, 0.0);
            let mut both = asked;
            both.include(&read);
            assert!(both == asked, "{way:?} at {level}");
            let cells = |all: Coverage| all.into_rects().map(|rect| rect.count()).max().unwrap();
            assert!(cells(asked) < 3 * cells(read), "{way:?} at {level}");
        }
    }
}

#[test]
fn large_workgroups_give_the_same_vertices() {
    let vertices = |vendor| {
        let mut gpu = test_gpu().clone();
        gpu.vendor = vendor;
        let terrain = Terrain::new(&gpu, &Scene::default()).unwrap();
        let grid = Grid::of_chunk(&terrain.surface, ChunkId::root(Face::ALL[2]));
        let all = |_, tile: GridVertices| {
            (0..33 * 33).map(|n| tile.position((n % 33, n / 33))).collect::<Vec<_>>()
        };
        (generator::vertex_group_size(&gpu), terrain.map_grids(&[grid], Detail::Base, all).unwrap())
    };
    let (usual, large) = (vertices(0), vertices(generator::NVIDIA));
    assert!(large.0 > usual.0);
    assert_eq!(large.1, usual.1);
}

#[test]
#[ignore = "slow: OVERHANG_WIDE=1 runs it"]
fn ground_that_is_raised_out_of_a_stream_keeps_no_green_trace_of_it() {
    let mut scene = Scene::default();
    let terrain = Terrain::new(test_gpu(), &scene).unwrap();
    let spread = |terrain: &Terrain, place: crate::Place| {
        let steps = [place.axes().x_axis, place.axes().y_axis].map(|axis| axis * 4.0);
        let grid =
            Grid::on_plane(place.up() * terrain.surface.radius_m, steps, glam::IVec2::splat(-16));
        let moistures = |_, all: GridVertices| {
            Vec::from_iter(
                (0..1024).map(|n| ground_attributes(all.attributes((n % 32, n / 32)))[0]),
            )
        };
        let all = terrain.map_grids(&[grid], Detail::Spacing, moistures).unwrap().concat();
        all.iter().copied().fold(0.0, f32::max) - all.iter().copied().fold(1.0, f32::min)
    };
    // The planet may have much sea, and moist country has no greener ground by its streams.
    let mut places = (0..4000)
        .map(|n| crate::Place::new(f64::from(n % 61) - 30.0, f64::from(n) * 0.09 - 180.0).unwrap());
    let by_stream = places.find(|&place| spread(&terrain, place) > 0.2).unwrap();
    let at = [by_stream.lat_deg(), by_stream.lon_deg()];
    scene.add_edits(&format!("[[region]]\nat = {at:?}\nradius_m = 100\nraise_m = 20")).unwrap();
    let left = spread(&terrain.with_scene(&scene, &[]).unwrap(), by_stream);
    assert!(left < 0.02, "{left}");
}
