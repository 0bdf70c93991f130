//! The network itself, with no GPU.

use super::cell::{Cell, Level, ROOT, Rect};
use super::grid_links::GridLinks;
use super::lanes::LANES;
use super::links::{Links, Neighbours};
use super::node::{Body, Node};
use super::refine::{parents_of, refine};
use super::slopes::{Hillside, Slopes};
use super::tile::{tile_at, tiles_under};
use super::{Drainage, Landform, Recipe, Surveys};
use crate::sphere::Face;
use glam::{DVec3, IVec2};
use std::collections::HashSet;
use std::sync::{Arc, LazyLock};

fn recipe() -> Recipe {
    let landform = |share, height_m, wavelength_m| Landform { share, height_m, wavelength_m };
    Recipe {
        seed: 90_210,
        radius_m: 6_371_000.0,
        land_share: 0.6,
        ocean_depth_m: 4000.0,
        mountains: landform(0.4, 4000.0, 17e3),
        canyons: landform(0.2, 900.0, 22e3),
        mesas: landform(0.3, 165.0, 3400.0),
        hills: landform(0.6, 85.0, 7e3),
        cliff_coast_share: 0.4,
        rain: 0.2,
        lakes: 2.0,
        glaciers: 1.0,
        surveys: Surveys::default(),
        survey_scale: 1.0,
    }
}

static NETWORK: LazyLock<Arc<Drainage>> = LazyLock::new(|| Drainage::new(recipe()));

fn node(level: Level, cell: Cell) -> Node {
    let (face, first) = level.address(cell);
    NETWORK.window(Rect { level, face, first, size: IVec2::ONE }).nodes[0]
}

fn cell_under(level: Level, up: DVec3) -> Cell {
    level.cell_or_corner(Face::under(up), level.unfolded(Face::under(up), up).as_ivec2())
}

fn directions(seed: u64) -> impl Iterator<Item = DVec3> {
    let mut random = fastrand::Rng::with_seed(seed);
    std::iter::repeat_with(move || DVec3::from([(); 3].map(|()| 2.0 * random.f64() - 1.0)))
}

fn texel_bytes(network: &Drainage, rect: Rect) -> Vec<u8> {
    let mut texels = Vec::new();
    network.tiles([rect]).read(rect, &mut |run| texels.extend_from_slice(run));
    bytemuck::cast_slice(&texels).to_vec()
}

/// Rectangles of the finest level, one of which reaches round a corner of the cube.
fn scattered() -> Vec<Rect> {
    let level = recipe().finest();
    let around = |up: DVec3| {
        let (face, first) = level.address(cell_under(level, up));
        Rect { level, face, first, size: IVec2::ONE }.widened(20)
    };
    directions(1).take(5).chain([DVec3::ONE]).map(around).collect()
}

#[test]
fn tiles_are_the_same_in_any_order_and_whatever_has_been_forgotten() {
    let (rects, other) = (scattered(), Drainage::new(recipe()));
    other.tiles(rects.iter().map(|rect| rect.widened(30)));
    for &rect in rects.iter().rev() {
        assert!(texel_bytes(&other, rect) == texel_bytes(&NETWORK, rect), "{rect:?}");
        other.forget();
    }
}

/// A saved seed is the user's planet, on every machine: once released, this must never change.
#[test]
fn the_network_has_the_very_bits_that_it_always_had() {
    let wide = Rect { size: IVec2::splat(160), ..Level(10).whole(Face::ALL[0]) };
    let rects = scattered().into_iter().chain(Face::ALL.map(|face| Rect { face, ..wide }));
    let bytes = rects.flat_map(|rect| texel_bytes(&NETWORK, rect));
    let fnv = bytes.fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    });
    assert_eq!(fnv, 1_160_177_076_712_784_126);
}

/// Links that are searched as the root's are.
struct Plain<'a>(&'a GridLinks);

impl Links for Plain<'_> {
    fn around(&self, index: usize) -> Neighbours {
        self.0.around(index)
    }
}

#[test]
fn sweeping_a_tile_finds_just_what_dijkstras_search_does() {
    let mut free = 0;
    for (level, up) in (8..=18).map(Level).cycle().zip(directions(2).take(21).chain([DVec3::ONE])) {
        let rect = tile_at(level, level.address(cell_under(level, up)));
        let parents = NETWORK.window(parents_of(rect));
        let window = refine(&recipe(), rect, &parents);
        // Much as before the growth: the trunks and the water stand, and the rest is free.
        let settled: Vec<_> = window
            .nodes
            .iter()
            .zip(&window.cells_m)
            .map(|(node, cell_m)| node.is_in_water() || node.flow.area_km2 > 2e-5 * cell_m * cell_m)
            .collect();
        let slopes = window.nodes.as_chunks::<LANES>().0.iter().map(|nodes| {
            let mut row: Slopes = bytemuck::Zeroable::zeroed();
            row.fill(|x| Hillside::of(&nodes[x]).draining(nodes[x].flow.area_km2));
            row
        });
        let (slopes, links) = (Vec::from_iter(slopes), GridLinks::new(&recipe(), &window));
        let order = links.search(&window.nodes, &settled, &slopes);
        assert!(order == Plain(&links).search(&window.nodes, &settled, &slopes), "{rect:?}");
        free += order.len();
    }
    assert!(free > 10_000, "{free}");
}

