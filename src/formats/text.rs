//! Text files, as people's editors save them.

use crate::{Error, Result};
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

/// Far above any real scene or `meta.json`, and small enough that a heightmap given by mistake is
/// refused at once.
pub const MAX_BYTES: u64 = 4 << 20;

/// UTF-8, or UTF-16 with a byte order mark. `what` names the file's role in errors.
pub fn read_text(path: &Path, what: &str) -> Result<String> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|cause| Error::file(path, format!("cannot read {what}: {cause}")))?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(Error::file(path, format!("larger than 4 MiB, the limit for {what}")));
    }
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) => Ok(text.into_owned()),
        _ => Err(Error::file(path, format!("{what} must be UTF-8 or UTF-16 text"))),
    }
}

/// The same encodings, for text in which a stray byte does no harm.
pub fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

/// And for text of any length, as it arrives.
pub fn lines(bytes: impl Read) -> impl Iterator<Item = std::io::Result<String>> {
    let mut decoder = encoding_rs_io::DecodeReaderBytesBuilder::new();
    BufReader::new(decoder.encoding(Some(encoding_rs::UTF_8)).bom_override(true).build(bytes))
        .lines()
}

/// Whether a value is a number with a comma for its decimal mark.
pub fn has_decimal_comma(value: &str) -> bool {
    value.contains(',') && value.trim().replacen(',', ".", 1).parse::<f64>().is_ok()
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
    } else if shown
        .split(['=', ':', '#'])
        .nth(1)
        .is_some_and(|value| has_decimal_comma(value.trim().trim_end_matches(',')))
    {
        "; the number has a decimal comma, where a point is needed"
    } else {
        ""
    };
    Error::Scene { path: path.to_owned(), line, cause: format!("{cause}{hint}") }
}
