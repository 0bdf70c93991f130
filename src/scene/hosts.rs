//! Paths that lead to other machines.
//!
//! Windows sends the user's credentials to any host that a path like `\\host\share` names, so a scene
//! may name only the host that it lies on itself. The rule is the same on every system, so a scene
//! that opens on one opens on all.

use crate::formats::folder_of;
use crate::{Error, Result};
use std::path::{Path, PathBuf};

/// Hosts that the user allows any scene to name, with commas between.
const TRUSTED_VARIABLE: &str = "OVERHANG_TRUSTED_HOSTS";

/// The machine or the device that a path names, in lower case. It never looks at the disk.
pub fn host_of(path: &Path) -> Option<String> {
    let text = path.to_string_lossy().replace('\\', "/").to_lowercase();
    let rest = text.strip_prefix("//").or(text.starts_with("/??/").then(|| &text[1..]))?;
    let mut parts = rest.split('/').filter(|part| !part.is_empty());
    match (parts.next()?, parts.next().unwrap_or_default()) {
        // Windows's long forms, of a drive and of a share. They too can climb out with `..`.
        ("?" | "??" | ".", _) if rest.contains("..") => Some(rest.to_owned()),
        ("?" | "??" | ".", drive) if drive.len() == 2 && drive.ends_with(':') => None,
        ("?" | "??" | ".", "unc") => Some(parts.next().unwrap_or_default().to_owned()),
        ("?" | "??" | ".", _) => Some(rest.to_owned()),
        (host, _) => Some(host.to_owned()),
    }
}

/// Fails if one of a scene's files is on another machine than the scene.
pub fn check_hosts(scene: &Path, files: &[PathBuf]) -> Result<()> {
    let mut remote = files.iter().filter_map(|file| Some((file, host_of(file)?))).peekable();
    if remote.peek().is_none() {
        return Ok(());
    }
    // A mapped drive's real path names its host.
    let real = folder_of(scene).canonicalize().unwrap_or_default();
    let trusted = std::env::var(TRUSTED_VARIABLE).unwrap_or_default().to_lowercase();
    let trusted =
        trusted.split(',').map(|host| host.trim().to_owned()).filter(|host| !host.is_empty());
    let allowed: Vec<_> = trusted.chain(host_of(scene)).chain(host_of(&real)).collect();
    match remote.find(|(_, host)| !allowed.contains(host)) {
        Some((file, host)) => Err(Error::file(
            scene,
            format!(
                "names {} on another machine, `{host}`, which a network path would send your \
                 credentials to; copy the file beside the scene, or list the host in {TRUSTED_VARIABLE}",
                file.display()
            ),
        )),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_share_is_kept_to_the_scenes_own_host() {
        let allowed =
            |scene: &str, file: &str| check_hosts(Path::new(scene), &[file.into()]).is_ok();
        for share in [
            r"\\nas\a\b.tif",
            "//NAS/a/b.tif",
            r"\\?\UNC\nas\a\b.tif",
            r"\??\UNC\nas\a",
            r"/\nas/a",
        ] {
            assert!(!allowed("a.toml", share) && !allowed("//other/a/a.toml", share), "{share}");
            assert!(allowed(r"\\nas\scenes\a.toml", share), "{share}");
        }
        for device in [r"\\.\pipe\a", r"\\?\GLOBALROOT\Device\Mup\nas\a", r"\\.\C:\..\UNC\nas\a"] {
            assert!(!allowed("a.toml", device), "{device}");
        }
        for local in ["/maps/a.tif", r"C:\maps\a.tif", r"\\?\C:\maps\a.tif", "../a.tif"] {
            assert!(allowed("a.toml", local), "{local}");
        }
    }
}
