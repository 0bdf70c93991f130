//! How Overhang knows its own files: by a line in their header.
//!
//! ```text
//! overhang:JOB:SEAL:COMPANION:COMPANION...
//! ```
//!
//! Each is a 64-bit hash. The job's is of all that went into the file, so `--resume` can tell its
//! own work from another's. The seal is of the bytes that follow, so a file that somebody has
//! edited is theirs. The companions are those written with it that have no room for a stamp.
//!
//! A list in a hidden file would be simpler, but the game refuses strays in an RSI, and the frames
//! of a render farm are gathered without one.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

const MARK: &str = "overhang";
/// Each hash is a colon and 16 digits.
const FIELD_BYTES: usize = 17;
/// The stamp lies within so many bytes of the start.
const HEADER_BYTES: u64 = 1 << 14;
/// Between the stamp and what it seals: in a PNG, the chunk's checksum.
const GAP_BYTES: usize = 4;
const PNG_SIGNATURE: &[u8] = b"\x89PNG";
/// The signature and the IHDR chunk.
const PNG_HEADER_BYTES: usize = 33;

/// A hash of all that decides a file's contents.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct JobId(u64);

impl From<JobId> for u64 {
    fn from(JobId(hash): JobId) -> Self {
        hash
    }
}

impl JobId {
    #[cfg(feature = "export")]
    pub fn of(parts: &impl std::fmt::Debug) -> Self {
        Self(xxh3_64(format!("{} {parts:?}", env!("CARGO_PKG_VERSION")).as_bytes()))
    }

    pub fn of_contents(path: &Path) -> Option<Self> {
        open(path).and_then(|file| hash_of(file).ok()).map(Self)
    }
}

pub struct Stamp {
    pub job: JobId,
    companions: Vec<u64>,
}

impl Stamp {
    /// `None` unless it has one whose seal holds.
    pub fn of_file(path: &Path) -> Option<Self> {
        let file = open(path)?;
        let (start, fields) = find(&file).ok()??;
        let [job, seal, companions @ ..] = &fields[..] else { return None };
        (seal_of(&file, start, fields.len()).ok()? == *seal)
            .then(|| Self { job: JobId(*job), companions: companions.to_vec() })
    }
}

/// The stamp that lists this file as a companion.
pub fn voucher_of<'a>(path: &Path, stamps: &'a [Option<Stamp>]) -> Option<&'a Stamp> {
    let JobId(hash) = JobId::of_contents(path)?;
    stamps.iter().flatten().find(|stamp| stamp.companions.contains(&hash))
}

fn text(fields: &[u64]) -> String {
    fields.iter().fold(MARK.to_owned(), |text, field| format!("{text}:{field:016x}"))
}

#[cfg(feature = "export")]
pub fn blank(job: JobId) -> String {
    text(&[job.0, 0])
}

/// Fills in the seal of a file that was written with a blank stamp, if it was.
pub fn seal(mut file: &File) -> io::Result<()> {
    let Some((start, &[job, 0])) =
        find(file)?.as_ref().map(|(start, fields)| (*start, &fields[..]))
    else {
        return Ok(());
    };
    let seal = seal_of(file, start, 2)?;
    file.seek(SeekFrom::Start(start as u64))?;
    file.write_all(text(&[job, seal]).as_bytes())
}

pub fn is_png(bytes: &[u8]) -> bool {
    bytes.starts_with(PNG_SIGNATURE) && bytes.len() > PNG_HEADER_BYTES
}

/// Writes a PNG with a private chunk that editors are to drop.
pub fn write_png(
    out: &mut impl Write,
    png: &[u8],
    job: JobId,
    companions: &[&[u8]],
) -> io::Result<()> {
    let (header, rest) = png.split_at(PNG_HEADER_BYTES);
    let fields = [job.0, xxh3_64(rest)].into_iter().chain(companions.iter().copied().map(xxh3_64));
    let chunk = format!("ovHG{}", text(&fields.collect::<Vec<_>>()));
    let [length, checksum] =
        [chunk.len() as u32 - 4, crc32fast::hash(chunk.as_bytes())].map(u32::to_be_bytes);
    [header, &length, chunk.as_bytes(), &checksum, rest]
        .iter()
        .try_for_each(|part| out.write_all(part))
}

/// A pipe would be waited on for ever.
fn open(path: &Path) -> Option<File> {
    path.is_file().then(|| File::open(path).ok())?
}

/// Where the stamp starts, and its hashes.
fn find(mut file: &File) -> io::Result<Option<(usize, Vec<u64>)>> {
    let mut header = Vec::new();
    file.rewind()?;
    file.take(HEADER_BYTES).read_to_end(&mut header)?;
    let field = |bytes: &[u8]| {
        u64::from_str_radix(str::from_utf8(bytes.strip_prefix(b":")?).ok()?, 16).ok()
    };
    let start = header
        .windows(MARK.len() + 1)
        .position(|word| word.strip_suffix(b":") == Some(MARK.as_bytes()));
    Ok(start.map(|start| {
        (start, header[start + MARK.len()..].chunks_exact(FIELD_BYTES).map_while(field).collect())
    }))
}

fn seal_of(mut file: &File, start: usize, fields: usize) -> io::Result<u64> {
    file.seek(SeekFrom::Start((start + MARK.len() + fields * FIELD_BYTES + GAP_BYTES) as u64))?;
    hash_of(file)
}

fn hash_of(mut file: impl Read) -> io::Result<u64> {
    let mut hasher = Xxh3::new();
    io::copy(&mut file, &mut hasher).map(|_| hasher.digest())
}
