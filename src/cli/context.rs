//! What a command runs with: a device, and somewhere to print its results.

use crate::{Error, Gpu, Planet, Result, Scene};
use std::fmt::Display;
use std::io::{ErrorKind, Write};

pub struct Context<'a> {
    /// Unless one is lent, a command opens its own once it needs it.
    pub gpu: Option<&'a Gpu>,
    pub stdout: &'a mut dyn Write,
}

impl Context<'_> {
    pub fn gpu(&self) -> Result<Gpu> {
        self.gpu.cloned().map_or_else(Gpu::new, Ok)
    }

    pub fn planet(&self, scene: &Scene) -> Result<Planet> {
        Planet::new(&self.gpu()?, scene)
    }

    /// A reader that has closed the pipe has simply seen enough.
    pub fn print(&mut self, text: impl Display) -> Result<()> {
        self.print_line(text).map(drop)
    }

    /// The same, and says whether anybody is still reading.
    pub fn print_line(&mut self, text: impl Display) -> Result<bool> {
        match writeln!(self.stdout, "{text}") {
            Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
                Err(Error::file("stdout".as_ref(), cause))
            }
            outcome => Ok(outcome.is_ok()),
        }
    }

    pub fn print_json(&mut self, value: &impl serde::Serialize) -> Result<()> {
        let json = serde_json::to_string_pretty(value);
        self.print(json.map_err(|cause| Error::file("stdout".as_ref(), cause))?)
    }
}
