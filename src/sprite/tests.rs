//! The arithmetic, the edits and the fit. `tests/` has the commands and the billboards.

use super::displacer::FramePair;
use super::document::Document;
use super::edit::{Edit, Selection, edit};
use super::*;
use crate::formats::rsi::{NewMap, Source};
use crate::formats::sheet::Sheet;
use crate::gpu::test_gpu;
use image::{Rgba, RgbaImage};
use std::path::Path;

fn apply(sprite: &Sheet, map: &Sheet, size: u32) -> Sheet {
    Displacer::new(test_gpu()).unwrap().apply(sprite, Some(map), &Effect::of_size(size)).unwrap()
}

fn picture(width: u32, height: u32, pixel: impl Fn(u32, u32) -> [u8; 4]) -> Sheet {
    Sheet::single(RgbaImage::from_fn(width, height, |x, y| Rgba(pixel(x, y))))
}

/// Four directions of 8 x 8, in which no two pixels are alike.
fn four_directions() -> Sheet {
    let image = picture(16, 16, |x, y| [x as u8, y as u8, 7, 255]).image;
    Sheet::new(image, [8, 8], &vec![vec![0.0]; 4]).unwrap()
}

fn builtin(state: &str) -> Sheet {
    Source::open(Path::new("builtin"), Some(state)).unwrap().sheet
}

#[test]
fn all_256_values_move_as_the_formula_says_at_every_size() {
    let offset =
        |value: u32, size: u32| (2 * (value as i32 - 128) * size as i32 + 127).div_euclid(254);
    let map = picture(256, 2, |x, _| [x as u8, 255 - x as u8, 99, 255]);
    let displacer = Displacer::new(test_gpu()).unwrap();
    for size in (0..=254).chain([255, 256, 508, 1000, 1024]) {
        let traced = displacer.trace(&map, size).unwrap().remove(0);
        for value in 0..256 {
            assert_eq!(
                traced.offset([value, 1]),
                [offset(value, size), offset(255 - value, size)],
                "{value} at {size}"
            );
        }
    }

    // And those offsets are where the colours come from.
    let sprite = picture(256, 256, |x, y| [x as u8, y as u8, 1, 255]);
    let map = picture(256, 256, |x, y| [y as u8, x as u8, 0, 255]);
    for size in [0, 4, 64, 127, 200] {
        for (x, y, pixel) in apply(&sprite, &map, size).image.enumerate_pixels() {
            let from = [x as i32 + offset(y, size), y as i32 + offset(x, size)].map(u8::try_from);
            assert_eq!(pixel.0, if let [Ok(x), Ok(y)] = from { [x, y, 1, 255] } else { [0; 4] });
        }
    }
}

#[test]
fn every_pair_of_alphas_multiplies_as_the_formula_says() {
    let sprite = picture(256, 256, |x, _| [9, 8, 7, x as u8]);
    let result = apply(&sprite, &picture(256, 256, |_, y| [128, 128, 0, y as u8]), 127);
    for (x, y, pixel) in result.image.enumerate_pixels() {
        let alpha = ((x * y + 127) / 255) as u8;
        assert_eq!(pixel.0, if alpha == 0 { [0; 4] } else { [9, 8, 7, alpha] });
    }
}

#[test]
fn a_read_past_the_edge_shows_nothing_of_the_neighbouring_frame() {
    let sprite = four_directions();
    for (value, blank) in
        [([129, 128], (0, 7)), ([128, 127], (1, 0)), ([127, 128], (0, 0)), ([128, 129], (1, 7))]
    {
        let result =
            apply(&sprite, &Sheet::filled([8, 8], 4, [value[0], value[1], 0, 255]).unwrap(), 127);
        for (cell, at) in
            sprite.cells().flat_map(|cell| sprite.frame_pixels().map(move |at| (cell, at)))
        {
            assert_eq!(result.get(cell, at) == [0; 4], at[blank.0] == blank.1);
        }
    }
}

#[test]
fn an_opaque_map_over_an_empty_sprite_draws_nothing() {
    let result = apply(
        &picture(8, 8, |_, _| [200, 100, 50, 0]),
        &picture(8, 8, |x, _| [126 + x as u8, 128, 255, 255]),
        127,
    );
    assert!(result.image.iter().all(|&byte| byte == 0));
}

