//! A file to read and the files beside it, on disk or inside a `.zip` or a `.gz`.

use super::extensions::is_named_as_terrain;
use super::{MAX_PIXELS, Outcome, damaged};
use crate::formats::{folder_of, has_extension, text};
use crate::progress::Progress;
use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

/// An archive is unpacked in memory. This holds the largest file of floats, with room for a header.
const MAX_UNPACKED_BYTES: u64 = 4 * MAX_PIXELS as u64 + (1 << 24);
/// Enough for any signature, and for the label at the start of a PDS file.
const START_BYTES: u64 = 1 << 16;

pub trait Stream: BufRead + Seek {}
impl<T: BufRead + Seek> Stream for T {}

pub struct Source {
    /// Inside an archive, the name that it has there.
    pub path: PathBuf,
    pub reader: Box<dyn Stream>,
    pub bytes: u64,
    /// Without, a reader stops after the header.
    pub with_values: bool,
    /// The `.zip` that it is in.
    archive: Option<PathBuf>,
}

fn unreadable(cause: std::io::Error) -> String {
    format!("cannot read it: {cause}")
}

impl Source {
    pub fn open(path: &Path, with_values: bool) -> Outcome<Self> {
        let file = File::open(path).map_err(unreadable)?;
        let bytes = file.metadata().map_err(unreadable)?.len();
        let reader = Box::new(BufReader::with_capacity(1 << 16, file));
        let plain = Self { path: path.to_owned(), reader, bytes, with_values, archive: None };
        match () {
            () if plain.is_named(&["zip"]) => plain.unzipped(None),
            () if plain.is_named(&["gz"]) => plain.gunzipped(),
            () => Ok(plain),
        }
    }

    /// The member of this name, or else the only one that is terrain.
    fn unzipped(self, name: Option<&Path>) -> Outcome<Self> {
        let broken = |cause| damaged("zip file", cause);
        let mut archive = zip::ZipArchive::new(self.reader).map_err(broken)?;
        let mut members = Vec::new();
        for index in 0..archive.len() {
            let member = archive.by_index_raw(index).map_err(broken)?;
            members.extend(member.enclosed_name().map(|path| (index, path, member.size())));
        }
        // These may be a preview or a readme.
        let is_doubtful =
            |path: &Path| ["jpg", "png", "txt", "csv"].iter().any(|of| has_extension(path, of));
        let largest = members.iter().map(|member| member.2).max();
        members.retain(|(_, path, bytes)| match name {
            Some(name) => path.as_os_str().eq_ignore_ascii_case(name),
            None if is_doubtful(path) => Some(*bytes) == largest,
            // macOS adds a hidden twin of every file.
            None => {
                is_named_as_terrain(path)
                    && !has_extension(path, "lbl")
                    && !path.starts_with("__MACOSX")
            }
        });
        if members.len() > 1 && name.is_none() {
            members.retain(|(_, path, _)| !is_doubtful(path));
        }
        let [(index, path, _)] = &members[..] else {
            return Err(format!(
                "holds {} elevation files, not one; unpack it, and name those that you want",
                members.len()
            ));
        };
        let member = archive.by_index(*index).map_err(broken)?;
        let source = Self::unpacked(path.clone(), member.size(), member, self.with_values)?;
        Ok(Self { archive: Some(self.path), ..source })
    }

    fn gunzipped(mut self) -> Outcome<Self> {
        // The last four bytes hold the unpacked size.
        let mut size = [0; 4];
        (self.reader.seek(SeekFrom::End(-4)))
            .and_then(|_| self.reader.read_exact(&mut size))
            .and_then(|()| self.reader.rewind())
            .map_err(|cause| damaged("gzip file", cause))?;
        let packed = flate2::bufread::MultiGzDecoder::new(self.reader);
        let path = self.path.with_extension("");
        Self::unpacked(path, u32::from_le_bytes(size).into(), packed, self.with_values)
    }

    fn unpacked(path: PathBuf, stated: u64, packed: impl Read, with_values: bool) -> Outcome<Self> {
        let mut contents = Vec::new();
        // An SRTM tile's size is all the header that it has.
        let skips = !with_values && has_extension(&path, "hgt");
        if !skips {
            let read = packed.take(MAX_UNPACKED_BYTES + 1).read_to_end(&mut contents);
            read.map_err(|cause| damaged("archive", cause))?;
        }
        let bytes = if skips { stated } else { contents.len() as u64 };
        if bytes > MAX_UNPACKED_BYTES {
            return Err("holds over a gigabyte, the limit for an archive; unpack it".to_owned());
        }
        Ok(Self {
            path,
            reader: Box::new(Cursor::new(contents)),
            bytes,
            with_values,
            archive: None,
        })
    }

    pub fn is_named(&self, extensions: &[&str]) -> bool {
        extensions.iter().any(|one| has_extension(&self.path, one))
    }

    /// Its first bytes. The next read starts from the first again.
    pub fn start(&mut self) -> Outcome<Vec<u8>> {
        let mut start = Vec::new();
        (&mut self.reader).take(START_BYTES).read_to_end(&mut start).map_err(unreadable)?;
        self.reader.rewind().map(|()| start).map_err(unreadable)
    }

    /// Its lines, from UTF-8 or UTF-16, each with its number.
    pub fn lines(&mut self) -> impl Iterator<Item = (usize, Outcome<String>)> {
        let progress = self.progress(self.bytes as usize);
        let lines = text::lines(&mut self.reader);
        let advance = move |line: &String| progress.advance(line.len());
        (1..).zip(lines.map(move |line| line.inspect(&advance).map_err(unreadable)))
    }

    /// The file of this name in the same folder, if there is one.
    pub fn neighbour(&self, name: &Path) -> Option<Self> {
        let path = self.path.with_file_name(name.file_name()?);
        match &self.archive {
            Some(archive) => {
                let reader = Box::new(BufReader::new(File::open(archive).ok()?));
                let whole = Self { path: archive.clone(), reader, archive: None, ..*self };
                whole.unzipped(Some(&path)).ok()
            }
            None => Self::open(&in_any_case(&path)?, self.with_values).ok(),
        }
    }

    /// The text of such a file.
    pub fn neighbour_text(&self, name: &Path) -> Option<String> {
        let mut bytes = Vec::new();
        self.neighbour(name)?.reader.take(text::MAX_BYTES).read_to_end(&mut bytes).ok()?;
        Some(text::decode(&bytes))
    }

    pub fn progress(&self, steps: usize) -> Progress {
        let name = self.path.file_name().unwrap_or_default().display();
        Progress::new(format_args!("reading {name}"), steps)
    }
}

/// An ordinary file of this name. Files from Windows and from old archives come in either case.
pub fn in_any_case(path: &Path) -> Option<PathBuf> {
    let name = path.file_name()?;
    let extension = path.extension().unwrap_or_default();
    let spellings = [
        path.to_owned(),
        path.with_extension(extension.to_ascii_uppercase()),
        folder_of(path).join(name.to_ascii_lowercase()),
        folder_of(path).join(name.to_ascii_uppercase()),
    ];
    spellings.into_iter().find(|path| path.is_file())
}
