//! How a setting is declared, once: name, default, range and help.
//!
//! The file reader, `--set`, the panel and the reference page all walk these declarations.

use super::Colour;
use super::points::Point;
use crate::names::Choice;
use std::ops::{RangeInclusive, RangeToInclusive};
use std::path::PathBuf;

/// The limit for a name or a label. Text that is allowed more may also have several lines.
pub const LINE_CHARS: usize = 200;

/// One setting, lent by the walk over a scene.
pub struct Setting<'a> {
    /// The dotted name, such as `planet.radius_m`.
    pub key: String,
    pub help: &'static str,
    pub value: Value<'a>,
}

impl Setting<'_> {
    /// The unit, which is the key's suffix.
    #[cfg(feature = "viewer")]
    pub fn unit(&self) -> &'static str {
        ["m", "deg", "h"]
            .into_iter()
            .find(|unit| self.key.ends_with(&format!("_{unit}")))
            .unwrap_or("")
    }
}

/// A setting's value, with what it may be.
pub enum Value<'a> {
    Number(&'a mut f64, RangeInclusive<f64>),
    /// A number, or `auto`.
    Optional(&'a mut Option<f64>, RangeInclusive<f64>),
    Count(&'a mut u32, RangeInclusive<u32>),
    Switch(&'a mut bool),
    Choice(&'a mut dyn Choice),
    /// One number for each range, or none.
    Numbers(&'a mut dyn Numbers, Vec<RangeInclusive<f64>>),
    /// Empty for none.
    Points(&'a mut Vec<Point>),
    /// Text, and the most characters that it may have.
    Text(&'a mut String, usize),
    /// Empty for none.
    Path(&'a mut PathBuf),
    Colour(&'a mut Colour),
}

/// A list of fixed length that may be left out.
pub trait Numbers {
    fn get(&self) -> Option<&[f64]>;
    /// A list of another length leaves it out.
    fn set(&mut self, numbers: &[f64]);
}

impl<const N: usize> Numbers for Option<[f64; N]> {
    fn get(&self) -> Option<&[f64]> {
        self.as_ref().map(|numbers| &numbers[..])
    }

    fn set(&mut self, numbers: &[f64]) {
        *self = numbers.try_into().ok();
    }
}

/// A group whose keys stand in the table that holds it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Inline<T>(pub T);

pub type Visitor<'a> = &'a mut dyn FnMut(Setting<'_>);

/// A setting or a group of them. `Range` is `()` for those that have none.
pub trait Walk<Range> {
    fn walk(&mut self, key: String, help: &'static str, range: Range, visit: Visitor);
}

/// A struct of settings.
pub trait Group {
    /// Lends every setting in turn, in the order of declaration.
    fn each(&mut self, visit: Visitor);
}

macro_rules! walk_as {
    ($($type:ty, $range:ty => $value:expr;)*) => {$(
        impl Walk<$range> for $type {
            fn walk(&mut self, key: String, help: &'static str, range: $range, visit: Visitor) {
                visit(Setting { key, help, value: $value(self, range) });
            }
        }
    )*};
}

walk_as! {
    f64, RangeInclusive<f64> => Value::Number;
    Option<f64>, RangeInclusive<f64> => Value::Optional;
    u32, RangeInclusive<u32> => Value::Count;
    bool, () => |value, ()| Value::Switch(value);
    String, () => |value, ()| Value::Text(value, LINE_CHARS);
    String, RangeToInclusive<usize> => |value, chars: RangeToInclusive<usize>| Value::Text(value, chars.end);
    Vec<Point>, () => |value, ()| Value::Points(value);
    PathBuf, () => |value, ()| Value::Path(value);
    Colour, () => |value, ()| Value::Colour(value);
}

impl<const N: usize> Walk<[RangeInclusive<f64>; N]> for Option<[f64; N]> {
    fn walk(
        &mut self,
        key: String,
        help: &'static str,
        to: [RangeInclusive<f64>; N],
        visit: Visitor,
    ) {
        visit(Setting { key, help, value: Value::Numbers(self, to.into()) });
    }
}

impl<T: Walk<()>> Walk<()> for Inline<T> {
    fn walk(&mut self, key: String, help: &'static str, (): (), visit: Visitor) {
        let table = key.rsplit_once('.').map_or("", |(table, _)| table);
        self.0.walk(table.to_owned(), help, (), visit);
    }
}

impl<T: Choice> Walk<()> for T {
    fn walk(&mut self, key: String, help: &'static str, (): (), visit: Visitor) {
        visit(Setting { key, help, value: Value::Choice(self) });
    }
}

/// Declares groups of settings. A line is `name: type = default, in range;` under its help.
macro_rules! settings {
    (@default) => { Default::default() };
    (@default $value:expr) => { $value };
    (@range) => { () };
    (@range $range:expr) => { $range };
    ($(
        $(#[$meta:meta])*
        struct $group:ident {
            $($(#[doc = $help:literal])?
              $name:ident: $type:ty $(= $default:expr)? $(, in $range:expr)?;)*
        }
    )*) => {$(
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        pub struct $group { $($(#[doc = $help])? pub $name: $type,)* }

        impl Default for $group {
            fn default() -> Self {
                Self { $($name: settings!(@default $($default)?),)* }
            }
        }

        impl $crate::scene::Group for $group {
            fn each(&mut self, visit: Visitor) {
                self.walk(String::new(), "", (), visit);
            }
        }

        impl Walk<()> for $group {
            fn walk(&mut self, key: String, _: &'static str, (): (), visit: Visitor) {
                let dot = if key.is_empty() { "" } else { "." };
                $(self.$name.walk(
                    format!("{key}{dot}{}", stringify!($name).trim_start_matches("r#")),
                    concat!($($help)?).trim(),
                    settings!(@range $($range)?),
                    visit,
                );)*
            }
        }
    )*};
}
pub(super) use settings;