#[test]
fn sprite_and_map_each_keep_their_own_clock_and_a_small_map_is_stretched() {
    let sprite = Sheet::new(
        picture(16, 4, |x, _| [x as u8, 0, 0, 255]).image,
        [4, 4],
        &[vec![0.1, 0.2, 0.4]],
    )
    .unwrap();
    // Its second frame, from 0.3 s to 0.6 s, moves the left half.
    let map = Sheet::new(
        picture(4, 1, |x, _| [128 + u8::from(x == 2), 128, 0, 255]).image,
        [2, 1],
        &[vec![0.3, 0.3]],
    )
    .unwrap();
    let result = apply(&sprite, &map, 127);
    let reds: Vec<_> = (0..16).map(|x| result.image.get_pixel(x, 3)[0]).collect();
    assert_eq!(reds, [0, 1, 2, 3, 4, 5, 6, 7, 9, 10, 10, 11, 0, 0, 0, 0]);
}

#[test]
fn the_terrains_tiling_noise_animates_a_sprite_and_loops() {
    let sprite = picture(96, 96, |x, y| [x as u8, y as u8, 0, 255]);
    let mut effect = Effect::of_size(127);
    (effect.noise.amplitude_px, effect.noise.wavelength_px, effect.noise.loop_s) = (6.0, 8.0, 2.0);
    let pairs = [0.0, 0.5, 2.0].map(|time_s| FramePair::at(&sprite, None, 0, time_s));
    let frames =
        Displacer::new(test_gpu()).unwrap().displace(&sprite, None, &effect, &pairs).unwrap();
    assert!(frames[0].image != frames[1].image && frames[0].image == frames[2].image);

    let tile = || (0..32).flat_map(|y| (0..32).map(move |x| [x, y]));
    assert!(tile().all(|[x, y]| frames[1].offset([x, y]) == frames[1].offset([x + 32, y + 64])));
    let rms_px =
        (tile().map(|at| f64::from(frames[1].offset(at)[0].pow(2))).sum::<f64>() / 1024.0).sqrt();
    assert!((1.3..3.0).contains(&rms_px), "{rms_px}");
}

fn edited(map: &Sheet, facing: Option<usize>, rect: Option<[u32; 4]>, change: Edit) -> Sheet {
    edit(map, Selection { facing, rect }, change, false).unwrap().0
}

fn uneven_map() -> Sheet {
    let image = picture(16, 16, |x, y| {
        [126 + (x * 7 % 5) as u8, 127 + ((x + y) % 3) as u8, (x + y) as u8, 255]
    })
    .image;
    Sheet::new(image, [8, 8], &vec![vec![0.0]; 4]).unwrap()
}

#[test]
fn a_nudge_to_the_right_lowers_red_by_one_and_moves_the_picture_right() {
    let neutral = Sheet::filled([8, 8], 4, NEUTRAL).unwrap();
    let map = edited(&neutral, Some(2), Some([3, 4, 2, 1]), Edit::Nudge([1, 0]));
    let changed: Vec<_> = map
        .image
        .enumerate_pixels()
        .filter(|(_, _, p)| p.0 != NEUTRAL)
        .map(|(x, y, p)| (x, y, p.0))
        .collect();
    assert_eq!(changed, [(3, 12, [127, 128, 0, 255]), (4, 12, [127, 128, 0, 255])]);
    assert_eq!(apply(&four_directions(), &map, 127).image.get_pixel(3, 12).0, [2, 12, 7, 255]);
    for by in [[129, 0], [0, -128], [i32::MIN, i32::MAX]] {
        assert!(edit(&neutral, Selection::default(), Edit::Nudge(by), false).is_err());
    }
}

#[test]
fn flipping_a_2x2_selection_changes_only_those_four_pixels() {
    let map = uneven_map();
    for change in [Edit::Flip { axis: 0 }, Edit::Flip { axis: 1 }, Edit::Negate { axis: 0 }] {
        let flipped = edited(&map, Some(0), Some([1, 5, 2, 2]), change);
        let changed = map
            .image
            .enumerate_pixels()
            .filter(|&(x, y, old)| old != flipped.image.get_pixel(x, y));
        let changed: Vec<_> = changed.map(|(x, y, _)| (x, y)).collect();
        assert!(
            !changed.is_empty()
                && changed.iter().all(|(x, y)| (1..3).contains(x) && (5..7).contains(y))
        );
        assert_eq!(edited(&flipped, Some(0), Some([1, 5, 2, 2]), change), map);
    }
}

