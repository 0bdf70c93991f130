//! A sculpting tool's build in tiles, `NAME_x0_y0` and so on, joined into one image.

use crate::formats::raster::{RasterFile, RasterLayout};
use crate::scene::ElevationFile;
use crate::{Error, Result};
use std::path::{Path, PathBuf};

/// Seams must join this many times better with row 0 in the south for that to be believed.
const BETTER_JOIN: f64 = 3.0;

/// One file, or the tiles of one build.
pub struct TileSet<'a> {
    /// The entry whose keys stand for the whole set.
    pub entry: &'a ElevationFile,
    members: &'a [ElevationFile],
}

/// The name that all tiles of its set share, and its column and row.
fn tile_name(file: &Path) -> Option<(PathBuf, [usize; 2])> {
    let stem = file.file_stem()?.to_str()?.to_ascii_lowercase();
    let (rest, row) = stem.rsplit_once("_y")?;
    let (name, column) = rest.rsplit_once("_x")?;
    Some((file.with_file_name(name), [column.parse().ok()?, row.parse().ok()?]))
}

fn keys_of(entry: &ElevationFile) -> ElevationFile {
    ElevationFile { file: PathBuf::new(), ..entry.clone() }
}

pub fn layout_of(entry: &ElevationFile) -> RasterLayout<'_> {
    let size = entry.size.map(|size| size.map(|side| side as usize));
    RasterLayout {
        encoding: entry.encoding,
        size,
        channel: &entry.channel,
        ..RasterLayout::default()
    }
}

impl<'a> TileSet<'a> {
    /// Tiles that follow one another make a set, unless their keys differ or each says where it lies.
    pub fn all(entries: &'a [ElevationFile]) -> Vec<Self> {
        let set_of = |entry: &ElevationFile| tile_name(&entry.file).map(|(set, _)| set);
        let runs = entries.chunk_by(|a, b| set_of(a).is_some() && set_of(a) == set_of(b));
        let sets = runs.flat_map(|members| {
            let with_keys =
                || members.iter().filter(|one| keys_of(one) != ElevationFile::default());
            let entry = with_keys().next().unwrap_or(&members[0]);
            let is_placed = || {
                RasterFile::read_header(&entry.file, layout_of(entry))
                    .is_ok_and(|own| own.georeference.is_some())
            };
            match members.len() > 1
                && with_keys().all(|one| keys_of(one) == keys_of(entry))
                && !is_placed()
            {
                true => vec![Self { entry, members }],
                false => {
                    members.chunks(1).map(|members| Self { entry: &members[0], members }).collect()
                }
            }
        });
        sets.collect()
    }

    pub fn headers(&self) -> impl Iterator<Item = Result<RasterFile>> {
        self.members.iter().map(|member| match &member.array {
            Some(array) => array.raster(false),
            None => RasterFile::read_header(&member.file, layout_of(self.entry)),
        })
    }

    pub fn read(&self) -> Result<RasterFile> {
        let read = |member: &ElevationFile| match &member.array {
            Some(array) => array.raster(true),
            None => RasterFile::read(&member.file, layout_of(self.entry)),
        };
        if let [only] = self.members {
            return read(only);
        }
        let fault = |cause: String| Error::file(&self.entry.file, cause);
        let (order, columns) = self.in_rows().map_err(fault)?;
        join(order.into_iter().map(read).collect::<Result<_>>()?, columns).map_err(fault)
    }

    /// The members row by row, and how many a row has.
    fn in_rows(&self) -> Result<(Vec<&'a ElevationFile>, usize), String> {
        let places: Vec<_> =
            self.members.iter().filter_map(|one| Some((tile_name(&one.file)?.1, one))).collect();
        let [columns, rows] = [0, 1].map(|axis| {
            let all = places.iter().map(|(at, _)| at[axis]);
            all.clone().min().unwrap_or(0)..=all.max().unwrap_or(0)
        });
        let member = |[x, y]: [usize; 2]| {
            let found = places.iter().find(|(at, _)| *at == [x, y]).map(|(_, member)| *member);
            found.ok_or_else(|| {
                format!("is one of a set of tiles that lacks `_x{x}_y{y}`; add that too")
            })
        };
        let all = rows.flat_map(|y| columns.clone().map(move |x| [x, y]));
        Ok((all.map(member).collect::<Result<_, _>>()?, columns.end() - columns.start() + 1))
    }
}

/// Tiles come row by row.
fn join(mut tiles: Vec<RasterFile>, columns: usize) -> Result<RasterFile, String> {
    let kind = |tile: &RasterFile| (tile.size, tile.stored, tile.planes.len());
    let (([width, height], stored, planes), rows) = (kind(&tiles[0]), tiles.len() / columns);
    if tiles.iter().any(|tile| kind(tile) != kind(&tiles[0])) {
        return Err("is one of a set of tiles that differ in size or type".to_owned());
    }
    let mut guesses = std::mem::take(&mut tiles[0].guesses);
    let across = |a: &RasterFile, b: &RasterFile| {
        mismatch(a.planes[0][width - 1..].iter().step_by(width), b.planes[0].iter().step_by(width))
    };
    let down = |a: &RasterFile, b: &RasterFile| {
        mismatch(a.planes[0][(height - 1) * width..].iter(), b.planes[0].iter())
    };
    let across: f64 = tiles
        .chunks(columns)
        .flat_map(|row| row.windows(2))
        .map(|pair| across(&pair[0], &pair[1]))
        .sum();
    let stacked = || tiles.iter().zip(&tiles[columns..]);
    let from_north: f64 = stacked().map(|(first, next)| down(first, next)).sum();
    let from_south: f64 = stacked().map(|(first, next)| down(next, first)).sum();
    if from_south * BETTER_JOIN < from_north {
        guesses.push("its tiles join only with `_y0` in the south, so they are laid so".to_owned());
        tiles.reverse();
        tiles.chunks_mut(columns).for_each(<[RasterFile]>::reverse);
    }

    let shared = usize::from(across + from_north.min(from_south) == 0.0 && width.min(height) > 1);

    let size = [columns * (width - shared) + shared, rows * (height - shared) + shared];
    let mut whole = RasterFile::new(tiles[0].format, size, stored, planes)?;
    tiles.iter_mut().for_each(RasterFile::void_clear_pixels);
    for (index, plane) in whole.planes.iter_mut().enumerate() {
        for (row, tiles) in tiles.chunks(columns).enumerate() {
            for y in shared * row.min(1)..height {
                for (column, tile) in tiles.iter().enumerate() {
                    plane.extend(&tile.planes[index][y * width..][shared * column.min(1)..width]);
                }
            }
        }
    }
    let first = tiles.swap_remove(0);
    Ok(RasterFile { size, planes: whole.planes, alpha: Vec::new(), guesses, ..first })
}

fn mismatch<'a>(one: impl Iterator<Item = &'a f32>, other: impl Iterator<Item = &'a f32>) -> f64 {
    one.zip(other).map(|(a, b)| f64::from(a - b).abs()).filter(|step| step.is_finite()).sum()
}
