//! A setting's value to and from TOML.

use super::declare::{Setting, Value};
use super::names::find_name;

impl Setting<'_> {
    /// Stores `new`, or says why it does not fit and leaves the old value.
    pub fn assign(&mut self, new: &toml_edit::Value) -> Result<(), String> {
        let typed = new.clone().decorated("", "");
        let refusal = format!("`{}` must be {}, not {typed}", self.key, self.allowed());
        match &mut self.value {
            Value::Number(value, range) => {
                **value = number(new).filter(|new| range.contains(new)).ok_or(refusal)?;
            }
            Value::Count(value, range) => {
                let range = f64::from(*range.start())..=f64::from(*range.end());
                let fits = |new: &f64| new.fract() == 0.0 && range.contains(new);
                **value = number(new).filter(fits).ok_or(refusal)? as u32;
            }
            Value::Switch(value) => **value = new.as_bool().ok_or(refusal)?,
            Value::Choice(value) => {
                let index = find_name(&self.key, new.as_str().ok_or(refusal)?, value.names())?;
                value.choose(index);
            }
        }
        Ok(())
    }

    /// What the setting may be, in words.
    pub fn allowed(&self) -> String {
        match &self.value {
            Value::Number(_, to) => format!("a number from {} to {}", to.start(), to.end()),
            Value::Count(_, to) => format!("a whole number from {} to {}", to.start(), to.end()),
            Value::Switch(_) => "true or false".to_owned(),
            Value::Choice(value) => format!("one of {}", value.names().join(", ")),
        }
    }

    pub fn to_toml(&self) -> toml_edit::Value {
        match &self.value {
            Value::Number(value, _) => (**value).into(),
            Value::Count(value, _) => i64::from(**value).into(),
            Value::Switch(value) => (**value).into(),
            Value::Choice(value) => value.names()[value.index()].into(),
        }
    }
}

/// Whole numbers serve as floats.
pub fn number(value: &toml_edit::Value) -> Option<f64> {
    value.as_float().or_else(|| value.as_integer().map(|whole| whole as f64))
}
