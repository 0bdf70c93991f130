//! Assembling a shader's source from the embedded WGSL files, and parsing it.
//!
//! A line `#import common/noise.wgsl` brings that file in, once. WGSL does not mind the order of
//! declarations, so concatenation is all that is needed of a module system, and it keeps every line
//! traceable to its file. Resources have no `@binding`: they are numbered here, and bound by name.

use super::StructLayout;
use crate::{Error, Result};
use include_dir::{Dir, include_dir};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{AddressSpace, Module, ResourceBinding};

pub static SHADERS: Dir = include_dir!("$CARGO_MANIFEST_DIR/shaders");

/// The structs and constants that Rust declares for a group of shaders.
#[derive(Default)]
pub struct Declarations {
    pub structs: Vec<StructLayout>,
    pub constants: Vec<(&'static str, u32)>,
    /// Enums, by a prefix and their names: `LAYER_` and `uv-checker` make the constant `LAYER_UV_CHECKER`.
    pub choices: Vec<(&'static str, &'static [&'static str])>,
}

impl Declarations {
    /// A file of `shaders`, with all that it imports and these declarations.
    pub fn source(&self, path: &str) -> Result<Source> {
        self.assemble(&format!("#import {path}"), &[])
    }

    /// The same for any text, leaving out files that the caller will replace.
    pub fn assemble(&self, text: &str, left_out: &[&str]) -> Result<Source> {
        let mut declared: String = self.structs.iter().map(StructLayout::declaration).collect();
        declared.extend(self.constants.iter().map(|(name, n)| format!("const {name} = {n};\n")));
        for (prefix, names) in &self.choices {
            let names = names.iter().map(|name| name.to_uppercase().replace('-', "_"));
            declared.extend(
                (0..).zip(names).map(|(n, name)| format!("const {prefix}{name} = {n}u;\n")),
            );
        }
        let mut source = Source {
            files: left_out.iter().map(|&path| path.to_owned()).collect(),
            ..Source::default()
        };
        // The structs hold fixed-point numbers.
        source.expand("declarations in Rust", &(declared + "#import common/fixed.wgsl"))?;
        source.expand("text", text).map(|()| source)
    }
}

#[derive(Default)]
pub struct Source {
    pub wgsl: String,
    files: Vec<String>,
    /// For each line, its index in `files` and its number there.
    origins: Vec<(usize, usize)>,
}

/// Why a source is no valid shader.
pub struct Fault {
    /// Byte offsets into the source, the most telling last.
    pub offsets: Vec<usize>,
    pub cause: String,
}

impl Source {
    fn expand(&mut self, name: &str, text: &str) -> Result<()> {
        let file = self.files.len();
        self.files.push(name.to_owned());
        for (number, line) in (1..).zip(text.lines()) {
            match line.trim().strip_prefix("#import ") {
                None => {
                    self.wgsl.extend([line, "\n"]);
                    self.origins.push((file, number));
                }
                Some(path) if self.files.iter().any(|known| known == path) => {}
                Some(path) => {
                    let missing = || {
                        Error::Gpu(format!("shaders/{name}:{number}: there is no shaders/{path}"))
                    };
                    let text = SHADERS.get_file(path).and_then(|file| file.contents_utf8());
                    self.expand(path, text.ok_or_else(missing)?)?;
                }
            }
        }
        Ok(())
    }

    /// Uncomments the lines that are for adapters with 64-bit integers.
    pub fn enable_int64(&mut self) {
        self.wgsl = self.wgsl.replace("//int64 ", "");
    }

    /// Parses and validates it, with every resource numbered in the order of declaration.
    pub fn parse(&self, capabilities: Capabilities) -> Result<(Module, ModuleInfo), Fault> {
        let start = |span: naga::Span| span.to_range().map(|range| range.start);
        let mut module = naga::front::wgsl::parse_str(&self.wgsl).map_err(|error| {
            let mut offsets: Vec<_> = error.labels().filter_map(|label| start(label.0)).collect();
            offsets.reverse();
            Fault { offsets, cause: error.message().to_owned() }
        })?;
        let globals = module.global_variables.iter_mut().map(|(_, global)| global);
        let resources = globals.filter(|global| {
            matches!(
                global.space,
                AddressSpace::Uniform | AddressSpace::Storage { .. } | AddressSpace::Handle
            )
        });
        for (binding, resource) in (0..).zip(resources) {
            resource.binding = Some(ResourceBinding { group: 0, binding });
        }
        let info = Validator::new(ValidationFlags::all(), capabilities).validate(&module).map_err(
            |error| {
                let causes = std::iter::successors(
                    Some(error.as_inner() as &dyn std::error::Error),
                    |outer| outer.source(),
                );
                Fault {
                    offsets: error.spans().filter_map(|span| start(span.0)).collect(),
                    cause: causes.last().map(ToString::to_string).unwrap_or_default(),
                }
            },
        )?;
        Ok((module, info))
    }

    /// Names the file and the line that a fault is on, and any other file that it involves.
    pub fn error(&self, Fault { offsets, cause }: Fault) -> Error {
        let origins =
            offsets.iter().rev().filter_map(|&at| self.origins.get(line_at(&self.wgsl, at) - 1));
        let place = |&(file, line): &(usize, usize)| format!("shaders/{}:{line}", self.files[file]);
        let Some(first) = origins.clone().next() else { return Error::Gpu(cause) };
        let others: String = origins
            .filter(|other| other.0 != first.0)
            .map(|other| format!("; see {}", place(other)))
            .collect();
        Error::Gpu(format!("{}: {cause}{others}", place(first)))
    }
}

/// The number of the line that a byte is on, counted from 1.
pub fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}