#[test]
fn threads_that_grow_the_same_tiles_at_once_all_get_them_whole() {
    let (rects, other) = (scattered(), Drainage::new(recipe()));
    std::thread::scope(|scope| {
        scope.spawn(|| other.foresee(rects.iter().copied()));
        scope.spawn(|| other.forget());
        for &rect in &rects {
            let other = &other;
            scope.spawn(move || assert!(texel_bytes(other, rect) == texel_bytes(&NETWORK, rect)));
        }
    });
}

#[test]
fn every_stream_falls_and_grows_until_it_reaches_the_sea() {
    for (level, count) in [(ROOT, 300), (Level(10), 40), (Level(13), 6)] {
        for up in directions(level.0.into()).take(count) {
            let (mut at, mut steps) = (node(level, cell_under(level, up)), 0);
            while !(at.is_in_water() && at.water.body == Body::Sea) && at.height_m > 0.0 {
                let next = node(
                    level,
                    at.receiver
                        .unwrap_or_else(|| panic!("{level:?} from {up}: a dead end at {at:?}")),
                );
                assert!(
                    next.height_m <= at.height_m + 0.5,
                    "{level:?} from {up}: {at:?} to {next:?}"
                );
                (at, steps) = (next, steps + 1);
                assert!(steps < 8 * level.side(), "{level:?} from {up}: a loop");
            }
        }
    }
}

#[test]
fn the_roots_rivers_carry_all_the_land_to_the_sea() {
    let nodes: Vec<_> =
        Face::ALL.into_iter().flat_map(|face| NETWORK.window(ROOT.whole(face)).nodes).collect();
    let is_mouth = |from: &&Node| {
        !from.is_in_water() && from.receiver.is_none_or(|to| node(ROOT, to).is_in_water())
    };
    let drained_km2: f64 =
        nodes.iter().filter(is_mouth).map(|mouth| f64::from(mouth.flow.area_km2)).sum();
    let land_km2 = 0.6 * 4.0 * std::f64::consts::PI * 6371.0 * 6371.0;
    assert!((drained_km2 / land_km2 - 1.0).abs() < 0.06, "{}", drained_km2 / land_km2);
}

#[test]
fn the_equator_is_wetter_than_the_horse_latitudes_and_coasts_than_interiors() {
    let land: Vec<_> = Face::ALL
        .into_iter()
        .flat_map(|face| NETWORK.window(ROOT.whole(face)).nodes)
        .filter(|node| !node.is_in_water())
        .collect();
    let moisture = |holds: &dyn Fn(f64, f32) -> bool| {
        let those = || {
            land.iter().filter(|node| {
                holds(node.position.normalize().z.abs().asin().to_degrees(), node.water.shore_m)
            })
        };
        those().map(|node| node.country.moisture).sum::<f32>() / those().count() as f32
    };
    let [equator, horse] =
        [0.0..8.0, 20.0..28.0].map(|degrees| moisture(&|lat, _| degrees.contains(&lat)));
    let [coast, interior] = [0.0..1e5, 8e5..1e8]
        .map(|inland_m| moisture(&|lat, m| (40.0..60.0).contains(&lat) && inland_m.contains(&m)));
    assert!(
        equator > horse + 0.3 && coast > interior + 0.1,
        "{equator} {horse} {coast} {interior}"
    );
}

#[test]
fn the_tiles_under_a_rectangle_are_just_the_owners_of_its_cells() {
    let (level, mut random) = (Level(8), fastrand::Rng::with_seed(3));
    for face in Face::ALL.into_iter().cycle().take(300) {
        // Most reach over an edge of the face, but all keep clear of its corners.
        let first = IVec2::new(random.i32(-30..256), random.i32(2..200));
        let rect =
            Rect { level, face, first, size: IVec2::new(random.i32(1..50), random.i32(1..50)) };
        let owner = |at| tile_at(level, level.address(level.cell_or_corner(face, first + at)));
        let owners: HashSet<_> = rect.places().map(owner).collect();
        assert_eq!(tiles_under(rect).collect::<HashSet<_>>(), owners, "{rect:?}");
    }
}
