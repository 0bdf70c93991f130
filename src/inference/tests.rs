use super::cache::Cache;
use super::pyramid::{Pyramid, PyramidWriter};
use super::tiling::Tiling;
use super::*;
use glam::{DVec2, IVec2, UVec2};
use std::io::Write;

fn ground_m(at: IVec2) -> f32 {
    900.0 + 40.0 * (at.x as f32 * 0.21).sin() * (at.y as f32 * 0.13 + 1.0).cos()
}

fn tiled(
    size: IVec2,
    side: usize,
    channels: usize,
    model: impl Fn(&[f32]) -> Vec<f32>,
) -> Vec<Vec<f32>> {
    let (tiling, mut rows) = (Tiling::new(size, side, channels), Vec::new());
    let (first, count) = tiling.input();
    let row = |y| Vec::from_iter((0..count.x as i32).map(|x| ground_m(first + IVec2::new(x, y))));
    let mut heights = (0..count.y as i32).map(row);
    let emit = |row: &[f32]| {
        rows.push(row.to_vec());
        Ok(())
    };
    tiling.run(|| Ok(heights.next().unwrap()), |tile, _| Ok(model(tile)), emit).unwrap();
    assert_eq!((rows.len(), rows[0].len()), (size.y as usize, size.x as usize * channels));
    rows
}

#[test]
fn a_model_that_sees_no_farther_than_the_border_gives_what_it_would_over_the_whole_area() {
    for (size, side) in [([1, 1], 16), ([97, 41], 16), ([40, 173], 37), ([200, 160], 64)] {
        let reach = side as i32 / 8;
        let ways = [IVec2::X, IVec2::NEG_Y, IVec2::new(-1, 1)].map(|way| way * reach);
        // Wrong wherever it would read past the tile.
        let rise = |tile: &[f32], index: usize| {
            let (at, way) = (
                IVec2::new((index % side) as i32, (index / side % side) as i32),
                ways[index / side / side],
            );
            let height = |at: IVec2| tile[at.y as usize * side + at.x as usize];
            let is_inside = (at + way).min_element() >= 0 && (at + way).max_element() < side as i32;
            if is_inside { height(at + way) - height(at) } else { 1e3 }
        };
        let rows = tiled(size.into(), side, 3, |tile| {
            (0..3 * tile.len()).map(|n| rise(tile, n)).collect()
        });
        for (y, row) in (0..).zip(rows) {
            for (index, value) in row.into_iter().enumerate() {
                let at = IVec2::new(index as i32 / 3, y);
                assert!(
                    (value - ground_m(at + ways[index % 3]) + ground_m(at)).abs() < 1e-3,
                    "{at} of {size:?}"
                );
            }
        }
    }
}

#[test]
fn tiles_that_disagree_fade_into_each_other_and_each_is_given_heights_above_its_own_mean() {
    let count = std::cell::Cell::new(0);
    let rows = tiled(IVec2::splat(200), 64, 1, |tile| {
        assert!(tile.iter().sum::<f32>().abs() < 1e-4 * tile.len() as f32);
        vec![(count.replace(count.get() + 1) % 5 % 2) as f32; tile.len()]
    });
    let across = rows.iter().flat_map(|row| row.windows(2).map(|pair| pair[1] - pair[0]));
    let down = rows.windows(2).flat_map(|pair| pair[0].iter().zip(&pair[1]).map(|(a, b)| b - a));
    // The steepest slope of a smoothstep over 8 samples.
    assert!((0.17..=1.5 / 8.0).contains(&across.chain(down).map(f32::abs).fold(0.0, f32::max)));
}

#[test]
fn every_page_holds_the_means_of_the_samples_under_it_and_a_file_that_is_cut_short_is_refused() {
    for size in [[1, 1], [32, 33], [31, 64], [131, 67]].map(UVec2::from) {
        let file = tempfile::tempfile().unwrap();
        let value = |at: UVec2, channel: u32| ground_m(at.as_ivec2() * (1 + channel as i32));
        let mut writer = PyramidWriter::new(file.try_clone().unwrap(), size, 3);
        for y in 0..size.y {
            writer
                .push(&Vec::from_iter((0..3 * size.x).map(|n| value(UVec2::new(n / 3, y), n % 3))))
                .unwrap();
        }
        let greatest = writer.finish().unwrap().greatest;
        let pyramid = Pyramid::open(file.try_clone().unwrap(), size, 3).unwrap();
        assert!(pyramid.greatest == greatest && greatest >= 900.0 * 3_f32.sqrt());

        fn mean(level: u32, at: UVec2, size: UVec2, value: &dyn Fn(UVec2) -> f32) -> f32 {
            let at = at.min((size - 1) >> level);
            let under = |n: u32| mean(level - 1, 2 * at + UVec2::new(n % 2, n / 2), size, value);
            if level == 0 { value(at) } else { (0..4).map(under).sum::<f32>() / 4.0 }
        }
        let mut values = vec![0.0; pyramid.page_values()];
        let all = |level| pyramid.pages_within(level, [DVec2::splat(-9.0), DVec2::splat(1e6)]);
        for page in (0..=pyramid.coarsest_level().min(3)).flat_map(all) {
            pyramid.read(page, &mut values).unwrap();
            for (index, found) in (0..).zip(&values) {
                let within = UVec2::new(index % PAGE_SIDE, index / PAGE_SIDE % PAGE_SIDE);
                let at = (UVec2::new(page.column, page.row) * PAGE_CELLS + within)
                    .saturating_sub(UVec2::ONE);
                let expected =
                    mean(page.level, at, size, &|at| value(at, index / PAGE_SIDE.pow(2)));
                assert!((found - expected).abs() < 1e-3, "{page:?} of {size}");
            }
        }
        file.set_len(file.metadata().unwrap().len() - 1).unwrap();
        assert!(Pyramid::open(file, size, 3).is_err());
    }
}

#[test]
fn a_full_cache_drops_what_was_used_longest_ago_and_nothing_that_is_not_its_own() {
    let folder = tempfile::tempdir().unwrap();
    let (cache, other) =
        (Cache::at(folder.path().into(), 250).unwrap(), folder.path().join("notes.txt"));
    std::fs::write(&other, [0; 999]).unwrap();
    let add = |key: u128, bytes: usize| {
        let mut file = cache.begin().unwrap();
        file.write_all(&vec![0; bytes]).unwrap();
        let long_ago = std::time::UNIX_EPOCH + std::time::Duration::from_secs(key as u64 * 1000);
        file.as_file().set_modified(long_ago).unwrap();
        cache.keep(key, file).unwrap();
    };
    let kept = || [1, 2, 3, 4].map(|key| cache.find(key).is_ok());
    add(1, 100);
    add(2, 100);
    cache.find(1).unwrap();
    add(3, 100);
    assert_eq!(kept(), [true, false, true, false]);
    add(4, 300);
    assert!(kept() == [false, false, false, true] && other.exists());
}
