//! A user's own WGSL file, checked and joined to the surface shader.
//!
//! Every name that the file declares gets a prefix, so that it can never clash with one of
//! Overhang's, now or in a later release.

use super::shared;
use crate::formats::text::read_text;
use crate::gpu::source::{Fault, line_at};
use crate::gpu::{Author, Gpu, Shader, Source};
use crate::{Error, Result};
use naga::valid::Capabilities;
use std::path::{Path, PathBuf};

const PREFIX: &str = "user_";
/// Each function that a file can have, its result, and the file that stands in for it.
const HOOKS: [(&str, &str, &str); 2] =
    [("height", "f32", "user/height.wgsl"), ("displacement", "vec3f", "user/displacement.wgsl")];

#[derive(Default)]
pub struct UserShader {
    path: PathBuf,
    wgsl: String,
    /// The line of each hook that the file has.
    lines: [Option<usize>; 2],
}

impl UserShader {
    /// An empty path gives a shader that does nothing.
    pub fn read(path: &Path) -> Result<Self> {
        if path.as_os_str().is_empty() {
            return Ok(Self::default());
        }
        let text = read_text(path, "the shader")?;
        let tokens = tokens(&text);
        let declared = declarations(&tokens);
        let line_of =
            |name| declared.iter().find(|one| one.1 == name).map(|one| line_at(&text, one.0));
        let lines = HOOKS.map(|(name, ..)| line_of(name));
        let shader =
            Self { path: path.to_owned(), wgsl: prefixed(&text, &tokens, &declared), lines };
        shader.check()?;
        if lines == [None; 2] {
            let wanted = HOOKS.map(signature).join(" nor ");
            return Err(Error::file(path, format!("has neither {wanted}")));
        }
        Ok(shader)
    }

    /// Whether it has `height`, and whether it has `displacement`.
    pub fn hooks(&self) -> [bool; 2] {
        self.lines.map(|line| line.is_some())
    }

    /// A file of `shaders`, which calls the user's functions.
    pub fn shader(&self, gpu: &Gpu, file: &str) -> Result<Shader> {
        let author = if self.wgsl.is_empty() { Author::Overhang } else { Author::User };
        Shader::from_source(gpu, file, self.joined_to(file)?, author)
    }

    /// A file of `shaders`, with the user's at its end.
    fn joined_to(&self, file: &str) -> Result<Source> {
        let replaced = HOOKS.iter().zip(self.hooks()).filter(|hook| hook.1).map(|hook| hook.0.2);
        let mut source = shared::declarations()
            .assemble(&format!("#import {file}"), &replaced.collect::<Vec<_>>())?;
        source.wgsl += &self.wgsl;
        Ok(source)
    }

    fn check(&self) -> Result<()> {
        let source = self.joined_to("user/api.wgsl")?;
        let start = source.wgsl.len() - self.wgsl.len();
        let error = |Fault { offsets, cause }| {
            let (line, cause) = match offsets.iter().rev().find_map(|at| at.checked_sub(start)) {
                Some(at) => (line_at(&self.wgsl, at), cause.replace(PREFIX, "")),
                None => self.wrong_signature(&cause),
            };
            Error::Scene { path: self.path.clone(), line, cause }
        };
        let (module, _) = source.parse(Capabilities::default()).map_err(error)?;

        let shared =
            |(_, one): &(_, &naga::GlobalVariable)| one.space != naga::AddressSpace::Private;
        let globals = module.global_variables.iter().filter(shared);
        let mut spans: Vec<_> =
            globals.map(|(one, _)| module.global_variables.get_span(one)).collect();
        spans.extend(module.overrides.iter().map(|(one, _)| module.overrides.get_span(one)));
        let offsets: Vec<_> = spans
            .iter()
            .filter_map(|span| Some(span.to_range()?.start))
            .filter(|&at| at >= start)
            .collect();
        let cause = "a terrain shader cannot have bindings, overrides or entry points";
        match (offsets.is_empty(), module.entry_points.is_empty()) {
            (true, true) => Ok(()),
            (true, false) => Err(Error::file(&self.path, cause)),
            _ => Err(error(Fault { offsets, cause: cause.to_owned() })),
        }
    }

    /// A fault in Overhang's own lines can only come from how they call the user's.
    fn wrong_signature(&self, cause: &str) -> (usize, String) {
        let present =
            HOOKS.into_iter().zip(self.lines).filter_map(|(hook, line)| Some((hook, line?)));
        let (hooks, lines): (Vec<_>, Vec<_>) =
            present.map(|(hook, line)| (signature(hook), line)).unzip();
        let cause = format!("expected {}: {}", hooks.join(" and "), cause.replace(PREFIX, ""));
        (lines.first().copied().unwrap_or(1), cause)
    }
}

fn signature((name, result, _): (&str, &str, &str)) -> String {
    format!("`fn {name}(at: Point) -> {result}`")
}

type Token<'a> = (usize, &'a str);

/// Words and single marks with their offsets, leaving comments out.
fn tokens(text: &str) -> Vec<Token<'_>> {
    let in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let (mut tokens, mut at, mut comments) = (Vec::new(), 0, 0);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        at += if rest.starts_with("/*") || comments > 0 && rest.starts_with("*/") {
            comments += if first == '/' { 1 } else { -1 };
            2
        } else if comments > 0 || first.is_whitespace() {
            first.len_utf8()
        } else if rest.starts_with("//") {
            rest.find('\n').unwrap_or(rest.len())
        } else {
            let length =
                rest.find(|letter| !in_word(letter)).unwrap_or(rest.len()).max(first.len_utf8());
            tokens.push((at, &rest[..length]));
            length
        };
    }
    tokens
}

/// The names that are declared outside any function or struct.
fn declarations<'a>(tokens: &[Token<'a>]) -> Vec<Token<'a>> {
    let (mut declared, mut depth) = (Vec::new(), 0);
    for (index, &(_, word)) in tokens.iter().enumerate() {
        depth += i32::from(word == "{") - i32::from(word == "}");
        if depth == 0 && ["fn", "const", "struct", "alias", "var"].contains(&word) {
            let rest = &tokens[index + 1..];
            let template = rest.first().is_some_and(|next| next.1 == "<");
            let skipped = rest.iter().position(|token| template && token.1 == ">");
            let name = rest.get(skipped.map_or(0, |last| last + 1));
            declared.extend(
                name.filter(|name| name.1.starts_with(|c: char| c.is_alphabetic() || c == '_')),
            );
        }
    }
    declared
}

/// Members of structs keep their names. No line moves.
fn prefixed(text: &str, tokens: &[Token], declared: &[Token]) -> String {
    let (mut wgsl, mut copied, mut in_struct) = (String::new(), 0, false);
    let word_at = |index: usize| tokens.get(index).map_or("", |token| token.1);
    for (index, &(at, word)) in tokens.iter().enumerate() {
        in_struct = (in_struct || word == "struct") && word != "}";
        let member = [".", "@"].contains(&word_at(index.wrapping_sub(1)))
            || in_struct && word_at(index + 1) == ":";
        if !member && declared.iter().any(|name| name.1 == word) {
            wgsl.extend([&text[copied..at], PREFIX]);
            copied = at;
        }
    }
    wgsl + &text[copied..]
}
