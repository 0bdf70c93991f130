//! Paths as they are pasted on Windows.
//!
//! Between double quotes, TOML refuses `"maps\a.tif"` and reads a tab into `"maps\top.tif"`. No real
//! path holds such an escape, so there a backslash is taken to part folders.

use super::hosts::host_of;
use std::path::{Path, PathBuf};

/// The text with slashes for those backslashes, each at the same place.
pub fn with_slashes(text: &str) -> String {
    let mut result = String::with_capacity(text.len());
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('"') {
        result.extend([before, "\""]);
        rest = after;
        if !opens_path(before) {
            continue;
        }
        // `\\server\share`, which a single backslash tells from an escaped `\\folder\\file`.
        let is_share = |path: &&str| {
            let end = path.trim_start_matches(|letter| !['\\', '"', '\n'].contains(&letter));
            end.len() < path.len() && end.starts_with('\\') && !end.starts_with(r"\\")
        };
        if let Some(path) = rest.strip_prefix(r"\\").filter(is_share) {
            result.push_str("//");
            rest = path;
        }
        while let Some(at) = rest.find(['\\', '"', '\n']).filter(|&at| rest[at..].starts_with('\\'))
        {
            let (plain, escape) = rest.split_at(at);
            let is_code = |digits: &str| digits.bytes().all(|digit| digit.is_ascii_hexdigit());
            let is_meant = escape[1..].starts_with(['\\', '"'])
                || escape[1..].starts_with('u') && escape.get(2..6).is_some_and(is_code);
            let kept = if is_meant { &escape[..2] } else { "/" };
            result.extend([plain, kept]);
            rest = &escape[kept.len()..];
        }
    }
    result + rest
}

/// A scene's path from its folder. `"maps\u2024.asc"` is also an escape, which programs write for
/// any letter past ASCII, so there it goes by which of the two files exists.
pub fn existing_reading(folder: &Path, path: &Path) -> PathBuf {
    let (escaped, text) = (folder.join(path), path.to_string_lossy());
    let as_typed = |letter: char| match letter.is_ascii() && !letter.is_control() {
        true => letter.to_string(),
        false => format!("/u{:04x}", u32::from(letter)),
    };
    let typed = folder.join(text.chars().map(as_typed).collect::<String>());
    let is_safe = |path: &Path| host_of(path) == host_of(folder);
    let is_meant = typed != escaped
        && is_safe(&typed)
        && is_safe(&escaped)
        && !escaped.exists()
        && typed.exists();
    if is_meant { typed } else { escaped }
}

/// Whether this ends with the key of a path, and its equals sign.
pub(super) fn opens_path(before: &str) -> bool {
    let key = before.trim_end().strip_suffix('=').unwrap_or_default().trim_end();
    let name = key.rsplit(|letter: char| !letter.is_alphanumeric()).next().unwrap_or_default();
    ["file", "sprite", "map"].iter().any(|known| name.eq_ignore_ascii_case(known))
}

#[cfg(test)]
mod tests {
    use super::with_slashes;

    #[test]
    fn a_pasted_network_path_keeps_both_its_first_slashes() {
        assert_eq!(with_slashes(r#"file = "\\nas\top\a.tif""#), r#"file = "//nas/top/a.tif""#);
        for escaped in [r#"file = "\\\\nas\\a.tif""#, r#"file = "\\top\\a.tif""#] {
            assert_eq!(with_slashes(escaped), escaped);
        }
    }
}
