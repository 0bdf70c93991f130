//! Faults in JSON files, placed on their lines.

use crate::{Error, Result};
use serde_json::value::RawValue;
use std::collections::BTreeMap;
use std::path::Path;

/// What is wrong with a value, and where: its keys and indices, as in `states/2/name`.
#[derive(Debug)]
pub struct Fault {
    pub at: String,
    pub cause: String,
}

impl Fault {
    pub fn new(at: impl ToString, cause: impl ToString) -> Self {
        Self { at: at.to_string(), cause: cause.to_string() }
    }

    /// From one that was found within the value at `outer`.
    pub fn within(self, outer: impl std::fmt::Display) -> Self {
        Self { at: format!("{outer}/{}", self.at), ..self }
    }

    /// A value that is missing is blamed on the one that should hold it.
    pub fn in_file(self, path: &Path, text: &str) -> Error {
        let mut found = text.trim_start();
        for step in self.at.split('/') {
            let Some(inner) = member(found, step) else { break };
            found = inner;
        }
        let before = &text[..found.as_ptr().addr() - text.as_ptr().addr()];
        Error::Scene {
            path: path.to_owned(),
            line: 1 + before.matches('\n').count(),
            cause: self.cause,
        }
    }
}

fn member<'a>(json: &'a str, step: &str) -> Option<&'a str> {
    let member: Option<&RawValue> = match step.parse::<usize>() {
        Ok(index) => serde_json::from_str::<Vec<_>>(json).ok()?.get(index).copied(),
        Err(_) => serde_json::from_str::<BTreeMap<String, _>>(json).ok()?.remove(step),
    };
    member.map(RawValue::get)
}

/// The text of the file at `path`, as any type.
pub fn parse<T: serde::de::DeserializeOwned>(path: &Path, text: &str) -> Result<T> {
    serde_json::from_str(text).map_err(|error| {
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        super::text::syntax_error(
            path,
            text,
            error.line().max(1),
            &format!("not valid JSON: {cause}"),
        )
    })
}