#[test]
fn west_from_east_makes_a_mirrored_sprite_come_out_mirrored() {
    let mut sprite = four_directions();
    let [east, west] = [2, 3].map(|facing| sprite.cell_at(facing, 0.0));
    for [x, y] in sprite.frame_pixels() {
        sprite.set(west, [x, y], sprite.get(east, [7 - x, y]));
    }
    let result = apply(&sprite, &edited(&uneven_map(), None, None, Edit::WestFromEast), 127);
    assert_eq!(result.frame(west), image::imageops::flip_horizontal(&result.frame(east)));
}

#[test]
fn edits_keep_blue_unless_asked_to_mark_and_a_cut_can_be_restored() {
    let map = uneven_map();
    let blues = |map: &Sheet| map.image.pixels().map(|pixel| pixel[2]).collect::<Vec<_>>();
    for change in [Edit::Nudge([2, -1]), Edit::Flip { axis: 0 }, Edit::WestFromEast, Edit::Cut] {
        assert_eq!(blues(&edited(&map, None, None, change)), blues(&map));
    }
    let (marked, count) =
        edit(&map, Selection { facing: None, rect: Some([0, 0, 3, 1]) }, Edit::Cut, true).unwrap();
    assert_eq!((count, blues(&marked).iter().filter(|&&blue| blue == 255).count()), (12, 12));
    assert_eq!(edited(&edited(&map, None, None, Edit::Cut), None, None, Edit::Restore), map);
    let zeros = Sheet::filled([8, 8], 1, [0; 4]).unwrap();
    assert_eq!(
        edited(&zeros, None, None, Edit::Restore),
        Sheet::filled([8, 8], 1, NEUTRAL).unwrap()
    );
}

#[test]
fn a_fit_is_exact_on_its_pair_and_carries_over_to_another_garment() {
    let (map, climber, jacket) = (builtin("stout"), builtin("climber"), builtin("jacket"));
    let pair = [climber.clone(), apply(&climber, &map, 127)];
    let fitted = fit::fit(std::slice::from_ref(&pair), 5).unwrap();
    assert_eq!(apply(&climber, &fitted, 127), pair[1]);

    let truth = apply(&jacket, &map, 127);
    let (with_fit, without) =
        (fit::agreement(&truth, &apply(&jacket, &fitted, 127)), fit::agreement(&truth, &jacket));
    assert!(with_fit > 0.85 && without < 0.65, "{with_fit} against {without}");
    assert_eq!(
        fit::fit(&[[jacket.clone(), jacket]], 5).unwrap(),
        Sheet::filled([32, 32], 4, NEUTRAL).unwrap()
    );
}

#[test]
fn a_document_undoes_saves_and_reloads_without_losing_edits() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("maps.rsi");
    let neutral = Sheet::filled([8, 8], 4, NEUTRAL).unwrap();
    NewMap { license: None, copyright: "", sources: Vec::new(), guard: Default::default() }
        .write(&path, "suit", &neutral)
        .unwrap();
    let mut document = Document::open([(Some(&path), None), (None, None), (None, None)]).unwrap();

    document.edit(Selection::default(), Edit::Nudge([1, 0]), false).unwrap();
    let nudged = document.map.clone();
    document.undo();
    assert!(document.is_saved() && document.map == neutral);
    document.redo();
    assert!(document.replace(0, Path::new("builtin"), None).is_err());
    document.save().unwrap();
    assert!(document.is_saved() && !document.refresh().unwrap());
    assert_eq!(Source::open(&path, None).unwrap().sheet, nudged);

    document.edit(Selection::default(), Edit::Cut, false).unwrap();
    let unsaved = document.map.clone();
    NewMap { license: None, copyright: "", sources: Vec::new(), guard: Default::default() }
        .write(&path, "hat", &neutral)
        .unwrap();
    assert!(!document.refresh().unwrap() && document.map == unsaved, "another state is no concern");
    let overwrite = |write: &dyn Fn(&Path), seconds: u64| {
        let file = path.join("suit.png");
        write(&file);
        let time = std::time::UNIX_EPOCH + std::time::Duration::from_secs(seconds);
        std::fs::File::options().write(true).open(file).unwrap().set_modified(time).unwrap();
    };
    overwrite(&|file| std::fs::write(file, "half a file").unwrap(), 1);
    assert!(document.refresh().is_err() && document.map == unsaved);
    overwrite(&|file| uneven_map().image.save(file).unwrap(), 2);
    assert!(document.refresh().unwrap() && document.map == uneven_map());
    document.undo();
    assert_eq!(document.map, unsaved);
}
