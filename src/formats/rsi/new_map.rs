//! Writing a new map, as a PNG or as one state of an RSI.

use super::{Meta, Rsi, licence};
use crate::formats::sheet::Sheet;
use crate::formats::{Guard, OutputFile, check_extension, has_extension, png};
use crate::{Error, Result};
use std::path::Path;

pub struct NewMap<'a> {
    /// For a new RSI; by default, what its sources call for.
    pub license: Option<&'a str>,
    pub copyright: &'a str,
    /// The RSIs that it is made from, whose credit it carries on.
    pub sources: Vec<&'a Meta>,
    pub guard: Guard,
}

impl NewMap<'_> {
    /// Fails if a map with frames of this size could not be written. Gives the RSI that it goes into, if any.
    pub fn check(&self, path: &Path, state: &str, frame_size: [u32; 2]) -> Result<Option<Rsi>> {
        if !has_extension(path, "rsi") && !Rsi::is_in(path) {
            check_extension(path, "png", "a map that is no .rsi folder")?;
            return self.guard.new_file(path).map(|_| None);
        }
        let rsi = self.rsi_for(path, frame_size)?;
        self.guard.new_file(&rsi.sheet_path(state)).map(|_| Some(rsi))
    }

    /// An RSI is made if need be.
    pub fn write(&self, path: &Path, state: &str, map: &Sheet) -> Result<()> {
        if let Some(mut rsi) = self.check(path, state, map.frame_size())? {
            rsi.meta.put_state(state, map.direction_count()).map_err(Error::Invalid)?;
            rsi.save(&[(state, map)])
        } else if map.cells().count() > 1 {
            let cause =
                "a loose PNG is read as one frame, and this map has more; write it to an .rsi";
            Err(Error::file(path, cause))
        } else {
            OutputFile::check(path)?.write(&png::encode_rgba(&map.image)?)
        }
    }

    fn rsi_for(&self, folder: &Path, frame_size: [u32; 2]) -> Result<Rsi> {
        let mut rsi = if Rsi::is_in(folder) {
            self.existing(folder, frame_size)?
        } else {
            self.fresh(folder, frame_size)?
        };
        rsi.meta.set_raw();
        self.sources.iter().for_each(|source| rsi.meta.add_credit(source.text_of("copyright")));
        Ok(rsi)
    }

    fn fresh(&self, folder: &Path, frame_size: [u32; 2]) -> Result<Rsi> {
        let license = self
            .license
            .map_or_else(|| licence::derived(&self.sources), |given| Ok(given.to_owned()));
        let meta = license.and_then(|license| Meta::for_maps(frame_size, &license, self.copyright));
        Ok(Rsi { folder: folder.to_owned(), meta: meta.map_err(Error::Invalid)? })
    }

    fn existing(&self, folder: &Path, frame_size: [u32; 2]) -> Result<Rsi> {
        let rsi = Rsi::open(folder)?;
        let ([width, height], own) = (rsi.meta.frame_size, rsi.meta.text_of("license"));
        let stricter = self
            .sources
            .iter()
            .find(|source| self.license != Some(own) && !licence::may_hold(own, source));
        let cause = if rsi.meta.frame_size != frame_size {
            format!("its frames are {width}x{height}, and the new map's are not")
        } else if rsi.holds_art(None) {
            "holds art, whose colours the `srgb: false` that a map needs would change in the game; \
             write the map to an RSI of its own"
                .to_owned()
        } else if let Some(source) = stricter {
            let theirs = source.text_of("license");
            format!(
                "is under {own}, and the art that the map comes from is under {theirs}; write it to another RSI"
            )
        } else {
            return Ok(rsi);
        };
        Err(Error::file(folder, cause))
    }
}
