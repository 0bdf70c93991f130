//! A setting's value to and from TOML.

use super::declare::{Group, LINE_CHARS, Setting, Value};
use super::points;
use crate::formats::text::has_decimal_comma;
use crate::names::{find_name, same_name, unknown_key};

const AUTO: &str = "auto";
pub const ANY_NUMBER: std::ops::RangeInclusive<f64> = f64::MIN..=f64::MAX;

impl Setting<'_> {
    /// Stores `new`, or says why it does not fit and leaves the old value.
    pub fn assign(&mut self, new: &toml_edit::Value) -> Result<(), String> {
        let (key, allowed) = (&self.key, self.allowed());
        let refusal =
            || format!("`{key}` must be {allowed}, not {}", new.clone().decorated("", ""));
        match &mut self.value {
            Value::Number(value, range) => {
                **value = number(new).filter(|new| range.contains(new)).ok_or_else(refusal)?;
            }
            Value::Optional(value, range) => {
                **value = match new.as_str() {
                    Some(text) if same_name(text, AUTO) => None,
                    _ => Some(number(new).filter(|new| range.contains(new)).ok_or_else(refusal)?),
                };
            }
            Value::Count(value, range) => {
                let range = f64::from(*range.start())..=f64::from(*range.end());
                let fits = |new: &f64| new.fract() == 0.0 && range.contains(new);
                **value = number(new).filter(fits).ok_or_else(refusal)? as u32;
            }
            Value::Switch(value) => **value = new.as_bool().ok_or_else(refusal)?,
            Value::Choice(value) => {
                let switch = new.as_bool().map(|on| if on { "true" } else { "false" });
                let index = find_name(
                    &self.key,
                    new.as_str().or(switch).ok_or_else(refusal)?,
                    value.names(),
                )?;
                value.choose(index);
            }
            Value::Numbers(value, ranges) => {
                let numbers = new
                    .as_array()
                    .and_then(|list| list.iter().map(number).collect::<Option<Vec<_>>>());
                let fits = |numbers: &Vec<f64>| {
                    numbers.len() == ranges.len()
                        && ranges.iter().zip(numbers).all(|(range, n)| range.contains(n))
                };
                value.set(&numbers.filter(fits).ok_or_else(refusal)?);
            }
            Value::Points(value) => **value = points::from_toml(key, new, number)?,
            Value::Text(value, most) => {
                let is_allowed = |letter: char| {
                    !letter.is_control() || letter.is_whitespace() && *most > LINE_CHARS
                };
                let fits =
                    |text: &&str| text.chars().count() <= *most && text.chars().all(is_allowed);
                new.as_str().filter(fits).ok_or_else(refusal)?.clone_into(value);
            }
            Value::Path(value) => {
                **value = new.as_str().ok_or_else(refusal)?.replace('\\', "/").into()
            }
            Value::Colour(value) => value.0 = new.as_str().and_then(colour).ok_or_else(refusal)?,
        }
        Ok(())
    }

    /// What the setting may be, in words.
    pub fn allowed(&self) -> String {
        match &self.value {
            Value::Number(_, to) => format!("a number from {} to {}", to.start(), to.end()),
            Value::Optional(_, to) if *to == ANY_NUMBER => format!("a number, or {AUTO}"),
            Value::Optional(_, to) => {
                format!("a number from {} to {}, or {AUTO}", to.start(), to.end())
            }
            Value::Count(_, to) => format!("a whole number from {} to {}", to.start(), to.end()),
            Value::Switch(_) => "true or false".to_owned(),
            Value::Choice(value) => format!("one of {}", value.names().join(", ")),
            Value::Numbers(_, ranges) if ranges.iter().all(|to| *to == ANY_NUMBER) => {
                format!("a list of {} numbers", ranges.len())
            }
            Value::Numbers(_, ranges) => {
                let each = ranges.iter().map(|to| format!("{} to {}", to.start(), to.end()));
                format!("[{}]", each.collect::<Vec<_>>().join(", "))
            }
            Value::Points(_) => "a list of points".to_owned(),
            Value::Text(_, most) => format!("text of up to {most} characters"),
            Value::Path(_) => "a path".to_owned(),
            Value::Colour(_) => "#rrggbb or #rrggbbaa, in quotes".to_owned(),
        }
    }

    /// `None` for a list that is not given.
    pub fn to_toml(&self) -> Option<toml_edit::Value> {
        Some(match &self.value {
            Value::Number(value, _) => (**value).into(),
            Value::Optional(value, _) => value.map_or(AUTO.into(), Into::into),
            Value::Count(value, _) => i64::from(**value).into(),
            Value::Switch(value) => (**value).into(),
            Value::Choice(value) => {
                let name = value.names()[value.index()];
                name.parse::<bool>().map_or(name.into(), Into::into)
            }
            Value::Numbers(value, _) => value.get()?.iter().copied().collect(),
            Value::Points(value) => {
                points::to_toml(Some(&value[..]).filter(|all| !all.is_empty())?)
            }
            Value::Text(value, _) => value.as_str().into(),
            Value::Path(value) => value.to_string_lossy().as_ref().into(),
            Value::Colour(value) => match u32::from_be_bytes(value.0) {
                opaque if opaque & 0xff == 0xff => format!("#{:06x}", opaque >> 8).into(),
                rgba => format!("#{rgba:08x}").into(),
            },
        })
    }
}

