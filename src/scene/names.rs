//! Matching the names that users type.

/// Case, and the choice of hyphen, underscore or space, carry no meaning.
pub fn same_name(a: &str, b: &str) -> bool {
    plain(a) == plain(b)
}

pub fn plain(name: &str) -> String {
    name.trim().to_lowercase().replace(['-', ' '], "_")
}

/// The index of `text` among `names`, or a message that lists them.
pub fn find_name(noun: &str, text: &str, names: &[&str]) -> Result<usize, String> {
    let found = names.iter().position(|name| same_name(name, text));
    found.ok_or_else(|| format!("unknown {noun} `{text}`; choose from {}", names.join(", ")))
}

/// A message for a key that does not exist, with the nearest one that does.
pub fn unknown_key(key: &str, known: &[String]) -> String {
    let last = |key: &str| key.rsplit('.').next().unwrap_or(key).to_owned();
    // The last part counts again, so that a key in the wrong table still finds its home.
    let likeness = |other: &String| {
        strsim::normalized_damerau_levenshtein(key, other)
            + strsim::normalized_damerau_levenshtein(&last(key), &last(other))
    };
    match known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(nearest) => format!("unknown key `{key}`; did you mean `{nearest}`?"),
        None => format!("unknown key `{key}`"),
    }
}
