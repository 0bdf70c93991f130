//! Sprites from files, and displaced ones to files.

use super::displaced_rsi::DisplacedRsi;
use super::preview::Preview;
use super::{Displacer, Effect, Sheet};
use crate::formats::rsi::{Rsi, Source};
use crate::formats::{Guard, gif, has_extension, png};
use crate::{Error, Gpu, Result};
use std::path::{Path, PathBuf};

const USUAL_ZOOM: u32 = 4;
const MAX_ZOOM: u32 = 32;

/// Reads a sprite or a map: a picture, or a state of an RSI folder, which needs no name if it is
/// the only one.
///
/// # Errors
/// If the file cannot be read, or has no such state.
pub fn open(path: impl AsRef<Path>, state: Option<&str>) -> Result<Sheet> {
    Ok(Source::open(path.as_ref(), state)?.being(state)?.sheet)
}

/// What [`displace_file`] does to a sprite.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct FileOptions {
    /// The sprite's state. An RSI output takes several; with none it has all, the worn ones displaced.
    pub states: Vec<String>,
    /// A picture or an RSI folder.
    pub map: Option<PathBuf>,
    /// The map's state, if it has several.
    pub map_state: Option<String>,
    /// The map's strength, and any noise.
    pub effect: Effect,
    /// For a GIF: sprites to draw under it, undisplaced.
    pub body: Vec<PathBuf>,
    /// The body's state, if it has several.
    pub body_state: Option<String>,
    /// For a GIF: its pixels for each of the sprite's, from 1 to 32; 4 unless given.
    pub zoom: Option<u32>,
    /// Also replace files of an RSI that Overhang did not make, or that have been changed since.
    pub force: bool,
}

/// Displaces a picture or an RSI folder, to a `.png` in its own layout, an `.rsi` folder with its
/// credits, or an animated `.gif`.
///
/// # Errors
/// If the options do not suit the output, a file cannot be read or written, or the GPU fails.
pub fn displace_file(gpu: &Gpu, sprite: &Path, output: &Path, options: &FileOptions) -> Result<()> {
    displace_file_on(&|| Ok(gpu.clone()), sprite, output, options)
}

/// Opens a device only once the files are known to be good.
type LazyGpu<'a> = &'a dyn Fn() -> Result<Gpu>;

pub(crate) fn displace_file_on(
    gpu: LazyGpu,
    sprite: &Path,
    output: &Path,
    options: &FileOptions,
) -> Result<()> {
    options.check(output)?;
    let map_state = options.map_state.as_deref();
    let open_map = |path: &PathBuf| Source::open_map(path, map_state)?.being(map_state);
    let map = options.map.as_ref().map(open_map).transpose()?;
    let write = if has_extension(output, "rsi") { write_rsi } else { write_picture };
    write(gpu, sprite, map.as_ref(), output, options)?;
    log::info!("wrote {}", output.display());
    Ok(())
}

impl FileOptions {
    fn check(&self, output: &Path) -> Result<()> {
        let is = |extension| has_extension(output, extension);
        Err(Error::Invalid(if !(is("png") || is("rsi") || is("gif")) {
            format!("{}: the output must end in .png, .rsi or .gif", output.display())
        } else if !self.body.is_empty() && !is("gif") {
            "--body is for a .gif; `sprite preview` draws a sheet over a body".to_owned()
        } else if self.states.len() > 1 && !is("rsi") {
            "only an .rsi can hold more than one --state".to_owned()
        } else if self.zoom.is_some_and(|zoom| !(1..=MAX_ZOOM).contains(&zoom)) {
            format!("the zoom must be from 1 to {MAX_ZOOM}")
        } else {
            return Ok(());
        }))
    }

    fn open_sprite(&self, path: &Path) -> Result<Source> {
        let state = self.states.first().map(String::as_str);
        Source::open(path, state)?.being(state)
    }
}

fn write_rsi(
    gpu: LazyGpu,
    sprite: &Path,
    map: Option<&Source>,
    output: &Path,
    options: &FileOptions,
) -> Result<()> {
    let (rsi, states) = if sprite.is_file() {
        let loose =
            || Error::file(sprite, "is in no RSI, so there is none to write; use a .png output");
        let (rsi, state) = options.open_sprite(sprite)?.rsi.ok_or_else(loose)?;
        (rsi, vec![state])
    } else {
        (Rsi::open(sprite)?, options.states.clone())
    };
    let inputs = map.into_iter().flat_map(Source::paths).chain([rsi.folder.clone()]);
    DisplacedRsi::to(output, &rsi, &states, map, &Guard::new(inputs, options.force))?.write(
        &Displacer::new(&gpu()?)?,
        map,
        &options.effect,
    )
}

fn write_picture(
    gpu: LazyGpu,
    sprite: &Path,
    map: Option<&Source>,
    output: &Path,
    options: &FileOptions,
) -> Result<()> {
    let sprite = options.open_sprite(sprite)?;
    let body = options.body.iter().map(|path| Source::open(path, options.body_state.as_deref()));
    let body: Vec<_> = body.collect::<Result<_>>()?;
    let inputs = map.into_iter().chain([&sprite]).chain(&body).flat_map(Source::paths);
    let file = Guard::new(inputs, options.force).named(output)?;
    let displacer = &Displacer::new(&gpu()?)?;
    let (map, effect) = (map.map(|map| &map.sheet), options.effect);
    if !has_extension(output, "gif") {
        return file
            .write(&png::encode_rgba(&displacer.apply(&sprite.sheet, map, &effect)?.image)?);
    }
    let body: Vec<_> = body.into_iter().map(|source| source.sheet).collect();
    let preview =
        Preview { displacer, map, effect, body: &body, zoom: options.zoom.unwrap_or(USUAL_ZOOM) };
    file.write(&gif::encode(preview.animation(&sprite.sheet)?)?)
}
