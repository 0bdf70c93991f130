//! Files made here from formulas, and read without a GPU. `tests/other_programs` has those that GDAL writes.

mod formats;
mod headers;
mod maps;
mod repairs;

use super::*;
use crate::{Place, Scene};
use glam::DVec2;
use std::path::PathBuf;

const RADIUS_M: f64 = 6_371_000.0;
const SIZE: [usize; 2] = [24, 16];
const TILE: &str = "at = [40, -100]\npixel_m = 30";

/// Whole numbers under 256, which differ between any two neighbours.
fn hill(x: usize, y: usize) -> f32 {
    (20 + 3 * x + 8 * y + x * y / 12) as f32
}

fn pixels<T>([width, height]: [usize; 2], value: impl Fn(usize, usize) -> T) -> Vec<T> {
    (0..width * height).map(|at| value(at % width, at / width)).collect()
}

fn bytes<const N: usize>(size: [usize; 2], value: impl Fn(usize, usize) -> [u8; N]) -> Vec<u8> {
    pixels(size, value).into_flattened()
}

fn picture<P: image::Pixel>(
    size: [usize; 2],
    pixel: impl Fn(usize, usize) -> P,
) -> image::ImageBuffer<P, Vec<P::Subpixel>> {
    image::ImageBuffer::from_fn(size[0] as u32, size[1] as u32, |x, y| {
        pixel(x as usize, y as usize)
    })
}

/// An ESRI ASCII grid of `SIZE`, under the rest of its header.
fn ascii_grid(header: &str, value: impl Fn(usize, usize) -> String) -> String {
    format!("ncols 24\nnrows 16\n{header}\n{}", pixels(SIZE, value).join(" "))
}

struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    fn scene(&self, toml: &str) -> Scene {
        Scene::from_text(toml, &self.path("scene.toml")).unwrap()
    }

    /// The last file of a scene.
    fn read_scene(&self, toml: &str) -> Result<Heights> {
        let scene = self.scene(toml);
        Ok(read_elevation(&scene.elevation, scene.radius_m())?.pop().unwrap().0)
    }

    #[track_caller]
    fn read(&self, name: &str, keys: &str) -> Heights {
        self.read_scene(&format!("[[elevation]]\nfile = '{name}'\n{keys}")).unwrap()
    }

    #[track_caller]
    fn assert_refused(&self, name: &str, keys: &str, cause: &str) {
        let refusal = self.read_scene(&format!("[[elevation]]\nfile = '{name}'\n{keys}")).err();
        let refusal = refusal.unwrap_or_else(|| panic!("{name} was read")).to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[track_caller]
fn assert_heights(
    file: &Heights,
    size: [usize; 2],
    within_m: f32,
    expected_m: impl Fn(usize, usize) -> f32,
) {
    assert_eq!(file.metres.size, size, "{:?}", file.file);
    for (at, (found_m, expected_m)) in
        file.metres.values.iter().zip(pixels(size, expected_m)).enumerate()
    {
        assert!(
            (found_m - expected_m).abs() <= within_m,
            "{:?}, pixel {at}: {found_m}, not {expected_m}",
            file.file
        );
    }
}

/// Of the centre of its first pixel, to about a centimetre.
#[track_caller]
fn assert_starts_at(file: &Heights, [lat, lon]: [f64; 2]) {
    let found = file.georeference.place(DVec2::splat(0.5)).unwrap();
    assert!(
        found.up().distance(Place::new(lat, lon).unwrap().up()) < 2e-9,
        "{:?}: {found:?}",
        file.file
    );
}
