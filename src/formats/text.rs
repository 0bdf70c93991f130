//! Text files, as people's editors save them.

use crate::{Error, Result};
use std::io::Read;
use std::path::Path;

/// Far above any real scene or `meta.json`, and small enough that a heightmap given by mistake is
/// refused at once.
const MAX_BYTES: u64 = 4 << 20;

/// UTF-8, or UTF-16 with a byte order mark. `what` names the file's role in errors.
pub fn read_text(path: &Path, what: &str) -> Result<String> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|cause| Error::file(path, format!("cannot read {what}: {cause}")))?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(Error::file(path, format!("larger than 4 MiB, the limit for {what}")));
    }
    let utf16 = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = rest.as_chunks().0.iter().copied().map(unit).collect();
        String::from_utf16(&units).ok()
    };
    match bytes.as_slice() {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => String::from_utf8(rest.to_vec()).ok(),
    }
    .ok_or_else(|| Error::file(path, format!("{what} must be UTF-8 or UTF-16 text")))
}

/// With a hint, if the line has what a word processor or a web page leaves in pasted text.
pub fn syntax_error(path: &Path, text: &str, line: usize, cause: &str) -> Error {
    let shown = text.lines().nth(line - 1).unwrap_or_default();
    let hint = if shown.trim_start().starts_with("```") {
        "; remove the ``` lines around the text"
    } else if shown.contains(['\u{201c}', '\u{201d}', '\u{2018}', '\u{2019}']) {
        "; the line has curly quotes, where plain ones are needed"
    } else if shown.contains(['\u{a0}', '\u{202f}', '\u{200b}']) {
        "; the line has a no-break or invisible space, so type it again"
    } else if shown.contains(['\u{2212}', '\u{2013}']) {
        "; the line has a dash, where a plain minus is needed"
    } else {
        ""
    };
    Error::Scene { path: path.to_owned(), line, cause: format!("{cause}{hint}") }
}
