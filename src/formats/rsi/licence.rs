//! The licences that the game accepts, and which of them a work made from others must have.

use super::Meta;

/// From the schema of the game's validator, `Schemas/rsi.json` in RobustToolbox.
const LICENCES: [&str; 9] = [
    "CC-BY-3.0",
    "CC-BY-4.0",
    "CC-BY-SA-3.0",
    "CC-BY-SA-4.0",
    "CC-BY-NC-3.0",
    "CC-BY-NC-4.0",
    "CC-BY-NC-SA-3.0",
    "CC-BY-NC-SA-4.0",
    "CC0-1.0",
];
/// That of most of the game's art.
const USUAL: &str = "CC-BY-SA-3.0";
/// The licence of the built-in art.
const OVERHANGS: &str = env!("CARGO_PKG_LICENSE");

/// Why the game would refuse a licence, if it would.
pub fn refusal(licence: &str) -> Option<String> {
    let cause =
        format!("the game does not accept the licence `{licence}`, only {}", LICENCES.join(", "));
    (!LICENCES.contains(&licence)).then_some(cause)
}

/// For a work made from these RSIs: every condition of theirs, and the newest version.
pub fn derived(sources: &[&Meta]) -> Result<String, String> {
    let all = sources.iter().map(|meta| meta.text_of("license"));
    let all: Vec<_> = all.filter(|licence| ![OVERHANGS, ""].contains(licence)).collect();
    if let Some(cause) = all.iter().find_map(|licence| refusal(licence)) {
        return Err(format!("{cause}; say with --license what a map made from that art may have"));
    }
    let any = |term| all.iter().any(|licence| licence.contains(term));
    let terms = match (any("-NC"), any("-SA")) {
        (true, true) => "CC-BY-NC-SA",
        (true, false) => "CC-BY-NC",
        (false, _) if any("-4.0") => "CC-BY-SA",
        (false, _) => return Ok(USUAL.to_owned()),
    };
    Ok(format!("{terms}-{}", if any("-4.0") { "4.0" } else { "3.0" }))
}

/// Whether an RSI under this licence may hold a work made from another.
#[cfg(feature = "cli")]
pub fn may_hold(licence: &str, source: &Meta) -> bool {
    ["-BY", "-NC", "-SA"]
        .iter()
        .all(|term| licence.contains(term) || !source.text_of("license").contains(term))
}