/// Whole numbers serve as floats.
pub fn number(value: &toml_edit::Value) -> Option<f64> {
    value.as_float().or_else(|| value.as_integer().map(|whole| whole as f64))
}

fn colour(text: &str) -> Option<[u8; 4]> {
    let digits = text.trim().trim_start_matches('#');
    let value = u32::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))?;
    match digits.len() {
        6 => Some((value << 8 | 0xff).to_be_bytes()),
        8 => Some(value.to_be_bytes()),
        _ => None,
    }
}

/// Stores a value in whichever group declares its key. Each group comes with the name of its table.
pub fn assign(
    groups: &mut [(&str, &mut dyn Group)],
    key: &str,
    value: &toml_edit::Value,
) -> Result<(), String> {
    let mut known = Vec::new();
    let mut outcome = None;
    for (table, group) in groups {
        group.each(&mut |mut setting| {
            if !table.is_empty() {
                setting.key = format!("{table}.{}", setting.key);
            }
            if same_name(&setting.key, key) {
                outcome = Some(setting.assign(value));
            }
            known.push(setting.key);
        });
    }
    outcome.unwrap_or_else(|| Err(unknown_key(key, &known)))
}

/// Sets a key from text as people type it, where names and paths need no quotes, nor lists brackets.
pub fn set_key(group: &mut dyn Group, key: &str, text: &str) -> crate::Result<()> {
    set_key_in(("", group), key, text)
}

/// The same, for a group that is one table of a scene.
pub fn set_key_in(
    (table, group): (&str, &mut dyn Group),
    key: &str,
    text: &str,
) -> crate::Result<()> {
    let text = text.trim();
    let mut assign = |value| assign(&mut [(table, &mut *group)], key, &value);
    // Rust reads `.5` and `5.`, which people type and TOML refuses.
    let number = text.parse::<f64>().ok().map(Into::into);
    let list = || format!("[{text}]").parse().ok().filter(|_| text.contains(','));
    let typed = text.parse().ok().or_else(|| text.to_lowercase().parse().ok());
    let outcome = match typed.or(number).or_else(list) {
        Some(typed) => assign(typed).or_else(|refusal| assign(text.into()).map_err(|_| refusal)),
        None => assign(text.into()),
    };
    let hint = if has_decimal_comma(text) { "; a decimal comma must be a point" } else { "" };
    outcome.map_err(|cause| crate::Error::Invalid(cause + hint))
}

/// Whether a value says nothing. Edits have many such, which their entries leave out.
pub fn is_unset(value: &toml_edit::Value) -> bool {
    matches!(value.as_str(), Some("" | AUTO))
}
