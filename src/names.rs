//! Matching the names that users type, and enums that they choose by name.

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
    let first_in_table = known.iter().find(|other| other.starts_with(&format!("{key}.")));
    match first_in_table.or(known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)))) {
        Some(nearest) => format!("unknown key `{key}`; did you mean `{nearest}`?"),
        None => format!("unknown key `{key}`"),
    }
}

/// An enum that users spell by name.
pub trait Choice {
    fn names(&self) -> &'static [&'static str];
    fn index(&self) -> usize;
    /// An index past the last name changes nothing.
    fn choose(&mut self, index: usize);
}

/// Declares an enum that users spell by name, in files, on the command line and in the panel.
macro_rules! choice {
    (
        $(#[$meta:meta])*
        $vis:vis enum $enum:ident: $noun:literal {
            $($(#[$variant_meta:meta])* $variant:ident = $name:literal,)*
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        $vis enum $enum { $($(#[$variant_meta])* $variant,)* }

        impl $enum {
            /// Every value, in the order that users see them.
            pub const ALL: &[Self] = &[$(Self::$variant),*];
            pub(crate) const NAMES: &[&str] = &[$($name),*];
        }

        impl $crate::names::Choice for $enum {
            fn names(&self) -> &'static [&'static str] {
                Self::NAMES
            }
            fn index(&self) -> usize {
                *self as usize
            }
            fn choose(&mut self, index: usize) {
                *self = Self::ALL.get(index).copied().unwrap_or(*self);
            }
        }

        impl std::fmt::Display for $enum {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(Self::NAMES[*self as usize])
            }
        }

        impl std::str::FromStr for $enum {
            type Err = $crate::Error;

            fn from_str(text: &str) -> $crate::Result<Self> {
                $crate::names::find_name($noun, text, Self::NAMES)
                    .map(|index| Self::ALL[index])
                    .map_err($crate::Error::Invalid)
            }
        }
    };
}
pub(crate) use choice;
